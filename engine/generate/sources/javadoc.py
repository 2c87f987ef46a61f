"""A call whose Javadoc says what the hint does."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.documented.answers import described
from limner.engine.generate.documented.lookup import is_within_reach, methods_for
from limner.engine.generate.documented.shelf import Shelf
from limner.engine.generate.request import Candidate, Request
from limner.engine.generate.sketching.candidates import Matcher

COST = 200
_SUMMARIES = 24
_MOST_WORDS = 7


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    matcher, place = request.derived(Matcher), request.place
    account = matcher.query.account
    is_one_call = 0 < len(account.unexplained(matcher.at_best)) <= _MOST_WORDS and account.joints <= 1
    if is_one_call and place.variables and not (request.hint.has_labels or matcher.is_answered):
        shelf = request.resources.shared(Shelf)
        manuals = shelf.manuals([*shelf.of_libraries(place), *shelf.of_jdk])
        methods = methods_for(matcher.query, place, manuals, _SUMMARIES)
        found = [(method, described(said)) for method, said in methods if is_within_reach(method, matcher.query, place)]
        yield from matcher.candidates(matcher.from_documented(found, budget), "javadoc", budget)
