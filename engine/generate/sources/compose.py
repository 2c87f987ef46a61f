"""The composer as a source: code over the place's own names, which accounts for every word of the hint."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.compose.chance import chances
from limner.engine.generate.compose.composer import Composition, compose, load_rules
from limner.engine.generate.request import Candidate, Request, Resources, not_understood

COST = 10


def load(resources: Resources) -> None:
    load_rules()


def composition(request: Request, budget: Budget) -> Composition:
    kept = request.derived(_kept)
    if not kept:
        kept.append(compose(request.place, request.hint.text, request.resources.encoder, budget))
    return kept[0]


def _kept(request: Request) -> list[Composition]:
    return []


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    if request.hint.has_labels:
        return
    found = composition(request, budget)
    for program, chance in zip(found.programs, chances(found)):
        yield Candidate(program.code, "compose", chance)
    if not found.programs:
        yield not_understood("compose", found.unknown)
