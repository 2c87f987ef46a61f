"""What any kind of build file says about a module."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

_RELEASE = re.compile(r"(?:1[._])?(\d{1,3})(?:\.\d+)*")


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
    def key(self) -> tuple[str, str, str]:
        """A classpath holds one version for each key."""
        return self.group, self.artifact, self.classifier

    def __str__(self) -> str:
        return ":".join(filter(None, (self.group, self.artifact, self.version, self.classifier)))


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
    problems: list[str] = field(default_factory=list)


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
