"""Choosing among overloads and inferring type arguments, from types alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.generics import bound, box, erase, is_free, is_open, upper
from limner.engine.java.types import CLASS, EXTENDS, NULL_KIND, OBJECT, SUPER, VARARGS, VOID, Method, Type

Bindings = dict[str, Type]


class Function(NamedTuple):
    """What a lambda or method reference shows before it has a target. None means that either may do."""

    arity: int | None = None
    has_value: bool | None = None


Argument = Type | Function


class Choice(NamedTuple):
    """`formals` has one type for each argument, with varargs spread out."""

    method: Method
    formals: tuple[Type, ...]


def choose(index: TypeIndex, candidates: Sequence[Method], arguments: Sequence[Argument]) -> list[Choice]:
    """The most specific applicable methods, by the language's three phases. More than one means it cannot be told."""
    count = len(arguments)
    fixed = [Choice(method, method.params) for method in candidates if len(method.params) == count]
    spread = [
        Choice(method, formals_for(method, count))
        for method in candidates
        if method.flags & VARARGS and takes(method, count)
    ]
    if len(fixed) == 1 and not spread:
        return fixed
    for choices, boxing in ((fixed, False), (fixed, True), (spread, True)):
        fitting = [c for c in choices if all(fits(index, a, f, boxing=boxing) for a, f in zip(arguments, c.formals))]
        if not fitting:
            continue
        if any(isinstance(argument, Type) and not argument.is_known for argument in arguments):
            return fitting
        best = [c for c in fitting if all(_as_specific(index, c, other, arguments) for other in fitting)]
        return best[:1] or fitting
    return []


def takes(method: Method, count: int) -> bool:
    return count >= len(method.params) - 1 if method.flags & VARARGS else count == len(method.params)


def parameter_at(method: Method, position: int) -> Type | None:
    """With varargs spread out."""
    formals = formals_for(method, position + 1) if method.flags & VARARGS and method.params else method.params
    return formals[position] if position < len(formals) else None


def formals_for(method: Method, count: int) -> tuple[Type, ...]:
    *leading, last = method.params
    return (*leading, *[last.with_dims(last.dims - 1)] * (count - len(leading)))


def infer(index: TypeIndex, formal: Type, actual: Type, bindings: Bindings, *, weak: bool = False) -> None:
    """Bind the free variables of `formal` so that `actual` fits it. A weak binding never changes an earlier one."""
    if not actual.is_known or actual.kind == NULL_KIND or actual == VOID or is_free(actual):
        return
    if formal.kind in (EXTENDS, SUPER):
        limit = bound(actual) if formal.kind == SUPER else upper(actual)
        infer(index, formal.args[0], limit, bindings, weak=weak or formal.kind == SUPER)
    elif is_free(formal):
        if actual.dims >= formal.dims:
            value = box(bound(actual).with_dims(bound(actual).dims - formal.dims) if weak or formal.dims else actual)
            earlier = bindings.get(formal.name)
            if earlier is None or (is_open(earlier) and earlier.name == value.name):
                bindings[formal.name] = value
            elif not weak:
                bindings[formal.name] = common_type(index, earlier, value)
    elif formal.args and formal.kind == CLASS:
        actual = bound(actual)
        if formal.dims:
            formal, actual = formal.with_dims(0), actual.with_dims(0)
        view = index.supertypes(box(actual)).get(formal.name)
        if view is None:
            # A result that meets its target is the subtype.
            formal, view = index.supertypes(formal).get(actual.name, OBJECT), actual
        for inner_formal, inner_actual in zip(formal.args, view.args):
            if not (weak and inner_actual.kind == EXTENDS and inner_actual.args[0] == OBJECT):
                infer(index, inner_formal, inner_actual, bindings, weak=weak)


def infer_from_bounds(index: TypeIndex, method: Method, bindings: Bindings) -> None:
    """In `<T, C extends Collection<T>>`, knowing C gives T."""
    for parameter in method.type_params:
        for limit in parameter.bounds if parameter.name in bindings else ():
            infer(index, limit, bindings[parameter.name], bindings, weak=True)


def common_type(index: TypeIndex, first: Type, second: Type) -> Type:
    """The nearest type that holds both."""
    if not first.is_known or first.kind == NULL_KIND:
        return second if second.kind != NULL_KIND else first
    if index.assignable(second, first):
        return first
    if index.assignable(first, second):
        return second
    theirs = index.supertypes(box(second))
    shared = next((view for name, view in index.supertypes(box(first)).items() if name in theirs), OBJECT)
    return shared if shared == theirs.get(shared.name) else erase(shared)


def fits(index: TypeIndex, argument: Argument, formal: Type, *, boxing: bool = True) -> bool:
    if isinstance(argument, Type):
        return index.assignable(argument, formal, boxing=boxing)
    function = index.function_of(formal)
    if function is None:
        return formal.kind == CLASS and formal.name not in index
    return argument.arity in (None, len(function.params)) and argument.has_value in (None, function.returns != VOID)


def _as_specific(index: TypeIndex, choice: Choice, other: Choice, arguments: Sequence[Argument]) -> bool:
    for mine, theirs, argument in zip(choice.formals, other.formals, arguments):
        if index.assignable(erase(bound(mine)), erase(bound(theirs)), boxing=False):
            continue
        function, rival = index.function_of(mine), index.function_of(theirs)
        if not (isinstance(argument, Function) and function and rival and rival.returns == VOID != function.returns):
            return False
    return True
