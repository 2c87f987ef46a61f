"""Which classes declare a method of a given name, for searching an API without parsing all of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from limner.engine.budget import Budget
from limner.engine.cache import read_entry, write_entry
from limner.engine.java.classes.archive import ArchiveClasses
from limner.engine.java.declarations import Outline
from limner.engine.java.types import CONSTRUCTOR, PRIVATE, PUBLIC, ClassProvider

MethodTable = Mapping[str, Sequence[str]]  # a method's name -> canonical names of classes; no constructors

_FORMAT = 1


def source_table(outlines: Iterable[Outline]) -> MethodTable:
    """Of the methods that are not private."""
    classes = {declared.name: declared for outline in outlines for declared in outline.classes}
    return _inverted(
        (name, {method.name for method in declared.methods if not method.flags & PRIVATE})
        for name, declared in classes.items()
    )


def library_table(classes: ClassProvider, budget: Budget) -> MethodTable | None:
    """Of the public methods of public classes. None if the deadline passes first."""
    if not isinstance(classes, ArchiveClasses):
        infos = (info for info in map(classes.find, classes.names()) if info and info.flags & PUBLIC)
        return _inverted(
            (info.name, [name for name, group in info.methods.items() if any(m.flags & PUBLIC for m in group)])
            for info in infos
        )
    version = f"{_FORMAT}-{classes.version}"
    methods = read_entry("methods", classes.path, version, dict[str, list[str]])
    if methods is None:
        methods = {}
        for name in classes.names():
            if budget.spent():
                return None
            if found := classes.public_methods(name):
                methods[name] = found
        write_entry("methods", classes.path, version, methods)
    return _inverted(methods.items())


def _inverted(methods: Iterable[tuple[str, Iterable[str]]]) -> MethodTable:
    table = defaultdict(list)
    for owner, names in methods:
        for name in names:
            table[name].append(owner)
    return {name: tuple(table[name]) for name in sorted(table) if name != CONSTRUCTOR}
