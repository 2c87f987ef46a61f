"""`//` comments and the statement under each, abstracted as hints are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tree_sitter import Node

from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.learnt.shapes import outline, parsed, structure
from limner.engine.generate.learnt.slots import Abstracter
from limner.engine.java.syntax import JavaFile, text_of, walk
from limner.engine.sketch.grammar import to_json
from limner.engine.snippet.place import Place
from limner.engine.snippet.style import style_of

if TYPE_CHECKING:
    from limner.engine.training.corpus.project import Project

VERSION = 1
_PROSE = re.compile(r"//\s*(?!TODO|FIXME|NOTE|NOPMD|XXX)([A-Za-z][^\s;{}=]*(?: [^\s;{}=]+){2,15})\s*")
_LONGEST_CODE = 240
_MOST_IN_A_FILE = 12


def mine(file: JavaFile, project: Project) -> Iterator[dict[str, Any]]:
    found = list(described(file))[:_MOST_IN_A_FILE] if project.permissive else []
    if not found:
        return
    resolver, style = project.resolver(file), style_of(file)
    for text, comment, statement in found:
        place = Place(resolver, file.start(comment), file.end(comment), project.jdk.version, style)
        record = pair(Abstracter(Reach(place)), text, text_of(statement))
        # A comment that names nothing in its statement mostly gives a reason, and not what the statement does.
        if any(text in record["outline"] for text, _ in record["pieces"]):
            yield record


def pair(abstracter: Abstracter, text: str, code: str) -> dict[str, Any]:
    hint, tree = abstracter.abstract(abstracter.tokens(text)), parsed(code)
    return {
        "pieces": [piece[:2] for piece in hint.pieces],
        "goal": hint.goal,
        "outline": outline(tree, hint, abstracter.identifiers),
        "sketch": to_json(structure(tree, abstracter.identifiers)),
    }


def described(file: JavaFile) -> Iterator[tuple[str, Node, Node]]:
    """Comments of one line of their own, over one short statement that a gap, a comment or the block's end follows."""
    for node in walk(file.root):
        if node.type != "line_comment" or not node.parent or node.parent.type != "block":
            continue
        before, statement, prose = node.prev_sibling, node.next_named_sibling, _PROSE.fullmatch(text_of(node))
        if not (prose and before and statement and (after := statement.next_sibling)):
            continue
        is_alone = before.type != "line_comment" and before.end_point.row < node.start_point.row
        is_last = after.type in ("}", "line_comment") or after.start_point.row > statement.end_point.row + 1
        code = " ".join(text_of(statement).split())
        is_code = not statement.type.endswith("comment") and not code.startswith("assert")
        if is_alone and is_last and is_code and len(code) <= _LONGEST_CODE:
            yield prose[1], node, statement
