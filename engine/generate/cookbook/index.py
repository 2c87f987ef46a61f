"""Finding the cookbook's recipes by words and labels, and the constants that they pass to each call."""

from __future__ import annotations

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import islice

import numpy as np

from limner.engine.english.encoder import Paraphrases, SentenceEncoder
from limner.engine.english.opposites import opposed
from limner.engine.english.stems import keywords_of, stem
from limner.engine.english.wording import Wording
from limner.engine.generate.account import Description, Query
from limner.engine.generate.cookbook.call_words import CallWords
from limner.engine.generate.cookbook.libraries import is_on_classpath
from limner.engine.generate.request import Resources
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import find_jdk, jdk_classes
from limner.engine.sketch.concretise.conversions import Conversions
from limner.engine.sketch.cookbook import Recipe, library_recipes, shipped_recipes
from limner.engine.sketch.grammar import Call
from limner.engine.sketch.program import Expr, Function, Invoke, Program, Reference, Text, Var, inside, invokes
from limner.engine.snippet.safety import has_only_asked_effects

_CODE_WORD = 0.55
_ONE_PHRASE = 0.85
_TYPE_MATCH = 0.15
_NEARNESS = 1.5
_SHORTLIST = 80
# The cosines of two words between which one goes from not explaining the other to explaining it as well as can be.
_UNLIKE, _ALIKE, _BEST_SYNONYM = 0.5, 0.8, 0.9
_MOST_SYNONYMS = 8
_MOST_REMEMBERED = 5000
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
        # The weights of words are the same whichever libraries have recipes.
        general = [recipe for recipe in recipes if not recipe.library]
        self.wording = Wording(" ".join(recipe.hints) for recipe in general)
        self.call_words = CallWords(general)
        self.entries = [_entry(recipe) for recipe in recipes]
        self.conversions = Conversions(jdk)
        self._jdk = jdk
        self._paraphrases: Paraphrases | None = None
        self._programs: dict[Entry, Program] = {}
        self._constants: dict[Call, dict[int, list[Expr]]] = {}
        self._word_vectors: np.ndarray | None = None
        self._similar: dict[str, dict[str, float]] = {}
        self._having: dict[str, list[int]] = defaultdict(list)
        for number, entry in enumerate(self.entries):
            for word in entry.description.strengths:
                self._having[word].append(number)

    @property
    def has_encoder(self) -> bool:
        return self._paraphrases is not None

    def use(self, encoder: SentenceEncoder | None) -> None:
        if encoder is None:
            self._paraphrases = None
        elif not (self._paraphrases and self._paraphrases.encoder is encoder):
            self._word_vectors = encoder.encode_once(self.wording.spellings, "words")
            self._paraphrases = Paraphrases(encoder, [entry.recipe.hints for entry in self.entries])

    def similar(self, words: list[str]) -> list[dict[str, float]]:
        """For each word, the stems of the cookbook that mean nearly the same, and how nearly. Needs the encoder."""
        if self._paraphrases is None or self._word_vectors is None:
            return [{} for _ in words]
        if len(self._similar) > _MOST_REMEMBERED:
            self._similar.clear()
        for word in words:
            if word not in self._similar:
                # One at a time: the quantised encoder's answer depends a little on the rest of a batch.
                cosines = self._word_vectors @ self._paraphrases.encoder.encode([word])[0]
                likeness = _BEST_SYNONYM * np.minimum((cosines - _UNLIKE) / (_ALIKE - _UNLIKE), 1)
                nearest = [(stem(self.wording.spellings[at]), at) for at in np.argsort(cosines)[-_MOST_SYNONYMS:]]
                self._similar[word] = {
                    other: float(likeness[at])
                    for other, at in nearest
                    if likeness[at] > 0 and not opposed({stem(word)}, {other})
                }
        return [self._similar[word] for word in words]

    def describes(self, word: str) -> bool:
        return word in self._having

    def program(self, entry: Entry, classes: TypeIndex | None = None) -> Program:
        """A library's recipe is read against the `classes` of the place."""
        if classes and entry.recipe.library:
            return entry.recipe.program(classes)
        if entry not in self._programs:
            self._programs[entry] = entry.recipe.program(self._jdk)
        return self._programs[entry]

    def likeliest(
        self, query: Query, spoken: Mapping[str, float], at_hand: Set[str], most: int, classes: TypeIndex | None = None
    ) -> list[tuple[Entry, float]]:
        """By a cheap guess from words and from the names of the types `at_hand`; each with its nearness in meaning.

        `spoken` are the words that the values at hand explain. A library has to be among the `classes`.
        """
        labels, said = (*query.labels.calls, *query.labels.types), dict.fromkeys(query.words, 1.0)
        meanings = self._paraphrases if said else None
        nearness = np.zeros(len(self.entries))
        if meanings:
            nearness = meanings.nearness(meanings.encoder.encode([query.prose])[0])
        rough = self._covered(query, spoken) + _NEARNESS * nearness

        def promise(number: int) -> float:
            entry = self.entries[number]
            types = len(entry.signature_types & at_hand) - len(entry.signature_types - at_hand) / 2
            if labels:
                return rough[number] + _TYPE_MATCH * types - len(entry.recipe.body) / 1000
            echoed = max(self.wording.covered(phrase, said) for phrase in entry.description.phrases)
            return rough[number] + 0.4 * echoed + _TYPE_MATCH * types

        def is_usable(entry: Entry) -> bool:
            is_there = not entry.recipe.library or (classes and is_on_classpath(entry.recipe, entry.names, classes))
            return bool(is_there) and entry.names.issuperset(labels)

        order = (number for number in np.argsort(-rough, kind="stable").tolist() if is_usable(self.entries[number]))
        fitting = islice(order, None if labels else _SHORTLIST)
        best = [(self.entries[number], float(nearness[number])) for number in heapq.nlargest(most, fitting, promise)]
        return [(entry, near) for entry, near in best if has_only_asked_effects(entry.recipe.body, query.hint.text)]

    def _covered(self, query: Query, spoken: Mapping[str, float]) -> np.ndarray:
        """For each recipe, the share of the hint that it explains together with the values at hand."""
        covered, words = np.zeros(len(self.entries)), query.account.words
        for word in words:
            strengths = np.full(len(self.entries), word.strength(spoken))
            for other, likeness in word.synonyms.items():
                having = self._having.get(other, [])
                own = [likeness * self.entries[number].description.strengths[other] for number in having]
                strengths[having] = np.maximum(strengths[having], own)
            covered += word.weight * strengths
        return covered / (sum(word.weight for word in words) or 1.0)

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
        examples = [entry for entry in self.entries if name in entry.names and not entry.recipe.library]
        examples.sort(key=lambda entry: len(entry.recipe.body))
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
    recipes = [*shipped_recipes(), *library_recipes()]
    return RecipeIndex(recipes, TypeIndex([jdk_classes(resources.workspace.jdk or find_jdk())]))


def _entry(recipe: Recipe) -> Entry:
    phrases = [tuple(dict.fromkeys(keywords_of(hint))) for hint in recipe.hints]
    code = f"{recipe.signature.replace('run(', '(')} {recipe.body}"
    strengths = dict.fromkeys(keywords_of(code.replace("[]", " array")), _CODE_WORD)
    for word, count in Counter(word for phrase in phrases for word in phrase).items():
        strengths[word] = 1.0 if count > 1 or word in strengths else _ONE_PHRASE
    strengths |= dict.fromkeys(keywords_of(" ".join(recipe.called)), 1.0)
    return Entry(
        recipe,
        Description(phrases, strengths, "\n".join(recipe.hints)),
        frozenset(re.findall(r"\w+", code)),
        frozenset(_TYPE_NAME.findall(recipe.signature)),
    )


def _is_constant(value: Expr) -> bool:
    return not any(isinstance(node, (Var, Function)) for node in inside(value))


def _spelling(value: Expr) -> str:
    return " ".join(str(getattr(node, "name", node)) for node in inside(value) if not isinstance(node, Text))
