"""Reading source files in whatever encoding they have, and writing them back in the same one."""

from __future__ import annotations

import codecs
import locale
import os
import stat
from pathlib import Path
from typing import NamedTuple

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_FILE_BYTES, MEGABYTE

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_ESCAPE = "limner-java-escape"
_JAVA_NAMES = {"windows-31j": "cp932", "windows-874": "cp874", "ms874": "cp874", "windows-949": "cp949"}


class Decoded(NamedTuple):
    """`text` keeps its line ends and lacks the byte order mark, as in an editor's buffer."""

    text: str
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding. A character that the encoding lacks becomes a Java `\\u` escape."""
        return self.mark + text.encode(self.codec, _ESCAPE)


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """Never fails, and `encode` gives the same bytes back. A mark beats `declared`, which beats a guess."""
    attempts = [(codec, mark) for mark, codec in _MARKS.items() if data.startswith(mark)]
    guesses = [codec_for(declared), "utf-8", codec_for(locale.getencoding()), "cp1252"]
    for codec, mark in [*attempts, *((codec, b"") for codec in guesses if codec)]:
        try:
            text = data[len(mark) :].decode(codec)
            if codec == "utf-8" or mark + text.encode(codec) == data:
                return Decoded(text, codec, mark)
        except UnicodeError:
            continue
    return Decoded(data.decode("latin-1"), "latin-1")


def read_source(path: Path, declared: str | None = None) -> Decoded:
    return decode(read_bounded(path, MAX_FILE_BYTES), declared)


def read_bounded(path: Path, limit: int) -> bytes:
    """The bytes of a regular file of at most `limit` bytes; otherwise a `LimnerError` that says why not."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # reading a pipe would hang
            raise LimnerError(f"{path} is not a file")
        if status.st_size > limit:
            raise LimnerError(f"{path} is larger than {limit // MEGABYTE} MB")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise LimnerError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from error


def codec_for(java_name: str | None) -> str | None:
    """Python's name for one of Java's encodings; None for one that it lacks."""
    name = (java_name or "").lower().removeprefix("x-")
    try:
        "a".encode(codec := codecs.lookup(_JAVA_NAMES.get(name, name)).name)
    except (LookupError, ValueError):
        return None
    return codec


def _java_escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    units = error.object[error.start : error.end].encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units), error.end


codecs.register_error(_ESCAPE, _java_escape)
