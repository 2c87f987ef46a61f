"""What the place still lacks: a parameter's use, a field's value, an enum's case, a result."""

from __future__ import annotations

import math
from itertools import pairwise

from tree_sitter import Node

from limner.engine.english.words import split_words
from limner.engine.java.declarations import flags_of, members, parameters
from limner.engine.java.resolve.visible_names import EXACT_FIT, Names
from limner.engine.java.syntax import name_of, parts, path_to
from limner.engine.java.types import ENUM, STATIC, VOID

PER_NAME, PER_PLACE = 5, 10
_JUMPS = ("return", "throw", "break", "continue")


class Implied:
    def __init__(self, names: Names, offset: int, earlier: list[str], later: list[str]) -> None:
        """`earlier` and `later` are the method's lexemes on either side of the line at `offset`."""
        self._names = names
        own, file = earlier + later, names.resolver.file
        self._around = path_to(file.root, file.node_at(offset))
        self._parameters = [name for name, _, _ in parameters(names.method)] if names.method else []
        self._fields = _fields(names)
        self._constants = self._constants_of_switch()
        assigned = {name for name, following in pairwise(own) if following == "="}
        self._is_constructor = bool(names.method and names.method.type != "method_declaration")
        self._unused = [name for name in self._parameters if own.count(name) == 1]
        self._unassigned = [n for n, is_set in self._fields.items() if not is_set and n not in assigned]
        self._unassigned *= self._is_constructor
        self._cases = [name for name in self._constants if name not in own]
        statements = _statements(earlier)
        #: How the statement above starts, and the kind of statement whose block the line is in.
        self.context = statements[-1] if statements else "", self._enclosing()
        self.signals = self._signals(statements, later)

    @property
    def proposals(self) -> list[str]:
        return [*self._unused[:1], *self._unassigned[:1], *self._cases[:2], *["case"] * bool(self._cases)]

    def of(self, lexeme: str) -> tuple[float, ...]:
        firsts = (lexeme in group[:1] for group in (self._unused, self._unassigned, self._cases))
        return *firsts, lexeme in self._unassigned, lexeme in self._cases

    def successor(self, name: str, members_at_hand: list[str]) -> str:
        """The one that is declared next. Among members, the next with the same verb."""
        verb = split_words(name)[:1] if name.startswith(("get", "set", "with")) else None
        alike = [each for each in members_at_hand if verb is None or split_words(each)[:1] == verb]
        for group in [alike] if name in alike else (self._parameters, list(self._fields), self._constants):
            if name in group[:-1]:
                return group[group.index(name) + 1]
        return ""

    def _signals(self, statements: list[str], later: list[str]) -> tuple[float, ...]:
        names = self._names
        returns = names.returns != VOID
        local_types = (s.type for s in names.in_scope.values() if s.is_local and not s.is_parameter and s.type)
        depth = sum(node.type == "block" for node in self._around)
        return (
            *(self._is_constructor, bool(self._unused), bool(self._unassigned), bool(self._cases)),
            *(math.log1p(len(statements)) / 2, bool(statements) and statements[-1] in _JUMPS, min(depth, 4) / 2),
            *(returns, returns and len(later) == 1),
            returns and any(names.fit(type_, (names.returns,)) == EXACT_FIT for type_ in local_types),
        )

    def _enclosing(self) -> str:
        holders = [outer for outer, inner in pairwise(self._around) if inner.type in ("block", "switch_block")]
        return holders[-1].type.removeprefix("enhanced_").partition("_")[0] if holders else ""

    def _constants_of_switch(self) -> list[str]:
        switch = next((node for node in reversed(self._around) if node.type == "switch_expression"), None)
        if switch is None:
            return []
        type_ = self._names.resolver.type_of(next(iter(parts(switch.child_by_field_name("condition"))), None))
        return [name for name, field in self._names.index.fields_of(type_).items() if field.flags & ENUM]


def _fields(names: Names) -> dict[str, bool]:
    """The class's own, in order, and whether each has a value from the start."""
    owner = next((link.inside.node for link in names.scope.chain() if link.inside), None)
    declarations: list[Node] = [each for each in members(owner) if each.type == "field_declaration"] if owner else []
    return {
        name_of(declarator): bool(declarator.child_by_field_name("value") or flags_of(declaration) & STATIC)
        for declaration in declarations
        for declarator in declaration.children_by_field_name("declarator")
    }


def _statements(earlier: list[str]) -> list[str]:
    """The first lexeme of each line of the body."""
    return [first for last, first in pairwise(earlier) if last in (";", "{", "}")]
