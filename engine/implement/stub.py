"""A method that has no real body yet, and the class around it."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.english.words import split_words
from limner.engine.generate.lpn.fields import Fields, split_variable
from limner.engine.generate.lpn.methods import (
    METHODS,
    TOKEN,
    body_of,
    class_fields,
    fields_of,
    is_stub,
    renamed,
)
from limner.engine.java.syntax import COMMENTS, JavaFile, doc_comment, name_of, path_to, text_of, walk

_LONGEST_SIBLING = 1500  # bytes of source
_MOST_SIBLINGS = 300
_TODO = re.compile(r"\W*(?:TODO|FIXME|XXX)\b\W*", re.IGNORECASE)
_BOILERPLATE = re.compile(
    r"(?:auto-generated.*|implement(?: me| this(?: method)?)?|not (?:yet )?implemented)?\W*", re.I
)
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_DECLARES_LOCAL = frozenset({"variable_declarator", "enhanced_for_statement", "catch_formal_parameter", "resource"})


class Candidate(NamedTuple):
    """`body` is compacted. `confidence`, from 0 to 1, compares the candidates of one source."""

    body: str
    source: str
    confidence: float


class Sibling(NamedTuple):
    """A short method that has been written. `owner` names its class; `distance` counts members from the stub."""

    node: Node
    fields: Fields
    body: str
    owner: str
    distance: int


class Stub:
    def __init__(self, file: JavaFile, method: Node, block: Node, members: Node) -> None:
        self.file, self.method, self.block, self.members = file, method, block, members
        around = [node for node in path_to(file.root, members)[:-1] if node.type == "class_body"]
        nearest = {split_variable(one[0])[1]: one for body in (*around, members) for one in class_fields(body)}
        self.declared = list(nearest.values())
        self.owner = owner_of(members)
        self._comments = [text_of(node).rstrip() for node in walk(block) if node.type in COMMENTS]
        fields = fields_of(method, self.declared)
        self.fields = fields._replace(doc=fields.doc or " ".join(filter(None, map(_instruction, self._comments))))
        self.parameters = [split_variable(parameter)[1] for parameter in fields.parameters]
        self.field_types = {name: type_ for type_, name in map(split_variable, fields.fields)}

    @classmethod
    def at(cls, file: JavaFile, offset: int) -> Stub | None:
        """The method whose declaration or body holds `offset`, if it is a stub."""
        line = file.source.line_start(offset) + len(file.source.indent_at(offset))
        for at in (max(offset, line), max(0, offset - 1)):
            path = path_to(file.root, file.node_at(at))
            for members, method in zip(path[-2::-1], path[::-1]):
                if method.type in METHODS:
                    block = method.child_by_field_name("body")
                    usable = block is not None and not method.has_error and is_stub(body_of(method))
                    return cls(file, method, block, members) if block and usable else None
        return None

    @property
    def inside(self) -> int:
        """The offset just after the opening brace."""
        return self.file.start(self.block) + 1

    @cached_property
    def doc_comment(self) -> str:
        return doc_comment(self.method)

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
        return set(_WORD.findall(self.file.text))

    def related_fields(self, name: str) -> dict[str, float]:
        """How strongly each field belongs to the property that a method's name speaks of, from 0 to 1."""
        words = property_words(name)
        related = {field: likeness(words, split_words(field)) for field in self.field_types}
        for sibling in self._by_property.get(words, ()):
            if sibling.fields.name != name:
                used = self.field_types.keys() & TOKEN.findall(renamed(sibling.body, _hidden(sibling.fields)))
                related |= {field: max(related[field], 0.5 + 0.4 / self._uses[field]) for field in used}
        return related

    def essence(self, body: str) -> str:
        """Equal for bodies that differ only in the names of locals and in a needless `this.`."""
        return self._unqualified(with_numbered_locals(body))

    def in_house_style(self, body: str) -> str:
        """With `this.` before fields where the class usually has it, and only there."""
        hidden = {*self.parameters, *local_names(body)}
        plain = self._unqualified(body, hidden)

        def qualified(token: re.Match[str]) -> str:
            is_field = token[0] in self._instance_fields and token[0] not in hidden and _is_variable(plain, token)
            return f"this.{token[0]}" if is_field and self._habits[_use(plain, token)] > 0 else token[0]

        return TOKEN.sub(qualified, plain)

    def with_comments(self, code: str) -> str:
        """The body's comments stay, apart from reminders to write it."""
        return "\n".join([*(comment for comment in self._comments if not _TODO.match(comment)), code])

    def _unqualified(self, body: str, hidden: set[str] | None = None) -> str:
        hidden = hidden or set(self.parameters)
        tokens = list(TOKEN.finditer(body))
        for this, dot, name in reversed(list(zip(tokens, tokens[1:], tokens[2:]))):
            if (this[0], dot[0]) == ("this", ".") and name[0] not in hidden and not body.endswith(".", 0, this.start()):
                body = body[: this.start()] + body[name.start() :]
        return body

    @cached_property
    def _instance_fields(self) -> set[str]:
        return {split_variable(variable)[1] for variable, static in class_fields(self.members) if not static}

    @cached_property
    def _habits(self) -> Counter[str]:
        """For each kind of use of a field, how many more of the siblings' uses have `this.` than do not."""
        habits: Counter[str] = Counter()
        for sibling in self.siblings:
            free = self._instance_fields - _hidden(sibling.fields).keys()
            for token in TOKEN.finditer(sibling.body):
                if token[0] in free:
                    vote = sibling.body.endswith("this.", 0, token.start()) - _is_variable(sibling.body, token)
                    habits.update(dict.fromkeys(("assigned", "returned", "read"), vote))
                    habits[_use(sibling.body, token)] += 10 * vote
        return habits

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


