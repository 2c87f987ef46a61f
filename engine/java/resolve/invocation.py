"""What a call gives, and what its lambdas and method references take, from types alone.

Calls in a syntax tree and calls in a half-typed statement both go through these rules.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.generics import bound, erase, is_open, settle, substitute, upper
from limner.engine.java.resolve.overloads import Bindings, Choice, choose, infer
from limner.engine.java.types import CONSTRUCTOR, EXTENDS, STATIC, UNKNOWN, VARARGS, Method, Type


class Reference(NamedTuple):
    """`owner::name`. `is_type` where `owner` is a class's name and not a value."""

    owner: Type
    is_type: bool
    name: str


class Implemented(NamedTuple):
    """A functional interface's method: with the variables left to infer, and as far as it is known."""

    open: Method
    known: Method


def result_of(method: Method, bindings: Bindings, receiver: Type = UNKNOWN) -> Type:
    if method.name == "getClass" and not method.params and receiver.is_known:
        return Type("java.lang.Class", (Type("?", (erase(receiver),), kind=EXTENDS),))
    return upper(settle(method.returns, bindings, unbound=UNKNOWN))


def shared_result(methods: Iterable[Method]) -> Type:
    """What a call gives whichever overload it is, with nothing inferred from its arguments."""
    results = {method.returns for method in methods}
    return settle(results.pop(), {}, unbound=UNKNOWN) if len(results) == 1 else UNKNOWN


def implemented(index: TypeIndex, formal: Type, bindings: Bindings) -> Implemented | None:
    """What a lambda or a method reference implements when it is passed as `formal`."""
    known = {name: value for name, value in bindings.items() if not is_open(value)}
    function = index.function_of(substitute(bound(formal), known))
    if function is None:
        return None
    params = tuple(bound(settle(param, bindings, unbound=UNKNOWN)) for param in function.params)
    returns = bound(settle(function.returns, known, unbound=UNKNOWN))
    return Implemented(function, function._replace(params=params, returns=returns))


def referred(
    index: TypeIndex, reference: Reference, function: Implemented, bindings: Bindings
) -> tuple[Method | None, Type]:
    """The method that a reference means, and what it gives. `String::length` also binds what the function takes."""
    (owner, is_type, name), params = reference, function.known.params
    if name == CONSTRUCTOR and owner.dims:
        return None, owner
    direct = [method for method in index.methods_of(owner, name) if not is_type or not method.needs_receiver]
    choices = _applicable(index, direct, params)
    if not choices and is_type and params:
        infer(index, function.open.params[0], owner, bindings, weak=True)
        receiver = params[0] if index.extends(params[0], owner.name) else owner
        params = params[1:]
        choices = _applicable(index, [m for m in index.methods_of(receiver, name) if not m.flags & STATIC], params)
    if len(choices) != 1:
        return None, UNKNOWN
    method, formals = choices[0]
    own: Bindings = {}
    for formal, param in zip(formals, params):
        infer(index, formal, param, own)
    return method, settle(method.returns, own, unbound=UNKNOWN)


def _applicable(index: TypeIndex, candidates: list[Method], params: Sequence[Type]) -> list[Choice]:
    return [
        choice
        for choice in choose(index, candidates, params)
        if choice.method.flags & VARARGS or all(map(index.assignable, params, choice.formals))
    ]
