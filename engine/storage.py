"""Where shipped and derived data live, and how files are written."""

from __future__ import annotations

import os
import shutil
import tempfile
import uuid
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from limner.engine.errors import LimnerError


def shipped(*parts: str) -> Path:
    """A path inside the package's `data` folder."""
    return Path(str(files("limner.data")), *parts)


def cache_path(*parts: str) -> Path:
    """A path inside the user's cache folder, which `LIMNER_CACHE` overrides. Nothing is created."""
    return Path(os.environ.get("LIMNER_CACHE") or user_cache_path("limner", appauthor=False), *parts)


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, never a part. An existing file keeps its mode, a link its target."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def rewrite_in_place(path: Path, content: bytes) -> None:
    """For the user's files. It stays the same file, so it keeps its owner, hard links, ACLs and extended attributes.

    A fault puts the old content back. After a crash, that is in `NAME.*.limner-backup` beside the file.
    """
    with path.open("r+b", buffering=0) as file:
        old = file.read()
        backup = _back_up(path, old)
        try:
            _overwrite(file, content)
        except BaseException:
            try:
                _overwrite(file, old)
            except OSError as error:
                raise LimnerError(f"{path} is damaged ({error.strerror}), and its content is in {backup}") from error
            backup.unlink()
            raise
    backup.unlink()


def _back_up(path: Path, content: bytes) -> Path:
    descriptor, name = tempfile.mkstemp(".limner-backup", f"{path.name[:50]}.", path.parent)
    try:
        with open(descriptor, "wb", buffering=0) as file:
            _overwrite(file, content)
    except BaseException:
        os.unlink(name)
        raise
    return Path(name)


def _overwrite(file: BinaryIO, content: bytes) -> None:
    """The file is cut only afterwards, so putting the old content back needs no free space."""
    file.seek(0)
    while file.tell() < len(content):
        file.write(content[file.tell() :])
    file.truncate()
    os.fsync(file.fileno())
