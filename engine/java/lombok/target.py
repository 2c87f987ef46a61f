"""A class as Lombok sees it: its annotations, its fields, and the members that it already has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.java.lombok.config import SEPARATOR, Config
from limner.engine.java.syntax import TYPE_DECLARATIONS, JavaFile, child_of_type, name_of, parts, text_of, walk
from limner.engine.java.text import Edit

# An annotation's elements: text without its quotes, a constant without its class, a class without `.class`.
Options = dict[str, str]
Annotations = dict[str, Options]

STUB = "{ throw null; }"  # compiles whatever the result type, and whatever final fields a constructor has
_ACCESS = {"PUBLIC": "public", "PROTECTED": "protected", "PRIVATE": "private", "PACKAGE": "", "MODULE": ""}
_WORD = re.compile(r"[\w$.]*")
_ANNOTATIONS = ("annotation", "marker_annotation")
_EXPERIMENTAL = frozenset(
    {
        "Accessors",
        "FieldDefaults",
        "FieldNameConstants",
        "NonFinal",
        "StandardException",
        "SuperBuilder",
        "UtilityClass",
    }
)


class Variable(NamedTuple):
    name: str
    type: str
    annotations: Annotations
    is_static: bool = False
    is_final: bool = False
    is_initialised: bool = False

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


class Imports:
    """Tells Lombok's annotations from others of the same name, such as Spring's `Value`."""

    def __init__(self, file: JavaFile) -> None:
        names = [
            text_of(parts(node)[0]) + (".*" if child_of_type(node, "asterisk") else "")
            for node in file.root.children
            if node.type == "import_declaration" and parts(node)
        ]
        self._single = {name.rpartition(".")[2]: name for name in names}
        self._wildcards = [name for name in names if name.startswith("lombok.") and name.endswith("*")]

    def is_lombok(self, name: str) -> bool:
        first = name.partition(".")[0]
        if first in self._single:
            return self._single[first].startswith("lombok.")
        if first in _EXPERIMENTAL:
            return "lombok.experimental.*" in self._wildcards
        return first == "lombok" or bool(self._wildcards)


class Target:
    def __init__(self, file: JavaFile, node: Node, body: Node, imports: Imports, config: Config) -> None:
        """`config` has the `@Accessors` of the enclosing classes merged in, and gets this one's."""
        self.file, self.node, self.body, self.imports = file, node, body, imports
        self.name = name_of(node)
        self.annotations = self.annotations_of(node)
        self.config = with_accessors(config, self.annotations)
        self.is_enum = node.type == "enum_declaration"
        self.is_record = node.type == "record_declaration"
        self.members = parts(child_of_type(body, "enum_body_declarations") if self.is_enum else body)
        self.constructors = [member for member in self.members if member.type == "constructor_declaration"]
        self.type_parameters = type_parameters_of(node)
        self.type = self.name + angled(list(self.type_parameters))
        self.fields = [*self.parameters_of(node), *self._declared_fields()]
        self._methods = {
            (name_of(member).lower(), len(parts(member.child_by_field_name("parameters"))))
            for member in self.members
            if member.type == "method_declaration"
        }

    def lacks(self, method: str, arity: int) -> bool:
        """Lombok generates nothing beside a method of the same name, in any letter case, and arity."""
        return (method.lower(), arity) not in self._methods

    def member_class(self, name: str) -> Target | None:
        for member in self.members:
            body = member.child_by_field_name("body")
            if body and member.type in TYPE_DECLARATIONS and name_of(member) == name:
                return Target(self.file, member, body, self.imports, self.config)
        return None

    def insertion(self, members: list[str]) -> list[Edit]:
        """Members go first in the body, where half-typed code cannot swallow them."""
        if not members:
            return []
        text = " " + " ".join(" ".join(members).split())
        start = child_of_type(self.body, "enum_body_declarations") if self.is_enum else self.body
        if start:
            return [Edit(self.file.start(start) + 1, self.file.start(start) + 1, text)]
        return [Edit(self.file.end(self.body) - 1, self.file.end(self.body) - 1, ";" + text)]

    def annotations_of(self, declaration: Node) -> Annotations:
        return {
            name_of(node).rpartition(".")[2]: _options(node)
            for node in parts(child_of_type(declaration, "modifiers"))
            if node.type in _ANNOTATIONS and self.imports.is_lombok(name_of(node))
        }

    def parameters_of(self, declaration: Node) -> list[Variable]:
        found = []
        for node in parts(declaration.child_by_field_name("parameters")):
            if node.type == "formal_parameter":
                found.append(Variable(name_of(node), _type_of(node, node), self.annotations_of(node), is_final=True))
            elif node.type == "spread_parameter":
                pieces = [part for part in parts(node) if part.type not in ("modifiers", *_ANNOTATIONS)]
                if len(pieces) == 2:
                    found.append(Variable(text_of(pieces[1]), f"{text_of(pieces[0])}[]", {}, is_final=True))
        return found

    def unprefixed(self, field: Variable) -> str | None:
        """`title` for `mTitle`. None for a field that has none of the prefixes, and so gets no accessors."""
        for prefix in with_accessors(self.config, field.annotations).get("accessors.prefix", "").split(SEPARATOR):
            rest = field.name.removeprefix(prefix)
            if not prefix:
                return rest
            if rest not in ("", field.name) and not (prefix[-1].isalpha() and rest[0].islower()):
                return rest[0].lower() + rest[1:]
        return None

    def implied_modifiers(self, field: Node) -> list[str]:
        """Those that `@Value`, `@FieldDefaults` or the configuration give to a field's declaration."""
        annotations, written = self.annotations_of(field), modifiers_of(field)
        if "static" in written or "UtilityClass" in self.annotations or self.is_record:
            return []
        defaults = self.annotations.get("FieldDefaults", {})
        is_private = "Value" in self.annotations or self.config.get("fielddefaults.defaultprivate") == "true"
        is_final = "Value" in self.annotations or self.config.get("fielddefaults.defaultfinal") == "true"
        implied = []
        if written.isdisjoint(_ACCESS.values()) and "PackagePrivate" not in annotations:
            implied.append(_ACCESS.get(defaults.get("level", "PRIVATE" if is_private else ""), ""))
        if defaults.get("makeFinal", str(is_final).lower()) == "true" and "NonFinal" not in annotations:
            implied.append("final")
        return [modifier for modifier in implied if modifier and modifier not in written]

    def _declared_fields(self) -> Iterator[Variable]:
        for member in self.members:
            if member.type != "field_declaration":
                continue
            annotations, modifiers = self.annotations_of(member), modifiers_of(member)
            is_static = "static" in modifiers or "UtilityClass" in self.annotations
            is_final = "final" in modifiers or "final" in self.implied_modifiers(member)
            for declarator in member.children_by_field_name("declarator"):
                name = name_of(declarator)
                is_initialised = bool(declarator.child_by_field_name("value")) and "Default" not in annotations
                if name and not name.startswith("$"):
                    yield Variable(name, _type_of(member, declarator), annotations, is_static, is_final, is_initialised)


