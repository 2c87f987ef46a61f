"""The user's code: open buffers over the files on disk, with the types that each file can see."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.java.abridging import Excerpted
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import Jdk
from limner.engine.java.classes.method_tables import MethodTable
from limner.engine.java.declarations import Outline, outline
from limner.engine.java.javac.compiler import CompileOptions
from limner.engine.java.lombok import with_members
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile, child_of_type, parts, text_of
from limner.engine.limits import MAX_FILE_BYTES
from limner.engine.workspace import stubs
from limner.engine.workspace.disk import Disk, Progress
from limner.engine.workspace.encoding import Decoded, read_source
from limner.engine.workspace.libraries import Libraries
from limner.engine.workspace.outlines import DiskOutlines
from limner.engine.workspace.roots import root_of
from limner.engine.workspace.scan import sources_in
from limner.engine.workspace.sources import Sources
from limner.engine.workspace.unknown_imports import describe_unknown

_NOWHERE = Path(os.path.abspath(os.devnull))  # the root of a buffer in an empty workspace
_NEIGHBOUR_SECONDS = 0.3
_MOST_TOLD = 20


class Workspace:
    """Thread-safe. While it loads, it answers from what has been indexed so far."""

    def __init__(
        self, folders: Iterable[Path], jdk: Jdk | None, classpath: Iterable[str | Path] = (), spares: Iterable[Jdk] = ()
    ) -> None:
        """A module that needs a newer JDK than `jdk` gets one of the `spares`."""
        jdks = [jdk, *spares] if jdk else []
        self.folders = tuple(dict.fromkeys(Path(os.path.abspath(folder)) for folder in folders))
        self.jdk = jdk
        self._real_folders = {Path(os.path.realpath(folder)): folder for folder in self.folders}
        self._disk = Disk(self.folders, jdks, tuple(classpath))
        self._neighbours = DiskOutlines(lambda folder: self._disk.layout.encoding_of(folder))
        self._libraries = Libraries(jdks)
        self._sources = Sources(self._disk.layout, self._libraries)
        self._saved: dict[Path, Outline] = {}
        self._own_files: set[Path] = set()
        self._buffers: dict[Path, str] = {}
        self._edited: set[Path] = set()  # changed without the lock, so that `update` never waits
        self._excerpts: dict[Path, Excerpted | None] = {}
        self._last_excerpt: tuple[Path, object, Outline] | None = None
        self._subscribers: list[Callable[[Path], None]] = []
        self._is_loaded = self._wants_method_tables = self._libraries_changed = False
        self._lock = threading.RLock()
        self._disk_lock = threading.Lock()

    def load(self, budget: Budget | None = None, progress: Progress | None = None) -> None:
        """Index the folders. What a deadline leaves undone, the next `refresh` does."""
        self._synchronise(None, budget or Budget(), progress or _ignore)

    def load_method_tables(self, budget: Budget | None = None, progress: Progress | None = None) -> None:
        """After `load`. The first time, this reads every class of every library; later, only the cache."""
        self._wants_method_tables = True
        self._libraries.open_jdk()
        self._libraries.tabulate_methods(budget or Budget(), progress or _ignore)

    def refresh(self, paths: Iterable[Path] | None = None) -> None:
        """Take in changes on disk: to these files or folders, or else to any. Unchanged files are not read."""
        self._synchronise(paths, Budget(), _ignore)
        if self._wants_method_tables and self._libraries_changed:
            self._libraries_changed = False
            self.load_method_tables()

    def refresh_unwatched(self) -> None:
        """Take in what an editor that watches the folders does not report: downloads, compiled classes and the like."""
        if self._is_loaded and (self._disk.has_unwatched_changes() or self._libraries.changed()):
            self.refresh()

    def update(self, path: Path, text: str | None, excerpt: Excerpted | None = None) -> None:
        """An open buffer's text; None when it closes. It is parsed when its types are next needed."""
        key = self.key(path)
        if text is None:
            self._buffers.pop(key, None)
        else:
            self._buffers[key] = text
        self._excerpts[key] = excerpt
        self._edited.add(key)
        self._notify([key])

    def subscribe(self, callback: Callable[[Path], None]) -> None:
        """Called on any thread for each edit, and for each file that appears, changes or goes after the first load."""
        self._subscribers.append(callback)

    def key(self, path: Path) -> Path:
        """The one name of a file, which an editor may reach through a link to a workspace folder."""
        path = Path(os.path.abspath(path))
        if self._holds(path):
            return path
        real = Path(os.path.realpath(path))
        matches = (named / real.relative_to(at) for at, named in self._real_folders.items() if real.is_relative_to(at))
        return next(matches, path)

    def files(self) -> list[Path]:
        """What the user wrote: no generated, ignored, unreadable or oversized file, unless it is open."""
        with self._lock:
            return sorted(self._own_files | self.buffers().keys(), key=str)

    def buffers(self) -> dict[Path, str]:
        return {path: text for path, text in self._buffers.copy().items() if len(text) <= MAX_FILE_BYTES}

    def read(self, path: Path) -> str:
        """The buffer, or else the file. Raises `LimnerError` for a file that is gone, unreadable or too large."""
        text = self._buffers.get(self.key(path))
        return self.read_saved(path).text if text is None else text

    def read_saved(self, path: Path) -> Decoded:
        """The file on disk, in the encoding that its build declares."""
        return read_source(path, self._disk.layout.encoding_of(str(self.key(path).parent)))

    def types(self, path: Path | None = None) -> TypeIndex:
        """The same object for as long as no signature changes. A buffer with no path sees the largest module."""
        with self._lock:
            self._take_edits()
            return self._sources.types(self._root(path))

    def resolver(self, file: JavaFile) -> Resolver:
        with self._lock:
            # The resolver overlays the file's own classes, so its half-typed states need not reach the index.
            self._take_edits(but=self.key(file.path) if file.path else None)
            index = self._sources.types(self._root(file.path, file))
        return Resolver(file, index)

    def method_tables(self, path: Path | None = None) -> list[MethodTable]:
        """For the sources, then each jar and the JDK once loaded. A table is the same object while it is unchanged."""
        with self._lock:
            self._take_edits()
            root = self._root(path)
            return [
                self._sources.method_table(root),
                *self._libraries.method_tables(self._sources.module(root)),
            ]

    def source_of(self, class_name: str) -> Path | None:
        with self._lock:
            self._take_edits()
            return min(self._sources.declaring(class_name), default=None)

    def imports(self, package: str) -> bool:
        """Whether any file imports from the package, or from one below it."""
        with self._lock:
            self._take_edits()
            return self._sources.imports(package)

    def module_of(self, path: Path | None = None) -> CompileOptions:
        with self._lock:
            self._take_edits()
            module = self._sources.module(self._root(path))
            strays = self._sources.strays(module)
            stubbed = {*self._disk.stubbed, *(root for root, _ in self._neighbours.with_stubs())}
        roots = tuple(root for root in module.source_roots if root != _NOWHERE)
        copies = tuple((root, stubs.folder_for(root)) for root in roots if root in stubbed)
        # One damaged jar would make javac fail every check.
        classpath = tuple(classes.path for classes in map(self._libraries.open, module.classpath) if classes)
        return CompileOptions(
            roots,
            classpath,
            module.release,
            module.encoding,
            copies,
            strays,
            module.jdk,
            module.is_preview,
            module.platform,
        )

    def test_root(self, path: Path) -> Path:
        """Where the tests of a file's module are, or would go."""
        with self._lock:
            self._take_edits()
            layout, root = self._sources.layout, self._root(path)
            owner = layout.owner(root)
            found = sorted(at for at in self._sources.by_root() if layout.owner(at) is owner and layout.is_test(at))
        usual = [root.parents[1] / "test" / "java"] if root.parts[-3:] == ("src", "main", "java") else []
        return [*owner.test_roots, *usual, *found, owner.folder / "test"][0]

    def unknown_imports(self) -> list[str]:
        """One line for each kind of import that leads nowhere. This indexes every module, so it is for the doctor."""
        with self._lock:
            self._take_edits()
            return list(describe_unknown(self._sources, self._own_files))

    def problems(self) -> list[str]:
        """What lowers coverage, one line each."""
        skipped = [entry.problem for entry in self._disk.outlines.entries.copy().values() if entry.problem]
        groups = (self._disk.layout.problems(), self._libraries.problems(), self._disk.listing.problems, skipped)
        return [line for group in groups for line in _abridged(list(group))]

    def _synchronise(self, paths: Iterable[Path] | None, budget: Budget, progress: Progress) -> None:
        with self._disk_lock:
            if not self._is_loaded:
                progress("Reading the JDK and the build files", None)
            self._libraries.open_jdk()
            if paths is None or not self._disk.restat(str(self.key(path)) for path in paths):
                self._disk.rescan(budget)
            layout = self._disk.layout
            if is_renewed := self._libraries.forget_changed() or layout is not self._sources.layout:
                self._libraries.forget_all_but(layout.jars)
                self._libraries_changed = self._is_loaded
                with self._lock:
                    self._sources.reset(layout)
            with closing(self._disk.changes(budget, progress)) as batches:
                for names in batches:
                    self._take_saved(names)
            jars = layout.jars
            for done, jar in enumerate(jars):
                if not budget.spent():
                    progress("Indexing jars", done / len(jars))
                    self._libraries.open(jar)
            for module in layout.all_modules if is_renewed else ():
                if not budget.spent():
                    self._libraries.open_jdk(self._libraries.equipped(module).jdk)
            self._is_loaded = True

    def _take_saved(self, names: list[str]) -> None:
        changed = []
        for name in names:
            path, entry = Path(name), self._disk.outlines.entries.get(name)
            found = entry.outline if entry else None
            with self._lock:
                was_own = path in self._own_files
                is_own = bool(found) and name not in self._disk.listing.generated
                (self._own_files.add if is_own else self._own_files.discard)(path)
                self._put_saved(path, found)
            if (is_own or was_own) and path not in self._buffers:
                changed.append(path)
        if self._is_loaded:
            self._notify(changed)

    def _put_saved(self, path: Path, found: Outline | None) -> None:
        if found:
            self._saved[path] = found
        else:
            self._saved.pop(path, None)
        if path in self._buffers:
            self._edited.add(path)  # what changed may be Lombok's configuration, which applies to the buffer too
        else:
            self._sources.put(path, found)

    def _take_edits(self, but: Path | None = None) -> None:
        for path in self._edited.copy() - {but}:
            self._edited.discard(path)
            if self._has_same_outline(path):
                continue
            text = self._buffers.get(path)
            if text is None or len(text) > MAX_FILE_BYTES:
                self._sources.put(path, self._saved.get(path))
                continue
            file = JavaFile(text, path)
            last, now = self._sources.outline(path), outline(with_members(file))
            # A syntax error can swallow declarations that the author has not removed.
            if not (last and file.root.has_error and _declarations(now) < _declarations(last)):
                self._sources.put(path, now)

    def _has_same_outline(self, path: Path) -> bool:
        """A long file is outlined again only when the outline of its edited part has changed."""
        excerpt, last = self._excerpts.pop(path, None), self._last_excerpt
        if excerpt:
            self._last_excerpt = path, excerpt.lineage, outline(with_members(excerpt.file))
        elif last and last[0] == path:
            self._last_excerpt = None
        return excerpt is not None and last == self._last_excerpt

    def _root(self, path: Path | None, file: JavaFile | None = None) -> Path:
        if path is None:
            return self._sources.main_root() or next(iter(self.folders), _NOWHERE)
        key = self.key(path)
        is_lone = not self._holds(key)
        if is_lone:
            self._meet_neighbours([key.parent])
        known = self._sources.outline(key)
        root = root_of(key, _package_of(file) if file else known.package if known else "")
        if is_lone and (known := outline(file) if file else known):
            packages = {entry.name if entry.wildcard else entry.name.rpartition(".")[0] for entry in known.imports}
            self._meet_neighbours(root.joinpath(*package.split(".")) for package in packages if package)
        return root

    def _meet_neighbours(self, folders: Iterable[Path]) -> None:
        """A file outside the workspace sees its own folder and the packages that it imports, and no tree is walked."""
        budget = Budget(_NEIGHBOUR_SECONDS)
        for folder in folders:
            if self._holds(folder):
                continue
            listed = sources_in(folder)
            names = [name for name in self._neighbours.entries if os.path.dirname(name) == str(folder)]
            for name in set(names) - listed.keys():
                del self._neighbours.entries[name]
                self._put_saved(Path(name), None)
            stale = (name for name in self._neighbours.stale(listed) if not budget.spent())
            for name in self._neighbours.read(stale, listed):
                entry, path = self._neighbours.entries[name], Path(name)
                self._put_saved(path, entry.outline)
                if entry.outline and not entry.has_stubs:
                    stubs.discard(root_of(path, entry.outline.package), path)

    def _holds(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.folders))

    def _notify(self, paths: list[Path]) -> None:
        for callback in self._subscribers:
            for path in paths:
                callback(path)


def _package_of(file: JavaFile) -> str:
    name = parts(child_of_type(file.root, "package_declaration"))[-1:]
    return "".join(text_of(name[0]).split()) if name else ""


def _declarations(found: Outline) -> int:
    return sum(1 + len(each.fields) + len(each.methods) for each in found.classes)


def _ignore(_message: str, _fraction: float | None) -> None:
    pass


def _abridged(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_TOLD
    return lines if rest <= 1 else [*lines[:_MOST_TOLD], f"... and {rest} more of this kind"]
