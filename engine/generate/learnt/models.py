"""The two trained networks, over abstracted hints."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.decoding.folder import ModelFolder
from limner.engine.decoding.lpn.network import Network
from limner.engine.generate.learnt import inputs
from limner.engine.generate.learnt.slots import Abstract
from limner.engine.generate.request import Request
from limner.engine.generate.sketching.sketch_model import SketchModel
from limner.engine.sketch import paths
from limner.engine.sketch.grammar import Call, Sketch, calls_of
from limner.engine.sketch.labels import Labels

_UNKNOWN_CALL = 10.0  # nats: about what the rarest known call costs where nothing asks for it
_BEAM = 3
_GROWTH = 8  # the most words that a rewording adds


class StructureModel:
    """The GED."""

    def __init__(self, models: Path | None = None, threads: int = 1) -> None:
        self._model = SketchModel(ModelFolder.open(inputs.GED, models), threads)
        self._calls = frozenset(self._model.calls)

    def surprises(self, hint: Abstract, structures: Sequence[Sketch]) -> list[float]:
        """Finite: a call that it never saw has a fixed price, as has each node of a structure it cannot write."""
        labels = Labels(keywords=tuple(inputs.keywords(hint.pieces, hint.goal)))
        known = [self._known(structure) for structure in structures]
        return [
            min(-score + _UNKNOWN_CALL * self._unknown(whole), _UNKNOWN_CALL * len(paths.to_nodes(whole)))
            for score, whole in zip(self._model.score(labels, known), structures)
        ]

    def _unknown(self, structure: Sketch) -> int:
        return sum(call.signature not in self._calls for call in calls_of(structure))

    def _known(self, structure: Sketch) -> Sketch:
        nodes = [node for node in paths.to_nodes(structure) if paths.kind_of(node) != paths.CALL or node in self._calls]
        return paths.from_nodes(nodes) or (Call("code.value()"),)


class PointerModel:
    """The LPN. It learnt to reword hints of `known` words, and has seen only `dropped` ones left out."""

    def __init__(self, models: Path | None = None, threads: int = 1) -> None:
        folder = ModelFolder.open(inputs.LPN, models)
        self._network = Network(folder, threads)
        self.known, self.dropped = (folder.vocabularies[name].ids for name in ("known", "dropped"))

    def surprises(self, hint: Abstract, outlines: Sequence[Sequence[str]]) -> list[float]:
        source = inputs.source(hint.pieces, hint.goal, "code")
        return [-score for score in self._network.score(source, [inputs.joined(each) for each in outlines])]

    def rewordings(self, hint: Abstract, budget: Budget) -> list[tuple[list[str], float]]:
        """The likeliest plain wordings, each with its log probability."""
        source = inputs.source(hint.pieces, hint.goal, "wording")
        found = self._network.write(source, _BEAM, len(hint.pieces) + _GROWTH, budget)
        return [(inputs.parted(output), score) for output, score in found]


def structure_model(request: Request) -> StructureModel | None:
    return None if inputs.GED in request.without else request.resources.model(StructureModel)


def pointer_model(request: Request) -> PointerModel | None:
    return None if inputs.LPN in request.without else request.resources.model(PointerModel)
