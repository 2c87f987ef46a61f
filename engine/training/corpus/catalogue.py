"""Deciding which files of which projects a corpus holds, and in which split. Done once, then read from the cache."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec
from filelock import FileLock
from pathspec import GitIgnoreSpec

from limner.engine.cache import read_entry, write_entry
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk, find_jdk, installed_jdks
from limner.engine.storage import cache_path
from limner.engine.training.corpus.duplicates import Fingerprint, find_originals, fingerprint
from limner.engine.training.corpus.libraries import Fetched, fetch_libraries
from limner.engine.training.corpus.manifest import Manifest, read_manifest
from limner.engine.training.corpus.origins import (
    JDK,
    Origin,
    Progress,
    check_names,
    digest,
    java_files,
    manifest_origins,
    own_origins,
    read_source,
    sources_of,
)
from limner.engine.training.corpus.project import Project
from limner.engine.training.corpus.splits import split_own
from limner.engine.training.corpus.workers import batches, run_in_order

_FORMAT = 1
log = logging.getLogger(__name__)


class _Selection(msgspec.Struct):
    kept: list[str] = []
    duplicates: int = 0
    unreadable: int = 0


def open_projects(
    sources: Sequence[Path] = (),
    *,
    wanted: Collection[str] = (),
    manifest: Manifest | None = None,
    jdk: Jdk | None = None,
    jobs: int = 1,
    progress: Progress = lambda message, share: None,
    warn: Callable[[str], None] = log.warning,
) -> dict[str, Project]:
    """The user's `sources`, or without any the manifest's projects: fetched, unpacked, de-duplicated and split.

    All are returned. `wanted` names those that must be among them, where not all need be.
    """
    jdk = jdk or newest_jdk()
    cache_path("corpus").mkdir(parents=True, exist_ok=True)
    libraries: tuple[Fetched, ...] = ()
    progress("Waiting for another `limner corpus`", None)
    with FileLock(cache_path("corpus", "own.lock" if sources else "manifest.lock")):
        if sources:
            origins = own_origins(sources, progress)
            check_names(wanted, [origin.name for origin in origins])
        else:
            manifest = manifest or read_manifest()
            origins = manifest_origins(manifest, jdk, wanted, progress, warn)
            progress("Fetching the libraries' jars", None)
            libraries = fetch_libraries(manifest.libraries, warn)
        selections = _select_once(sorted(origins, key=_precedence), jobs, progress)
    if not any(selection.kept for selection in selections.values()):
        where = ", ".join(map(str, sources)) or "the manifest's projects"
        raise LimnerError(f"Found no Java code in {where}. Name folders or archives that hold .java files.")
    own = split_own({origin.name: selections[origin.name].kept for origin in origins if not origin.split})
    projects = {}
    for origin in origins:
        selection = selections[origin.name]
        files = {origin.split: _mined(origin, selection.kept)} if origin.split else own[origin.name]
        unreadable = selection.unreadable + origin.refused
        used = () if origin.name == JDK else libraries
        projects[origin.name] = Project(origin, jdk, files, selection.duplicates, unreadable, used)
    return projects


def newest_jdk() -> Jdk:
    """The newest JDK that has its sources, so that its signatures fit them; else the newest."""
    return max([find_jdk(None), *installed_jdks()], key=lambda jdk: (sources_of(jdk).is_file(), jdk.version))


def _mined(origin: Origin, kept: Sequence[str]) -> tuple[str, ...]:
    left_out = GitIgnoreSpec.from_lines(origin.entry.types_only if origin.entry else ())
    return tuple(file for file in kept if not left_out.match_file(file))


def _precedence(origin: Origin) -> tuple[bool, bool]:
    """The first copy of a file is kept. Held-out projects stay whole, and the JDK at hand changes no other project."""
    return bool(origin.entry and not origin.entry.permissive), origin.split == "train"


def _select_once(origins: Sequence[Origin], jobs: int, progress: Progress) -> dict[str, _Selection]:
    subject = Path(digest([origin.root for origin in origins]))
    version = digest(_FORMAT, [(origin.name, origin.identity) for origin in origins])
    selections = read_entry("corpus/selections", subject, version, dict[str, _Selection])
    if selections is None:
        selections = _select(origins, jobs, progress)
        write_entry("corpus/selections", subject, version, selections)
    return selections


def _select(origins: Sequence[Origin], jobs: int, progress: Progress) -> dict[str, _Selection]:
    selections = {origin.name: _Selection() for origin in origins}
    work = [(origin, batch) for origin in origins for batch in batches(java_files(origin.root))]
    results = run_in_order([partial(_fingerprints, origin.root, batch) for origin, batch in work], jobs)
    files: list[tuple[_Selection, str]] = []
    fingerprints: list[Fingerprint] = []
    for number, (found, (origin, batch)) in enumerate(zip(results, work)):
        progress(f"Looking for duplicates in {origin.name}", number / len(work))
        selections[origin.name].unreadable += len(batch) - len(found)
        files += [(selections[origin.name], file) for file in found]
        fingerprints += found.values()
    progress("Comparing files", None)
    for (selection, file), original in zip(files, find_originals(fingerprints)):
        if original:
            selection.kept.append(file)
        else:
            selection.duplicates += 1
    return selections


def _fingerprints(root: Path, files: Sequence[str]) -> dict[str, Fingerprint]:
    found = {}
    for file in files:
        try:
            file.encode()  # a name that is not Unicode cannot be stored
            found[file] = fingerprint(read_source(root / file), PurePosixPath(file).stem)
        except (LimnerError, UnicodeError) as error:
            log.info("Skipping %r: %s", file, error)
    return found
