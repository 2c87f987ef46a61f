"""Which declaration the cursor means, and whether it has a comment already."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.comment.declarations import DOCUMENTABLE, members, modifiers_of, parameters_of
from limner.engine.errors import LimnerError
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import (
    COMMENTS,
    TYPE_DECLARATIONS,
    JavaFile,
    child_of_type,
    doc_comment,
    is_doc,
    name_of,
    path_to,
    text_of,
    walk,
)
from limner.engine.java.types import CONSTRUCTOR, VARIABLE, Method, Type
from limner.engine.workspace import Workspace

_NAMES = ("identifier", "type_identifier")
_PART_OF_A_TYPE = ("generic_type", "scoped_type_identifier")


class Target(NamedTuple):
    file: JavaFile
    node: Node


def name_at(file: JavaFile, offset: int) -> Node | None:
    """The identifier under the cursor, or just before it."""
    nodes = (file.node_at(at) for at in (offset, offset - 1) if 0 <= at < len(file.text))
    return next((node for node in nodes if node.type in _NAMES), None)


def header_at(file: JavaFile, offset: int) -> Node | None:
    """The declaration whose annotations or signature hold the cursor, or begin after it on its line."""
    rest = file.text[offset : file.source.line_end(offset)]
    offset += len(rest) - len(rest.lstrip()) if rest.strip() else -1
    if not 0 <= offset < len(file.text):
        return None
    byte = file.source.byte(offset)
    for node in reversed(path_to(file.root, file.node_at(offset))):
        if node.type in DOCUMENTABLE and name_of(node):
            body = node.child_by_field_name("body")
            return node if body is None or byte <= body.start_byte else None
    return None


class Finder:
    """Follows names into the workspace's source, for one request."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._resolvers: dict[JavaFile, Resolver] = {}
        self._files: dict[object, JavaFile] = {}

    def resolver(self, file: JavaFile) -> Resolver:
        if file not in self._resolvers:
            self._resolvers[file] = self._workspace.resolver(file)
        return self._resolvers[file]

    def meant_by(self, file: JavaFile, name: Node) -> Target | None:
        """The method, constructor or type that a name declares or uses, if its source is in the workspace."""
        *above, parent, _ = [file.root, *path_to(file.root, name)]
        if parent.type in DOCUMENTABLE and parent.child_by_field_name("name") == name:
            return Target(file, parent)
        resolver, written = self.resolver(file), name
        called = parent.type == "method_invocation" and parent.child_by_field_name("name") == name
        if called or (parent.type == "method_reference" and parent.named_children[0] != name):
            method = resolver.method_of(parent)
            return method and self._method(file, method)
        if name.type == "identifier":
            if parent.type == "scoped_identifier" and parent.child_by_field_name("name") == name:
                return self._type(file, text_of(parent))
            if "annotation" in parent.type or (
                parent.named_children[0] == name and parent.type.startswith(("method_", "field_a"))
            ):
                kind, is_type = resolver.qualifier(name)
                return self._type(file, kind.name) if is_type else None
            return None
        while parent.type in _PART_OF_A_TYPE and (
            parent.type == "generic_type" or parent.named_children[-1] == written
        ):
            written, parent = parent, above.pop()
        creation = resolver.method_of(parent) if parent.type == "object_creation_expression" else None
        return (creation and self._method(file, creation)) or self._type(file, resolver.type_named(written).name)

    def follow(self, file: JavaFile, call: Node) -> tuple[Node, Resolver] | None:
        """The declaration that a call means, with the resolver of its file."""
        method = self.resolver(file).method_of(call)
        target = method and self._method(file, method)
        return (target.node, self.resolver(target.file)) if target else None

    def is_documented(self, target: Target) -> bool:
        return has_comment(target.node) or ("@Override" in modifiers_of(target.node) and self._inherits(target))

    def _inherits(self, target: Target) -> bool:
        """A library's method, or one that cannot be found, is taken to have a comment."""
        file, node = target
        resolver = self.resolver(file)
        index, own = resolver.index, resolver.this_type(resolver.scope_at(file.start(node)))
        name, wanted = name_of(node), _heads(node)
        found = False
        for supertype in index.supertypes(own).values():
            declared = index.methods_of(supertype, name) if supertype.name != own.name else []
            for method in declared:
                if method.owner == supertype.name and _may_match(method, wanted):
                    above, found = self._method(file, method), True
                    if above is None or has_comment(above.node):
                        return True
        is_accessor = not wanted and name in index.fields_of(own)
        return not (found or is_accessor) or not index.is_fully_known(own)

    def _source(self, file: JavaFile, class_name: str) -> JavaFile | None:
        if class_name in self.resolver(file).index.providers[0].names():
            return file
        path = self._workspace.source_of(class_name)
        if path is not None and path not in self._files:
            try:
                self._files[path] = JavaFile(self._workspace.read(path), path)
            except LimnerError:
                return None
        return self._files.get(path)

    def _type(self, file: JavaFile, class_name: str) -> Target | None:
        source = self._source(file, class_name)
        node = source and next(_types_named(source, class_name), None)
        return Target(source, node) if source and node else None

    def _method(self, file: JavaFile, method: Method) -> Target | None:
        owner = self._type(file, method.owner)
        if owner is None:
            return None
        name = name_of(owner.node) if method.name == CONSTRUCTOR else method.name
        overloads = []
        for node, holder in members(owner.file, owner.node):
            if holder == owner.node and name_of(node) == name and node.type not in TYPE_DECLARATIONS:
                parameters = parameters_of(holder if node.type == "compact_constructor_declaration" else node)
                if tuple(parameter.name for parameter in parameters) == method.param_names:
                    overloads.append(node)
        spelled = [kind.rpartition(".")[2] for kind in method.signature.partition("(")[2].rstrip(")").split(",")]
        best = max(overloads, key=lambda node: sum(map(str.__eq__, _heads(node), spelled)), default=None)
        return Target(owner.file, best) if best else None


