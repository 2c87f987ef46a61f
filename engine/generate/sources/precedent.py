"""Code that the project has already written under the hint's words: under a comment, or in a method so described."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.precedent.chance import chance_of
from limner.engine.generate.precedent.index import NoteIndex
from limner.engine.generate.precedent.search import Found, precedents
from limner.engine.generate.request import Candidate, Request, Resources

COST = 5


def index_of(resources: Resources) -> NoteIndex:
    return NoteIndex(resources.workspace)


def load(resources: Resources) -> None:
    resources.shared(index_of).start()


def found(request: Request, budget: Budget) -> list[Found]:
    resources = request.resources
    return precedents(request.place, request.hint.text, resources.workspace, resources.shared(index_of), budget)


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    for one in () if request.hint.has_labels else found(request, budget):
        yield Candidate(one.code, "precedent", chance_of(one.signals))
