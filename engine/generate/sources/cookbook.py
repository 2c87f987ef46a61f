"""Recipes that the hint asks for, bound to the place."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sketching.candidates import Candidates
from limner.engine.generate.sketching.recipes import recipes_of

COST = 100


def load(resources: Resources) -> None:
    if resources.encoder:
        resources.shared(recipes_of).use(resources.encoder)
    else:
        resources.shared(recipes_of)


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    maker = request.derived(Candidates)
    return maker.offered(maker.from_cookbook(budget), "cookbook", budget)
