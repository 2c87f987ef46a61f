"""The life cycle of an index over the workspace's text: a large part kept on disk, and a small recent one."""

from __future__ import annotations

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, TypeVar

from limner.engine.budget import Budget, CancelledError
from limner.engine.cache import stamp_of
from limner.engine.errors import LimnerError
from limner.engine.workspace.workspace import Workspace

Content = TypeVar("Content")  # what the index keeps of one file; equal contents need no new index
Part = TypeVar("Part")  # an immutable index over some files
Stamps = dict[str, str]  # by path; empty for a file whose indexed text is not known to be the disk's

# A request reads at most this many changed files itself. Past that, as after a branch switch, the large part is
# rebuilt in the background.
_MOST_FILES_READ = 12


class Builder(ABC, Generic[Content, Part]):
    """Makes parts from the files that it has read, and from those of the part that it was started on."""

    @abstractmethod
    def read(self, path: Path, text: str) -> Content: ...

    @abstractmethod
    def build(self, contents: Mapping[Path, Content]) -> Part: ...


class Layer(NamedTuple, Generic[Part]):
    """`hidden` are the files for which this part must not answer."""

    part: Part
    hidden: list[Path]


class LayeredIndex(ABC, Generic[Content, Part]):
    """Thread-safe, and answers before it has loaded. A subclass says what its parts are and how they are stored."""

    progress_message: ClassVar[str]
    #: The small part's greatest total of `_weight`.
    most_recent: ClassVar[int]

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._subject = Path(os.pathsep.join(map(str, workspace.folders)))
        self._lock = threading.Lock()
        self._building = threading.Lock()
        self._closing = threading.Event()
        self._recent_builder = self._builder(None)
        self._large = self._recent_builder.build({})
        self._stamps: Stamps = {}
        self._small: Part | None = None
        self._recent: dict[Path, Content] = {}
        self._unread: set[Path] = set()
        # Files whose text may differ from the disk's, so that no stamp vouches for it.
        self._touched: set[Path] = set()
        self._rebuilder: threading.Thread | None = None
        self._is_loaded = False
        #: Rises whenever `layers` may answer differently.
        self.version = 0
        workspace.subscribe(self._changed)
        for path in workspace.buffers():
            self._changed(path)

    @abstractmethod
    def _builder(self, start: Part | None) -> Builder[Content, Part]: ...

    @abstractmethod
    def _content(self, part: Part, path: Path) -> Content:
        """That of an empty file, if the part lacks this one."""

    @abstractmethod
    def _weight(self, content: Content) -> int: ...

    @abstractmethod
    def _restore(self) -> tuple[Part, Stamps] | None: ...

    @abstractmethod
    def _store(self, part: Part, stamps: Stamps) -> Part:
        """Gives the part to use from now on, which may be backed by what was stored."""

    def load(self, budget: Budget, progress: Callable[[str, float | None], None]) -> None:
        """Bring the large part up to date, reading only the files that it lacks. Requests finish what is left."""
        with self._building:
            if not self._is_loaded and (stored := self._restore()):
                with self._lock:
                    (self._large, self._stamps), self.version = stored, self.version + 1
            # What is touched from here on stays marked for the next time.
            touched = set(self._touched)
            self._touched -= touched
            files = self._workspace.files()
            stamps = {str(path): "" if path in touched else _stamp(path) for path in files}
            stale = {path for path in files if stamps[str(path)] != (self._stamps.get(str(path)) or None)}
            outdated = stale | set(map(Path, self._stamps.keys() - stamps.keys()))
            is_worthwhile = len(outdated) > _MOST_FILES_READ or not self._stamps or self._is_crowded()
            large = None
            try:
                large = self._build(files, stale, budget, progress) if is_worthwhile else None
            finally:
                if large is None:
                    self._touched |= touched
                    self._unread |= outdated
            if large is not None:
                self._replace_large(self._store(large, stamps) if stamps else large, stamps)
            self._is_loaded = True

    def layers(self, but: Path | None) -> list[Layer[Part]]:
        """Everything but one file, whose text the caller has in a newer version."""
        with self._lock:
            unread = [path for path in list(self._unread) if path != but]
            for path in unread[:_MOST_FILES_READ]:
                self._take_in(path)
            if self._is_loaded and self._is_crowded():
                self._rebuild_soon()
            if self._small is None and self._recent:
                self._small = self._recent_builder.build(self._recent)
            hidden = [*filter(None, [but]), *unread[_MOST_FILES_READ:]]
            large = Layer(self._large, [*hidden, *self._recent])
            return [large] if self._small is None else [large, Layer(self._small, hidden)]

    def has_news_for(self, path: Path | None) -> bool:
        return len(self._unread) > (path in self._unread)

    def close(self) -> None:
        self._closing.set()

    def _changed(self, path: Path) -> None:
        # No lock: this runs inside the workspace's own, and adding to a set is atomic.
        self._unread.add(path)
        self._touched.add(path)

    def _build(
        self, files: list[Path], stale: set[Path], budget: Budget, progress: Callable[[str, float | None], None]
    ) -> Part | None:
        builder, contents = self._builder(self._large), {}
        for number, path in enumerate(files):
            if budget.spent():
                return None
            if number % 200 == 0:
                progress(self.progress_message, number / len(files))
            contents[path] = builder.read(path, self._text(path)) if path in stale else self._content(self._large, path)
        return builder.build(contents)

    def _replace_large(self, large: Part, stamps: Stamps) -> None:
        with self._lock:
            self._large, self._stamps, self._small, self._recent = large, stamps, None, {}
            self._recent_builder = self._builder(None)
            self._unread.clear()
            self._unread |= self._touched
            self.version += 1

    def _take_in(self, path: Path) -> None:
        self._unread.discard(path)
        content, indexed = self._recent_builder.read(path, self._text(path)), self._content(self._large, path)
        if content == self._recent.get(path, indexed):
            return
        self._recent[path] = content
        if content == indexed:
            del self._recent[path]
        self._small, self.version = None, self.version + 1

    def _is_crowded(self) -> bool:
        weight = sum(map(self._weight, list(self._recent.values())))
        return len(self._unread) > _MOST_FILES_READ or weight > self.most_recent

    def _rebuild_soon(self) -> None:
        def rebuild() -> None:
            with suppress(CancelledError):
                self.load(Budget(cancelled=self._closing), lambda message, share: None)

        if self._rebuilder is None or not self._rebuilder.is_alive():
            self._rebuilder = threading.Thread(target=rebuild, name="limner-index", daemon=True)
            self._rebuilder.start()

    def _text(self, path: Path) -> str:
        try:
            return self._workspace.read(path)
        except LimnerError:
            return ""


def _stamp(path: Path) -> str:
    try:
        return stamp_of(path)
    except OSError:
        return ""
