"""A precedent's statements, over the names of another place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.generate.precedent.wording import Swap, keys_in_code, likeness, swapped
from limner.engine.java.resolve.resolver import Resolver, Variable
from limner.engine.java.resolve.scope import Local
from limner.engine.java.syntax import name_of, parts, text_of, walk
from limner.engine.java.text import Edit, apply_edits
from limner.engine.java.types import OBJECT, STATIC, Field, Type
from limner.engine.sketch.emit.naming import unused_name
from limner.engine.snippet.place import Place
from limner.engine.snippet.statements import Statements

_DECLARERS = frozenset(
    {"variable_declarator", "formal_parameter", "catch_formal_parameter", "enhanced_for_statement", "resource"}
    | {"instanceof_expression"}
)
_NOT_VALUES = frozenset({"labeled_statement", "break_statement", "continue_statement", "switch_label", "annotation"})
_DECLARATION = re.compile(r"(?s)(?:final )?[\w.<>\[\]?, ]+[\w>\]] +(\w+) *= *(.*);")
_ASSIGNMENT = re.compile(r"(?s)(\w+) *= *(.*);")


class Origin:
    """Where a precedent stands. Its file's types are resolved only if a name has to be looked up."""

    def __init__(self, resolve: Callable[[], Resolver], offset: int) -> None:
        self._resolve = resolve
        self._offset = offset

    @cached_property
    def _resolver(self) -> Resolver:
        return self._resolve()

    def variable(self, name: str) -> Variable | None:
        return self._resolver.variable(name, self._resolver.scope_at(self._offset))

    def class_named(self, name: str) -> Type | None:
        return self._resolver.class_named(name, self._resolver.scope_at(self._offset))

    def owner_of_static(self, name: str) -> str | None:
        methods = self._resolver.methods_in_scope(name, self._resolver.scope_at(self._offset))[1]
        return next((method.owner for method in methods if method.flags & STATIC), None)


class Rebound(NamedTuple):
    """`renamed` counts the variables that were found by their type, and `guessed` those of them that had rivals.

    `type_keys` are the words of their types, and `unread` counts the new locals that nothing reads.
    """

    code: str
    renamed: int
    guessed: int
    unread: int
    type_keys: frozenset[str]


class _Name(NamedTuple):
    text: str
    role: str  # declared, variable, call, class or other
    start: int


def rebound(
    codes: Sequence[str], origin: Origin, place: Place, swaps: Sequence[Swap], asked: Set[str]
) -> Rebound | None:
    """None where the place lacks something that the statements need. `asked` are the hint's keys."""
    code = "\n".join(_ended(_declared_as_needed(codes, place), place))
    statements = Statements(code)
    names = list(_names(statements))
    binder = _Binder(origin, place, swaps, asked, names)
    binder.declare(statements.declared)
    edits = []
    for name in names:
        if (new := binder.spelling(name)) is None:
            return None
        edits.append(Edit(name.start, name.start + len(name.text), new))
    used = {name.text for name in names if name.role == "variable"}
    unread = [local for local in statements.declared if local not in used and binder.bound[local] not in binder.later]
    result = Rebound(apply_edits(code, edits), binder.renamed, binder.guessed, len(unread), frozenset(binder.type_keys))
    return result if statements.nodes else None


def _declared_as_needed(codes: Sequence[str], place: Place) -> Iterator[str]:
    """A declaration of a variable that waits for its value sets it."""
    unset = {goal.name for goal in place.unassigned}
    for code in codes:
        found = _DECLARATION.fullmatch(code)
        yield f"{found[1]} = {found[2]};" if found and found[1] in unset else code


def _ended(statements: Iterator[str], place: Place) -> list[str]:
    """With its last value handed to the place's goal."""
    *codes, last = statements
    goal, found = place.goal, _DECLARATION.fullmatch(last) or _ASSIGNMENT.fullmatch(last)
    if found and goal.kind == "return":
        last = f"{goal.name} {found[2]};"
    elif found and goal.kind == "assign" and found.re is _DECLARATION:
        last = f"{goal.name} = {found[2]};"
    return [*codes, last]


def _names(statements: Statements) -> Iterator[_Name]:
    for parent in (node for top in statements.nodes for node in walk(top)):
        for node in parent.named_children:
            if node.type.endswith(("identifier", "literal")) and not node.type.startswith(("scoped", "class")):
                yield _Name(text_of(node), _role(node, parent), statements.start(node))


def _role(node: Node, parent: Node) -> str:
    is_first = node == parts(parent)[0]
    if node.type == "type_identifier":
        return "other" if parent.type == "scoped_type_identifier" and not is_first else "class"
    if node.type != "identifier" or parent.type in _NOT_VALUES or (parent.type == "method_reference" and not is_first):
        return "other"
    if parent.type == "inferred_parameters" or node == parent.child_by_field_name("parameters"):
        return "declared"
    if node in (parent.child_by_field_name("name"), parent.child_by_field_name("field")):
        is_own_call = parent.type == "method_invocation" and is_first and name_of(parent)
        return "declared" if parent.type in _DECLARERS else "call" if is_own_call else "other"
    return "variable"


