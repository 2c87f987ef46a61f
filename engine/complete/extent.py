"""How much of a guess to show: the length with the best balance of characters saved and the cost of being wrong.

`python -m limner.engine.training.completion --only extent` prints the weights and the costs.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from limner.engine import scoring
from limner.engine.java.lexer import LEXEME, is_open, is_word

# A suggestion that ends in one of these reads as cut off.
_UNFINISHED_WORDS = frozenset({"else", "instanceof", "do"})
_ENDINGS = frozenset({")", "]", ";", "}", "++", "--", ">", ":"})


class Stop(NamedTuple):
    """A place where a suggestion could end: the `text` from the cursor to it, and the product of its steps' chances."""

    text: str
    probability: float
    is_mixed: bool = False  # the language model had a say


class StopSignals(NamedTuple):
    bias: float
    odds: float
    mixed_odds: float
    is_mixed: float
    lexemes: float
    more_lines: float
    starts_line: float
    in_word: float


class Costs(NamedTuple):
    """In characters: of the key that accepts, of any wrong suggestion, and of each character of it that is read."""

    accepting: float
    wrong: float
    reading: float


WEIGHTS = StopSignals(0.19, 0.93, 0.03, -0.29, 0.01, 0.19, 0.26, 0.06)
COSTS = Costs(2.0, 6, 2)
# In characters. The language model mostly adds by confirming a long guess, and below this it seldom earns its time.
_LEAST_PROMISE = 9


def signals(stop: Stop, typed: str) -> StopSignals:
    probability = min(max(stop.probability, 1e-3), 1 - 1e-3)
    odds, lexemes = math.log(probability / (1 - probability)), len(LEXEME.findall(stop.text))
    is_in_word = typed[-1:].isalnum() and stop.text[:1].isalnum()
    lines = stop.text.count("\n")
    return StopSignals(1, odds, odds * stop.is_mixed, stop.is_mixed, math.log(lexemes), lines, not typed, is_in_word)


def is_promising(stops: Sequence[Stop]) -> bool:
    """Whether the workspace's guess, though too unsure to show, is worth a run of the language model."""
    return any(stop.probability * _size(stop) >= _LEAST_PROMISE for stop in stops)


def _size(stop: Stop) -> int:
    return len("".join(stop.text.split()))


def _worth(stop: Stop, chance: float, costs: Costs) -> float:
    size = _size(stop)
    return chance * (size - costs.accepting) - (1 - chance) * (costs.wrong + costs.reading * size)


def ends_well(text: str, typed: str) -> bool:
    """After a name, a value or a statement, and inside no block that it opens."""
    lexemes = LEXEME.findall(typed + text)
    own = LEXEME.findall(text)
    if not own or own.count("{") > own.count("}") or is_open(last := lexemes[-1]):
        return False
    is_value = is_word(last) or last[0].isdigit() or last[0] in "\"'"
    return last in _ENDINGS or (is_value and last not in _UNFINISHED_WORDS)


def chosen(stops: Sequence[Stop], typed: str, weights: StopSignals = WEIGHTS, costs: Costs = COSTS) -> Stop | None:
    """None where silence is worth more."""
    rated = [
        (_worth(stop, scoring.chance(scoring.score(signals(stop, typed), weights)), costs), stop)
        for stop in stops
        if ends_well(stop.text, typed)
    ]
    best = max(rated, key=lambda pair: pair[0], default=None)
    return best[1] if best and best[0] > 0 else None
