"""Recipes and bare sketches, bound to one place for one hint, and ranked by their chance of being right."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

from limner.engine.budget import Budget
from limner.engine.english.stems import keywords_of, stem
from limner.engine.english.words import split_words
from limner.engine.generate.account import Description
from limner.engine.generate.cookbook.index import recipes_of
from limner.engine.generate.cookbook.libraries import has_every_member, reluctance
from limner.engine.generate.hint.parse import Hint
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.generate.request import Candidate, Request, not_understood
from limner.engine.generate.sketching import ranking
from limner.engine.generate.sketching.drafting import drops_a_builder, is_change_lost, substance_of, text_of_program
from limner.engine.generate.sketching.filling import Filler
from limner.engine.generate.sketching.inputs import Position, context_for
from limner.engine.generate.sketching.matching import (
    calls_in,
    is_buffer,
    is_reversed,
    joined,
    match_of,
    names_used,
    spoken_by,
    spoken_name,
    unasked_calls,
    unprompted,
    unused_literals,
)
from limner.engine.generate.sketching.query import query_for
from limner.engine.generate.sketching.ranking import Match
from limner.engine.generate.sketching.sketch_model import SketchModel
from limner.engine.java.generics import components
from limner.engine.java.types import BOOLEAN, CONSTRUCTOR, VOID, Method
from limner.engine.sketch.abstract.projection import is_jdk
from limner.engine.sketch.charsets import with_charsets
from limner.engine.sketch.concretise.context import Concrete
from limner.engine.sketch.concretise.endings import with_wanted_result
from limner.engine.sketch.concretise.operands import Operands
from limner.engine.sketch.concretise.rebinding import rebind
from limner.engine.sketch.concretise.search import concretise
from limner.engine.sketch.emit.render import render
from limner.engine.sketch.grammar import Call, Sketch, calls_of
from limner.engine.sketch.labels import library_words
from limner.engine.sketch.program import Invoke, Text, Var, inside
from limner.engine.snippet.safety import is_drastic

_CHARSET_OVERLOADS_SINCE = 11
_MOST_RECIPES = 20
_MOST_SKETCHES = 8
_MOST_DOCUMENTED = 12
_MOST_DRAFTS = 8
# What cannot explain this much of the hint, whichever values it takes, is not worth binding.
_LEAST_COVERED = 0.5
_LEAST_COVERED_BY_SKETCH = 0.75
_MOSTLY = 0.75
_MOST_SURPRISE = 20.0
_PATTERN = re.compile(r'".*[\\\[(%]')
_CALLS_IN_A_PATTERN = 5
_MOVING = frozenset({"renameTo", "move", "copy"})
_ON_LITERALS = frozenset({"formatted", "repeat", "equals", "equalsIgnoreCase"})


class Matcher:
    """For the request's whole hint, or for a `clause` of it at a `position` among its steps."""

    def __init__(self, request: Request, clause: Hint | None = None, position: Position | None = None) -> None:
        resources, hint = request.resources, clause or request.hint
        self.place = request.place
        self.recipes = resources.shared(recipes_of)
        self.query = query_for(hint, request, self.recipes)
        self.context = context_for(self.place, self.query, position)
        self.weights = ranking.WITH_ENCODER if self.recipes.has_encoder else ranking.WITHOUT_ENCODER
        self.weights = ranking.FOR_LABELS if hint.has_labels else self.weights
        self._request = request
        self._is_step = position is not None
        #: Whether there is no value to work on, and none is wanted.
        self.is_question = not self.place.variables and self.place.goal.kind == "none"
        #: The words that would be explained if code used every value at hand.
        self.at_best = spoken_by(self.context, self.context.offers)
        #: Whether a recipe is likely enough that a bare sketch, measured on the tuning tasks, adds nothing.
        self.is_answered = False
        self._obstacles: list[tuple[float, tuple[str, ...]]] = []

    def candidates(self, matches: Iterable[Match], source: str, budget: Budget) -> Iterator[Candidate]:
        drafts = self.drafts(matches, budget)
        yield from (Candidate(code, source, chance, match.unexplained) for code, match, chance in drafts)
        if not drafts and (words := self.not_understood()):
            yield not_understood(source, words)

    def not_understood(self) -> tuple[str, ...]:
        """The words that stood in the way of the nearest code."""
        return max(self._obstacles, key=lambda obstacle: obstacle[0], default=(0.0, ()))[1]

    def drafts(self, matches: Iterable[Match], budget: Budget) -> list[tuple[str, Match, float]]:
        """The code and the chance of the best matches, best first."""
        ranked, drafts = self.ranked(matches, budget), []
        filler = self._filler() if ranked and self.place.goal.kind == "none" else None
        best = ranked[0][0].concrete.program if ranked else None
        name = filler.named(best, budget) if filler and best and best.result != VOID and ranked[0][1] > 0.5 else None
        for match, chance in ranked:
            program = match.concrete.program
            wish = name if best and program.result == best.result else None
            if code := text_of_program(self.place, program, self.query.prose, wish):
                drafts.append((code, match, chance))
        return drafts

    def ranked(self, matches: Iterable[Match], budget: Budget) -> list[tuple[Match, float]]:
        """Different in substance. Work is left to the user only by labelled code, or where there are no values."""
        found = list(matches)
        if found and not self._is_step and (filler := self._filler()):
            found = filler.refined([match for match, _ in ranking.ranked(found, self.weights)], budget)
        finished = [match for match in found if not match.missing]
        if not self.is_question and (finished or not self.query.hint.has_labels):
            found = finished
        # Only what a match leaves unused beyond the best one counts, so that unrelated variables change nothing.
        # Labels say too little for that: among their matches, the values that are used decide.
        best = [] if self.query.hint.has_labels else ranking.ranked(found, self.weights)[:1]
        usual = sum(match.signals.ignored for match, _ in best)
        found = [m._replace(signals=m.signals._replace(ignored=m.signals.ignored - usual)) for m in found]
        distinct: dict[object, tuple[Match, float]] = {}
        for match, chance in ranking.ranked(found, self.weights):
            # Labels ask for the ways to use an API, so there other classes make another answer.
            made = frozenset(map(spoken_name, calls_in(match.concrete))) if self.query.hint.has_labels else None
            distinct.setdefault((substance_of(match.concrete.program), made), (match, chance))
        return list(distinct.values())[:_MOST_DRAFTS]

    def from_cookbook(self, budget: Budget) -> Iterator[Match]:
        context, query = self.context, self.query
        types = (context.wanted, *(offer.value.type for offer in context.offers))
        at_hand = {part.simple_name for type_ in types for part in components(type_)}
        if not any(query.labels):
            return
        for entry, near in self.recipes.likeliest(query, self.at_best, at_hand, _MOST_RECIPES, context.index):
            if budget.spent():
                return
            # Without types, only the order of the words tells a conversion from its reverse.
            if self.is_question and is_reversed(query.prose, entry.description.text):
                continue
            if self._may_explain(entry.description, _LEAST_COVERED):
                program, library = self.recipes.program(entry, context.index), entry.recipe.library
                if library and not has_every_member(program):
                    continue
                unwilling = reluctance(entry.recipe, self._request) if library else 0.0
                for concrete in rebind(program, entry.recipe.defaults, context, self.recipes.conversions):
                    for match in self._matched(concrete, entry.description, is_drastic(entry.recipe.body)):
                        extra = self._beyond_labels(match.concrete) if query.hint.has_labels else 0
                        cost = match.signals.cost + unwilling
                        signals = match.signals._replace(nearness=near, unasked_calls=extra, cost=cost)
                        yield match._replace(signals=signals)

    def from_sketches(self, sketches: Sequence[Sketch], budget: Budget) -> Iterator[Match]:
        if not self.query.hint.has_labels:
            described = ((sketch, self._described_by(sketch)) for sketch in sketches)
            sketches = [s for s, words in described if self._may_explain(words, _LEAST_COVERED_BY_SKETCH)]
            sketches = sketches[:_MOST_SKETCHES]
        model = self._request.resources.model(SketchModel.open) if sketches else None
        likelihoods = (
            model.within(self.context.index).score(self.query.labels, sketches) if model else repeat(-math.inf)
        )
        if self.place.release >= _CHARSET_OVERLOADS_SINCE:
            sketches = [with_charsets(sketch, self.context.index) for sketch in sketches]
        operands = Operands(self.context, self.recipes.conversions, self.recipes.constants)
        found = [
            (likelihood, match)
            for sketch, likelihood in zip(sketches, likelihoods)
            for concrete in concretise(sketch, operands, budget)
            if self.query.hint.has_labels or not (_is_doubtful(concrete) or unprompted(concrete, self.query))
            for match in self._matched(concrete, *self._described(concrete))
            if self.query.hint.has_labels or not (match.unexplained and _calls_own_code(concrete))
        ]
        nearness = self.recipes.nearness_to(self.query.prose, [_in_words(match.concrete) for _, match in found])
        for (likelihood, match), near in zip(found, nearness):
            is_own = _calls_own_code(match.concrete)
            signals = match.signals._replace(
                nearness=near,
                bare=float(not is_own),
                own_api=float(is_own),
                unasked_calls=unasked_calls(match.concrete, self.query),
                buffered=float(any(map(is_buffer, calls_in(match.concrete)))),
                sketch_surprise=0.0 if is_own else min(-likelihood, _MOST_SURPRISE),
            )
            yield match._replace(signals=signals)

    def from_documented(self, methods: Sequence[tuple[Method, Description]], budget: Budget) -> Iterator[Match]:
        """Single calls, each described by its Javadoc. They have to explain every word."""
        operands = Operands(self.context, self.recipes.conversions, self.recipes.constants)
        likely = [pair for pair in methods if self._may_explain(pair[1], _LEAST_COVERED_BY_SKETCH)][:_MOST_DOCUMENTED]
        found = [
            (description, match)
            for method, description in likely
            for concrete in concretise((Call(method.signature),), operands, budget)
            if concrete.used and not (_is_doubtful(concrete) or unprompted(concrete, self.query))
            for match in self._matched(concrete, description, self._described(concrete)[1])
            if not match.unexplained
        ]
        nearness = self.recipes.nearness_to(self.query.prose, [description.text for description, _ in found])
        for (_, match), near in zip(found, nearness):
            is_own = _calls_own_code(match.concrete)
            signals = match.signals._replace(nearness=near, bare=float(not is_own), own_api=float(is_own))
            yield match._replace(signals=signals)

    def _may_explain(self, description: Description, least: float) -> bool:
        """By words alone, which is far cheaper than binding."""
        account, strengths = self.query.account, joined(description.strengths, self.at_best)
        covered, left = account.covered(strengths), account.unexplained(strengths)
        fatal = [*account.contradicted(description), *account.passed_over(description, left)]
        is_narrower = account.narrower(description) >= _MOSTLY
        if (fatal or is_narrower or covered < least) and not self.query.hint.has_labels:
            self._obstacles.append((covered, tuple(dict.fromkeys([*fatal, *(word.typed for word in left)]))))
            return False
        return True

    def _matched(self, concrete: Concrete, description: Description, is_drastic: bool = False) -> Iterator[Match]:
        """Nothing for a program that lacks one of the hint's labels, numbers or quoted texts, or whose work is lost."""
        query, context = self.query, self.context
        labels = (*query.labels.calls, *query.labels.types)
        # "It" may be one variable that the hint does not name, but hardly two.
        if (labels and not names_used(concrete).issuperset(labels)) or unprompted(concrete, query) > 1:
            return
        # `dueDate` is no English word, so a hint that spells it means the variable.
        left_out = (offer.value for offer in context.offers if offer.is_named and offer not in concrete.used)
        if not self._is_step and any(isinstance(v, Var) and len(split_words(v.name)) > 1 for v in left_out):
            return
        concrete = with_wanted_result(concrete, context, self.recipes.conversions)
        if _garbles_bytes(concrete):
            return
        match = match_of(concrete, description, query, context, self.recipes)
        left = unused_literals(concrete, description, context)
        # A symbol or a number that is spelled out, as in "with underscores", binds as a quoted one does.
        spelled = [word for word in match.unexplained if any(stem(word) in offer.spoken for offer in left)]
        if unused := [*(offer.stated for offer in left if offer.stated), *spelled]:
            self._obstacles.append((match.signals.covered, tuple(dict.fromkeys([*unused, *match.unexplained]))))
            return
        if not self._is_step and is_change_lost(self.place, concrete.program, query.prose):
            return
        unheeded = query.account.unheeded(description) if is_drastic else ()
        unexplained = tuple(dict.fromkeys([*match.unexplained, *unheeded]))
        yield match._replace(unexplained=unexplained)

    def _described_by(self, sketch: Sketch) -> Description:
        names = {name for call in calls_of(sketch) for name in (call.name, call.owner.rpartition(".")[2])}
        owners = (call.owner for call in calls_of(sketch))
        return self._description(sorted(names), names | library_words(owners), borrows=True)

    def _described(self, concrete: Concrete) -> tuple[Description, bool]:
        """Also whether it is drastic. For such code, and for the project's, only its own names speak."""
        spelled = names_used(concrete) | {node for node in inside(concrete.program.body) if isinstance(node, str)}
        spelled |= library_words(call.method.owner for call in calls_in(concrete) if call.method)
        drastic = is_drastic("\n".join(render(concrete.program.body, frozenset())))
        borrows = not drastic and not _calls_own_code(concrete)
        return self._description(list(map(spoken_name, calls_in(concrete))), spelled, borrows=borrows), drastic

    def _description(self, calls: Sequence[str], names: set[str], *, borrows: bool) -> Description:
        """For code without phrases, the names of its calls are one. It `borrows` words from recipes with such calls."""
        named = keywords_of(" ".join(calls))
        phrase = list(dict.fromkeys([word for word in named if word != "get"] or named))
        lent = {word: self.recipes.call_words.association(word, names) for word in self.query.words if borrows}
        return Description([phrase], lent | dict.fromkeys(keywords_of(" ".join(names)), 1.0))

    def _beyond_labels(self, concrete: Concrete) -> int:
        """A recipe's own patterns and formats give it a purpose that bare labels do not ask for."""
        given = {offer.value for offer in concrete.used}
        texts = [n.parts[0] for n in inside(concrete.program.body) if isinstance(n, Text) and n not in given]
        patterns = 0 if self.query.words else sum(isinstance(t, str) and bool(_PATTERN.match(t)) for t in texts)
        return unasked_calls(concrete, self.query) + _CALLS_IN_A_PATTERN * patterns

    def _filler(self) -> Filler | None:
        model = None if "lpn" in self._request.without else self._request.resources.model(CodeModel.open)
        return Filler(model, self.place, self.query) if model else None


