"""A language model that never works out the same logits twice, for tables whose rows mostly ask for the same."""

from __future__ import annotations

import numpy as np

from limner.engine.budget import Budget
from limner.engine.lm.protocol import LanguageModel


class Remembering:
    """A `LanguageModel`. `steps` counts the requests, computed or not."""

    def __init__(self, model: LanguageModel) -> None:
        self._model, self.tokens, self.capacity = model, model.tokens, model.capacity
        self.remembered: dict[int, np.ndarray] = {}
        self.steps = 0
        self.reads_ahead = True

    @property
    def runs(self) -> int:
        return self._model.runs

    def known(self, tokens: list[int]) -> int:
        return self._model.known(tokens)

    def prefill(self, tokens: list[int], budget: Budget) -> bool:
        return not self.reads_ahead or self._model.prefill(tokens, budget)

    def logits(self, tokens: list[int], count: int, budget: Budget) -> np.ndarray | None:
        self.steps += 1
        keys = [hash(tuple(tokens[:end])) for end in range(len(tokens) - count + 1, len(tokens) + 1)]
        if (first := next((at for at, key in enumerate(keys) if key not in self.remembered), None)) is not None:
            if (found := self._model.logits(tokens, count - first, budget)) is None:
                return None
            self.remembered.update(zip(keys[first:], found))
        return np.stack([self.remembered[key] for key in keys])
