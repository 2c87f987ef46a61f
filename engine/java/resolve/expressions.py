"""The types of literals and operators, and the type that a place expects."""

from __future__ import annotations

from tree_sitter import Node

from limner.engine.java.declarations import with_dimensions
from limner.engine.java.generics import box, erase, is_numeric, promote, unbox
from limner.engine.java.resolve.overloads import common_type
from limner.engine.java.resolve.questions import Questions
from limner.engine.java.syntax import parts, text_of, walk
from limner.engine.java.types import BOOLEAN, INT, NULL, NULL_KIND, PRIMITIVES, STRING, UNKNOWN, Type

_FIXED = {
    "string_literal": STRING,
    "character_literal": PRIMITIVES["char"],
    "true": BOOLEAN,
    "false": BOOLEAN,
    "null_literal": NULL,
    "instanceof_expression": BOOLEAN,
}
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})


def literal_type(node: Node) -> Type | None:
    is_number = node.type.endswith(("integer_literal", "floating_point_literal"))
    return number_type(text_of(node)) if is_number else _FIXED.get(node.type)


def number_type(literal: str) -> Type:
    literal = literal.lower()
    if any(mark in literal for mark in ("p" if literal.startswith("0x") else ".efd")):
        return PRIMITIVES["float" if literal.endswith("f") else "double"]
    return PRIMITIVES["long"] if literal.endswith("l") else INT


def operator_type(resolver: Questions, node: Node) -> Type:
    """The type of any expression that is neither a name nor a call."""
    field, type_of = node.child_by_field_name, resolver.type_of
    match node.type:
        case "binary_expression" | "unary_expression":
            operator = text_of(field("operator"))
            return BOOLEAN if operator in _TESTS else _arithmetic(operator, [type_of(part) for part in parts(node)])
        case "parenthesized_expression" | "update_expression" | "assignment_expression":
            return type_of(next(iter(parts(node)), None))
        case "ternary_expression":
            return _either(resolver, type_of(field("consequence")), type_of(field("alternative")))
        case "cast_expression":
            return resolver.type_named(field("type"))
        case "array_access":
            array = type_of(field("array"))
            return array.with_dims(array.dims - 1) if array.dims else UNKNOWN
        case "array_creation_expression":
            sizes = node.children_by_field_name("dimensions")
            dims = sum(1 if size.type == "dimensions_expr" else text_of(size).count("[") for size in sizes)
            return resolver.type_named(field("type")).with_dims(dims)
        case "class_literal":
            return Type("java.lang.Class", (box(erase(resolver.type_named(parts(node)[0]))),))
        case "switch_expression":
            result = UNKNOWN
            for value in _switch_values(node):
                result = _either(resolver, result, type_of(value))
            return result
    return literal_type(node) or UNKNOWN


def expected_type(resolver: Questions, node: Node) -> Type:
    """What the declaration, assignment, cast or `return` around an expression asks of it."""
    parent = resolver.scopes.parent(node)
    while parent is not None and parent.type in ("parenthesized_expression", "ternary_expression"):
        node, parent = parent, resolver.scopes.parent(parent)
    match parent.type if parent else "":
        case "variable_declarator" if parent and (declaration := resolver.scopes.parent(parent)):
            return with_dimensions(resolver.type_named(declaration.child_by_field_name("type")), parent)
        case "resource" | "cast_expression" if parent:
            return resolver.type_named(parent.child_by_field_name("type"))
        case "assignment_expression" if parent and node == parent.child_by_field_name("right"):
            return resolver.type_of(parent.child_by_field_name("left"))
        case "return_statement" | "lambda_expression":
            return resolver.return_type(resolver.scopes.of(node))
    return UNKNOWN


def _arithmetic(operator: str, operands: list[Type]) -> Type:
    if operator == "+" and STRING in operands:
        return STRING
    if operator in ("&", "|", "^") and BOOLEAN in map(unbox, operands):
        return BOOLEAN
    return promote(*operands[:1]) if operator in ("<<", ">>", ">>>") else promote(*operands)


def _either(resolver: Questions, first: Type, second: Type) -> Type:
    if first == second:
        return first
    if is_numeric(first) and is_numeric(second):
        return unbox(first) if unbox(first) == unbox(second) else promote(first, second)
    if NULL_KIND in (first.kind, second.kind):
        return box(second if first.kind == NULL_KIND else first)
    return common_type(resolver.index, first, second)


def _switch_values(switch: Node) -> list[Node]:
    arms = [parts(rule)[-1] for rule in parts(switch.child_by_field_name("body")) if rule.type == "switch_rule"]
    yields = [node for node in walk(switch, ("switch_expression",)) if node.type == "yield_statement"]
    return [
        value for node in (*yields, *(a for a in arms if a.type == "expression_statement")) for value in parts(node)
    ]