def _is_declared(place: Place, name: Node) -> bool:
    parent = place.resolver.scopes.parent(name)
    return parent is not None and _role(name, parent) == "declared"


class _Binder:
    def __init__(
        self, origin: Origin, place: Place, swaps: Sequence[Swap], asked: Set[str], names: list[_Name]
    ) -> None:
        self._origin, self._place, self._swaps, self._asked, self._names = origin, place, swaps, asked, names
        self.bound: dict[str, str | None] = {}
        self.renamed = self.guessed = 0
        self.type_keys: set[str] = set()
        start, end = place.file.source.byte(place.end), place.around[0].end_byte
        below = [(name, node) for name, node in place.names if start <= node.start_byte < end]
        self.later = {name for name, _ in below}
        self._declared_later = {name for name, node in below if _is_declared(place, node)}

    def declare(self, lasting: list[str]) -> None:
        """`lasting` are the locals that later lines see. The last becomes the one that they wait for."""
        place = self._place
        wishes = {name.text: swapped(name.text, self._swaps) for name in self._names if name.role == "declared"}
        if place.goal.kind == "declare" and lasting and place.goal.name not in wishes.values():
            wishes[lasting[-1]] = place.goal.name
            self.renamed += 1
        locals_ = {variable.name for variable in place.visible if isinstance(variable.declared, Local)}
        for name, wish in wishes.items():
            taken = {*locals_, *(self._declared_later if name in lasting else ()), *filter(None, self.bound.values())}
            self.bound[name] = unused_name(wish, taken)
            self.guessed += name in lasting and wish in taken

    def spelling(self, name: _Name) -> str | None:
        resolver, scope, wish = self._place.resolver, self._place.scope, swapped(name.text, self._swaps)
        if name.role in ("variable", "declared"):
            if name.text not in self.bound:
                self.bound[name.text] = self._variable(name.text, wish)
            return self.bound[name.text]
        if name.role == "call" and not resolver.methods_in_scope(wish, scope)[1]:
            owner = self._origin.owner_of_static(name.text)
            return owner and f"{owner}.{wish}"
        return self._class(name.text, wish) if name.role == "class" else wish

    def _class(self, name: str, wish: str) -> str | None:
        resolver = self._place.resolver
        if name == "var" or name[0].islower() or resolver.class_named(wish, self._place.scope):
            return wish
        if wish != name:
            return wish if resolver.index.named(wish) else None
        found = self._origin.class_named(name)
        return found.name if found and found.name in resolver.index else None

    def _variable(self, name: str, wish: str) -> str | None:
        place = self._place
        if place.resolver.variable(wish, place.scope) or (wish[0].isupper() and self._class(name, wish) == wish):
            return wish
        old = self._origin.variable(name)
        if old is None:
            return self._class(name, wish)
        if isinstance(old.declared, Field) and old.declared.flags & STATIC and name.isupper():
            if place.resolver.accessible(old.declared, place.scope):
                return f"{old.declared.owner}.{wish}"
            if old.type.is_primitive or old.type.name.startswith("java."):
                return None
        return self._stand_in(old.type, wish)

    def _stand_in(self, type_: Type, wish: str) -> str | None:
        """The variable of a fitting type that the hint names, or else the one whose name is likest."""
        place, used = (
            self._place,
            {*self.bound.values(), *(name.text for name in self._names if name.role == "variable")},
        )
        simple = swapped(type_.simple_name, self._swaps)

        def fits(other: Type) -> bool:
            if simple != type_.simple_name:
                return other.simple_name == simple
            is_vague = type_.is_primitive or type_ == OBJECT or not type_.is_known
            return other == type_ if is_vague else place.resolver.index.assignable(other, type_)

        def merit(variable: Variable) -> tuple[float, float, bool]:
            keys = keys_in_code(variable.name)
            named = len(keys & self._asked) / (len(keys) or 1)
            return named, likeness(keys, keys_in_code(wish)), isinstance(variable.declared, Local)

        fitting = [one for one in place.variables if one.name not in used and fits(one.type)]
        fitting = [one for one in fitting if one.name.isupper() == wish.isupper() or merit(one)[0] == 1]
        if not fitting:
            return None
        best = max(fitting, key=merit)
        self.renamed += 1
        is_common = type_.is_primitive or type_.name.startswith("java.lang.")
        has_rival = sum(merit(one) == merit(best) for one in fitting) > 1
        self.guessed += has_rival or (is_common and not any(merit(best)[:2]))
        self.type_keys |= keys_in_code(f"{simple} {best.type.simple_name}")
        return best.name
