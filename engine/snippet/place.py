"""The place in a body where a snippet goes, and what that place allows."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from limner.engine.java.resolve.resolver import Resolver, Variable
from limner.engine.java.resolve.scope import BLOCKS, Local, Scope
from limner.engine.java.syntax import JavaFile, name_of, parts, path_to, text_of, walk
from limner.engine.java.types import VOID, Type
from limner.engine.snippet import goal as goals
from limner.engine.snippet.braceless import Braceless
from limner.engine.snippet.goal import Goal
from limner.engine.snippet.style import Style

_BODIES = BLOCKS | {"switch_rule"}
_PASSES_ON = frozenset(
    {*BLOCKS, "try_statement", "try_with_resources_statement", "catch_clause", "synchronized_statement", "switch_rule"}
)
_LOOPS = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})


@dataclass(frozen=True)
class Place:
    """For code that replaces the range `start` to `end` of a body. `SnippetChecker.place` makes one.

    `file` is the user's file as it is analysed: half-typed lines are blank, and a `braceless` body has its braces.
    `missing_imports` are of classes that the method names already, and `release` is the project's Java release.
    """

    resolver: Resolver
    start: int
    end: int
    release: int
    style: Style
    missing_imports: tuple[str, ...] = ()
    braceless: Braceless | None = None

    @property
    def file(self) -> JavaFile:
        return self.resolver.file

    @cached_property
    def scope(self) -> Scope:
        return self.resolver.scope_at(self.start)

    @cached_property
    def around(self) -> list[Node]:
        """The nodes that hold the place, from the innermost out to its method, lambda or initialiser."""
        start, end = self.file.source.byte(self.start), self.file.source.byte(self.end)
        node = self.file.root.named_descendant_for_byte_range(start, end) or self.file.root
        path = [n for n in reversed(path_to(self.file.root, node)) if n.start_byte < start and n.end_byte > end]
        return path[: path.index(self.scope.callable) + 1] if self.scope.callable in path else path

    @property
    def is_in_body(self) -> bool:
        return self.scope.callable is not None and bool(self.around) and self.around[0].type in _BODIES

    @cached_property
    def _ending(self) -> Node | None:
        """The method, lambda or switch expression whose last statement the snippet would be."""
        end = self.file.source.byte(self.end)
        for inner, node in zip([None, *self.around], self.around):
            if node.type in BLOCKS and not (inner and inner.type == "switch_rule"):
                if any(part.start_byte >= end for part in parts(node)):
                    return None
            elif node.type == "switch_expression":
                if (parent := self.resolver.scopes.parent(node)) and parent.type not in BLOCKS:
                    return node
                if not any(text_of(arm).startswith("default") for arm in parts(inner)):
                    return None
            elif node == self.scope.callable:
                return node
            elif node.type not in _PASSES_ON and not (node.type == "if_statement" and len(parts(node)) == 3):
                return None
        return self.scope.callable

    @property
    def is_last(self) -> bool:
        return self._ending is not None

    @property
    def result_keyword(self) -> str:
        return "yield" if self._ending and self._ending.type == "switch_expression" else "return"

    @cached_property
    def wanted(self) -> Type:
        """What the snippet has to return; void where it need not."""
        if self._ending is None:
            return VOID
        if self.result_keyword == "yield":
            expected = self.resolver.expected_type(self._ending)
            return expected if expected.is_known else self.resolver.type_of(self._ending)
        returns = self.resolver.return_type(self.scope)
        return returns if returns.is_known else VOID

    @cached_property
    def returns_anything(self) -> bool:
        """Whether the snippet ends a lambda whose result type is inferred from what it returns."""
        function = self.resolver.function_of(self._ending) if self._ending else None
        return function is not None and function.returns != VOID == self.wanted

    @cached_property
    def must_return(self) -> bool:
        """Also true where the method's return type is unresolved, and so not `wanted`."""
        ends_method = self._ending is not None and self._ending.type == "method_declaration"
        return self.wanted != VOID or (ends_method and self.resolver.return_type(self.scope) != VOID)

    @cached_property
    def return_type(self) -> Type:
        """Of the method or lambda around the place, wherever in it that is."""
        return self.resolver.return_type(self.scope)

    @property
    def method(self) -> Node | None:
        return self.scope.method

    @property
    def method_name(self) -> str:
        """Empty in an initialiser."""
        return name_of(self.method) if self.method else ""

    @cached_property
    def loop(self) -> Node | None:
        """The outermost loop around the place, within its method or lambda."""
        return next((node for node in reversed(self.around) if node.type in _LOOPS), None)

    @property
    def in_loop(self) -> bool:
        """Whether `continue` is allowed."""
        return self.loop is not None

    @cached_property
    def goal(self) -> Goal:
        return goals.goal_of(self)

    def deliver(self, expression: str, type_: Type, wish: str, subject: str | None = None) -> str:
        """The statement that hands a value to the goal, or else to a new local that is named after `wish`.

        `subject` names the variable of which the value is a changed version. Without a goal, it gets the value if it
        can take it and the change would be seen.
        """
        return goals.delivery(self, expression, type_, wish, subject)

    @cached_property
    def names(self) -> list[tuple[str, Node]]:
        """Each identifier that may be a variable, in the outermost body around the place but not in the place."""
        start, end = self.file.source.byte(self.start), self.file.source.byte(self.end)
        callables = [link.callable for link in self.scope.chain() if link.callable]
        nodes = (node for node in walk(callables[-1] if callables else self.file.root) if node.type == "identifier")
        return [
            (text_of(node), node) for node in nodes if not start <= node.start_byte < end and self._is_variable(node)
        ]

    def _is_variable(self, node: Node) -> bool:
        data = self.file.source.data
        return data[node.end_byte : node.end_byte + 1] != b"(" and data[node.start_byte - 1] not in b".@"

    @cached_property
    def mentions(self) -> Counter[str]:
        """How often the code before the place names each variable, its declaration included."""
        start = self.file.source.byte(self.start)
        return Counter(name for name, node in self.names if node.start_byte < start)

    @cached_property
    def visible(self) -> list[Variable]:
        return self.resolver.variables(self.scope)

    @cached_property
    def variables(self) -> list[Variable]:
        """Those that hold a value, nearest first."""
        unset = {goal.name for goal in self.unassigned}
        return [variable for variable in self.visible if variable.type.is_known and variable.name not in unset]

    @cached_property
    def unassigned(self) -> list[Goal]:
        """The locals and final fields that have no value yet, nearest first."""
        return goals.unassigned(self)

    @cached_property
    def read_later(self) -> frozenset[str]:
        """The variables that code reads after the snippet has run: below it, or in the next round of its loop."""
        end = self.file.source.byte(self.end)
        again = self.loop.start_byte if self.loop else end
        read = [(name, node.start_byte) for name, node in self.names if goals.is_read(self, node)]
        below, repeated = ({name for name, at in read if at >= start} for start in (end, again))
        return frozenset(
            name
            for name, _, declared in self.visible
            if name in (below if isinstance(declared, Local) and declared.node.start_byte >= again else repeated)
            or (isinstance(declared, Local) and goals.is_component(self, declared))
        )

    @cached_property
    def taken(self) -> frozenset[str]:
        """Names that the snippet must not declare."""
        names = {name for name, _ in self.names} | {variable.name for variable in self.visible}
        return frozenset(names - {self.goal.name} if self.goal.kind == "declare" else names)
