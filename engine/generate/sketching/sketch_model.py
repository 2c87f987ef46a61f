"""Labels to sketches: the search over the GED's graphs, for serving and evaluation alike."""

from __future__ import annotations

import copy
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget
from limner.engine.decoding.folder import ModelFolder
from limner.engine.java.classes.index import TypeIndex
from limner.engine.sketch import paths
from limner.engine.sketch.grammar import Call, Sketch
from limner.engine.sketch.labels import Labels, is_jdk_class

_NARROWEST_BEAM = 16
_FIRST_LEAF = len(paths.STRUCTURE)


class _Partial(NamedTuple):
    """The first nodes of a sketch."""

    score: float
    nodes: tuple[int, ...]
    states: tuple[np.ndarray, ...]  # the decoder's state at each node
    used: np.ndarray  # for each label, whether a node so far carries it
    place: paths.Open | None  # None once the sketch is complete


class SketchModel:
    """Safe to share between threads. Labels that it does not know are ignored."""

    def __init__(self, folder: ModelFolder, threads: int = 1) -> None:
        self.folder = folder
        self._nodes, self._labels = folder.vocabularies["nodes"], folder.vocabularies["labels"]
        self.known: Labels = paths.from_label_tokens(self._labels.tokens)
        self._encoder, self._step = folder.graph("encoder", threads), folder.graph("step", threads)
        self._node_labels = folder.weights(["node_labels"])["node_labels"]
        self._kinds = [paths.kind_of(node) for node in self._nodes.tokens]
        allowed = [[kind in paths.GRAMMAR[slot] for kind in self._kinds] for slot in paths.Slot]
        self._forbidden = np.where(allowed, 0, -np.inf).astype(np.float32)  # [slots, nodes]
        self._max_nodes: int = folder.config["max_nodes"]
        self._library_calls: dict[str, list[int]] = defaultdict(list)  # by their class
        for number, (node, kind) in enumerate(zip(self._nodes.tokens, self._kinds)):
            if kind == paths.CALL and not is_jdk_class(owner := Call(paths.signature_of(node)).owner):
                self._library_calls[owner].append(number)
        self._absent: np.ndarray | None = None  # [nodes]: 1 for a call that it must not write

    @classmethod
    def open(cls, models: Path | None = None, threads: int = 1) -> SketchModel:
        return cls(ModelFolder.open("ged", models), threads)

    def within(self, classes: TypeIndex) -> SketchModel:
        """The same model for one classpath. Calls on classes that are not there give their probability to the rest."""
        absent = [
            node
            for owner, nodes in self._library_calls.items()
            if owner not in classes.named(owner.rpartition(".")[2])
            for node in nodes
        ]
        if not absent:
            return self
        narrowed = copy.copy(self)
        narrowed._absent = np.zeros(len(self._nodes), np.float32)
        narrowed._absent[absent] = 1
        narrowed._forbidden = np.where(narrowed._absent, np.float32(-np.inf), self._forbidden)
        return narrowed

    @property
    def calls(self) -> list[str]:
        """The signatures that it can write."""
        return [node for node, kind in zip(self._nodes.tokens, self._kinds) if kind == paths.CALL]

    def latent(self, labels: Labels) -> np.ndarray:
        """The mean of P(Z | labels)."""
        return _Decoder(self, labels).latent[0]

    def predict(
        self,
        labels: Labels,
        count: int,
        budget: Budget | None = None,
        width: int | None = None,
        *,
        with_every_call: bool = False,
    ) -> list[tuple[Sketch, float]]:
        """The likeliest sketches at the posterior's mean, best first, with their log probabilities.

        `with_every_call`, each makes the calls that the labels name, of those that the model can write. The paper's
        measures do without that.
        """
        decoder = _Decoder(self, labels)
        end = self._nodes.ids[paths.END]
        width = width or max(count, _NARROWEST_BEAM)
        beam, done = [decoder.start()], list[_Partial]()
        while beam and count > 0 and len(beam[0].nodes) < self._max_nodes and not (budget and budget.spent()):
            states, scores = decoder.expand(beam)
            scores += np.array([partial.score for partial in beam], np.float32)[:, None]
            for row, partial in enumerate(beam):
                # Ending a sketch takes no room in the beam.
                if partial.place and partial.place.rest is None and scores[row, end] > -np.inf:
                    if not with_every_call or partial.used[decoder.required].all():
                        done.append(decoder.extend(partial, end, states[row], float(scores[row, end])))
                    scores[row, end] = -np.inf
            done.sort(key=lambda partial: -partial.score)
            # Scores only fall, so nothing below the last of `count` complete sketches can displace it.
            floor = done[count - 1].score if len(done) >= count else -np.inf
            best = _best(scores, width, floor)
            beam = [decoder.extend(beam[row], node, states[row], float(scores[row, node])) for row, node in best]
        return [(self._sketch(partial), partial.score) for partial in done[:count]]

    def sample(
        self, labels: Labels, count: int, budget: Budget | None = None, seed: int = 0, temperature: float = 1.0
    ) -> list[tuple[Sketch, float]]:
        """Up to `count` draws, each from its own Z, with their log probabilities given that Z. They may repeat."""
        random = np.random.default_rng(seed)
        drawn = []
        for _ in range(count):
            decoder = _Decoder(self, labels, random)
            partial = decoder.start()
            while partial.place and len(partial.nodes) < self._max_nodes and not (budget and budget.spent()):
                (state,), (scores,) = decoder.expand([partial])
                node = int(np.argmax(scores + temperature * random.gumbel(size=len(scores))))
                partial = decoder.extend(partial, node, state, partial.score + float(scores[node]))
            if partial.place is None:
                drawn.append((self._sketch(partial), partial.score))
            elif budget and budget.spent():
                break
        return drawn

    def score(self, labels: Labels, sketches: Sequence[Sketch]) -> list[float]:
        """Log probabilities as `predict` gives them; minus infinity for a sketch that the model cannot write."""
        decoder = _Decoder(self, labels)
        targets = [self._writable(sketch) for sketch in sketches]
        partials = [decoder.start() for _ in sketches]
        for position in range(max(map(len, targets), default=0)):
            active = [number for number, target in enumerate(targets) if position < len(target)]
            for number, state, scores in zip(active, *decoder.expand([partials[number] for number in active])):
                partial, node = partials[number], targets[number][position]
                partials[number] = decoder.extend(partial, node, state, partial.score + float(scores[node]))
        return [partial.score if partial.place is None else -math.inf for partial in partials]

    def _writable(self, sketch: Sketch) -> list[int]:
        nodes = paths.to_nodes(sketch)
        try:
            paths.places(nodes)
            return [self._nodes.ids[node] for node in nodes]
        except (ValueError, KeyError):
            return []

    def _sketch(self, partial: _Partial) -> Sketch:
        return paths.from_nodes(self._nodes.decode(partial.nodes))


