"""The names in one body: which are parameters, locals and fields, and where each changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from tree_sitter import Node

from limner.engine.comment.declarations import Declaration, describe, owner_of, type_text
from limner.engine.comment.phrases import head_of
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.secrets import code_holds_secret, masked
from limner.engine.java.syntax import CALLABLES, JavaFile, name_of, parts, path_to, text_of, walk

# Code inside these runs at another time than the declaration's own.
DEFERRED = frozenset({"lambda_expression", "class_body", "interface_body", "enum_body"})
LOOPS = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})
TRIES = frozenset({"try_statement", "try_with_resources_statement"})
_DECLARING = frozenset(
    {"variable_declarator", "enhanced_for_statement", "catch_formal_parameter", "resource", "instanceof_expression"}
)
_FAMILIES = {
    "java.util.Map": "map",
    "java.util.Queue": "queue",
    "java.util.List": "list",
    "java.util.Collection": "collection",
    "java.util.Optional": "optional",
    "java.lang.Appendable": "text",
    "java.lang.String": "string",
    "java.math.BigDecimal": "number",
    "java.math.BigInteger": "number",
    "java.lang.ThreadLocal": "local",
    "java.nio.file.Path": "path",
    "java.io.File": "file",
}

Follow = Callable[[JavaFile, Node], tuple[Node, Resolver] | None]


class Body:
    """`follow` gives the declaration that a call in a file means, and that file's resolver, if there is source."""

    def __init__(self, node: Node, own: Declaration, resolver: Resolver, follow: Follow | None = None) -> None:
        self.node, self.own, self.resolver, self._follow = node, own, resolver, follow
        self.block = node.child_by_field_name("body") if own.family != "type" else None
        self.nodes = list(walk(self.block, DEFERRED)) if self.block else []
        self.parameters = {parameter.name: parameter for parameter in own.parameters}
        self.declared: dict[str, list[Node]] = defaultdict(list)
        for found in self.nodes:
            if found.type in _DECLARING and name_of(found):
                self.declared[name_of(found)].append(found)
            elif found.type in ("type_pattern", "record_pattern_component"):
                self.declared[text_of(parts(found)[-1])].append(found)
        self._writes: dict[str, list[Node]] = defaultdict(list)
        self._uses: dict[str, list[Node]] = defaultdict(list)
        self._mentions: dict[str, list[Node]] = defaultdict(list)
        for found in walk(self.block) if self.block else ():
            if found.type == "identifier" and text_of(found) in self.declared:
                self._mentions[text_of(found)].append(found)
            elif found.type in ("assignment_expression", "update_expression") and parts(found):
                target = parts(found)[0]
                self._writes[self.key(target)].append(found)
                if target.type in ("array_access", "field_access") and parts(target):
                    self._uses[self.key(parts(target)[0])].append(found)
            elif found.type in ("expression_statement", "lambda_expression") and parts(found):
                self._note_use(parts(found)[-1])
            elif found.type == "method_reference":
                self._uses[self.key(parts(found)[0])].append(found)

    def _note_use(self, call: Node) -> None:
        if call.type == "method_invocation" and not is_logging(call):
            for operand in (root_of(call), *arguments_of(call)):
                if operand.type in ("identifier", "field_access"):
                    self._uses[self.key(operand)].append(call)

    def key(self, variable: Node) -> str:
        """A field is `this.name`, however the code spells it."""
        text = text_of(variable)
        is_field = variable.type == "identifier" and text not in self.parameters and text not in self.declared
        return f"this.{text}" if is_field else text

    def field_of(self, node: Node) -> str:
        """The name of the field that `node` is; else empty."""
        key = self.key(node) if node.type in ("identifier", "field_access") else ""
        return key[5:] if key.startswith("this.") and "." not in key[5:] else ""

    def writes(self, variable: Node) -> list[Node]:
        return self._writes.get(self.key(variable), [])

    def uses(self, variable: Node) -> list[Node]:
        """The statements' calls and assignments that may change what the variable holds."""
        return self._uses.get(self.key(variable), [])

    def mentions(self, local: Node) -> list[Node]:
        """Where else the code names a local after its declaration."""
        declaration = self.declaration(local)
        found = self._mentions.get(text_of(local), []) if declaration else []
        return [other for other in found if other != local and self.declaration(other) == declaration != other.parent]

    def is_overwritten(self, node: Node) -> bool:
        """Whether an expression reads a field that the body has assigned by then."""
        fields = (piece for piece in walk(node) if self.field_of(piece) and not is_member_name(piece))
        return any(write.end_byte <= node.start_byte for field in fields for write in self.writes(field))

    def may_be_filled_in(self, node: Node) -> bool:
        """Whether a field was assigned by then, or an earlier `if` found it null and so may have assigned it."""
        if self.is_overwritten(node):
            return True
        if not (field := self.field_of(node)):
            return False
        earlier = (it for it in self.nodes if it.type == "if_statement" and it.end_byte <= node.start_byte)
        tests = {"".join(text_of(parts(it)[0]).split()) for it in earlier}
        return not tests.isdisjoint({f"({field}==null)", f"(this.{field}==null)"})

    def declaration(self, use: Node) -> Node | None:
        earlier = [node for node in self.declared.get(text_of(use), ()) if node.start_byte < use.start_byte]
        return earlier[-1] if earlier and use.type == "identifier" else None

    def initial(self, use: Node) -> Node | None:
        node = self.declaration(use)
        return node.child_by_field_name("value") if node and node.type in ("variable_declarator", "resource") else None

    def constant(self, use: Node) -> Node | None:
        """The value of a local that is assigned once."""
        return None if self.writes(use) else self.initial(use)

    def is_as_passed(self, use: Node) -> bool:
        """Whether a parameter still holds the caller's argument here."""
        writes = self.writes(use)
        if any(write.end_byte <= use.start_byte for write in writes):
            return False
        loops = [node for node in self.path(use) if node.type in LOOPS] if writes else []
        return not any(holds(loop, write) for loop in loops for write in writes)

    def path(self, node: Node) -> list[Node]:
        return path_to(self.block or self.node, node)

    def declared_type(self, use: Node) -> str:
        node = self.declaration(use)
        holder = node.parent if node and node.type == "variable_declarator" else node
        written = type_text(holder.child_by_field_name("type")) if holder else ""
        return "" if written == "var" else written

    def family(self, node: Node | None) -> str:
        """Which well-known kind of object an expression is; else empty."""
        kind = self.resolver.type_of(node)
        if kind.dims:
            return "array"
        if kind.name.startswith("java.util.concurrent.atomic."):
            return "atomic"
        extends = self.resolver.index.extends
        return next((family for name, family in _FAMILIES.items() if kind.is_known and extends(kind, name)), "")

    def is_flag(self, node: Node) -> bool:
        return self.resolver.type_of(node).name in ("boolean", "java.lang.Boolean")

    @cached_property
    def siblings(self) -> list[Node]:
        return parts(self.node.parent)

    def sibling(self, call: Node) -> Node | None:
        """The one method or constructor of this type that a call can mean."""
        is_constructor = text_of(call.child_by_field_name("constructor")) == "this"
        if not is_constructor and text_of(call.child_by_field_name("object")) not in ("", "this", self.own.owner):
            return None
        name, count = self.own.owner if is_constructor else name_of(call), len(arguments_of(call))
        found = [
            other
            for other in self.siblings
            if other.type in CALLABLES and name_of(other) == name and other != self.node
            if len(parts(other.child_by_field_name("parameters"))) == count
        ]
        is_recursive = name == self.own.name and count == len(self.parameters)
        return found[0] if len(found) == 1 and not is_recursive else None

    def callee(self, call: Node) -> Body | None:
        """It follows no calls in turn."""
        sibling = self.sibling(call)
        found = (sibling, self.resolver) if sibling else self._follow and self._follow(self.resolver.file, call)
        if not found or found[0] == self.node:
            return None
        node, resolver = found
        return Body(node, describe(resolver.file, node, owner_of(resolver.file, node)), resolver)

    def field(self, name: str) -> Node | None:
        """The declarator of a field of this type."""
        fields = (node for node in self.siblings if node.type in ("field_declaration", "constant_declaration"))
        declarators = (found for field in fields for found in field.children_by_field_name("declarator"))
        return next((declarator for declarator in declarators if name_of(declarator) == name), None)

    def text_constant(self, node: Node) -> str | None:
        """What a string literal, or a final field that holds one, says. None for a secret."""
        declarator = self.field(self.field_of(node)) if self.field_of(node) else None
        if declarator is None:
            value = None if self.is_secret(node) else node
        else:
            written = text_of(declarator.parent)
            is_final = " final " in f" {written.partition('=')[0]}" and not code_holds_secret(written)
            value = declarator.child_by_field_name("value") if is_final else None
        text = text_of(value)
        return text[1:-1] if value and value.type == "string_literal" and not text.startswith('"""') else None

    @cached_property
    def _masked(self) -> str:
        return masked(text_of(self.node))

    def is_secret(self, node: Node) -> bool:
        text = text_of(node)
        if '"' not in text and "/" not in text:
            return False
        start = self.resolver.file.start(node) - self.resolver.file.start(self.node)
        return self._masked[start : start + len(text)] != text if holds(self.node, node) else code_holds_secret(text)


