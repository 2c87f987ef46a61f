"""How likely a precedent's code is to be what the hint asks for. `benchmarks/hints/precedents.py` fits the weights."""

from __future__ import annotations

from typing import NamedTuple

from limner.engine.scoring import chance, score


class Signals(NamedTuple):
    likeness: float  # of the hint's words and the note's
    words: float  # the logarithm of the hint's length
    swaps: float
    swaps_verb: float
    dropped: float  # words of the note that the hint lacks
    spelled: float  # the share of the hint's words that the code has
    is_method: float
    like_method: float  # of the names of the two methods
    like_before: float  # of the code before the place and before the precedent
    like_after: float
    renamed: float
    guessed: float
    unread: float
    is_part: float  # of its paragraph
    size: float  # the logarithm of the code's length
    gives_goal: float
    backers: float = 0.0  # the logarithm of the number of notes that give this code
    rivals: float = 0.0
    bias: float = 1.0


WEIGHTS = Signals(*[0.0] * 19)


def chance_of(signals: Signals) -> float:
    return chance(score(signals, WEIGHTS))
