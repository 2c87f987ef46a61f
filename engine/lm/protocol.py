"""What the rest of the engine asks of a language model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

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


class Turn(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str


class Brief(NamedTuple):
    """One request for text, in two forms.

    A chat model gets `turns`, the last of which is the opening of its own answer. Any other model goes on from
    `before`, and also sees `after` if it can fill in the middle. Both forms end at the same point of the same code.
    """

    turns: tuple[Turn, ...]
    before: str
    after: str
    most_tokens: int
    temperature: float = 0.0
    seed: int = 0


class Written(NamedTuple):
    """`is_whole` is false for a text that the limit on its length cut short."""

    text: str
    is_whole: bool


class Steering:
    """What the text is for. Each method is given all that has been written. A server heeds only `is_finished`."""

    def is_finished(self, text: str) -> bool:
        return False

    def ruled_out(self, text: str) -> int | None:
        """The offset of a name at the end of the text that cannot be right, whatever follows."""
        return None

    def is_hasty(self, text: str) -> bool:
        """Whether an answer that starts so had better start in another way."""
        return False

    def has_failed(self, text: str) -> bool:
        """Whether this finished text is one that has been refused before."""
        return False

    def guesses(self) -> Sequence[str]:
        """Texts that the answer may share parts with. They change how often the model runs, never what it writes."""
        return ()


class TextModel(Protocol):
    """A model that writes whole answers, in this process or on a server. One caller at a time."""

    def read(self, brief: Brief, budget: Budget) -> None:
        """Take in a brief whose start the next one will share."""

    def write(self, brief: Brief, steering: Steering, budget: Budget) -> Written:
        """Raises `LimnerError` if time runs out, or the model cannot be reached."""

    def close(self) -> None: ...
