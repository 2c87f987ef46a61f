"""Concrete programs for one request, from the cookbook, the GED and the API, each with its ranking signals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from limner.engine.budget import Budget
from limner.engine.generate.offers import words_of_type
from limner.engine.generate.ranking import Candidate, Signals, Source
from limner.engine.generate.recipes import Entry, RecipeIndex
from limner.engine.generate.request import Request
from limner.engine.generate.safety import asks_for_damage
from limner.engine.java.generics import components
from limner.engine.java.types import CONSTRUCTOR, Type
from limner.engine.sketch.context import Concrete, Context
from limner.engine.sketch.conversions import Conversions
from limner.engine.sketch.endings import with_wanted_result
from limner.engine.sketch.grammar import Sketch
from limner.engine.sketch.labels import keywords_of
from limner.engine.sketch.operands import Operands
from limner.engine.sketch.program import Invoke, Reference, Var, inside
from limner.engine.sketch.projection import is_jdk
from limner.engine.sketch.rebinding import rebind
from limner.engine.sketch.search import concretise

_MOST_RECIPES = 40
_SPOKEN_BY_VALUE = 0.8
_TYPE_MATCH = 0.12


class Candidates:
    def __init__(self, request: Request, context: Context, recipes: RecipeIndex, conversions: Conversions) -> None:
        self._request = request
        self._context = context
        self._recipes = recipes
        self._conversions = conversions
        self._wording = recipes.wording
        self._operands = Operands(context, conversions, recipes.constants)
        self._wanted_words = words_of_type(context.wanted) - {"void"}

    def from_cookbook(self, budget: Budget) -> Iterator[Candidate]:
        request = self._request
        entries = (
            self._recipes.naming(request.labels) if request.hint.has_labels else self._recipes.sharing(request.words)
        )
        allowed = [entry for entry in entries if not entry.recipe.destructive or asks_for_damage(request)]
        at_hand = {part.simple_name for offer in self._context.offers for part in components(offer.value.type)}
        at_hand.update(part.simple_name for part in components(self._context.wanted))
        for entry in sorted(allowed, key=lambda entry: -self._promise(entry, at_hand))[:_MOST_RECIPES]:
            if budget.spent():
                return
            program = self._recipes.program(entry)
            for concrete in rebind(program, entry.recipe.defaults, self._context, self._conversions):
                yield from self._candidate(concrete, "cookbook", entry.strengths, entry.phrases)

    def from_sketch(self, sketch: Sketch, source: Source, likelihood: float, budget: Budget) -> Iterator[Candidate]:
        for concrete in concretise(sketch, self._operands, budget):
            calls = _calls(concrete)
            named = frozenset(word for call in calls for word in keywords_of(_spoken_name(call)))
            spelled = " ".join(_names(concrete) | {n for n in inside(concrete.program.body) if isinstance(n, str)})
            strengths = dict.fromkeys(keywords_of(spelled), 1.0)
            for candidate in self._candidate(concrete, source, strengths, [named - {"get"} or named]):
                is_own = any(call.method and not is_jdk(call.method) for call in calls)
                signals = candidate.signals._replace(sketch_likelihood=likelihood, is_own_api=is_own)
                yield candidate._replace(signals=signals)

    def _promise(self, entry: Entry, at_hand: set[str]) -> float:
        """A cheap guess at a recipe's score, before it is concretised."""
        types = len(entry.signature_types & at_hand) - len(entry.signature_types - at_hand) / 2
        if self._request.hint.has_labels:
            return _TYPE_MATCH * types - len(entry.recipe.body) / 1000
        words = self._request.words
        echoed = max(self._wording.covered(phrase, dict.fromkeys(words, 1.0)) for phrase in entry.phrases)
        return self._wording.covered(words, entry.strengths) + 0.4 * echoed + _TYPE_MATCH * types

    def _candidate(
        self, concrete: Concrete, source: Source, strengths: Mapping[str, float], phrases: Sequence[frozenset[str]]
    ) -> Iterator[Candidate]:
        request, wording = self._request, self._wording
        labels = {*request.labels.calls, *request.labels.types}
        if not _names(concrete).issuperset(labels):
            return
        concrete = with_wanted_result(concrete, self._context, self._conversions)
        spoken = self._wanted_words.union(*(offer.spoken for offer in concrete.used))
        by_values = dict.fromkeys(spoken, _SPOKEN_BY_VALUE)
        said = by_values | dict.fromkeys(request.words, 1.0)
        pairs = [
            (wording.covered(request.words, by_values | dict.fromkeys(phrase, 1.0)), wording.covered(phrase, said))
            for phrase in phrases
        ]
        asked = request.words | {word for label in labels for word in keywords_of(label)}
        unasked = [call for call in _calls(concrete) if asked.isdisjoint(keywords_of(_spoken_name(call)))]
        explained = {word: max(by_values.get(word, 0.0), strengths.get(word, 0.0)) for word in request.words}
        # A hint that only repeats the names of variables asks for nothing.
        if not labels and not any(word in strengths for word in request.words):
            return
        signals = Signals(
            source,
            covered=wording.covered(request.words, explained),
            echoed=max(echoed for _, echoed in pairs),
            agreement=max(2 * a * b / (a + b) if a + b else 0.0 for a, b in pairs),
            cost=concrete.cost,
            unasked_calls=len(unasked) if labels or source != "cookbook" else 0,
            by_label=bool(labels),
        )
        yield Candidate(concrete, signals)


def _calls(concrete: Concrete) -> list[Invoke | Reference]:
    return [node for node in inside(concrete.program.body) if isinstance(node, (Invoke, Reference))]


def _spoken_name(call: Invoke | Reference) -> str:
    """A constructor or a bare factory is asked for by the name of its class."""
    is_vague = call.name in (CONSTRUCTOR, "of", "getInstance", "valueOf", "newInstance")
    return call.target.simple_name if is_vague and isinstance(call.target, Type) else call.name


def _names(concrete: Concrete) -> set[str]:
    """The methods and classes that a program uses."""
    names: set[str] = set()
    for node in inside(concrete.program.body):
        if isinstance(node, (Invoke, Reference)):
            names.update((node.name, node.method.owner.rpartition(".")[2] if node.method else ""))
        elif isinstance(node, (Type, Var)):
            names.update(part.simple_name for part in components(node if isinstance(node, Type) else node.type))
    return names
