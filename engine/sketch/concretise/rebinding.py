"""Concretisation of a sketch whose data flow is known: the search is for its inputs alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.generics import erase, settle, substitute, unbox
from limner.engine.java.resolve.overloads import Bindings, infer
from limner.engine.java.types import VOID, Type
from limner.engine.sketch.concretise.context import Concrete, Context, Offer
from limner.engine.sketch.concretise.conversions import Conversions, fit_directly, freed
from limner.engine.sketch.concretise.holes import Hole, Option, offered, placeholder
from limner.engine.sketch.emit.naming import unused_name
from limner.engine.sketch.emit.tidy import inline_into, names_in
from limner.engine.sketch.program import Expr, Invoke, Let, Program, Text, Var, inside, literal, put, rewrite, uses

_BEAM = 6
_USUAL_VALUE = 0.5
_LOOSER_TYPE = 0.15
_TWO_ROLES = 1.2  # one value for two inputs is less likely than a value that is still to come
_WANTED_VARIABLE = 1.0
_CHANGES = ("=", "+=", "-=", "*=", "/=", "%=", "++", "--", ">>=", ">>>=", "<<=", "&=", "|=", "^=")
_COLLECTION = "java.util.Collection"


class _State(NamedTuple):
    cost: float
    bindings: Bindings
    chosen: tuple[Option, ...]

    @property
    def used(self) -> list[Offer]:
        return [option.offer for option in self.chosen if option.offer]


def rebind(
    program: Program, defaults: Mapping[str, str], context: Context, conversions: Conversions, most: int = 2
) -> list[Concrete]:
    """The cheapest ways to run `program` on what the place offers."""
    states = [_State(context.regret(()), {}, ())]
    for var in program.inputs:
        hole = Hole(freed(var.type), var.name, copying=program.result != VOID or not _is_container(var.type))
        loose = _loosened(context.index, program, var)
        grown = [
            _State(state.cost + option.cost, option.bindings, (*state.chosen, option))
            for state in states
            for option in _options(hole, loose, defaults.get(var.name), state, context, conversions)
        ]
        if var is program.inputs[0] and program.result != VOID:
            # In "pad the number to 6 digits", what is worked on is the variable. Even without one, it is not the 6.
            if any(_is_subject(state.chosen[0]) for state in grown):
                grown = [state for state in grown if not any(offer.is_literal for offer in state.used)]
            elif len(program.inputs) > 1:
                grown = [state for state in grown if not any(map(_is_target, state.used))]
        states = sorted(grown, key=lambda state: state.cost)[:_BEAM]
    return [Concrete(_filled(program, s, context), s.cost, frozenset(s.used)) for s in states[:most]]


def _is_subject(option: Option) -> bool:
    """Whether it is a variable that the hint names, or that nothing else reads."""
    return option.offer is not None and not option.offer.is_literal and option.offer.regret >= _WANTED_VARIABLE


def _is_target(offer: Offer) -> bool:
    return offer.is_literal and offer.value.type.is_primitive and "to" in offer.words


def _options(
    hole: Hole, loose: Type | None, default: str | None, state: _State, context: Context, conversions: Conversions
) -> Iterator[Option]:
    options = list(offered(context, conversions, hole, state.bindings, state.used))
    if loose is not None:
        wider = offered(context, conversions, hole._replace(type=loose), state.bindings, state.used)
        options += [option._replace(cost=option.cost + _LOOSER_TYPE) for option in wider]
    best: dict[Offer | None, Option] = {}
    for option in sorted(options, key=lambda option: option.cost):
        best.setdefault(option.offer, option._replace(cost=option.cost + _TWO_ROLES * (option.offer in state.used)))
    yield from best.values()
    if default is None:
        yield placeholder(hole, state.bindings, hole.name)
    else:
        yield Option(_usual(default, hole.type), _USUAL_VALUE, state.bindings)


def _usual(default: str, type_: Type) -> Text:
    """A default is a literal, or a static member of its own class, which needs that class's import."""
    member = default.removeprefix(f"{type_.simple_name}.")
    return literal(default, type_) if member == default else Text((erase(type_), f".{member}"), type_)


def _is_container(type_: Type) -> bool:
    return bool(type_.dims) or type_.name.startswith("java.util.") or type_.name.endswith("Builder")


def _loosened(index: TypeIndex, program: Program, var: Var) -> Type | None:
    """`Collection`, for a list or set of which the program asks no more than that."""
    view = index.supertypes(var.type).get(_COLLECTION)
    if view is None or var.type.name == _COLLECTION:
        return None
    fitting = 0
    for node in inside(program.body):
        if isinstance(node, Invoke) and node.method:
            fitting += node.target is var and any(
                len(method.params) == len(node.args) and node.name != "remove"
                for method in index.methods_of(view, node.name)
            )
            pairs = zip(node.args, node.method.params)
            fitting += sum(arg is var and index.assignable(view, erase(formal)) for arg, formal in pairs)
        elif isinstance(node, Text):
            fitting += node.parts[-2:] == (" : ", var) and isinstance(node.parts[0], Let)
    return freed(view) if fitting == uses(program.body, var) else None


def _filled(program: Program, state: _State, context: Context) -> Program:
    bindings = dict(state.bindings)
    infer(context.index, freed(program.result), context.wanted, bindings, weak=True)
    renewed: dict[Var, Var] = {}

    def retype(node: Any) -> Any:
        if isinstance(node, Var) and not node.is_input:
            return renewed.setdefault(node, Var(node.name, retype(node.type)))
        return settle(freed(node), bindings) if isinstance(node, Type) else node

    body = rewrite(program.body, retype)
    values: dict[Var, Expr] = {}
    setup: list[Let] = []
    for var, option in zip(program.inputs, state.chosen):
        value = _widened(option.value, var, body)
        if option.setup:
            setup.append(option.setup)
        elif _is_changed(var, body) or any(isinstance(node, Invoke) for node in inside(value)):
            local = Var(unused_name(var.name, names_in(body) - {var.name}), _declared(value, var, bindings, context))
            setup.append(Let(local, value))
            value = local
        values[var] = value
    return Program((), inline_into(setup, put(body, values)), retype(program.result))


def _declared(value: Expr, var: Var, bindings: Bindings, context: Context) -> Type:
    own = substitute(freed(var.type), bindings)
    return settle(own, bindings) if fit_directly(context.index, value, own, bindings) else value.type


def _widened(value: Expr, var: Var, body: object) -> Expr:
    """An `int` standing in for a `long` or a `double` must not turn the arithmetic around it into an `int`'s."""
    if not var.type.is_primitive or unbox(value.type) == var.type:
        return value
    if not any(isinstance(node, Text) and not node.primary and var in node.parts for node in inside(body)):
        return value
    if isinstance(value, Text) and len(value.parts) == 1 and str(value.parts[0]).isdigit():
        return literal(f"{value.parts[0]}{'L' if var.type.name == 'long' else '.0'}", var.type)
    return Text(("(", var.type, ") ", value), var.type)


def _is_changed(var: Var, body: object) -> bool:
    return any(
        isinstance(node, Text)
        and len(node.parts) > 1
        and node.parts[0] is var
        and str(node.parts[1]).strip() in _CHANGES
        for node in inside(body)
    )
