"""The workspace's documented declarations, kept up to date as files change."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.cache import read_entry, stamp_of, write_entry
from limner.engine.comment.declarations import documented
from limner.engine.comment.retrieval.neighbours import FROM_OTHER_FILES
from limner.engine.comment.retrieval.postings import Postings, Segment
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.errors import LimnerError
from limner.engine.java.syntax import JavaFile
from limner.engine.workspace import Workspace

_CACHE, _FORMAT = "comments", "1"
_MOST_RECENT = 200  # files; past this, the recent ones are merged into the main index
_MOST_AWAITED = 8  # changed files that a request reads itself; more are left to a thread
_EMPTY = Segment.of([])

_Saved = dict[str, tuple[str, Segment]]  # a file's stamp and contents, by its path


class Library:
    """A large index of the files as they were loaded, and a small one of those that have changed since."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._main: Postings[str] = Postings({})
        self._recent: Postings[str] = Postings({})
        self._replaced: dict[str, Segment] = {}
        self._changed: set[Path] = set()
        self._updating = threading.Lock()
        workspace.subscribe(self._changed.add)

    def __len__(self) -> int:
        hidden = (self._main.segments.get(name, _EMPTY) for name in self._replaced)
        return len(self._main) + len(self._recent) - sum(len(segment.declarations) for segment in hidden)

    def load(self, budget: Budget, progress: Callable[[str, float | None], None]) -> None:
        """What a deadline leaves unread is read once a neighbour is asked for."""
        with self._updating:
            subject = Path(os.pathsep.join(map(str, self._workspace.folders)))
            cached = read_entry(_CACHE, subject, _FORMAT, _Saved) or {}
            files, buffers = self._workspace.files(), self._workspace.buffers()
            saved: _Saved = {}
            for done, path in enumerate(files):
                stamp, entry = _stamp(path), cached.get(str(path))
                if entry and entry[0] == stamp:
                    saved[str(path)] = entry
                elif budget.spent() or path in buffers:
                    self._changed.add(path)
                else:
                    progress("Reading doc comments", done / len(files))
                    saved[str(path)] = (stamp, self._read(path, saved=True))
            self._changed.update(buffers)
            self._main = Postings({name: segment for name, (_, segment) in saved.items()})
            self._recent, self._replaced = Postings({}), {}
            if saved != cached:
                write_entry(_CACHE, subject, _FORMAT, saved)

    def like(self, own: Profile, path: Path | None) -> list[Profile]:
        """Declarations that may resemble `own`, from files other than `path`."""
        path = path and Path(os.path.abspath(path))
        waiting = len(self._changed) - (path in self._changed)
        if waiting and self._updating.acquire(blocking=False):
            if waiting <= _MOST_AWAITED:
                self._update(path)
            else:
                threading.Thread(target=self._update, args=(path,), name="doc comments", daemon=True).start()
        terms, stale = own.terms(), {str(path), *map(str, self._changed.copy())}
        found = []
        for postings, skip in ((self._main, stale | self._replaced.keys()), (self._recent, stale)):
            places = postings.search(terms, FROM_OTHER_FILES, skip)
            found += [Profile(postings.segments[name].declaration(place)) for name, place in places]
        return found

    def _update(self, but: Path | None) -> None:
        """Releases the lock that its caller took."""
        try:
            replaced = dict(self._replaced)
            for path in self._changed.copy() - {but}:
                self._changed.discard(path)
                segment = self._read(path)
                replaced[str(path)] = segment
                if segment == self._main.segments.get(str(path), _EMPTY):
                    del replaced[str(path)]
            if len(replaced) > _MOST_RECENT:
                self._main, replaced = Postings(self._main.segments | replaced), {}
            if replaced != self._replaced:
                self._recent, self._replaced = Postings(replaced), replaced
        finally:
            self._updating.release()

    def _read(self, path: Path, saved: bool = False) -> Segment:
        try:
            text = self._workspace.read_saved(path).text if saved else self._workspace.read(path)
        except LimnerError:
            return _EMPTY
        return Segment.of(documented(JavaFile(text, path))) if "/**" in text or "///" in text else _EMPTY


def _stamp(path: Path) -> str:
    try:
        return stamp_of(path)
    except OSError:
        return ""
