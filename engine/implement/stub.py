"""A method that has no real body yet, and the class around it."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.english.words import split_words
from limner.engine.generate.lpn.fields import Fields, split_variable
from limner.engine.generate.lpn.methods import METHODS, body_of, class_fields, fields_of, is_stub, renamed
from limner.engine.implement.description import REMINDER, describe
from limner.engine.implement.names import likeness, property_words
from limner.engine.java.lexer import TOKEN
from limner.engine.java.syntax import COMMENTS, JavaFile, doc_comment, name_of, path_to, text_of, walk
from limner.engine.java.types import Type
from limner.engine.snippet.checker import SnippetChecker
from limner.engine.snippet.place import Place

_LONGEST_SIBLING = 1500  # bytes of source
_MOST_SIBLINGS = 300


class Sibling(NamedTuple):
    """A short method that has been written. `owner` names its class; `distance` counts members from the stub."""

    node: Node
    fields: Fields
    body: str
    owner: str
    distance: int

    @property
    def hidden(self) -> dict[str, str]:
        """Renames its parameters, so that they are not taken for fields."""
        return {split_variable(parameter)[1]: "$" for parameter in self.fields.parameters}


class Stub:
    """`place` is all between the braces. `fields` is the declaration as the LPN reads it, with types as written."""

    def __init__(self, place: Place, method: Node, block: Node, members: Node) -> None:
        self.place, self.method, self.members = place, method, members
        self.file, self.resolver, self.scope, self.release = place.file, place.resolver, place.scope, place.release
        self.owner = owner_of(members)
        self.this = self.resolver.this_type(self.scope)
        self.returns = self.resolver.return_type(self.scope)
        self._comments = [text_of(node).rstrip() for node in walk(block) if node.type in COMMENTS]
        self.description = describe(doc_comment(method), self._comments)
        around = [node for node in path_to(self.file.root, members)[:-1] if node.type == "class_body"]
        nearest = {split_variable(one[0])[1]: one for body in (*around, members) for one in class_fields(body)}
        self.fields = fields_of(method, list(nearest.values()))._replace(doc=self.description.summary)
        self.name = self.fields.name
        self.parameters = [split_variable(parameter)[1] for parameter in self.fields.parameters]
        self.field_types = {name: type_ for type_, name in map(split_variable, self.fields.fields)}

    @classmethod
    def at(cls, file: JavaFile, offset: int, checker: SnippetChecker) -> Stub | None:
        """The method whose declaration or body holds `offset`, if it is a stub."""
        found = stub_nodes(file, offset)
        place = found and checker.place(file, file.start(found[1]) + 1, file.end(found[1]) - 1)
        nodes = place and stub_nodes(place.file, place.start)
        return cls(place, *nodes) if place and nodes else None

    @property
    def is_constructor(self) -> bool:
        return not self.fields.returns

    @cached_property
    def parameter_types(self) -> dict[str, Type]:
        types = {variable.name: variable.type for variable in self.place.visible}
        return {name: types[name] for name in self.parameters if name in types}

    @cached_property
    def signature(self) -> str:
        """As in `compareTo(Version)`."""
        types = (type_.simple_name + "[]" * type_.dims for type_ in self.parameter_types.values())
        return f"{self.name}({','.join(types)})"

    @property
    def asked(self) -> str:
        """All that the user has said of the body."""
        return ". ".join(filter(None, (" ".join(split_words(self.name)), self.description.prose)))

    @cached_property
    def siblings(self) -> list[Sibling]:
        """Nearest first."""
        methods = [node for node in self.members.named_children if node.type in METHODS]
        own = methods.index(self.method)
        nearest = sorted(range(len(methods)), key=lambda place: abs(place - own))[1:_MOST_SIBLINGS]
        found = (sibling_of(methods[place], self.owner, abs(place - own)) for place in nearest)
        return [sibling for sibling in found if sibling]

    @cached_property
    def names(self) -> set[str]:
        """Every word of the file that could be an identifier."""
        return set(re.findall(r"[\w$]+", self.file.text))

    def related_fields(self, name: str) -> dict[str, float]:
        """How strongly each field belongs to the property that a method's name speaks of, from 0 to 1."""
        words = property_words(name)
        related = {field: likeness(words, split_words(field)) for field in self.field_types}
        for sibling in self._by_property.get(words, ()):
            if sibling.fields.name != name:
                used = self.field_types.keys() & TOKEN.findall(renamed(sibling.body, sibling.hidden))
                related |= {field: max(related[field], 0.5 + 0.4 / self._uses[field]) for field in used}
        return related

    def with_comments(self, code: str) -> str:
        """The body's comments stay, apart from reminders to write it."""
        return "\n".join([*(comment for comment in self._comments if not REMINDER.match(comment)), code])

    @cached_property
    def _by_property(self) -> dict[tuple[str, ...], list[Sibling]]:
        found: dict[tuple[str, ...], list[Sibling]] = {}
        for sibling in self.siblings:
            found.setdefault(property_words(sibling.fields.name), []).append(sibling)
        return found

    @cached_property
    def _uses(self) -> Counter[str]:
        """For each name, how many properties' methods use it."""
        groups = self._by_property.values()
        return Counter(name for group in groups for name in {t for one in group for t in TOKEN.findall(one.body)})


def stub_nodes(file: JavaFile, offset: int) -> tuple[Node, Node, Node] | None:
    """The method, its block, and the members of its class."""
    line = file.source.line_start(offset) + len(file.source.indent_at(offset))
    for at in (max(offset, line), max(0, offset - 1)):
        path = path_to(file.root, file.node_at(at))
        for members, method in zip(path[-2::-1], path[::-1]):
            if method.type in METHODS:
                block = method.child_by_field_name("body")
                return (method, block, members) if block and not method.has_error and is_stub(body_of(method)) else None
    return None


def owner_of(members: Node) -> str:
    declaration = members.parent
    if declaration is not None and members.type == "enum_body_declarations":
        declaration = declaration.parent
    return name_of(declaration) if declaration else ""


def sibling_of(method: Node, owner: str, distance: int) -> Sibling | None:
    block = method.child_by_field_name("body")
    if block is None or block.end_byte - block.start_byte > _LONGEST_SIBLING or method.has_error:
        return None
    body = body_of(method)
    return None if is_stub(body) else Sibling(method, fields_of(method, []), body, owner, distance)
