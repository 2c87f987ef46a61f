"""The place in a body where a snippet goes, and what that place allows."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node

from limner.engine.java.declarations import annotations_of, flags_of, parameters
from limner.engine.java.generics import erase
from limner.engine.java.resolve.resolver import Resolver, Variable
from limner.engine.java.resolve.scope import BLOCKS, CLASS_BODIES, Local, Scope
from limner.engine.java.syntax import JavaFile, child_of_type, name_of, parts, path_to, text_of, walk
from limner.engine.java.types import FINAL, PRIVATE, STATIC, VOID, Field, Type
from limner.engine.snippet.unimported import assume_missing_imports

_MARKER = re.compile(r"///+|//\s*(?:(?:TODO|FIXME)\b(?:\([^)]*\))?[:\s-]*)?", re.IGNORECASE)
_CODE = re.compile(r".*[;{}]\s*")
_BODIES = BLOCKS | {"switch_rule"}
_PASSES_ON = frozenset(
    {*BLOCKS, "try_statement", "try_with_resources_statement", "catch_clause", "synchronized_statement", "switch_rule"}
)


@dataclass(frozen=True)
class HintComment:
    start: int
    end: int
    text: str


def hint_at(file: JavaFile, offset: int, *, invoked: bool) -> HintComment | None:
    """The comment on the cursor's line, with the lines that continue it. Plain comments count only when invoked."""
    source = file.source
    line_end = source.line_end(offset)
    if "//" not in file.text[source.line_start(offset) : line_end]:
        return None
    node = file.node_at(line_end - 1)
    marked = text_of(node).startswith("///")
    if node.type != "line_comment" or not (marked or invoked) or not _is_in_body(file, node):
        return None
    run = [node]
    while marked and (before := run[0].prev_sibling) and _continues(file, before, run[0]):
        run.insert(0, before)
    while marked and (after := run[-1].next_sibling) and _continues(file, run[-1], after):
        run.append(after)
    text = " ".join(_MARKER.sub("", text_of(line), count=1).strip() for line in run).strip()
    if not text or (not marked and _CODE.fullmatch(text)):
        return None
    return HintComment(file.start(run[0]), source.line_end(file.start(run[-1])), text)


def _is_in_body(file: JavaFile, node: Node) -> bool:
    around = [ancestor.type for ancestor in path_to(file.root, node)[:-1]]
    inner = next((kind for kind in reversed(around) if kind in BLOCKS or kind in CLASS_BODIES), "")
    return inner in BLOCKS or "ERROR" in around


def _continues(file: JavaFile, first: Node, second: Node) -> bool:
    """A second `///` line continues the first, unless that one ends a sentence or either starts like a new hint."""
    if not all(node.type == "line_comment" and text_of(node).startswith("///") for node in (first, second)):
        return False
    is_next_line = file.source.line_of(file.start(second)) == file.source.line_of(file.start(first)) + 1
    upper, lower = (text_of(node)[3:].strip() for node in (first, second))
    joins = upper.endswith(",") or bool(_JOINT.search(upper)) or bool(_JOINT_AHEAD.match(lower))
    return is_next_line and joins


_LINKS = "and|or|then|to|into|from|with|without|of|in|by|as|using|that|the|a|an"
_JOINT = re.compile(rf"\b(?:{_LINKS})\Z")
_JOINT_AHEAD = re.compile(rf"(?:{_LINKS})\b|(?:call|type)s?:")


def place_at(resolver: Resolver, start: int, end: int) -> Place:
    """For code that replaces the range `start` to `end` of a body."""
    return Place(resolver, start, end, tuple(assume_missing_imports(resolver, start)))


