"""What a place wants of a snippet, and the statement that gives it that."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from tree_sitter import Node

from limner.engine.java.declarations import flags_of
from limner.engine.java.generics import bound, components, is_open
from limner.engine.java.resolve.scope import Local, ends_in_jump
from limner.engine.java.syntax import name_of, parts, text_of, walk
from limner.engine.java.types import BOOLEAN, FINAL, NULL, OBJECT, STATIC, UNKNOWN, VARARGS, VOID, Type
from limner.engine.sketch.emit.naming import unused_name
from limner.engine.snippet.statements import Statements

if TYPE_CHECKING:
    from limner.engine.snippet.place import Place

_VAR_SINCE = 10
_USES = frozenset(
    """return_statement yield_statement throw_statement enhanced_for_statement argument_list method_invocation
    variable_declarator array_access field_access parenthesized_expression binary_expression unary_expression
    ternary_expression cast_expression assignment_expression update_expression array_initializer
    instanceof_expression""".split()  # noqa: SIM905
)
_TESTED_BY = frozenset({"if_statement", "while_statement", "do_statement"})
_CAPTURES = frozenset({"lambda_expression", "class_body"})
_PACKAGE = re.compile(r"(?:java|javax|jakarta|org|com|net|io)\.[\w.]*\.[A-Z]")
_CHECKING_CALL = re.compile(r"(?:[\w.]*\.)?(?:require|check|assert|validate|verify)\w*\(")


class Goal(NamedTuple):
    """
    - "return": the snippet ends a method, lambda or switch rule that gives a value. `name` is `return` or `yield`.
    - "declare": later lines use `name`, and nothing declares it. `type` is what those uses imply, if that is plain.
    - "assign": `name` is an unset local or final field; it starts with `this.` where a parameter hides the field.
    - "none": nothing is waited for, and `type` is void.
    """

    kind: Literal["return", "declare", "assign", "none"]
    name: str = ""
    type: Type = VOID


def goal_of(place: Place) -> Goal:
    if place.must_return or place.returns_anything:
        return Goal("return", place.result_keyword, UNKNOWN if place.wanted == VOID else place.wanted)
    # A local that is set further down waits for nothing here.
    unset = (goal for goal in place.unassigned if not _is_set_below(place, goal.name))
    return _awaited(place) or next(unset, Goal("none"))


def delivery(place: Place, expression: str, type_: Type, wish: str, subject: str | None) -> str:
    goal = place.goal
    if type_ == VOID:
        return f"{expression};"
    if goal.kind == "return":
        return f"{goal.name} {expression};"
    if goal.kind == "declare":
        return f"{spelled(place, type_ if type_.is_known else goal.type)} {goal.name} = {expression};"
    name = receiver(place, type_, wish, subject)
    return f"{name or spelled(place, type_) + ' ' + unused_name(wish, place.taken)} = {expression};"


def receiver(place: Place, type_: Type, wish: str, subject: str | None) -> str | None:
    """The variable that exists already and should get a value of this type."""
    index = place.resolver.index
    fitting = [goal.name for goal in place.unassigned if not type_.is_known or index.assignable(type_, goal.type)]
    named = [name for name in fitting if name.removeprefix("this.") in (subject, wish)]
    if named or (fitting and place.goal.kind == "assign"):
        return (named or fitting)[0]
    variable = next((variable for variable in place.variables if variable.name == subject), None)
    if variable and subject in place.read_later and isinstance(variable.declared, Local):
        return subject if index.assignable(type_, variable.type) and _may_reassign(place, variable.declared) else None
    return None


def spelled(place: Place, type_: Type) -> str:
    """As the type of a new local."""
    if type_ == NULL or not all(part.is_known for part in components(type_)):
        return "var" if place.release >= _VAR_SINCE and type_ != NULL else OBJECT.name
    return str(bound(type_) if type_.name == "?" else type_)


def is_met(place: Place, statements: Statements) -> bool:
    """False where the snippet would leave the error that it is there to mend. javac judges a missing `return`."""
    goal, nodes = place.goal, statements.nodes
    if goal.kind == "declare":
        return goal.name in statements.declared or all(map(_is_guard, nodes))
    if goal.kind == "assign" and nodes[-1].type == "local_variable_declaration":
        targets = {text_of(node.child_by_field_name("left")) for top in nodes for node in walk(top)}
        return any(targets & {other.name, f"this.{other.name}"} for other in place.unassigned)
    return True


def _is_guard(statement: Node) -> bool:
    is_exit = statement.type == "if_statement" and ends_in_jump(statement.child_by_field_name("consequence"))
    return is_exit or bool(_CHECKING_CALL.match(text_of(statement)))


def unassigned(place: Place) -> list[Goal]:
    blank = [
        Goal("assign", name, type_)
        for name, type_, declared in place.visible
        if isinstance(declared, Local) and declared.node.type == "variable_declarator"
        if not declared.node.child_by_field_name("value") and place.mentions[name] == 1
    ]
    return blank + _blank_finals(place)


def _blank_finals(place: Place) -> list[Goal]:
    holder, resolver = place.scope.callable, place.resolver
    own = resolver.index.find(place.scope.class_name)
    if own is None or holder is None or holder.type not in ("constructor_declaration", "static_initializer", "block"):
        return []
    if re.search(r"\bthis\s*\(", text_of(holder)):
        return []
    members = parts(resolver.scopes.parent(holder))
    flags = FINAL | STATIC * (holder.type == "static_initializer")
    bare = [
        name_of(declarator)
        for member in members
        if member.type == "field_declaration" and flags_of(member) & (FINAL | STATIC) == flags
        for declarator in member.children_by_field_name("declarator")
        if not declarator.child_by_field_name("value")
    ]
    # Each constructor sets a field for itself, but an initialiser sets it for all.
    others = ("static_initializer", "block", *["constructor_declaration"] * (holder.type == "block"))
    code = " ".join(text_of(member) for member in members if member == holder or member.type in others)
    hidden = {variable.name for variable in place.visible if isinstance(variable.declared, Local)}
    names = {"this." * (name in hidden) + name: own.fields[name].type for name in bare if name in own.fields}
    return [
        Goal("assign", name, type_)
        for name, type_ in names.items()
        if not re.search(rf"(?<![\w$]){re.escape(name)}\s*=(?!=)", code)
    ]


def is_read(place: Place, name: Node) -> bool:
    """Whether an identifier stands for a variable's value: it neither declares nor only sets it."""
    parent = place.resolver.scopes.parent(name)
    if parent is None or name == parent.child_by_field_name("name"):
        return False
    return not (name == parent.child_by_field_name("left") and text_of(parent.child_by_field_name("operator")) == "=")


