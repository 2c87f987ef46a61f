"""`equals` and `hashCode`. Where one of them is written already, the other agrees with it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.lpn.methods import body_of
from limner.engine.implement.members.value_fields import Part, State, chained, is_nested_array
from limner.engine.implement.sources import RULES, Candidate, Tools
from limner.engine.implement.stub import Stub
from limner.engine.java.generics import box
from limner.engine.java.types import ENUM, FINAL

ROUND = RULES
_CHANCE = 0.95
_OBJECTS_SINCE, _PATTERNS_SINCE = 7, 16
_VOCABULARY = "hash code equals"
# What is equal by anything else, such as `equalsIgnoreCase`, may have two hash codes.
_EXACT = re.compile(r"[=!]=|.*\.(?:equals?|deepEquals|append|\w+To\w+Bits)|[A-Z]\w+\.compare")


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    write = {"equals(Object)": _equals, "hashCode()": _hash_code}.get(stub.signature)
    if write and stub.release >= _OBJECTS_SINCE and (state := State(stub)).is_known and (code := write(stub, state)):
        yield Candidate(code, _CHANCE, f"{stub.name}. {stub.description.prose}")


def _chosen(stub: Stub, state: State) -> tuple[list[Part], bool]:
    """The parts, and whether the superclass has its say. No parts, if the Javadoc is not understood."""
    prose = re.sub(r"(?i)hash ?code value", "", stub.description.prose)
    named = state.named_in(prose)
    chosen = named or state.value(stub.name)
    if not state.understands(prose, _VOCABULARY, named) or not all(part.read for part in chosen):
        return [], False
    return chosen, not named and state.parent_has(stub.name)


def _equals(stub: Stub, state: State) -> str | None:
    chosen, asks_parent = _chosen(stub, state)
    deep = {part for part in chosen if is_nested_array(part.type)}
    if (hashing := state.written("hashCode")) and not re.fullmatch(r"return \d+;", body_of(hashing)):
        uses = state.uses_in(hashing)
        by_identity = any(part.type.dims and not any("Arrays." in use for use in uses[part]) for part in uses)
        is_named = bool(state.named_in(stub.description.prose))
        if not chosen or by_identity or state.calls_helpers(hashing) or (is_named and not uses.keys() <= set(chosen)):
            return None
        chosen, asks_parent = chosen if is_named else list(uses), "super.hashCode" in body_of(hashing)
        deep = {part for part in chosen if "Arrays.deepHashCode" in uses.get(part, ())}
    if not chosen:
        return None

    given, other = stub.parameters[0], state.unused_name("other", "that")
    generics = stub.this.args
    type_ = stub.owner + (f"<{', '.join('?' * len(generics))}>" if generics else "")
    cast = [f"{type_} {other} = ({type_}) {given};"]
    if not state.flags & FINAL:
        is_stranger = f"{given} == null || getClass() != {given}.getClass()"
    elif stub.release >= _PATTERNS_SINCE:
        is_stranger, cast = f"!({given} instanceof {type_} {other})", []
    else:
        is_stranger = f"!({given} instanceof {stub.owner})"
    tests = [f"super.equals({given})"] * asks_parent
    tests += [_same(stub, part, state.spelled(part), f"{other}.{part.read}", part in deep) for part in chosen]
    guards = [f"if (this == {given}) {{\n    return true;\n}}", f"if ({is_stranger}) {{\n    return false;\n}}"]
    return "\n".join([*guards, *cast, chained("return ", "&&", tests)])


def _same(stub: Stub, part: Part, ours: str, theirs: str, is_deep: bool) -> str:
    if part.type.dims:
        return f"java.util.Arrays.{'deepEquals' if is_deep else 'equals'}({ours}, {theirs})"
    if _is_floating(part):
        return f"{box(part.type).simple_name}.compare({ours}, {theirs}) == 0"
    info = stub.resolver.index.find(part.type.name)
    if part.type.is_primitive or (info and info.flags & ENUM):
        return f"{ours} == {theirs}"
    return f"java.util.Objects.equals({ours}, {theirs})"


def _hash_code(stub: Stub, state: State) -> str | None:
    chosen, asks_parent = _chosen(stub, state)
    uses: dict[Part, set[str]] = {}
    if chosen and (comparing := state.written("equals", "Object")):
        uses = state.uses_in(comparing)
        named = state.named_in(re.sub(r"(?i)hash ?code value", "", stub.description.prose))
        exact = [part for part in uses if all(map(_EXACT.fullmatch, uses[part]))]
        chosen = [part for part in exact if not named or part in named]
        asks_parent = state.parent_has("hashCode") and "super.equals" in body_of(comparing)
    if not chosen:
        return None
    operands = ["super.hashCode()"] * asks_parent + [_hashed(state, part, uses.get(part, set())) for part in chosen]
    if len(operands) == 1 and chosen[0].type.dims:
        return f"return {operands[0]};"
    flat = f"return java.util.Objects.hash({', '.join(operands)});"
    return (
        flat if len(flat) <= 100 else "return java.util.Objects.hash(\n        " + ",\n        ".join(operands) + ");"
    )


def _hashed(state: State, part: Part, uses: set[str]) -> str:
    value = state.spelled(part)
    if part.type.dims:
        is_deep = is_nested_array(part.type) or ("Arrays.deepEquals" in uses)
        return f"java.util.Arrays.{'deepHashCode' if is_deep else 'hashCode'}({value})"
    # `==` takes -0.0 for 0.0, and their hash codes differ.
    return f"{value} == 0 ? 0 : {value}" if _is_floating(part) and uses & {"==", "!="} else value


def _is_floating(part: Part) -> bool:
    return part.type.is_primitive and part.type.name in ("float", "double")
