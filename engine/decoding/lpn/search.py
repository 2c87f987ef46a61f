"""Beam search that merges equal outputs (section 5.2 of the paper).

A hypothesis is an output so far, not a path. It carries the probability of all the paths that end a segment there,
and of all those that are part-way through copying a word. So paths with equal output are one hypothesis from the
start, and hypotheses compete at equal length.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from limner.engine.budget import Budget
from limner.engine.decoding.lpn.compression import END


class Decoder(Protocol):
    def step(
        self, parents: np.ndarray, symbols: np.ndarray, echo: np.ndarray, written: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Feeds each parent its symbol. Gives log-probabilities of generating [rows, V] and of copying [rows, S]."""


def search(
    decoder: Decoder,
    spellings: Sequence[str],
    width: int,
    longest: int,
    budget: Budget,
    allowed: Callable[[str], np.ndarray | None] = lambda output: None,
    complete: Callable[[str], bool] = lambda output: False,
    bonus: float = 0.0,
) -> list[tuple[str, float]]:
    """The `width` likeliest outputs found, as symbols, each with its exact marginal log-probability.

    `allowed` may mask the symbols that can follow an output. An output ends at `END`, or as soon as it is `complete`;
    then its probability is that of all the outputs that start with it. At the deadline, the ended ones are returned.
    Outputs are ordered by their log-probability plus `bonus` for each symbol, which offsets the pull of short ones.
    """
    # A slot is one symbol of one word's spelling.
    slots = np.array([ord(symbol) for spelling in spellings for symbol in spelling])
    last = np.cumsum([len(spelling) for spelling in spellings]) - 1
    first = np.concatenate([[0], last[:-1] + 1])
    copyable, column = np.unique(slots, return_inverse=True)
    to_symbols = np.eye(len(copyable))[column]

    outputs, scores = [""], np.zeros(1)
    # Shares of each hypothesis's probability: between segments, and about to copy each slot.
    between, copying = np.ones(1), np.zeros((1, len(slots)))
    matching = np.zeros((1, len(slots)), bool)  # the output ends with the word's spelling up to this slot
    echo = written = np.zeros((1, len(spellings)), np.float32)
    parents, symbols = np.zeros(1, np.int64), np.full(1, END)
    ended: list[tuple[str, float]] = []

    def worth(found: tuple[str, float]) -> float:
        return found[1] + bonus * len(found[0])

    for _ in range(longest):
        if budget.spent():
            break
        generate, copy = decoder.step(parents, symbols, echo, written)
        generated = between[:, None] * np.exp(generate, dtype=np.float64)
        copying[:, first] = between[:, None] * np.exp(copy, dtype=np.float64)
        matching[:, first] = True
        shares = generated.copy()
        shares[:, copyable] += copying @ to_symbols
        for row, output in enumerate(outputs):
            if (mask := allowed(output)) is not None:
                shares[row] *= mask

        weighted = (shares * np.exp(scores - scores.max())[:, None]).ravel()
        count = min(2 * width, len(weighted) - 1)
        best = np.argpartition(-weighted, count)[: count + 1]
        kept: list[tuple[int, int, float]] = []
        for place in best[np.argsort(-weighted[best])].tolist():
            parent, symbol = divmod(place, shares.shape[1])
            if len(kept) == width or not weighted[place]:
                break
            score = float(scores[parent] + np.log(shares[parent, symbol]))
            # An output only loses probability as it grows, and can gain no more than the bonus of the longest.
            if len(ended) >= width and score + bonus * longest < worth(ended[width - 1]):
                break
            output = outputs[parent] + ("" if symbol == END else chr(symbol))
            if symbol == END or complete(output):
                ended = sorted([*ended, (output, score)], key=worth, reverse=True)
            else:
                kept.append((parent, symbol, score))
        if not kept:
            break

        parents, symbols, scores = (np.array(values) for values in zip(*kept))
        outputs = [outputs[parent] + chr(symbol) for parent, symbol, _ in kept]
        share, agrees = shares[parents, symbols], slots == symbols[:, None]
        copying, matching = copying[parents] * agrees / share[:, None], matching[parents] & agrees
        between = generated[parents, symbols] / share + copying[:, last].sum(1)
        echo = matching[:, last].astype(np.float32)
        written = np.maximum(written[parents], echo)
        # What leaves a word's last slot lands on the next word's first, which the next step overwrites.
        copying, matching = np.roll(copying, 1, 1), np.roll(matching, 1, 1)
    return ended[:width]
