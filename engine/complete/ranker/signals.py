"""The candidates for the next lexeme, and the signals that the ranker scores them by."""

from __future__ import annotations

import math
from collections import Counter
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from limner.engine.complete.cursor import LineContext
from limner.engine.complete.index.matches import PER_CONTEXT, PER_LEXEME, Context, Matches, compare, weigh
from limner.engine.complete.index.ngrams import PADDING, WINDOW
from limner.engine.complete.ranker.implied import PER_NAME, PER_PLACE, Implied
from limner.engine.complete.ranker.parallels import PATTERNS, PER_PATTERN, Line, Parallels
from limner.engine.java.generics import is_numeric
from limner.engine.java.lexer import KEYWORDS, WITHHELD, identity, is_name, word_bits
from limner.engine.java.resolve.half_typed import CALL, FRAMES, Reader, Reading
from limner.engine.java.resolve.invocation import shared_result
from limner.engine.java.resolve.overloads import parameter_at, takes
from limner.engine.java.resolve.visible_names import EXACT_FIT, LOOSE_FIT, NO_FIT, UNSURE_FIT, Symbol
from limner.engine.java.types import BOOLEAN, STRING, UNKNOWN, VOID, Type

#: Each stands for all the lexemes of its shape that are not among the candidates.
UNLISTED = ("<name>", "<Type>", "<CONSTANT>", "<string>", "<number>", "<character>", "<other>")
_AFTER_OPERAND = (";", ")", ",", ".", "(", "=", "[", "]", "<", ">", "+", "-", "==", "!=", "{", "++", "\n")
_AS_OPERAND = (")", "(", "new", "this", "null", "true", "false", "0", "1", "!", "-", ">", "]", "{", ";", "\n")
_FIRST = ("return", "if", "for", "throw", "}")
_BEGUN_FILE = 40  # lexemes
_MOST_SYMBOLS = 20
_MOST_NEARBY = 16
_MOST_SEEN, _MOST_SEEN_FOR_A_PREFIX = 12, 80
_MOST_CLASSES, _MOST_COUNTED = 6, 400
_FITS = {NO_FIT: (1, 0, 0), UNSURE_FIT: (0, 0, 0), LOOSE_FIT: (0, 1, 0), EXACT_FIT: (0, 1, 1)}
_USAGE, _MEANING, _ECHO = 12, 13, 8
PER_CANDIDATE = 2 * PER_LEXEME + _USAGE + _MEANING + _ECHO + PER_NAME + PATTERNS + 1
_SITUATION = 39
PER_STEP = 2 * PER_CONTEXT + _SITUATION + PER_PLACE + PATTERNS * PER_PATTERN + 3


class StepSignals(NamedTuple):
    candidates: list[str]
    rows: np.ndarray  # [candidates, PER_CANDIDATE]
    overall: np.ndarray  # [PER_STEP]
    recent: tuple[str, ...]  # the last three lexemes, the line's first, the innermost call, and `Implied.context`


