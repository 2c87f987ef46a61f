"""Android's archives, whose classes are in jars inside them. javac reads only a jar, so one is made in the cache."""

from __future__ import annotations

import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from limner.engine.cache import entry_path, stamp_of
from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_AAR_BYTES, MEGABYTE
from limner.engine.storage import write_atomically

_INNER_JAR = re.compile(r"(classes|libs/[^/]+)\.jar")


def unpacked(aar: Path) -> Path:
    jar, version = entry_path("classes", aar, ".jar"), stamp_of(aar).encode()
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(jar) as made:
        if made.comment == version:
            return jar
    content = _classes_of(aar, version)
    try:
        write_atomically(jar, content)
    except OSError as error:
        advice = "Free some space, or set LIMNER_CACHE to another folder."
        raise LimnerError(f"{aar} cannot be unpacked into {jar.parent} ({error.strerror}). {advice}") from error
    return jar


def _classes_of(aar: Path, comment: bytes) -> bytes:
    classes: dict[str, bytes] = {}
    room = MAX_AAR_BYTES

    def read(archive: zipfile.ZipFile, name: str) -> bytes:
        nonlocal room
        with archive.open(name) as entry:
            data = entry.read(room + 1)
        if (room := room - len(data)) < 0:
            raise ValueError(f"its classes take more than {MAX_AAR_BYTES // MEGABYTE} MB")
        return data

    with zipfile.ZipFile(aar) as outer:
        for jar in sorted(filter(_INNER_JAR.fullmatch, outer.namelist())):
            with zipfile.ZipFile(io.BytesIO(read(outer, jar))) as inner:
                classes = {name: read(inner, name) for name in inner.namelist() if name.endswith(".class")} | classes
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as merged:
        merged.comment = comment
        for name, data in classes.items():
            merged.writestr(name, data)
    return content.getvalue()
