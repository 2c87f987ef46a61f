"""Constructors that store their parameters, and pass to the superclass those that are its business."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.implement.members.arguments import Value, constructor_calls, fits
from limner.engine.implement.members.value_fields import Part, State, fresh_collection
from limner.engine.implement.names import bare, likeness
from limner.engine.implement.sources import PROJECT, Candidate, Tools
from limner.engine.implement.stub import Stub
from limner.engine.java.types import ENUM, OBJECT, RECORD

ROUND = PROJECT
_BY_TYPE = 0.7
_BESIDE_OTHERS = 0.7  # a longer constructor may be there to be called


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    if not stub.is_constructor:
        return
    state = State(stub)
    free = [part for part in state.own if not (state.is_fixed(part) and state.is_initialised(part))]
    stored: dict[str, Part] = {}
    for name in stub.parameters:
        if part := next((one for one in free if bare(one.name) == bare(name) and one not in stored.values()), None):
            stored[name] = part
    confidence = 1.0
    passed = _passed_on(stub, state, [name for name in stub.parameters if name not in stored])
    for name in [name for name in stub.parameters if name not in stored] if passed is None else ():
        if part := _only_home(stub, name, [part for part in free if part not in stored.values()]):
            stored[name], confidence = part, _BY_TYPE
            passed = _passed_on(stub, state, [name for name in stub.parameters if name not in stored])
    if passed is None:
        return
    statements = [f"super({','.join(passed)});"] * bool(passed)
    statements += [f"this.{stored[name].name}={name};" for name in stub.parameters if name in stored]
    for part in free:
        is_unset = part not in stored.values() and not state.is_initialised(part)
        if is_unset and (state.is_fixed(part) or not stub.parameters) and (made := fresh_collection(part.type)):
            statements.append(f"this.{part.name}=new {made}<>();")
    if statements:
        others = (one for one in stub.siblings if not one.fields.returns and not one.body.startswith("this("))
        has_others = any(len(one.fields.parameters) > len(stub.parameters) for one in others)
        yield Candidate("".join(statements), confidence * (_BESIDE_OTHERS if has_others else 1))


def _passed_on(stub: Stub, state: State, left: list[str]) -> list[str] | None:
    """The arguments of the shortest `super` call that takes all the parameters that are `left`."""
    parent = stub.resolver.superclass(stub.this)
    if parent == OBJECT or state.flags & (ENUM | RECORD):
        return None if left else []
    values = {name: Value(name, type_) for name, type_ in stub.parameter_types.items()}
    calls = [*constructor_calls(stub, parent, {name: values[name] for name in left if name in values})]
    calls += constructor_calls(stub, parent, values)
    return min((call for call in calls if set(left) <= set(call)), key=len, default=None)


def _only_home(stub: Stub, name: str, parts: list[Part]) -> Part | None:
    """The one field of a parameter's type, unless their names say that they are different things."""
    type_ = stub.parameter_types.get(name)
    homes = [part for part in parts if type_ and part.type.name == type_.name and fits(stub, type_, part.type)]
    is_plain = type_ and (type_.is_primitive or type_.name == "java.lang.String") and len(name) > 1
    homes = [part for part in homes if not is_plain or likeness(split_words(name), split_words(part.name))]
    return homes[0] if len(homes) == 1 else None
