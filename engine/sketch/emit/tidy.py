"""Rewrites that make a program read as a person would write it: chains for temporaries, and closed resources."""

from __future__ import annotations

from collections.abc import Sequence
from string import digits

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.types import CONSTRUCTOR, STATIC
from limner.engine.sketch.emit.naming import unused_name
from limner.engine.sketch.program import (
    Attempt,
    Block,
    Do,
    Expr,
    Function,
    If,
    Invoke,
    Let,
    Repeat,
    Return,
    Statement,
    Text,
    Var,
    inside,
    invokes,
    put,
    uses,
)

_MOST_NESTED_CALLS = 3
_NOTHING_TO_CLOSE = (
    "java.io.String",
    "java.io.ByteArray",
    "java.io.CharArray",
    "java.util.concurrent.",
    "java.net.http.",
)
_OPENS = ("open", "new", "create", "prepare", "execute", "accept", "getInputStream", "getOutputStream", "getResource")


def names_in(node: object) -> set[str]:
    return {found.name for found in inside(node) if isinstance(found, Var)}


def inline_into(setup: Sequence[Let], body: Block) -> Block:
    """`setup` then `body`, without the temporaries that only the next statement uses. Marked locals come first."""
    for let in reversed([let for let in setup if not let.note]):
        body = _inlined(let, body) or (let, *body)
    return (*(let for let in setup if let.note), *body)


def tidied(index: TypeIndex, body: Block) -> Block:
    """For a program with one call in each statement."""
    done: Block = ()
    for statement in reversed(body):
        if isinstance(statement, If):
            statement = If(statement.condition, tidied(index, statement.then), tidied(index, statement.otherwise))
        elif isinstance(statement, Repeat):
            statement = Repeat(statement.keyword, statement.head, tidied(index, statement.body))
        if not isinstance(statement, Let) or statement.value is None or statement.note:
            done = (statement, *done)
        elif _opens_resource(index, statement.value, body):
            done = _closing(index, statement, done)
        else:
            done = _inlined(statement, done) or (statement, *done)
    return done


def renumbered(body: Block) -> Block:
    """`reader2` becomes `reader` once the first reader has been inlined."""
    renewed: dict[Var, Var] = {}
    for node in inside(body):
        if isinstance(node, Var) and not node.is_input and node not in renewed:
            taken = {var.name for var in renewed.values()}
            renewed[node] = Var(unused_name(node.name.rstrip(digits), taken), node.type)
    return put(body, renewed)


def _heading(statement: Statement) -> object:
    """The part of a statement that runs first, and exactly once."""
    match statement:
        case Let() | Do() | Return():
            return statement.value
        case If():
            return statement.condition
        case Attempt() if statement.resources:
            return statement.resources[0].value
        case Repeat("for", Text((_, " : ", source))):
            return source
    return None


def _inlined(let: Let, rest: Block) -> Block | None:
    if let.value is None or not rest or uses(rest, let.var) != 1:
        return None
    heading = _heading(rest[0])
    earlier = []
    for node in inside(heading):
        if node is let.var:
            break
        earlier.append(node)
    else:
        return None
    in_lambda = any(isinstance(node, Function) and uses(node, let.var) for node in inside(heading))
    if in_lambda or any(isinstance(node, Invoke) and _has_effect(node) for node in earlier):
        return None
    is_receiver = any(call.target is let.var for call in invokes(heading))
    if not is_receiver and heading is not let.var and len(invokes(let.value)) > _MOST_NESTED_CALLS:
        return None
    return (put(rest[0], {let.var: let.value}), *rest[1:])


def _has_effect(call: Invoke) -> bool:
    """Whether it might matter that this call runs before another one."""
    return call.method is None or not (call.method.flags & STATIC or call.name == CONSTRUCTOR or not call.args)


def _opens_resource(index: TypeIndex, value: Expr, body: Block) -> bool:
    if (
        not isinstance(value, Invoke)
        or value.method is None
        or not index.extends(value.type, "java.lang.AutoCloseable")
    ):
        return False
    if value.type.name.startswith("java.util.stream."):
        return value.method.owner == "java.nio.file.Files"
    if value.type.name.startswith(_NOTHING_TO_CLOSE) or _wraps_borrowed(index, value, body):
        return False
    return not value.method.needs_receiver or value.name.startswith(_OPENS)


def _wraps_borrowed(index: TypeIndex, value: Invoke, body: Block) -> bool:
    """Closing a wrapper would close the caller's own stream, or standard input."""
    made = {statement.var: statement.value for statement in body if isinstance(statement, Let)}
    for arg in value.args if value.name == CONSTRUCTOR else ():
        origin = made.get(arg) if isinstance(arg, Var) else None
        if index.extends(arg.type, "java.io.Closeable") and (
            not isinstance(origin, Invoke) or _wraps_borrowed(index, origin, body)
        ):
            return True
    return False


def _closing(index: TypeIndex, let: Let, rest: Block) -> Block:
    first = rest[0] if rest else None
    wrapper = _heading(first) if isinstance(first, (Attempt, Return)) else None
    is_wrapped = isinstance(wrapper, Invoke) and wrapper.name == CONSTRUCTOR and uses(wrapper, let.var)
    if (is_wrapped or wrapper is let.var) and (merged := _inlined(let, rest)):
        return merged
    if not rest or any(isinstance(node, Return) and _keeps_open(index, node.value, let.var) for node in inside(rest)):
        return (let, *rest)
    if isinstance(first, Attempt) and len(rest) == 1:
        return (Attempt((let, *first.resources), first.body),)
    return (Attempt((let,), rest),)


def _keeps_open(index: TypeIndex, result: Expr | None, resource: Var) -> bool:
    """A returned stream or reader is still to be read, so the caller closes it."""
    return result is not None and bool(uses(result, resource)) and index.extends(result.type, "java.lang.AutoCloseable")
