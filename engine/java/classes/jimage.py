"""The JDK's `lib/modules`: a header, a hash table, locations, strings, and then the resources."""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from limner.engine.java.classes.archive import ArchiveClasses, Contents, place
from limner.engine.java.classes.classfile import ClassFileError, canonical_names, exported_packages
from limner.engine.limits import MAX_CLASS_FILE_BYTES

_HEADER = struct.Struct("=7I")  # an image has the byte order of its machine
_MAGIC, _VERSION = 0xCAFEDADA, 0x10000
_COMPRESSED_MAGIC, _COMPRESSED_HEADER_SIZE = struct.pack("=I", 0xCAFEFAFA), 29
_MODULE, _PARENT, _BASE, _EXTENSION, _OFFSET, _COMPRESSED_SIZE, _SIZE = range(1, 8)


class ImageClasses(ArchiveClasses):
    """The classes of the exported packages. A format or a compression other than zip raises ValueError."""

    def _locate_classes(self) -> Contents:
        try:
            with self.path.open("rb") as file:
                spans = dict(_class_spans(file))
                module_infos = {
                    module: self._read(file, *span)
                    for (module, binary), span in spans.items()
                    if binary == "module-info"
                }
            exports = exports_by_module(module_infos)
        except (LookupError, struct.error, zlib.error, ClassFileError) as error:
            raise ValueError(f"unknown image format ({error})") from error
        places = {
            binary: place(*span)
            for (module, binary), span in spans.items()
            if binary.rpartition("/")[0] in exports.get(module, ())
        }
        return Contents({name: places[binary] for binary, name in canonical_names(places)})

    def _read(self, file: BinaryIO, offset: int, size: int) -> bytes:
        file.seek(offset)
        data = file.read(size)
        if data.startswith(_COMPRESSED_MAGIC):
            return zlib.decompressobj().decompress(data[_COMPRESSED_HEADER_SIZE:], MAX_CLASS_FILE_BYTES)
        return data


def exports_by_module(module_infos: Mapping[str, bytes]) -> dict[str, set[str]]:
    """Incubating modules are left out: javac hides them unless asked."""
    if "java.base" not in module_infos:
        raise ValueError("it has no java.base module")
    return {
        module: exported_packages(content)
        for module, content in module_infos.items()
        if not module.startswith("jdk.incubator.")
    }


def _class_spans(file: BinaryIO) -> Iterator[tuple[tuple[str, str], tuple[int, int]]]:
    """Each class's module and binary name, with its offset and stored size."""
    magic, version, _, _, count, locations_size, strings_size = _HEADER.unpack(file.read(_HEADER.size))
    if (magic, version) != (_MAGIC, _VERSION):
        raise ValueError(f"unknown image format {version:x}")
    if 8 * count + locations_size + strings_size > os.fstat(file.fileno()).st_size:
        raise ValueError("the image is cut short")
    file.seek(_HEADER.size + 4 * count)
    starts = struct.unpack(f"={count}I", file.read(4 * count))
    locations, strings = file.read(locations_size), file.read(strings_size)
    resources = file.tell()

    def text(at: int) -> str:
        return strings[at : strings.index(0, at)].decode(errors="replace")

    for at in starts:
        values = [0] * 8
        while kind := locations[at] >> 3:
            end = at + 2 + (locations[at] & 7)
            values[kind] = int.from_bytes(locations[at + 1 : end])
            at = end
        size = values[_COMPRESSED_SIZE] or values[_SIZE]
        if text(values[_EXTENSION]) == "class" and size <= MAX_CLASS_FILE_BYTES:
            binary = f"{text(values[_PARENT])}/{text(values[_BASE])}".lstrip("/")
            yield (text(values[_MODULE]), binary), (resources + values[_OFFSET], size)
