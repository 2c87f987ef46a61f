"""The artifacts that Maven and Gradle have already downloaded. Nothing is fetched."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from limner.engine.workspace.builds.model import Dependency
from limner.engine.workspace.builds.watch import Watch

_COORDINATE = re.compile(r"\w[\w.+-]*")
_RANGE = re.compile(r"([\[(\]])([^,\[\]()]*)(?:(,)([^,\[\]()]*))?([\])\[])")
_VERSION_PART = re.compile(r"[0-9]{1,18}|[a-z]+")
_QUALIFIERS = {"alpha": 0, "a": 0, "beta": 1, "b": 1, "milestone": 2, "m": 2, "rc": 3, "cr": 3, "snapshot": 4}
_RELEASED = (5, 0)
_NEWEST = ("", "LATEST", "RELEASE", "latest.release", "latest.integration")


class Repository:
    def __init__(self, maven: Path, watch: Watch) -> None:
        self.maven, self.watch = maven, watch
        gradle_home = os.environ.get("GRADLE_USER_HOME") or os.path.expanduser("~/.gradle")
        self.gradle = Path(gradle_home, "caches/modules-2/files-2.1")
        self._files: dict[tuple[str, str, str, str], Path | None] = {}

    def jar(self, dependency: Dependency) -> Path | None:
        stem = "-".join(filter(None, (dependency.artifact, dependency.version, dependency.classifier)))
        return self.file(dependency, f"{stem}.jar", f"{stem}.aar")

    def pom(self, dependency: Dependency) -> Path | None:
        return self.file(dependency, f"{dependency.artifact}-{dependency.version}.pom")

    def metadata(self, dependency: Dependency) -> Path | None:
        return self.file(dependency, f"{dependency.artifact}-{dependency.version}.module")

    def file(self, dependency: Dependency, *names: str) -> Path | None:
        """The first of the artifact's files that is on disk."""
        return next(filter(None, (self._file(dependency, name) for name in names)), None)

    def settled(
        self, dependency: Dependency, within: Iterable[str] = (), or_newer: Callable[[Dependency], bool] | None = None
    ) -> Dependency:
        """With a range, or no version, replaced by the newest version on disk that fits it and the ranges `within`.

        `or_newer` tells what is on disk for Gradle, which downloads only the highest version that is asked for.
        """
        wanted = dependency.version
        is_exact = not (wanted in _NEWEST or wanted.endswith("+") or is_range(wanted))
        if is_exact and (not or_newer or or_newer(dependency)):
            return dependency
        for folder in self._folders(dependency):
            self.watch.note(folder)
        versions = {version for folder in self._folders(dependency) for version in _children(folder)}
        if is_exact:
            fitting = sorted((v for v in versions if version_order(v) > version_order(wanted)), key=version_order)
        else:
            allowed = (v for v in versions if all(fits(v, each) for each in (wanted, *within)))
            fitting = sorted(allowed, key=version_order, reverse=True)
        candidates = [dependency._replace(version=version) for version in fitting]
        chosen = next(filter(or_newer or self.jar, candidates), None)
        return chosen or (dependency if is_exact else next(filter(self.pom, candidates), dependency))

    def has_failed(self, dependency: Dependency) -> bool:
        """Maven leaves a mark when a download fails, and does not try again that day."""
        folders = self._folders(dependency)[:1] if _COORDINATE.fullmatch(dependency.version) else []
        return any(name.endswith(".lastUpdated") for each in folders for name in _children(each / dependency.version))

    def _folders(self, dependency: Dependency) -> list[Path]:
        group, artifact = dependency.group, dependency.artifact
        if not (_COORDINATE.fullmatch(group) and _COORDINATE.fullmatch(artifact)):
            return []
        return [self.maven.joinpath(*group.split("."), artifact), self.gradle / group / artifact]

    def _file(self, dependency: Dependency, name: str) -> Path | None:
        key = (dependency.group, dependency.artifact, dependency.version, name)
        if key not in self._files:
            self._files[key] = None
            if (folders := self._folders(dependency)) and all(map(_COORDINATE.fullmatch, (dependency.version, name))):
                maven, gradle = (folder / dependency.version for folder in folders)
                self.watch.note(maven)  # before looking, as a download may be under way
                self.watch.note(gradle)
                candidates = [maven / name, *(gradle / checksum / name for checksum in _children(gradle))]
                self._files[key] = next(filter(os.path.isfile, candidates), None)
        return self._files[key]


def _children(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def version_order(version: str) -> list[tuple[int, int]]:
    """1.0-rc1 < 1.0 = 1.0.0.Final < 1.0.1 < 1.10."""
    order: list[tuple[int, int]] = []
    for part in [*_VERSION_PART.findall(version.lower()), "final"]:
        if part.isdigit():
            order.append((6, int(part)))
            continue
        while order and order[-1] in ((6, 0), _RELEASED):
            order.pop()
        order.append((_QUALIFIERS[part], 0) if part in _QUALIFIERS else _RELEASED)
    return order


def is_range(version: str) -> bool:
    return bool(_RANGE.match(version))


def fits(version: str, wanted: str) -> bool:
    if wanted in _NEWEST or wanted.endswith("+"):
        return wanted in _NEWEST or version.startswith(wanted[:-1])
    order = version_order(version)
    for opening, low, comma, high, closing in _RANGE.findall(wanted.replace(" ", "")):
        high = high if comma else low
        above = not low or order > version_order(low) or (opening == "[" and order == version_order(low))
        under = not high or order < version_order(high) or (closing == "]" and order == version_order(high))
        if above and under:
            return True
    return False
