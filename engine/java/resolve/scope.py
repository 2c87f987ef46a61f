"""Lexical scopes: which declarations each node of a file can see. Nothing here needs a type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.java.declarations import (
    compact_class_name,
    flags_of,
    is_compact,
    parameters,
    qualify,
    type_parameters,
    with_dimensions,
    written_type,
)
from limner.engine.java.syntax import (
    CALLABLES,
    TYPE_DECLARATIONS,
    JavaFile,
    child_of_type,
    name_of,
    parts,
    path_to,
    text_of,
    walk,
)
from limner.engine.java.types import STATIC, UNKNOWN, Type, TypeParameter

BLOCKS = frozenset({"block", "constructor_body", "switch_block", "switch_block_statement_group"})
CLASS_BODIES = frozenset(
    {"class_body", "interface_body", "enum_body", "annotation_type_body", "enum_body_declarations"}
)
JUMPS = frozenset({"return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement"})
_ALWAYS_STATIC = frozenset({"static_initializer", "enum_constant", "constant_declaration"})


class Local(NamedTuple):
    """`node` is what declares it: a declarator, parameter, resource, loop, pattern or lambda."""

    name: str
    written: Type
    node: Node


class ClassFrame(NamedTuple):
    """`node` is the declaration, an anonymous class's body, or the root of a compact source file."""

    name: str
    node: Node
    is_local: bool


class Scope(NamedTuple):
    """One link of a chain that adds a variable, type parameters, a local class, or the members of a class."""

    parent: Scope | None = None
    class_name: str = ""
    static: bool = False
    callable: Node | None = None  # the innermost method, constructor, lambda or initialiser
    local: Local | None = None
    type_params: tuple[TypeParameter, ...] = ()
    local_class: ClassFrame | None = None
    inside: ClassFrame | None = None

    def chain(self) -> Iterator[Scope]:
        link: Scope | None = self
        while link is not None:
            yield link
            link = link.parent

    @property
    def method(self) -> Node | None:
        """The method or constructor that is being written here, also from inside its lambdas."""
        holders = (link.callable for link in self.chain() if link.class_name == self.class_name)
        return next((node for node in holders if node and node.type in CALLABLES), None)

    def declaring(self, variables: Iterable[Local]) -> Scope:
        scope = self
        for local in variables:
            if local.name not in ("", "_"):
                scope = Scope(scope, scope.class_name, scope.static, scope.callable, local)
        return scope


