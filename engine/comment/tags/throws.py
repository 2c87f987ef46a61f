"""The `@throws` tags: what is declared, and what the facts say is thrown."""

from __future__ import annotations

from tree_sitter import Node

from limner.engine.comment.facts.conventions.roles import cause_named
from limner.engine.comment.facts.fact import Facts, Kind
from limner.engine.comment.facts.failures import spelled
from limner.engine.java.syntax import child_of_type, parts

_MOST_REASONS = 3
_LONGEST = 220
_USUAL_CAUSES = {
    "ArithmeticException": "the arithmetic fails",
    "ClassNotFoundException": "a class cannot be found",
    "CloneNotSupportedException": "cloning is not supported",
    "EOFException": "the input ends too early",
    "Exception": "the operation fails",
    "ExecutionException": "the computation throws an exception",
    "FileNotFoundException": "a file cannot be opened",
    "IOException": "an I/O error occurs",
    "IllegalArgumentException": "it meets an invalid value",
    "IllegalStateException": "it meets an unexpected state",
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


def thrown_by(node: Node, facts: Facts) -> list[tuple[str, str]]:
    """Each exception's name, as the code spells it, and the text of its tag. Declared ones come first."""
    reasons: dict[str, list[str | None]] = {spelled(kind): [] for kind in parts(child_of_type(node, "throws"))}
    for fact in facts.of(Kind.THROWS):
        name = next((known for known in reasons if _simple(known) == _simple(fact.text)), fact.text)
        reasons.setdefault(name, []).append(fact.condition)
    block = node.child_by_field_name("body")
    if block and not parts(block) and node.type == "method_declaration":
        return [(name, "never, in this implementation") for name in reasons]
    unguarded = "always" if len(facts.of(Kind.THROWS)) == 1 else "in every other case"
    return [
        (name, unguarded if "" in found else _text(_simple(name), list(dict.fromkeys(found))))
        for name, found in reasons.items()
    ]


def _simple(name: str) -> str:
    return name.rpartition(".")[2]


def _text(name: str, reasons: list[str | None]) -> str:
    worded = [reason for reason in reasons if reason]
    if worded and len(worded) == len(reasons) <= _MOST_REASONS and len("".join(worded)) <= _LONGEST:
        return "if " + ", or if ".join(worded)
    usual = _USUAL_CAUSES.get(name) or cause_named(name) or "the operation fails"
    return f"if {worded[0]}, among other cases" if worded else f"if {usual}"
