"""Reads a span of a hint as a category of the grammar: top down, so that types prune the search, and with a memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar, cast

from limner.engine.budget import Budget
from limner.engine.english.encoder import SentenceEncoder
from limner.engine.english.identifiers import FUNCTION_WORDS, word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.code.flows import as_flow
from limner.engine.generate.compose.code.kinds import held_by, is_jdk
from limner.engine.generate.compose.patterns import OF_A_VALUE, RULES, Category, Rule, openers
from limner.engine.generate.compose.phrases import PRONOUNS, THINGS
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.compose.scene import Scene
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.link import Assumptions, Linker, Words, kinship, said_in, singular, words_in
from limner.engine.generate.hint.tokens import Span, Tokens, is_word, number_in

_Answer = TypeVar("_Answer")
_BEAM = 4
_WIDEST_GAP = 1.1
_DEAREST_SUBJECT = 1.6
_DEAREST, _PER_WORD = 1.5, 0.2
# A count and not a deadline, so that one request always gets one answer.
_MOST_WORK = 12_000
# They may stand at either end of any phrase, and change nothing.
FILLERS = word_set("""
    currently still already actually just simply please also again given specified provided supplied existing our my we
    these those this that there here yet ever own respective corresponding whole entire is are was were be been being do
    does did got now so kindly really current , up out back
""")
_POINTING = word_set("that this given specified provided supplied")
_DEEPEST = 2
_LONGEST_KEY = {1: 12, 2: 5}  # in tokens, by the depth of the lambda
_LONGEST_MEMBER = 5
_NOT_IN_A_MEMBER = word_set(", and or but not no that which who whose if than is are has have then")
# Most ways to cut a hint leave a piece that no phrase could start or end with.
_NEVER_LAST = word_set("and or but than with by if when unless not whose which who then its their per as into from at")
_NEVER_IN_A_TEST = word_set(
    "then ; -> : creating throw sort sorted save put remove add join joined mark per group grouped"
)
_OF_ANY_THING = word_set("key value length size len count age date time day night hour minute duration week month year")
_NO_START = word_set("than 's nor")
_NO_NOUN = _NO_START | word_set("and or but of to by with at on into as per when unless whose then ; -> :")
_NEVER_FIRST = dict.fromkeys(
    ("value", "order"), _NO_NOUN - {"with", "when"} | word_set("throw mark send notify print creating so ,")
) | {
    "program": frozenset(),
    "action": _NO_NOUN - {"when", "unless", "on"},
    "condition": _NO_START | word_set("and or but then ;"),
    "test": _NO_START | word_set("and or but then ;"),
    "member": _NO_NOUN - {"'s"},
    "step": _NO_START,
    "claim": _NO_START,
    "piece": _NO_START,
}


class TooHardError(Exception):
    """The hint has more ways to be read than are worth trying."""


@cache
def grammar_words(*, of_libraries: bool = True) -> frozenset[str]:
    words = thesaurus()
    rules = (each for group in RULES.values() for each in group if of_libraries or not each.needs)
    literal = (word for each in rules for word in each.vocabulary)
    degrees = *words.adjectives, *words.comparatives, *words.superlatives
    return frozenset({*literal, *FILLERS, *FUNCTION_WORDS, *PRONOUNS, *THINGS, *degrees})


class _Use(NamedTuple):
    """A rule's match: the tokens that it passes as they are, and those that are read first."""

    rule: Rule
    fixed: dict[str, object]
    holes: list[tuple[str, Category, Span]]
    is_anchored: bool