class Scopes:
    """The scope and the parent of each node. A method is bound when a node inside it is first asked about."""

    def __init__(self, file: JavaFile, package: str) -> None:
        self._root = file.root
        self._package = package
        self._has_patterns = "instanceof" in file.text
        self._scopes: dict[int, Scope] = {}
        self._parents: dict[int, Node] = {}
        self._ends: dict[int, Scope] = {}
        self._unbound: set[int] = set()
        self.local_classes: list[tuple[ClassFrame, Scope]] = []
        compact = ClassFrame(compact_class_name(file), file.root, False) if is_compact(file) else None
        self._bind(file.root, Scope(Scope(), compact.name, inside=compact) if compact else Scope())

    def of(self, node: Node) -> Scope:
        scope = self._scopes.get(node.id)
        if scope is None:
            scope = self._scopes[self._root.id]
            for step in path_to(self._root, node):
                scope = self._scopes.get(step.id, scope)
                if step.id in self._unbound:
                    self._unbound.remove(step.id)
                    self._bind(step, scope)
        return scope

    def parent(self, node: Node) -> Node | None:
        self.of(node)
        return self._parents.get(node.id)

    def at(self, byte: int) -> Scope:
        """The scope of code that would be typed at `byte`."""
        node = self._root.named_descendant_for_byte_range(byte, byte) or self._root
        if node.start_byte == byte and node.type in BLOCKS:
            return self.of(node)
        children = node.named_children
        following = next((child for child in children if child.end_byte > byte), None)
        if following is not None:
            scope = self.of(following)
            is_member = node.type in CLASS_BODIES or node.type == "program"
            return self._ends[node.id] if is_member else scope
        if children:
            self.of(children[-1])
        scope = self.of(node)
        return self._ends.get(node.id, scope)

    def _bind(self, root: Node, scope: Scope) -> None:
        self._scopes[root.id] = scope
        stack = [(root, scope)]
        while stack:
            node, scope = stack.pop()
            for child, inner in self._children(node, scope):
                self._scopes[child.id] = inner
                self._parents[child.id] = node
                if child.type in CALLABLES and child.named_child_count:
                    self._unbound.add(child.id)
                elif child.child_count:
                    stack.append((child, inner))

    def _children(self, node: Node, scope: Scope) -> Iterable[tuple[Node, Scope]]:
        kind, children = node.type, node.named_children
        if kind not in _BINDING:
            return [(child, scope) for child in children]
        if kind in CLASS_BODIES or kind == "program":
            return self._members(node, scope)
        if kind in TYPE_DECLARATIONS:
            inner = self._enter_class(node, scope)
            return [(child, inner) for child in children]
        if kind in CALLABLES or kind == "lambda_expression":
            inner = Scope(scope, scope.class_name, scope.static, node, None, type_parameters(node))
            inner = inner.declaring(_parameters(node, scope))
            return [(child, inner) for child in children]
        if kind in ("object_creation_expression", "enum_constant"):
            return [(c, self._enter_class(c, scope) if c.type == "class_body" else scope) for c in children]
        if kind == "enhanced_for_statement":
            body, inner = node.child_by_field_name("body"), scope.declaring([local_declared_by(node)])
            return [(child, inner if child == body else scope) for child in children]
        if kind in _CONDITIONAL:
            return self._conditional(node, scope)
        return self._sequence(node, scope)

    def _members(self, body: Node, scope: Scope) -> Iterator[tuple[Node, Scope]]:
        self._ends[body.id] = scope
        for member in body.named_children:
            kind = member.type
            static = kind in _ALWAYS_STATIC or bool(flags_of(member) & STATIC)
            if kind in TYPE_DECLARATIONS:
                static = static or kind != "class_declaration" or body.type == "interface_body"
            is_initialiser = kind in ("block", "static_initializer")
            yield member, Scope(scope, scope.class_name, static, member if is_initialiser else None)

    def _enter_class(self, node: Node, scope: Scope) -> Scope:
        if node.type == "class_body":
            frame = ClassFrame(f"{scope.class_name}.${node.start_byte}", node, True)
            self.local_classes.append((frame, scope))
        elif scope.local_class and scope.local_class.node == node:
            frame = scope.local_class
        else:
            frame = ClassFrame(qualify(scope.class_name or self._package, name_of(node)), node, False)
        return Scope(scope, frame.name, type_params=type_parameters(node), inside=frame)

    def _sequence(self, node: Node, scope: Scope) -> Iterator[tuple[Node, Scope]]:
        """Each child sees what the children before it declare."""
        outer = scope
        for child in node.named_children:
            if child.type in TYPE_DECLARATIONS and scope.callable:
                frame = ClassFrame(f"{scope.class_name}.${child.start_byte}.{name_of(child)}", child, True)
                scope = Scope(scope, scope.class_name, scope.static, scope.callable, local_class=frame)
                self.local_classes.append((frame, scope))
            yield child, outer if child.type in ("catch_clause", "finally_clause") else scope
            scope = scope.declaring(self._declared_by(child, node))
        self._ends[node.id] = scope

    def _declared_by(self, node: Node, parent: Node) -> list[Local]:
        match node.type:
            case "local_variable_declaration":
                return [local_declared_by(part, node) for part in node.children_by_field_name("declarator")]
            case "variable_declarator" | "resource" | "catch_formal_parameter":
                return [local_declared_by(node, parent)]
            case "resource_specification":
                return [local_declared_by(resource) for resource in parts(node)]
            case "switch_label":
                return [local for pattern in parts(node) if pattern.type == "pattern" for local in _bound_by(pattern)]
            case "pattern":
                return _bound_by(node)
            case "switch_block_statement_group":
                declarations = [part for part in parts(node) if part.type == "local_variable_declaration"]
                return [local for part in declarations for local in self._declared_by(part, node)]
            case "if_statement" if self._has_patterns:
                condition = node.child_by_field_name("condition")
                if ends_in_jump(node.child_by_field_name("consequence")):
                    return _matched(condition, when=False)
                return _matched(condition, when=True) if ends_in_jump(node.child_by_field_name("alternative")) else []
        return []

    def _conditional(self, node: Node, scope: Scope) -> list[tuple[Node, Scope]]:
        """Pattern variables are in scope where their test is known to have passed."""
        narrowed: dict[Node | None, Scope] = {}
        field = node.child_by_field_name
        if self._has_patterns and node.type == "binary_expression":
            operator = text_of(field("operator"))
            if operator in ("&&", "||"):
                narrowed[field("right")] = scope.declaring(_matched(field("left"), when=operator == "&&"))
        elif self._has_patterns:
            narrowed[field("consequence") or field("body")] = scope.declaring(_matched(field("condition"), when=True))
            narrowed[field("alternative")] = scope.declaring(_matched(field("condition"), when=False))
        return [(child, narrowed.get(child, scope) if narrowed else scope) for child in node.named_children]