def has_comment(node: Node) -> bool:
    """A doc comment that stands among the annotations is misplaced, but a person wrote it."""
    modifiers = child_of_type(node, "modifiers")
    name = node.child_by_field_name("name")
    inside = [
        *(modifiers.children if modifiers else ()),
        *(c for c in node.children if name and c.end_byte <= name.start_byte),
    ]
    misplaced = any(child.type in COMMENTS and is_doc(text_of(child)) for child in inside)
    return misplaced or bool(doc_comment(node))


def _types_named(file: JavaFile, class_name: str) -> Iterator[Node]:
    """Members first; then local classes, whose names say nothing of where they are."""
    *outer, simple = class_name.split(".")
    for node, holder in members(file):
        if node.type in TYPE_DECLARATIONS and name_of(node) == simple:
            top_level = not outer or not any(name_of(other) == outer[-1] for other in file.root.named_children)
            if (holder and outer and name_of(holder) == outer[-1]) or (holder is None and top_level):
                yield node
    yield from (node for node in walk(file.root) if node.type in TYPE_DECLARATIONS and name_of(node) == simple)


def _heads(node: Node) -> list[str]:
    """The parameters' types, erased and unqualified."""
    heads = []
    for parameter in parameters_of(node):
        kind = parameter.type.replace("...", "[]")
        heads.append(
            kind.partition("<")[0].partition("[")[0].rpartition(".")[2] + "[]" * kind.rpartition(">")[2].count("[")
        )
    return heads


def _may_match(method: Method, heads: list[str]) -> bool:
    def fits(kind: Type, head: str) -> bool:
        return not kind.is_known or kind.kind == VARIABLE or kind.simple_name + "[]" * kind.dims == head

    return len(method.params) == len(heads) and all(map(fits, method.params, heads))