class Reading:
    """What all the readers of one hint share."""

    def __init__(self, reach: Reach, tokens: Tokens, encoder: SentenceEncoder | None, budget: Budget) -> None:
        self.reach = reach
        self.tokens = tokens
        self.dearest = _DEAREST_SUBJECT + _PER_WORD * max(0, len(tokens.span) - 8) / 2
        self.is_in_place = False
        self.is_inclusive = False
        self.nullable: Span = ()  # what the hint says may be null
        self.is_foreign = cache(self._is_foreign)
        self.is_nameless = cache(self._is_nameless)
        self.linker = Linker(encoder, self.is_foreign)
        self.unnamed: set[object] = set()  # words and types, where the type has no property so called
        self.readers: dict[object, Reader] = {}
        self._possible = cache(self._rules)
        self._starting = cache(self._rules_from)
        self.could_be = cache(self._could_be)
        self.matches = cache(self._matches)
        self.has_own_words = cache(self._has_own_words)
        self.could_name = cache(self._could_name)
        self._budget = budget
        self._work = 0
        self._has_brackets = "(" in tokens.span
        names = {value.code for value in reach.variables}
        own = {value.code for value in reach.variables if not value.assumed}
        # `that day` is the variable, and not a property.
        self.pointed_at = own.intersection(word for before, word in pairwise(tokens.span) if before in _POINTING)
        nouns = reach.nouns - FUNCTION_WORDS
        self._never_first = {category: words - names - nouns for category, words in _NEVER_FIRST.items()}
        self._never_last = _NEVER_LAST - names
        self._never_in_a_test = _NEVER_IN_A_TEST - names - nouns

    def _could_be(self, category: Category, span: Span) -> bool:
        if not span or span[0] in self._never_first[category] or span[-1] in self._never_last:
            return False
        if self._has_brackets and not _is_balanced(span):
            return False
        if category in ("test", "condition") and not self._never_in_a_test.isdisjoint(span[1:]):
            return False
        if category != "member":
            return True
        if len(span) > 1 and span[-2] in _POINTING and span[-1] in self.pointed_at:
            return False
        return len(span) <= _LONGEST_MEMBER and _NOT_IN_A_MEMBER.isdisjoint(span) and any(map(self.could_name, span))

    def is_spelled(self, category: Category, span: Span) -> bool:
        """Whether some rule matches that has words of its own, and starts as these do."""
        return any(use.is_anchored for use in self.matches(category, span))

    def _has_own_words(self, span: Span) -> bool:
        """Whether a step with words of its own matches. No other applies to a single value."""
        shorter = [rest for word, rest in ((span[0], span[1:]), (span[-1], span[:-1])) if word in FILLERS and rest]
        is_quoted = span[-1].startswith('"')
        return (
            is_quoted
            or any(not use.rule.is_open for use in self.matches("step", span))
            or any(map(self.has_own_words, shorter))
        )

    def _could_name(self, word: str) -> bool:
        if not is_word(word) or word in FUNCTION_WORDS:
            return False
        if word not in grammar_words() or singular(word) in _OF_ANY_THING or word in openers("member"):
            return True
        return any(kinship(word, own) is not None for own in self.reach.vocabulary)

    def follows_a_name(self, span: Span) -> bool:
        """Whether the hint has these words only straight after a noun, which they are then about."""
        whole = self.tokens.span
        before = [whole[at - 1] if at else "," for at in range(len(whole)) if whole[at : at + len(span)] == span]
        return bool(before) and all(word == "'s" or singular(word) in self.reach.things for word in before)

    def forget(self) -> None:
        """Frees the readings now. They refer to each other, and the collector would take longer to find that out."""
        for reader in self.readers.values():
            reader.forget()
        self.readers.clear()
        self.matches.cache_clear()
        self.could_be.cache_clear()

    def spend(self) -> None:
        self._work += 1
        if self._work > _MOST_WORK or (self._work % 256 == 0 and self._budget.spent()):
            raise TooHardError

    def _is_foreign(self, word: str) -> bool:
        """Whether neither the grammar nor a name at hand has the word."""
        return word not in grammar_words() and self.is_nameless(word)

    def _is_nameless(self, word: str) -> bool:
        if not is_word(word) or number_in(word) is not None or word.endswith("Exception"):
            return False
        said = (*words_in(word), *thesaurus().opposites(word))
        return all(kinship(part, own) is None for part in said for own in self.reach.vocabulary)

    def _rules(self, category: Category, more: frozenset[str]) -> list[Rule]:
        """Rules may read words that the hint lacks, to say something in a plainer way."""
        tokens = more.union(self.tokens.span)
        possible = (each for each in RULES[category] if each.could_match(tokens))
        return [each for each in possible if not each.needs or any(name in self.reach.index for name in each.needs)]

    def _rules_from(self, category: Category, more: frozenset[str], first: str) -> list[Rule]:
        return [each for each in self._possible(category, more) if each.could_start_with(first)]

    def _matches(self, category: Category, span: Span) -> list[_Use]:
        tokens, uses = frozenset(span), []
        for each in self._starting(category, tokens.difference(self.tokens.span), span[0]):
            for match in each.matches(span) if each.is_open or each.could_match(tokens) else ():
                holes = [(name, kind, match[name]) for name, kind in each.categories.items()]
                if all(self.could_be(kind, part) for _, kind, part in holes):
                    fixed: dict[str, object] = {**match}
                    for name in each.captures:
                        fixed[name] = " ".join(match[name])
                    is_counted = number_in(span[0]) is not None or len(span[0]) == 1 or "count" in each.categories
                    is_anchored = not each.is_open and (
                        span[0] in each.openers or is_counted or span[0][0] == '"' or "separator" in each.categories
                    )
                    uses.append(_Use(each, fixed, holes, is_anchored))
        return uses


