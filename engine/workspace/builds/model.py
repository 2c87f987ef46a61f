"""What any kind of build file says about a module."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

_RELEASE = re.compile(r"(?:1[._])?(\d{1,3})(?:\.\d+)*")
_WITH_CLASSES = frozenset({"jar", "aar", "test-jar", "bundle", "ejb", "ejb-client", "maven-plugin"})
_MOST_FOLDERS = 2_000

Key = tuple[str, str, str]  # group, artifact and classifier


class Dependency(NamedTuple):
    group: str
    artifact: str
    version: str = ""
    scope: str = ""
    classifier: str = ""
    type: str = "jar"
    is_optional: bool = False
    exclusions: frozenset[tuple[str, str]] = frozenset()
    system_path: str = ""

    @property
    def key(self) -> Key:
        """A classpath holds one version for each key."""
        return self.group, self.artifact, self.classifier

    @property
    def has_classes(self) -> bool:
        return self.type in _WITH_CLASSES

    def excludes(self, other: Dependency) -> bool:
        return any(group in ("*", other.group) and name in ("*", other.artifact) for group, name in self.exclusions)

    def __str__(self) -> str:
        return ":".join(filter(None, (self.group, self.artifact, self.version, self.classifier)))


class Missing(NamedTuple):
    what: str
    advice: str


@dataclass
class Reach:
    """What code can use besides its own module. Modules are named by their folders; indirect ones are listed too."""

    jars: list[Path] = field(default_factory=list)
    modules: list[Path] = field(default_factory=list)
    test_modules: list[Path] = field(default_factory=list)  # modules whose test code it can use as well


@dataclass
class BuildModule:
    folder: Path
    roots: list[Path] = field(default_factory=list)  # as declared; more are found from package declarations
    test_roots: list[Path] = field(default_factory=list)
    main: Reach = field(default_factory=Reach)
    test: Reach = field(default_factory=Reach)  # includes `main`
    release: int | None = None
    encoding: str | None = None
    is_preview: bool = False
    platform: Path | None = None  # the jar that stands in for the JDK's classes
    classes: list[Path] = field(default_factory=list)  # what its build compiles from other things than Java
    test_classes: list[Path] = field(default_factory=list)
    output_name: str = "build"
    command: str = ""  # that builds it, for advice
    missing: list[Missing] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def output(self) -> Path:
        return below(self.folder, self.output_name)


def release_number(text: str | None) -> int | None:
    """8 for `1.8`, `1_8` and `8`."""
    match = _RELEASE.fullmatch(text or "")
    return int(match[1]) if match else None


def below(folder: Path, relative: str) -> Path:
    """`folder / relative` without `..`, and without following links: editors name files as the user opened them."""
    return Path(os.path.normpath(os.path.join(folder, relative.replace("\\", "/").replace("\0", ""))))


def shared_depth(one: Path, other: Path) -> int:
    pairs = list(zip(one.parts, other.parts))
    return next((depth for depth, (a, b) in enumerate(pairs) if a != b), len(pairs))


def jars_in(folder: Path) -> list[Path]:
    """Those below `folder`, without the jars of sources and Javadoc."""
    folders = islice(os.walk(folder), _MOST_FOLDERS)
    return sorted(Path(parent, name) for parent, _, names in folders for name in names if holds_classes(name))


def holds_classes(name: str) -> bool:
    return name.endswith((".jar", ".aar")) and not name.endswith(("-sources.jar", "-javadoc.jar"))
