"""Recipes that the hint asks for, bound to the place: one, or one for each of two clauses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.cookbook.index import recipes_of
from limner.engine.generate.cookbook.steps import recipe_step
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sketching.ranking import Match
from limner.engine.java.types import VOID
from limner.engine.sketch.emit.naming import name_for_type
from limner.engine.snippet.statements import Statements

COST = 100
_MOST_JOINTS = 2
_MOST_CHOICES = 2
_ANSWERS = 0.6
_LIKELY = 0.7
_LIKELY_STEP = 0.5
# The first group skips quoted text.
_JOINT = re.compile(r'("(?:\\.|[^"\\])*")|[,;]? (?:and then|then|and) |[,;] ', re.IGNORECASE)


def load(resources: Resources) -> None:
    resources.shared(recipes_of).use(resources.encoder)


def matches(matcher: Matcher, request: Request, budget: Budget) -> Iterator[Match]:
    return matcher.from_cookbook(budget)


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    matcher = request.derived(Matcher)
    found = list(matcher.candidates(matches(matcher, request, budget), "cookbook", budget))
    yield from found
    matcher.is_answered = not request.hint.has_labels and any(one.chance >= _ANSWERS for one in found)
    if not (request.hint.has_labels or matcher.query.account.members or any(one.chance >= _LIKELY for one in found)):
        text = request.hint.text
        for joint in [joint for joint in _JOINT.finditer(text) if not joint[1]][-_MOST_JOINTS:]:
            yield from _in_two_steps(request, text[: joint.start()], text[joint.end() :], budget)


def _in_two_steps(request: Request, first: str, second: str, budget: Budget) -> Iterator[Candidate]:
    """The second works on what the first made."""
    place = request.place
    wanted = place.goal.type if place.goal.type.is_known else None
    for head in recipe_step(request, first, None, None, budget)[:_MOST_CHOICES]:
        if head.chance < _LIKELY_STEP:
            return
        given, taken = (head.value, head.type) if head.value else None, set(Statements(head.statements).declared)
        for tail in recipe_step(request, second, given, wanted, budget, taken)[:_MOST_CHOICES]:
            is_needed = tail.value and (place.goal.kind != "none" or not tail.value.isidentifier())
            ending = place.deliver(tail.value, tail.type, name_for_type(tail.type)) if tail.value and is_needed else ""
            is_lost = place.goal.kind == "none" and tail.type != VOID and tail.value not in place.taken
            if not is_lost:
                code = "\n".join(filter(None, (head.statements, tail.statements, ending)))
                yield Candidate(code, "cookbook", head.chance * tail.chance, (*head.unexplained, *tail.unexplained))
