"""The five measures of Murali et al., each for the best of a model's predictions, and a baseline to hold them to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from limner.engine.sketch.grammar import Branch, Call, Loop, Sketch, Step, Try, calls_of, steps_of
from limner.engine.sketch.labels import Labels
from limner.engine.sketch.paths import label_tokens, node_labels, signature_of, to_nodes

_MOST_SEQUENCES = 256  # they double with every branch


class Scores(NamedTuple):
    found: float  # M1: whether the expected tree is among the predictions
    sequences: float  # M2: Jaccard distance between the sets of call sequences
    calls: float  # M3: Jaccard distance between the sets of calls
    statements: float  # M4: difference in the number of statements, as a share of the expected number
    structures: float  # M5: the same for branches, loops and try statements; where none is expected, the difference


def score(expected: Sketch, predictions: Sequence[Sketch]) -> Scores:
    wanted = _Shape.of(expected)
    shapes = [_Shape.of(prediction) for prediction in predictions or [()]]
    return Scores(
        float(expected in predictions),
        min(_distance(wanted.sequences, shape.sequences) for shape in shapes),
        min(_distance(wanted.calls, shape.calls) for shape in shapes),
        min(abs(wanted.statements - shape.statements) for shape in shapes) / max(1, wanted.statements),
        min(abs(wanted.structures - shape.structures) for shape in shapes) / max(1, wanted.structures),
    )


class _Shape(NamedTuple):
    sequences: set[tuple[str, ...]]
    calls: set[str]
    statements: int
    structures: int

    @classmethod
    def of(cls, sketch: Sketch) -> _Shape:
        steps = list(steps_of(sketch))
        calls = {signature_of(call.signature) for call in calls_of(sketch)}
        return cls(call_sequences(sketch), calls, len(steps), sum(isinstance(s, Branch | Loop | Try) for s in steps))


def call_sequences(sketch: Sketch) -> set[tuple[str, ...]]:
    """The calls along each way through the sketch. A loop runs once or not at all; a handler, after the whole body."""
    sequences: set[tuple[str, ...]] = {()}
    for step in sketch:
        tails = _ways_through(step)
        sequences = set(sorted({head + tail for head in sequences for tail in tails})[:_MOST_SEQUENCES])
    return sequences


def _ways_through(step: Step) -> set[tuple[str, ...]]:
    match step:
        case Call():
            return {(signature_of(step.signature),)}
        case Branch():
            ways = [step.condition + step.then, step.condition + step.otherwise]
        case Loop():
            ways = [step.condition, step.condition + step.body + step.condition]
        case Try():
            ways = [step.body, *(step.body + catch.body for catch in step.catches)]
        case _:
            ways = [step.body]
    return set().union(*map(call_sequences, ways))


def _distance(first: Set[object], second: Set[object]) -> float:
    return 1 - len(first & second) / len(first | second) if first or second else 0.0


class NearestNeighbours:
    """The training sketches whose labels have the highest Jaccard similarity; among equals, the most frequent."""

    def __init__(self, sketches: Iterable[Sketch]) -> None:
        self.counts = Counter(sketches)
        self._sketches = [sketch for sketch, _ in self.counts.most_common()]
        labels_of_node = lru_cache(maxsize=None)(node_labels)
        holders = defaultdict(list)
        self._sizes = np.zeros(len(self._sketches))
        for number, sketch in enumerate(self._sketches):
            labels = {label for node in to_nodes(sketch) for label in labels_of_node(node)}
            self._sizes[number] = len(labels)
            for label in labels:
                holders[label].append(number)
        self._holders = {label: np.array(numbers) for label, numbers in holders.items()}

    def predict(self, labels: Labels, count: int) -> list[Sketch]:
        tokens = label_tokens(labels)
        shared = np.zeros(len(self._sketches))
        for token in tokens:
            if token in self._holders:
                shared[self._holders[token]] += 1
        distance = -shared / np.maximum(1, self._sizes + len(tokens) - shared)
        near = np.flatnonzero(distance <= np.partition(distance, min(count, len(distance) - 1))[: count + 1].max())
        return [self._sketches[number] for number in near[np.argsort(distance[near], kind="stable")[:count]]]
