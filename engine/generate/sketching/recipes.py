"""Finding the cookbook's recipes by words and labels, and the constants that they pass to each call."""

from __future__ import annotations

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import repeat

from limner.engine.english.encoder import Paraphrases, SentenceEncoder
from limner.engine.english.stems import keywords_of
from limner.engine.english.wording import Wording
from limner.engine.generate.request import Resources
from limner.engine.generate.sketching.matching import Description
from limner.engine.generate.sketching.query import Query
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import find_jdk, jdk_classes
from limner.engine.sketch.concretise.conversions import Conversions
from limner.engine.sketch.cookbook import Recipe, shipped_recipes
from limner.engine.sketch.grammar import Call
from limner.engine.sketch.program import Expr, Function, Invoke, Program, Reference, Text, Var, inside, invokes
from limner.engine.snippet.safety import has_only_asked_effects

_CODE_WORD = 0.55
_ONE_PHRASE = 0.85
_TYPE_MATCH = 0.15
_NEAR = 0.35
_MOST_EXAMPLES = 8
_MOST_CONSTANTS = 4
_TYPE_NAME = re.compile(r"\b(?:[A-Z]\w+|void|boolean|byte|char|int|long|float|double)\b")


@dataclass(frozen=True, eq=False)
class Entry:
    recipe: Recipe
    description: Description
    names: frozenset[str]
    signature_types: frozenset[str]


class RecipeIndex:
    def __init__(self, recipes: Sequence[Recipe], jdk: TypeIndex) -> None:
        self.wording = Wording(" ".join(recipe.hints) for recipe in recipes)
        self.entries = [_entry(recipe) for recipe in recipes]
        self.conversions = Conversions(jdk)
        self._jdk = jdk
        self._paraphrases: Paraphrases | None = None
        self._programs: dict[Entry, Program] = {}
        self._constants: dict[Call, dict[int, list[Expr]]] = {}

    def use(self, encoder: SentenceEncoder) -> None:
        self._paraphrases = Paraphrases(encoder, [entry.recipe.hints for entry in self.entries])

    def program(self, entry: Entry) -> Program:
        if entry not in self._programs:
            self._programs[entry] = entry.recipe.program(self._jdk)
        return self._programs[entry]

    def likeliest(self, query: Query, at_hand: Set[str], most: int) -> list[tuple[Entry, float]]:
        """By a cheap guess from words and from the names of the types `at_hand`; each with its nearness in meaning."""
        labels, said = (*query.labels.calls, *query.labels.types), dict.fromkeys(query.words, 1.0)
        meanings = self._paraphrases if said else None
        nearness = meanings.nearness(meanings.encoder.encode([query.prose])[0]).tolist() if meanings else None

        def promise(found: tuple[Entry, float]) -> float:
            entry, near = found
            types = len(entry.signature_types & at_hand) - len(entry.signature_types - at_hand) / 2
            covered = self.wording.covered(said, entry.description.strengths)
            if labels:
                return covered + _TYPE_MATCH * types - len(entry.recipe.body) / 1000
            echoed = max(self.wording.covered(phrase, said) for phrase in entry.description.phrases)
            return covered + 0.4 * echoed + 1.5 * near + _TYPE_MATCH * types

        fitting = [
            (entry, near)
            for entry, near in zip(self.entries, nearness or repeat(0.0))
            if entry.names.issuperset(labels)
            if not entry.recipe.destructive or has_only_asked_effects(entry.recipe.body, query.hint.text)
            if labels or near > _NEAR or not query.words.isdisjoint(entry.description.strengths)
        ]
        return heapq.nlargest(most, fitting, key=promise)

    def nearness_to(self, prose: str, phrases: Sequence[str]) -> list[float]:
        """Zeros without the sentence encoder."""
        if self._paraphrases is None or not phrases or not prose:
            return [0.0] * len(phrases)
        distinct = list(dict.fromkeys(phrases))
        hint, *vectors = self._paraphrases.encoder.encode([prose, *distinct])
        cosines = {phrase: float(vector @ hint) for phrase, vector in zip(distinct, vectors)}
        return [cosines[phrase] for phrase in phrases]

    def constants(self, call: Call, slot: int) -> Sequence[Expr]:
        if call not in self._constants:
            self._constants[call] = self._find_constants(call)
        return self._constants[call].get(slot, ())

    def _find_constants(self, call: Call) -> dict[int, list[Expr]]:
        name = call.owner.rpartition(".")[2] if call.name == "new" else call.name
        examples = sorted((e for e in self.entries if name in e.names), key=lambda entry: len(entry.recipe.body))
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        values: dict[str, Expr] = {}
        for use in (use for entry in examples[:_MOST_EXAMPLES] for use in invokes(self.program(entry).body)):
            if use.method and use.method.signature == call.signature:
                for slot, operand in enumerate((use.target, *use.args), -1):
                    if isinstance(operand, (Text, Reference, Invoke)) and _is_constant(operand):
                        values[key := _spelling(operand)] = operand
                        counts[min(slot, len(call.params) - 1)][key] += 1
        return {slot: [values[key] for key, _ in seen.most_common(_MOST_CONSTANTS)] for slot, seen in counts.items()}


def recipes_of(resources: Resources) -> RecipeIndex:
    return RecipeIndex(shipped_recipes(), TypeIndex([jdk_classes(resources.workspace.jdk or find_jdk())]))


def _entry(recipe: Recipe) -> Entry:
    phrases = [tuple(dict.fromkeys(keywords_of(hint))) for hint in recipe.hints]
    code = f"{recipe.signature.replace('run(', '(')} {recipe.body}"
    strengths = dict.fromkeys(keywords_of(code.replace("[]", " array")), _CODE_WORD)
    for word, count in Counter(word for phrase in phrases for word in phrase).items():
        strengths[word] = 1.0 if count > 1 or word in strengths else _ONE_PHRASE
    return Entry(
        recipe,
        Description(phrases, strengths),
        frozenset(re.findall(r"\w+", code)),
        frozenset(_TYPE_NAME.findall(recipe.signature)),
    )


def _is_constant(value: Expr) -> bool:
    return not any(isinstance(node, (Var, Function)) for node in inside(value))


def _spelling(value: Expr) -> str:
    return " ".join(str(getattr(node, "name", node)) for node in inside(value) if not isinstance(node, Text))
