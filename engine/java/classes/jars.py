"""Signatures from jars and from folders of class files."""

from __future__ import annotations

import os
import struct
import zipfile
import zlib
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from limner.engine.errors import LimnerError
from limner.engine.java.classes.archive import ArchiveClasses, place
from limner.engine.java.classes.classfile import ClassFileError, canonical_names, read_class
from limner.engine.java.types import ClassInfo, ClassProvider
from limner.engine.limits import MAX_ARCHIVE_ENTRIES, MAX_CLASS_FILE_BYTES, MAX_WORKSPACE_FILES

_LOCAL_HEADER = struct.Struct("<4s4xH4x4s8xHH")


def jar_classes(path: Path) -> ClassProvider:
    """The classes of a jar or a class folder. Raises `LimnerError` if it is missing or damaged."""
    try:
        if path.is_dir():
            return _FolderClasses(path)
        if not path.is_file():
            raise LimnerError(f"{path} is missing")
        return _JarClasses(path.absolute())
    except (OSError, ValueError, NotImplementedError, struct.error, zipfile.BadZipFile) as error:
        raise LimnerError(f"{path} is not a readable jar: {error}") from error


class _JarClasses(ArchiveClasses):
    def _locate_classes(self) -> dict[str, int]:
        with zipfile.ZipFile(self.path) as jar:
            if len(jar.infolist()) > MAX_ARCHIVE_ENTRIES:
                raise ValueError(f"it has more than {MAX_ARCHIVE_ENTRIES:,} entries")
            entries = {
                entry.filename.removesuffix(".class"): place(entry.header_offset, entry.compress_size)
                for entry in jar.infolist()
                if entry.filename.endswith(".class")
                and max(entry.file_size, entry.compress_size) <= MAX_CLASS_FILE_BYTES
                and 0 <= entry.header_offset < 1 << 38
            }
        return {name: entries[binary] for binary, name in canonical_names(entries)}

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


class _FolderClasses:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._parsed: dict[str, ClassInfo | None] = {}
        binaries = [
            Path(folder, name).relative_to(root).as_posix().removesuffix(".class")
            for folder, _, names in islice(os.walk(root), MAX_WORKSPACE_FILES)
            for name in names
            if name.endswith(".class")
        ]
        self._binaries = {name: binary for binary, name in canonical_names(binaries)}

    def names(self) -> Collection[str]:
        return self._binaries.keys()

    def find(self, name: str) -> ClassInfo | None:
        if name in self._binaries and name not in self._parsed:
            self._parsed[name] = self._parse(name)
        return self._parsed.get(name)

    def _parse(self, name: str) -> ClassInfo | None:
        path = self._root / f"{self._binaries[name]}.class"
        try:
            if not path.is_file() or path.stat().st_size > MAX_CLASS_FILE_BYTES:
                return None
            info = read_class(path.read_bytes())
        except (OSError, ClassFileError):
            return None
        return info if info.name == name else None
