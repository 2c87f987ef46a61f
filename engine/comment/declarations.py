"""What the summary writer knows of a method, constructor or type."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

import msgspec
from tree_sitter import Node

from limner.engine.comment.sentences import summary_of, tokens_of
from limner.engine.java.lexer import without_comments
from limner.engine.java.secrets import MASK, masked, prose_holds_secret
from limner.engine.java.syntax import (
    CALLABLES,
    TYPE_DECLARATIONS,
    JavaFile,
    child_of_type,
    doc_comment,
    name_of,
    parts,
    path_to,
    text_of,
)

DOCUMENTABLE = CALLABLES | TYPE_DECLARATIONS | {"annotation_type_element_declaration"}
LONGEST_SUMMARY = 36  # tokens
_BODY_TOKENS = 80
_BODY_BYTES = 4000
_KINDS = {
    "compact_constructor_declaration": "constructor",
    "annotation_type_declaration": "annotation",
    "annotation_type_element_declaration": "method",
}
_HOLDERS = TYPE_DECLARATIONS | {"class_body", "interface_body", "enum_body", "enum_body_declarations"}
# The words of the code and of its strings, and the operators that say what it tests or changes.
_TELLING = re.compile(r"[\w$]+|[!=]=|\+\+|--|[!<>]=?(?= )|!| = ")
_MASK = re.compile(rf'"{MASK}\d*{MASK}*"')
_ANNOTATION = re.compile(r"@[\w.]+(?:\s*\([^()]*\))?")
_QUALIFIER = re.compile(r"\b(?:[a-z]\w*\.)+(?=[A-Z])")
_UNINFORMATIVE = frozenset({"final", "else", "int", "var", "extends", "super"})


class Parameter(msgspec.Struct, frozen=True, array_like=True):
    type: str
    name: str


class Declaration(msgspec.Struct, frozen=True, array_like=True):
    """`kind` is method, constructor, class, interface, enum, record or annotation.

    `body` has each token of the code once; for a type, the names of its members.
    """

    kind: str
    name: str
    owner: str = ""
    modifiers: tuple[str, ...] = ()
    returns: str = ""
    parameters: tuple[Parameter, ...] = ()
    supertypes: tuple[str, ...] = ()
    body: tuple[str, ...] = ()
    line: int = 0
    summary: str = ""

    @property
    def family(self) -> str:
        """Only declarations of one family are described alike."""
        return self.kind if self.kind in ("method", "constructor") else "type"

    @property
    def is_test(self) -> bool:
        return any(modifier.startswith("@") and modifier.endswith("Test") for modifier in self.modifiers)


def members(file: JavaFile, root: Node | None = None) -> Iterator[tuple[Node, Node | None]]:
    """Each declaration that Javadoc shows, with the type around it. Local and anonymous classes are not entered."""
    stack: list[tuple[Node, Node | None]] = [
        (node, None) for node in ([root] if root else file.root.named_children[::-1])
    ]
    while stack:
        node, owner = stack.pop()
        if node.type in DOCUMENTABLE and name_of(node):
            yield node, owner
        if node.type in _HOLDERS or node.type in ("annotation_type_body", "ERROR"):
            inner = node if node.type in TYPE_DECLARATIONS else owner
            stack.extend((child, inner) for child in reversed(node.named_children))


def owner_of(file: JavaFile, node: Node) -> Node | None:
    return next((above for above in reversed(path_to(file.root, node)[:-1]) if above.type in TYPE_DECLARATIONS), None)


def documented(file: JavaFile) -> list[Declaration]:
    """The declarations whose comments begin with a sentence that others can learn from."""
    found = []
    for node, owner in members(file):
        if summary := portable_summary(node):
            found.append(describe(file, node, owner, summary))
    return found


def portable_summary(node: Node) -> str:
    """The first sentence of a declaration's comment; empty if it is no description, or holds a secret."""
    summary = summary_of(comment) if (comment := doc_comment(node)) else ""
    describes = 2 <= len(tokens_of(summary)) <= LONGEST_SUMMARY and not re.match(r"(?i)todo|fixme|deprecated", summary)
    return summary if describes and not prose_holds_secret(summary) else ""


def describe(file: JavaFile, node: Node, owner: Node | None, summary: str = "") -> Declaration:
    compact = node.type == "compact_constructor_declaration"
    return Declaration(
        kind=_KINDS.get(node.type) or node.type.removesuffix("_declaration"),
        name=name_of(node),
        owner=name_of(owner) if owner else "",
        modifiers=modifiers_of(node),
        returns=type_text(node.child_by_field_name("type")) + text_of(node.child_by_field_name("dimensions")),
        parameters=parameters_of(owner if compact and owner else node),
        supertypes=_supertypes(node),
        body=tuple(islice(dict.fromkeys(_body_tokens(file, node)), _BODY_TOKENS)),
        line=node.start_point.row,
        summary=summary,
    )


def modifiers_of(node: Node) -> tuple[str, ...]:
    """Keywords as they are, and annotations as `@SimpleName`."""
    holder = child_of_type(node, "modifiers")
    return tuple(
        "@" + name_of(child).rpartition(".")[2] if child.type.endswith("annotation") else text_of(child)
        for child in (holder.children if holder else ())
        if not child.is_extra
    )


def type_text(node: Node | None) -> str:
    """Without annotations, packages and spare spaces."""
    text = text_of(node)
    return text if text.isalnum() else " ".join(_QUALIFIER.sub("", _ANNOTATION.sub("", text)).split())


def parameter_nodes(node: Node) -> list[tuple[Node, Parameter]]:
    """A callable's parameters, or a record's components. An explicit `this` is neither."""
    found = []
    for parameter in parts(node.child_by_field_name("parameters")):
        if parameter.type == "formal_parameter" and name_of(parameter) != "this":
            brackets = text_of(parameter.child_by_field_name("dimensions"))
            kind = type_text(parameter.child_by_field_name("type")) + brackets
            found.append((parameter, Parameter(kind, name_of(parameter))))
        elif parameter.type == "spread_parameter":
            pieces = [part for part in parts(parameter) if part.type != "modifiers"]
            name = name_of(pieces[-1]) or text_of(pieces[-1])
            found.append((parameter, Parameter(type_text(pieces[0]) + "...", name)))
    return found


def parameters_of(node: Node) -> tuple[Parameter, ...]:
    return tuple(parameter for _, parameter in parameter_nodes(node))


def _supertypes(node: Node) -> tuple[str, ...]:
    if node.type not in TYPE_DECLARATIONS:
        return ()
    found = parts(child_of_type(node, "superclass"))
    for names in parts(child_of_type(node, "super_interfaces", "extends_interfaces")):
        found += parts(names)
    return tuple(map(type_text, found))


def _body_tokens(file: JavaFile, node: Node) -> Iterator[str]:
    body = node.child_by_field_name("body")
    if body is None:
        return
    if node.type in TYPE_DECLARATIONS:
        for member in body.named_children:
            declarator = member.child_by_field_name("declarator")
            if name := name_of(declarator or member):
                yield name
        return
    head = len(file.source.data[node.start_byte : body.start_byte].decode(errors="replace"))
    code = file.source.data[node.start_byte : min(body.end_byte, body.start_byte + _BODY_BYTES)].decode(
        errors="replace"
    )
    code = _MASK.sub('""', masked(code)[head:]) if '"' in code else code[head:]
    for token in _TELLING.findall(without_comments(code)):
        if token not in _UNINFORMATIVE:
            yield token.strip()