def is_component(place: Place, local: Local) -> bool:
    """Whether this is a compact constructor's parameter, whose last value becomes the record's."""
    holder = place.scope.callable
    is_compact = holder is not None and holder.type == "compact_constructor_declaration"
    return is_compact and local.node.type != "variable_declarator" and local.node.parent == _header(place)


def _header(place: Place) -> Node | None:
    record = next((link.inside.node for link in place.scope.chain() if link.inside), None)
    return record.child_by_field_name("parameters") if record else None


def _may_reassign(place: Place, local: Local) -> bool:
    """Not one that is final, or that a lambda or class captures."""
    holder = place.scope.callable
    declaration = place.resolver.scopes.parent(local.node) if local.node.type == "variable_declarator" else local.node
    if holder is None or declaration is None or declaration.type == "resource" or flags_of(declaration) & FINAL:
        return False
    inner = (node for node in walk(holder, _CAPTURES) if node != holder and node.type in _CAPTURES)
    is_captured = any(text_of(name) == local.name for node in inner for name in walk(node) if not name.child_count)
    return not is_captured and (local.node.start_byte >= holder.start_byte or is_component(place, local))


def _is_set_below(place: Place, name: str) -> bool:
    end = place.file.source.byte(place.end)
    below = (node for other, node in place.names if other == name and end <= node.start_byte < place.around[0].end_byte)
    first = next(below, None)
    return first is not None and not is_read(place, first)


def _awaited(place: Place) -> Goal | None:
    """The first variable that the lines below use and nothing declares. One below the next hint is that hint's."""
    resolver, end = place.resolver, place.file.source.byte(place.end)
    if not place.around:
        return None
    block = place.around[0]
    hints = (node for node in block.children if node.start_byte >= end and text_of(node).startswith("///"))
    limit = next((node.start_byte for node in hints), block.end_byte)
    uses = [
        (name, node)
        for name, node in place.names
        if end <= node.start_byte < limit and not name[0].isupper() and is_read(place, node)
        if (parent := resolver.scopes.parent(node)) and parent.type in _USES
        if not _PACKAGE.match(place.file.text, place.file.start(node))
        if resolver.variable(name, resolver.scopes.of(node)) is None
    ]
    if not uses or not _sees_every_variable(place, uses[0][0]):
        return None
    implied = (_implied_type(place, node) for name, node in uses if name == uses[0][0])
    return Goal("declare", uses[0][0], next((type_ for type_ in implied if type_.is_known), UNKNOWN))


def _sees_every_variable(place: Place, name: str) -> bool:
    resolver = place.resolver
    owners = [resolver.this_type(link) for link in place.scope.chain() if link.inside]
    for entry in resolver.outline.imports:
        if entry.static and (entry.wildcard or entry.name.endswith(f".{name}")):
            owners.append(Type(entry.name if entry.wildcard else entry.name.rpartition(".")[0]))
    return all(map(resolver.index.is_fully_known, owners))


def _implied_type(place: Place, use: Node) -> Type:
    resolver = place.resolver
    parent = resolver.scopes.parent(use)
    outer = resolver.scopes.parent(parent) if parent else None
    if parent is None or outer is None:
        return UNKNOWN
    is_tested = parent.type == "parenthesized_expression" and outer.type in _TESTED_BY
    is_logical = text_of(parent.child_by_field_name("operator")) in ("!", "&&", "||")
    if is_tested or is_logical or use == parent.child_by_field_name("condition"):
        return BOOLEAN
    found = _parameter_type(place, outer, use) if parent.type == "argument_list" else resolver.expected_type(use)
    return UNKNOWN if found in (OBJECT, VOID) or is_open(found) else found


def _parameter_type(place: Place, call: Node, argument: Node) -> Type:
    method = place.resolver.method_of(call)
    if method is None or method.flags & VARARGS:
        return UNKNOWN
    arguments = parts(call.child_by_field_name("arguments"))
    overloads = place.resolver.index.methods_of(Type(method.owner), method.name)
    is_plain = sum(len(other.params) == len(arguments) for other in overloads) == 1
    return dict(zip(arguments, method.params)).get(argument, UNKNOWN) if is_plain else UNKNOWN
