"""The fields that make an object's value, which `equals`, `hashCode`, `toString` and `compareTo` work on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.english.stems import keywords_of
from limner.engine.generate.lpn.methods import body_of, compact, has_modifier, is_stub
from limner.engine.implement.names import local_names
from limner.engine.implement.stub import Stub
from limner.engine.java.declarations import annotations_of, parameters
from limner.engine.java.generics import components
from limner.engine.java.syntax import name_of, parts, text_of, walk
from limner.engine.java.types import (
    ABSTRACT,
    ENUM,
    FINAL,
    INTERFACE,
    OBJECT,
    PRIVATE,
    RECORD,
    STATIC,
    ClassInfo,
    Field,
    Type,
)

_CACHED_HASH = re.compile(r"(?i)_?(?:cached)?hash(?:code)?")
_NOT_NULL = re.compile(r"(?i)no[nt]null")
_NAMES_FIELDS = re.compile(r"(?i)\b(?:by|on|same|their|its|from|using|with|first)\b")
# What the Javadoc of these methods says without saying anything about the class at hand.
_CUSTOMARY = """return object other another one two both instance true false otherwise if when whether only same
    indicate check test determine tell compare comparison based all field value consider they them suitable override
    equal equality inherit doc method compute calculate generate get consistent"""
_COLLECTIONS = {
    "List": "ArrayList",
    "Collection": "ArrayList",
    "Set": "HashSet",
    "Map": "HashMap",
    "Deque": "ArrayDeque",
    "Queue": "ArrayDeque",
    "SortedSet": "TreeSet",
    "SortedMap": "TreeMap",
    "NavigableSet": "TreeSet",
    "NavigableMap": "TreeMap",
    **{name: name for name in ("ArrayList", "LinkedList", "ArrayDeque", "HashSet", "HashMap", "TreeSet", "TreeMap")},
    **{name: name for name in ("LinkedHashSet", "LinkedHashMap")},
}


class Part(NamedTuple):
    """`read` is the field's name, or the call of its getter where the field is out of reach."""

    name: str
    type: Type
    read: str
    is_nullable: bool = True