@dataclass(frozen=True)
class Place:
    resolver: Resolver
    start: int
    end: int
    missing_imports: tuple[str, ...]

    @property
    def file(self) -> JavaFile:
        return self.resolver.file

    @cached_property
    def scope(self) -> Scope:
        return self.resolver.scope_at(self.start)

    @cached_property
    def around(self) -> list[Node]:
        """The nodes that hold the site, from the innermost out to its method, lambda or initialiser."""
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
    def _member(self) -> Node:
        """The outermost body that the site is in: its names clash with the snippet's."""
        callables = [link.callable for link in self.scope.chain() if link.callable]
        return callables[-1] if callables else self.file.root

    @cached_property
    def _names(self) -> list[tuple[str, Node]]:
        start, end = self.file.source.byte(self.start), self.file.source.byte(self.end)
        nodes = (node for node in walk(self._member) if node.type == "identifier")
        return [
            (text_of(node), node) for node in nodes if not start <= node.start_byte < end and self._is_variable(node)
        ]

    def _is_variable(self, node: Node) -> bool:
        data = self.file.source.data
        return data[node.end_byte : node.end_byte + 1] != b"(" and data[node.start_byte - 1] not in b".@"

    @cached_property
    def mentions(self) -> Counter[str]:
        """How often the code before the site names each variable, its declaration included."""
        start = self.file.source.byte(self.start)
        return Counter(name for name, node in self._names if node.start_byte < start)

    @cached_property
    def _visible(self) -> list[Variable]:
        return self.resolver.variables(self.scope)

    @cached_property
    def variables(self) -> list[Variable]:
        """Those that hold a value, nearest first."""
        return [variable for variable in self._visible if variable.type.is_known and variable not in self.unassigned]

    @cached_property
    def unassigned(self) -> list[Variable]:
        return [variable for variable in self._visible if self._is_blank(variable.declared)]

    def _is_blank(self, declared: Local | Field) -> bool:
        if isinstance(declared, Local):
            is_bare = declared.node.type == "variable_declarator" and not declared.node.child_by_field_name("value")
            return is_bare and self.mentions[name_of(declared.node)] == 1
        holder = self.scope.callable
        if holder is None or holder.type != "constructor_declaration" or declared.flags & (FINAL | STATIC) != FINAL:
            return False
        fields = [node for node in parts(self.resolver.scopes.parent(holder)) if node.type == "field_declaration"]
        assigns = re.compile(rf"(?<![\w$]){re.escape(declared.name)}\s*=(?!=)|\bthis\s*\(")
        is_own = declared.owner == self.resolver.this_type(self.scope).name
        return is_own and not any(assigns.search(text_of(node)) for node in (holder, *fields))

    @cached_property
    def awaited_name(self) -> str | None:
        """A variable that the code after the site uses and that nothing declares."""
        end = self.file.source.byte(self.end)
        for name, node in self._names:
            if end <= node.start_byte < self.around[0].end_byte and name[0].islower() and name not in ("java", "javax"):
                parent = self.resolver.scopes.parent(node)
                is_use = parent and parent.type in _USES and node != parent.child_by_field_name("name")
                if is_use and self.resolver.variable(name, self.resolver.scopes.of(node)) is None:
                    return name if self.resolver.index.is_fully_known(self.resolver.this_type(self.scope)) else None
        return None

    @cached_property
    def taken(self) -> frozenset[str]:
        names = {name for name, _ in self._names} | {variable.name for variable in self._visible}
        return frozenset(names - {self.awaited_name or ""})

    @cached_property
    def handled(self) -> list[Type]:
        """The exceptions that the code around the site catches or declares."""
        named: list[Node] = []
        for inner, node in pairwise(self.around):
            if node.type.startswith("try") and inner == node.child_by_field_name("body"):
                caught = [child_of_type(clause, "catch_formal_parameter") for clause in parts(node)]
                named += [type_ for found in caught if found for type_ in parts(child_of_type(found, "catch_type"))]
        holder = self.scope.callable
        function = self.resolver.function_of(holder) if holder else None
        named += parts(child_of_type(holder, "throws")) if holder else []
        return [*map(self.resolver.type_named, named), *(function.throws if function else ())]

    @cached_property
    def may_declare(self) -> bool:
        """Whether a `throws` clause can grow without breaking an override or a caller in this file."""
        node = self.scope.callable
        if node is None or node.type not in ("method_declaration", "constructor_declaration"):
            return False
        name = name_of(node)
        is_called = len(re.findall(rf"(?<![\w$]){re.escape(name)}\s*\(|::\s*{re.escape(name)}\b", self.file.text)) > 1
        return not is_called and not self._overrides(node) and "$" not in self.scope.class_name

    def _overrides(self, node: Node) -> bool:
        if flags_of(node) & (STATIC | PRIVATE) or node.type != "method_declaration":
            return False
        index, this = self.resolver.index, self.resolver.this_type(self.scope)
        own = [erase(self.resolver.resolve(type_, self.scope)) for _, type_, _ in parameters(node)]
        parents = [view for name, view in index.supertypes(this).items() if name != this.name]
        inherited = [method for view in parents for method in index.methods_of(view, name_of(node))]
        return "Override" in annotations_of(node) or any(list(map(erase, m.params)) == own for m in inherited)

    @cached_property
    def indent(self) -> str:
        """Of the snippet's lines: the site's own, or one step more where it shares a line with its block's brace."""
        source = self.file.source
        shares_line = bool(self.around) and source.line_of(self.file.start(self.around[0])) == source.line_of(
            self.start
        )
        return source.indent_at(self.start) + self.unit * shares_line + self.missing_indent

    @cached_property
    def missing_indent(self) -> str:
        """What a hint lacks that stands at the margin, where some editors put a comment."""
        source = self.file.source
        outer = source.indent_at(self.file.start(self.around[0])) if self.around else ""
        return outer + self.unit if outer and self.start == source.line_start(self.start) else ""

    @cached_property
    def unit(self) -> str:
        """The file's commonest step of indentation."""
        indents = re.findall(r"(?:^|(?<=\r))([ \t]*)[^\s*]", self.file.text, re.MULTILINE)
        steps = Counter(b[len(a) :] for a, b in pairwise(indents) if len(b) > len(a) and b.startswith(a))
        return steps.most_common(1)[0][0] if steps else "    "


_USES = frozenset(
    {"return_statement", "argument_list", "method_invocation", "enhanced_for_statement", "binary_expression"}
    | {"variable_declarator", "parenthesized_expression", "array_access"}
)
