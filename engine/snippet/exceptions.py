"""What becomes of a snippet's checked exceptions: they join the `throws` clause, or are wrapped in unchecked ones."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from textwrap import indent

from tree_sitter import Node

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.declarations import annotations_of, flags_of, parameters
from limner.engine.java.generics import erase
from limner.engine.java.syntax import child_of_type, name_of, text_of, walk
from limner.engine.java.text import Edit
from limner.engine.java.types import PRIVATE, STATIC, Type
from limner.engine.sketch.emit.naming import unused_name
from limner.engine.snippet.place import Place
from limner.engine.snippet.statements import INDENT, Statements

_UNREPORTED = re.compile(r"unreported exception ([\w.$]+);")
_RETHROWN = {
    "java.io.IOException": "throw new java.io.UncheckedIOException({});",
    "java.lang.InterruptedException": "java.lang.Thread.currentThread().interrupt();\n"
    "throw new java.lang.IllegalStateException({});",
    "java.lang.Throwable": "throw new java.lang.IllegalStateException({});",
}
_MAY_THROW = frozenset({"method_invocation", "object_creation_expression"})


def unreported(errors: Iterable[str]) -> list[str]:
    """The exceptions that javac found uncaught; none if it found anything else wrong."""
    found = [_UNREPORTED.match(error) for error in errors]
    return [match[1] for match in found if match] if all(found) else []


def widest(index: TypeIndex, thrown: Sequence[str]) -> list[str]:
    """Without those that another covers."""
    names = list(dict.fromkeys(thrown))
    return [name for name in names if not any(other != name and index.extends(Type(name), other) for other in names)]


def may_declare(place: Place) -> bool:
    """Whether a `throws` clause can grow without breaking an override or a caller in this file."""
    node = place.scope.callable
    if node is None or node.type not in ("method_declaration", "constructor_declaration"):
        return False
    name = name_of(node)
    is_called = len(re.findall(rf"(?<![\w$]){re.escape(name)}\s*\(|::\s*{re.escape(name)}\b", place.file.text)) > 1
    return not is_called and not _overrides(place, node) and "$" not in place.scope.class_name


def _overrides(place: Place, node: Node) -> bool:
    if flags_of(node) & (STATIC | PRIVATE) or node.type != "method_declaration":
        return False
    index, this = place.resolver.index, place.resolver.this_type(place.scope)
    own = [erase(place.resolver.resolve(type_, place.scope)) for _, type_, _ in parameters(node)]
    parents = [view for name, view in index.supertypes(this).items() if name != this.name]
    inherited = [method for view in parents for method in index.methods_of(view, name_of(node))]
    return "Override" in annotations_of(node) or any(list(map(erase, m.params)) == own for m in inherited)


def throws_edit(place: Place, names: Sequence[str]) -> Edit:
    method = place.scope.callable
    assert method is not None
    clause = child_of_type(method, "throws")
    last = clause or child_of_type(method, "dimensions") or method.child_by_field_name("parameters")
    end = place.file.end(last or method)
    return Edit(end, end, (", " if clause else " throws ") + ", ".join(names))


def wrapped(place: Place, code: str, thrown: Sequence[str]) -> str:
    """The code in a `try` that throws each exception again as an unchecked one. Its result is declared outside."""
    statements = Statements(code)
    nodes = statements.nodes
    first = next((at for at, node in enumerate(nodes) if not _is_harmless(node)), 0)
    split = statements.start(nodes[first])
    handlers = _handlers(place, code, thrown)
    is_one_try = len(nodes) == first + 1 and nodes[first].type == "try_with_resources_statement"
    if is_one_try and not child_of_type(nodes[first], "catch_clause", "finally_clause"):
        return code + handlers
    outside, inside = code[:split], code[split:]
    for node in reversed(nodes[first:]):
        declarator, type_ = node.child_by_field_name("declarator"), node.child_by_field_name("type")
        if declarator and type_ and (node == nodes[-1] or name_of(declarator) == place.goal.name):
            outside += f"{text_of(type_)} {name_of(declarator)};\n"
            inside = inside[: statements.start(node) - split] + inside[statements.start(declarator) - split :]
    return f"{outside}try {{\n{indent(inside, INDENT)}\n}}{handlers}"


def _is_harmless(statement: Node) -> bool:
    is_declaration = statement.type == "local_variable_declaration"
    return is_declaration and not any(node.type in _MAY_THROW for node in walk(statement))


def _handlers(place: Place, code: str, thrown: Sequence[str]) -> str:
    error = unused_name("e", {*place.taken, *re.findall(r"\w+", code)}, "error")
    groups: dict[str, list[str]] = {}
    for name in thrown:
        kind = next((kind for kind in _RETHROWN if place.resolver.index.extends(Type(name), kind)), None)
        groups.setdefault(_RETHROWN[kind or "java.lang.Throwable"], []).append(name)
    return "".join(
        f" catch ({' | '.join(names)} {error}) {{\n{indent(rethrow.format(error), INDENT)}\n}}"
        for rethrow, names in groups.items()
    )
