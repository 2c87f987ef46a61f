"""Greedy and beam search over a language model, with speculative steps."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from limner.engine.budget import Budget
from limner.engine.lm.protocol import LanguageModel

Path = tuple[int, ...]


class Guide(Protocol):
    """What the search is for. Each method is given the tokens written so far."""

    def choices(self, written: Path, logits: np.ndarray) -> list[tuple[int, float]]:
        """The tokens that may follow, with their log-probabilities."""

    def finished(self, written: Path) -> bool: ...

    def draft(self, written: Path) -> list[int]:
        """A guess at what follows. It changes how often the model runs, never what is found."""


class Hypothesis(NamedTuple):
    tokens: Path
    log_probability: float


def search(
    model: LanguageModel, prompt: list[int], guide: Guide, budget: Budget, width: int = 1, floor: float = -math.inf
) -> Iterator[Hypothesis]:
    """Finished hypotheses that score above `floor`, best first, until time runs out. A `width` of 1 is greedy.

    The beam is explored best first (Meister, Vieira and Cotterell, 2020). Scores only fall, so this finds what
    the usual order finds, and a caller who stops at the first result has paid for no hypothesis below it.
    """
    waiting: list[tuple[float, Path]] = [(0.0, ())]
    taken: Counter[int] = Counter()
    checked: dict[Path, np.ndarray] = {}
    while waiting and not budget.spent():
        cost, written = heapq.heappop(waiting)
        if taken[len(written)] == width:
            continue
        taken[len(written)] += 1
        if guide.finished(written):
            yield Hypothesis(written, -cost)
            continue
        room = model.capacity - len(prompt) - len(written)
        if room < 0:
            continue
        if written not in checked:
            draft = guide.draft(written)[:room]
            logits = model.logits([*prompt, *written, *draft], len(draft) + 1, budget)
            if logits is None:
                return
            checked.update({(*written, *draft[:size]): row for size, row in enumerate(logits)})
        for token, log_probability in guide.choices(written, checked.pop(written)):
            if log_probability - cost > floor:
                heapq.heappush(waiting, (cost - log_probability, (*written, token)))


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max()
    return shifted - np.log(np.exp(shifted).sum())


def best_of(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the highest scores, highest first."""
    best = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return best[np.argsort(-scores[best], kind="stable")]
