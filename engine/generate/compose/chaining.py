"""A hint of several clauses, where the grammar reads some and a recipe stands for each of the others."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Set
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.english.encoder import SentenceEncoder
from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.generate.compose.code.fitting import plain
from limner.engine.generate.compose.code.kinds import is_boolean
from limner.engine.generate.compose.composer import load_rules
from limner.engine.generate.compose.preparing.wording import corrected, plainly
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.compose.reader import Reader, Reading, TooHardError
from limner.engine.generate.compose.statements.programs import delivered, finished
from limner.engine.generate.compose.statements.sequences import kept, then
from limner.engine.generate.compose.values import CHOICE, PRIMARY, Value, statement
from limner.engine.generate.cookbook.steps import Step
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.hint.tokens import Span, tokenise
from limner.engine.java.types import VOID, Type
from limner.engine.sketch.emit.naming import name_for_type
from limner.engine.snippet.place import Place
from limner.engine.snippet.statements import Statements, is_primary

#: From a clause, what it works on, the type that it must give and the names that are taken, to its recipes.
Recipes = Callable[[str, tuple[str, Type] | None, Type | None, Set[str]], list[Step]]

_MOST_CLAUSES = 4
_MOST_RECIPE_SEARCHES = 4
_BEAM = 2
_LIKELY_STEP = 0.5
# A dearer reading by the grammar is no reason to pass over a recipe.
_PLAIN_READING = 0.9
_NAME = re.compile(r"[\w$]+")
# The first group skips quoted text.
_JOINT = re.compile(r'("(?:\\.|[^"\\])*")|[,;]? (?:and then|then|and) |[,;] ', re.IGNORECASE)


class Chain(NamedTuple):
    """`chance` is that of all its recipes. The value is void after a recipe that only acts."""

    value: Value
    chance: float = 1.0
    unexplained: tuple[str, ...] = ()
    has_recipe: bool = False


def clauses_in(hint: str) -> list[tuple[int, int]]:
    """Where each starts and ends."""
    joints = [joint for joint in _JOINT.finditer(hint) if not joint[1]][1 - _MOST_CLAUSES :]
    return list(zip([0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(hint)]))


def chained(place: Place, hint: str, recipes: Recipes, encoder: SentenceEncoder | None, budget: Budget) -> list[Chain]:
    """Whole programs, each with a recipe among its steps."""
    if len(clauses_in(hint)) < 2:
        return []
    load_rules()
    reach = Reach(place)
    reading = Reading(reach, tokenise(hint, {value.code for value in reach.variables}), encoder, budget)
    try:
        return list(_Chaining(Reader(reading), hint, recipes).programs())
    except TooHardError:
        return []


class _Chaining:
    def __init__(self, reader: Reader, hint: str, recipes: Recipes) -> None:
        self._reader, self._hint, self._recipes = reader, hint, recipes
        self._clauses = clauses_in(hint)
        self._searches = 0

    def programs(self) -> Iterator[Chain]:
        """From left to right, with the likeliest values at the end of each clause."""
        reader, last = self._reader, len(self._clauses)
        ends: list[list[Chain | None]] = [[None]]
        for end in range(1, last + 1):
            found = [
                chain for start in range(end) for before in ends[start] for chain in self._read(before, start, end)
            ]
            is_read = any(chain.value.cost <= _PLAIN_READING for chain in found)
            found = [chain for chain in found if chain.has_recipe or end < last]
            if not is_read:
                found += [chain for before in ends[end - 1] for chain in self._by_recipe(before, end)]
            ends.append([*sorted(found, key=lambda chain: chain.value.cost - chain.chance)[:_BEAM]])
        for chain in filter(None, ends[last]):
            value = chain.value
            wholes = finished(reader, statement(value.code, value)) if value.type == VOID else delivered(reader, value)
            yield from (chain._replace(value=whole._replace(code=whole.code.strip())) for whole in wholes)

    def _span(self, start: int, end: int) -> Span:
        reading, text = self._reader.reading, self._hint[self._clauses[start][0] : self._clauses[end - 1][1]]
        names = {value.code for value in reading.reach.variables}
        return tuple(corrected(reading, token) for token in plainly(tokenise(text, names).span, names))

    def _read(self, before: Chain | None, start: int, end: int) -> Iterator[Chain]:
        reader, span, is_last = self._reader, self._span(start, end), end == len(self._clauses)
        if before is None:
            yield from (Chain(value) for value in (() if is_last else reader.values(span)) if value.uses)
            return
        value = before.value
        if value.type == VOID:
            found = [*reader.values(span), *(reader.actions(span) if is_last else ())]
            yield from (before._replace(value=each._replace(setup=value.setup + each.setup)) for each in found)
            return
        found = [each for each in reader.steps(span, value) if each.code != value.code]
        if is_last and before.has_recipe:
            found += reader.tests(span, value) if is_boolean(reader.goal.type) else []
            if first := kept(reader, value):
                actions = reader.following(first).actions(span)
                found += [then(first, action) for action in actions if first.declares[0].code in action.uses]
        yield from (before._replace(value=each) for each in found)

    def _by_recipe(self, before: Chain | None, end: int) -> Iterator[Chain]:
        reader, goal = self._reader, self._reader.goal
        text, is_last = self._hint[slice(*self._clauses[end - 1])], end == len(self._clauses)
        verb = text.lower().split()[0] if text.split() else "and"
        # `ignoring case` and `but not twice` qualify the clause before them.
        is_step = before is None or not (verb in FUNCTION_WORDS or verb.endswith("ing"))
        if not is_step or self._searches == _MOST_RECIPE_SEARCHES:
            return
        self._searches += 1
        before = before or Chain(Value("", VOID))
        value = plain(reader, before.value)
        given = None if value.type == VOID else (value.code, value.type)
        taken = set(Statements("\n".join(value.setup)).declared)
        for step in self._recipes(text, given, goal.type if is_last and goal.type.is_known else None, taken)[:_BEAM]:
            is_ahead = end < len(self._clauses) and self._takes_from_later(step, end)
            if step.chance >= _LIKELY_STEP and not is_ahead and not self._takes_again(step, value, end):
                yield Chain(
                    _after(value, step, goal.kind == "none" and is_last),
                    before.chance * step.chance,
                    before.unexplained + step.unexplained,
                    True,
                )

    def _takes_again(self, step: Step, given: Value, end: int) -> bool:
        """Whether the recipe fills a second input with what earlier clauses worked on, unasked."""
        own = f"{step.statements} {step.value}".replace(given.code, "") if given.code else ""
        return not given.uses.difference(self._span(end - 1, end)).isdisjoint(_NAME.findall(own))

    def _takes_from_later(self, step: Step, end: int) -> bool:
        """Whether the recipe uses a variable that only a later clause names, and so does that clause's work too."""
        used = set(_NAME.findall(f"{step.statements} {step.value}")) & {value.code for value in self._reader.variables}
        later = set(self._span(end, len(self._clauses))).difference(self._span(0, end))
        return len(used) > 1 and not later.isdisjoint(used)


def _after(value: Value, step: Step, is_unused: bool) -> Value:
    """What a step changed in place is no result where none is wanted."""
    setup = (*value.setup, *filter(None, [step.statements]))
    if step.value is None or (is_unused and step.value.isidentifier() and step.value == value.code):
        return Value("", VOID, value.assumed, value.cost, value.uses, setup)
    uses = value.uses | frozenset(_NAME.findall(f"{step.statements} {step.value}"))
    binding = PRIMARY if is_primary(step.value) else CHOICE
    return Value(
        step.value, step.type, value.assumed, value.cost, uses, setup, binding, words_in(name_for_type(step.type))
    )
