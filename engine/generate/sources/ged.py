"""The sketches that the GED predicts from the hint's labels and words."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sketching.candidates import Candidates
from limner.engine.generate.sketching.sketch_model import SketchModel

COST = 300
_SKETCHES = 16


def load(resources: Resources) -> None:
    resources.model(SketchModel.open)
    resources.model(CodeModel.open)


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    maker, model = request.derived(Candidates), request.resources.model(SketchModel.open)
    predicted = model.predict(maker.query.labels, _SKETCHES, budget) if model and any(maker.query.labels) else []
    return maker.offered(maker.from_sketches([sketch for sketch, _ in predicted], budget), "ged", budget)