class State:
    """Of the class that a stub is in."""

    def __init__(self, stub: Stub) -> None:
        self._stub, self._index = stub, stub.resolver.index
        info = self._index.find(stub.this.name)
        self.flags = info.flags if info else INTERFACE
        self._own = {name: field for name, field in info.fields.items() if not field.flags & STATIC} if info else {}
        self._declarations = {
            name_of(declarator): (member, declarator)
            for member in parts(stub.members)
            if member.type == "field_declaration"
            for declarator in member.children_by_field_name("declarator")
        }

    @property
    def is_known(self) -> bool:
        """Whether this is a named class or record, all of whose superclasses can be read."""
        parent = self._stub.resolver.superclass(self._stub.this)
        is_class = bool(self._stub.owner) and not self.flags & (INTERFACE | ENUM)
        return is_class and not self._stub.scope.static and self._index.is_fully_known(parent)

    @cached_property
    def own(self) -> list[Part]:
        """Every instance field that the class itself declares."""
        return [Part(name, field.type, name, self._is_nullable(field)) for name, field in self._own.items()]

    @cached_property
    def inherited(self) -> list[Part]:
        """Of the superclasses in the project. `read` is empty for one that cannot be reached."""
        fields = [field for info in self._ancestors[::-1] for field in info.fields.values() if not field.flags & STATIC]
        own = [field for field in fields if not field.owner.startswith("java.") and field.name not in self._own]
        return [Part(field.name, field.type, self._way_to(field), not field.type.is_primitive) for field in own]

    def value(self, method: str) -> list[Part]:
        """The parts for one of Object's methods: the superclass's too, unless it has that method to speak for them."""
        found = [*([] if self.parent_has(method) else self.inherited), *self.own]
        return [part for part in found if not self._is_incidental(part)]

    def parent_has(self, method: str) -> bool:
        arity = int(method in ("equals", "compareTo"))
        overloads = (one for info in self._ancestors for one in info.methods.get(method, ()))
        return any(len(one.params) == arity and not one.flags & ABSTRACT for one in overloads)

    def written(self, name: str, *types: str) -> Node | None:
        """The class's method with this name and these parameter types, if it has a real body."""
        for method in parts(self._stub.members):
            if method.type == "method_declaration" and name_of(method) == name:
                given = [one.child_by_field_name("type") for one in parts(method.child_by_field_name("parameters"))]
                if tuple(text_of(one).rpartition(".")[2] for one in given) == types and not is_stub(body_of(method)):
                    return method
        return None

    def uses_in(self, method: Node) -> dict[Part, set[str]]:
        """The parts that a method reads, each with the calls and operators that it is an operand of."""
        by_spelling = {spelling: part for part in (*self.inherited, *self.own) for spelling in _spellings(part)}
        uses: dict[Part, set[str]] = {}
        hidden = {*local_names(body_of(method)), *(name for name, _, _ in parameters(method))}
        for node in walk(method.child_by_field_name("body") or method):
            if node.type == "identifier" and (around := node.parent):
                is_call = around.type == "method_invocation" and around.child_by_field_name("name") == node
                is_member = is_call or around.child_by_field_name("field") == node
                part = by_spelling.get(text_of(node) + "()" * is_call)
                is_local = not is_member and text_of(node) in hidden
                if part and part.read and not is_local and not _CACHED_HASH.fullmatch(part.name):
                    uses.setdefault(part, set()).add(_operation(around if is_member else node))
        return uses

    def calls_helpers(self, method: Node) -> bool:
        """Whether a method calls one of its class's own that is no getter."""
        known = {spelling for part in (*self.inherited, *self.own) for spelling in _spellings(part)} | {"getClass()"}
        calls = (node for node in walk(method) if node.type == "method_invocation")
        own = (call for call in calls if text_of(call.child_by_field_name("object")) in ("", "this"))
        return any(f"{name_of(call)}()" not in known for call in own)

    def named_in(self, prose: str) -> list[Part]:
        """The parts that prose picks out, as in "equal if they have the same id", in its order."""
        opening = _NAMES_FIELDS.search(prose)
        return self.mentioned_in(prose[opening.end() :]) if opening else []

    def mentioned_in(self, prose: str) -> list[Part]:
        said, places = f" {' '.join(keywords_of(prose))} ", {}
        for part in sorted((*self.inherited, *self.own), key=lambda part: -len(part.name)):
            phrase = " ".join(keywords_of(part.name))
            if phrase and part.read and (at := said.find(f" {phrase} ")) >= 0:
                places[part], said = at, said.replace(f" {phrase} ", " " * (len(phrase) + 2))
        return sorted(places, key=places.__getitem__)

    def understands(self, prose: str, vocabulary: str, used: Sequence[Part]) -> bool:
        """Whether prose has no word beyond the method's usual `vocabulary` and the names at hand."""
        names = [self._stub.owner, *self._stub.parameters, *(part.name for part in used)]
        return set(keywords_of(prose)) <= set(keywords_of(" ".join([_CUSTOMARY, vocabulary, *names])))

    def spelled(self, part: Part, *hidden: str) -> str:
        """How the stub's body reads its own object's part, beside the locals in `hidden`."""
        return f"this.{part.read}" if part.read in (*self._stub.parameters, *hidden) else part.read

    def unused_name(self, *wishes: str) -> str:
        taken = {*self._stub.parameters, *(part.name for part in (*self.inherited, *self.own))}
        return next((wish for wish in wishes if wish not in taken), f"{wishes[0]}{len(taken)}")

    def is_fixed(self, part: Part) -> bool:
        """Whether the field is final."""
        return bool(self._own[part.name].flags & FINAL)

    def is_initialised(self, part: Part) -> bool:
        declared = self._declarations.get(part.name)
        return declared is not None and declared[1].child_by_field_name("value") is not None

    def is_transient(self, part: Part) -> bool:
        return part.name in self._declarations and has_modifier(self._declarations[part.name][0], "transient")

    @cached_property
    def _ancestors(self) -> list[ClassInfo]:
        """Nearest first, without Object and Record."""
        infos = map(self._index.find, list(self._index.supertypes(self._stub.this))[1:])
        roots = (OBJECT.name, "java.lang.Record")
        return [info for info in infos if info and not info.flags & INTERFACE and info.name not in roots]

    def _way_to(self, field: Field) -> str:
        resolver, scope = self._stub.resolver, self._stub.scope
        if not field.flags & PRIVATE and resolver.accessible(field, scope):
            return field.name
        spellings = set(_spellings(Part(field.name, field.type, "")))
        getters = (one for one in self._index.methods_of(self._stub.this) if f"{one.name}()" in spellings)
        return next((f"{one.name}()" for one in getters if not one.params and resolver.accessible(one, scope)), "")

    def _is_nullable(self, field: Field) -> bool:
        if field.type.is_primitive:
            return False
        member, declarator = self._declarations.get(field.name, (None, None))
        if member and any(map(_NOT_NULL.search, annotations_of(member))):
            return False
        if not field.flags & FINAL:
            return True
        if declarator and (value := declarator.child_by_field_name("value")):
            return value.type not in ("object_creation_expression", "array_creation_expression", "string_literal")
        makers = [compact(text_of(node)) for node in parts(self._stub.members) if "constructor" in node.type]
        checks = re.compile(rf"requireNonNull\({re.escape(field.name)}[,)]|\{{this\(")
        return not (makers and all(map(checks.search, makers)))

    def _is_incidental(self, part: Part) -> bool:
        is_tool = part.type.simple_name in ("Logger", "Log") or _CACHED_HASH.fullmatch(part.name)
        return bool(is_tool) or self.is_transient(part) or self._points_back(part)

    def _points_back(self, part: Part) -> bool:
        """Whether this is the way to an owner that holds the object, which would be followed in circles."""
        info = None if part.type.dims or self.flags & RECORD else self._index.find(part.type.name)
        others = [one for one in info.fields.values() if not one.flags & STATIC] if info else []
        others = [one for one in others if (one.owner, one.name) != (self._stub.this.name, part.name)]
        return any(inner.name == self._stub.this.name for one in others for inner in components(one.type))


