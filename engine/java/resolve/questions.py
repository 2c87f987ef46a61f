"""What the rules for calls and operators ask about the rest of a file. `Resolver` answers, and applies the rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from tree_sitter import Node

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.resolve.scope import Scope, Scopes
from limner.engine.java.types import Method, Type


class Questions(Protocol):
    index: TypeIndex
    scopes: Scopes

    def type_of(self, node: Node | None) -> Type: ...

    def type_named(self, node: Node | None) -> Type: ...

    def qualifier(self, node: Node) -> tuple[Type, bool]: ...

    def methods_in_scope(self, name: str | None, scope: Scope) -> tuple[Type, list[Method]]: ...

    def this_type(self, scope: Scope) -> Type: ...

    def superclass(self, type_: Type) -> Type: ...

    def is_enclosing(self, type_: Type, node: Node) -> bool: ...

    def return_type(self, scope: Scope) -> Type: ...

    def accessible(self, member: Method, scope: Scope) -> bool: ...

    def bounded(self, work: Callable[[], object]) -> bool: ...
