"""The artifacts that Maven and Gradle have already downloaded. Nothing is fetched."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from limner.engine.errors import LimnerError
from limner.engine.workspace.builds.documents import read_xml
from limner.engine.workspace.builds.model import Dependency

_COORDINATE = re.compile(r"\w[\w.+-]*")
_RANGE = re.compile(r"([\[(\]])([^,\[\]()]*)(?:(,)([^,\[\]()]*))?([\])\[])")
_VERSION_PART = re.compile(r"[0-9]{1,18}|[a-z]+")
_QUALIFIERS = {"alpha": 0, "a": 0, "beta": 1, "b": 1, "milestone": 2, "m": 2, "rc": 3, "cr": 3, "snapshot": 4}
_RELEASED = (5, 0)
_NEWEST = ("", "LATEST", "RELEASE", "latest.release", "latest.integration")


class Repository:
    def __init__(self) -> None:
        self.maven = _maven_repository()
        gradle_home = os.environ.get("GRADLE_USER_HOME") or os.path.expanduser("~/.gradle")
        self._gradle = Path(gradle_home, "caches/modules-2/files-2.1")
        self._files: dict[tuple[str, str, str, str], Path | None] = {}
        self.awaited: set[Path] = set()  # these change when a missing artifact arrives

    def jar(self, dependency: Dependency) -> Path | None:
        return self._file(dependency, f"-{dependency.classifier}.jar" if dependency.classifier else ".jar")

    def pom(self, dependency: Dependency) -> Path | None:
        return self._file(dependency, ".pom")

    def settled(self, dependency: Dependency, or_newer: bool = False) -> Dependency:
        """With a range, or no version, replaced by the newest version on disk that fits.

        `or_newer` is for Gradle, which downloads only the highest of the versions that a build asks for.
        """
        wanted = dependency.version
        is_exact = not (wanted in _NEWEST or wanted.endswith("+") or _RANGE.match(wanted))
        if is_exact and (not or_newer or self.jar(dependency)):
            return dependency
        versions = {version for folder in self._folders(dependency) for version in _children(folder)}
        if is_exact:
            fitting = sorted((v for v in versions if version_order(v) > version_order(wanted)), key=version_order)
        else:
            fitting = sorted((v for v in versions if _fits(v, wanted)), key=version_order, reverse=True)
        candidates = [dependency._replace(version=version) for version in fitting]
        chosen = next(filter(self.jar, candidates), None)
        return chosen or (dependency if is_exact else next(filter(self.pom, candidates), dependency))

    def await_arrival(self, dependency: Dependency) -> None:
        for folder in self._folders(dependency):
            self.awaited.add(folder)
            if _COORDINATE.fullmatch(dependency.version):
                self.awaited.add(folder / dependency.version)

    def _folders(self, dependency: Dependency) -> list[Path]:
        group, artifact = dependency.group, dependency.artifact
        if not (_COORDINATE.fullmatch(group) and _COORDINATE.fullmatch(artifact)):
            return []
        return [self.maven.joinpath(*group.split("."), artifact), self._gradle / group / artifact]

    def _file(self, dependency: Dependency, ending: str) -> Path | None:
        key = (dependency.group, dependency.artifact, dependency.version, ending)
        if key not in self._files:
            self._files[key] = None
            name = f"{dependency.artifact}-{dependency.version}{ending}"
            if (folders := self._folders(dependency)) and _COORDINATE.fullmatch(dependency.version + ending[:-4]):
                maven, gradle = (folder / dependency.version for folder in folders)
                candidates = [maven / name, *(gradle / checksum / name for checksum in _children(gradle))]
                self._files[key] = next(filter(os.path.isfile, candidates), None)
        return self._files[key]


def _maven_repository() -> Path:
    home = os.path.expanduser("~")
    options = " ".join(os.environ.get(name, "") for name in ("MAVEN_ARGS", "MAVEN_OPTS"))
    if option := re.search(r"-Dmaven\.repo\.local=(?:\"([^\"]+)\"|(\S+))", options):
        return Path(option[1] or option[2])
    with suppress(LimnerError):
        if configured := read_xml(Path(home, ".m2/settings.xml")).findtext("localRepository", "").strip():
            return Path(os.path.expandvars(configured.replace("${user.home}", home).replace("${env.", "${")))
    return Path(home, ".m2/repository")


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


def _fits(version: str, wanted: str) -> bool:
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
