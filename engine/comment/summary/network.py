"""An exported code-to-comment model, run through ONNX Runtime. Serving and evaluation both use it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from limner.engine.comment.summary.inputs import KINDS
from limner.engine.comment.summary.lexicon import END, START, Lexicon
from limner.engine.decoding.beam import State
from limner.engine.decoding.folder import ModelFolder

_LEAST = 1e-30


class Network:
    def __init__(self, folder: ModelFolder, threads: int = 1) -> None:
        self.folder = folder
        self.vocabulary = folder.vocabularies["words"]
        self.kinds = folder.vocabularies.get(KINDS)  # of the facts that it reads; None if it reads none
        self.written = len(folder.vocabularies.get("written", self.vocabulary))
        self.encoder = folder.graph("encoder", threads)
        self.step = folder.graph("step", threads)

    def read(self, words: Sequence[str], features: Sequence[Sequence[int]] | None = None) -> Reading:
        return Reading(self, words, features or [(0,)] * len(words))


class Reading:
    """A network that has read one source, and can say what follows any start of a comment."""

    def __init__(self, network: Network, words: Sequence[str], features: Sequence[Sequence[int]]) -> None:
        self._network = network
        self.lexicon = Lexicon(network.vocabulary, words)
        self._source = np.array([self.lexicon.encode(words)], np.int64)
        self.inputs = {"source": self._source, "features": np.array([features], np.int64)}
        self._encoded, self._memory, state, *heads = network.encoder(**self.inputs)
        # For each source word, the chance that a comment mentions the fact that begins there. Empty without that head.
        self.mentions: list[float] = heads[0][0].tolist() if heads else []
        self.start: State = (state,)

    def step(self, prefixes: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """Log-probabilities over the lexicon, in which generating a word and copying it are added up."""
        written = self._network.written
        chances, following = self._network.step(
            prefix=prefixes, source=self._source, encoded=self._encoded, memory=self._memory, state=state[0]
        )
        merged = np.zeros((len(prefixes), len(self.lexicon)), np.float32)
        merged[:, :written] = chances[:, :written]
        if chances.shape[1] > written:
            np.add.at(merged.T, self._source[0], chances[:, written:].T)
        return np.log(merged + _LEAST), (following,)

    def after(self, ids: Sequence[int]) -> State:
        """The state from which a search goes on after START and `ids`."""
        prefix, state = np.array([[START, *ids]], np.int64), self.start
        for length in range(1, prefix.shape[1]):
            _, state = self.step(prefix[:, :length], state)
        return state

    def samples(self, count: int, length: int, temperature: float) -> list[list[str]]:
        """Comments drawn at random, each cut at `length` words. The same source always gives the same ones."""
        chance, prefixes = np.random.default_rng(0), np.full((count, 1), START, np.int64)
        state: State = (self.start[0].repeat(count, 0),)
        drawn: list[list[str]] = []
        while len(prefixes) and prefixes.shape[1] <= length:
            scores, state = self.step(prefixes, state)
            bounds = np.exp(scores / temperature).cumsum(1)
            words = (bounds < chance.random((len(bounds), 1)) * bounds[:, -1:]).sum(1)
            going = words != END
            drawn += map(self.lexicon.decode, prefixes[~going, 1:].tolist())
            prefixes, state = np.column_stack([prefixes, words])[going], (state[0][going],)
        return [*drawn, *map(self.lexicon.decode, prefixes[:, 1:].tolist())]

    def log_likelihoods(self, comments: Sequence[Sequence[str]]) -> np.ndarray:
        """Of each comment up to and with each of its words [comments, longest + 1]. The last column has its end too."""
        lengths = np.array([len(comment) + 1 for comment in comments])
        ids = np.full((len(comments), lengths.max() + 1), END, np.int64)
        for row, comment in zip(ids, comments):
            row[: len(comment) + 1] = [START, *self.lexicon.encode(comment)]
        chances, live = np.zeros((len(comments), lengths.max())), np.arange(len(comments))
        state: State = (self.start[0].repeat(len(comments), 0),)
        for length in range(1, ids.shape[1]):
            going = lengths[live] >= length
            live = live[going]
            scores, state = self.step(ids[live, :length], (state[0][going],))
            chances[live, length - 1] = scores[np.arange(len(live)), ids[live, length]]
        return chances.cumsum(1)
