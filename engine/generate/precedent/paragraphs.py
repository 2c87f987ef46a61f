"""The statements that a note speaks of, and what stands around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.generate.precedent.notes import Note
from limner.engine.java.lexer import code_only, without_comments
from limner.engine.java.resolve.scope import BLOCKS
from limner.engine.java.syntax import CALLABLES, COMMENTS, JavaFile, parts, path_to, text_of
from limner.engine.snippet.statements import INDENT

_MOST_STATEMENTS = 6
_LONGEST = 900  # characters
_LONE_BRACE = re.compile(r"\s*\n\s*\{$|(?<=\})\s*\n\s*(?=(?:else|catch|finally)\b)", re.MULTILINE)


class Paragraph(NamedTuple):
    """`is_cut` if the statements go on without a blank line or a comment."""

    statements: list[Node]
    method: Node | None
    is_cut: bool


def paragraph_of(file: JavaFile, note: Note) -> Paragraph | None:
    node = file.node_at(note.at - 1)
    statements: list[Node] = []
    if note.kind == "method" and node.type == "{":
        statements = parts(node.parent)
    elif node.type == "line_comment" and node.parent and node.parent.type in BLOCKS:
        statements = list(statements_under(node))
    kept: list[Node] = []
    for statement in statements[:_MOST_STATEMENTS]:
        if (
            statement.has_error
            or statement.end_byte - statements[0].start_byte > _LONGEST
            or '"""' in text_of(statement)
        ):
            break
        kept.append(statement)
    if not kept or (note.kind == "method" and kept != statements):
        return None
    method = next((holder for holder in reversed(path_to(file.root, node)) if holder.type in CALLABLES), None)
    return Paragraph(kept, method, kept != statements)


def statements_under(comment: Node) -> Iterator[Node]:
    """Up to the next blank line or comment."""
    last = comment
    while (node := last.next_named_sibling) and node.type not in COMMENTS:
        if node.start_point[0] > last.end_point[0] + 1:
            return
        yield (last := node)


def laid_out(statement: Node) -> str:
    """Without comments, and indented as a snippet is, whatever the style of its file."""
    code = without_comments(text_of(statement).replace("\r", ""))
    code = _LONE_BRACE.sub(lambda found: " {" if found[0].endswith("{") else " ", code)
    lines, depth, is_continued = [], 0, False
    for line in filter(None, map(str.strip, code.split("\n"))):
        lines.append(INDENT * (depth - line.startswith("}") + 2 * is_continued) + line)
        plain = code_only(line)
        depth += plain.count("{") - plain.count("}")
        is_continued = not line.endswith((";", "{", "}", ":"))
    return "\n".join(lines)
