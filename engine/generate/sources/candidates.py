"""Concrete programs for one request, from recipes and from bare sketches, each with its ranking signals."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.generate.hint.request import Request, clauses
from limner.engine.generate.ranking import Candidate, Signals, Source, relevance, score
from limner.engine.generate.sources.matching import (
    Description,
    calls_in,
    describe_calls,
    names_used,
    signals_for,
    spoken_name,
    unasked_calls,
)
from limner.engine.generate.sources.recipes import RecipeIndex
from limner.engine.generate.sources.safety import does_only_what_is_asked
from limner.engine.java.generics import components
from limner.engine.java.types import VOID
from limner.engine.sketch.abstract.projection import is_jdk, sketch_of
from limner.engine.sketch.concretise.composition import after, followed_by
from limner.engine.sketch.concretise.context import Concrete, Context
from limner.engine.sketch.concretise.conversions import Conversions
from limner.engine.sketch.concretise.endings import with_wanted_result
from limner.engine.sketch.concretise.operands import Operands
from limner.engine.sketch.concretise.rebinding import rebind
from limner.engine.sketch.concretise.search import concretise
from limner.engine.sketch.grammar import Sketch
from limner.engine.sketch.program import Text, inside

_MOST_RECIPES = 36
_MOST_CLAUSE_RECIPES = 10
_MOST_CLAUSE_CHOICES = 2
_LEAST_CLAUSE_RELEVANCE = 0.5
_MOST_SURPRISE = 20.0
_PATTERN = re.compile(r'".*[\\\[(%]')
_CALLS_IN_A_PATTERN = 5


class Proposal(NamedTuple):
    sketch: Sketch
    source: Source
    likelihood: float


class _Described(NamedTuple):
    concrete: Concrete
    description: Description
    signals: Signals


class Candidates:
    def __init__(self, request: Request, context: Context, recipes: RecipeIndex, conversions: Conversions) -> None:
        self._request = request
        self._context = context
        self._recipes = recipes
        self._conversions = conversions

    def from_cookbook(self, budget: Budget) -> Iterator[Candidate]:
        for found in self._rebound(self._request, self._context, _MOST_RECIPES, budget):
            extra = self._beyond_labels(found.concrete) if self._request.hint.has_labels else 0
            yield Candidate(found.concrete, "cookbook", found.signals._replace(unasked_calls=extra))
        for first, second in clauses(self._request):
            yield from self._composed(first, second, budget)

    def from_sketches(self, proposals: Sequence[Proposal], budget: Budget) -> Iterator[Candidate]:
        operands = Operands(self._context, self._conversions, self._recipes.constants)
        found = [
            (proposal, described)
            for proposal in proposals
            for concrete in concretise(proposal.sketch, operands, budget)
            for described in self._described(concrete, describe_calls(concrete), self._request, self._context)
        ]
        nearness = self._recipes.nearness_to(self._request.prose, [_in_words(each.concrete) for _, each in found])
        for (proposal, (concrete, _, signals)), near in zip(found, nearness):
            is_own = any(call.method and not is_jdk(call.method) for call in calls_in(concrete))
            signals = signals._replace(
                nearness=near,
                bare=float(not is_own),
                own_api=float(is_own),
                unasked_calls=unasked_calls(concrete, self._request),
                sketch_surprise=0.0 if is_own else min(-proposal.likelihood, _MOST_SURPRISE),
            )
            yield Candidate(concrete, proposal.source, signals)

    def _beyond_labels(self, concrete: Concrete) -> int:
        """A recipe's own patterns and formats give it a purpose that bare labels do not ask for."""
        given = {offer.value for offer in concrete.used}
        texts = [n.parts[0] for n in inside(concrete.program.body) if isinstance(n, Text) and n not in given]
        patterns = 0 if self._request.words else sum(isinstance(t, str) and bool(_PATTERN.match(t)) for t in texts)
        return unasked_calls(concrete, self._request) + _CALLS_IN_A_PATTERN * patterns

    def _rebound(self, request: Request, context: Context, most: int, budget: Budget) -> Iterator[_Described]:
        types = (context.wanted, *(offer.value.type for offer in context.offers))
        at_hand = {part.simple_name for type_ in types for part in components(type_)}
        for entry, near in self._recipes.likeliest(request, at_hand, most):
            if budget.spent():
                return
            program = self._recipes.program(entry)
            if not does_only_what_is_asked(sketch_of(program.body), request):
                continue
            for concrete in rebind(program, entry.recipe.defaults, context, self._conversions):
                for found in self._described(concrete, entry.description, request, context):
                    yield found._replace(signals=found.signals._replace(nearness=near))

    def _composed(self, first: Request, second: Request, budget: Budget) -> Iterator[Candidate]:
        """A recipe for each clause of the hint, the second working on what the first made."""

        def best(request: Request, context: Context) -> list[_Described]:
            found = self._rebound(request, context, _MOST_CLAUSE_RECIPES, budget)
            fitting = [f for f in found if not f.signals.missing and relevance(f.signals) >= _LEAST_CLAUSE_RELEVANCE]
            return sorted(fitting, key=lambda each: -score(each.signals))[:_MOST_CLAUSE_CHOICES]

        opening = replace(self._context, wanted=VOID, is_last=False, words=first.words)
        for head in best(first, opening):
            for body, link, context in after(head.concrete, replace(self._context, words=second.words)):
                for tail in best(second, context):
                    if joined := followed_by(head.concrete, body, link, tail.concrete, self._context):
                        phrases = [[*a, *b] for a in head.description.phrases for b in tail.description.phrases]
                        both = Description(phrases, {**head.description.strengths, **tail.description.strengths})
                        signals = signals_for(joined, both, self._request, self._context, self._recipes.wording)
                        near = min(head.signals.nearness, tail.signals.nearness)
                        yield Candidate(joined, "cookbook", signals._replace(nearness=near, composed=1.0))

    def _described(
        self, concrete: Concrete, description: Description, request: Request, context: Context
    ) -> Iterator[_Described]:
        """Nothing for a program that lacks one of the hint's labels."""
        labels = (*request.labels.calls, *request.labels.types)
        if not labels or names_used(concrete).issuperset(labels):
            concrete = with_wanted_result(concrete, context, self._conversions)
            signals = signals_for(concrete, description, request, context, self._recipes.wording)
            yield _Described(concrete, description, signals)


def _in_words(concrete: Concrete) -> str:
    owners = [call.method.owner.rpartition(".")[2] for call in calls_in(concrete)[-1:] if call.method]
    return " ".join(dict.fromkeys(split_words(" ".join([*map(spoken_name, calls_in(concrete)), *owners]))))
