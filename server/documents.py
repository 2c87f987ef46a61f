"""The editor's buffers. pygls's own store splits lines where Java and LSP do not, so this one replaces it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from limner.engine import limits
from limner.engine.java.abridging import Abridgement, abridged
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, Source

# Decompiled classes, library sources and old revisions.
_READ_ONLY_SCHEMES = ("jdt:", "jar:", "zipfile:", "git:", "fugitive:", "diffview:")


def path_of(uri: str) -> Path | None:
    """None for what is no file on this machine: an untitled buffer, a library's class, another system's drive."""
    try:
        name = to_fs_path(uri.replace("file://localhost/", "file:///", 1))
    except ValueError:
        return None
    return Path(name) if name and "\0" not in name and Path(name).is_absolute() and Path(name).name else None


class Document:
    """One immutable version of a buffer."""

    def __init__(self, uri: str, version: int, text: str, path: Path | None) -> None:
        self.uri = uri
        self.version = version
        self.path = path
        self.source = self.whole = Source(text)
        self._file: JavaFile | None = None
        self._known_lines: list[str] | None = None
        self._abridgement: Abridgement | None = None
        self._excerpt: Excerpt | None = None
        #: The same for two versions that differ only inside what `near` kept of both.
        self.lineage = object()

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def file(self) -> JavaFile:
        """Parsed on first use, which is never on the reading thread."""
        if self._file is None:
            self._file = JavaFile(self.text, self.path)
        return self._file

    @property
    def is_too_large(self) -> bool:
        return len(self.text) > limits.MAX_FILE_BYTES

    @property
    def is_writable(self) -> bool:
        return not self.uri.startswith(_READ_ONLY_SCHEMES)

    def changed(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> Document:
        """Line by line, since a formatter sends thousands of changes in one notice."""
        lines, abridgement = [*self._own_lines()], self._abridgement
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                count, touched = len(lines), sorted([change.range.start.line, change.range.end.line])
                _splice(lines, change.range, change.text)
                abridgement = abridgement and abridgement.after(touched[0], touched[1], len(lines) - count)
            else:
                lines, abridgement = _lines(Source(change.text)), None
        document = Document(self.uri, version, "".join(lines), self.path)
        document._known_lines, document._abridgement = lines, abridgement
        document.lineage = self.lineage if abridgement else document.lineage
        return document

    def near(self, line: int) -> Document:
        """What a request on this line works on: the document itself, unless it is very long."""
        if self.is_too_large or len(lines := self._own_lines()) <= limits.WHOLE_FILE_LINES:
            return self
        if not (self._abridgement and self._abridgement.serves(lines, line)):
            self._abridgement, self._excerpt, self.lineage = abridged(lines, line), None, object()
        if self._excerpt is None:
            self._excerpt = Excerpt(self, self._abridgement, self._abridgement.text(lines))
        return self._excerpt

    def whole_offset(self, offset: int) -> int:
        """One that means the same to any later request on this version."""
        return offset

    def at(self, whole_offset: int) -> tuple[Document, int]:
        position = self.range(whole_offset, whole_offset).start
        return (near := self.near(position.line)), near.offset(position)

    def _own_lines(self) -> list[str]:
        if self._known_lines is None:
            self._known_lines = _lines(self.source)
        return self._known_lines

    def offset(self, position: types.Position) -> int:
        return self.source.offset(position.line, position.character)

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(*(types.Position(*self.source.position(offset)) for offset in (start, end)))

    def text_edit(self, edit: Edit) -> types.TextEdit:
        return types.TextEdit(self.range(edit.start, edit.end), edit.text)

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        """Edits that touch become one, since editors disagree on the order of those that share a position."""
        merged: list[Edit] = []
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            if merged and merged[-1].end == edit.start:
                merged[-1] = Edit(merged[-1].start, edit.end, merged[-1].text + edit.text)
            else:
                merged.append(edit)
        return [self.text_edit(edit) for edit in merged]


class Excerpt(Document):
    """A long document without its far methods. Its offsets are its own, but its positions are the editor's."""

    def __init__(self, whole: Document, abridgement: Abridgement, text: str) -> None:
        super().__init__(whole.uri, whole.version, text, whole.path)
        self.lineage, self._cuts, self.whole = whole.lineage, abridgement, whole.source

    def offset(self, position: types.Position) -> int:
        return self.source.offset(self._cuts.inward(position.line), position.character)

    def range(self, start: int, end: int) -> types.Range:
        positions = map(self.source.position, (start, end))
        return types.Range(*(types.Position(self._cuts.outward(line), column) for line, column in positions))

    def whole_offset(self, offset: int) -> int:
        position = self.range(offset, offset).start
        return self.whole.offset(position.line, position.character)


def _lines(source: Source) -> list[str]:
    """With their ends. The last has none, and may be empty."""
    return [source.text[start:end] for start, end in pairwise([*source.line_starts, len(source.text)])]


def _splice(lines: list[str], span: types.Range, text: str) -> None:
    low, high = sorted([span.start.line, span.end.line])
    # The line above comes along, as its CR may join a new LF.
    first, after = max(0, min(low, len(lines)) - 1), high + 1
    part = Source("".join(lines[first:after]))
    start, end = sorted(part.offset(at.line - first, at.character) for at in (span.start, span.end))
    changed = _lines(Source(part.text[:start] + text + part.text[end:]))
    lines[first:after] = changed[:-1] if after < len(lines) else changed
