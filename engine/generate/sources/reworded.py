"""Where the composer has no reading: the LPN rewords the hint, the composer reads that, and the GED has a veto."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.compose.chance import chances
from limner.engine.generate.compose.composer import compose
from limner.engine.generate.learnt.models import PointerModel, StructureModel
from limner.engine.generate.learnt.rewording import rewording
from limner.engine.generate.learnt.surprise import surprises
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sources.compose import composition

COST = 400
# Past either limit, most of what it writes for the tuning hints is wrong; docs/models.md has the counts.
_LEAST_PROBABILITY = 0.9
_MOST_SURPRISE = 12.0
_RIGHT = 0.8  # from few cases, so it stays below what makes a candidate sure


def load(resources: Resources) -> None:
    resources.model(StructureModel)
    resources.model(PointerModel)


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    plain = None if request.hint.has_labels else rewording(request, budget)
    if plain is None or plain.probability < _LEAST_PROBABILITY:
        return
    found = compose(request.place, plain.text, request.resources.encoder, budget)
    programs = found.programs
    is_agreed = programs and surprises(request, [programs[0].code])[0][0] <= _MOST_SURPRISE
    if is_agreed and not composition(request, budget).programs:
        yield Candidate(programs[0].code, "reworded", _RIGHT * chances(found)[0])
