"""How a program ends at its place: what it returns or leaves in a variable."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from limner.engine.java.types import OBJECT, VOID, Type
from limner.engine.sketch.concretise.context import Concrete, Context
from limner.engine.sketch.concretise.conversions import RESULT, Conversions
from limner.engine.sketch.concretise.holes import zero_of
from limner.engine.sketch.emit.naming import name_for, unused_name
from limner.engine.sketch.emit.tidy import names_in
from limner.engine.sketch.program import (
    Attempt,
    Block,
    Do,
    Expr,
    Function,
    If,
    Let,
    Note,
    Program,
    Repeat,
    Return,
    Statement,
    Text,
    Var,
    assignment,
    inside,
    put,
)

_CHANGED_INPUT = 0.3
_UNFINISHED = 3.0


def with_wanted_result(concrete: Concrete, context: Context, conversions: Conversions) -> Concrete:
    """Make the program return what the place wants, where that can be done, and add what it costs."""
    program, wanted = concrete.program, context.wanted
    if wanted == VOID:
        return concrete
    stand_in = Var("", program.result)
    if program.result != VOID and (
        fit := conversions.fit(context.index, stand_in, wanted, {}, frozenset(), hole=RESULT)
    ):
        body = _each_return(program.body, lambda value: (Return(put(fit.value, {stand_in: value})),))
        return Concrete(Program((), body, wanted), concrete.cost + fit.cost, concrete.used)
    changed = [o.value for o in concrete.used if not o.is_literal and context.index.assignable(o.value.type, wanted)]
    if program.result == VOID and changed and not _returns(program.body) and _is_mutable(wanted):
        first = next((node for node in inside(program.body) if node in changed), changed[0])
        body = (*program.body, Return(first))
        return Concrete(Program((), body, wanted), concrete.cost + _CHANGED_INPUT, concrete.used)
    return concrete._replace(cost=concrete.cost + _UNFINISHED)


def unfinished_return(wanted: Type) -> Block:
    """`wanted` is void for a type that is not known."""
    return Note("TODO: return the result"), Return(zero_of(OBJECT if wanted == VOID else wanted))


def without_returns(program: Program, name: str | None = None, target: Var | None = None) -> Block | None:
    """The result goes to `target`, or to a new variable. None when the program returns from the middle."""
    body, returns = program.body, _returns(program.body)
    if len(returns) != _tail_returns(body):
        return None
    if not returns or (value := returns[-1].value) is None:
        return _each_return(body, lambda _: ()) if returns else body
    if target is not None:
        return _each_return(body, lambda value: (Do(assignment(target, value)),))
    is_single = len(returns) == 1 and isinstance(body[-1], Return)
    if is_single and isinstance(value, Var) and not value.is_input:
        return put(body[:-1], {value: Var(name, value.type)}) if name else body[:-1]
    var = Var(name or unused_name(name_for(value, program.result), names_in(body), "result"), program.result)
    if is_single:
        return (*body[:-1], Let(var, value))
    assigning = _each_return(body, lambda value: (Do(assignment(var, value)),))
    return (*assigning[:-1], Let(var), assigning[-1])


def _is_mutable(type_: Type) -> bool:
    is_value = type_.is_primitive or type_.name.startswith(("java.lang.", "java.time.", "java.math."))
    return bool(type_.dims) or type_.name.endswith("Builder") or not is_value


def _returns(body: Block) -> list[Return]:
    nodes = list(inside(body))
    in_lambdas = {id(node) for function in nodes if isinstance(function, Function) for node in inside(function.body)}
    return [node for node in nodes if isinstance(node, Return) and id(node) not in in_lambdas]


def _tail_returns(body: Block) -> int:
    match body[-1] if body else None:
        case Return():
            return 1
        case If(_, then, otherwise) if otherwise:
            return _tail_returns(then) + _tail_returns(otherwise)
        case Attempt(_, inner, handlers):
            return _tail_returns(inner) + sum(_tail_returns(handler.body) for handler in handlers)
    return 0


def _each_return(body: Block, change: Callable[[Expr], Block]) -> Block:
    """Replace the program's own returns; those of its lambdas stay."""

    def replaced(statement: Statement) -> Block:
        match statement:
            case Return(value):
                return change(value or Text(()))
            case If(condition, then, otherwise):
                return (If(condition, _each_return(then, change), _each_return(otherwise, change)),)
            case Repeat():
                return (replace(statement, body=_each_return(statement.body, change)),)
            case Attempt():
                handlers = tuple(replace(h, body=_each_return(h.body, change)) for h in statement.handlers)
                return (replace(statement, body=_each_return(statement.body, change), handlers=handlers),)
        return (statement,)

    return tuple(new for statement in body for new in replaced(statement))
