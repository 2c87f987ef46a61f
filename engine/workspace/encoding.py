"""Reading source files in the encoding that their mark or their build names, and writing them back in the same one."""

from __future__ import annotations

import codecs
import os
import re
import stat
from pathlib import Path
from typing import NamedTuple

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_FILE_BYTES, MEGABYTE

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_ESCAPE = "limner-java-escape"
UNDECODED = re.compile("[\udc80-\udcff]")
_JAVA_NAMES = {"windows-31j": "cp932", "windows-874": "cp874", "ms874": "cp874", "windows-949": "cp949"}


class Decoded(NamedTuple):
    """`text` keeps its line ends and lacks the byte order mark, as in an editor's buffer.

    Each byte that `codec` cannot read is a lone surrogate in it. `is_exact` says whether `encode` gives the file back:
    a few encodings have two spellings for one character.
    """

    text: str
    codec: str = "utf-8"
    mark: bytes = b""
    is_exact: bool = True

    @property
    def problem(self) -> str:
        """What to tell the user after the file's name, if some bytes did not decode."""
        found = None if self.text.isascii() else UNDECODED.search(self.text)
        if found is None:
            return ""
        line = len(self.text[: found.end()].encode(errors="replace").splitlines())
        return f"is not valid {self.codec} at line {line}: name its encoding in the build file, or convert it"

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding. A character that the encoding lacks becomes a Java `\\u` escape."""
        return self.mark + text.encode(self.codec, _ESCAPE)


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """A mark beats `declared`, which beats UTF-8. Raises `UnicodeError` only where no byte can stand for itself."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    codec = _MARKS.get(mark) or codec_for(declared) or "utf-8"
    decoded = Decoded(data[len(mark) :].decode(codec, "surrogateescape"), codec, mark)
    return decoded if codec == "utf-8" else decoded._replace(is_exact=decoded.encode(decoded.text) == data)


def printable(text: str) -> str:
    """With U+FFFD for each byte that did not decode."""
    return UNDECODED.sub("\ufffd", text)


def read_source(path: Path, declared: str | None = None) -> Decoded:
    return decode_file(path, read_bounded(path, MAX_FILE_BYTES), declared)


def decode_file(path: Path, data: bytes, declared: str | None) -> Decoded:
    try:
        return decode(data, declared)
    except UnicodeError as error:
        raise LimnerError(f"{path} cannot be decoded ({error})") from error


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


def _java_escape(error: UnicodeError) -> tuple[str | bytes, int]:
    """`surrogateescape` for a byte that did not decode, and a `\\u` escape for any other character."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    if UNDECODED.match(character):
        return character.encode(errors="surrogateescape"), error.start + 1
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units), error.start + 1


codecs.register_error(_ESCAPE, _java_escape)
