"""Outlines of the classes that a place can reach. They hold names and types alone, and so no secret."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from limner.engine.java.generics import FREE, components
from limner.engine.java.types import (
    CLASS,
    CONSTRUCTOR,
    DEPRECATED,
    ENUM,
    INTERFACE,
    OBJECT,
    STATIC,
    VOID,
    ClassInfo,
    Method,
    Type,
)
from limner.engine.snippet.place import Place

# Every model knows these.
_PLATFORM = ("java.", "javax.", "org.w3c.")
_PACKAGE = re.compile(r"(?<![\w$.])(?:[a-z_]\w*\.)+(?=[A-Z])")
_OF_EVERY_CLASS = frozenset({"equals", "hashCode", "toString", "values", "valueOf"})
_DEEPEST = 3
_MOST_CLASSES = 16
_LONGEST_CLASS = 700
# A member's rank is added to its class's distance from the place.
_VALUE, _OPERATION, _SETTER = 0.0, 0.7, 1.5


class _Member(NamedTuple):
    rank: float
    text: str
    type: Type


def plain(named: object) -> str:
    """A type, or a message about types, without packages."""
    return _PACKAGE.sub("", str(named))


def reached(place: Place) -> list[Type]:
    """What the code at the place starts from, nearest first."""
    return [*(variable.type for variable in place.variables), place.return_type, place.resolver.this_type(place.scope)]


def outlines(place: Place, starts: Iterable[Type], room: int, shown: Iterable[str] = ()) -> dict[str, str]:
    """A line for each class, by name, in `room` characters. What is far from `starts` is the first to be left out."""
    classes: dict[str, list[_Member]] = {name: [] for name in shown}
    infos: dict[str, ClassInfo] = {}
    types = list(starts)
    for distance in range(_DEEPEST):
        names = dict.fromkeys(part.name for type_ in types for part in components(type_) if part.kind == CLASS)
        types = []
        for name in names:
            info = None if name in classes or name.startswith(_PLATFORM) else place.resolver.index.find(name)
            if info and len(infos) < _MOST_CLASSES:
                infos[name] = info
                classes[name] = [one._replace(rank=one.rank + distance) for one in _members(place, info)]
                types += [member.type for member in classes[name]]
    chosen: dict[str, list[str]] = {}
    members = [(name, member) for name in infos for member in classes[name]]
    for name, member in sorted(members, key=lambda it: it[1].rank):
        cost = len(member.text) + 1 + (0 if name in chosen else len(_heading(infos[name])) + 5)
        if cost <= room and sum(map(len, chosen.get(name, ()))) + cost <= _LONGEST_CLASS:
            chosen.setdefault(name, []).append(member.text)
            room -= cost
    return {name: f"{_heading(infos[name])} {{ {' '.join(chosen[name])} }}" for name in infos if name in chosen}


def outlined_classes(place: Place) -> list[ClassInfo]:
    return list(filter(None, map(place.resolver.index.find, outlines(place, reached(place), sys.maxsize))))


def _heading(info: ClassInfo) -> str:
    kind = "enum" if info.flags & ENUM else "interface" if info.flags & INTERFACE else "class"
    parents = [plain(parent) for parent in info.supertypes[:1] if parent != OBJECT and not _is_implied(parent)]
    return " extends ".join([f"{kind} {plain(info.type)}", *parents])


def _is_implied(parent: Type) -> bool:
    return parent.name in ("java.lang.Enum", "java.lang.Record")


def _members(place: Place, info: ClassInfo) -> Iterator[_Member]:
    resolver, index = place.resolver, place.resolver.index
    is_own = info.name == place.scope.class_name
    fields = [field for field in index.fields_of(info.type).values() if not field.owner.startswith(_PLATFORM)]
    constants = [field for field in fields if info.flags & ENUM and field.flags & STATIC and field.type == info.type]
    if constants:
        yield _Member(-1, ", ".join(field.name for field in constants[:24]) + ";", VOID)
    for field in fields:
        if field not in constants and resolver.accessible(field, place.scope):
            is_static = field.flags & STATIC
            text = f"{'static ' * bool(is_static)}{plain(field.type)} {field.name};"
            yield _Member(_OPERATION if is_static and not is_own else _VALUE, text, field.type)
    for method in (*index.methods_of(info.type, CONSTRUCTOR), *index.methods_of(info.type)):
        is_idle = method.name in _OF_EVERY_CLASS or method.owner.startswith(_PLATFORM) or method.flags & DEPRECATED
        if method.name == CONSTRUCTOR:
            is_idle = bool(info.flags & ENUM) or (is_own and not method.params)
        # A model that sees the method which it is writing is apt to call it.
        is_itself = is_own and method.name == place.method_name
        if not (is_idle or is_itself) and resolver.accessible(method, place.scope):
            yield _Member(_rank(method), _declaration(info, method), method.returns)


def _rank(method: Method) -> float:
    if method.name.startswith("set") and method.params:
        return _SETTER
    return _OPERATION if method.params or method.returns == VOID or method.name == CONSTRUCTOR else _VALUE


def _declaration(info: ClassInfo, method: Method) -> str:
    names = method.param_names or ("",) * len(method.params)
    params = ", ".join(f"{plain(type_)} {name}".strip() for type_, name in zip(method.params, names))
    if method.name == CONSTRUCTOR:
        return f"{info.type.simple_name}({params});".replace(FREE, "")
    return f"{'static ' * bool(method.flags & STATIC)}{plain(method.returns)} {method.name}({params});".replace(
        FREE, ""
    )