def targets(file: JavaFile, config: Config) -> Iterator[Target]:
    imports = Imports(file)
    around: list[Target] = []
    for node in walk(file.root, skip=("block", "constructor_body", "field_declaration")):
        if node.type in TYPE_DECLARATIONS and (body := node.child_by_field_name("body")):
            while around and around[-1].node.end_byte <= node.start_byte:
                around.pop()
            around.append(Target(file, node, body, imports, around[-1].config if around else config))
            yield around[-1]


def with_accessors(config: Config, annotations: Annotations) -> Config:
    return {**config, **{f"accessors.{key.lower()}": value for key, value in annotations.get("Accessors", {}).items()}}


def access(options: Options, key: str = "value") -> str | None:
    """The modifier for an `AccessLevel`; None for `NONE`."""
    return _ACCESS.get(options.get(key, "PUBLIC"))


def modifiers_of(declaration: Node) -> set[str]:
    return set(map(text_of, parts(child_of_type(declaration, "modifiers"))))


def type_parameters_of(declaration: Node) -> dict[str, str]:
    """Each name with its whole declaration."""
    return {
        text_of(child_of_type(node, "type_identifier")): text_of(node)
        for node in parts(child_of_type(declaration, "type_parameters"))
    }


def angled(items: list[str]) -> str:
    return f"<{', '.join(items)}>" if items else ""


def listed(variables: list[Variable]) -> str:
    return ", ".join(map(str, variables))


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _type_of(declaration: Node, declarator: Node) -> str:
    return text_of(declaration.child_by_field_name("type")) + text_of(declarator.child_by_field_name("dimensions"))


def _options(annotation: Node) -> Options:
    options = {}
    for node in parts(annotation.child_by_field_name("arguments")):
        is_pair = node.type == "element_value_pair"
        value = node.child_by_field_name("value") if is_pair else node
        items = parts(value) if value and value.type == "element_value_array_initializer" else [value]
        words = [_word(item) for item in items if item]
        if all(map(_WORD.fullmatch, words)):
            options[text_of(node.child_by_field_name("key")) if is_pair else "value"] = SEPARATOR.join(words)
    return options


def _word(value: Node) -> str:
    if value.type == "class_literal":
        return text_of(value).rpartition(".")[0]
    return text_of(value).strip('"').rpartition(".")[2]
