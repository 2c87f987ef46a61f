"""The empty line under a comment or in an empty body, and the code that is sure enough to show there unasked."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from limner.engine.budget import Budget
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, Source

if TYPE_CHECKING:
    from limner.engine.generate.generator import Generator
    from limner.engine.implement.implementer import Implementer
    from limner.engine.snippet.checker import Suggestion

# A shorter plain comment is mostly a heading.
_FEWEST_WORDS = 3


class Gap(NamedTuple):
    """The text around it, which is the same before the line is opened, on it, and while its code is typed."""

    before: str
    after: str
    is_under_comment: bool


class Filling(NamedTuple):
    """`beside` are the edits above the gap: imports and a `throws` clause."""

    lines: list[str]
    beside: list[Edit]

    def rest(self, source: Source, offset: int) -> str:
        """What is left of it at the cursor, in the line's indent; nothing once other text has been typed."""
        indent, typed = source.indent_at(offset), source.text[source.line_start(offset) : offset].lstrip()
        first, *others = self.lines
        whole = first + "".join(source.newline + (line and indent + line) for line in others)
        return whole[len(typed) :] if first.startswith(typed) else ""


def gap_at(source: Source, offset: int) -> Gap | None:
    """The one that the cursor's line is. It reads only the text, so it may name a block that is no method's."""
    text, start, end = source.text, source.line_start(offset), source.line_end(offset)
    before, after = text[:start].rstrip(), text[end:].lstrip()
    if not before or text[offset:end].strip() or _is_comment(source, offset):
        return None
    if _is_comment(source, len(before)):
        return Gap(before, after, True) if source.line_of(len(before)) + 1 == source.line_of(offset) else None
    return Gap(before, after, False) if before.endswith("{") and after.startswith("}") else None


def gap_ahead(source: Source, offset: int) -> Gap | None:
    """The one that a line break at the cursor would open."""
    before, after = source.text[:offset].rstrip(), source.text[offset:].lstrip()
    if _is_comment(source, offset):
        return Gap(before, after, True) if not source.text[offset : source.line_end(offset)].strip() else None
    return Gap(before, after, False) if before.endswith("{") and after.startswith("}") else None


def _is_comment(source: Source, offset: int) -> bool:
    return source.text.startswith("//", source.line_start(offset) + len(source.indent_at(offset)))


def for_comment(generator: Generator, gap: Gap, path: Path | None, budget: Budget) -> Filling | None:
    from limner.engine.generate.generator import SURE_CHANCE, HintError
    from limner.engine.generate.hint.comment import hint_at

    file = _closed(gap, path)
    comment = hint_at(file, len(gap.before), invoked=True)
    if not comment or (len(comment.text.split()) < _FEWEST_WORDS and not file.text.startswith("///", comment.start)):
        return None
    try:
        request = generator.request_for(file, comment)
    except HintError:
        return None
    if request is None or request.place.braceless:
        return None
    return _filling(generator.answer(request, budget, SURE_CHANCE).suggestions, gap)


def for_body(implementer: Implementer, gap: Gap, path: Path | None, budget: Budget) -> Filling | None:
    from limner.engine.implement.stub import stub_nodes
    from limner.engine.snippet.checker import UncheckedError

    file = _closed(gap, path)
    nodes = stub_nodes(file, len(gap.before))
    if not nodes or file.start(nodes[1]) + 1 != len(gap.before):
        return None
    try:
        return _filling(implementer.suggest(file, len(gap.before), budget, unasked=True).suggestions, gap)
    except UncheckedError:
        return None


def _closed(gap: Gap, path: Path | None) -> JavaFile:
    return JavaFile(f"{gap.before}{Source(gap.before).newline}{gap.after}", path)


def _filling(suggestions: list[Suggestion], gap: Gap) -> Filling | None:
    if not suggestions:
        return None
    code = suggestions[0].code
    is_there = "".join(gap.after[: 4 * len(code)].split()).startswith("".join(code.split()))
    return None if is_there else Filling(code.split("\n"), suggestions[0].edits[:-1])
