"""A value as the type that its place wants."""

from __future__ import annotations

import re
from decimal import Decimal

from limner.engine.generate.compose.code.flows import (
    COLLECTORS,
    as_flow,
    flow_in,
    function,
    listed,
    mapped,
    stream_code,
)
from limner.engine.generate.compose.code.kinds import (
    CHAR,
    DATE,
    DATE_TIME,
    DECIMAL,
    DOUBLE,
    ENTRY,
    LONG,
    TIME,
    ZONED,
    generic,
    held_by,
    is_number,
    is_whole,
)
from limner.engine.generate.compose.code.reductions import first, joined, total
from limner.engine.generate.compose.scene import Scene
from limner.engine.generate.compose.values import UNARY, Value, made
from limner.engine.java.generics import box, erase, unbox
from limner.engine.java.types import INT, NULL, OBJECT, STRING, VOID, Type

_NAMED_DECIMALS = {0: "ZERO", 1: "ONE", 10: "TEN"}
_COLLECTIONS = {"SortedSet": "TreeSet", "NavigableSet": "TreeSet", "Deque": "ArrayDeque", "Queue": "ArrayDeque"}


def number(amount: Decimal, spelled: str = "") -> Value:
    is_int = amount == amount.to_integral_value() and "." not in (spelled or str(amount))
    type_ = DOUBLE if not is_int else INT if abs(amount) < 2**31 else LONG
    code = (spelled if spelled.startswith("0x") else f"{amount:f}") + "L" * (type_ == LONG)
    return Value(code, type_, constant=amount, binding=UNARY * (amount < 0))


def decimal(value: Value) -> Value | None:
    if value.type == DECIMAL or not is_number(value.type):
        return value if value.type == DECIMAL else None
    code = f"{DECIMAL}.valueOf({value.code})"
    if isinstance(value.constant, Decimal) and value.type == DOUBLE:
        code = f'new {DECIMAL}("{value.constant:f}")'
    elif isinstance(value.constant, Decimal) and int(value.constant) in _NAMED_DECIMALS:
        code = f"{DECIMAL}.{_NAMED_DECIMALS[int(value.constant)]}"
    return made(code, DECIMAL, value, words=value.words, constant=value.constant)


def plain(scene: Scene, value: Value) -> Value:
    """What an optional holds, or a flow's list; any other value as it is."""
    if held := held_by(value.type):
        if value.reduction and value.reduction.operation == "average":
            return value.call("orElse(0)", held)
        is_modern = scene.reach.release >= 10
        taken = "orElseThrow()" if is_modern else "get()" if not held.is_primitive else f"getAs{held.name.title()}()"
        return value.call(taken, held).assuming("unwrapped")
    if value.flow and value.flow.stages:
        words = (*value.words[:-1], f"{value.words[-1]}s") if value.words else ()
        return made(listed(scene, value.flow), generic("List", value.flow.item.type), value, words=words)
    return value


def fit(scene: Scene, value: Value, wanted: Type) -> Value | None:
    index = scene.reach.index
    if value.type == VOID or (value.unit == "percent" and not value.amount):
        return None
    if not wanted.is_known or wanted == OBJECT:
        return value if held_by(value.type) and not value.reduction else plain(scene, value)
    if value.adapt and value.type != wanted and (adapted := value.adapt(wanted)):
        return adapted.after(value)
    if index.assignable(value.type, wanted) and not (
        unbox(value.type) == CHAR != unbox(wanted) and wanted.is_primitive
    ):
        return value
    if (held := held_by(wanted)) and wanted.args:
        return _as_optional(scene, value, held)
    if held_by(value.type):
        return fit(scene, plain(scene, value), wanted)
    if flow := as_flow(scene, value):
        return _collected(scene, flow, wanted)
    if is_number(value.type) and is_number(wanted):
        return _as_number(value, wanted)
    if value.type in (DATE_TIME, *ZONED) and wanted in (DATE, TIME):
        return value.call(f"to{wanted.simple_name}()", wanted).assuming("converted")
    if value.type == STRING and unbox(wanted) == CHAR and isinstance(value.constant, str) and len(value.constant) == 1:
        return made("'" + value.constant.replace("'", "\\'") + "'", CHAR, value)
    if wanted == STRING and scene.reach.is_enum(value.type):
        return value.call("name()", STRING).assuming("converted", "unusual")
    return None


def as_text(value: Value) -> Value:
    return value if value.type == STRING else made(f"String.valueOf({value.code})", STRING, value, words=value.words)


def _as_optional(scene: Scene, value: Value, held: Type) -> Value | None:
    if value.flow and value.flow.stages and scene.reach.index.assignable(value.flow.item.type, held):
        return first(value).assuming("first match")
    if held_by(value.type):
        return _entry_part(scene, value, held)
    if (reached := null_safe(scene, value)) and scene.reach.index.assignable(value.type, held):
        return reached.assuming("converted")
    if value.type == NULL or not (inner := fit(scene, value, held)):
        return None
    is_there = value.type.is_primitive or value.constant is not None or value.code.startswith("new ")
    code = f"java.util.Optional.{'of' if is_there else 'ofNullable'}({inner.code})"
    return made(code, generic("Optional", held), inner).assuming("converted")


