"""Recipes that the whole hint asks for, bound to the place."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.cookbook.index import recipes_of
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sketching.ranking import Match

COST = 100
_ANSWERS = 0.6


def load(resources: Resources) -> None:
    resources.shared(recipes_of).use(resources.encoder)


def matches(matcher: Matcher, request: Request, budget: Budget) -> Iterator[Match]:
    return matcher.from_cookbook(budget)


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    matcher = request.derived(Matcher)
    found = list(matcher.candidates(matches(matcher, request, budget), "cookbook", budget))
    yield from found
    matcher.is_answered = not request.hint.has_labels and any(one.chance >= _ANSWERS for one in found)
