"""The outlines of files on disk. A file is parsed again only when it has changed, across restarts too."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from limner.engine.cache import read_entry, stamp_of, write_entry
from limner.engine.errors import LimnerError
from limner.engine.java import declarations
from limner.engine.java.declarations import OUTLINE_FORMAT, Outline, outline
from limner.engine.java.lombok import with_members
from limner.engine.java.lombok.config import Configs
from limner.engine.java.secrets import masked
from limner.engine.java.syntax import JavaFile
from limner.engine.limits import MAX_FILE_BYTES
from limner.engine.workspace import stubs
from limner.engine.workspace.encoding import read_source
from limner.engine.workspace.roots import root_of
from limner.engine.workspace.scan import Stamp

_FORMAT = 3


class Outlined(Struct, frozen=True, array_like=True, gc=False):
    name: bytes  # the path, which need not be valid Unicode
    stamp: Stamp
    encoding: str | None
    lombok: dict[str, str]  # the configuration in force
    outline: Outline | None
    has_stubs: bool = False
    problem: str = ""


class DiskOutlines:
    """For one thread at a time. `encoding_of` gives the encoding that a folder's build declares."""

    def __init__(self, encoding_of: Callable[[str], str | None]) -> None:
        self.entries: dict[str, Outlined] = {}
        self.unsaved = 0
        self._encoding_of = encoding_of
        self._lombok = Configs()

    def restore(self, folder: Path) -> None:
        for entry in read_entry("outlines", folder, _version(), list[Outlined]) or ():
            self.entries[os.fsdecode(entry.name)] = entry

    def save(self, folder: Path) -> None:
        prefix = os.path.join(folder, "")
        entries = [entry for name, entry in self.entries.items() if name.startswith(prefix) and entry.outline]
        write_entry("outlines", folder, _version(), entries)

    def forget_all_but(self, listed: Mapping[str, Stamp]) -> list[str]:
        gone = [name for name in self.entries if name not in listed]
        for name in gone:
            del self.entries[name]
        self.unsaved += len(gone)
        return gone

    def expire(self, name: str) -> None:
        if name in self.entries:
            self.entries[name] = replace(self.entries[name], stamp=(-1, -1))

    def stale(self, listed: Mapping[str, Stamp]) -> list[str]:
        self._lombok = Configs()
        return [name for name, stamp in listed.items() if not self._is_current(name, stamp)]

    def with_stubs(self) -> Iterator[tuple[Path, Path]]:
        """The root and the path of each file to which Lombok adds something."""
        for name, entry in self.entries.items():
            if entry.has_stubs and entry.outline:
                yield root_of(Path(name), entry.outline.package), Path(name)

    def read(self, names: Iterable[str], listed: Mapping[str, Stamp]) -> Iterator[str]:
        for name in names:
            self.entries[name] = self._outlined(name, listed[name])
            self.unsaved += 1
            yield name

    def _is_current(self, name: str, stamp: Stamp) -> bool:
        entry, folder = self.entries.get(name), os.path.dirname(name)
        now = stamp, self._encoding_of(folder), self._lombok.at(folder)
        return entry is not None and (entry.stamp, entry.encoding, entry.lombok) == now

    def _outlined(self, name: str, stamp: Stamp) -> Outlined:
        path, encoding = Path(name), self._encoding_of(os.path.dirname(name))
        lombok = dict(self._lombok.at(os.path.dirname(name)))
        try:
            decoded = read_source(path, encoding)
        except LimnerError as error:
            return Outlined(os.fsencode(name), stamp, encoding, lombok, None, problem=f"{error}, so it is not indexed")
        file = JavaFile(decoded.text, path)
        expanded = with_members(file, lombok)
        found = outline(expanded)
        if expanded is not file:
            stubs.write(root_of(path, found.package), path, decoded.encode(masked(expanded.text)))
        problem = decoded.problem and f"{path} {decoded.problem}"
        return Outlined(os.fsencode(name), stamp, encoding, lombok, found, expanded is not file, problem)


@cache
def _version() -> str:
    """Outlines are derived by code, so an upgrade of that code renews them."""
    java = Path(declarations.__file__).parent
    names = "declarations", "secrets", "stand_ins", "syntax", "types"
    code = [*(java / f"{name}.py" for name in names), *sorted(java.glob("lombok/*.py"))]
    return "-".join(map(str, (_FORMAT, OUTLINE_FORMAT, MAX_FILE_BYTES, *map(stamp_of, filter(Path.exists, code)))))