class Observer:
    """Gathers signals for one line."""

    def __init__(self, context: LineContext, *, use_types: bool = True) -> None:
        self.context, self._use_types = context, use_types
        with context.lock:
            self.names = context.names
            self.reader = Reader(self.names)
            self._readings: dict[Line, Reading] = {(): reduce(self.reader.advance, context.statement, Reading())}
        self._usages: dict[str, tuple[float, ...]] = {}
        self._spellings: dict[int, str] = {}
        self._in_file = Counter(context.before + context.after)
        before, after = context.method_span
        self._earlier, self._later = context.before[len(context.before) - before :], context.after[:after]
        self._uses_earlier, self._uses_later = Counter(self._earlier), Counter(self._later)
        self._since = {lexeme: len(context.before) - at for at, lexeme in enumerate(context.before)}
        self._until = {lexeme: len(context.after) - at for at, lexeme in enumerate(reversed(context.after))}
        with context.lock:
            self._implied = Implied(self.names, len(context.around.before), self._earlier, self._later)
            self._parallels = Parallels(self.names, self._earlier)

    def reading(self, line: Line) -> Reading:
        known = len(line)
        while line[:known] not in self._readings:
            known -= 1
        at = self._readings[line[:known]]
        for size in range(known + 1, len(line) + 1):
            with self.context.lock:
                at = self._readings[line[:size]] = self.reader.advance(at, line[size - 1])
        return at

    def vetoes(self, line: Line, lexeme: str, *, is_partial: bool = False) -> bool:
        if lexeme == "}":
            return self.context.is_balanced and line.count("{") <= line.count("}")
        with self.context.lock:
            return self._is_ruled_out(self.reading(line), lexeme, is_partial)

    def _is_ruled_out(self, at: Reading, lexeme: str, is_partial: bool = False) -> bool:
        reader = self.reader
        return self._use_types and (reader.vetoes(at, lexeme, is_partial=is_partial) or reader.mistypes(at, lexeme))

    def matches(self, line: Line) -> tuple[Matches, list[Matches]]:
        """In the file, and in each part of the project."""
        context = self.context
        recent = [*context.before[-WINDOW:], *line][: -WINDOW - 1 : -1]
        numbers = [*map(identity, recent), *[PADDING] * (WINDOW - len(recent))]
        topics = list(dict.fromkeys(filter(is_name, [self.names.method_name, *recent])))
        weights = [0.6 / (0.4 + self._usage(name)[0] + self._usage(name)[1]) for name in topics]
        query = Context(np.array(numbers, np.uint32), np.array([*map(identity, topics)], np.uint32), np.array(weights))
        places, elsewhere = context.ngrams.after(numbers), []
        in_file = compare(context.ngrams, places, context.closeness_in_file(places), query)
        for ngrams, closeness in context.views:
            places = ngrams.after(numbers)
            # The padding after the last file belongs to none.
            places = places[places < ngrams.starts[-1]]
            elsewhere.append(compare(ngrams, places, closeness[ngrams.files_at(places)], query))
        return in_file, elsewhere

    def spelling(self, number: int) -> str:
        if number not in self._spellings:
            indexes = [self.context.ngrams, *(view.ngrams for view in self.context.views)]
            self._spellings[number] = next(filter(None, (ngrams.spelling(number) for ngrams in indexes)), WITHHELD)
        return self._spellings[number]

    def signals(self, line: Line, prefix: str = "") -> StepSignals:
        """The signals for what follows `line`, among the lexemes that start with `prefix`."""
        with self.context.lock:
            return self._signals(line, prefix)

    def _signals(self, line: Line, prefix: str) -> StepSignals:
        at = self.reading(line)
        in_file, elsewhere = self.matches(line)
        # Silence elsewhere speaks against a lexeme only if there is an elsewhere. A lone file is its own project.
        most = _MOST_SEEN_FOR_A_PREFIX if prefix else _MOST_SEEN
        evidence = [own := weigh([in_file], most), own if self.context.is_alone else weigh(elsewhere, most)]
        if len(self.context.before) + len(self.context.after) < _BEGUN_FILE and not own.lexemes:
            evidence[0] = evidence[1]  # A file that has only begun has the project's habits.
        seen = [[self.spelling(number) for number in source.lexemes] for source in evidence]
        patterns = self._parallels.after(line)
        expected = [pattern.expected for pattern in patterns]
        at_hand = list(self.reader.choices(at)) if at.receiver is not None else []
        successors = [self._implied.successor(each.left[0], at_hand) for each in patterns[2:] if each.left]
        proposed = dict.fromkeys([*seen[0], *seen[1], *expected, *successors, *self._proposals(line, at, prefix)])
        listed = [
            lexeme
            for lexeme in proposed
            if lexeme.startswith(prefix) and lexeme not in ("", WITHHELD) and not self._is_ruled_out(at, lexeme)
        ]

        rows = np.zeros((len(listed) + len(UNLISTED), PER_CANDIDATE), np.float32)
        positions = {lexeme: row for row, lexeme in enumerate(listed)}
        for column, source, lexemes in zip((0, PER_LEXEME), evidence, seen):
            kept = [number for number, lexeme in enumerate(lexemes) if lexeme in positions]
            rows[[positions[lexemes[n]] for n in kept], column : column + PER_LEXEME] = source.rows[kept]
        echo = _Echo(line, at, evidence[0].analogues, evidence[1].analogues)
        if listed:
            parallel = [(x in successors, *(x == other for other in expected)) for x in listed]
            described = [self._usage(x) + self._meaning(at, x) + echo.of(x) + self._implied.of(x) for x in listed]
            rows[: len(listed), 2 * PER_LEXEME :] = list(map(tuple.__add__, described, parallel))
        placed = [*self._implied.signals, *(signal for pattern in patterns for signal in pattern.signals())]
        begun = [bool(prefix), min(len(prefix), 6) / 3, prefix[:1].isupper()]
        overall = np.concatenate([evidence[0].overall, evidence[1].overall, self._situation(line, at), placed, begun])
        last = ("", "", "", *self.context.before[-3:], *line)[-3:]
        recent = (*last, line[0] if line else "", at.frame.outer.last if at.frame else "", *self._implied.context)
        return StepSignals([*listed, *UNLISTED], rows, overall.astype(np.float32), recent)

    def ranked_choices(self, at: Reading, prefix: str = "") -> list[str]:
        """The variables and methods that could come next, by a rough guess that saves scoring them all."""
        wanted = at.wanted_words | word_bits(self.names.method_name)

        def promise(entry: tuple[str, Symbol]) -> float:
            name, symbol = entry
            usage = self._usage(name)
            fits = max(self.names.fit(self._type_of(symbol), at.expected) - UNSURE_FIT, 0)
            return usage[0] + 0.5 * usage[1] + 3 * symbol.is_local + 0.5 * fits + 2 * _overlap(word_bits(name), wanted)

        choices = [entry for entry in self.reader.choices(at).items() if entry[0].startswith(prefix)]
        return [name for name, _ in sorted(choices, key=promise, reverse=True)]

    def _proposals(self, line: Line, at: Reading, prefix: str) -> list[str]:
        proposals = [] if at.receiver is not None else list(_AS_OPERAND if at.value is None else _AFTER_OPERAND)
        if at.value is not None and not at.is_class and not prefix:
            return proposals
        proposals += [*filter(is_name, line), *self._nearby, *self._implied.proposals]
        if not line and not self.context.statement:
            proposals += _FIRST
        if prefix:
            proposals += [lexeme for lexeme in self._in_file if lexeme.startswith(prefix)][:_MOST_NEARBY]
        if prefix and at.receiver is None:
            proposals += [*sorted(word for word in KEYWORDS if word.startswith(prefix)), *self._classes(prefix)]
        if at.is_class and at.value is not None and is_name(at.last):
            proposals.append(at.last[0].lower() + at.last[1:])
        if self._use_types:
            proposals += self.ranked_choices(at, prefix)[:_MOST_SYMBOLS]
            if at.receiver is None:
                proposals += [wanted.simple_name for wanted in at.expected[:2] if wanted.simple_name.isidentifier()]
            elif at.is_class:
                proposals.append("class")
        return proposals

    def _classes(self, prefix: str) -> list[str]:
        """The project's commonest among those that start so."""
        if len(prefix) < 2 or not prefix[0].isupper():
            return []
        named = sorted(name for name in self.names.index.simple_names() if name.startswith(prefix))[:_MOST_COUNTED]
        counts = {name: self.context.count_in_project(identity(name)) for name in named}
        return sorted(named, key=lambda name: (-counts[name], len(name)))[:_MOST_CLASSES]

    @cached_property
    def _nearby(self) -> list[str]:
        def first(lexemes: list[str], count: int) -> list[str]:
            return [x for x in dict.fromkeys(lexemes) if is_name(x) or x[0] == '"' or x[0].isdigit()][:count]

        earlier = first(self.context.before[:-200:-1], _MOST_NEARBY)
        return [*earlier, *first(self._later[:100], _MOST_NEARBY // 2), *filter(None, [self.names.method_name])]

    def _usage(self, lexeme: str) -> tuple[float, ...]:
        """Where and how often the lexeme is used."""
        if lexeme not in self._usages:
            earlier, later, bits = self._uses_earlier[lexeme], self._uses_later[lexeme], word_bits(lexeme)
            self._usages[lexeme] = (
                math.log1p(self._in_file[lexeme]) / 3,
                math.log1p(self.context.count_in_project(identity(lexeme))) / 5,
                math.log1p(earlier),
                math.log1p(later),
                earlier == 1,
                earlier == 0 and later > 0,
                _nearness(self._since.get(lexeme)),
                _nearness(self._until.get(lexeme)),
                lexeme == self.names.method_name,
                _overlap(bits, word_bits(self.names.method_name)),
                _overlap(bits, word_bits(self.names.this.simple_name)),
                1.0,
            )
        return self._usages[lexeme]

    def _meaning(self, at: Reading, lexeme: str) -> tuple[float, ...]:
        """What the types know of the lexeme."""
        symbol = self.reader.symbol(at, lexeme) if self._use_types and is_name(lexeme) else None
        if symbol is None:
            return (0,) * _MEANING
        type_ = self._type_of(symbol)
        return (
            *_FITS[self.names.fit(type_, at.expected)],
            symbol.is_class,
            symbol.is_local,
            symbol.is_parameter,
            symbol.is_static,
            symbol.type is not None,
            bool(symbol.methods),
            any(not method.params for method in symbol.methods),
            type_ == VOID,
            type_.is_primitive,
            bool(symbol.methods) and symbol.methods[0].owner.startswith("java."),
        )

    @staticmethod
    def _type_of(symbol: Symbol) -> Type:
        return symbol.type or (symbol.methods[0].returns if len(symbol.methods) == 1 else shared_result(symbol.methods))

    def _situation(self, line: Line, at: Reading) -> list[float]:
        frame, depth = at.frame, 0
        while frame is not None:
            frame, depth = frame.outer.frame, depth + 1
        syntax = [
            *(at.frame is not None and at.frame.kind == kind for kind in FRAMES),
            *(depth == 0, depth == 1, depth > 2, math.log1p(len(line)) / 2, "=" in line, bool(self.context.statement)),
            *(at.value is None, at.is_class, at.creating, bool(at.declared) and at.declared[-1][0] == at.last),
            *(self.names.scope.callable is None, self.context.after[:1] == ["}"], self.context.after[:1] == ["{"]),
        ]
        return syntax + (self._typing(at) if self._use_types else [0] * (_SITUATION - len(syntax)))

    def _typing(self, at: Reading) -> list[float]:
        value = at.value or UNKNOWN
        methods = at.frame.call.methods if at.frame and at.frame.kind == CALL else ()
        count = len(at.frame.arguments) + (at.last != "(") if at.frame else 0
        returns_next = self.context.after[:1] == ["}"] and self.names.returns != VOID
        return [
            *_FITS[self.names.fit(at.whole or value, at.expected)],
            *(value.is_known, value == VOID, value == BOOLEAN, value == STRING, is_numeric(value), value.dims > 0),
            *(bool(at.expected), BOOLEAN in at.expected, STRING in at.expected, any(map(is_numeric, at.expected))),
            *(bool(at.methods), at.receiver is not None and at.receiver.is_known, returns_next),
            bool(methods),
            any(takes(method, count) for method in methods),
            any(parameter_at(method, count) for method in methods),
            at.is_class and bool((info := self.names.index.find(value.name)) and info.type_params) and not value.args,
            any(self._uses_earlier[name] == 1 and name not in at.frame.names for name in self._parameters if at.frame),
        ]

    @cached_property
    def _parameters(self) -> list[str]:
        return [name for name, symbol in self.names.in_scope.items() if symbol.is_parameter]


class _Echo:
    """How a lexeme relates to what the line already says."""

    def __init__(self, line: Line, at: Reading, in_file: dict[int, float], elsewhere: dict[int, float]) -> None:
        self._distances = {lexeme: len(line) - position for position, lexeme in enumerate(line)}
        names = [word_bits(lexeme) for lexeme in line if is_name(lexeme) or lexeme[0] == '"']
        self._last, self._all, self._wanted = names[-1] if names else 0, 0, at.wanted_words
        for bits in names:
            self._all |= bits
        self._analogues = in_file, elsewhere

    def of(self, lexeme: str) -> tuple[float, ...]:
        bits, number = word_bits(lexeme), identity(lexeme)
        return (
            lexeme in self._distances,
            1 / self._distances.get(lexeme, math.inf),
            _overlap(bits, self._last),
            (bits & self._all).bit_count() / (bits.bit_count() or 1),
            _overlap(bits, self._wanted),
            (bits & self._wanted).bit_count() / (bits.bit_count() or 1),
            self._analogues[0].get(number, 0),
            self._analogues[1].get(number, 0),
        )


def _overlap(first: int, second: int) -> float:
    shared = first & second
    return shared.bit_count() / (first | second).bit_count() if shared else 0.0


def _nearness(distance: int | None) -> float:
    return 0.0 if distance is None else 2 / math.log2(3 + distance)
