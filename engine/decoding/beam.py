"""Beam search over any model that scores the next symbol."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget

State = tuple[np.ndarray, ...]
"""Arrays with one row for each live hypothesis."""

Step = Callable[[np.ndarray, State], tuple[np.ndarray, State]]
"""prefixes [live, length] and their state -> log-probabilities [live, symbols] (-inf: forbidden) and the next state."""


class Hypothesis(NamedTuple):
    """`symbols` has neither the prefix that the search began with nor the end symbol."""

    symbols: tuple[int, ...]
    log_probability: float
    score: float


def length_divisor(length: int, penalty: float) -> float:
    """The length normalisation of Wu et al., 2016, which the Transformer uses with a penalty of 0.6."""
    return float(((5 + length) / 6) ** penalty)


def best_indices(scores: np.ndarray, count: int) -> np.ndarray:
    """Where the `count` highest finite scores stand in a flat array, best first."""
    best = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    best = best[np.argsort(-scores[best], kind="stable")]
    return best[np.isfinite(scores[best])]


def beam_search(
    step: Step,
    prefix: list[int],
    state: State,
    *,
    end: int,
    width: int,
    max_length: int,
    length_penalty: float = 0.0,
    budget: Budget | None = None,
) -> list[Hypothesis]:
    """Up to `width` finished continuations of `prefix`, best first; past the deadline, those finished so far.

    `state` has one row, and has not yet seen the last symbol of `prefix`. `max_length` counts the end symbol.
    """
    prefixes, totals = np.array([prefix], np.int64), np.zeros(1)
    finished: list[Hypothesis] = []
    for length in range(1, max_length + 1):
        if budget and budget.spent():
            break
        log_probabilities, state = step(prefixes, state)
        scores = totals[:, None] + log_probabilities
        rows, symbols = np.divmod(best_indices(scores.ravel(), 2 * width), scores.shape[1])
        for row in rows[symbols == end]:
            total = float(scores[row, end])
            written = tuple(prefixes[row, len(prefix) :].tolist())
            finished.append(Hypothesis(written, total, total / length_divisor(length, length_penalty)))
        finished = sorted(finished, key=lambda hypothesis: -hypothesis.score)[:width]
        rows, symbols = rows[symbols != end][:width], symbols[symbols != end][:width]
        totals = scores[rows, symbols]
        if not len(rows):
            break
        if len(finished) == width and totals[0] / length_divisor(max_length, length_penalty) <= finished[-1].score:
            break
        prefixes = np.concatenate([prefixes[rows], symbols[:, None]], axis=1)
        state = tuple(part[rows] for part in state)
    return finished
