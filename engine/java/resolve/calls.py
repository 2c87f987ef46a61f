"""Which method a call or method reference means, and what its lambdas take.

A call is resolved in two steps. The overload is chosen from the inside out. Type arguments are then inferred from the
outside in, because a nested generic call or a lambda learns its types from the call that takes it.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from tree_sitter import Node

from limner.engine.java.generics import bound, erase, is_open, settle, substitute, upper
from limner.engine.java.resolve.overloads import Argument, Bindings, Choice, Function, choose, infer, infer_from_bounds
from limner.engine.java.resolve.scope import lambda_names
from limner.engine.java.syntax import child_of_type, name_of, parts, text_of, walk
from limner.engine.java.types import (
    CONSTRUCTOR,
    EXTENDS,
    STATIC,
    UNKNOWN,
    VARARGS,
    VOID,
    Method,
    Type,
)

if TYPE_CHECKING:
    from limner.engine.java.resolve.resolver import Resolver

CALLS = frozenset({"method_invocation", "object_creation_expression", "explicit_constructor_invocation"})
FUNCTIONS = frozenset({"lambda_expression", "method_reference"})
_STATEMENT_EXPRESSIONS = frozenset({*CALLS, "assignment_expression", "update_expression"})
_OWN_RETURNS = frozenset({"lambda_expression", "class_body"})


@dataclass
class _Call:
    choice: Choice | None
    arguments: list[Node]
    bindings: Bindings
    result: Type
    finished: bool = False


class Calls:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._index = resolver.index
        self._calls: dict[int, _Call] = {}
        self._functions: dict[int, Method | None] = {}
        self._referenced: dict[int, Method] = {}

    def method_of(self, node: Node) -> Method | None:
        if node.type == "method_reference":
            self.function_of(node)
            return self._referenced.get(node.id)
        choice = self._chosen(node).choice
        return choice.method if choice else None

    def result_of(self, node: Node) -> Type:
        call = self._chosen(node)
        if not call.finished and is_open(call.result):
            self._finish_in_context(node)
        return call.result

    def function_of(self, node: Node) -> Method | None:
        """The abstract method that a lambda or method reference implements, with its types filled in."""
        if node.id not in self._functions:
            self._finish_in_context(node)
        return self._functions.get(node.id)

    def _finish_in_context(self, node: Node) -> None:
        parent_of = self._resolver.scopes.parent
        nest = [node]
        while (parent := parent_of(nest[-1])) and parent.type == "argument_list":
            outer = parent_of(parent)
            if outer is None or outer.type not in CALLS:
                break
            nest.append(outer)
        for inner in reversed(nest):
            if inner.type in CALLS and not self._chosen(inner).finished:
                self._finish(inner, self._resolver.expected_type(inner))
            elif inner.type in FUNCTIONS and inner.id not in self._functions:
                self._apply(inner, self._resolver.expected_type(inner), {})

    def _chosen(self, node: Node) -> _Call:
        if node.id not in self._calls:
            self._type_lambdas_around(node)
        call = self._calls.get(node.id)
        if call is None:
            call = self._calls[node.id] = _Call(None, parts(node.child_by_field_name("arguments")), {}, UNKNOWN)
            if not self._resolver.bounded(lambda: self._choose(node, call)):
                del self._calls[node.id]
        return call

    def _type_lambdas_around(self, node: Node) -> None:
        """Doing so may need this very call's result, so it has to come first."""
        innermost = self._resolver.scopes.of(node)
        if innermost.callable is not None and innermost.callable.type == "lambda_expression":
            around = dict.fromkeys(link.callable for link in innermost.chain())
            for holder in reversed(around):
                if holder is not None and holder.type == "lambda_expression" and lambda_names(holder):
                    self._resolver.bounded(partial(self.function_of, holder))

    def _choose(self, node: Node, call: _Call) -> None:
        receiver, candidates = self._candidates(node)
        arguments = [self._provisional(argument) for argument in call.arguments]
        scope = self._resolver.scopes.of(node)
        visible = [method for method in candidates if self._resolver.accessible(method, scope)]
        choices = choose(self._index, visible or candidates, arguments)
        if node.type == "object_creation_expression":
            call.result = receiver
        if len(choices) != 1:
            if choices and node.type == "method_invocation" and len({c.method.returns for c in choices}) == 1:
                call.result = settle(choices[0].method.returns, {}, unbound=UNKNOWN)
            return
        call.choice = choice = choices[0]
        method = choice.method
        if method.type_params:
            explicit = [self._resolver.type_named(part) for part in parts(node.child_by_field_name("type_arguments"))]
            call.bindings.update(zip((parameter.name for parameter in method.type_params), explicit))
            for formal, argument in zip(choice.formals, arguments):
                if isinstance(argument, Type):
                    infer(self._index, formal, argument, call.bindings, weak=bool(explicit))
        if method.name == "getClass" and not method.params:
            call.result = Type("java.lang.Class", (Type("?", (erase(receiver),), kind=EXTENDS),))
        elif node.type == "method_invocation" or text_of(node.child_by_field_name("type")).endswith("<>"):
            call.result = upper(settle(method.returns, call.bindings, unbound=UNKNOWN))

    def _candidates(self, node: Node) -> tuple[Type, list[Method]]:
        resolver = self._resolver
        if node.type != "method_invocation":
            named = node.child_by_field_name("type")
            created = resolver.type_named(named) if named else resolver.type_of(node.child_by_field_name("constructor"))
            return created, self._index.methods_of(created, CONSTRUCTOR)
        name, target = name_of(node), node.child_by_field_name("object")
        if target is None:
            return resolver.methods_in_scope(name, resolver.scopes.of(node))
        receiver = resolver.qualifier(target)[0]
        if target.type != "super" and child_of_type(node, "super") and resolver.is_enclosing(receiver, node):
            receiver = resolver.superclass(receiver)
        return receiver, self._index.methods_of(receiver, name)

    def _provisional(self, argument: Node) -> Argument:
        if argument.type in CALLS:
            return self._chosen(argument).result
        if argument.type == "method_reference":
            return Function()
        if argument.type != "lambda_expression":
            return self._resolver.type_of(argument)
        arity, body = len(lambda_names(argument)), argument.child_by_field_name("body")
        if body is None or body.type == "block":
            throws = bool(parts(body)) and parts(body)[-1].type == "throw_statement"
            return Function(arity, True if _results(argument) else None if throws else False)
        if body.type not in _STATEMENT_EXPRESSIONS:
            return Function(arity, True)
        return Function(
            arity, False if not arity and body.type in CALLS and self._chosen(body).result == VOID else None
        )

    def _finish(self, node: Node, target: Type) -> None:
        call = self._chosen(node)
        if call.finished:
            return
        call.finished = True
        if call.choice is not None:
            self._resolver.bounded(lambda: self._infer(call, target))

    def _infer(self, call: _Call, target: Type) -> None:
        assert call.choice is not None
        (method, formals), bindings = call.choice, call.bindings
        infer(self._index, method.returns, target, bindings, weak=True)
        for formal, argument in zip(formals, call.arguments):
            if argument.type in FUNCTIONS:
                self._apply(argument, formal, bindings)
            elif argument.type in CALLS:
                self._finish(argument, settle(formal, bindings, unbound=UNKNOWN))
                infer(self._index, formal, self._chosen(argument).result, bindings)
        infer_from_bounds(self._index, method, bindings)
        if is_open(call.result):
            call.result = upper(settle(method.returns, bindings, unbound=UNKNOWN))

    def _apply(self, node: Node, formal: Type, bindings: Bindings) -> None:
        """Give a lambda or method reference its target, and learn what it returns."""
        known = {name: value for name, value in bindings.items() if not is_open(value)}
        function = self._index.function_of(substitute(bound(formal), known))
        if function is None or node.id in self._functions:
            self._functions.setdefault(node.id, None)
            return
        params = tuple(bound(settle(param, bindings, unbound=UNKNOWN)) for param in function.params)
        returns = bound(settle(function.returns, known, unbound=UNKNOWN))
        self._functions[node.id] = function._replace(params=params, returns=returns)
        if node.type == "method_reference":
            results = [self._refer(node, params, function, bindings)]
        elif is_open(function.returns):
            results = [self._resolver.type_of(result) for result in _results(node)[:1]]
        else:
            results = []
        for result in results:
            infer(self._index, function.returns, result, bindings)

    def _refer(self, node: Node, params: tuple[Type, ...], function: Method, bindings: Bindings) -> Type:
        owner, is_type = self._resolver.qualifier(parts(node)[0])
        name = text_of(node.children[-1])
        if name == CONSTRUCTOR and owner.dims:
            return owner
        direct = self._index.methods_of(owner, name)
        choices = self._applicable([m for m in direct if not is_type or not m.needs_receiver], params)
        if not choices and is_type and params:
            infer(self._index, function.params[0], owner, bindings, weak=True)
            receiver = params[0] if self._index.extends(params[0], owner.name) else owner
            params = params[1:]
            unbound = [method for method in self._index.methods_of(receiver, name) if not method.flags & STATIC]
            choices = self._applicable(unbound, params)
        if len(choices) != 1:
            return UNKNOWN
        method, formals = choices[0]
        self._referenced[node.id] = method
        own: Bindings = {}
        for formal, param in zip(formals, params):
            infer(self._index, formal, param, own)
        return settle(method.returns, own, unbound=UNKNOWN)

    def _applicable(self, candidates: list[Method], params: tuple[Type, ...]) -> list[Choice]:
        return [
            choice
            for choice in choose(self._index, candidates, params)
            if choice.method.flags & VARARGS or all(map(self._index.assignable, params, choice.formals))
        ]


def _results(lambda_: Node) -> list[Node]:
    body = lambda_.child_by_field_name("body")
    if body is None or body.type != "block":
        return [body] if body else []
    return [value for node in walk(body, _OWN_RETURNS) if node.type == "return_statement" for value in parts(node)]