class _Decoder:
    """The decoder, given one Z: a sample when there is `random`, else the posterior's mean."""

    def __init__(self, model: SketchModel, labels: Labels, random: np.random.Generator | None = None) -> None:
        self._model = model
        ids = np.array(sorted(set(model._labels.encode(paths.label_tokens(labels)))) or [0], np.int64)
        shape = (1, model.folder.config["latent"])
        noise = np.zeros(shape, np.float32) if random is None else random.standard_normal(shape, np.float32)
        self.latent, first, self._features, self._kinds = model._encoder(labels=ids[None], noise=noise)
        self._first = first[0]
        self._carriers = np.zeros((len(ids), len(model._nodes)), np.float32)
        nodes, columns = np.nonzero(np.isin(model._node_labels, ids[ids > 0]))
        self._carriers[np.searchsorted(ids, model._node_labels[nodes, columns]), nodes] = 1
        is_call = self._kinds[0, :, paths.LABEL_KINDS.index("call")] > 0
        self.required = is_call & self._carriers[:, np.isfinite(model._forbidden[paths.Slot.STEP])].any(1)

    def start(self) -> _Partial:
        return _Partial(0.0, (), (), np.zeros(len(self._carriers), np.float32), paths.ROOT)

    def expand(self, partials: Sequence[_Partial]) -> tuple[np.ndarray, np.ndarray]:
        """For the next place of each: its state, and each node's log probability there, under the grammar."""
        places = [partial.place for partial in partials if partial.place]
        above = [
            (partial.states[place.parent], partial.nodes[place.parent]) if place.parent >= 0 else (self._first, 0)
            for partial, place in zip(partials, places, strict=True)
        ]
        states, scores = self._model._step(
            state=np.array([state for state, _ in above]),
            previous=np.array([node for _, node in above], np.int64),
            edge=np.array([place.edge for place in places], np.int64),
            latent=self.latent,
            features=self._features,
            kinds=self._kinds,
            used=np.array([partial.used for partial in partials]),
            carriers=self._carriers,
            written=np.array([(0, *partial.nodes) for partial in partials], np.int64),
        )
        if (absent := self._model._absent) is not None:
            leaves = scores[:, _FIRST_LEAF:]
            shares = np.exp(leaves - leaves.max(1, keepdims=True))
            leaves += np.log(shares.sum(1) / np.maximum(shares @ (1 - absent[_FIRST_LEAF:]), 1e-30))[:, None]
        scores += self._model._forbidden[[place.slot for place in places]]
        return states, scores

    def extend(self, partial: _Partial, node: int, state: np.ndarray, score: float) -> _Partial:
        assert partial.place is not None
        place = paths.fill(partial.place, self._model._kinds[node], len(partial.nodes))
        used = np.maximum(partial.used, self._carriers[:, node])
        return _Partial(score, (*partial.nodes, node), (*partial.states, state), used, place)


def _best(scores: np.ndarray, count: int, floor: float) -> list[tuple[int, int]]:
    """The rows and columns of the highest scores above `floor`, best first."""
    flat = scores.ravel()
    if len(flat) > count:
        floor = max(floor, np.nextafter(np.partition(flat, -count)[-count], -np.inf))
    found = np.flatnonzero(flat > floor)
    found = found[np.argsort(-flat[found], kind="stable")[:count]]
    return [divmod(position, scores.shape[1]) for position in found.tolist()]
