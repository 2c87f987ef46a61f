"""Programs: typed calls with their data flow. Code is abstracted into one, and a sketch is concretised into one.

Nesting is bounded when a program is made, so the walks here may recurse.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias, TypeVar, cast

from limner.engine.java.types import UNKNOWN, Method, Type


@dataclass(frozen=True, eq=False, slots=True)
class Var:
    """An input exists before the program runs and keeps its name; for any other variable the name is only a wish."""

    name: str
    type: Type
    is_input: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class Invoke:
    """`target` is the receiver, or the class of a static call or a `new`. `method` is None when it is not known."""

    method: Method | None
    name: str
    target: Expr | Type | None
    args: tuple[Expr, ...]
    type: Type
    type_args: tuple[Type, ...] = ()


@dataclass(frozen=True, slots=True)
class Text:
    """A literal, a constant or an operator. Unless it is `primary`, it needs brackets inside another operator."""

    parts: tuple[str | Type | Expr | Let | Block, ...]
    type: Type = UNKNOWN
    primary: bool = True


@dataclass(frozen=True, slots=True)
class Function:
    params: tuple[Var, ...]
    body: Expr | Block
    type: Type = UNKNOWN


@dataclass(frozen=True, slots=True)
class Reference:
    method: Method | None
    name: str
    target: Expr | Type
    type: Type = UNKNOWN


@dataclass(frozen=True, slots=True)
class Let:
    var: Var
    value: Expr | None = None
    note: str = ""


@dataclass(frozen=True, slots=True)
class Do:
    value: Expr


@dataclass(frozen=True, slots=True)
class Return:
    value: Expr | None


@dataclass(frozen=True, slots=True)
class Note:
    text: str


@dataclass(frozen=True, slots=True)
class If:
    condition: Expr
    then: Block
    otherwise: Block = ()


@dataclass(frozen=True, slots=True)
class Repeat:
    """Any loop: `head` is the text inside the brackets after `keyword`. In a `for` loop it is evaluated first."""

    keyword: str
    head: Expr
    body: Block


@dataclass(frozen=True, slots=True)
class Handler:
    var: Var
    types: tuple[Type, ...]
    body: Block


@dataclass(frozen=True, slots=True)
class Attempt:
    resources: tuple[Let | Do, ...]
    body: Block
    handlers: tuple[Handler, ...] = ()
    cleanup: Block = ()


Expr: TypeAlias = Var | Invoke | Text | Function | Reference
Statement: TypeAlias = Let | Do | Return | Note | If | Repeat | Attempt
Block: TypeAlias = tuple[Statement, ...]
_Tree = TypeVar("_Tree")


@dataclass(frozen=True, slots=True)
class Program:
    inputs: tuple[Var, ...]
    body: Block
    result: Type


def literal(text: str, type_: Type) -> Text:
    return Text((text,), type_, primary=not text.startswith("-"))


def assignment(var: Var, value: Expr) -> Text:
    return Text((var, " = ", value), var.type, primary=False)


def assigned_by(node: object) -> tuple[Var, Expr] | None:
    """The variable that a declaration or a plain assignment gives a value, and that value."""
    match node:
        case Let(var, value) if value is not None:
            return var, value
        case Text((Var() as var, " = ", Var() | Invoke() | Text() as value)):
            return var, value
    return None


_BRANCHES: dict[type, list[str]] = {
    kind: [field.name for field in fields(kind) if field.name not in ("method", "name", "primary", "note")]
    for kind in (Invoke, Text, Function, Reference, Let, Do, Return, If, Repeat, Handler, Attempt)
}


def _is_leaf(node: object) -> bool:
    return node is None or isinstance(node, (str, Type, Var, Note))


def inside(node: Any) -> Iterator[Any]:
    """Every node of a tree in the order of evaluation: operands before what uses them."""
    if type(node) is tuple:
        for item in node:
            yield from inside(item)
        return
    if not _is_leaf(node):
        for name in _BRANCHES[type(node)]:
            yield from inside(getattr(node, name))
    yield node


def invokes(node: object) -> list[Invoke]:
    return [found for found in inside(node) if isinstance(found, Invoke)]


def uses(node: object, var: Var) -> int:
    """How often a variable is named, its declaration included."""
    return sum(found is var for found in inside(node))


def rewrite(node: _Tree, change: Callable[[Any], Any]) -> _Tree:
    """A copy with `change` applied to every node, leaves first."""
    if type(node) is tuple:
        return cast(_Tree, tuple(rewrite(item, change) for item in cast(tuple[Any, ...], node)))
    if _is_leaf(node):
        return change(node)
    inner = {name: rewrite(getattr(node, name), change) for name in _BRANCHES[type(node)]}
    return change(replace(node, **inner))  # type: ignore[type-var]


def put(node: _Tree, values: Mapping[Var, Expr]) -> _Tree:
    return rewrite(node, lambda found: values.get(found, found) if isinstance(found, Var) else found)
