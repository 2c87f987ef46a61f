"""From a method's syntax tree to a program."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from tree_sitter import Node

from limner.engine.java.declarations import parameters
from limner.engine.java.resolve.calls import CALLS
from limner.engine.java.resolve.expressions import literal_type
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.resolve.scope import Local, Scope, lambda_names
from limner.engine.java.syntax import COMMENTS, TYPE_DECLARATIONS, child_of_type, name_of, parts, text_of, walk
from limner.engine.java.types import CONSTRUCTOR, UNKNOWN, Type
from limner.engine.sketch.program import (
    Attempt,
    Block,
    Do,
    Expr,
    Function,
    Handler,
    If,
    Invoke,
    Let,
    Program,
    Reference,
    Repeat,
    Return,
    Text,
    Var,
)

# Below this depth only the calls are kept, in order.
_DEEPEST = 40
_OPERATORS = frozenset(
    f"{kind}_expression" for kind in ("assignment", "binary", "cast", "instanceof", "ternary", "unary", "switch")
) | {"array_creation_expression"}
_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")
_Made = TypeVar("_Made")


def program_of(resolver: Resolver, method: Node) -> Program:
    """`method` is a method, a constructor or an initialiser. Its parameters come first among the inputs."""
    return _Abstraction(resolver).run(method)


class _Abstraction:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._vars: dict[tuple[int, str], Var] = {}
        self._depth = 0

    def run(self, method: Node) -> Program:
        body = method.child_by_field_name("body") or child_of_type(method, "block")
        scope = self._resolver.scopes.of(body or method)
        for name, _, _ in parameters(method):
            self._var(name, scope, is_input=True)
        statements = self._block(body)
        inputs = tuple(var for var in self._vars.values() if var.is_input)
        return Program(inputs, statements, self._resolver.return_type(scope))

    def _var(self, name: str, scope: Scope, *, is_input: bool = False) -> Var | None:
        found = self._resolver.variable(name, scope)
        if found is None:
            return None
        is_local = isinstance(found.declared, Local)
        key = (found.declared.node.id if isinstance(found.declared, Local) else 0, name)
        if key not in self._vars:
            self._vars[key] = Var(name, found.type, is_input or not is_local)
        return self._vars[key]

    def _declared(self, node: Node) -> Var:
        """The variable that a declarator, resource, loop or catch parameter brings in."""
        name = name_of(node)
        return self._vars.setdefault((node.id, name), Var(name, self._resolver.declared_type(node)))

    def _nested(self, node: Node, make: Callable[[Node], _Made], wrap: Callable[[Text], _Made]) -> _Made:
        if self._depth >= _DEEPEST:
            calls = sorted((n for n in walk(node, ("class_body",)) if n.type in CALLS), key=lambda n: n.end_byte)
            return wrap(Text(tuple(Invoke(self._resolver.method_of(n), "", None, (), UNKNOWN) for n in calls)))
        self._depth += 1
        try:
            return make(node)
        finally:
            self._depth -= 1

    def _block(self, node: Node | None) -> Block:
        return self._nested(node, self._statement, lambda calls: (Do(calls),)) if node else ()

    def _expr(self, node: Node | None) -> Expr:
        return self._nested(node, self._expression, lambda calls: calls) if node else Text(())

    def _condition(self, node: Node) -> Expr:
        return self._expr(next(iter(parts(node.child_by_field_name("condition"))), None))

    def _statement(self, node: Node) -> Block:
        field = node.child_by_field_name
        match node.type:
            case "expression_statement":
                return tuple(Do(self._expr(part)) for part in parts(node))
            case "local_variable_declaration":
                return tuple(map(self._let, node.children_by_field_name("declarator")))
            case "return_statement":
                return (Return(self._expr(parts(node)[0]) if parts(node) else None),)
            case "if_statement":
                return (
                    If(self._condition(node), self._block(field("consequence")), self._block(field("alternative"))),
                )
            case "while_statement":
                return (Repeat("while", self._condition(node), self._block(field("body"))),)
            case "do_statement":
                return (*(body := self._block(field("body"))), Repeat("while", self._condition(node), body))
            case "enhanced_for_statement":
                head = Text((Let(self._declared(node)), " : ", self._expr(field("value"))))
                return (Repeat("for", head, self._block(field("body"))),)
            case "for_statement":
                return (self._for(node),)
            case "try_statement" | "try_with_resources_statement":
                return (self._attempt(node),)
            case "switch_expression":
                return self._switch(node)
            case "throw_statement" | "yield_statement" | "break_statement" | "continue_statement":
                keyword = node.type.partition("_")[0]
                return (Do(Text((keyword, *(piece for part in parts(node) for piece in (" ", self._expr(part)))))),)
            case kind if kind in TYPE_DECLARATIONS:
                return ()
            case kind if kind.endswith(("_statement", "block", "_body", "_group", "_rule", "_clause", "ERROR")):
                return tuple(statement for part in parts(node) for statement in self._block(part))
        return (Do(self._expression(node)),)

    def _let(self, node: Node) -> Let:
        value = node.child_by_field_name("value")
        return Let(self._declared(node), self._expr(value) if value else None)

    def _for(self, node: Node) -> Repeat:
        def listed(field: str) -> list[str | Expr | Let]:
            statements = [s for part in node.children_by_field_name(field) for s in self._block(part)]
            items = [s.value if isinstance(s, Do) else s for s in statements if isinstance(s, (Do, Let))]
            return [piece for item in items for piece in (", ", item)][1:]

        head = Text((*listed("init"), "; ", *listed("condition"), "; ", *listed("update")))
        return Repeat("for", head, self._block(node.child_by_field_name("body")))

    def _attempt(self, node: Node) -> Attempt:
        resources = tuple(
            self._let(resource) if resource.child_by_field_name("value") else Do(self._expr(parts(resource)[0]))
            for resource in parts(node.child_by_field_name("resources"))
            if parts(resource)
        )
        body = self._block(node.child_by_field_name("body"))
        handlers = tuple(
            Handler(
                self._declared(caught),
                tuple(map(self._resolver.type_named, parts(child_of_type(caught, "catch_type")))),
                self._block(clause.child_by_field_name("body")),
            )
            for clause in parts(node)
            if clause.type == "catch_clause" and (caught := child_of_type(clause, "catch_formal_parameter"))
        )
        return Attempt(resources, body, handlers, self._block(child_of_type(node, "finally_clause")))

    def _switch(self, node: Node) -> Block:
        """The selector, then the arms as a chain of branches."""
        selector = Do(self._condition(node))
        arms = [self._block(arm) for arm in parts(node.child_by_field_name("body"))]
        room = max(1, (_DEEPEST - self._depth) // 2)
        chain: Block = tuple(If(Text(()), arm) for arm in arms[room:])
        for arm in reversed(arms[:room]):
            chain = (If(Text(()), arm, chain),)
        return (selector, *chain)

    def _expression(self, node: Node) -> Expr:
        resolver, kind = self._resolver, node.type
        if kind == "identifier":
            return self._var(text_of(node), resolver.scopes.of(node)) or Text((text_of(node),))
        if kind in CALLS:
            return self._invoke(node)
        if type_ := literal_type(node) if kind != "instanceof_expression" else None:
            return Text((text_of(node),), type_)
        if kind == "lambda_expression":
            return self._function(node)
        if kind == "method_reference":
            return Reference(resolver.method_of(node), text_of(node.children[-1]), self._target(parts(node)[0]))
        if kind == "field_access":
            name = text_of(node.child_by_field_name("field"))
            return Text((self._target(parts(node)[0]), f".{name}"), resolver.type_of(node))
        if kind == "switch_expression":
            return Text((self._switch(node),), resolver.type_of(node), primary=False)
        return Text(self._pieces(node), resolver.type_of(node), primary=kind not in _OPERATORS)

    def _pieces(self, node: Node) -> tuple[str | Type | Expr, ...]:
        """The node's own text, around its operands and type names."""
        data, done = self._resolver.file.source.data, node.start_byte
        pieces: list[str | Type | Expr] = []
        for child in node.named_children:
            pieces.append(_LINE_BREAK.sub(" ", data[done : child.start_byte].decode(errors="replace")))
            done = child.end_byte
            if child.type.endswith(("_type", "type_identifier")):
                pieces.append(self._resolver.type_named(child))
            elif node.type == "instanceof_expression" and child == node.child_by_field_name("name"):
                pieces.append(self._declared(node))
            elif child.type not in COMMENTS:
                pieces.append(self._expr(child))
        pieces.append(_LINE_BREAK.sub(" ", data[done : node.end_byte].decode(errors="replace")))
        return tuple(piece for piece in pieces if piece != "")

    def _target(self, node: Node) -> Expr | Type:
        type_, is_type = self._resolver.qualifier(node)
        return type_ if is_type else self._expr(node)

    def _invoke(self, node: Node) -> Invoke:
        resolver, field = self._resolver, node.child_by_field_name
        type_ = resolver.type_of(node)
        target: Expr | Type | None
        if node.type == "method_invocation":
            receiver = field("object")
            name, target = name_of(node), self._target(receiver) if receiver else None
        else:
            name, target = CONSTRUCTOR, resolver.type_named(field("type"))
        args = tuple(map(self._expr, parts(field("arguments"))))
        type_args = tuple(map(resolver.type_named, parts(field("type_arguments"))))
        return Invoke(resolver.method_of(node), name, target, args, type_, type_args)

    def _function(self, node: Node) -> Function:
        body = node.child_by_field_name("body")
        scope = self._resolver.scopes.of(body or node)
        params = tuple(self._var(name, scope) or Var(name, UNKNOWN) for name in lambda_names(node))
        return Function(params, self._block(body) if body and body.type == "block" else self._expr(body))
