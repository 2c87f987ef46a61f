"""Mistakes that have one cure. Limner applies it, since a small model that is asked to mostly breaks something else."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from limner.engine.java.generics import unbox
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile, name_of, parts, text_of, walk
from limner.engine.java.text import Edit, apply_edits
from limner.engine.java.types import ENUM
from limner.engine.snippet.place import Place
from limner.engine.writer.outlines import outlined_classes

_VALUE = re.compile(r"java\.(?:lang\.String|math\.Big\w+|time\.(?:Local\w+|Duration|Instant))")
_RESIZING = frozenset({"add", "addAll", "remove", "removeAll", "removeIf", "clear"})
_LEAVING = frozenset({"break_statement", "return_statement"})
_WHOLE = ("int", "long")

_Cure = tuple[Node, str]


def without_slips(code: str, place: Place, resolver_for: Callable[[JavaFile], Resolver]) -> str:
    """Of two slips, one inside the other, the outer one is mended."""
    file = JavaFile(f"{place.file.text[: place.start]}{code}\n{place.file.text[place.end :]}", place.file.path)
    resolver, edits = resolver_for(file), list[Edit]()
    start, end = file.source.byte(place.start), file.source.byte(place.start + len(code))
    for node in walk(file.root.named_descendant_for_byte_range(start, end) or file.root):
        for slip, text in _cures(node, resolver, place) if start <= node.start_byte and node.end_byte <= end else ():
            edit = Edit(file.start(slip) - place.start, file.end(slip) - place.start, text)
            edits += [edit] * (not edits or edits[-1].end <= edit.start)
    return apply_edits(code, edits)


def _cures(node: Node, resolver: Resolver, place: Place) -> Iterator[_Cure]:
    if node.type == "binary_expression":
        yield from _of_an_operator(node, resolver)
    elif node.type == "expression_statement":
        yield from _of_a_lost_result(parts(node)[0], resolver)
    elif node.type == "enhanced_for_statement":
        yield from _of_resizing(node, resolver)
    elif node.type == "field_access" and not resolver.type_of(node).is_known:
        yield from _of_a_constant(node, place)


def _of_an_operator(node: Node, resolver: Resolver) -> Iterator[_Cure]:
    left, operator, right = (node.child_by_field_name(name) for name in ("left", "operator", "right"))
    types, sign = (resolver.type_of(left), resolver.type_of(right)), text_of(operator)
    if sign in ("==", "!=") and all(_VALUE.fullmatch(type_.name) and not type_.dims for type_ in types):
        yield node, f"{'!' * (sign == '!=')}java.util.Objects.equals({text_of(left)}, {text_of(right)})"
    elif sign == "/" and all(unbox(type_).name in _WHOLE for type_ in types) and _ends_as_a_double(node, resolver):
        yield node, f"(double) {text_of(node)}"


def _ends_as_a_double(value: Node, resolver: Resolver) -> bool:
    """Whether the quotient, perhaps as a percentage, is returned or stored as one."""
    while value.parent and (value.parent.type == "parenthesized_expression" or _is_percentage(value.parent)):
        value = value.parent
    if value.parent and value.parent.type == "variable_declarator":
        return resolver.declared_type(value.parent).name == "double"
    is_result = value.parent is not None and value.parent.type == "return_statement"
    return is_result and resolver.return_type(resolver.scopes.of(value)).name == "double"


def _is_percentage(node: Node) -> bool:
    return node.type == "binary_expression" and text_of(node).endswith(("* 100", "* 100.0"))


def _of_a_lost_result(call: Node, resolver: Resolver) -> Iterator[_Cure]:
    target = call.child_by_field_name("object") if call.type == "method_invocation" else None
    if target and target.type == "identifier" and _VALUE.fullmatch((type_ := resolver.type_of(target)).name):
        yield from [(call, f"{text_of(target)} = {text_of(call)}")] * (resolver.type_of(call) == type_)


def _of_resizing(loop: Node, resolver: Resolver) -> Iterator[_Cure]:
    over, inside = loop.child_by_field_name("value"), list(walk(loop.child_by_field_name("body") or loop))
    calls = (node for node in inside if node.type == "method_invocation" and name_of(node) in _RESIZING)
    is_resized = any(text_of(call.child_by_field_name("object")) == text_of(over) for call in calls)
    is_plain = resolver.type_of(over).name.rpartition(".")[0] == "java.util"
    if over and is_resized and is_plain and _LEAVING.isdisjoint(node.type for node in inside):
        yield over, f"new java.util.ArrayList<>({text_of(over)})"


def _of_a_constant(access: Node, place: Place) -> Iterator[_Cure]:
    """An enum's constant under the name of another class."""
    owner, name = (text_of(access.child_by_field_name(part)) for part in ("object", "field"))
    holders = [info for info in outlined_classes(place) if info.flags & ENUM and name in info.fields]
    if len(holders) == 1 and owner.isidentifier() and owner[0].isupper():
        yield access, f"{holders[0].name}.{name}"
