"""The list of projects behind the shipped models."""

from __future__ import annotations

from pathlib import Path

import msgspec

from limner.engine.errors import LimnerError
from limner.engine.storage import shipped
from limner.engine.training.corpus.records import Split

FORMAT = 1


class Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    licence: str
    split: Split
    exclude: tuple[str, ...] = ()
    types_only: tuple[str, ...] = ()  # files that declare types for the others, and are not mined
    miners: tuple[str, ...] = ()  # the only ones that read it; empty for all

    @property
    def permissive(self) -> bool:
        """Whether one of the licences on offer is known to let Limner emit the project's text."""
        choices = [choice.split(" AND ") for choice in self.licence.split(" OR ")]
        return any(all(part.startswith(("Apache-", "BSD-", "MIT")) for part in choice) for choice in choices)


class Package(Entry, frozen=True, kw_only=True):
    """A Debian source package. `version` and `sha256` are those of its upstream tarball."""

    name: str
    version: str
    sha256: str
    suite: str = ""  # the Debian release that has it, if not the machine's own
    strip: int = 1  # leading folders of the tarball's paths


class Library(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An API whose idioms are mined. `api` and `internal` are prefixes of class names; `jars` is a glob."""

    name: str
    debs: tuple[str, ...]
    api: tuple[str, ...]
    internal: tuple[str, ...] = ()
    jars: str = "*.jar"
    suite: str = ""


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    packages: tuple[Package, ...] = msgspec.field(default=(), name="package")
    jdk: Entry | None = None
    libraries: tuple[Library, ...] = msgspec.field(default=(), name="library")


def read_manifest(path: Path | None = None) -> Manifest:
    path = path or shipped("corpus.toml")
    try:
        manifest = msgspec.toml.decode(path.read_bytes(), type=Manifest)
    except (OSError, UnicodeError, msgspec.MsgspecError) as error:
        raise LimnerError(f"Cannot read the corpus manifest {path}: {error}") from error
    if manifest.format != FORMAT:
        raise LimnerError(f"{path} has format {manifest.format}, and this Limner reads format {FORMAT}.")
    return manifest
