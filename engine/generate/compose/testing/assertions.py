"""The assertion that fits a condition, read off the condition's code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.testing.frameworks import ASSERTJ, JUNIT_4
from limner.engine.generate.compose.values import Value
from limner.engine.java.generics import unbox
from limner.engine.java.lexer import code_only
from limner.engine.java.syntax import name_of, parts, text_of
from limner.engine.snippet.statements import Statements

_ORDERS = {"<": "LessThan", "<=": "LessThanOrEqualTo", ">": "GreaterThan", ">=": "GreaterThanOrEqualTo"}
# AssertJ's words for a call that is true, and for one that is false.
_FLUENT = {
    "isEmpty": ("isEmpty", "isNotEmpty"),
    "isBlank": ("isBlank", "isNotBlank"),
    "isPresent": ("isPresent", "isEmpty"),
    "contains": ("contains", "doesNotContain"),
    "containsKey": ("containsKey", "doesNotContainKey"),
    "containsAll": ("containsAll", ""),
    "startsWith": ("startsWith", "doesNotStartWith"),
    "endsWith": ("endsWith", "doesNotEndWith"),
    "matches": ("matches", "doesNotMatch"),
    "equalsIgnoreCase": ("isEqualToIgnoringCase", "isNotEqualToIgnoringCase"),
    "isBefore": ("isBefore", "isAfterOrEqualTo"),
    "isAfter": ("isAfter", "isBeforeOrEqualTo"),
}


def assertions(reader: Reader, library: str, condition: Value) -> Iterator[str]:
    """The most telling first. The plain one that follows compiles where overloads make the first ambiguous."""
    nodes = [value for node in Statements(f"return {condition.code};").nodes for value in parts(node)]
    claims = [claim for node in nodes for claim in _conjuncts(node)]
    if claims and condition.uses and not any(_is_foregone(reader, claim) for claim in claims):
        yield "\n".join(_telling(reader, library, claim, condition) for claim in claims)
        yield "\n".join(_plain(library, claim) for claim in claims)


def equality(library: str, expected: str, actual: str, *, holds: bool = True, delta: str = "") -> str:
    if library == ASSERTJ:
        within = f", {ASSERTJ}.within({delta})" if delta else ""
        return fluent(actual, f"is{'' if holds else 'Not'}{'CloseTo' if delta else 'EqualTo'}", expected + within)
    return f"{library}.assert{'' if holds else 'Not'}Equals({', '.join(filter(None, (expected, actual, delta)))});"


def fluent(actual: str, method: str, arguments: str = "") -> str:
    return f"{ASSERTJ}.assertThat({actual}).{method}({arguments});"


def _conjuncts(node: Node) -> list[Node]:
    found = []
    while _operator(node) == "&&":
        node, right = parts(node)
        found.append(right)
    return [node, *reversed(found)]


def _operator(node: Node) -> str:
    return text_of(node.child_by_field_name("operator"))


def _affirmed(node: Node) -> tuple[Node, bool]:
    """Without its negation and brackets, and whether it then has to hold."""
    holds = _operator(node) != "!"
    node = node if holds else parts(node)[0]
    return parts(node)[0] if node.type == "parenthesized_expression" else node, holds


def _sides(node: Node) -> list[Node]:
    """Of a test for equality; else none."""
    if _operator(node) in ("==", "!="):
        return parts(node)
    receiver = node.child_by_field_name("object")
    return [receiver, *_arguments(node)] if receiver and name_of(node) == "equals" else []


def _arguments(node: Node) -> list[Node]:
    return parts(node.child_by_field_name("arguments"))


def _is_foregone(reader: Reader, claim: Node) -> bool:
    """Whether it comes out the same whatever the code under test does."""
    sides = list(map(text_of, _sides(_affirmed(claim)[0])))
    arrays = {value.code for value in reader.variables if value.type.dims}
    if "null" in sides:
        return any(side.startswith(("new ", '"')) for side in sides)
    return bool(sides) and (len(set(sides)) == 1 or not arrays.isdisjoint(sides))


def _plain(library: str, claim: Node) -> str:
    node, holds = _affirmed(claim)
    return fluent(text_of(node), f"is{holds}") if library == ASSERTJ else f"{library}.assert{holds}({text_of(node)});"


def _telling(reader: Reader, library: str, claim: Node, condition: Value) -> str:
    node, holds = _affirmed(claim)
    if len(sides := _sides(node)) == 2:
        expected, actual = sorted((sides[1], sides[0]), key=lambda side: _actuality(text_of(side), condition))
        return _equal(reader, library, text_of(expected), actual, holds != (_operator(node) == "!="))
    if library != ASSERTJ:
        return _plain(library, claim)
    if holds and (order := _ORDERS.get(_operator(node))):
        left, right = parts(node)
        if name_of(left) == "compareTo":
            left, right = parts(left)[0], _arguments(left)[0]
        return fluent(text_of(left), f"is{order}", text_of(right))
    receiver, method = node.child_by_field_name("object"), _FLUENT.get(name_of(node), ("", ""))[not holds]
    if receiver and method:
        return fluent(text_of(receiver), method, ", ".join(map(text_of, _arguments(node))))
    return _plain(library, claim)


def _actuality(side: str, condition: Value) -> tuple[bool, bool, bool, bool]:
    """Greater for the side that is under test."""
    names, subject = set(re.findall(r"[\w$]+", code_only(side))), condition.topic.code if condition.topic else "\0"
    is_variable = not names.isdisjoint(condition.uses) or side.endswith("()")
    is_constant = side.rpartition(".")[2].isupper()
    return is_variable and not is_constant, "expected" not in side.lower(), "actual" in side.lower(), subject in side


def _equal(reader: Reader, library: str, expected: str, node: Node, holds: bool) -> str:
    actual, denial, receiver = text_of(node), "" if holds else "Not", text_of(node.child_by_field_name("object"))
    if expected == "null":
        return fluent(actual, f"is{denial}Null") if library == ASSERTJ else f"{library}.assert{denial}Null({actual});"
    if library == ASSERTJ and receiver and name_of(node) == "size" and holds:
        return fluent(receiver, "hasSize", expected)
    if library == ASSERTJ and receiver and name_of(node) == "compareTo":
        return fluent(receiver, f"is{denial}EqualByComparingTo", text_of(_arguments(node)[0]))
    # Without a delta, JUnit 4 fails for any two doubles.
    needs_delta = library == JUNIT_4 and name_of(node) not in ("compareTo", "signum") and _is_inexact(reader, node)
    return equality(library, expected, actual, holds=holds, delta="0.0" * needs_delta)


def _is_inexact(reader: Reader, node: Node) -> bool:
    reach = reader.reach
    named = [(value.code, value.type) for value in reader.variables]
    named += [(method.name, method.returns) for type_ in reach.types for method in reach.methods(type_)]
    names = {name for name, type_ in named if unbox(type_).name in ("double", "float")}
    words = re.findall(r"\d\.\d|[\w$]+", code_only(name_of(node) or text_of(node)))
    return any(word in names or "." in word or "ouble" in word for word in words)
