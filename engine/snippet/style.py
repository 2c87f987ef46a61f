"""A file's way with indents, line ends and braces, and a snippet's lines written that way."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.java.syntax import JavaFile, parts, walk
from limner.engine.java.text import Edit, apply_edits, indent_unit
from limner.engine.snippet.statements import INDENT, Statements, without_text

_LINE_WIDTH = 110
_SHORTEST_BROKEN_CHAIN = 3
_GOES_ON = r"(?:else|catch|finally)\b"
# The first group takes part where the brace or keyword starts a line. Statements tell more than methods do.
_OPENINGS = (
    re.compile(r"(?:\b(?:if|for|while|catch) ?\([^\r\n]*\)|\b(?:else|try))[ \t]*([\r\n]\s*)?\{"),
    re.compile(r"(?:\)|\bthrows [\w., ]*\w)[ \t]*([\r\n]\s*)?\{"),
)
_CONTINUATION = re.compile(rf"\}}[ \t]*([\r\n]\s*)?{_GOES_ON}")
_HOLDS_CHAIN = frozenset({"return_statement", "yield_statement", "expression_statement", "local_variable_declaration"})


class Style(NamedTuple):
    unit: str
    brace_starts_line: bool
    else_starts_line: bool


def style_of(file: JavaFile) -> Style:
    """The commonest choices."""
    is_allman = _mostly(next(filter(None, (pattern.findall(file.text) for pattern in _OPENINGS)), []))
    return Style(indent_unit(file.text), is_allman, is_allman or _mostly(_CONTINUATION.findall(file.text)))


def _mostly(gaps: list[str]) -> bool:
    return 2 * sum(map(bool, gaps)) > len(gaps)


def styled(code: str, style: Style, indent: str) -> list[str]:
    """The lines without `indent`, which only counts towards their width."""
    code = apply_edits(code, _chain_breaks(code, _LINE_WIDTH - len(indent.expandtabs(4))))
    breaks = [r"(?<=\S) (?=\{ *$)"] * style.brace_starts_line + [rf"(?<=\}}) (?={_GOES_ON})"] * style.else_starts_line
    gaps = re.finditer("|".join(breaks) or "(?!)", without_text(code), re.MULTILINE)
    code = apply_edits(code, [Edit(*gap.span(), "\n" + _indent_at(code, gap.start())) for gap in gaps])
    return [
        re.sub(rf"^(?:{INDENT})+", lambda found: style.unit * (len(found[0]) // len(INDENT)), line)
        for line in code.split("\n")
    ]


def _indent_at(code: str, offset: int) -> str:
    line = code[code.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" "))]


def _chain_breaks(code: str, width: int) -> Iterator[Edit]:
    """A statement that is too long for its line gets a line for each call of its chain, after the first."""
    if all(len(line) <= width for line in code.split("\n")):
        return
    statements = Statements(code)
    for statement in (node for top in statements.nodes for node in walk(top, ("lambda_expression",))):
        start, end = statements.start(statement), statements.end(statement)
        indent = _indent_at(code, start)
        if statement.type in _HOLDS_CHAIN and len(indent) + end - start > width and "\n" not in code[start:end]:
            ends = [statements.end(call) for call in _chain(statement)]
            if len(ends) >= _SHORTEST_BROKEN_CHAIN:
                yield from (Edit(at, at, f"\n{indent}{INDENT * 2}") for at in ends[1:])


def _chain(statement: Node) -> Iterator[Node]:
    """The calls of the statement's value, last first."""
    node = next(iter(parts(statement)[-1:]), None)
    if node and node.type in ("variable_declarator", "assignment_expression"):
        node = parts(node)[-1]
    while node and node.type == "method_invocation":
        yield node
        node = node.child_by_field_name("object")
