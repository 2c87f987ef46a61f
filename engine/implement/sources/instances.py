"""New objects from the fields of old ones: copies, `withX` on what cannot change, `of` and `build`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.implement.members.arguments import Value, constructor_calls
from limner.engine.implement.members.value_fields import Part, State, fresh_collection
from limner.engine.implement.names import bare
from limner.engine.implement.sources import RULES, Candidate, Tools
from limner.engine.implement.stub import Stub
from limner.engine.java.types import CONSTRUCTOR, OBJECT, RECORD

ROUND = RULES
_CHANCE = 0.9
_COPYING = "copy constructor. create make construct new instance from same identical existing"
_SHIELDING = "copy snapshot defensive shallow unmodifiable immutable read only view list set map array"
_COPY = re.compile(r"(?i)(?<!not a )\b(?:copy|snapshot|immutable)\b")
_UNMODIFIABLE = re.compile(r"(?i)\b(?:unmodifiable|immutable|read-only)\b")
_REPLACING = "new instance different changed replaced given"


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    state, code, explains = State(stub), None, f"{stub.name} {_COPYING}"
    told = f"{stub.description.summary} {stub.description.result}"
    is_own_kind = stub.returns.name == stub.this.name and not stub.returns.dims
    if stub.signature == f"{stub.owner}({stub.owner})" and state.is_known:
        # A node that is made from its parent copies nothing.
        if not any(part.type.name == stub.this.name for part in state.own) or "copy" in stub.asked.lower():
            code = _copy_constructor(stub, state)
    elif is_own_kind and re.match(r"with[A-Z]|copy$", stub.name) and state.is_known:
        code, explains = _changed_copy(stub, state), f"{explains} {_REPLACING}"
    elif is_own_kind and stub.scope.static and stub.name in ("of", "create", "newInstance"):
        values = {name: Value(name, type_) for name, type_ in stub.parameter_types.items()}
        code = _creation(stub, values) if len(values) == len(state.own) else None
    elif stub.signature == "build()" and not stub.scope.static:
        values = {part.name: Value(part.name, part.type) for part in state.own}
        code = _creation(stub, values) or _creation(stub, {"builder": Value("this", stub.this)})
    elif not stub.parameters and (_COPY.search(told) or _UNMODIFIABLE.search(told)):
        code, explains = _shielded(stub, state, told), _SHIELDING
    if code:
        yield Candidate(code, _CHANCE, explains)


def _creation(stub: Stub, values: dict[str, Value]) -> str | None:
    """By a constructor that takes all the values."""
    calls = (call for call in constructor_calls(stub, stub.returns, values) if len(call) == len(values))
    if (call := next(calls, None)) is None:
        return None
    arguments = ", ".join(values[name].code for name in call)
    return f"return new {stub.returns.name}{'<>' * bool(stub.returns.args)}({arguments});"


def _shielded(stub: Stub, state: State, told: str) -> str | None:
    """A getter of a collection or an array, whose Javadoc asks for a copy or for a view that cannot be changed."""
    part = next((one for one in state.own if bare(one.name) == bare(stub.name.removeprefix("get"))), None)
    if part is None or not _is_container(part) or not state.understands(stub.description.summary, _SHIELDING, [part]):
        return None
    value = _copied(part._replace(is_nullable=False), part.name) if _COPY.search(told) else part.name
    if _UNMODIFIABLE.search(told):
        value = f"java.util.Collections.unmodifiable{stub.returns.simple_name}({value})"
    return f"return {value};"


def _changed_copy(stub: Stub, state: State) -> str | None:
    parts = [*state.inherited, *state.own]
    if not all(part.read for part in parts) or (stub.parameters and not all(map(state.is_fixed, state.own))):
        return None
    if not stub.parameters:
        copier = _creation(stub, {"other": Value("this", stub.this)}) if stub.name == "copy" else None
        if copier or stub.name != "copy" or any(map(_is_container, parts)):
            return copier
    values = {part.name: Value(state.spelled(part), part.type) for part in parts}
    named = re.split(r"And(?=[A-Z])", stub.name.removeprefix("with")) if stub.parameters else []
    if len(named) != len(stub.parameters):
        named = stub.parameters
    for wish, (parameter, type_) in zip(named, stub.parameter_types.items()):
        field = next((part.name for part in parts if bare(part.name) == bare(wish)), None)
        if field is None:
            return None
        values[field] = Value(parameter, type_)
    return _creation(stub, values)


def _copy_constructor(stub: Stub, state: State) -> str | None:
    other = stub.parameters[0]
    if state.flags & RECORD:
        return f"this({', '.join(f'{other}.{part.name}' for part in state.own)});"
    lines = _copied_by_parent(stub, state, other)
    if lines is None:
        return None
    for part in state.own:
        theirs = f"{other}.{part.name}"
        if state.is_transient(part) and (state.is_initialised(part) or not state.is_fixed(part)):
            continue
        if not (state.is_fixed(part) and state.is_initialised(part)):
            lines.append(f"this.{part.name} = {_copied(part, theirs)};")
        elif fresh_collection(part.type):
            lines.append(f"this.{part.name}.{'putAll' if 'Map' in part.type.simple_name else 'addAll'}({theirs});")
        elif part.type.dims == 1:
            lines.append(f"System.arraycopy({theirs}, 0, this.{part.name}, 0, {theirs}.length);")
        elif not (part.type.is_primitive or part.type.simple_name in ("String", "Object", "Logger", "Log")):
            return None  # an object of its own, whose state there is no known way to copy
    return "\n".join(lines)


def _copied_by_parent(stub: Stub, state: State, other: str) -> list[str] | None:
    parent = stub.resolver.superclass(stub.this)
    if parent == OBJECT:
        return []
    for method in stub.resolver.index.methods_of(parent, CONSTRUCTOR):
        if [type_.name for type_ in method.params] == [parent.name]:
            return [f"super({other});"]
    if parent.name.startswith("java.") or not all(part.read for part in state.inherited):
        return None
    values = {part.name: Value(_copied(part, f"{other}.{part.read}"), part.type) for part in state.inherited}
    call = next((call for call in constructor_calls(stub, parent, values) if len(call) == len(values)), None)
    return None if call is None else [f"super({', '.join(values[name].code for name in call)});"] * bool(call)


def _copied(part: Part, theirs: str) -> str:
    """An array or a collection is copied, so that a change to one object does not show in the other."""
    if not _is_container(part):
        return theirs
    copy = f"{theirs}.clone()" if part.type.dims else f"new {fresh_collection(part.type, ordered=True)}<>({theirs})"
    return f"{theirs} == null ? null : {copy}" if part.is_nullable else copy


def _is_container(part: Part) -> bool:
    return bool(part.type.dims or fresh_collection(part.type))
