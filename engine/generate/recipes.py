"""Finding the cookbook's recipes by words and labels, and the constants that they pass to each call."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from limner.engine.generate.wording import Wording
from limner.engine.java.index import TypeIndex
from limner.engine.sketch.cookbook import Recipe
from limner.engine.sketch.grammar import Call
from limner.engine.sketch.labels import Labels, keywords_of
from limner.engine.sketch.program import Expr, Function, Invoke, Program, Reference, Text, Var, inside, invokes

_CODE_WORD = 0.55
_ONE_PHRASE = 0.85
_MOST_EXAMPLES = 8
_MOST_CONSTANTS = 4
_TYPE_NAME = re.compile(r"\b(?:[A-Z]\w+|void|boolean|byte|char|int|long|float|double)\b")


@dataclass(frozen=True, eq=False)
class Entry:
    """`strengths` says how surely each word describes the recipe."""

    recipe: Recipe
    phrases: tuple[frozenset[str], ...]
    strengths: dict[str, float]
    names: frozenset[str]
    signature_types: frozenset[str]


class RecipeIndex:
    def __init__(self, recipes: Sequence[Recipe], jdk: TypeIndex) -> None:
        self.wording = Wording(" ".join(recipe.hints) for recipe in recipes)
        self.entries = [_entry(recipe) for recipe in recipes]
        self._jdk = jdk
        self._programs: dict[Entry, Program] = {}
        self._constants: dict[Call, dict[int, list[Expr]]] = {}
        self._by_word: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            for word in entry.strengths:
                self._by_word[word].append(entry)

    def program(self, entry: Entry) -> Program:
        if entry not in self._programs:
            self._programs[entry] = entry.recipe.program(self._jdk)
        return self._programs[entry]

    def sharing(self, words: Iterable[str]) -> list[Entry]:
        return list(dict.fromkeys(entry for word in words for entry in self._by_word.get(word, ())))

    def naming(self, labels: Labels) -> list[Entry]:
        """The recipes whose code has every labelled name."""
        return [entry for entry in self.entries if entry.names.issuperset((*labels.calls, *labels.types))]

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


def _entry(recipe: Recipe) -> Entry:
    phrases = tuple(frozenset(keywords_of(hint)) for hint in recipe.hints)
    code = f"{recipe.signature.replace('run(', '(')} {recipe.body}"
    strengths = dict.fromkeys(keywords_of(code.replace("[]", " array")), _CODE_WORD)
    for word, count in Counter(word for phrase in phrases for word in phrase).items():
        strengths[word] = 1.0 if count > 1 or word in strengths else _ONE_PHRASE
    return Entry(
        recipe, phrases, strengths, frozenset(re.findall(r"\w+", code)), frozenset(_TYPE_NAME.findall(recipe.signature))
    )


def _is_constant(value: Expr) -> bool:
    return not any(isinstance(node, (Var, Function)) for node in inside(value))


def _spelling(value: Expr) -> str:
    return " ".join(str(getattr(node, "name", node)) for node in inside(value) if not isinstance(node, Text))
