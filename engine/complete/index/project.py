"""The suffix index of a whole workspace: a large part, kept on disk, and a small one for files that changed since."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.cache import (
    drop_other_generations,
    entry_path,
    file_checksum,
    read_entry,
    write_entry,
    write_generation,
)
from limner.engine.complete.index.ngrams import FORMAT, Ngrams, identities, pack, unpack
from limner.engine.java.lexer import WITHHELD, identity, lex, word_bits
from limner.engine.java.secrets import without_secrets
from limner.engine.workspace.encoding import UNDECODED
from limner.engine.workspace.layered_index import Builder, LayeredIndex, Stamps

log = logging.getLogger(__name__)
_KIND = "completion"


class View(NamedTuple):
    """An index as one file sees it. `closeness` is from 0 to 1 for each file, and negative for those to ignore."""

    ngrams: Ngrams
    closeness: np.ndarray


def _name_bits(path: Path) -> int:
    """Folded to fit an array. Among file names a chance match does little harm."""
    return word_bits(path.stem) % (2**63 - 1)


class _Part:
    def __init__(self, ngrams: Ngrams, paths: list[Path]) -> None:
        self.ngrams = ngrams
        self.numbers = {path: number for number, path in enumerate(paths)}
        self._folders = np.array([identity(str(path.parent)) for path in paths], np.uint32)
        self._names = np.array([_name_bits(path) for path in paths], np.uint64)

    def view(self, path: Path | None, ignored: Iterable[Path]) -> View:
        closeness = np.zeros(len(self.numbers), np.float32)
        if path:
            name = np.uint64(_name_bits(path))
            shared = np.bitwise_count(self._names & name) / np.maximum(1, np.bitwise_count(self._names | name))
            closeness += 0.7 * shared + 0.3 * (self._folders == identity(str(path.parent)))
        closeness[[self.numbers[other] for other in ignored if other in self.numbers]] = -1
        return View(self.ngrams, closeness)


class _Builder(Builder[bytes, _Part]):
    """A file's content is the numbers of its lexemes."""

    def __init__(self, spellings: dict[int, str]) -> None:
        self._spellings = spellings

    def read(self, path: Path, text: str) -> bytes:
        lexemes = without_secrets(lex(text))
        if not text.isascii() and UNDECODED.search(text):
            lexemes = [WITHHELD if UNDECODED.search(lexeme) else lexeme for lexeme in lexemes]
        return identities(lexemes, self._spellings).tobytes()

    def build(self, contents: Mapping[Path, bytes]) -> _Part:
        files = (np.frombuffer(content, np.uint32) for content in contents.values())
        return _Part(Ngrams.build(files, self._spellings), list(contents))


def view_of(texts: Mapping[Path, str], path: Path) -> View:
    """Of a project that has only these other files."""
    builder = _Builder({})
    return builder.build({other: builder.read(other, text) for other, text in texts.items()}).view(path, ())


class ProjectIndex(LayeredIndex[bytes, _Part]):
    progress_message = "Indexing for completion"
    most_recent = 150_000  # lexemes

    @property
    def size(self) -> int:
        return len(self._large.ngrams.lexemes)

    def views(self, path: Path | None) -> list[View]:
        """Everything but the file at `path`."""
        return [part.view(path, hidden) for part, hidden in self.layers(path)]

    def _builder(self, start: _Part | None) -> _Builder:
        return _Builder(start.ngrams.spellings() if start else {})

    def _content(self, part: _Part, path: Path) -> bytes:
        return part.ngrams.file(part.numbers[path]).tobytes() if path in part.numbers else b""

    def _weight(self, content: bytes) -> int:
        return len(content) // 4

    def _restore(self) -> tuple[_Part, Stamps] | None:
        if entry := read_entry(_KIND, self._subject, str(FORMAT), tuple[str, int, Stamps]):
            name, checksum, stamps = entry
            path = entry_path(_KIND, self._subject).with_name(name)
            drop_other_generations(path)
            with suppress(OSError, ValueError, TypeError):
                if checksum == file_checksum(path):
                    return _Part(Ngrams(*unpack(path)), list(map(Path, stamps))), stamps
        return None

    def _store(self, part: _Part, stamps: Stamps) -> _Part:
        """The same index, mapped from the cache where that can be written."""
        content = pack(part.ngrams)
        try:
            path = write_generation(_KIND, self._subject, ".ngrams", content)
            part.ngrams = Ngrams(*unpack(path))
        except OSError as error:
            log.warning("The completion index cannot be cached, so the next start reads every file again: %s", error)
        else:
            write_entry(_KIND, self._subject, str(FORMAT), (path.name, zlib.crc32(content), stamps))
            drop_other_generations(path)
        return part
