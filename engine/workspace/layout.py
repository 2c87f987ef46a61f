"""Which module owns a source root, and what its code can see."""

from __future__ import annotations

import glob
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from limner.engine.java.classes.jdk import OLDEST, Jdk
from limner.engine.workspace.builds import Builds, enclosing_build_file, read_builds
from limner.engine.workspace.builds.model import BuildModule, Reach, holds_classes, shared_depth
from limner.engine.workspace.encoding import codec_for
from limner.engine.workspace.roots import holds_tests
from limner.engine.workspace.scan import GENERATED, OUTPUT

_OLDEST_RELEASE = 8  # that every supported JDK compiles for
_MOST_NAMED = 12
MODULES_NAMED = 3


class Module(NamedTuple):
    """How to compile a file. Earlier roots and jars hide later ones; a `release` of None means the JDK's own."""

    source_roots: tuple[Path, ...] = ()
    classpath: tuple[Path, ...] = ()
    release: int | None = None
    encoding: str = "UTF-8"
    is_preview: bool = False
    platform: Path | None = None  # the jar on the classpath that stands in for the JDK's classes
    jdk: Jdk | None = None  # for `Libraries` to choose


class Layout:
    def __init__(
        self, folders: Sequence[Path], jdks: Sequence[Jdk], classpath: Sequence[Path] = (), files: Iterable[Path] = ()
    ) -> None:
        """The usual JDK comes first. `files` are the folders' build files and jars. Every module gets `classpath`."""
        self._jdks = jdks
        self._java_version = jdks[0].version if jdks else OLDEST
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
        owner = self.owner(root)
        is_test = self.is_test(root)
        reach = owner.test if is_test else owner.main
        ranks = {folder: rank for rank, folder in enumerate([*reach.test_modules, *reach.modules], 1)}
        ranks[owner.folder] = 0
        with_tests = {*reach.test_modules, *([owner.folder] if is_test else [])}
        visible = [
            other
            for other in shared_roots
            if (folder := self.owner(other).folder) in ranks and (folder in with_tests or not self.is_test(other))
        ]
        visible.sort(key=lambda other: (ranks[self.owner(other).folder], -shared_depth(other, root), other))
        roots = tuple(dict.fromkeys([root, *visible, *self._unindexed_roots(root, owner, reach)]))
        return self._compiling(owner, is_test)._replace(
            source_roots=roots, encoding=self.encoding_of(str(root)) or "UTF-8"
        )

    @cached_property
    def all_modules(self) -> list[Module]:
        """Without their sources, and those that are then alike only once."""
        owners = self._modules.values()
        return list(dict.fromkeys(self._compiling(owner, is_test) for owner in owners for is_test in (False, True)))

    def is_test(self, root: Path) -> bool:
        owner = self.owner(root)
        return root not in owner.roots and (root in owner.test_roots or holds_tests(root, owner.folder))

    def encoding_of(self, folder: str) -> str | None:
        if folder not in self._encodings:
            declared = self.owner(Path(folder)).encoding
            self._encodings[folder] = declared if codec_for(declared) else None
        return self._encodings[folder]

    @cached_property
    def jars(self) -> list[Path]:
        return list(dict.fromkeys([*self._classpath, *(jar for each in self.all_modules for jar in each.classpath)]))

    def unlisted_roots(self, folders: Sequence[Path], skipped: Iterable[str]) -> list[Path]:
        """What the builds compile and a scan of the folders misses: ignored sources, and those of outside modules."""
        left_out = set(map(Path, skipped))
        incomplete = {parent for path in left_out for parent in path.parents}

        def is_unlisted(root: Path) -> bool:
            is_outside = not any(map(root.is_relative_to, folders))
            return is_outside or root in incomplete or not left_out.isdisjoint((root, *root.parents))

        roots: list[Path] = []
        for module in self.builds.modules.values():
            is_scanned = module.output in left_out and module.output.name in OUTPUT
            generated = [] if is_scanned else [module.output / name for name in GENERATED]
            declared = (root for root in (*module.roots, *module.test_roots) if not module.folder.is_relative_to(root))
            roots += filter(is_unlisted, (*declared, *generated))
        return list(dict.fromkeys(roots))

    def lacks_something(self, module: BuildModule) -> bool:
        """Whether a jar or a build's output is missing, from this module or from one that it uses."""
        used = (self._modules.get(folder) for folder in module.test.modules)
        return any(each.missing for each in (module, *used) if each)

    def problems(self) -> Iterator[str]:
        """A fault that many modules share is told once, and so is advice that many missing things share."""
        yield from self.builds.problems
        faults: dict[str, dict[str, None]] = defaultdict(dict)
        missing: dict[str, tuple[dict[str, None], dict[str, None]]] = defaultdict(lambda: ({}, {}))
        for module in self.builds.modules.values():
            for fault in (*module.problems, *self._faults(module)):
                faults[fault][module.folder.name] = None
            for what, advice in module.missing:
                missing[advice][0][module.folder.name] = missing[advice][1][what] = None
        for fault, names in faults.items():
            yield f"{abridged(names, MODULES_NAMED)}: {fault}"
        for advice, (names, things) in missing.items():
            yield f"{abridged(names, MODULES_NAMED)}: cannot find {abridged(things)}. {advice}"

    def _faults(self, module: BuildModule) -> Iterator[str]:
        versions, release = [jdk.version for jdk in self._jdks], module.release
        advice = f"Install JDK {release}, or point the `jdk` setting at it."
        if release and versions and release > max(versions):
            yield f"the build asks for Java {release}, but the newest JDK in use is {max(versions)}. {advice}"
        elif release and versions and module.is_preview and release not in versions:
            yield f"only JDK {release} has the preview features that the build enables. {advice}"
        if module.encoding and not codec_for(module.encoding):
            yield f"the encoding {module.encoding} is unknown, so files are read as UTF-8"

    def _compiling(self, owner: BuildModule, is_test: bool) -> Module:
        reach = owner.test if is_test else owner.main
        known = self._outside[owner.folder].modules if owner.folder in self._outside else self._modules
        used = [owner, *(known[folder] for folder in reach.modules if folder in known)]
        tested = [*([owner] if is_test else []), *(known[folder] for folder in reach.test_modules if folder in known)]
        classes = [*(c for each in tested for c in each.test_classes), *(c for each in used for c in each.classes)]
        jars = dict.fromkeys([*filter(None, [owner.platform]), *classes, *reach.jars, *self._classpath])
        release = owner.release and max(owner.release, _OLDEST_RELEASE)
        return Module((), tuple(jars), release or None, is_preview=owner.is_preview, platform=owner.platform)

    def owner(self, folder: Path) -> BuildModule:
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


def abridged(names: Collection[str], most: int = _MOST_NAMED) -> str:
    return ", ".join(islice(names, most)) + (f" and {len(names) - most} more" if len(names) > most else "")


def expand_classpath(entries: Iterable[str | Path]) -> list[Path]:
    """`lib/*` stands for the jars in `lib`, as it does for javac; other patterns work too."""
    paths = []
    for entry in (os.path.abspath(entry) for entry in entries):
        pattern = "*".join(map(glob.escape, entry.split("*"))).replace("**/**", "**")
        matches = sorted(filter(holds_classes, glob.glob(pattern, recursive=True))) if "*" in entry else []
        paths += matches or [entry]
    return list(map(Path, paths))