def is_member_name(node: Node) -> bool:
    parent = node.parent
    return parent is not None and node in (parent.child_by_field_name("field"), parent.child_by_field_name("name"))


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def arguments_of(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))


def bare(node: Node) -> Node:
    """Without brackets and casts."""
    while node.type in ("parenthesized_expression", "cast_expression") and parts(node):
        node = parts(node)[-1]
    return node


def summands(node: Node) -> list[Node]:
    """The operands of `a + b + c`; else the node alone."""
    found: list[Node] = []
    while node.type == "binary_expression" and text_of(node.child_by_field_name("operator")) == "+":
        found.append(parts(node)[-1])
        node = parts(node)[0]
    return [node, *reversed(found)]


def root_of(call: Node) -> Node:
    """Where a chain of calls starts."""
    while call.type == "method_invocation" and (receiver := call.child_by_field_name("object")):
        call = receiver
    return call


def statements_of(node: Node | None) -> list[Node]:
    """A block's statements, or a lone one, without those that only log."""
    found = parts(node) if node and node.type in ("block", "constructor_body") else [node] if node else []
    return [statement for statement in found if not _only_logs(statement)]


def _only_logs(statement: Node) -> bool:
    if statement.type == "if_statement" and not statement.child_by_field_name("alternative"):
        arm = statement.child_by_field_name("consequence")
        inner = parts(arm) if arm and arm.type == "block" else [arm] if arm else []
        condition = text_of(statement.child_by_field_name("condition"))
        asks = "Enabled(" in condition or "(" not in condition[1:]
        return asks and bool(inner) and all(s.type == "expression_statement" and _only_logs(s) for s in inner)
    return statement.type == "expression_statement" and any(map(is_logging, parts(statement)))


def is_logging(call: Node) -> bool:
    receiver = text_of(call.child_by_field_name("object")).lower().removeprefix("this.")
    levels = ("trace", "debug", "info", "warn", "warning", "error", "fatal", "fine", "severe")
    return name_of(call) == "log" or (
        receiver in ("log", "logger", "getlogger()", "getlog()") and name_of(call) in levels
    )


def created(node: Node) -> str:
    """The simple name of the class of a `new`; else empty."""
    is_new = node.type == "object_creation_expression"
    return head_of(type_text(node.child_by_field_name("type"))) if is_new else ""
