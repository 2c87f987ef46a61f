"""Examples for a hint that has no values to work on."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.documented.answers import Answer, answers, codes_of, mined_calls
from limner.engine.generate.documented.shelf import Shelf
from limner.engine.generate.request import Candidate, Request
from limner.engine.generate.sketching.candidates import Matcher

COST = 250
_MOST_ANSWERS = 5
_LEAST_CHANCE = 0.3


def found(request: Request) -> list[Answer]:
    place, resources = request.place, request.resources
    if place.variables or place.goal.kind != "none" or request.hint.has_labels or not resources.encoder:
        return []
    matcher, shelf = request.derived(Matcher), resources.shared(Shelf)
    return answers(matcher, shelf.manuals(shelf.of_jdk), resources.shared(mined_calls)) if matcher.query.words else []


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    for answer in sorted(found(request), key=lambda answer: -answer.chance)[:_MOST_ANSWERS]:
        matcher = request.derived(Matcher)
        left = tuple(word.typed for word in matcher.query.account.unexplained(answer.description.strengths))
        for code in codes_of(answer, matcher, budget) if answer.chance >= _LEAST_CHANCE else ():
            yield Candidate(code, "question", answer.chance, left)
