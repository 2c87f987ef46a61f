"""Sentence BLEU-4 with add-one smoothing above unigrams (Lin and Och, 2004)."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from limner.engine.comment.sentences import words_of

_ORDERS = range(1, 5)


class Grams:
    """The n-grams of a sentence's lower-case words, with identifiers split."""

    def __init__(self, tokens: Iterable[str]) -> None:
        words = [word for token in tokens for word in words_of(token)]
        self.length = len(words)
        self._counts = [Counter(zip(*(words[shift:] for shift in range(order)))) for order in _ORDERS]

    def bleu(self, reference: Grams) -> float:
        """From 0 to 100."""
        product = 1.0
        for order, ours, theirs in zip(_ORDERS, self._counts, reference._counts):
            hits = sum(min(ours[gram], theirs[gram]) for gram in ours.keys() & theirs.keys()) + (order > 1)
            if not hits:
                return 0.0
            product *= hits / (max(0, self.length - order + 1) + (order > 1))
        return 100 * math.pow(product, 1 / len(_ORDERS)) * math.exp(min(0, 1 - reference.length / self.length))