class Reader(Scene):
    def __init__(
        self,
        reading: Reading,
        ignores_case: bool = False,
        elements: tuple[Value, ...] = (),
        topic: Value | None = None,
        declared: tuple[Value, ...] = (),
        is_focused: bool = False,
    ) -> None:
        super().__init__(reading.reach, ignores_case, elements, topic, declared, is_focused)
        self.reading = reading
        self.answers: dict[object, object] = {}
        self._hopeless: set[object] = set()
        self._known: dict[object, list[Value]] = {}

    @cached_property
    def subjects(self) -> list[Value]:
        """Of two texts or numbers, the one that the hint leaves unnamed is what it is about."""
        found, said = super().subjects, self.reading.tokens.span
        unnamed = {value.type for value in found if value.code not in said and "field" not in value.assumed}
        is_aside = [value.code in said and value.type in unnamed and is_jdk(value.type) for value in found]
        return [value.assuming(*("unusual",) * aside) for value, aside in zip(found, is_aside)]

    def about(self, item: Value, topic: Value | None = None) -> Reader:
        """For phrases inside a lambda or a loop over `item`."""
        return self._other((*self.elements, item.bare()), topic and topic.bare(), self.declared)

    def on(self, subject: Value) -> Reader:
        """For phrases about `subject`."""
        is_element = self.element is not None and self.element.code == subject.code
        return self if is_element else self._other(self.elements, subject.bare(), self.declared, is_focused=True)

    def following(self, earlier: Value) -> Reader:
        """For the step after `earlier`."""
        topic = earlier.topic.bare() if earlier.topic else self.topic
        return self._other(self.elements, topic, (*self.declared, *earlier.declares))

    def forget(self) -> None:
        self._known.clear()
        self._hopeless.clear()
        self.answers.clear()

    def values(self, span: Span) -> list[Value]:
        return self.read("value", span)

    def conditions(self, span: Span) -> list[Value]:
        return self.read("condition", span)

    def actions(self, span: Span) -> list[Value]:
        return self.read("action", span)

    def members(self, span: Span, owner: Value) -> list[Value]:
        return self.read("member", span, owner)

    def tests(self, span: Span, subject: Value) -> list[Value]:
        return self.read("test", span, subject)

    def steps(self, span: Span, subject: Value) -> list[Value]:
        return self.read("step", span, subject)

    def flows(self, span: Span) -> list[Value]:
        """The values that have elements, each with its `flow`."""
        return [flow for value in self.values(span) if (flow := as_flow(self, value))]

    def keys(self, span: Span, item: Value) -> list[Value]:
        """The values that depend on `item`."""
        return [value for value in self.about(item).values(span) if item.code in value.uses]

    def link(self, span: Span, name: Words) -> Assumptions | None:
        return self.reading.linker.link(said_in(span), name)

    def are_foreign(self, span: Span) -> bool:
        """A word that only a library's rules have, such as `WARN`, may still be a text or a loose noun."""
        general = grammar_words(of_libraries=False)
        return bool(span) and all(word not in general and self.reading.is_nameless(word) for word in span)

    def read(self, category: Category, span: Span, given: Value | None = None) -> list[Value]:
        """The cheapest readings, which include the assumptions behind `given`."""
        if given and given.cost > self.reading.dearest:
            return []
        key = category, span, given and (given.code, given.type, given.words, given.unit, given.setup, given.operator)
        found = self._known.get(key)
        if found is None:
            if not self.reading.could_be(category, span) or len(self.elements) > _DEEPEST:
                return []
            if self.elements and category == "value" and (len(span) > _LONGEST_KEY[len(self.elements)]):
                return []
            if given and category == "step" and not (self._has_parts(given) or self.reading.has_own_words(span)):
                return []
            kind = (category, span, given and _kind_of(given))
            if kind in self._hopeless:
                return []
            self._known[key] = []  # a rule that comes round to its own question gets nothing
            found = self._known[key] = _cheapest(self._readings(category, span, given and given.bare()), len(span))
            self._hopeless.update([kind] * (not found))
        return [value.after(given) for value in found] if given and given.assumed else found

    def _has_parts(self, value: Value) -> bool:
        return bool(value.flow or value.summary or held_by(value.type) or self.reach.has_elements(value.type))

    def _readings(self, category: Category, span: Span, given: Value | None) -> Iterator[Value | None]:
        leading = (self,) if given is None else (self, given)
        self.reading.spend()
        for each, fixed, holes, _ in self.reading.matches(category, span):
            if given and each.of is not None and given.type not in each.of:
                continue
            options = [fixed]
            for name, kind, part in holes:
                found = self.read(kind, part, given if kind in OF_A_VALUE else None)
                options = [option | {name: value} for option in options for value in found]
                if not found:
                    break
            for option in options:
                yield from each.build(*leading, **option)
        for word, rest in ((span[0], span[1:]), (span[-1], span[:-1])):
            if word in FILLERS:
                yield from (value.assuming("filler") for value in self.read(category, rest, given))

    def _other(
        self, elements: tuple[Value, ...], topic: Value | None, declared: tuple[Value, ...], *, is_focused: bool = False
    ) -> Reader:
        parts = (*elements, None, topic, *declared)
        key = is_focused, *(part and (part.code, part.type, part.words, part.origin) for part in parts)
        if key not in self.reading.readers:
            self.reading.readers[key] = Reader(self.reading, self.ignores_case, elements, topic, declared, is_focused)
        return self.reading.readers[key]


