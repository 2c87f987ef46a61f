"""Signatures from jars, Android's archives and folders of class files."""

from __future__ import annotations

import os
import re
import struct
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TypeVar

from limner.engine.errors import LimnerError
from limner.engine.java.classes.aar import unpacked
from limner.engine.java.classes.archive import ArchiveClasses, Contents, place
from limner.engine.java.classes.classfile import ClassFileError, canonical_names, read_class, release_of
from limner.engine.java.types import ClassInfo
from limner.engine.limits import MAX_ARCHIVE_ENTRIES, MAX_CLASS_FILE_BYTES, MAX_WORKSPACE_FILES

T = TypeVar("T")
_LOCAL_HEADER = struct.Struct("<4s4xH4x4s8xHH")
_VERSIONED = re.compile(r"META-INF/versions/(\d{1,4})/(.+)")
_MULTI_RELEASE = re.compile(rb"^Multi-Release: *true", re.IGNORECASE | re.MULTILINE)
_DAMAGE = (OSError, ValueError, EOFError, RuntimeError, struct.error, zlib.error, zipfile.BadZipFile)


def jar_classes(path: Path) -> JarClasses | FolderClasses:
    """The classes of a jar, an `.aar` or a class folder. Raises `LimnerError` if it is missing or damaged.

    Their `path` is what javac can read.
    """
    try:
        if path.is_dir():
            return FolderClasses(path)
        if not path.is_file():
            raise LimnerError(f"{path} is missing")
        return JarClasses((unpacked(path) if path.suffix == ".aar" else path).absolute())
    except _DAMAGE as error:
        raise LimnerError(f"{path} is not a readable jar: {error}") from error


def class_files(root: Path) -> Iterator[str]:
    folders = islice(os.walk(root), MAX_WORKSPACE_FILES)
    return (os.path.join(folder, name) for folder, _, names in folders for name in names if name.endswith(".class"))


def _sample(items: Sequence[T]) -> Sequence[T]:
    """One compiler run makes a library's classes, so a few of them tell its release."""
    return items[:: len(items) // 5 + 1]


def _commonest(releases: list[int]) -> int:
    return max(sorted(releases), key=releases.count, default=0)


class JarClasses(ArchiveClasses):
    def _locate_classes(self) -> Contents:
        with zipfile.ZipFile(self.path) as jar:
            if len(jar.infolist()) > MAX_ARCHIVE_ENTRIES:
                raise ValueError(f"it has more than {MAX_ARCHIVE_ENTRIES:,} entries")
            entries = {
                entry.filename.removesuffix(".class"): entry
                for entry in jar.infolist()
                if entry.filename.endswith(".class")
                and max(entry.file_size, entry.compress_size) <= MAX_CLASS_FILE_BYTES
                and 0 <= entry.header_offset < 1 << 38
            }
            sample = _sample([f"{binary}.class" for binary in entries if "-" not in binary])
            release = _commonest([release_of(_start_of(jar, name, 8)) for name in sample])
            versioned = list(filter(None, map(_VERSIONED.fullmatch, entries)))
            if versioned and _MULTI_RELEASE.search(_start_of(jar, "META-INF/MANIFEST.MF", MAX_CLASS_FILE_BYTES)):
                # Every version of a class has the same interface, so the oldest serves.
                for match in sorted(versioned, key=lambda match: int(match[1])):
                    entries.setdefault(match[2], entries[match[0]])
        named = ((name, entries[binary]) for binary, name in canonical_names(entries))
        return Contents({name: place(entry.header_offset, entry.compress_size) for name, entry in named}, release)

    def _read(self, file: BinaryIO, offset: int, size: int) -> bytes:
        file.seek(offset)
        magic, method, checksum, name_length, extra_length = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
        if magic != b"PK\x03\x04":
            raise ValueError("the jar is damaged or has changed")
        file.seek(name_length + extra_length, os.SEEK_CUR)
        data = file.read(size)
        if method != zipfile.ZIP_STORED:
            data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, MAX_CLASS_FILE_BYTES)
        # A streamed entry has its checksum after the data, with or without a signature before it.
        if zlib.crc32(data).to_bytes(4, "little") not in (checksum, file.read(4), file.read(4)):
            raise ValueError("wrong checksum")
        return data


def _start_of(jar: zipfile.ZipFile, name: str, size: int) -> bytes:
    with suppress(KeyError, *_DAMAGE), jar.open(name) as entry:
        return entry.read(size)
    return b""


class FolderClasses:
    def __init__(self, root: Path) -> None:
        self.path = root
        self._parsed: dict[str, ClassInfo | None] = {}
        binaries = [Path(name).relative_to(root).as_posix().removesuffix(".class") for name in class_files(root)]
        self._binaries = {name: binary for binary, name in canonical_names(binaries)}
        self.release = _commonest([release_of(self._read(name)) for name in _sample(list(self._binaries))])

    def names(self) -> Collection[str]:
        return self._binaries.keys()

    def find(self, name: str) -> ClassInfo | None:
        if name in self._binaries and name not in self._parsed:
            self._parsed[name] = self._parse(name)
        return self._parsed.get(name)

    def _parse(self, name: str) -> ClassInfo | None:
        try:
            info = read_class(self._read(name))
        except ClassFileError:
            return None
        return info if info.name == name else None

    def _read(self, name: str) -> bytes:
        path = self.path / f"{self._binaries[name]}.class"
        try:
            return path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_CLASS_FILE_BYTES else b""
        except OSError:
            return b""
