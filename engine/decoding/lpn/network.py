"""An exported Latent Predictor Network. Serving and evaluation both score and search through it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from limner.engine.budget import Budget
from limner.engine.decoding.folder import ModelFolder
from limner.engine.decoding.graph import Graph
from limner.engine.decoding.lpn.compression import END
from limner.engine.decoding.lpn.lattice import Lattice
from limner.engine.decoding.lpn.lexicon import Lexicon, Word, letters_of
from limner.engine.decoding.lpn.search import search

_POSITIONS_AT_ONCE = 1024  # bounds the memory of scoring


class _Decoder:
    """The step graph bound to one input, with the states of the rows that it last ran."""

    def __init__(self, graph: Graph, encoded: Sequence[np.ndarray], size: int) -> None:
        self._graph = graph
        self._encoded = dict(zip(("memory", "keys", "summary", "fields"), encoded))
        self._hidden = self._cell = np.zeros((1, size), np.float32)

    def run(
        self, parents: np.ndarray, previous: np.ndarray, echo: np.ndarray, written: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        state = {"hidden": self._hidden[parents], "cell": self._cell[parents]}
        symbols, copies, self._hidden, self._cell = self._graph(
            **self._encoded, **state, previous=previous, echo=echo, written=written
        )
        return symbols, copies

    def step(
        self, parents: np.ndarray, symbols: np.ndarray, echo: np.ndarray, written: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        generate, copy = self.run(parents, symbols[:, None], echo[:, None], written[:, None])
        return generate[:, 0], copy[:, 0]


class Network:
    """Safe to share between threads. An input is one or more words, none of them empty."""

    def __init__(self, folder: ModelFolder, threads: int = 1) -> None:
        self.lexicon = Lexicon(folder.vocabularies["words"].tokens, folder.vocabularies["units"].tokens)
        self._encoder, self._step = folder.graph("encoder", threads), folder.graph("step", threads)
        self._size = folder.config["decoder_size"]

    def score(self, words: Sequence[Word], codes: Sequence[str]) -> list[float]:
        """`log P(code | words)` for each code, summed over every way to write it."""
        encoded = self._encode(words)
        targets = {code: self.lexicon.target(words, code) for code in codes}
        waiting = sorted(targets, key=lambda code: -len(targets[code].symbols))
        scores: dict[str, float] = {}
        while waiting:
            count = max(1, _POSITIONS_AT_ONCE // len(targets[waiting[0]].symbols))
            batch, waiting = waiting[:count], waiting[count:]
            lattice = Lattice([targets[code] for code in batch])
            scores.update(zip(batch, lattice.marginal(*self._weigh(encoded, lattice, len(words))).tolist()))
        return [scores[code] for code in codes]

    def explain(self, words: Sequence[Word], code: str) -> list[tuple[str, int | None]]:
        """The likeliest segments of `code`, each with the field that it is copied from, or None if it is generated."""
        lattice = Lattice([self.lexicon.target(words, code)])
        symbols = "".join(map(chr, lattice.symbols[0]))
        runs: list[tuple[str, int | None]] = []
        for start, end, word in lattice.best_path(*self._weigh(self._encode(words), lattice, len(words)), 0):
            joins = word is None and runs and runs[-1][1] is None
            runs.append(
                ((runs.pop()[0] if joins else "") + symbols[start:end], None if word is None else words[word].field)
            )
        return [(self.lexicon.compression.decode(run), field) for run, field in runs]

    def write(
        self,
        words: Sequence[Word],
        width: int,
        longest: int,
        budget: Budget,
        prefix: str = "",
        complete: Callable[[str], bool] | None = None,
        bonus: float = 0.0,
    ) -> list[tuple[str, float]]:
        """The likeliest codes that start with `prefix`, best first. `longest` counts the symbols after it.

        `bonus` is added for each symbol when they are ordered. It is not in the log-probabilities that are returned.
        """
        compression = self.lexicon.compression
        wanted = prefix.encode(errors="replace")
        # The prefix may end inside a unit, so its last few symbols are left for the search to spell.
        forced = compression.encode(prefix)[:-3]

        @cache
        def continuing(rest: bytes) -> np.ndarray:
            mask = np.array([text.startswith(rest) or rest.startswith(text) for text in compression.texts])
            mask[END] = False
            return mask

        def allowed(output: str) -> np.ndarray | None:
            if len(output) < len(forced):
                return np.arange(len(compression)) == ord(forced[len(output)])
            done = sum(len(compression.texts[ord(symbol)]) for symbol in output) if wanted else 0
            return continuing(wanted[done:]) if done < len(wanted) else None

        def stops(output: str) -> bool:
            if complete is None or len(output) <= len(forced):
                return False
            code = compression.decode(output)
            return len(code) > len(prefix) and complete(code)

        decoder = _Decoder(self._step, self._encode(words), self._size)
        spellings = [self.lexicon.spell(word.text) for word in words]
        merged: dict[str, float] = {}
        lengths: dict[str, int] = {}
        for output, score in search(
            decoder, spellings, width, len(compression.encode(prefix)) + longest, budget, allowed, stops, bonus
        ):
            code = compression.decode(output)  # a unit and its bytes spell the same text
            merged[code] = float(np.logaddexp(merged.get(code, -np.inf), score))
            lengths.setdefault(code, len(output))
        return sorted(merged.items(), key=lambda found: -found[1] - bonus * lengths[found[0]])

    def _encode(self, words: Sequence[Word]) -> list[np.ndarray]:
        letters, source = letters_of(words), self.lexicon.source(words)
        return self._encoder(letters=letters.astype(np.int64), source=source.astype(np.int64))

    def _weigh(self, encoded: Sequence[np.ndarray], lattice: Lattice, words: int) -> tuple[np.ndarray, np.ndarray]:
        echo = lattice.echo(words)
        symbols, copies = _Decoder(self._step, encoded, self._size).run(
            np.zeros(len(echo), np.int64), lattice.previous(), echo, np.maximum.accumulate(echo, 1)
        )
        generated = np.take_along_axis(symbols, lattice.symbols[..., None], 2)[..., 0]
        return generated, copies[lattice.rows, lattice.starts, lattice.words]
