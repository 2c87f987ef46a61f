"""Calls of a constructor whose every parameter is matched, by its name, to a value at hand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from limner.engine.implement.names import bare
from limner.engine.implement.stub import Stub
from limner.engine.java.generics import erase
from limner.engine.java.types import CONSTRUCTOR, Type


class Value(NamedTuple):
    code: str
    type: Type


def constructor_calls(stub: Stub, type_: Type, values: Mapping[str, Value]) -> Iterator[list[str]]:
    """For each constructor that the `values` fill, the names of those that it takes, in order. Each serves once."""
    for method in stub.resolver.index.methods_of(type_, CONSTRUCTOR):
        names = method.param_names or ("",) * len(method.params)
        chosen = [_named(stub, values, name, wanted) for name, wanted in zip(names, method.params)]
        for place, wanted in enumerate(method.params):
            # A class file has no names, and a parameter may be named otherwise. Then its type has to tell.
            alike = [name for name, value in values.items() if name not in chosen and fits(stub, value.type, wanted)]
            is_alone = sum(not name and other == wanted for name, other in zip(chosen, method.params)) == 1
            if not chosen[place] and len(alike) == 1 and is_alone and _is_told_by_type(wanted, names[place]):
                chosen[place] = alike[0]
        if all(chosen) and len(set(chosen)) == len(chosen) and stub.resolver.accessible(method, stub.scope):
            yield chosen


def fits(stub: Stub, given: Type, wanted: Type) -> bool:
    is_boxed_away = given.is_primitive and wanted.name == "java.lang.Object"
    return not is_boxed_away and stub.resolver.index.assignable(erase(given), erase(wanted))


def _named(stub: Stub, values: Mapping[str, Value], name: str, wanted: Type) -> str:
    alike = (other for other, value in values.items() if bare(other) == bare(name) and fits(stub, value.type, wanted))
    return next(alike, "") if name else ""


def _is_told_by_type(type_: Type, name: str) -> bool:
    """An `age` is no `id`, though both are numbers."""
    is_plain = type_.is_primitive or type_.name == "java.lang.String"
    return not is_plain or len(name) <= 1 or name in ("message", "msg")
