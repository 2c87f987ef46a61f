"""Conditions on values of any type: equality, order, emptiness and containment."""

from __future__ import annotations

import re
from decimal import Decimal

from limner.engine.generate.compose.code.arithmetic import aligned, in_unit_of
from limner.engine.generate.compose.code.fitting import decimal, fit, plain
from limner.engine.generate.compose.code.flows import as_flow, before_last, flow_in, stream_code
from limner.engine.generate.compose.code.kinds import CHAR, DECIMAL, DURATION, MOMENTS, held_by, is_boolean, is_number
from limner.engine.generate.compose.code.reductions import matching, size_of
from limner.engine.generate.compose.scene import Scene
from limner.engine.generate.compose.values import SUM, Value, either, made, negated, relation
from limner.engine.java.generics import box, unbox
from limner.engine.java.types import BOOLEAN, INT, NULL, STRING

MIRRORED = {"==": "==", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_BY_TIME = {"<": "isBefore", ">": "isAfter", "<=": "isAfter", ">=": "isBefore"}
_YEARS = range(1800, 2200)


def is_year(value: Value) -> bool:
    return value.type == INT and (value.constant in _YEARS or "year" in value.words)


def compared(scene: Scene, left: Value, operator: str, right: Value) -> Value | None:
    """`operator` is `==` or one of the four orders."""
    if right.unit == "percent" and right.amount and not {"percent", "pct", "percentage"}.isdisjoint(left.words):
        right = right.amount.bare().after(right)
    if left.code == right.code or (left.constant is not None and right.constant is not None) or right.unit == "percent":
        return None
    if right.type == NULL:
        return is_absent(left) if operator == "==" else None
    left, right = (plain(scene, side) if side.reduction else side for side in (left, right))
    if operator == "==" and left.type.args and held_by(left.type) == box(right.type):
        return left.call(f"equals(java.util.Optional.of({right.code}))", BOOLEAN, right)
    if left.type in MOMENTS and is_year(right):
        left = left.call("getYear()", INT) if left.type.simple_name not in ("Instant", "LocalTime") else left
    right = in_unit_of(left, right)
    if is_number(left.type) and is_number(right.type):
        return _numbers(left, operator, right)
    if pair := aligned(scene, left, right):
        if operator == "==":
            return pair[0].call(f"equals({pair[1].code})", BOOLEAN, pair[1])
        found = pair[0].call(f"{_BY_TIME[operator]}({pair[1].code})", BOOLEAN, pair[1])
        return negated(found) if "=" in operator else found
    if unbox(left.type) == CHAR and (letter := fit(scene, right, CHAR)):
        return relation(left.within(SUM), operator, letter.code, left, letter)
    if box(left.type) != box(right.type) and not (
        scene.reach.is_entity(left.type) and fit(scene, right, left.type) is right
    ):
        return None
    if operator == "==":
        return _equal(scene, left, right)
    if (
        scene.reach.is_enum(left.type)
        or left.type in (DURATION, STRING)
        or left.type.simple_name in ("Date", "FileTime")
    ):
        found = relation(left.call(f"compareTo({right.code})", INT).code, operator, "0", left, right)
        return found.assuming("far-fetched") if left.type == STRING else found
    return None


def _numbers(left: Value, operator: str, right: Value) -> Value | None:
    if DECIMAL not in (left.type, right.type):
        if operator == "==" and not (left.type.is_primitive or right.type.is_primitive):
            return left.call(f"equals({right.code})", BOOLEAN, right) if left.type == right.type else None
        return relation(left.within(SUM), operator, right.within(SUM), left, right)
    one, other = decimal(left), decimal(right)
    assert one and other
    call = "signum()" if right.constant == Decimal(0) else f"compareTo({other.code})"
    return relation(one.call(call, INT).code, operator, "0", one, other)


def _equal(scene: Scene, left: Value, right: Value) -> Value:
    if is_boolean(left.type) and right.code in ("true", "false"):
        return (left if right.code == "true" else negated(left)).after(right)
    if left.type.is_primitive or scene.reach.is_enum(left.type):
        return relation(left.within(SUM), "==", right.within(SUM), left, right)
    if isinstance(right.constant, str) and right.assumed and not right.constant.strip():
        right = right.assuming("far-fetched", "far-fetched")  # `if there is space`
    # A property is likelier to be null than a literal or an argument.
    if right.constant is not None or (right.code.isidentifier() and not left.code.isidentifier()):
        left, right = right, left
    if left.type == STRING and scene.ignores_case:
        return left.call(f"equalsIgnoreCase({right.code})", BOOLEAN, right).assuming("ignores case")
    return left.call(f"equals({right.code})", BOOLEAN, right)


def is_absent(value: Value) -> Value | None:
    if held_by(value.type):
        return negated(value.call("isPresent()", BOOLEAN))
    if value.entry:
        table, key = value.entry
        return negated(table.call(f"containsKey({key.code})", BOOLEAN, key)).after(value)
    if value.type.is_primitive or value.flow or value.constant is not None or value.code == "this":
        return None
    if value.code.endswith(("keySet()", "values()", "All()", "orElseThrow()")):
        return None
    return relation(value.within(SUM), "==", "null", value)


def is_empty(scene: Scene, value: Value) -> Value | None:
    if held_by(value.type):
        return is_absent(value)
    if value.flow and value.type.name.endswith("Stream"):
        if (found := before_last(value, "filter")) and found[1].body:
            return matching(found[0], "none", found[1].body)
        return negated(made(f"{stream_code(value.flow)}.findAny().isPresent()", BOOLEAN, value))
    if any(method.name == "isEmpty" for method in scene.reach.methods(value.type)):
        return value.call("isEmpty()", BOOLEAN)
    size = size_of(scene, value)
    return size and relation(size.code, "==", "0", size)


def is_blank(scene: Scene, value: Value) -> Value | None:
    if value.type != STRING:
        return None
    return value.call("isBlank()" if scene.reach.release >= 11 else "trim().isEmpty()", BOOLEAN)


def is_lacking(scene: Scene, value: Value) -> Value | None:
    """What "has no ..." asks of a property."""
    if is_boolean(value.type):
        return negated(value)
    if is_number(value.type):
        if not value.type.is_primitive and value.type != DECIMAL:
            return is_absent(value)
        some = _numbers(value, ">", Value("0", INT, constant=Decimal(0)))
        return some and negated(some)
    if value.type == STRING and not value.entry:
        absent, empty = is_absent(value), is_empty(scene, value.bare())
        return absent and empty and either(absent, empty)
    return is_empty(scene, value) or is_absent(value)


def lower_case(value: Value) -> Value:
    if isinstance(value.constant, str) and not re.search(r"\\|[^\x00-\x7f]", value.constant):
        return value._replace(code=value.code.lower())
    return value if "toLowerCase" in value.code else value.call("toLowerCase(java.util.Locale.ROOT)", STRING)


def text_test(scene: Scene, whole: Value, method: str, part: Value) -> Value | None:
    """`method` is contains, startsWith or endsWith."""
    if whole.type != STRING or part.type != STRING or whole.code == part.code or whole.constant is not None:
        return None
    if scene.ignores_case:
        whole, part = lower_case(whole).assuming("ignores case"), lower_case(part)
    return whole.call(f"{method}({part.code})", BOOLEAN, part)


def holds(scene: Scene, whole: Value, part: Value) -> Value | None:
    """A text, a collection, a flow or a map's keys."""
    reach = scene.reach
    if whole.type == STRING:
        return text_test(scene, whole, "contains", part)
    if (pair := reach.mapping(whole.type)) and (key := fit(scene, part, pair[0])) and not part.flow:
        return whole.call(f"containsKey({key.code})", BOOLEAN, key)
    if not (flow := as_flow(scene, whole)) or whole.code in (part.code, part.origin):
        return None
    if isinstance(part.constant, str) and not re.search(r"\w", part.constant) and part.assumed:
        return None
    item, is_collection = flow_in(flow).item, reach.is_a(whole.type, "Collection")
    if is_collection and reach.is_a(part.type, "Collection") and reach.element(part.type) == item.type:
        return whole.call(f"containsAll({part.code})", BOOLEAN, part)
    is_exact = is_collection and not scene.ignores_case and item.type != DECIMAL
    if is_exact and not (part.flow or held_by(part.type)) and (element := fit(scene, part, item.type)):
        return whole.call(f"contains({element.code})", BOOLEAN, element)
    equal = compared(scene, item, "==", part)
    return equal and matching(flow, "any", equal)
