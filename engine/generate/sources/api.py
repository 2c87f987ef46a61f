"""Calls whose names the hint spells."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sketching.api_names import api_names
from limner.engine.generate.sketching.api_search import ApiSearch
from limner.engine.generate.sketching.candidates import Candidates

COST = 150


def load(resources: Resources) -> None:
    api_names(resources, None)


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    maker, place = request.derived(Candidates), request.place
    names = api_names(request.resources, place.file.path)
    sketches = ApiSearch(maker.context, names, maker.recipes.wording, place.method_name).sketches(maker.query)
    return maker.offered(maker.from_sketches(sketches, budget), "api", budget)
