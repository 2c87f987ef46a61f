"""Derived data on disk. A missing, stale, damaged or unwritable entry only costs the time to derive it again."""

from __future__ import annotations

import hashlib
import logging
import os
import uuid
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from limner.engine.storage import cache_path, write_atomically

T = TypeVar("T")
log = logging.getLogger(__name__)


def entry_path(kind: str, subject: Path, suffix: str = ".msgpack") -> Path:
    """One entry a subject, so a new version of a jar or a project replaces the old one."""
    return cache_path(kind, hashlib.sha256(os.fsencode(subject)).hexdigest()[:24] + suffix)


def read_entry(kind: str, subject: Path, version: str, shape: type[T]) -> T | None:
    """`version` names the format and whatever else the value depends on."""
    try:
        content = memoryview(entry_path(kind, subject).read_bytes())
        if content[:4] == _checksum(version, content[4:]):
            return msgspec.msgpack.decode(content[4:], type=shape)
    except (OSError, msgspec.DecodeError):
        pass
    return None


def write_entry(kind: str, subject: Path, version: str, value: object) -> None:
    try:
        body = msgspec.msgpack.encode(value)
        write_atomically(entry_path(kind, subject), _checksum(version, body) + body)
    except (OSError, UnicodeEncodeError) as error:
        log.info("Not caching %s: %s", subject, error)


def write_generation(kind: str, subject: Path, suffix: str, content: bytes) -> Path:
    """For a file that will be mapped into memory. Windows cannot replace such a file, so each gets a new name."""
    path = entry_path(kind, subject, f".{uuid.uuid4().hex[:12]}{suffix}")
    write_atomically(path, content)
    return path


def drop_other_generations(current: Path) -> None:
    """One that is still mapped on Windows stays until the next call."""
    for path in current.parent.glob(f"{current.name.partition('.')[0]}*{current.suffix}"):
        if path != current:
            with suppress(OSError):
                path.unlink()


def file_checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            total = zlib.crc32(block, total)
    return total


def stamp_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}-{status.st_mtime_ns}"


def _checksum(version: str, body: bytes | memoryview) -> bytes:
    return zlib.crc32(body, zlib.crc32(version.encode())).to_bytes(4)