def _calls_own_code(concrete: Concrete) -> bool:
    """The project's, or its libraries'. Nothing but their names says what those calls do."""
    return any(call.method and not is_jdk(call.method) for call in calls_in(concrete))


def _garbles_bytes(concrete: Concrete) -> bool:
    """Bytes that are made a text, only to be made bytes again."""
    targets = [call.target for call in calls_in(concrete) if call.name == "getBytes"]
    return any(isinstance(target, Invoke) and target.name == CONSTRUCTOR for target in targets)


def _is_doubtful(concrete: Concrete) -> bool:
    """A sketch does not say which operand is which, nor what the code is for.

    So no call on a literal, no test of literals alone, no moving one file onto its like, and no work that is dropped.
    """
    literals = {offer.value for offer in concrete.used if offer.is_literal}
    types = [offer.value.type for offer in concrete.used]
    moves = any(call.name in _MOVING for call in calls_in(concrete)) and len(set(types)) < len(types)
    if concrete.program.result == BOOLEAN and concrete.used and len(literals) == len(concrete.used):
        return True
    if "AssertionError" in names_used(concrete):  # It spells "assert", and asserts nothing.
        return True
    if drops_a_builder(concrete.program):
        return True
    return moves or any(call.target in literals and call.name not in _ON_LITERALS for call in calls_in(concrete))


def _in_words(concrete: Concrete) -> str:
    owners = [call.method.owner.rpartition(".")[2] for call in calls_in(concrete)[-1:] if call.method]
    return " ".join(dict.fromkeys(split_words(" ".join([*map(spoken_name, calls_in(concrete)), *owners]))))
