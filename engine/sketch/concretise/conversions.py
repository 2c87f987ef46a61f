"""Fitting a value to a type: as it is, or through one of the steps in `data/conversions.toml`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from limner.engine.english.stems import keywords_of
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.generics import FREE, bound, components, erase, is_free, settle, substitute, unbox
from limner.engine.java.resolve.overloads import Bindings, infer
from limner.engine.java.types import OBJECT, VARIABLE, VOID, Type
from limner.engine.sketch.cookbook import Recipe, read_recipes
from limner.engine.sketch.emit.naming import words_of_name
from limner.engine.sketch.program import Expr, Return, Text, Var, put
from limner.engine.storage import shipped

# The name of the hole that a method's result fills.
RESULT = "result"
_WIDENING = 0.25
_ANYTHING = 0.3
_UNLIKELY_NAME = 1.6


class _Step(Recipe):
    cost: float = 1.0
    copies: bool = False
    names: str = ""
    holes: str = ""


class _Conversion(NamedTuple):
    step: _Step
    names: frozenset[str]
    source: Var
    takes: Type
    gives: Type
    code: Expr


class Fit(NamedTuple):
    value: Expr
    cost: float
    bindings: Bindings


def freed(type_: Type) -> Type:
    """The type with a recipe's own type variables open to inference."""
    variables = {part.name: part.with_dims(0) for part in components(type_) if part.kind == VARIABLE}
    return substitute(type_, {name: part._replace(name=name + FREE) for name, part in variables.items()})


class Conversions:
    def __init__(self, jdk: TypeIndex) -> None:
        self._by_source: dict[tuple[str, int], list[_Conversion]] = defaultdict(list)
        for step in read_recipes([shipped("conversions.toml")], _Step):
            program = step.program(jdk)
            source, last = program.inputs[0], program.body[-1]
            assert isinstance(last, Return) and last.value is not None
            names = frozenset(keywords_of(step.names))
            conversion = _Conversion(step, names, source, freed(source.type), freed(program.result), last.value)
            self._by_source[erase(source.type).name, source.type.dims].append(conversion)

    def fit(
        self,
        index: TypeIndex,
        value: Expr,
        formal: Type,
        bindings: Bindings,
        words: frozenset[str] | None = None,
        *,
        copying: bool = True,
        hole: str = "",
    ) -> Fit | None:
        """The cheapest way to pass `value`, whose name has these `words`, as `formal`."""
        direct = fit_directly(index, value, formal, bindings)
        if direct or not value.type.is_known or value.type == VOID:
            return direct
        fits = []
        for conversion in self._starting_from(index, value.type):
            if conversion.step.holes and words_of_name(conversion.step.holes).isdisjoint(words_of_name(hole)):
                continue
            own: Bindings = {}
            infer(index, conversion.takes, value.type, own)
            if not index.assignable(value.type, conversion.takes) or (conversion.step.copies and not copying):
                continue
            stand_in = Var("", settle(conversion.gives, own))
            if not is_free(bound(formal)) and (fit := fit_directly(index, stand_in, formal, bindings)):
                code = Text((put(conversion.code, {conversion.source: value}),), stand_in.type, _is_primary(conversion))
                odd = words is not None and conversion.names and conversion.names.isdisjoint(words)
                fits.append(Fit(code, fit.cost + conversion.step.cost + _UNLIKELY_NAME * bool(odd), fit.bindings))
        return min(fits, key=lambda fit: fit.cost, default=None)

    def _starting_from(self, index: TypeIndex, type_: Type) -> Iterator[_Conversion]:
        plain = unbox(type_)
        if type_.dims:
            keys = [(type_.name, type_.dims), (OBJECT.name, 1)]
        elif plain.is_primitive:
            keys = [(plain.name, 0), (OBJECT.name, 0), *([("long", 0), ("double", 0)] if plain.name == "int" else [])]
        else:
            keys = [(name, 0) for name in index.supertypes(type_)]
        for key in keys:
            yield from self._by_source.get(key, ())


def fit_directly(index: TypeIndex, value: Expr, formal: Type, bindings: Bindings) -> Fit | None:
    actual, wanted = value.type, bound(substitute(formal, bindings))
    if not actual.is_known or not index.assignable(actual, wanted):
        return None
    # A character widens to a number in Java, but nobody who passes one means that.
    if unbox(actual).name == "char" != wanted.name and wanted.is_primitive:
        return None
    found = dict(bindings)
    infer(index, wanted, actual, found)
    if wanted.is_primitive and unbox(actual) != wanted:
        return Fit(value, _WIDENING, found)
    return Fit(value, _ANYTHING if erase(wanted) == OBJECT and actual != wanted else 0.0, found)


def _is_primary(conversion: _Conversion) -> bool:
    return not isinstance(conversion.code, Text) or conversion.code.primary
