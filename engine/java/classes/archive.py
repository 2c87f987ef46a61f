"""What jars and runtime images share: a cached table of where each class lies, and parsing on first use."""

from __future__ import annotations

import logging
import struct
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from limner.engine.cache import read_entry, stamp_of, write_entry
from limner.engine.java.classes.classfile import ClassFileError, public_method_names, read_class
from limner.engine.java.types import ClassInfo
from limner.engine.limits import MAX_CLASS_FILE_BYTES

T = TypeVar("T")
_FORMAT = f"3-{MAX_CLASS_FILE_BYTES}"
_SIZE_BITS = MAX_CLASS_FILE_BYTES.bit_length()
log = logging.getLogger(__name__)


def place(offset: int, size: int) -> int:
    """One number instead of a pair: a large classpath has hundreds of thousands of them."""
    return offset << _SIZE_BITS | size


class Contents(NamedTuple):
    places: dict[str, int]  # canonical name -> `place`
    release: int = 0  # the Java release that the classes are compiled for, where that is known


class ArchiveClasses(ABC):
    """A `ClassProvider`. It holds no file open, so a build may replace the archive at any time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._parsed: dict[str, ClassInfo | None] = {}
        self.version = f"{_FORMAT}-{stamp_of(path)}"
        contents = read_entry("classes", path, self.version, Contents)
        if contents is None:
            contents = self._locate_classes()
            write_entry("classes", path, self.version, contents)
        self._places, self.release = contents

    def names(self) -> Collection[str]:
        return self._places.keys()

    def find(self, name: str) -> ClassInfo | None:
        if name in self._places and name not in self._parsed:
            info = self._parse(name, read_class)
            self._parsed[name] = info if info and info.name == name else None
        return self._parsed.get(name)

    def public_methods(self, name: str) -> list[str]:
        return self._parse(name, public_method_names) or []

    def _parse(self, name: str, parse: Callable[[bytes], T]) -> T | None:
        try:
            with self.path.open("rb") as file:
                return parse(self._read(file, *divmod(self._places[name], 1 << _SIZE_BITS)))
        except (OSError, ValueError, struct.error, zlib.error, ClassFileError) as error:
            log.warning("Skipping %s in %s: %s", name, self.path, error)
            return None

    @abstractmethod
    def _locate_classes(self) -> Contents: ...

    @abstractmethod
    def _read(self, file: BinaryIO, offset: int, size: int) -> bytes: ...
