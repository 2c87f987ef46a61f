"""The workspace and the types as a language model of their own, over lexemes."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget
from limner.engine.complete.extent import Stop
from limner.engine.complete.ranker.parallels import Line
from limner.engine.complete.ranker.signals import UNLISTED, Observer
from limner.engine.complete.ranker.weights import OTHER, Scorer
from limner.engine.java.lexer import LEXEME, LINE_ENDERS, NEWLINE, is_word, shape

LONGEST_SUGGESTION = 40
_MOST_FORECASTS = 2000
# The chance that a lexeme which nobody listed goes on with one given character.
_BY_CHANCE = 0.25
_ENDS_ALREADY = 0.3
_LEAST = 1e-3
_CAN_GROW = frozenset("-+*/%&|^!=<>:")


class Guess(NamedTuple):
    """`text` follows the cursor, and is right with this `probability`."""

    text: str
    probability: float


class Forecast(NamedTuple):
    """Probabilities of the next lexeme: those that are `listed`, likeliest first, and the rest by shape."""

    listed: dict[str, float]
    unlisted: dict[str, float]

    def by_chance(self, start: str) -> float:
        """The probability of an unlisted lexeme that starts so."""
        if start[0].isupper():
            of_shape = self.unlisted["<Type>"] + self.unlisted["<CONSTANT>"]
        else:
            of_shape = self.unlisted.get("<name>" if is_word(start) else shape(start), self.unlisted[OTHER])
        return of_shape * _BY_CHANCE ** min(len(start) - 1, 4) + 1e-12

    def share(self, lexeme: str, start: str) -> float:
        """The probability of a listed lexeme, given its start."""
        return self.listed[lexeme] / (self.starting(start) + self.by_chance(start) if start else 1)

    def starting(self, start: str) -> float:
        return sum(probability for lexeme, probability in self.listed.items() if lexeme.startswith(start))


def split_line(text: str) -> tuple[Line, str]:
    """The finished lexemes, and the last one if the next character could still lengthen it."""
    lexemes = [lexeme for lexeme in LEXEME.findall(text) if lexeme[:2] != "/*"]
    last = lexemes[-1] if lexemes and text.endswith(lexemes[-1]) else ""
    is_closed_literal = len(last) > 1 and last[0] == last[-1] and last[-2] != "\\"
    if last and (
        is_word(last) or last[0].isdigit() or last in _CAN_GROW or (last[0] in "\"'" and not is_closed_literal)
    ):
        return tuple(lexemes[:-1]), last
    return tuple(lexemes), ""


class Predictor:
    """Forecasts are kept, so each keystroke on a line pays only for the lexemes that are new."""

    def __init__(self, observer: Observer, ranker: Scorer) -> None:
        self.observer, self._ranker = observer, ranker
        self._forecasts: dict[tuple[Line, str], Forecast] = {}
        self._closing = 0.0

    def forecast(self, line: Line, prefix: str = "") -> Forecast:
        """What follows `line`, given that the user has typed `prefix` of it."""
        if (line, prefix) not in self._forecasts:
            if len(self._forecasts) > _MOST_FORECASTS:
                self._forecasts.clear()
            self._forecasts[line, prefix] = self._compute(line, prefix)
        return self._forecasts[line, prefix]

    def is_finished(self, line: Line) -> bool:
        """Whether the line's last lexeme ends it."""
        if not line or line[-1] not in LINE_ENDERS:
            return False
        if line[-1] == ";":
            return line[0] != "for" or self.observer.reading(line).frame is None
        is_array = line[-2:-1] in (("]",), ("=",), ("(",), (",",), ("{",))
        return line[-1] == NEWLINE or (line[-1] == "{" and not is_array) or (line == ("}",))

    def guesses(self, typed: str, budget: Budget, width: int = 4, floor: float = 0.0) -> Iterator[Guess]:
        """Ends of the line, likeliest first, by a beam that is explored best first."""
        start, prefix = split_line(typed)
        waiting, taken = [(-1.0, start)], Counter[int]()
        while waiting and not budget.spent():
            negated, line = heapq.heappop(waiting)
            if taken[len(line)] == width or len(line) > len(start) + LONGEST_SUGGESTION:
                continue
            taken[len(line)] += 1
            if line != start and self.is_finished(line):
                yield Guess(self.spell(typed, line[len(start) :]), -negated)
                continue
            for lexeme, probability in self.forecast(line, prefix if line == start else "").listed.items():
                if probability < _LEAST or -negated * probability <= floor:
                    break
                heapq.heappush(waiting, (negated * probability, (*line, lexeme)))

    def stops(self, typed: str, budget: Budget, floor: float) -> tuple[list[Stop], bool]:
        """After each lexeme of the greedy line, while that is as likely as `floor`; and whether the line has ended."""
        start, prefix = split_line(typed)
        line, probability, found = start, 1.0, list[Stop]()
        while len(line) < len(start) + LONGEST_SUGGESTION and not budget.spent():
            listed = self.forecast(line, prefix if line == start else "").listed
            lexeme, chance = next(iter(listed.items()), ("", 0.0))
            if (probability := probability * chance) < floor or lexeme == NEWLINE:
                break
            line = (*line, lexeme)
            found.append(Stop(self.spell(typed, line[len(start) :]), probability))
            if self.is_finished(line):
                return found, True
        return found, False

    def chance_of_closing(self) -> float:
        """That the block ends here, and the line stays empty."""
        self.forecast(())
        return self._closing

    def spell(self, typed: str, following: Line) -> str:
        """What to add to `typed`. The first of `following` is the lexeme that it ends in, if that is unfinished."""
        line, prefix = split_line(typed)
        spacing = self.observer.context.spacing
        if prefix:
            return following[0][len(prefix) :] + spacing.spell((*line, following[0]), following[1:])
        text = spacing.spell(line, following)
        return text.lstrip(" ") if typed[-1:].isspace() else text

    def _compute(self, line: Line, prefix: str) -> Forecast:
        signals = self.observer.signals(line, prefix)
        probabilities = np.exp(self._ranker(*signals)).tolist()
        count = len(signals.candidates) - len(UNLISTED)
        listed, unlisted = (
            dict(zip(signals.candidates[:count], probabilities)),
            dict(zip(UNLISTED, probabilities[count:])),
        )
        if self.observer.vetoes(line, "}"):
            # One who has opened a line means to write on it.
            closing = listed.pop("}", 0.0)
            self._closing = self._closing if line or prefix else closing
            listed, unlisted = (
                {x: p / max(1 - closing, _LEAST) for x, p in part.items()} for part in (listed, unlisted)
            )
        if prefix:
            # The ranker has given the unlisted lexemes that start so. One of them is the prefix itself.
            rest = math.fsum(unlisted.values())
            if prefix not in listed and not self.observer.vetoes(line, prefix):
                listed[prefix] = rest * (_ENDS_ALREADY if is_word(prefix) else 1)
            scale = rest / Forecast(listed, unlisted).by_chance(prefix)
            unlisted = {kind: probability * scale for kind, probability in unlisted.items()}
        return Forecast(dict(sorted(listed.items(), key=lambda entry: -entry[1])), unlisted)
