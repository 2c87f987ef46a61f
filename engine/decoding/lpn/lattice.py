"""Every way in which the predictors can write an output, and the exact sum over them (section 5.1 of the paper)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from limner.engine.decoding.lpn.compression import END
from limner.engine.decoding.lpn.lexicon import Target


class Segment(NamedTuple):
    """Symbols `start` to `end`, copied from the input word numbered `word`, or generated when that is None."""

    start: int
    end: int
    word: int | None


class Lattice:
    """A batch of outputs. A node is a position; an edge is one generated symbol or one copied word.

    Edge weights are log-probabilities: `generated` [B, T] for the symbols, and `copied` [N] for the copies.
    """

    def __init__(self, targets: Sequence[Target], steps: int = 0) -> None:
        self.lengths = np.array([len(target.symbols) for target in targets])
        self.symbols = np.full((len(targets), max(steps, self.lengths.max())), END, np.int64)
        for row, target in zip(self.symbols, targets):
            row[: len(target.symbols)] = target.symbols
        self.rows = np.repeat(np.arange(len(targets)), [len(target.copies) for target in targets])
        self.starts, self.ends, self.words = np.concatenate([target.copies for target in targets]).astype(np.int64).T
        self._longest = int((self.ends - self.starts).max(initial=1))
        self._real = np.arange(self.symbols.shape[1]) < self.lengths[:, None]

    def previous(self) -> np.ndarray:
        """[B, T]: the symbol before each position."""
        return np.pad(self.symbols[:, :-1], ((0, 0), (1, 0)), constant_values=END)

    def echo(self, words: int) -> np.ndarray:
        """[B, T, S]: 1 where the output so far ends with a word, whichever predictor wrote it."""
        echo = np.zeros((*self.symbols.shape, words), np.float32)
        echo[self.rows, self.ends, self.words] = 1
        return echo

    def marginal(self, generated: np.ndarray, copied: np.ndarray) -> np.ndarray:
        """[B]: the log-probability of each output, summed over its segmentations."""
        return self._sweep(generated, copied, backwards=False)[:, -1]

    def posteriors(self, generated: np.ndarray, copied: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The marginal, and the probability that each edge was taken, which is also the marginal's gradient."""
        alpha = self._sweep(generated, copied, backwards=False)
        beta = self._sweep(generated, copied, backwards=True)[:, ::-1]
        total = alpha[:, -1]
        beta = beta - total[:, None]
        of_symbols = np.exp(np.where(self._real, alpha[:, :-1] + generated + beta[:, 1:], -np.inf))
        return total, of_symbols, np.exp(alpha[self.rows, self.starts] + copied + beta[self.rows, self.ends])

    def best_path(self, generated: np.ndarray, copied: np.ndarray, row: int) -> list[Segment]:
        """The likeliest segmentation of one output, without its `END`."""
        length = int(self.lengths[row]) - 1
        edges = [(Segment(at, at + 1, None), generated[row, at]) for at in range(length)]
        for edge in np.flatnonzero(self.rows == row):
            edges.append((Segment(int(self.starts[edge]), int(self.ends[edge]), int(self.words[edge])), copied[edge]))
        best: dict[int, tuple[float, list[Segment]]] = {0: (0.0, [])}
        for segment, weight in sorted(edges, key=lambda edge: edge[0].end):
            score, path = best[segment.start]
            if segment.end not in best or score + weight > best[segment.end][0]:
                best[segment.end] = (score + weight, [*path, segment])
        return best[length][1]

    def _sweep(self, generated: np.ndarray, copied: np.ndarray, backwards: bool) -> np.ndarray:
        """[B, T + 1]: `alpha[t + len(s)] += alpha[t] * P(r | h_t) * P(s | r, h_t)`, in log space."""
        batch, steps = self.symbols.shape
        longest = self._longest
        # Padding costs nothing, so every row's total arrives at the last node.
        single = np.where(self._real, generated, 0).T
        # arriving[t, k] holds the edges into node t + 1 from the node `longest - k` before it.
        arriving = np.full((steps, longest, batch), -np.inf)
        arriving[:, -1] = single[::-1] if backwards else single
        last = steps - 1 - self.starts if backwards else self.ends - 1
        np.logaddexp.at(arriving, (last, longest - (self.ends - self.starts), self.rows), copied)
        alpha = np.full((longest + steps, batch), -np.inf)
        alpha[longest - 1] = 0
        used = np.isfinite(arriving).any(2).argmax(1)
        for step, first in enumerate(used):
            alpha[step + longest] = np.logaddexp.reduce(alpha[step + first : step + longest] + arriving[step, first:])
        return alpha[longest - 1 :].T
