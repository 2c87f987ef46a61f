"""A hint that was typed into a prompt, not into the file: it is written into a copy, and the result mapped back."""

from __future__ import annotations

from collections.abc import Sequence

from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, apply_edits


def with_hint(file: JavaFile, offset: int, hint: str) -> Edit:
    """Puts `/// hint` on the cursor's line if that is blank, between braces at the cursor, or else on the next line."""
    source, text = file.source, file.text
    start, end = source.line_start(offset), source.line_end(offset)
    before, after = text[start:offset].strip(), text[offset:end].strip()
    comment = f"/// {' '.join(hint.lstrip().removeprefix('///').split())}"
    indent, newline = source.indent_at(offset), source.newline
    if not before and not after:
        above = len(text[:start].rstrip())
        return Edit(start, end, (indent or _indent_after(file, above)) + comment)
    if after.startswith("}"):
        closer = text.index("}", offset)
        above = len(text[:closer].rstrip())
        return Edit(
            max(above, start),
            closer,
            f"{newline if before else ''}{_indent_after(file, above)}{comment}{newline}{indent}",
        )
    return Edit(end, end, newline + _indent_after(file, start + len(text[start:end].rstrip())) + comment)


def _indent_after(file: JavaFile, offset: int) -> str:
    """For the line below the code that ends at `offset`."""
    indent = file.source.indent_at(offset)
    if not file.text.endswith("{", 0, offset):
        return indent
    indents = (file.source.indent_at(start) for start in file.source.line_starts)
    return indent + min((found for found in indents if found.strip(" ") or len(found) > 1), key=len, default="    ")


def without_hint(hinted: str, hint: Edit, edits: Sequence[Edit]) -> list[Edit]:
    """`edits` change the text that `hint` made. The result has the same effect on the text before it."""
    start, end = hint.start, hint.start + len(hint.text)
    growth = end - hint.end
    touching = [edit for edit in edits if edit.start <= end and start <= edit.end]
    low, high = min([start, *(edit.start for edit in touching)]), max([end, *(edit.end for edit in touching)])
    merged = apply_edits(hinted[low:high], [Edit(edit.start - low, edit.end - low, edit.text) for edit in touching])
    return [
        *(edit for edit in edits if edit.end < start),
        Edit(low, high - growth, merged),
        *(Edit(edit.start - growth, edit.end - growth, edit.text) for edit in edits if edit.start > end),
    ]