def per_reader(compute: Callable[[Reader], _Answer]) -> Callable[[Reader], _Answer]:
    """Works the answer out once for each reader."""

    def remembered(reader: Reader) -> _Answer:
        if compute not in reader.answers:
            reader.answers[compute] = compute(reader)
        return cast(_Answer, reader.answers[compute])

    return remembered


def _is_balanced(span: Span) -> bool:
    depths = list(accumulate((token == "(") - (token == ")") for token in span))
    return min(depths) >= 0 == depths[-1]


def _kind_of(value: Value) -> object:
    """What decides whether a phrase can be said of a value at all."""
    stages = value.flow and tuple((stage.operation, stage.item.type) for stage in value.flow.stages)
    reduction = value.reduction and (
        value.reduction.operation,
        value.reduction.flow.stages[:1] and value.reduction.flow.stages[0].item.type,
    )
    marks = value.constant is None, value.entry is None, value.store is None, value.code.isidentifier()
    summed = value.summary and value.summary.flow.item.type
    return value.type, value.words, value.unit, stages, reduction, summed, marks, value.requires is None


def _cheapest(readings: Iterator[Value | None], length: int) -> list[Value]:
    best: dict[object, Value] = {}
    for value in sorted(filter(None, readings), key=lambda value: value.cost):
        best.setdefault((value.code, value.unit, value.setup), value)
    found = list(best.values())[:_BEAM]
    return [value for value in found if value.cost <= min(found[0].cost + _WIDEST_GAP, _DEAREST + _PER_WORD * length)]
