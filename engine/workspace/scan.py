"""Listing a folder's Java sources, build files and jars, without reading them."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_BUILD_FILE_BYTES, MAX_FOLDER_DEPTH, MAX_WORKSPACE_FILES
from limner.engine.workspace.encoding import read_bounded

Stamp = tuple[int, int]  # size and time of the last change

_PROJECT_MARKERS = frozenset(
    {"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "build.xml", ".classpath"}
)
_BUILD_SUFFIXES = (".gradle", ".gradle.kts", ".versions.toml")
_BUILD_NAMES = frozenset({"pom.xml", ".classpath", "gradle.properties"})
_FOREIGN = frozenset({"node_modules", "__pycache__", "site-packages", "archetype-resources"})
# Beside a build file these hold its output; anywhere else they may be packages.
OUTPUT = frozenset({"target", "build", "out", "bin", "dist"})
GENERATED = ("generated-sources", "generated-test-sources", "generated", "generated-src")
_SOURCE_SET = re.compile(r"[\\/]src[\\/][^\\/]+[\\/](java|resources)$")
_LIBRARIES = ("lib", "libs")


@dataclass
class Listing:
    """Paths are strings here: a rescan makes thousands, and `Path` would double its time."""

    sources: dict[str, Stamp] = field(default_factory=dict)
    generated: set[str] = field(default_factory=set)  # those of the sources that a build wrote
    build_files: dict[str, Stamp] = field(default_factory=dict)  # jars too
    skipped: list[str] = field(default_factory=list)  # a build's output, and the folders and sources that git ignores
    problems: list[str] = field(default_factory=list)


class _Folder(NamedTuple):
    path: str
    depth: int = 0
    ignores: tuple[tuple[str, GitIgnoreSpec], ...] = ()  # innermost first, each with its folder
    holds_packages: bool = False
    is_generated: bool = False
    is_library: bool = False


def scan(folders: Iterable[Path], budget: Budget) -> Listing:
    return _Scan([_Folder(os.fspath(folder)) for folder in folders]).run(budget)


def scan_for_types(roots: Iterable[Path], budget: Budget) -> dict[str, Stamp]:
    """All the sources that a build would compile there, whatever git ignores."""
    folders = [_Folder(os.fspath(root), holds_packages=True, is_generated=True) for root in roots]
    return _Scan(folders).run(budget).sources


def sources_in(folder: Path) -> dict[str, Stamp]:
    """Those directly in `folder`."""
    try:
        with os.scandir(folder) as entries:
            return {entry.path: found for entry in entries if is_source(entry.name) and (found := stamp(entry))}
    except (OSError, ValueError):
        return {}


def is_source(name: str) -> bool:
    return name.endswith(".java") and not name.startswith(".")


def is_build_file(name: str) -> bool:
    return name in _BUILD_NAMES or name.endswith(_BUILD_SUFFIXES)


def stamp(path: str | os.PathLike[str]) -> Stamp | None:
    try:
        status = path.stat() if isinstance(path, os.DirEntry) else os.stat(path)
    except (OSError, ValueError):
        return None
    # The status time also moves when a tool restores the modification time, or when permissions change.
    return status.st_size, status.st_mtime_ns + status.st_ctime_ns


class _Scan:
    def __init__(self, roots: list[_Folder]) -> None:
        self._roots = [root.path for root in roots]
        self._listing = Listing()
        self._pending = deque(roots)
        self._links: deque[_Folder] = deque()  # last, so that a file is known by its real path if it has both
        self._visited: set[tuple[int, int] | str] = set()

    def run(self, budget: Budget) -> Listing:
        while self._pending or self._links:
            budget.spent()
            if max(len(self._listing.sources), len(self._visited)) >= MAX_WORKSPACE_FILES:
                self._listing.problems.append(f"Indexing stopped at {MAX_WORKSPACE_FILES:,} Java files or folders")
                break
            folder = (self._pending or self._links).popleft()
            try:
                self._visit(folder)
            except OSError as error:
                self._listing.problems.append(f"{folder.path} cannot be read: {error.strerror}")
        return self._listing

    def _visit(self, folder: _Folder) -> None:
        status = os.stat(folder.path)
        identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder.path)
        if identity in self._visited:
            return
        self._visited.add(identity)
        with os.scandir(folder.path) as listed:
            entries = dict(sorted((entry.name, entry) for entry in listed))
        has_rules = ".gitignore" in entries and not folder.is_generated
        if has_rules and (spec := _ignore_file(folder.path, stamp(entries[".gitignore"]))):
            folder = folder._replace(ignores=((folder.path, spec), *folder.ignores))
        is_project = not _PROJECT_MARKERS.isdisjoint(entries) or any(name.endswith(".gradle") for name in entries)
        for name, entry in entries.items():
            if os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir():
                self._enter(entry, folder, is_project and not folder.holds_packages)
            elif is_source(name):
                if _is_ignored(entry.path, folder):
                    self._listing.skipped.append(entry.path)
                elif found := stamp(entry):
                    self._listing.sources[entry.path] = found
                    if folder.is_generated:
                        self._listing.generated.add(entry.path)
            elif _shapes_the_build(name, folder) and (found := stamp(entry)):
                self._listing.build_files[entry.path] = found

    def _enter(self, entry: os.DirEntry[str], parent: _Folder, beside_build_file: bool) -> None:
        name, path = entry.name, entry.path
        if name.startswith((".", "bazel-")) or name in _FOREIGN:
            return
        if parent.depth >= MAX_FOLDER_DEPTH:
            self._listing.problems.append(f"{path} is skipped: it is more than {MAX_FOLDER_DEPTH} folders deep")
            return
        folder = parent._replace(path=path, depth=parent.depth + 1)
        if beside_build_file and name in OUTPUT and not os.path.isdir(os.path.join(path, "src")):
            self._listing.skipped.append(path)
            generated = filter(os.path.isdir, (os.path.join(path, below) for below in GENERATED))
            self._pending += (_Folder(each, folder.depth, (), True, is_generated=True) for each in generated)
            return
        if not parent.holds_packages:
            if source_set := _SOURCE_SET.search(path):
                if source_set[1] == "resources":
                    return
                # A rule such as `target/` or `build/` is not meant for a package of that name.
                folder = folder._replace(ignores=(), holds_packages=True)
            elif name in _LIBRARIES and not _is_module(path):  # often ignored, and needed all the same
                folder = folder._replace(ignores=(), is_library=True)
            elif _is_ignored(path + os.sep, parent):
                self._listing.skipped.append(path)
                return
        if not entry.is_symlink():
            self._pending.append(folder)
        elif not any(Path(os.path.realpath(root)).is_relative_to(os.path.realpath(path)) for root in self._roots):
            self._links.append(folder)


def _is_module(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in _PROJECT_MARKERS)


def _shapes_the_build(name: str, folder: _Folder) -> bool:
    """A generator's own build files would make a module of its output, which nothing would use."""
    is_jar = folder.is_library and name.endswith((".jar", ".aar"))
    return not folder.is_generated and (is_jar or is_build_file(name))


def _is_ignored(path: str, folder: _Folder) -> bool:
    for base, spec in folder.ignores:
        verdict = spec.check_file(path[len(base) :].replace(os.sep, "/").lstrip("/")).include
        if verdict is not None:
            return verdict
    return False


@lru_cache(maxsize=512)
def _ignore_file(folder: str, _stamp: Stamp | None) -> GitIgnoreSpec | None:
    try:
        text = read_bounded(Path(folder, ".gitignore"), MAX_BUILD_FILE_BYTES).decode("utf-8-sig", "replace")
    except LimnerError:
        return None
    return GitIgnoreSpec.from_lines(filter(_is_usable_rule, text.splitlines()))


def _is_usable_rule(line: str) -> bool:
    """Git skips a malformed rule. Rules become regular expressions here, which many stars would make crawl."""
    try:
        return line.count("*") <= 6 and bool(GitIgnoreSpec.from_lines([line]).patterns)
    except (ValueError, re.error):
        return False
