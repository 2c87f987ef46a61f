"""The exceptions that a declaration lets out, and when."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from limner.engine.comment.facts.conditions import DEFERRED, Conditions, caught_by
from limner.engine.comment.phrases import indefinite, is_speakable, noun
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import child_of_type, name_of, parts, path_to, text_of, walk
from limner.engine.java.types import CLASS, Type

_MOST_REASONS = 3
_MOST_SITES = 40
_TRIES = ("try_statement", "try_with_resources_statement")
_NULL_CHECKS = {"requireNonNull": ("", "Objects"), "checkNotNull": ("", "Preconditions")}
_CHECKS = {"checkArgument": "IllegalArgumentException", "checkState": "IllegalStateException"}
_USUAL_CAUSES = {
    "ArithmeticException": "the arithmetic fails",
    "ClassNotFoundException": "a class cannot be found",
    "CloneNotSupportedException": "cloning is not supported",
    "EOFException": "the input ends too early",
    "Exception": "the operation fails",
    "ExecutionException": "the computation throws an exception",
    "FileNotFoundException": "a file cannot be opened",
    "IOException": "an I/O error occurs",
    "IllegalArgumentException": "an argument is invalid",
    "IllegalStateException": "the current state does not allow it",
    "IndexOutOfBoundsException": "an index is out of range",
    "InterruptedException": "the thread is interrupted",
    "NoSuchElementException": "there is no such element",
    "NumberFormatException": "a number is malformed",
    "ParseException": "the text cannot be parsed",
    "RuntimeException": "the operation fails",
    "SQLException": "a database access error occurs",
    "Throwable": "the operation fails",
    "TimeoutException": "the wait times out",
    "UncheckedIOException": "an I/O error occurs",
    "UnsupportedOperationException": "the operation is not supported",
}


def thrown_by(node: Node, conditions: Conditions, resolver: Resolver) -> list[tuple[str, str]]:
    """Each exception's name, as the code spells it, and the text of its tag. Declared ones come first."""
    declared = [_spelled(kind) for kind in parts(child_of_type(node, "throws"))]
    reasons: dict[str, list[str | None]] = {name: [] for name in declared}
    if body := node.child_by_field_name("body"):
        for name, reason in _sites(body, conditions, resolver):
            name = next((known for known in reasons if _simple(known) == _simple(name)), name)
            reasons.setdefault(name, []).append(reason)
    unguarded = "always" if sum(map(bool, reasons.values())) == 1 else "in every other case"
    return [
        (name, unguarded if "" in found else _text(_simple(name), list(dict.fromkeys(found))))
        for name, found in reasons.items()
    ]


def _spelled(kind: Node) -> str:
    return ".".join(text_of(name) for name in walk(kind, ("annotation",)) if name.type == "type_identifier")


def _simple(name: str) -> str:
    return name.rpartition(".")[2]


def _text(name: str, reasons: list[str | None]) -> str:
    worded = [reason for reason in reasons if reason]
    if worded and len(worded) == len(reasons) <= _MOST_REASONS:
        return "if " + ", or if ".join(worded)
    usual = _USUAL_CAUSES.get(name)
    if usual is None:
        topic = name.removesuffix("Exception").removesuffix("Error")
        plain = len(topic) > 1 and is_speakable(topic)
        usual = (
            f"{indefinite(topic if topic.isupper() else noun(topic))} error occurs" if plain else "the operation fails"
        )
    return f"if {usual}, as when {worded[0]}" if worded else f"if {usual}"


def _sites(body: Node, conditions: Conditions, resolver: Resolver) -> Iterator[tuple[str, str | None]]:
    sites = [node for node in walk(body, DEFERRED) if node.type == "throw_statement" or check_name(node)]
    local_classes = {name_of(node) for node in walk(body, DEFERRED) if node.type == "class_declaration"}
    for site in sites[:_MOST_SITES]:
        path = path_to(body, site)
        if site.type == "throw_statement":
            name, kind = _thrown_type(site, conditions, resolver)
            reason = conditions.guard(path)
        else:
            name = _CHECKS.get(name_of(site), "NullPointerException")
            kind, checked = Type(f"java.lang.{name}"), parts(site.child_by_field_name("arguments"))[0]
            failed = conditions.words(checked, False) if name_of(site) in _CHECKS else conditions.is_null(checked)
            around = conditions.guard(path, after_exits=False)
            reason = None if failed is None or around is None else " and ".join(filter(None, (around, failed)))
        if name and name not in local_classes and not _is_caught(name, kind, path, resolver):
            yield name, reason


def check_name(node: Node) -> str:
    """The name of a call that is known to throw when its first argument is null or false; else empty."""
    if node.type != "method_invocation" or not parts(node.child_by_field_name("arguments")):
        return ""
    name, owner = name_of(node), _simple(text_of(node.child_by_field_name("object")))
    return name if owner in _NULL_CHECKS.get(name, ("", "Preconditions") if name in _CHECKS else ()) else ""


def _thrown_type(statement: Node, conditions: Conditions, resolver: Resolver) -> tuple[str, Type]:
    """No name for an exception that is passed on: what it may be is not in the code."""
    value = next(iter(parts(statement)), statement)
    value = conditions.constant.get(text_of(value), value)
    if value.type == "object_creation_expression" and (written := value.child_by_field_name("type")):
        return _spelled(written), resolver.type_named(written)
    kind = resolver.type_of(value)
    if value.type == "method_invocation" and kind.kind == CLASS and resolver.index.extends(kind, "java.lang.Exception"):
        visible = resolver.class_named(kind.simple_name, resolver.scope_at(resolver.file.start(value)))
        return kind.simple_name if visible and visible.name == kind.name else kind.name, kind
    return "", kind


def _is_caught(name: str, kind: Type, path: list[Node], resolver: Resolver) -> bool:
    """Where the types are unknown, any catch clause around it may catch it."""
    for parent, child in pairwise(path):
        if parent.type in _TRIES and child.type not in ("catch_clause", "finally_clause"):
            caught = {
                _simple(option)
                for clause in parent.named_children
                if clause.type == "catch_clause"
                for option in caught_by(clause)
            }
            ancestors = {_simple(name), *map(_simple, resolver.index.supertypes(kind))}
            if caught and (caught & ancestors or "Throwable" not in ancestors):
                return True
    return False
