"""Concrete programs for one query, from recipes and from bare sketches, each with its ranking signals."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.generate.request import Candidate, Request
from limner.engine.generate.sketching.api_names import api_names
from limner.engine.generate.sketching.charsets import with_charsets
from limner.engine.generate.sketching.drafting import substance_of, text_of_program
from limner.engine.generate.sketching.filling import Filler
from limner.engine.generate.sketching.inputs import context_for
from limner.engine.generate.sketching.matching import (
    Description,
    calls_in,
    describe_calls,
    names_used,
    signals_for,
    spoken_name,
    unasked_calls,
)
from limner.engine.generate.sketching.query import Query, clauses, query_for
from limner.engine.generate.sketching.ranking import Match, MatchSignals, relevance, score, worth_offering
from limner.engine.generate.sketching.recipes import recipes_of
from limner.engine.generate.sketching.sketch_model import SketchModel
from limner.engine.java.generics import components
from limner.engine.java.types import VOID
from limner.engine.sketch.abstract.projection import is_jdk
from limner.engine.sketch.concretise.composition import after, followed_by
from limner.engine.sketch.concretise.context import Concrete, Context
from limner.engine.sketch.concretise.endings import with_wanted_result
from limner.engine.sketch.concretise.operands import Operands
from limner.engine.sketch.concretise.rebinding import rebind
from limner.engine.sketch.concretise.search import concretise
from limner.engine.sketch.grammar import Sketch
from limner.engine.sketch.labels import Labels
from limner.engine.sketch.program import Text, inside

_CHARSET_OVERLOADS_SINCE = 11
_MOST_RECIPES = 36
_MOST_CLAUSE_RECIPES = 10
_MOST_CLAUSE_CHOICES = 2
_LEAST_CLAUSE_RELEVANCE = 0.5
_MOST_SURPRISE = 20.0
_PATTERN = re.compile(r'".*[\\\[(%]')
_CALLS_IN_A_PATTERN = 5


class _Described(NamedTuple):
    concrete: Concrete
    description: Description
    signals: MatchSignals


class Candidates:
    def __init__(self, request: Request) -> None:
        resources, place = request.resources, request.place
        self._place = place
        self.recipes = resources.shared(recipes_of)
        self._conversions = self.recipes.conversions
        self._model = resources.model(SketchModel.open)
        usual = self._model.known if self._model else Labels()
        self.query = query_for(request.hint, place, self.recipes.wording, api_names(resources, place.file.path), usual)
        self.context = context_for(place, request.hint, self.query.words)
        writer = None if "lpn" in request.without else resources.model(CodeModel.open)
        self._filler = Filler(writer, place, self.query) if writer else None

    def offered(self, matches: Iterable[Match], source: str, budget: Budget) -> Iterator[Candidate]:
        found = list(matches) if any(self.query.labels) else []
        seen = set()
        for match in worth_offering(self._filler.refined(found, budget) if self._filler else found):
            program = match.concrete.program
            if substance_of(program) not in seen and (code := text_of_program(self._place, program, self.query.prose)):
                seen.add(substance_of(program))
                yield Candidate(code, source, 0.5 + 0.3 / (1 + math.exp(-score(match.signals) / 10)))

    def from_cookbook(self, budget: Budget) -> Iterator[Match]:
        for found in self._rebound(self.query, self.context, _MOST_RECIPES, budget):
            extra = self._beyond_labels(found.concrete) if self.query.hint.has_labels else 0
            yield Match(found.concrete, found.signals._replace(unasked_calls=extra))
        for first, second in clauses(self.query):
            yield from self._composed(first, second, budget)

    def from_sketches(self, sketches: Sequence[Sketch], budget: Budget) -> Iterator[Match]:
        model, labels = self._model, self.query.labels
        likelihoods = model.score(labels, sketches) if model and sketches else repeat(-math.inf)
        if self._place.release >= _CHARSET_OVERLOADS_SINCE:
            sketches = [with_charsets(sketch, self.context.index) for sketch in sketches]
        operands = Operands(self.context, self._conversions, self.recipes.constants)
        found = [
            (likelihood, described)
            for sketch, likelihood in zip(sketches, likelihoods)
            for concrete in concretise(sketch, operands, budget)
            for described in self._described(concrete, describe_calls(concrete), self.query, self.context)
        ]
        nearness = self.recipes.nearness_to(self.query.prose, [_in_words(each.concrete) for _, each in found])
        for (likelihood, (concrete, _, signals)), near in zip(found, nearness):
            is_own = any(call.method and not is_jdk(call.method) for call in calls_in(concrete))
            signals = signals._replace(
                nearness=near,
                bare=float(not is_own),
                own_api=float(is_own),
                unasked_calls=unasked_calls(concrete, self.query),
                sketch_surprise=0.0 if is_own else min(-likelihood, _MOST_SURPRISE),
            )
            yield Match(concrete, signals)

    def _beyond_labels(self, concrete: Concrete) -> int:
        """A recipe's own patterns and formats give it a purpose that bare labels do not ask for."""
        given = {offer.value for offer in concrete.used}
        texts = [n.parts[0] for n in inside(concrete.program.body) if isinstance(n, Text) and n not in given]
        patterns = 0 if self.query.words else sum(isinstance(t, str) and bool(_PATTERN.match(t)) for t in texts)
        return unasked_calls(concrete, self.query) + _CALLS_IN_A_PATTERN * patterns

    def _rebound(self, query: Query, context: Context, most: int, budget: Budget) -> Iterator[_Described]:
        types = (context.wanted, *(offer.value.type for offer in context.offers))
        at_hand = {part.simple_name for type_ in types for part in components(type_)}
        for entry, near in self.recipes.likeliest(query, at_hand, most):
            if budget.spent():
                return
            program = self.recipes.program(entry)
            for concrete in rebind(program, entry.recipe.defaults, context, self._conversions):
                for found in self._described(concrete, entry.description, query, context):
                    yield found._replace(signals=found.signals._replace(nearness=near))

    def _composed(self, first: Query, second: Query, budget: Budget) -> Iterator[Match]:
        """A recipe for each clause of the hint, the second working on what the first made."""

        def best(query: Query, context: Context) -> list[_Described]:
            found = self._rebound(query, context, _MOST_CLAUSE_RECIPES, budget)
            fitting = [f for f in found if not f.signals.missing and relevance(f.signals) >= _LEAST_CLAUSE_RELEVANCE]
            return sorted(fitting, key=lambda each: -score(each.signals))[:_MOST_CLAUSE_CHOICES]

        opening = replace(self.context, wanted=VOID, is_last=False, words=first.words)
        for head in best(first, opening):
            for body, link, context in after(head.concrete, replace(self.context, words=second.words)):
                for tail in best(second, context):
                    if joined := followed_by(head.concrete, body, link, tail.concrete, self.context):
                        phrases = [[*a, *b] for a in head.description.phrases for b in tail.description.phrases]
                        both = Description(phrases, {**head.description.strengths, **tail.description.strengths})
                        signals = signals_for(joined, both, self.query, self.context, self.recipes.wording)
                        near = min(head.signals.nearness, tail.signals.nearness)
                        yield Match(joined, signals._replace(nearness=near, composed=1.0))

    def _described(
        self, concrete: Concrete, description: Description, query: Query, context: Context
    ) -> Iterator[_Described]:
        """Nothing for a program that lacks one of the hint's labels."""
        labels = (*query.labels.calls, *query.labels.types)
        if not labels or names_used(concrete).issuperset(labels):
            concrete = with_wanted_result(concrete, context, self._conversions)
            signals = signals_for(concrete, description, query, context, self.recipes.wording)
            yield _Described(concrete, description, signals)


def _in_words(concrete: Concrete) -> str:
    owners = [call.method.owner.rpartition(".")[2] for call in calls_in(concrete)[-1:] if call.method]
    return " ".join(dict.fromkeys(split_words(" ".join([*map(spoken_name, calls_in(concrete)), *owners]))))
