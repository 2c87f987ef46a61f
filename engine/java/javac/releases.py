"""The Java release that a file's syntax needs, where that is newer than the oldest JDK which Limner runs on."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from limner.engine.java.declarations import is_compact
from limner.engine.java.syntax import JavaFile, child_of_type, import_kind, is_late_constructor_call, text_of, walk


class Feature(NamedTuple):
    release: int
    name: str
    previewed: int  # the first release that has it with `--enable-preview`


@lru_cache(maxsize=1)
def newest_feature(file: JavaFile) -> Feature | None:
    """Cached, as each of a hint's candidates asks."""
    return max(_features(file), default=None)


def _features(file: JavaFile) -> Iterator[Feature]:
    if is_compact(file):
        yield Feature(25, "methods outside a class", 21)
    for node in walk(file.root):
        kind = node.type
        if kind == "import_declaration" and import_kind(node) == "module":
            yield Feature(25, "a module import", 23)
        elif is_late_constructor_call(node):
            yield Feature(25, "statements before super() or this()", 22)
        elif kind in ("identifier", "underscore_pattern") and node.end_byte - node.start_byte == 1:
            if text_of(node) == "_":
                yield Feature(22, "an unnamed variable", 21)
        elif kind == "record_pattern":
            yield Feature(21, "a record pattern", 19)
        elif kind == "switch_label" and child_of_type(node, "pattern", "null_literal"):
            yield Feature(21, "a pattern in a switch", 17)
