"""What the names and expressions of one version of one file mean. An unknown type is an answer, not an error."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.source_classes import Lookup, SourceClasses
from limner.engine.java.declarations import class_outlines, outline, with_dimensions, written_type
from limner.engine.java.generics import substitute, upper
from limner.engine.java.lombok import INFERRED_TYPES, with_members
from limner.engine.java.resolve import expressions
from limner.engine.java.resolve.calls import CALLS, FUNCTIONS, Calls
from limner.engine.java.resolve.overloads import common_type
from limner.engine.java.resolve.scope import Local, Scope, Scopes, lambda_names, local_declared_by
from limner.engine.java.syntax import JavaFile, child_of_type, parts, text_of
from limner.engine.java.types import (
    OBJECT,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    UNKNOWN,
    VARIABLE,
    VOID,
    ClassInfo,
    Field,
    Method,
    Type,
)
from limner.engine.limits import MAX_EXPRESSION_DEPTH

# Expressions nested deeper than this have unknown types. Chains of calls and operators do not count as nesting.
_CHAINED = {"method_invocation": "object", "field_access": "object", "binary_expression": "left"}


class Variable(NamedTuple):
    """`declared` is a `Local` or a `Field`."""

    name: str
    type: Type
    declared: Local | Field


class Resolver:
    """Remembers its answers, and is not for use from two threads at once."""

    def __init__(self, file: JavaFile, index: TypeIndex) -> None:
        self.file = file
        self.outline = outline(with_members(file))
        self._own = SourceClasses({None: self.outline}, (), index)
        self.index = TypeIndex([self._own], index)
        self.scopes = Scopes(file, self.outline.package)
        self._calls = Calls(self)
        self._types: dict[int, Type] = {}
        self._local_types: dict[tuple[int, str], Type] = {}
        self._class_names: dict[tuple[str, str], Type | None] = {}
        self._this: dict[str, Type] = {}
        self._depth = 0

    def scope_at(self, offset: int) -> Scope:
        return self._ready(self.scopes.at(self.file.source.byte(offset)))

    def type_of(self, node: Node | None) -> Type:
        """The type of an expression."""
        if node is None:
            return UNKNOWN
        if node.id not in self._types:
            chain = [node]
            while (field := _CHAINED.get(chain[-1].type)) and (inner := chain[-1].child_by_field_name(field)):
                if inner.id in self._types:
                    break
                chain.append(inner)
            self.bounded(lambda: self._types.update((link.id, self._compute(link)) for link in reversed(chain)))
        return self._types.get(node.id, UNKNOWN)

    def method_of(self, node: Node) -> Method | None:
        """The method that a call, a `new` or a method reference means; None where that cannot be told."""
        if node.type not in CALLS and node.type != "method_reference":
            return None
        self._ready(self.scopes.of(node))
        return self._calls.method_of(node)

    def function_of(self, node: Node) -> Method | None:
        """The abstract method that a lambda or method reference implements."""
        return self._calls.function_of(node) if node.type in FUNCTIONS else None

    def type_named(self, node: Node | None) -> Type:
        """The type that a type node names. `var` is unknown."""
        return self.resolve(written_type(node), self.scopes.of(node)) if node else UNKNOWN

    def resolve(self, written: Type, scope: Scope) -> Type:
        found = UNKNOWN if written.name == "var" else self._own.resolve(written, self._lookup(self._ready(scope)))
        return UNKNOWN if found.name in INFERRED_TYPES else found

    def class_named(self, simple_name: str, scope: Scope) -> Type | None:
        """The class or type variable that a simple name means here."""
        return self._lookup(self._ready(scope))(simple_name)

    def assume_import(self, canonical: str) -> None:
        """For a caller that is about to add the import. Types that were asked for before keep their answers."""
        self._class_names["", canonical.rpartition(".")[2]] = Type(canonical)

    def expected_type(self, node: Node) -> Type:
        return expressions.expected_type(self, node)

    def qualifier(self, node: Node) -> tuple[Type, bool]:
        """The type of what stands before a dot or `::`, and whether that names a type rather than a value."""
        value = self.type_of(node)
        if value.is_known or node.type in CALLS:
            return value, False
        scope = self.scopes.of(node)
        written = written_type(node)
        if not written.is_known or self.variable(written.name.partition(".")[0], scope):
            return UNKNOWN, False
        named = self.resolve(written, scope)
        return (named, True) if named.dims or named.name in self.index else (UNKNOWN, False)

    def variable(self, name: str, scope: Scope) -> Variable | None:
        for link in self._ready(scope).chain():
            if link.local and link.local.name == name:
                return Variable(name, self._local_type(link.local), link.local)
            if link.inside and (field := self.index.fields_of(self.this_type(link)).get(name)):
                return Variable(name, field.type, field)
        for owner in self._static_imports(name):
            if (field := self.index.fields_of(owner).get(name)) and field.flags & STATIC:
                return Variable(name, field.type, field)
        return None

    def declared_type(self, node: Node) -> Type:
        """The type of the variable that a declarator, resource, for-each loop, catch or pattern declares."""
        return self._local_type(local_declared_by(node, self.scopes.parent(node) or node))

    def variables(self, scope: Scope) -> list[Variable]:
        """The locals and fields that a simple name can reach, nearest first. Static imports are left out."""
        found: dict[str, Variable] = {}
        static = scope.static
        for link in self._ready(scope).chain():
            if link.local and link.local.name not in found:
                found[link.local.name] = Variable(link.local.name, self._local_type(link.local), link.local)
            elif link.inside:
                for name, field in self.index.fields_of(self.this_type(link)).items():
                    if (field.flags & STATIC or not static) and self.accessible(field, scope):
                        found.setdefault(name, Variable(name, field.type, field))
                static = static or bool(link.parent and link.parent.static)
        return list(found.values())

    def methods_in_scope(self, name: str | None, scope: Scope) -> tuple[Type, list[Method]]:
        """The innermost class that has methods of this name, and those methods; else the statically imported ones."""
        for link in self._ready(scope).chain():
            if link.inside and (methods := self.index.methods_of(this := self.this_type(link), name)):
                return this, methods
        imported = [method for owner in self._static_imports(name) for method in self.index.methods_of(owner, name)]
        return UNKNOWN, [method for method in imported if method.flags & STATIC]

    def this_type(self, scope: Scope) -> Type:
        if scope.class_name not in self._this:
            info = self.index.find(self._ready(scope).class_name)
            if info is None:
                return UNKNOWN
            args = tuple(Type(parameter.name, parameter.bounds, kind=VARIABLE) for parameter in info.type_params)
            self._this[info.name] = Type(info.name, args)
        return self._this[scope.class_name]

    def superclass(self, type_: Type) -> Type:
        info = self.index.find(type_.name)
        return (
            self.index.supertypes(type_).get(info.supertypes[0].name, OBJECT) if info and info.supertypes else UNKNOWN
        )

    def is_enclosing(self, type_: Type, node: Node) -> bool:
        return any(link.class_name == type_.name for link in self.scopes.of(node).chain())

    def return_type(self, scope: Scope) -> Type:
        """What a `return` here has to give."""
        node = scope.callable
        if node is not None and node.type == "lambda_expression":
            function = self.function_of(node)
            return function.returns if function else UNKNOWN
        if node is None or node.type != "method_declaration":
            return VOID
        return with_dimensions(self.type_named(node.child_by_field_name("type")), node)

    def accessible(self, member: Method | Field | ClassInfo, scope: Scope) -> bool:
        if member.flags & PUBLIC:
            return True
        owner = member if isinstance(member, ClassInfo) else self.index.find(member.owner)
        if owner is None or owner.name in self._own.names():
            return True
        if member.flags & PRIVATE:
            return False
        if owner.package == self.outline.package:
            return True
        heirs = (self.this_type(link) for link in scope.chain() if link.inside)
        declaring = owner.name.rpartition(".")[0] if owner is member else owner.name
        return bool(member.flags & PROTECTED) and any(self.index.extends(heir, declaring) for heir in heirs)

    def bounded(self, work: Callable[[], object]) -> bool:
        """Do `work` unless that would nest too deeply; say whether it was done."""
        if self._depth >= MAX_EXPRESSION_DEPTH:
            return False
        self._depth += 1
        try:
            work()
        finally:
            self._depth -= 1
        return True

    def _compute(self, node: Node) -> Type:
        kind = node.type
        if kind == "identifier":
            variable = self.variable(text_of(node), self.scopes.of(node))
            return variable.type if variable else UNKNOWN
        if kind in CALLS:
            self._ready(self.scopes.of(node))
            return self._calls.result_of(node)
        if kind == "field_access":
            return self._field_type(node)
        if kind in ("this", "super"):
            this = self.this_type(self.scopes.of(node))
            return this if kind == "this" else self.superclass(this)
        return expressions.operator_type(self, node)

    def _field_type(self, node: Node) -> Type:
        target, name = node.child_by_field_name("object"), text_of(node.child_by_field_name("field"))
        owner = self.qualifier(target)[0] if target else UNKNOWN
        if name == "this":
            links = self.scopes.of(node).chain()
            return next((self.this_type(link) for link in links if link.class_name == owner.name), owner)
        field = self.index.fields_of(owner).get(name)
        return field.type if field else UNKNOWN

    def _local_type(self, local: Local) -> Type:
        key = (local.node.id, local.name)
        if key not in self._local_types:
            type_ = self.resolve(local.written, self.scopes.of(local.node))
            type_ = type_ if type_.is_known else self._inferred(local)
            if not type_.is_known:
                return type_
            self._local_types[key] = type_
        return self._local_types[key]

    def _inferred(self, local: Local) -> Type:
        node = local.node
        if node.type == "lambda_expression":
            function = self.function_of(node)
            return dict(zip(lambda_names(node), function.params if function else ())).get(local.name, UNKNOWN)
        if node.type == "catch_formal_parameter":
            caught = UNKNOWN
            for option in parts(child_of_type(node, "catch_type")):
                caught = common_type(self.index, caught, self.type_named(option))
            return caught
        if node.type == "record_pattern_component":
            return self._component_type(node)
        value = upper(self.type_of(node.child_by_field_name("value")))
        return self.index.element_of(value) if node.type == "enhanced_for_statement" else value

    def _component_type(self, node: Node) -> Type:
        body = self.scopes.parent(node)
        pattern = self.scopes.parent(body) if body else None
        record = self.index.find(self.type_named(parts(pattern)[0]).name) if pattern else None
        types = [field.type for field in record.fields.values() if not field.flags & STATIC] if record else []
        return dict(zip(parts(body), types)).get(node, UNKNOWN)

    def _static_imports(self, member: str | None) -> Iterator[Type]:
        for entry in sorted((entry for entry in self.outline.imports if entry.static), key=lambda e: e.wildcard):
            owner, _, last = entry.name.rpartition(".")
            if entry.wildcard or last == member:
                yield Type(entry.name if entry.wildcard else owner)

    def _lookup(self, scope: Scope, *, bounds: bool = True) -> Lookup:
        def lookup(name: str) -> Type | None:
            for link in scope.chain():
                if link.local_class and link.local_class.name.endswith("." + name):
                    return Type(link.local_class.name)
                for parameter in link.type_params:
                    if parameter.name == name:
                        inner = self._lookup(link, bounds=False)
                        limits = tuple(self._own.resolve(limit, inner) for limit in parameter.bounds) if bounds else ()
                        itself = {name: Type(name, limits, kind=VARIABLE)}
                        return Type(name, tuple(substitute(limit, itself) for limit in limits), kind=VARIABLE)
                if link.inside and (member := self._class_in(link.class_name, name)):
                    return member
            return self._class_in("", name)

        return lookup

    def _class_in(self, owner: str, name: str) -> Type | None:
        if (owner, name) not in self._class_names:
            if not owner:
                self._class_names[owner, name] = self._own.imported(self.outline, name)
            else:
                member = self._own.member_class(owner, name)
                self._class_names[owner, name] = Type(member) if member else None
        return self._class_names[owner, name]

    def _ready(self, scope: Scope) -> Scope:
        """Make the local and anonymous classes that binding has met so far known to the index."""
        while self.scopes.local_classes:
            frame, around = self.scopes.local_classes.pop(0)
            classes = class_outlines(frame.node, frame.name)
            if frame.node.type == "class_body":
                creation = self.scopes.parent(frame.node)
                base = creation.child_by_field_name("type") if creation else None
                classes[0] = replace(classes[0], supertypes=(written_type(base) if base else Type(around.class_name),))
            self._own.add_local(classes, self.outline, self._lookup(around))
        return scope
