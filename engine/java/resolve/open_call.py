"""A call whose arguments arrive one by one, as they are typed."""

from __future__ import annotations

from typing import NamedTuple

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.resolve.invocation import Reference, implemented, referred, result_of, shared_result
from limner.engine.java.resolve.overloads import (
    Argument,
    Bindings,
    Function,
    choose,
    fits,
    infer,
    infer_from_bounds,
    parameter_at,
    takes,
)
from limner.engine.java.types import UNKNOWN, Method, Type


class Lambda(NamedTuple):
    arity: int
    gives: Type


Passed = Type | Lambda | Reference


class OpenCall(NamedTuple):
    """`methods` are the overloads that the arguments so far still fit; all that are long enough, if they fit none."""

    methods: tuple[Method, ...] = ()
    passed: tuple[Passed, ...] = ()

    def passing(self, index: TypeIndex, argument: Passed) -> OpenCall:
        formals = self._next_formals()
        fitting = [method for method, formal in formals if fits(index, _for_choosing(argument), formal)]
        return OpenCall(tuple(fitting or (method for method, _ in formals)), (*self.passed, argument))

    def next_formals(self) -> list[Type]:
        return [formal for _, formal in self._next_formals()]

    def next_functions(self, index: TypeIndex, target: Type) -> list[Method]:
        """What a lambda as the next argument could implement. `target` is what the call itself has to give."""
        functions = []
        for method, formal in self._next_formals():
            bindings = self._bindings(index, method)
            infer(index, method.returns, target, bindings, weak=True)
            if function := implemented(index, formal, bindings):
                functions.append(function.known)
        return functions

    def result(self, index: TypeIndex, receiver: Type) -> Type:
        """What the call gives if it is closed now."""
        choices = choose(index, self.methods, [*map(_for_choosing, self.passed)])
        if len(choices) == 1:
            return result_of(choices[0].method, self._bindings(index, choices[0].method), receiver)
        chosen = [choice.method for choice in choices]
        return shared_result(chosen or (method for method in self.methods if takes(method, len(self.passed))))

    def _next_formals(self) -> list[tuple[Method, Type]]:
        return [(method, formal) for method in self.methods if (formal := parameter_at(method, len(self.passed)))]

    def _bindings(self, index: TypeIndex, method: Method) -> Bindings:
        bindings: Bindings = {}
        if not method.type_params:
            return bindings
        arguments = [*map(_for_choosing, self.passed)]
        # Only `choose` tells an array that is passed whole from the first of several arguments.
        closed = choose(index, [method], arguments)
        formals = closed[0].formals if closed else [parameter_at(method, at) or UNKNOWN for at in range(len(arguments))]
        for formal, argument in sorted(zip(formals, self.passed), key=lambda pair: not isinstance(pair[1], Type)):
            if isinstance(argument, Type):
                infer(index, formal, argument, bindings)
            elif function := implemented(index, formal, bindings):
                if isinstance(argument, Reference):
                    gives = referred(index, argument, function, bindings)[1]
                else:
                    gives = argument.gives
                infer(index, function.open.returns, gives, bindings)
        infer_from_bounds(index, method, bindings)
        return bindings


def _for_choosing(argument: Passed) -> Argument:
    if isinstance(argument, Type):
        return argument
    return Function(argument.arity) if isinstance(argument, Lambda) else Function()
