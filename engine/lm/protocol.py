"""What the rest of the engine asks of a language model."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from limner.engine.budget import Budget
from limner.engine.lm.tokens import Tokens


class LanguageModel(Protocol):
    """Next-token logits over a cache of what was last read. One caller at a time: borrow it from a `ModelSlot`."""

    tokens: Tokens
    #: The most tokens that a prompt and its answer may have together.
    capacity: int
    #: How many times the network has run.
    runs: int

    def known(self, tokens: list[int]) -> int:
        """How many of the first `tokens` the cache holds."""

    def prefill(self, tokens: list[int], budget: Budget) -> bool:
        """Read `tokens` into the cache. False if time ran out; what was read by then stays."""

    def logits(self, tokens: list[int], count: int, budget: Budget) -> np.ndarray | None:
        """[count, vocabulary]: what follows each of the last `count` tokens. None if time ran out."""
