"""What followed the cursor's context elsewhere, summed up for each lexeme that did."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from limner.engine.complete.index.ngrams import PADDING, WINDOW, Ngrams

_BACK = np.arange(1, WINDOW + 1)
_ORDERS = np.array([1, 2, 3, 4, 6, 10])
_FADING = (0.88 ** np.arange(WINDOW)).astype(np.float32)
#: Per lexeme: its share of the places under each weighting, its count, and its best place by three measures.
PER_LEXEME = len(_ORDERS) + 4 + 4
PER_CONTEXT = len(_ORDERS) + 3


class Context(NamedTuple):
    """`lexemes` are nearest first. `topics` are names near the cursor, the rarer with the higher `weights`."""

    lexemes: np.ndarray
    topics: np.ndarray
    weights: np.ndarray


class Matches(NamedTuple):
    """One row for each place that follows the context's last lexeme."""

    places: np.ndarray
    following: np.ndarray
    length: np.ndarray  # of the exact match
    aligned: np.ndarray  # how much of the window matches, past any mismatch
    topical: np.ndarray  # how many of the topics the window holds, anywhere
    closeness: np.ndarray
    analogue: np.ndarray  # where a place repeats a lexeme of its window, the cursor's lexeme as far back

    def likeness(self) -> np.ndarray:
        return 0.8 * self.aligned + 1.5 * self.topical + 1.5 * self.closeness


def compare(ngrams: Ngrams, places: np.ndarray, closeness: np.ndarray, context: Context) -> Matches:
    following = ngrams.lexemes[places]
    kept = (closeness >= 0) & (following != PADDING) & (ngrams.lexemes[places - 1] == context.lexemes[0])
    places, following = places[kept], following[kept]
    windows = ngrams.lexemes[places[:, None] - _BACK]
    same = windows == context.lexemes
    same[:, -1] = False
    topical = (windows == context.topics[:, None, None]).any(2).T @ context.weights
    repeats = (windows == following[:, None]) & ~same
    analogue = context.lexemes[repeats.argmax(1)] * repeats.any(1)
    return Matches(places, following, same.argmin(1), same @ _FADING, topical, closeness[kept], analogue)


class Evidence(NamedTuple):
    lexemes: list[int]
    rows: np.ndarray  # [lexemes, PER_LEXEME]
    overall: np.ndarray  # [PER_CONTEXT]
    analogues: dict[int, float]


NO_EVIDENCE = Evidence([], np.zeros((0, PER_LEXEME), np.float32), np.zeros(PER_CONTEXT, np.float32), {})


def weigh(groups: list[Matches], most: int) -> Evidence:
    """For the `most` likely lexemes."""
    found = groups[0] if len(groups) == 1 else Matches(*map(np.concatenate, zip(*groups)))
    if not len(found.places):
        return NO_EVIDENCE
    weights = np.empty((len(found.places), len(_ORDERS) + 4), np.float32)
    weights[:, :-4] = found.length[:, None] >= _ORDERS
    weights[:, -4] = 1.5 * found.aligned
    weights[:, -3] = 3 * found.topical
    weights[:, -2] = 4 * found.closeness + 0.5 * np.minimum(found.length, 6)
    weights[:, -1] = found.likeness()
    np.exp(weights[:, -4:] - weights[:, -4:].max(0), out=weights[:, -4:])
    totals = weights.sum(0)
    weights /= np.maximum(totals, 1)

    order = found.following.argsort()
    following = found.following[order]
    starts = np.flatnonzero(np.concatenate([[True], following[1:] != following[:-1]]))
    shares = np.add.reduceat(weights[order], starts)
    measures = np.stack([np.log1p(found.length), found.aligned / 3, found.topical], 1)
    best = np.maximum.reduceat(measures[order], starts)
    rows = np.concatenate([np.sqrt(shares), np.log1p(shares[:, :1] * totals[0]) / 2, best], 1)
    top = np.argsort(-shares.sum(1), kind="stable")[:most]

    analogues: dict[int, float] = {}
    repeating = found.analogue.nonzero()[0]
    for lexeme, weight in zip(found.analogue[repeating].tolist(), weights[repeating, -4].tolist()):
        analogues[lexeme] = analogues.get(lexeme, 0.0) + weight
    overall = np.concatenate([np.log1p(totals[:-4]) / 2, best.max(0)])
    return Evidence(following[starts[top]].tolist(), rows[top], overall, analogues)
