"""Text, edits, and the one conversion between UTF-16 positions, string offsets and parser bytes."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

LINE_END = re.compile(r"\r\n|\r|\n")
_LONE_CR = re.compile(rb"\r(?!\n)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CODE_INDENT = re.compile(r"(?:^|(?<=\r))([ \t]*)[^\s*]", re.MULTILINE)
_INDENT = re.compile(r"[ \t]*")


class Position(NamedTuple):
    """Zero-based; `character` counts UTF-16 code units."""

    line: int
    character: int


class Edit(NamedTuple):
    """Replace the string offsets `start` to `end` with `text`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """All offsets refer to `text`. Insertions at one offset land in the order given."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.start < done:
            raise ValueError(f"edits overlap at offset {edit.start}")
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, text[done:]])


def indent_unit(text: str) -> str:
    """The commonest step from one line's indent to the next."""
    indents = _CODE_INDENT.findall(text)
    steps = Counter(b[len(a) :] for a, b in pairwise(indents) if len(b) > len(a) and b.startswith(a))
    return steps.most_common(1)[0][0] if steps else "    "


class Source:
    """One immutable version of a text. Only LF, CR and CRLF end a line."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def data(self) -> bytes:
        """UTF-8 for the parser. It ends no line at a lone CR and rejects lone surrogates, so both get stand-ins."""
        try:
            data = self.text.encode()
        except UnicodeEncodeError:
            data = _SURROGATE.sub("\ufffd", self.text).encode()
        return _LONE_CR.sub(b"\n", data) if b"\r" in data else data

    @cached_property
    def newline(self) -> str:
        """The commonest line end."""
        counts = Counter(LINE_END.findall(self.text))
        return counts.most_common(1)[0][0] if counts else "\n"

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_END.finditer(self.text))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def line_start(self, offset: int) -> int:
        return self.line_starts[self.line_of(offset)]

    def line_end(self, offset: int) -> int:
        """The offset of the line's terminator, or the end of the text."""
        match = LINE_END.search(self.text, self.line_start(offset))
        return match.start() if match else len(self.text)

    def indent_at(self, offset: int) -> str:
        match = _INDENT.match(self.text, self.line_start(offset))
        return match.group() if match else ""

    def position(self, offset: int) -> Position:
        offset = max(0, min(offset, len(self.text)))
        before = self.text[self.line_start(offset) : min(offset, self.line_end(offset))]
        return Position(self.line_of(offset), len(before.encode("utf-16-le", "surrogatepass")) // 2)

    def offset(self, line: int, character: int) -> int:
        """Past the end of a line or of the text means that end; inside a surrogate pair, its start."""
        if line >= len(self.line_starts):
            return len(self.text)
        at = self.line_starts[line]
        end = self.line_end(at)
        while at < end:
            character -= 2 if self.text[at] > "\uffff" else 1
            if character < 0:
                break
            at += 1
        return at

    def byte(self, offset: int) -> int:
        offsets, extra, _ = self._wide_characters
        return offset + extra[bisect_left(offsets, offset)]

    def offset_of_byte(self, byte: int) -> int:
        _, extra, starts = self._wide_characters
        return byte - extra[bisect_left(starts, byte)]

    @cached_property
    def _wide_characters(self) -> tuple[list[int], list[int], list[int]]:
        """For each non-ASCII character: its offset, the extra bytes before it, and its first byte."""
        offsets = [] if self.text.isascii() else [match.start() for match in _NOT_ASCII.finditer(self.text)]
        extra = [0, *accumulate(len(self.text[at].encode("utf-8", "surrogatepass")) - 1 for at in offsets)]
        return offsets, extra, [at + before for at, before in zip(offsets, extra)]