def chained(opening: str, operator: str, operands: Sequence[str], closing: str = ";") -> str:
    """One statement, with a line for each operand where it would be long."""
    flat = opening + f" {operator} ".join(operands) + closing
    return flat if len(flat) <= 80 else opening + f"\n        {operator} ".join(operands) + closing


def fresh_collection(type_: Type, *, ordered: bool = False) -> str | None:
    """The class to make for a field of a collection's type. An `ordered` one keeps the order of what it copies."""
    package, _, name = type_.name.rpartition(".")
    made = _COLLECTIONS.get(name) if package == "java.util" and not type_.dims else None
    return made and f"java.util.{'Linked' * (ordered and name in ('Set', 'Map'))}{made}"


def is_nested_array(type_: Type) -> bool:
    """Whether the array's elements may be arrays."""
    return type_.dims > 1 or (type_.dims == 1 and type_.name == OBJECT.name)


def _spellings(part: Part) -> Iterator[str]:
    capitalised = part.name[:1].upper() + part.name[1:]
    yield from (part.name, f"{part.name}()", f"get{capitalised}()", f"is{capitalised}()")


def _operation(operand: Node) -> str:
    around = operand.parent
    if around and around.type == "argument_list" and (call := around.parent):
        return f"{text_of(call.child_by_field_name('object')).rpartition('.')[2]}.{name_of(call)}"
    if around and around.type == "method_invocation":
        return f".{name_of(around)}"
    return text_of(around.child_by_field_name("operator")) if around else ""
