"""Where projects come from: the manifest, or the user's folders and archives. Each ends up as a folder of Java."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from limner.engine.cache import read_entry, stamp_of, write_entry
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk
from limner.engine.java.lexer import without_comments
from limner.engine.storage import cache_path
from limner.engine.training.corpus.archives import unpack_java
from limner.engine.training.corpus.debian import Downloads, checksum
from limner.engine.training.corpus.manifest import Entry, Manifest
from limner.engine.training.corpus.records import Split
from limner.engine.workspace import encoding

JDK = "jdk"
Progress = Callable[[str, float | None], None]
_ARCHIVE_SUFFIX = re.compile(r"(\.orig)?\.(zip|jar|tgz|tar(\.\w+)?)$")
_BUILD_FILES = frozenset({"pom.xml", "build.gradle", "build.gradle.kts", "build.xml"})
_BUILD_OUTPUT = frozenset({"build", "target", "out", "bin"})


@dataclass(frozen=True)
class Origin:
    """`identity` changes whenever the files do. `entry` is None for the user's own code."""

    name: str
    root: Path
    identity: str
    entry: Entry | None = None
    version: str = ""
    refused: int = 0

    @property
    def split(self) -> Split | None:
        return self.entry.split if self.entry else None


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def source_folder(name: str) -> Path:
    """Where a project of the manifest lies unpacked."""
    return cache_path("corpus", "sources", name).absolute()


def manifest_origins(
    manifest: Manifest, jdk: Jdk, wanted: Collection[str], progress: Progress, warn: Callable[[str], None]
) -> list[Origin]:
    """Every project, since each one's duplicates depend on the others. Only one that is `wanted` must be there."""
    check_names(wanted, [package.name for package in manifest.packages] + [JDK] * bool(manifest.jdk))
    downloads = cache(partial(Downloads, cache_path("corpus", "downloads")))
    origins = []
    for number, package in enumerate(manifest.packages):
        progress(f"Fetching {package.name}", number / len(manifest.packages))
        root, identity = source_folder(package.name), digest(package.sha256, package.exclude)
        try:
            fetch = partial(downloads(package.suite).fetch, package)
            refused = _unpack_once(fetch, root, identity, package.exclude, package.strip)
        except LimnerError as error:
            if not wanted or package.name in wanted:
                raise
            warn(f"Going on without {package.name}. {error}")
        else:
            origins.append(Origin(package.name, root, identity, package, package.version, refused))
    if manifest.jdk:
        progress("Unpacking the JDK's sources", None)
        if (archive := sources_of(jdk)).is_file():
            root, identity = source_folder(JDK), digest(checksum(archive), manifest.jdk.exclude)
            refused = _unpack_once(lambda: archive, root, identity, manifest.jdk.exclude)
            origins.append(Origin(JDK, root, identity, manifest.jdk, str(jdk.version), refused))
        else:
            problem = f"{archive} is missing. Install the JDK's source package, or name another JDK with --jdk."
            if JDK in wanted:
                raise LimnerError(problem)
            warn(f"Going on without the JDK's sources: {problem}")
    return origins


def own_origins(sources: Sequence[Path], progress: Progress) -> list[Origin]:
    """One project for each folder or archive, named after it."""
    origins: dict[str, Origin] = {}
    for source in sorted({source.resolve() for source in sources}):
        if not source.exists():
            raise LimnerError(f"{source} does not exist.")
        progress(f"Reading {source.name}", None)
        name = re.sub(r"[^\w.-]", "-", _ARCHIVE_SUFFIX.sub("", source.name)).lstrip("._") or "project"
        if name.casefold() in origins:
            name += f"-{digest(source)[:6]}"
        if source.is_dir():
            stamps = [(file, stamp_of(source / file)) for file in java_files(source)]
            origin = Origin(name, source, digest(source, stamps))
        else:
            root, identity = cache_path("corpus", "archives", digest(source)).absolute(), checksum(source)
            origin = Origin(name, root, identity, refused=_unpack_once(source.absolute, root, identity))
        origins[name.casefold()] = origin
    return list(origins.values())


def check_names(wanted: Collection[str], known: Sequence[str]) -> None:
    if unknown := [name for name in wanted if name not in known]:
        raise LimnerError(f"There is no project named {unknown[0]!r}. Choose from: {', '.join(known)}.")


def sources_of(jdk: Jdk) -> Path:
    return jdk.home / "lib" / "src.zip"


def java_files(root: Path) -> list[str]:
    """Sorted, relative to `root`, with `/`. Hidden folders, linked folders and a build's output are not entered."""
    found = []
    for folder, children, names in os.walk(root):
        output = _BUILD_OUTPUT if _BUILD_FILES.intersection(names) else frozenset()
        children[:] = [child for child in children if not (child[0] == "." or child in output)]
        paths = [Path(folder, name) for name in names if name.endswith(".java")]
        found += [path.relative_to(root).as_posix() for path in paths if os.path.isfile(path)]
    return sorted(found)


def read_source(path: Path) -> str:
    """Raises `LimnerError` for a file that is unreadable, too large or not text, or whose code does not decode."""
    decoded = encoding.read_source(path)
    if "\0" in decoded.text:
        raise LimnerError(f"{path} is not text")
    if decoded.problem and encoding.UNDECODED.search(without_comments(decoded.text)):
        raise LimnerError(f"{path} is not valid {decoded.codec}")
    return encoding.printable(decoded.text)


def _unpack_once(
    archive: Callable[[], Path], root: Path, identity: str, exclude: Sequence[str] = (), strip: int = 0
) -> int:
    refused = read_entry("corpus/unpacked", root, identity, int) if root.is_dir() else None
    if refused is None:
        refused = unpack_java(archive(), root, exclude, strip)
        write_entry("corpus/unpacked", root, identity, refused)
    return refused
