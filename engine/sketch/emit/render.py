"""From a program to lines of Java."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set

from limner.engine.java.types import CLASS, CONSTRUCTOR, EXTENDS, PRIMITIVE, SUPER, VARIABLE, WILDCARD, Type
from limner.engine.sketch.emit.naming import name_for_type, unused_name
from limner.engine.sketch.program import (
    Attempt,
    Block,
    Do,
    Function,
    If,
    Invoke,
    Let,
    Note,
    Reference,
    Repeat,
    Return,
    Statement,
    Text,
    Var,
    inside,
)


def render(body: Block, taken: Set[str], class_name: Callable[[str], str] = str, unit: str = "    ") -> list[str]:
    """Lines without their common indent. `taken` names are not declared; `class_name` spells a canonical name."""
    return _Renderer(body, class_name, taken, unit).block(body)


def spell_type(type_: Type, class_name: Callable[[str], str]) -> str:
    if type_.kind in (EXTENDS, SUPER):
        direction = "extends" if type_.kind == EXTENDS else "super"
        return "?" if type_ == WILDCARD else f"? {direction} {spell_type(type_.args[0], class_name)}"
    if type_.kind != CLASS:
        return (type_.name if type_.kind in (PRIMITIVE, VARIABLE) else "var") + "[]" * type_.dims
    args = ", ".join(spell_type(arg, class_name) for arg in type_.args)
    return class_name(type_.name) + (f"<{args}>" if args else "") + "[]" * type_.dims


class _Renderer:
    def __init__(self, body: Block, class_name: Callable[[str], str], taken: Set[str], unit: str) -> None:
        self._class_name = class_name
        self._unit = unit
        # Variables that wish for one name never share a scope, so they can share its stand-in too.
        wishes = {node.name: node.type for node in inside(body) if isinstance(node, Var) and not node.is_input}
        self._names: dict[str, str] = {}
        for wish, type_ in wishes.items():
            busy = {*taken, *self._names.values(), *(wishes.keys() - {wish})}
            self._names[wish] = unused_name(wish, busy, "error" if wish == "e" else name_for_type(type_))

    def block(self, body: Block) -> list[str]:
        return [line for statement in body for piece in self._statement(statement) for line in piece.split("\n")]

    def _nested(self, body: Block) -> list[str]:
        return [self._unit + line for line in self.block(body)]

    def _statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Let():
                yield f"{self._declaration(statement)};" + (f" // {statement.note}" if statement.note else "")
            case Do(value):
                yield f"{self._expr(value)};"
            case Return(value):
                yield f"return {self._expr(value)};" if value else "return;"
            case Note(text):
                yield f"// {text}"
            case Repeat(keyword, head, body):
                yield from (f"{keyword} ({self._expr(head)}) {{", *self._nested(body), "}")
            case If():
                yield from self._branches(statement)
            case Attempt():
                yield from self._attempt(statement)

    def _branches(self, statement: If) -> Iterator[str]:
        yield from (f"if ({self._expr(statement.condition)}) {{", *self._nested(statement.then))
        rest = statement.otherwise
        while len(rest) == 1 and isinstance(branch := rest[0], If):
            yield from (f"}} else if ({self._expr(branch.condition)}) {{", *self._nested(branch.then))
            rest = branch.otherwise
        yield from ("} else {", *self._nested(rest), "}") if rest else ("}",)

    def _attempt(self, statement: Attempt) -> Iterator[str]:
        resources = [self._declaration(r) if isinstance(r, Let) else self._expr(r.value) for r in statement.resources]
        yield f"try ({(';' + chr(10) + self._unit * 2).join(resources)}) {{" if resources else "try {"
        yield from self._nested(statement.body)
        for handler in statement.handlers:
            caught = " | ".join(map(self._expr, handler.types))
            yield from (f"}} catch ({caught} {self._expr(handler.var)}) {{", *self._nested(handler.body))
        if statement.cleanup:
            yield from ("} finally {", *self._nested(statement.cleanup))
        yield "}"

    def _declaration(self, let: Let) -> str:
        head = f"{self._expr(let.var.type)} {self._expr(let.var)}"
        return f"{head} = {self._expr(let.value)}" if let.value else head

    def _operand(self, node: object) -> str:
        needs_brackets = isinstance(node, Function) or (isinstance(node, Text) and not node.primary)
        return f"({self._expr(node)})" if needs_brackets else self._expr(node)

    def _expr(self, node: object) -> str:
        match node:
            case str():
                return node
            case Type():
                return spell_type(node, self._class_name)
            case Var():
                return node.name if node.is_input else self._names[node.name]
            case Let():
                return self._declaration(node)
            case Text((only,)):
                return self._expr(only)
            case Text():
                return "".join(self._expr(part) for part in node.parts)
            case Reference():
                return f"{self._operand(node.target)}::{node.name}"
            case Function(params, body):
                names = ", ".join(map(self._expr, params))
                head = names if len(params) == 1 else f"({names})"
                text = "\n".join(("{", *self._nested(body), "}")) if isinstance(body, tuple) else self._expr(body)
                return f"{head} -> {text}"
            case Invoke():
                return self._invoke(node)
        return ""

    def _invoke(self, call: Invoke) -> str:
        args = ", ".join(map(self._expr, call.args))
        if call.name == CONSTRUCTOR and isinstance(call.target, Type):
            diamond = call.method is not None and bool(call.method.type_params and call.method.returns.args)
            return f"new {self._expr(Type(call.target.name)) + '<>' if diamond else self._expr(call.target)}({args})"
        if call.target is None:
            return f"{call.name}({args})"
        type_args = f"<{', '.join(map(self._expr, call.type_args))}>" if call.type_args else ""
        return f"{self._operand(call.target)}.{type_args}{call.name}({args})"
