"""Guesses at an answer's next tokens, which a model checks in one run. They never change what it writes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.search import Path, log_softmax

# How many tokens to copy after a match of each length. One more token in a step costs a small part of a step.
_COPIED = {4: 7, 3: 5, 2: 3, 1: 1}
# Up to about six tokens, a run costs what reading the weights does. After that, each token has its price.
_MOST_GUESSED = 5
_LEAST_LIKELIHOOD = np.log(0.3)

#: From the answer so far to what may follow it.
Drafter = Callable[[list[int]], list[int]]


class Steps:
    """Logits, one token at a time. Each run also checks a draft, whose logits serve for as long as it is followed."""

    def __init__(self, model: LanguageModel, prompt: list[int], drafter: Drafter, budget: Budget) -> None:
        self._model, self._prompt, self._drafter, self._budget = model, prompt, drafter, budget
        self._checked: dict[Path, np.ndarray] = {}

    def logits_after(self, written: list[int]) -> np.ndarray:
        if tuple(written) not in self._checked:
            text = self._prompt + written
            draft = self._drafter(written)[: self._model.capacity - len(text)]
            logits = self._model.logits(text + draft, len(draft) + 1, self._budget)
            if logits is None:
                raise LimnerError("The writer was too slow. Raise the setting threads, or use a smaller model.")
            self._checked = {(*written, *draft[:size]): row for size, row in enumerate(logits)}
        return self._checked[tuple(written)]


def copying(prompt: list[int], guesses: Sequence[list[int]]) -> Drafter:
    """What last followed the text's longest end in the answer, in a guess or in the prompt."""

    def draft(written: list[int]) -> list[int]:
        text = prompt + written
        for size, count in _COPIED.items():
            end = text[-size:]
            for source in (written, *guesses, prompt):
                for at in range(len(source) - 1, size - 1, -1):
                    if source[at - 1] == end[-1] and source[at - size : at] == end:
                        return source[at : at + count]
        return []

    return draft


def asking(small: LanguageModel, prompt: list[int], budget: Budget) -> Drafter:
    """What a smaller model with the same tokens would write, for as long as it is fairly sure of all of it."""
    steps = Steps(small, prompt, copying(prompt, ()), budget)

    def draft(written: list[int]) -> list[int]:
        guessed: list[int] = []
        likelihood = 0.0
        while len(guessed) < min(_MOST_GUESSED, small.capacity - len(prompt) - len(written)):
            scores = log_softmax(steps.logits_after(written + guessed))
            likelihood += scores.max()
            if guessed and likelihood < _LEAST_LIKELIHOOD:
                break
            guessed.append(int(scores.argmax()))
        return guessed

    return draft
