"""The edits that put a snippet's lines at its place."""

from __future__ import annotations

from collections.abc import Sequence

from limner.engine.java.text import Edit
from limner.engine.snippet.place import Place
from limner.engine.snippet.statements import Statements

_NEEDS_BRACES = frozenset({"local_variable_declaration", "if_statement"})


def indent_of(place: Place) -> str:
    """Of the snippet's lines: the place's own, or one step more where it shares a line with its block's brace."""
    source, unit = place.file.source, place.style.unit
    if place.braceless or _fills_block(place):
        return _outer_indent(place) + unit
    block = place.file.start(place.around[0])
    if source.line_of(block) == source.line_of(place.start):
        return source.indent_at(place.start) + unit
    # Some editors put a comment at the margin.
    is_at_margin = place.start == source.line_start(place.start) and source.indent_at(block)
    return source.indent_at(block) + unit if is_at_margin else source.indent_at(place.start)


def analysed_edit(place: Place, lines: Sequence[str]) -> Edit:
    """For `place.file`, in which every body has braces."""
    source, indent = place.file.source, indent_of(place)
    text = "".join(source.newline + (indent + line if line else "") for line in lines)
    if _fills_block(place):
        return Edit(place.start, place.end, text + source.newline + _outer_indent(place))
    is_at_margin = place.start == source.line_start(place.start)
    return Edit(place.start, place.end, indent * is_at_margin + text.lstrip())


def own_edits(place: Place, lines: Sequence[str]) -> list[Edit]:
    """For the user's file. A braceless body gets braces unless it stays one plain statement."""
    edit, body = analysed_edit(place, lines), place.braceless
    if body is None:
        return [edit]
    source, start, end = place.file.source, place.start - 1, place.end + 1
    code, new_line = edit.text.strip(), source.newline + body.outer_indent
    kinds = [node.type for node in Statements("\n".join(lines)).nodes]
    if len(kinds) == 1 and kinds[0] not in _NEEDS_BRACES and not body.is_arrow and body.body_end is None:
        return [Edit(start, end, code)]
    between = place.file.text[body.header_end : start].rstrip()
    opening = (new_line if place.style.brace_starts_line else " ") + "{" + between + source.newline + indent_of(place)
    if body.body_end is None:
        return [Edit(body.header_end, end, opening + code + new_line + "}")]
    rest = place.file.text[body.body_end + 1 : source.line_end(body.body_end)]
    closing = body.body_end + (len(rest) if rest.lstrip().startswith("//") else 0)
    return [Edit(body.header_end, end, opening + code), Edit(closing, closing, new_line + "}")]


def _fills_block(place: Place) -> bool:
    return place.file.text[place.start - 1] == "{" and place.file.text.startswith("}", place.end)


def _outer_indent(place: Place) -> str:
    if place.braceless:
        return place.braceless.outer_indent
    return place.file.source.indent_at(place.file.start(place.around[:2][-1]))
