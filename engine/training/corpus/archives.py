"""Unpacking the Java files of a zip or tar archive that nobody has vouched for."""

from __future__ import annotations

import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from pathspec import GitIgnoreSpec

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_ENTRIES, MAX_ARCHIVE_EXPANSION, MAX_FILE_BYTES

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


class _Entry(NamedTuple):
    name: str
    size: int
    regular: bool
    open: Callable[[], IO[bytes] | None]


def unpack_java(archive: Path, target: Path, exclude: Sequence[str] = (), strip: int = 0) -> int:
    """Replaces `target`, and returns how many Java entries were refused: links, huge files, paths that lead outside.

    `strip` leading folders are dropped from every path before `exclude` is matched.
    """
    scratch = target.with_name(f".{target.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        refused = _extract(archive, scratch, GitIgnoreSpec.from_lines(exclude), strip)
        shutil.rmtree(target, ignore_errors=True)
        scratch.rename(target)
    except (*_DAMAGE, OSError) as error:
        raise LimnerError(f"Cannot unpack {archive}: {error}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return refused


def _extract(archive: Path, target: Path, excluded: GitIgnoreSpec, strip: int) -> int:
    allowance = min(MAX_ARCHIVE_BYTES, MAX_ARCHIVE_EXPANSION * (archive.stat().st_size + (1 << 16)))
    refused = 0
    for number, entry in enumerate(_entries(archive)):
        # Every entry counts: a tar stream is decompressed even where it is passed over.
        allowance -= entry.size
        if allowance < 0 or number >= MAX_ARCHIVE_ENTRIES:
            raise LimnerError(f"{archive} expands far more than source code does. Unpack it, and name the folder.")
        if not entry.name.endswith(".java"):
            continue
        path = PurePosixPath(entry.name.replace("\\", "/"))
        relative = "/".join(path.parts[strip:])
        if excluded.match_file(relative):
            continue
        if not (relative and entry.regular and entry.size <= MAX_FILE_BYTES and _stays_inside(path)):
            refused += 1
            continue
        try:
            _copy(entry, target / relative)
        except (FileExistsError, NotADirectoryError, IsADirectoryError, zipfile.BadZipFile, zlib.error):
            refused += 1
    return refused


def _stays_inside(path: PurePosixPath) -> bool:
    return not path.is_absolute() and all(part != ".." and ":" not in part and len(part) < 250 for part in path.parts)


def _copy(entry: _Entry, path: Path) -> None:
    if stream := entry.open():
        with stream:
            content = stream.read(MAX_FILE_BYTES)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _entries(archive: Path) -> Iterator[_Entry]:
    # Tar first: a plain tar that ends with a jar also looks like a zip.
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for member in tar:
                yield _Entry(member.name, member.size, member.isfile(), partial(tar.extractfile, member))
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                regular = not stat.S_ISLNK(info.external_attr >> 16)
                yield _Entry(info.filename, info.file_size, regular, partial(zipped.open, info))
    else:
        raise LimnerError(f"{archive} is neither a folder nor a zip, jar or tar archive.")
