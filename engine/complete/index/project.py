"""The suffix index of a whole workspace: a large part, kept on disk, and a small one for files that changed since."""

from __future__ import annotations

import logging
import os
import threading
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget, CancelledError
from limner.engine.cache import entry_path, read_entry, stamp_of, write_entry
from limner.engine.complete.index.ngrams import FORMAT, Ngrams, identities, pack, unpack
from limner.engine.decoding.hub import Progress
from limner.engine.errors import LimnerError
from limner.engine.java.lexer import identity, lex, word_bits
from limner.engine.java.secrets import without_secrets
from limner.engine.lm.onnx.model import checksum
from limner.engine.storage import write_atomically
from limner.engine.workspace import Workspace

log = logging.getLogger(__name__)
# A request reads at most this many changed files itself, and the small part holds at most this many lexemes.
# Past either, as after a branch switch, the large part is rebuilt in the background.
_MOST_FILES_READ = 12
_MOST_RECENT_LEXEMES = 150_000
_KIND = "completion"


class View(NamedTuple):
    """An index as one file sees it. `closeness` is from 0 to 1 for each file, and negative for those to ignore."""

    ngrams: Ngrams
    closeness: np.ndarray


class _Part:
    def __init__(self, ngrams: Ngrams, paths: list[Path]) -> None:
        self.ngrams = ngrams
        self.numbers = {path: number for number, path in enumerate(paths)}
        self._folders = np.array([identity(str(path.parent)) for path in paths], np.uint32)
        self._names = np.array([word_bits(path.stem) for path in paths], np.uint64)

    def view(self, path: Path | None, ignored: Iterable[Path | None]) -> View:
        closeness = np.zeros(len(self.numbers), np.float32)
        if path:
            name = np.uint64(word_bits(path.stem))
            shared = np.bitwise_count(self._names & name) / np.maximum(1, np.bitwise_count(self._names | name))
            closeness += 0.7 * shared + 0.3 * (self._folders == identity(str(path.parent)))
        closeness[[self.numbers[other] for other in ignored if other in self.numbers]] = -1
        return View(self.ngrams, closeness)