_CONDITIONAL = frozenset({"if_statement", "while_statement", "ternary_expression", "binary_expression"})
_BINDING = frozenset(
    {
        *BLOCKS,
        *CLASS_BODIES,
        *TYPE_DECLARATIONS,
        *CALLABLES,
        *_CONDITIONAL,
        "ERROR",
        "catch_clause",
        "enhanced_for_statement",
        "enum_constant",
        "for_statement",
        "lambda_expression",
        "local_variable_declaration",
        "object_creation_expression",
        "program",
        "resource_specification",
        "switch_label",
        "switch_rule",
        "try_with_resources_statement",
    }
)
_LONGEST_CONDITION = 64


def ends_in_jump(statement: Node | None) -> bool:
    while statement is not None and statement.type == "block" and parts(statement):
        statement = parts(statement)[-1]
    return statement is not None and statement.type in JUMPS


def lambda_names(node: Node) -> list[str]:
    head = node.child_by_field_name("parameters")
    if head is None or head.type == "formal_parameters":
        return [name for name, _, _ in parameters(node)]
    return [text_of(name) for name in (parts(head) if head.type == "inferred_parameters" else [head])]


def _parameters(node: Node, scope: Scope) -> list[Local]:
    if node.type == "compact_constructor_declaration":
        node = next((link.inside.node for link in scope.chain() if link.inside), node)
    typed = [Local(*parameter) for parameter in parameters(node)]
    if node.type == "lambda_expression" and all(local.written.name == "var" for local in typed):
        return [Local(name, UNKNOWN, node) for name in lambda_names(node)]
    return typed


def local_declared_by(node: Node, parent: Node | None = None) -> Local:
    """A declarator takes its type from its `parent`."""
    if node.type == "catch_formal_parameter":
        caught = parts(child_of_type(node, "catch_type"))
        return Local(name_of(node), written_type(caught[0]) if len(caught) == 1 else UNKNOWN, node)
    typed = parent if parent and node.type == "variable_declarator" else node
    written = written_type(typed.child_by_field_name("right" if node.type == "instanceof_expression" else "type"))
    return Local(name_of(node), with_dimensions(written, node), node)


def _bound_by(pattern: Node) -> list[Local]:
    named = [(node, parts(node)) for node in walk(pattern) if node.type in ("type_pattern", "record_pattern_component")]
    return [Local(text_of(inner[-1]), written_type(inner[-2]), node) for node, inner in named if len(inner) > 1]


def _matched(condition: Node | None, *, when: bool) -> list[Local]:
    """The pattern variables that are bound when `condition` comes out as `when`."""
    found: list[Local] = []
    queue = [(condition, when)] if condition else []
    for node, outcome in queue:
        operator = text_of(node.child_by_field_name("operator"))
        if len(queue) > _LONGEST_CONDITION:
            break
        if node.type == "parenthesized_expression" or operator == ("&&" if outcome else "||"):
            queue.extend((part, outcome) for part in parts(node))
        elif operator == "!":
            queue.extend((part, not outcome) for part in parts(node))
        elif node.type == "instanceof_expression" and outcome:
            pattern = node.child_by_field_name("pattern")
            found.extend(_bound_by(pattern) if pattern else [local_declared_by(node)])
    return found
