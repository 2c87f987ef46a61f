"""Which files have a note like a hint. Only the hashes of the notes' words are kept: about 30 bytes a note."""

from __future__ import annotations

from collections.abc import Mapping, Set
from pathlib import Path

import numpy as np

from limner.engine.cache import read_entry, write_entry
from limner.engine.generate.precedent.notes import notes_in
from limner.engine.generate.precedent.wording import keys_of, terms_of
from limner.engine.java.lexer import identity
from limner.engine.workspace.layered_index import Builder, LayeredIndex, Stamps

#: A note that shares less with a hint is not looked at.
LEAST_LIKENESS = 0.5
_CACHE, _FORMAT = "precedents", "1"
_END = 0  # of a note
_HASH = np.dtype("<u4")
_MOST_HITS = 200
_SMALL_PROJECT_SECONDS = 1.0

_Saved = dict[str, tuple[str, bytes]]  # a file's stamp and hashes, by its path


class Hashes:
    """The notes of some files, end to end. A search reads them all, which is quicker than postings are to build."""

    def __init__(self, files: Mapping[Path, bytes]) -> None:
        self.files = {path: content for path, content in files.items() if content}
        self._paths = list(self.files)
        self._hashes = np.frombuffer(b"".join(self.files.values()), _HASH)
        self._note_ends = np.flatnonzero(self._hashes == _END)
        self._sizes = np.diff(self._note_ends, prepend=-1) - 1
        self._file_ends = np.cumsum([len(content) // _HASH.itemsize for content in self.files.values()])

    def search(self, keys: Set[str]) -> list[tuple[float, Path]]:
        """The likeness and the file of the notes that are most like the keys."""
        hits = np.concatenate([np.flatnonzero(self._hashes == identity(key)) for key in keys])
        notes, shared = np.unique(np.searchsorted(self._note_ends, hits), return_counts=True)
        likeness = 2 * shared / (self._sizes[notes] + len(keys))
        best = np.argsort(-likeness, kind="stable")[:_MOST_HITS]
        best = best[likeness[best] >= LEAST_LIKENESS]
        files = np.searchsorted(self._file_ends, self._note_ends[notes[best]], side="right")
        return [(float(share), self._paths[file]) for share, file in zip(likeness[best], files)]


class _Builder(Builder[bytes, Hashes]):
    def read(self, path: Path, text: str) -> bytes:
        notes = dict.fromkeys(keys_of(terms_of(note.text)) for note in notes_in(text))
        return np.array([one for keys in notes for one in (*sorted(map(identity, keys)), _END)], _HASH).tobytes()

    def build(self, contents: Mapping[Path, bytes]) -> Hashes:
        return Hashes(contents)


class NoteIndex(LayeredIndex[bytes, Hashes]):
    progress_message = "Reading the project's comments"
    most_recent = 100_000  # bytes

    def start(self) -> None:
        """Loads in the background. A small project is done by the time that this returns."""
        self._rebuild_soon()
        if self._rebuilder:
            self._rebuilder.join(_SMALL_PROJECT_SECONDS)

    def files_like(self, keys: Set[str], own: Path | None) -> list[tuple[float, Path]]:
        """Other files with their best note's likeness. The likest come first, and of equals the nearest."""
        own = own and self._workspace.key(own)
        best: dict[Path, float] = {}
        for part, hidden in self.layers(own):
            for likeness, path in part.search(keys):
                if path not in hidden:
                    best.setdefault(path, likeness)

        def distance(path: Path) -> int:
            return len(set(path.parts) ^ set(own.parts)) if own else 0

        return [(best[path], path) for path in sorted(best, key=lambda path: (-best[path], distance(path), path))]

    def _builder(self, start: Hashes | None) -> _Builder:
        return _Builder()

    def _content(self, part: Hashes, path: Path) -> bytes:
        return part.files.get(path, b"")

    def _weight(self, content: bytes) -> int:
        return len(content)

    def _restore(self) -> tuple[Hashes, Stamps] | None:
        saved = read_entry(_CACHE, self._subject, _FORMAT, _Saved) or {}
        part = Hashes({Path(name): content for name, (_, content) in saved.items()})
        return part, {name: stamp for name, (stamp, _) in saved.items()}

    def _store(self, part: Hashes, stamps: Stamps) -> Hashes:
        saved = {name: (stamp, self._content(part, Path(name))) for name, stamp in stamps.items() if stamp}
        write_entry(_CACHE, self._subject, _FORMAT, saved)
        return part