class ProjectIndex:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._building = threading.Lock()
        self._closing = threading.Event()
        self._large = _Part(Ngrams.build([], {}), [])
        self._stamps: dict[str, str] = {}
        self._small: _Part | None = None
        self._recent: dict[Path, np.ndarray] = {}
        self._spellings: dict[int, str] = {}
        self._unread: set[Path] = set()
        # Files whose text may differ from the disk's, so that no stamp vouches for it.
        self._touched: set[Path] = set()
        self._rebuilder: threading.Thread | None = None
        self._is_loaded = False
        #: Rises whenever `views` may answer differently.
        self.version = 0
        workspace.subscribe(self._changed)
        for path in workspace.buffers():
            self._changed(path)

    @property
    def size(self) -> int:
        return len(self._large.ngrams.lexemes)

    def load(self, budget: Budget, progress: Progress) -> None:
        """Bring the large part up to date, reading only the files that the stored one lacks."""
        with self._building:
            subject = Path(os.pathsep.join(map(str, self._workspace.folders)))
            if not self._is_loaded and (stored := _stored(subject)):
                with self._lock:
                    (self._large, self._stamps), self.version = stored, self.version + 1
            # What is touched from here on stays marked for the next time.
            touched = set(self._touched)
            self._touched -= touched
            files = self._workspace.files()
            stamps = {str(path): "" if path in touched else _stamp(path) for path in files}
            stale = {path for path in files if stamps[str(path)] != (self._stamps.get(str(path)) or None)}
            outdated = stale | (self._large.numbers.keys() - set(files))
            is_worthwhile = len(outdated) > _MOST_FILES_READ or not self._stamps or self._is_crowded()
            if is_worthwhile and (ngrams := self._build(files, stale, budget, progress)):
                large = _Part(_store(subject, ngrams, stamps), files)
                with self._lock:
                    self._large, self._stamps, self._small, self._recent, self._spellings = large, stamps, None, {}, {}
                    self._unread.clear()
                    self._unread |= self._touched
                    self.version += 1
            else:
                self._touched |= touched
                self._unread |= outdated
            self._is_loaded = True

    def views(self, path: Path | None) -> list[View]:
        """Everything but the file at `path`, whose text the caller has in a newer version."""
        with self._lock:
            unread = [other for other in list(self._unread) if other != path]
            for other in unread[:_MOST_FILES_READ]:
                self._take_in(other)
            if self._is_loaded and self._is_crowded():
                self._rebuild_soon()
            if self._small is None and self._recent:
                self._small = _Part(Ngrams.build(self._recent.values(), self._spellings), list(self._recent))
            views = [self._large.view(path, [path, *self._recent, *unread[_MOST_FILES_READ:]])]
            return [*views, self._small.view(path, [path])] if self._small else views

    def has_news_for(self, path: Path | None) -> bool:
        return len(self._unread) > (path in self._unread)

    def close(self) -> None:
        self._closing.set()

    def _changed(self, path: Path) -> None:
        # No lock: this runs inside the workspace's own, and adding to a set is atomic.
        self._unread.add(path)
        self._touched.add(path)

    def _build(self, files: list[Path], stale: set[Path], budget: Budget, progress: Progress) -> Ngrams | None:
        old, contents = self._large, []
        spellings = old.ngrams.spellings()
        for number, path in enumerate(files):
            if budget.spent():
                return None
            if number % 200 == 0:
                progress("Indexing for completion", number / len(files))
            contents.append(self._read(path, spellings) if path in stale else old.ngrams.file(old.numbers[path]))
        return Ngrams.build(contents, spellings)

    def _take_in(self, path: Path) -> None:
        self._unread.discard(path)
        content, number = self._read(path, self._spellings), self._large.numbers.get(path)
        indexed = self._large.ngrams.file(number) if number is not None else content[:0]
        if np.array_equal(content, self._recent.get(path, indexed)):
            return
        self._recent[path] = content
        if np.array_equal(content, indexed):
            del self._recent[path]
        self._small, self.version = None, self.version + 1

    def _is_crowded(self) -> bool:
        return len(self._unread) > _MOST_FILES_READ or sum(map(len, self._recent.values())) > _MOST_RECENT_LEXEMES

    def _rebuild_soon(self) -> None:
        def rebuild() -> None:
            with suppress(CancelledError):
                self.load(Budget(cancelled=self._closing), lambda message, share: None)

        if self._rebuilder is None or not self._rebuilder.is_alive():
            self._rebuilder = threading.Thread(target=rebuild, name="limner-index", daemon=True)
            self._rebuilder.start()

    def _read(self, path: Path, spellings: dict[int, str]) -> np.ndarray:
        try:
            text = self._workspace.read(path)
        except (OSError, LimnerError):
            text = ""
        return identities(without_secrets(lex(text)), spellings)


def _stamp(path: Path) -> str:
    try:
        return stamp_of(path)
    except OSError:
        return ""


def _stored(subject: Path) -> tuple[_Part, dict[str, str]] | None:
    entry = read_entry(_KIND, subject, str(FORMAT), tuple[int, dict[str, str]])
    path = entry_path(_KIND, subject, ".ngrams")
    with suppress(OSError, ValueError, TypeError):
        if entry and entry[0] == checksum(path):
            return _Part(Ngrams(*unpack(path)), list(map(Path, entry[1]))), entry[1]
    return None


def _store(subject: Path, ngrams: Ngrams, stamps: dict[str, str]) -> Ngrams:
    """The same index, mapped from the cache where that can be written."""
    if not stamps:
        return ngrams
    path, content = entry_path(_KIND, subject, ".ngrams"), pack(ngrams)
    try:
        write_atomically(path, content)
        write_entry(_KIND, subject, str(FORMAT), (zlib.crc32(content), stamps))
        mapped = Ngrams(*unpack(path))
    except (OSError, ValueError, TypeError) as error:
        log.info("Not caching the completion index: %s", error)
        return ngrams
    # Another server may have written its own version meanwhile.
    return mapped if np.array_equal(mapped.starts, ngrams.starts) else ngrams
