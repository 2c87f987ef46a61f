"""The comment that is a hint."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tree_sitter import Node

from limner.engine.java.resolve.scope import BLOCKS, CLASS_BODIES
from limner.engine.java.syntax import JavaFile, path_to, text_of

_MARKER = re.compile(r"///+|//\s*(?:(?:TODO|FIXME)\b(?:\([^)]*\))?[:\s-]*)?", re.IGNORECASE)
_CODE = re.compile(r".*[;{}]\s*")


@dataclass(frozen=True)
class HintComment:
    start: int
    end: int
    text: str


def hint_at(file: JavaFile, offset: int, *, invoked: bool) -> HintComment | None:
    """The comment on the cursor's line, with the lines that continue it. Plain comments count only when invoked."""
    source = file.source
    line_end = source.line_end(offset)
    if "//" not in file.text[source.line_start(offset) : line_end]:
        return None
    node = file.node_at(line_end - 1)
    marked = text_of(node).startswith("///")
    if node.type != "line_comment" or not (marked or invoked) or not _is_in_body(file, node):
        return None
    run = [node]
    while marked and (before := run[0].prev_sibling) and _continues(file, before, run[0]):
        run.insert(0, before)
    while marked and (after := run[-1].next_sibling) and _continues(file, run[-1], after):
        run.append(after)
    text = " ".join(_MARKER.sub("", text_of(line), count=1).strip() for line in run).strip()
    if not text or (not marked and _CODE.fullmatch(text)):
        return None
    return HintComment(file.start(run[0]), source.line_end(file.start(run[-1])), text)


def _is_in_body(file: JavaFile, node: Node) -> bool:
    around = [ancestor.type for ancestor in path_to(file.root, node)[:-1]]
    inner = next((kind for kind in reversed(around) if kind in BLOCKS or kind in CLASS_BODIES), "")
    return inner in BLOCKS or "ERROR" in around


def _continues(file: JavaFile, first: Node, second: Node) -> bool:
    """A second `///` line continues the first, unless that one ends a sentence or either starts like a new hint."""
    if not all(node.type == "line_comment" and text_of(node).startswith("///") for node in (first, second)):
        return False
    is_next_line = file.source.line_of(file.start(second)) == file.source.line_of(file.start(first)) + 1
    upper, lower = (text_of(node)[3:].strip() for node in (first, second))
    joins = upper.endswith(",") or bool(_JOINT.search(upper)) or bool(_JOINT_AHEAD.match(lower))
    return is_next_line and joins


_LINKS = "and|or|then|to|into|from|with|without|of|in|by|as|using|that|the|a|an"
_JOINT = re.compile(rf"\b(?:{_LINKS})\Z")
_JOINT_AHEAD = re.compile(rf"(?:{_LINKS})\b|(?:call|type)s?:")
