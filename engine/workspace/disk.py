"""What is on disk: the listing, the builds and the outlines, brought up to date together."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.java.classes.jdk import Jdk
from limner.engine.workspace import stubs
from limner.engine.workspace.layout import Layout, expand_classpath
from limner.engine.workspace.outlines import DiskOutlines
from limner.engine.workspace.scan import Listing, Stamp, scan, scan_for_types, stamp

Progress = Callable[[str, float | None], None]

_BATCH = 100
_WORTH_SAVING = 25  # fewer changed files are parsed at the next start sooner than the cache is written now


class Disk:
    """One thread at a time changes it. Others may read `layout`, `listing`, `stubbed` and single entries."""

    def __init__(self, folders: Sequence[Path], jdks: Sequence[Jdk], classpath: Sequence[str | Path]) -> None:
        self._folders, self._jdks, self._classpath = folders, jdks, classpath
        self.layout = Layout(folders, jdks, expand_classpath(classpath))
        self.listing = Listing()
        self.outlines = DiskOutlines(lambda folder: self.layout.encoding_of(folder))
        self.stubbed: dict[Path, set[Path]] = {}  # root -> its files that have stubs
        self._unlisted_roots: list[Path] = []
        self._unlisted: dict[str, Stamp] = {}
        self._read_from: tuple[object, object] = None, None
        self._is_restored = False

    def rescan(self, budget: Budget) -> None:
        """List the files again. `layout` is a new object if the builds have changed."""
        listing = scan(self._folders, budget)
        inputs = (listing.build_files, expand_classpath(self._classpath))
        if inputs != self._read_from or self.layout.builds.watch.has_changed():
            self.layout = Layout(self._folders, self._jdks, inputs[1], map(Path, listing.build_files))
            self._read_from = inputs
        self._unlisted_roots = self.layout.unlisted_roots(self._folders, listing.skipped)
        self._unlisted = scan_for_types(self._unlisted_roots, budget)
        listing.generated |= self._unlisted.keys() - listing.sources.keys()
        listing.sources |= self._unlisted
        self.listing = listing

    def has_unwatched_changes(self) -> bool:
        """Such as a download, or an edit to a module outside the folders. Much quicker than a rescan."""
        return (
            self.layout.builds.watch.has_changed()
            or expand_classpath(self._classpath) != self._read_from[1]
            or scan_for_types(self._unlisted_roots, Budget()) != self._unlisted
        )

    def restat(self, names: Iterable[str]) -> bool:
        """Mark known sources as changed, even within the clock's resolution. False if a rescan is needed."""
        are_known = True
        for name in names:
            if name in self.listing.sources and (now := stamp(name)):
                self.listing.sources[name] = now
                self.outlines.expire(name)
            else:
                are_known = False
        return are_known

    def changes(self, budget: Budget, progress: Progress) -> Generator[list[str], None, None]:
        """Batches of the files whose outlines are new, changed or gone."""
        listed, is_first = self.listing.sources, not self._is_restored
        if is_first:
            self._restore()
        gone = self.outlines.forget_all_but(listed)
        stale = self.outlines.stale(listed)
        yield list(listed.keys() - set(stale)) if is_first else gone
        try:
            for start in range(0, len(stale), _BATCH):
                progress("Indexing sources", start / len(stale))
                names = (name for name in stale[start : start + _BATCH] if not budget.spent())
                yield list(self.outlines.read(names, listed))
        finally:
            if is_first or gone or stale:
                self._tidy_stubs()
            if self.outlines.unsaved >= (1 if is_first else _WORTH_SAVING):
                self.outlines.unsaved = 0
                for folder in self._cached_folders():
                    self.outlines.save(folder)

    def _cached_folders(self) -> list[Path]:
        outside = (root for root in self._unlisted_roots if not any(map(root.is_relative_to, self._folders)))
        return [*self._folders, *filter(os.path.isdir, outside)]

    def _restore(self) -> None:
        self._is_restored = True
        for folder in self._cached_folders():
            self.outlines.restore(folder)
        for root, path in list(self.outlines.with_stubs()):
            if not os.path.exists(stubs.path_for(root, path)):
                self.outlines.expire(str(path))

    def _tidy_stubs(self) -> None:
        stubbed = defaultdict(set)
        for root, path in self.outlines.with_stubs():
            stubbed[root].add(path)
        for root, paths in stubbed.items():
            if paths != self.stubbed.get(root):
                stubs.prune(root, paths)
        self.stubbed = dict(stubbed)
