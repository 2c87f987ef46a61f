"""Which module owns a source root, and what its code can see."""

from __future__ import annotations

import glob
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from limner.engine.java.classes.jdk import OLDEST, Jdk
from limner.engine.workspace.builds import Builds, enclosing_build_file, read_builds
from limner.engine.workspace.builds.model import BuildModule, Reach, shared_depth
from limner.engine.workspace.builds.transitive import holds_classes
from limner.engine.workspace.encoding import codec_for
from limner.engine.workspace.roots import holds_tests

_OLDEST_RELEASE = 8  # that every supported JDK compiles for


class Module(NamedTuple):
    """How to compile a file. Earlier roots and jars hide later ones; a `release` of None means the JDK's own."""

    source_roots: tuple[Path, ...] = ()
    classpath: tuple[Path, ...] = ()
    release: int | None = None
    encoding: str = "UTF-8"


class Layout:
    def __init__(
        self, folders: Sequence[Path], jdk: Jdk | None, classpath: Sequence[Path] = (), files: Iterable[Path] = ()
    ) -> None:
        """`files` are the build files and the jars in the folders; `classpath` is added to every module."""
        self._java_version = jdk.version if jdk else OLDEST
        self._classpath = list(classpath)
        files = [*files, *filter(None, map(enclosing_build_file, folders))]
        self.builds = read_builds(files, self._java_version) if files else Builds()
        self._modules = dict(self.builds.modules)
        for folder in folders:
            if folder not in self._modules and not enclosing_build_file(folder):
                jars = sorted(path for path in files if holds_classes(path.name) and path.is_relative_to(folder))
                self._modules[folder] = BuildModule(folder, main=Reach(jars), test=Reach(jars))
        self._declared = {root: each for each in self._modules.values() for root in (*each.test_roots, *each.roots)}
        self._owners: dict[Path, BuildModule] = {}
        self._encodings: dict[str, str | None] = {}
        self._outside: dict[Path, Builds] = {}

    def module(self, root: Path, shared_roots: Collection[Path]) -> Module:
        """For code in `root`. `shared_roots` are all those that hold code which other roots could import."""
        owner = self._owner(root)
        is_test = self.is_test(root)
        reach = owner.test if is_test else owner.main
        ranks = {folder: rank for rank, folder in enumerate([*reach.test_modules, *reach.modules], 1)}
        ranks[owner.folder] = 0
        with_tests = {*reach.test_modules, *([owner.folder] if is_test else [])}
        visible = [
            other
            for other in shared_roots
            if (folder := self._owner(other).folder) in ranks and (folder in with_tests or not self.is_test(other))
        ]
        visible.sort(key=lambda other: (ranks[self._owner(other).folder], -shared_depth(other, root), other))
        release = owner.release and min(max(owner.release, _OLDEST_RELEASE), self._java_version)
        roots = tuple(dict.fromkeys([root, *visible, *self._unindexed_roots(root, owner, reach)]))
        jars = tuple(dict.fromkeys([*reach.jars, *self._classpath]))
        return Module(roots, jars, release or None, self.encoding_of(str(root)) or "UTF-8")

    def is_test(self, root: Path) -> bool:
        owner = self._owner(root)
        return root not in owner.roots and (root in owner.test_roots or holds_tests(root, owner.folder))

    def encoding_of(self, folder: str) -> str | None:
        if folder not in self._encodings:
            declared = self._owner(Path(folder)).encoding
            self._encodings[folder] = declared if codec_for(declared) else None
        return self._encodings[folder]

    def jars(self) -> list[Path]:
        reaches = (reach for module in self._modules.values() for reach in (module.main, module.test))
        return list(dict.fromkeys([*self._classpath, *(jar for reach in reaches for jar in reach.jars)]))

    def borrowed_roots(self, folders: Sequence[Path]) -> list[Path]:
        """Roots outside the folders, such as those of a sibling module that an open one uses."""
        return [
            root
            for module in self.builds.modules.values()
            for root in (*module.roots, *module.test_roots)
            if not any(map(root.is_relative_to, folders))
            and not module.folder.is_relative_to(root)
            and os.path.isdir(root)
        ]

    def problems(self) -> Iterator[str]:
        """A fault that many modules share is told once."""
        yield from self.builds.problems
        modules = defaultdict(list)
        for module in self.builds.modules.values():
            faults = list(module.problems)
            if module.release and module.release > self._java_version:
                faults.append(f"the build asks for Java {module.release}, but the JDK is {self._java_version}")
            if module.encoding and not codec_for(module.encoding):
                faults.append(f"the encoding {module.encoding} is unknown")
            for fault in dict.fromkeys(faults):
                modules[fault].append(module.folder.name)
        for fault, names in modules.items():
            yield f"{names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: {fault}"

    def _owner(self, folder: Path) -> BuildModule:
        if folder not in self._owners:
            owners = (self._declared.get(each) or self._modules.get(each) for each in (folder, *folder.parents))
            self._owners[folder] = next(filter(None, owners), None) or self._lone_owner(folder)
        return self._owners[folder]

    def _lone_owner(self, folder: Path) -> BuildModule:
        """A file outside the workspace still has the jars, the release and the encoding of its own project."""
        if not (build_file := enclosing_build_file(folder)):
            return BuildModule(folder)
        if build_file.parent not in self._outside:
            self._outside[build_file.parent] = read_builds([build_file], self._java_version)
        return self._outside[build_file.parent].modules.get(build_file.parent) or BuildModule(folder)

    def _unindexed_roots(self, root: Path, owner: BuildModule, reach: Reach) -> list[Path]:
        """javac can read the rest of a lone file's project, though Limner does not index it."""
        modules = self._outside.get(owner.folder, Builds()).modules
        used = [modules[folder] for folder in (owner.folder, *reach.modules) if folder in modules]
        return [each for module in used for each in module.roots if each != root and os.path.isdir(each)]


def expand_classpath(entries: Iterable[str | Path]) -> list[Path]:
    """`lib/*` stands for the jars in `lib`, as it does for javac; other patterns work too."""
    paths = []
    for entry in (os.path.abspath(entry) for entry in entries):
        pattern = "*".join(map(glob.escape, entry.split("*"))).replace("**/**", "**")
        matches = sorted(filter(holds_classes, glob.glob(pattern, recursive=True))) if "*" in entry else []
        paths += matches or [entry]
    return list(map(Path, paths))
