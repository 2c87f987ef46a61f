"""Where no one recipe answers a hint of several clauses: the composer's chain of recipes and its own steps."""

from __future__ import annotations

from collections.abc import Iterator, Set

from limner.engine.budget import Budget
from limner.engine.generate.compose.chaining import chained
from limner.engine.generate.compose.chance import chances
from limner.engine.generate.cookbook.steps import Step, recipe_step
from limner.engine.generate.request import Candidate, Request
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sources.compose import composition
from limner.engine.java.types import Type

COST = 120


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    def recipes(clause: str, given: tuple[str, Type] | None, wanted: Type | None, taken: Set[str]) -> list[Step]:
        return recipe_step(request, clause, given, wanted, budget, taken)

    matcher = request.derived(Matcher)
    if request.hint.has_labels or matcher.is_answered or "cookbook" in request.without:
        return
    chains = chained(request.place, request.hint.text, recipes, request.resources.encoder, budget)
    found = composition(request, budget)._replace(programs=[chain.value for chain in chains])
    for chain, chance in zip(chains, chances(found)):
        yield Candidate(chain.value.code, "chained", chain.chance * chance, chain.unexplained)
