"""Calls whose names the hint spells."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sketching.api_names import api_names
from limner.engine.generate.sketching.api_search import ApiSearch
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sketching.ranking import Match
from limner.engine.java.types import VOID

COST = 150
# Two calls seldom spell more than this.
_MOST_WORDS = 6


def load(resources: Resources) -> None:
    api_names(resources, None)


def matches(matcher: Matcher, request: Request, budget: Budget) -> Iterator[Match]:
    query, place = matcher.query, request.place
    names = api_names(request.resources, place.file.path)
    words = query.account.unexplained(matcher.at_best)
    may_be_spelled = len(words) <= _MOST_WORDS and query.account.joints <= 1 and not query.account.negates
    if query.hint.has_labels or (query.words and may_be_spelled and (query.account.members or not matcher.is_answered)):
        search = ApiSearch(matcher.context, names, matcher.recipes.wording, place.method_name)
        # With no values, any of the JDK's methods would fit. The `question` source weighs those.
        is_loose = matcher.is_question and not query.hint.has_labels
        for match in matcher.from_sketches(search.sketches(query), budget):
            if not (is_loose and match.signals.bare) and not _is_idle(match, request):
                yield match


def _is_idle(match: Match, request: Request) -> bool:
    """`let the repository find the order` is no wish to look one up and drop it."""
    is_a_wish = request.hint.prose.lower().startswith(("let ", "have ", "pretend ", "stub ", "mock ", "treat "))
    return is_a_wish and request.place.goal.kind == "none" and match.concrete.program.result != VOID


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    matcher = request.derived(Matcher)
    return matcher.candidates(matches(matcher, request, budget), "api", budget)