def property_words(name: str) -> tuple[str, ...]:
    """A method's name without its verb."""
    words = split_words(name)
    return tuple(words[1:] if len(words) > 1 else words)


def likeness(these: tuple[str, ...] | list[str], those: tuple[str, ...] | list[str]) -> float:
    """The share of words that two names have in common. Plurals, abbreviations and other word breaks count."""
    if not these or not those:
        return 0.0
    if "".join(these) == "".join(those):
        return 1.0
    shared = sum(
        1
        if word in those
        else 0.8 * any(min(len(word), len(o)) > 2 and (word.startswith(o) or o.startswith(word)) for o in those)
        for word in these
    )
    return min(0.95, 2 * shared / (len(these) + len(those)))


def local_names(body: str) -> list[str]:
    """The variables that a compacted body declares, in order."""
    if not re.search(r"[\w>\]] ?[\w$]+[=:;),]|->", body.removeprefix("return ")):
        return []
    names = []
    for node in walk(JavaFile(f"class C{{C(){{{body}}}}}").root):
        if node.type in _DECLARES_LOCAL or node.type in ("formal_parameter", "instanceof_expression"):
            names.append(name_of(node))
        elif node.type == "lambda_expression" and (given := node.child_by_field_name("parameters")):
            names += [text_of(part) for part in (given, *given.named_children) if part.type == "identifier"]
    return list(dict.fromkeys(filter(None, names)))


def with_numbered_locals(body: str) -> str:
    return renamed(body, {name: f"${number}" for number, name in enumerate(local_names(body))})


def _hidden(method: Fields) -> dict[str, str]:
    return {split_variable(parameter)[1]: "$" for parameter in method.parameters}


def _is_variable(body: str, token: re.Match[str]) -> bool:
    return not body.endswith((".", "::"), 0, token.start()) and not body.startswith("(", token.end())


def _use(body: str, token: re.Match[str]) -> str:
    after = body[token.end() : token.end() + 2]
    if after[:1] == "=" and after != "==":
        return "assigned"
    return "returned" if after[:1] == ";" else "read"


def _instruction(comment: str) -> str:
    """What a comment in the stub asks for, if it says more than that the method is unwritten."""
    text = " ".join(_TODO.sub("", comment.strip("/* \t\r\n"), 1).split())
    return "" if _BOILERPLATE.fullmatch(text) else text
