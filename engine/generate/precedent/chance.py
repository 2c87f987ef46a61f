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
    is_far: float  # it names a class of the project that this file does not import
    backers: float = 0.0  # the logarithm of the number of notes that give this code
    rivals: float = 0.0
    bias: float = 1.0


WEIGHTS = Signals(
    likeness=1.16, words=-0.30, swaps=0.34, swaps_verb=-0.82, dropped=-0.32, spelled=0.38, is_method=-0.14,
    like_method=0.30, like_before=1.14, like_after=0.91, renamed=-0.22, guessed=-0.62, unread=-1.09, is_part=-1.62,
    size=-0.00, gives_goal=0.55, is_far=-1.73, backers=0.15, rivals=-0.93, bias=-0.68,
)  # fmt: skip


def chance_of(signals: Signals) -> float:
    return chance(score(signals, WEIGHTS))
