"""`compareTo`: by the fields that the Javadoc names, else by those of `equals`, else by all in their order."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.implement.members.value_fields import Part, State, is_nested_array
from limner.engine.implement.sources import RULES, Candidate, Tools
from limner.engine.implement.stub import Stub
from limner.engine.java.generics import box
from limner.engine.java.types import ENUM

ROUND = RULES
_CHANCE = 0.9
_UNTOLD_ORDER = 0.6  # several fields, and nothing says which comes first
_COMPARATORS_SINCE, _ARRAYS_COMPARE_SINCE = 8, 9
_REVERSED = frozenset({"descending", "decreasing", "reverse", "reversed"})
_HIGH = frozenset(
    "highest higher largest larger biggest bigger greatest longest longer newest newer latest later".split()  # noqa: SIM905
)
_LOW = frozenset("lowest lower smallest smaller shortest shorter earliest earlier".split())  # noqa: SIM905
_VOCABULARY = " ".join(
    [*_REVERSED, *_HIGH, *_LOW, "order sort rank natural ascending increasing alphabetically first last come tie break"]
)
_CONTRACT = re.compile(r"(?i)[^.]*\bnegative\b[^.]*\bpositive\b[^.]*")
_NULLS_FIRST = "java.util.Comparator.nullsFirst(java.util.Comparator.naturalOrder())"
_CLAUSE = re.compile(r"(?i)\b(?:then|and|ties)\b|[;.]")


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    if stub.signature != f"compareTo({stub.owner})" or stub.release < _COMPARATORS_SINCE:
        return
    state, prose = State(stub), _CONTRACT.sub("", stub.description.prose)
    keys = _keys_in(state, prose) if state.is_known and not state.parent_has("compareTo") else None
    if keys is None or not state.understands(prose, _VOCABULARY, list(keys)):
        return
    is_told = bool(keys)
    if not is_told:
        comparing = state.written("equals", "Object")
        compared = state.uses_in(comparing) if comparing else None
        every = state.value("compareTo") if compared is None else [*state.inherited, *state.own]
        keys = {part: False for part in every if compared is None or part in compared}
    order = state.unused_name("order", "comparison")
    steps = [_compared(stub, state, part, is_reversed) for part, is_reversed in keys.items()]
    if steps and all(steps):
        check = f"if ({order} != 0) {{\n    return {order};\n}}"
        lines = [f"{'' if place else 'int '}{order} = {step};\n{check}" for place, step in enumerate(steps[:-1])]
        yield Candidate(
            "\n".join([*lines, f"return {steps[-1]};"]),
            _CHANCE if is_told or len(steps) == 1 else _UNTOLD_ORDER,
            f"{stub.name}. {stub.description.prose}",
        )


def _keys_in(state: State, prose: str) -> dict[Part, bool] | None:
    """Each with whether it is reversed. None where a direction cannot be tied to one field."""
    keys: dict[Part, bool] = {}
    for clause in _CLAUSE.split(prose):
        named = state.mentioned_in(clause)
        words = split_words(clause)
        for word in (word for part in named for word in split_words(part.name) if word in words):
            words.remove(word)
        is_last = "last" in words
        is_reversed = not _REVERSED.isdisjoint(words) or not (_LOW if is_last else _HIGH).isdisjoint(words)
        if is_reversed and len(named) != 1:
            return None
        keys |= dict.fromkeys(named, is_reversed)
    return keys


def _compared(stub: Stub, state: State, part: Part, is_reversed: bool) -> str:
    """Empty for a type that has no order."""
    index, type_ = stub.resolver.index, part.type
    first, second = (state.spelled(part), f"{stub.parameters[0]}.{part.read}")[:: -1 if is_reversed else 1]
    element = type_.with_dims(0)
    info = index.find(element.name)
    has_order = element.is_primitive or index.extends(element, "java.lang.Comparable") or (info and info.flags & ENUM)
    if not part.read or not has_order:
        return ""
    if type_.dims:
        is_offered = stub.release >= _ARRAYS_COMPARE_SINCE and not is_nested_array(type_)
        return f"java.util.Arrays.compare({first}, {second})" if is_offered else ""
    if type_.is_primitive:
        return f"{box(type_).simple_name}.compare({first}, {second})"
    if part.is_nullable:
        return f"java.util.Objects.compare({first}, {second}, {_NULLS_FIRST})"
    return f"{first}.compareTo({second})"
