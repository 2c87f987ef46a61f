"""The records on disk: `MINER/SPLIT/PROJECT.jsonl.gz`, each a header line and then one JSON object a line."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Final, Literal

import msgspec

from limner.engine.errors import LimnerError
from limner.engine.storage import cache_path, write_atomically

Record = dict[str, Any]
Split = Literal["train", "validation", "test"]
FORMAT: Final = 1
EXTRA: Final = "_extra"  # stands for the project of records that come from a miner's `extra()`
_CONTENTS = "corpus.json"
_DAMAGE = (OSError, EOFError, zlib.error, msgspec.MsgspecError)


class Header(msgspec.Struct, frozen=True):
    """`sources` identifies the files that were mined, and `recipe` how."""

    format: int
    records: int = 0
    skipped: int = 0
    sources: str = ""
    recipe: str = ""


class Member(msgspec.Struct, frozen=True):
    """One project of a corpus."""

    sources: str
    version: str
    licence: str
    own: bool
    files: dict[Split, int]


class _Contents(msgspec.Struct):
    format: int
    projects: dict[str, Member] = {}


def records_folder(own: bool = False) -> Path:
    """Where `limner corpus` writes by default: one place for the manifest's projects, one for the user's."""
    return cache_path("corpus", "own" if own else "records")


def records_path(folder: Path, miner: str, split: str, project: str) -> Path:
    return folder / miner / split / f"{project}.jsonl.gz"


def read_records(folder: Path, miner: str, split: str, projects: Collection[str] | None = None) -> Iterator[Record]:
    """Project by project, in a fixed order, without loading a file whole. Nothing, if nothing has been mined."""
    for project, path in record_files(folder, miner, split).items():
        if projects is None or project in projects:
            try:
                with gzip.open(path) as lines:
                    next(lines)
                    yield from map(msgspec.json.decode, lines)
            except _DAMAGE as error:
                raise _damaged(path, error) from error


def record_files(folder: Path, miner: str, split: str) -> dict[str, Path]:
    """By project. Files left from other projects, or from earlier versions of these, are not part of the corpus."""
    members = read_contents(folder)
    found = {}
    for path in sorted((folder / miner / split).glob("*.jsonl.gz")):
        project = path.name.removesuffix(".jsonl.gz")
        if not members or project == EXTRA:
            read_header(path)
            found[project] = path
        elif project in members and read_header(path).sources == members[project].sources:
            found[project] = path
    return found


def write_records(folder: Path, miner: str, split: str, project: str, records: Iterable[Record]) -> int:
    """For records that come from no project's files. Returns their number."""
    lines = encode(records)
    count = lines.count(b"\n")
    write_packed(records_path(folder, miner, split, project), Header(FORMAT, count), [pack(lines)])
    return count


def encode(records: Iterable[Record]) -> bytes:
    return msgspec.json.Encoder().encode_lines(records)


def pack(lines: bytes) -> bytes:
    """Packed pieces join into one gzip file, so each worker compresses its own."""
    return gzip.compress(lines, compresslevel=4, mtime=0)


def unpack(pieces: Iterable[bytes]) -> list[Record]:
    return [record for piece in pieces for record in msgspec.json.Decoder().decode_lines(gzip.decompress(piece))]


def write_packed(path: Path, header: Header, pieces: Iterable[bytes]) -> None:
    write_atomically(path, b"".join([pack(msgspec.json.encode(header) + b"\n"), *pieces]))


def read_header(path: Path) -> Header:
    try:
        with gzip.open(path) as lines:
            header = msgspec.json.decode(lines.readline(), type=Header)
    except _DAMAGE as error:
        raise _damaged(path, error) from error
    _check_format(path, header.format)
    return header


def read_contents(folder: Path) -> dict[str, Member]:
    """The corpus's projects, by name."""
    path = folder / _CONTENTS
    if not path.exists():
        return {}
    try:
        contents = msgspec.json.decode(path.read_bytes(), type=_Contents)
    except _DAMAGE as error:
        raise _damaged(path, error) from error
    _check_format(path, contents.format)
    return contents.projects


def write_contents(folder: Path, members: Mapping[str, Member]) -> None:
    write_atomically(folder / _CONTENTS, msgspec.json.format(msgspec.json.encode(_Contents(FORMAT, dict(members)))))


def _check_format(path: Path, found: int) -> None:
    if found != FORMAT:
        raise LimnerError(f"{path} has format {found}, and this Limner reads {FORMAT}. Run `limner corpus` again.")


def _damaged(path: Path, error: Exception) -> LimnerError:
    return LimnerError(f"{path} is damaged ({error}). Run `limner corpus --force` to write it again.")
