"""Which method a call or method reference means, and what its lambdas take.

A call is resolved in two steps. The overload is chosen from the inside out. Type arguments are then inferred from the
outside in, because a nested generic call or a lambda learns its types from the call that takes it.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from tree_sitter import Node

from limner.engine.java.generics import is_open, settle
from limner.engine.java.resolve.expressions import expected_type
from limner.engine.java.resolve.invocation import Reference, implemented, referred, result_of, shared_result
from limner.engine.java.resolve.overloads import Argument, Bindings, Choice, Function, choose, infer, infer_from_bounds
from limner.engine.java.resolve.questions import Questions
from limner.engine.java.resolve.scope import lambda_names
from limner.engine.java.syntax import child_of_type, is_late_constructor_call, name_of, parts, text_of, walk
from limner.engine.java.types import CONSTRUCTOR, UNKNOWN, VOID, Method, Type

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
    def __init__(self, resolver: Questions) -> None:
        self._resolver = resolver
        self._index = resolver.index
        self._calls: dict[int, _Call] = {}
        self._functions: dict[int, Method | None] = {}
        self._referenced: dict[int, Method | None] = {}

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
                self._finish(inner, expected_type(self._resolver, inner))
            elif inner.type in FUNCTIONS and inner.id not in self._functions:
                self._apply(inner, expected_type(self._resolver, inner), {})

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
            if choices and node.type == "method_invocation":
                call.result = shared_result(choice.method for choice in choices)
            return
        call.choice = choice = choices[0]
        method = choice.method
        if method.type_params:
            explicit = [self._resolver.type_named(part) for part in parts(node.child_by_field_name("type_arguments"))]
            call.bindings.update(zip((parameter.name for parameter in method.type_params), explicit))
            for formal, argument in zip(choice.formals, arguments):
                if isinstance(argument, Type):
                    infer(self._index, formal, argument, call.bindings, weak=bool(explicit))
        if node.type == "method_invocation" or text_of(node.child_by_field_name("type")).endswith("<>"):
            call.result = result_of(method, call.bindings, receiver)

    def _candidates(self, node: Node) -> tuple[Type, list[Method]]:
        resolver = self._resolver
        if node.type != "method_invocation":
            named = node.child_by_field_name("type")
            created = resolver.type_named(named) if named else resolver.type_of(node.child_by_field_name("constructor"))
            return created, self._index.methods_of(created, CONSTRUCTOR)
        name, target = name_of(node), node.child_by_field_name("object")
        if is_late_constructor_call(node):
            this = resolver.this_type(resolver.scopes.of(node))
            created = this if name == "this" else resolver.superclass(this)
            return created, self._index.methods_of(created, CONSTRUCTOR)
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
            call.result = result_of(method, bindings)

    def _apply(self, node: Node, formal: Type, bindings: Bindings) -> None:
        """Give a lambda or method reference its target, and learn what it returns."""
        function = implemented(self._index, formal, bindings)
        if function is None or node.id in self._functions:
            self._functions.setdefault(node.id, None)
            return
        self._functions[node.id] = function.known
        if node.type == "method_reference":
            reference = Reference(*self._resolver.qualifier(parts(node)[0]), text_of(node.children[-1]))
            self._referenced[node.id], result = referred(self._index, reference, function, bindings)
            infer(self._index, function.open.returns, result, bindings)
        elif is_open(function.open.returns):
            for value in _results(node)[:1]:
                infer(self._index, function.open.returns, self._resolver.type_of(value), bindings)


def _results(lambda_: Node) -> list[Node]:
    body = lambda_.child_by_field_name("body")
    if body is None or body.type != "block":
        return [body] if body else []
    return [value for node in walk(body, _OWN_RETURNS) if node.type == "return_statement" for value in parts(node)]