def null_safe(scene: Scene, value: Value) -> Value | None:
    """A property as an optional, where its owner may itself be missing."""
    owner = value.topic
    if not owner or not (owner.entry or owner.topic) or not value.code.startswith(f"{owner.code}."):
        return None
    item = scene.item(owner.type, owner.words)
    getter = function(item, value._replace(code=item.code + value.code.removeprefix(owner.code)))
    code = f"java.util.Optional.ofNullable({owner.code}).map({getter})"
    return made(code, generic("Optional", value.type), value, words=value.words)


def _entry_part(scene: Scene, value: Value, wanted: Type) -> Value | None:
    """Of an optional entry, its key."""
    entry = held_by(value.type)
    if entry and entry.name == ENTRY and scene.reach.index.assignable(entry.args[0], wanted):
        return value.call(f"map({ENTRY}::getKey)", generic("Optional", entry.args[0])).assuming("converted")
    return None


def _as_number(value: Value, wanted: Type) -> Value | None:
    if wanted == DECIMAL:
        return decimal(value)
    given, target = unbox(value.type), unbox(wanted)
    if given == DECIMAL:
        return value.call("doubleValue()", DOUBLE).assuming("converted") if target == DOUBLE else None
    if not is_whole(given) and is_whole(target):
        return None
    if value.constant is not None and target in (LONG, DOUBLE):
        return value._replace(code=value.code + ("L" if target == LONG else ".0"), type=target)
    if not value.type.is_primitive:
        return value.call(f"{target.name}Value()", target)
    return made(f"({target.name}) {value.within(UNARY)}", target, value, binding=UNARY, words=value.words)


def _collected(scene: Scene, value: Value, wanted: Type) -> Value | None:
    reach, flow = scene.reach, flow_in(value)
    item, stream = flow.item, stream_code(flow)
    is_ordered = any(stage.operation == "sorted" for stage in flow.stages)
    if reach.mapping(wanted):
        if item.type.name != ENTRY or not reach.index.assignable(generic("Map", *item.type.args), wanted):
            return None
        order = ", (first, later) -> first, java.util.LinkedHashMap::new" * is_ordered
        found = made(f"{stream}.collect({COLLECTORS}.toMap({ENTRY}::getKey, {ENTRY}::getValue{order}))", wanted, value)
        return found.assuming("unusual") if flow.source.summary else found
    if wanted == STRING and flow.separator and (flow.stages or "IntStream" in flow.opening):
        return (whole := joined(scene, value, Value(flow.separator, STRING))) and whole.assuming("converted")
    element = reach.element(wanted) or wanted
    if item.type.name == ENTRY != element.name:
        for getter, part, assumed in zip(("getKey()", "getValue()"), item.type.args, ("converted", "property")):
            if flow.stages and reach.index.assignable(part, element):
                parts = mapped(scene, value, item.call(getter, part, words=(getter[3:-2].lower(),)))
                return parts and _collected(scene, parts.assuming(assumed), wanted)
    if box(element) != box(item.type) and not reach.index.assignable(box(item.type), box(element)):
        own = [each for each in reach.properties(item.type) if each.type == element and reach.is_entity(element)]
        parts = mapped(scene, value, own[0].of(item)) if len(own) == 1 and flow.stages else None
        return parts and _collected(scene, parts.assuming("property"), wanted)
    is_search = any(
        stage.operation == "filter" and re.search(r"equals\w*\(| == [a-z]\w*$", stage.body.code)
        for stage in flow.stages
        if stage.body
    )
    if element is wanted and is_number(wanted) and flow.stages and not is_search:
        return (whole := total(scene, value)) and whole.assuming("guessed property")
    if element is wanted:
        is_search = any(stage.operation == "filter" for stage in flow.stages)
        return plain(scene, first(value)).assuming("first match") if is_search else None
    if wanted.dims:
        kind = element.name
        unboxed = f"mapTo{kind.title()}({box(element).name}::{kind}Value).toArray()"
        code = f"{stream}.{unboxed if element.is_primitive else f'toArray({erase(wanted)}::new)'}"
    elif wanted.simple_name in ("List", "Collection", "Iterable"):
        code = listed(scene, flow) if flow.stages else f"new java.util.ArrayList<>({value.code})"
        code = listed(scene, flow) if value.type.dims or value.type.name.endswith("Stream") else code
    elif wanted.simple_name in ("ImmutableList", "ImmutableSet"):  # Guava's
        code = f"{stream}.collect({wanted.name}.to{wanted.simple_name}())"
    elif wanted.simple_name == "Stream":
        code = stream
    elif wanted.simple_name == "Set" and not is_ordered:
        code = f"{stream.removesuffix('.distinct()')}.collect({COLLECTORS}.toSet())"
    else:
        name = (
            "LinkedHashSet" if wanted.simple_name == "Set" else _COLLECTIONS.get(wanted.simple_name, wanted.simple_name)
        )
        code = f"{stream}.collect({COLLECTORS}.toCollection(java.util.{name}::new))"
    return made(code, wanted, value, words=value.words)
