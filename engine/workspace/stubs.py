"""Copies of Lombok's files with their generated members, in the cache. javac reads them in place of the originals."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from limner.engine.cache import entry_path
from limner.engine.storage import write_atomically


def folder_for(root: Path) -> Path:
    return entry_path("lombok", root, suffix="")


def path_for(root: Path, source: Path) -> Path:
    return folder_for(root) / source.relative_to(root)


def write(root: Path, source: Path, content: bytes) -> None:
    """Without a usable cache, javac lacks these members and rejects code that calls them."""
    try:
        write_atomically(path_for(root, source), content)
    except OSError:
        discard(root, source)


def discard(root: Path, source: Path) -> None:
    with suppress(OSError):
        path_for(root, source).unlink()


def prune(root: Path, keep: Container[Path]) -> None:
    """A copy that outlived its source would hide the truth from javac."""
    folder = folder_for(root)
    with suppress(OSError):
        for copy in folder.rglob("*.java"):
            if root / copy.relative_to(folder) not in keep:
                copy.unlink(missing_ok=True)
