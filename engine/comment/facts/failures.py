"""The exceptions that a body lets out, and when."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from limner.engine.comment.facts.body import TRIES, Body, arguments_of, bare
from limner.engine.comment.facts.expressions.calls import held_by
from limner.engine.comment.facts.expressions.conditions import all_of, caught_by, guard
from limner.engine.comment.facts.expressions.narrator import Narrator
from limner.engine.comment.facts.expressions.voice import TooIntricateError, Voice, attempt, is_opaque, lambda_parts
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.phrases import is_plural
from limner.engine.java.syntax import name_of, parts, text_of, walk
from limner.engine.java.types import CLASS, UNKNOWN, Type

_MOST_SITES = 40
_MOST_FOLLOWED = 6
_NULL, _FALSE = "is `null`", ""
_ARGUMENT, _STATE, _POINTER = "IllegalArgumentException", "IllegalStateException", "NullPointerException"
# By class and method: the package that the file must name, the exception, and what is wrong with the first argument.
_CHECKS = {
    ("Objects", "requireNonNull"): ("", _POINTER, _NULL),
    ("Preconditions", "checkNotNull"): ("", _POINTER, _NULL),
    ("Preconditions", "checkArgument"): ("", _ARGUMENT, _FALSE),
    ("Preconditions", "checkState"): ("", _STATE, _FALSE),
    ("Assert", "notNull"): ("org.springframework", _ARGUMENT, _NULL),
    ("Assert", "hasText"): ("org.springframework", _ARGUMENT, "is `null` or blank"),
    ("Assert", "hasLength"): ("org.springframework", _ARGUMENT, "is `null` or empty"),
    ("Assert", "notEmpty"): ("org.springframework", _ARGUMENT, "is `null` or empty"),
    ("Assert", "isTrue"): ("org.springframework", _ARGUMENT, _FALSE),
    ("Assert", "state"): ("org.springframework", _STATE, _FALSE),
    ("Validate", "notNull"): ("org.apache.commons.lang3", _POINTER, _NULL),
    ("Validate", "isTrue"): ("org.apache.commons.lang", _ARGUMENT, _FALSE),
    ("Validate", "validState"): ("org.apache.commons.lang3", _STATE, _FALSE),
}
_IMPORTED = {name: owner for owner, name in _CHECKS if name.startswith(("check", "require"))}
_CHECKING_CLASS = re.compile(r"Validate|Validation|Assert|Args|Checks?|Preconditions")
_CHECKING_METHOD = re.compile(
    r"(?:check|validate|require|assert|verify)(?![a-z])|ensure(?:Open|Not|Valid|Active)(?![a-z])"
)

Site = tuple[str, Type, str | None]  # an exception's name as it is to be written, its type, and when it is thrown


def _known_check(body: Body, call: Node) -> tuple[str, str] | None:
    if call.type != "method_invocation" or not arguments_of(call):
        return None
    owner = text_of(call.child_by_field_name("object")).rpartition(".")[2] or _IMPORTED.get(name_of(call), "")
    found = _CHECKS.get((owner, name_of(call)))
    is_own = not call.child_by_field_name("object") and found and body.sibling(call)
    return found[1:] if found and found[0] in body.resolver.file.text and not is_own else None


def is_check(body: Body, call: Node) -> bool:
    """Whether a call is there only to throw."""
    if call.type != "method_invocation":
        return False
    owner = text_of(call.child_by_field_name("object"))
    is_named_so = _CHECKING_CLASS.fullmatch(owner) or (not owner and _CHECKING_METHOD.match(name_of(call)))
    is_named_so = is_named_so or (
        owner[:1].isupper() and re.match("(?:check|require)(?:No[nt]|Positive)", name_of(call))
    )
    return bool(_known_check(body, call) or (is_named_so and not _CHECKING_METHOD.match(body.own.name)))


def failure_facts(voice: Voice) -> list[Fact]:
    body, facts = voice.body, []
    local_classes = {name_of(node) for node in body.nodes if node.type == "class_declaration"}
    for node, (name, kind, reason) in _sites(voice, follow=True):
        if name and name not in local_classes and not _is_caught(name, kind, body, node):
            facts.append(Fact.at(node, Kind.THROWS, name, reason))
    return facts[:_MOST_SITES]


def _sites(voice: Voice, follow: bool) -> Iterator[tuple[Node, Site]]:
    body, followed = voice.body, 0
    for node in [node for node in body.nodes if node.type in ("throw_statement", "method_invocation")][:400]:
        if node.type == "throw_statement":
            yield node, (*_thrown_type(body, next(iter(parts(node)), node)), guard(voice, node))
            continue
        found: list[Site] = []
        if check := _known_check(body, node):
            failed = attempt(_failed, voice, arguments_of(node)[0], check[1])
            found = [(check[0], Type(f"java.lang.{check[0]}"), failed)] if failed else []
        elif name_of(node) == "orElseThrow" and (optional := node.child_by_field_name("object")):
            found = [(*_supplied(body, arguments_of(node)), attempt(_absence, voice, optional, node))]
        elif follow and followed < _MOST_FOLLOWED and (callee := _helper(body, node)):
            followed += 1
            found = list(_passed_on(voice, node, callee))
        around = guard(voice, node, after_exits=False) if found else ""
        for name, kind, reason in found:
            if reason == "":
                yield node, (name, kind, guard(voice, node))
            elif reason is None or around is None:
                yield node, (name, kind, None)
            elif (both := all_of([around, reason])).count(" and ") <= 1 or not around:
                yield node, (name, kind, both)


def _failed(voice: Voice, argument: Node, fault: str) -> str:
    return f"{_as_at_call(voice, argument)} {fault}" if fault else voice.clause(argument, False)


def _as_at_call(voice: Voice, argument: Node) -> str:
    """A reader takes a guard to be about the state in which the method was called."""
    if voice.body.may_be_filled_in(argument):
        raise TooIntricateError
    return voice.value(argument)


def _absence(voice: Voice, optional: Node, call: Node) -> str:
    holder = call.parent
    if holder and holder.type == "variable_declarator" and holder.parent:
        kind = text_of(holder.parent.child_by_field_name("type"))
    else:
        kind = voice.body.own.returns if holder and holder.type == "return_statement" else ""
    prose = Narrator(voice.body, prose=True).binding(voice.bound)
    found = held_by(prose, optional, "" if kind == "var" else kind)
    named = re.fullmatch(r"(?:the first|the|any) (?!given|result|value|of )(.*)", found)
    if optional.type == "method_invocation" and named and not is_opaque(found) and not re.search("est |of the", found):
        return f"there {'are' if is_plural(named[1]) else 'is'} no {named[1]}"
    return f"{voice.quote(optional)} is empty"


def _supplied(body: Body, arguments: list[Node]) -> tuple[str, Type]:
    if not arguments:
        kind = Type("java.util.NoSuchElementException")
        return _visible(body, kind), kind
    if arguments[0].type == "method_reference" and text_of(arguments[0]).endswith("::new"):
        return text_of(parts(arguments[0])[0]), body.resolver.qualifier(parts(arguments[0])[0])[0]
    try:
        return _thrown_type(body, lambda_parts(arguments[0])[1])
    except TooIntricateError:
        return "", UNKNOWN


def _helper(body: Body, call: Node) -> Body | None:
    """A private method that may throw, or the project's own checking method."""
    if is_check(body, call):
        return body.callee(call)
    sibling = body.sibling(call)
    text = text_of(sibling)
    may_throw = "private" in text.partition("(")[0] and re.search(
        r"throw |orElseThrow|Assert\.|NonNull\(|\bcheck", text
    )
    return body.callee(call) if may_throw else None


def _passed_on(voice: Voice, call: Node, callee: Body) -> Iterator[Site]:
    """The helper's exceptions, told of the arguments that it is given."""
    arguments = dict(zip(callee.parameters, arguments_of(call)))
    inner = Narrator(callee, prose=False)
    if callee.own.owner == voice.body.own.owner:
        inner.subject = voice.subject
    said = {name: attempt(_as_at_call, voice, argument) for name, argument in arguments.items()}
    changed = {text_of(parts(n)[0]) for n in callee.nodes if n.type in ("assignment_expression", "update_expression")}
    inner = inner.binding({name: None if name in changed else said.get(name) for name in callee.parameters})
    for node, (name, kind, reason) in _sites(inner, follow=False):
        if not name or _is_caught(name, kind, callee, node):
            continue
        if tested := re.fullmatch(r"whether .* is `(true|false)`", reason or ""):
            flag = next(arguments[key] for key, text in said.items() if text and text in tested[0])
            reason = attempt(voice.clause, flag, tested[1] == "true")
        # A guard that is about a constant argument, or cannot be told, may be one that this call never meets.
        if reason is not None and not re.search(
            r"whether |(?:^|and |or |\()(?:`(?:null|true|false|-?\d|\")|an? )", reason
        ):
            is_local = callee.resolver is voice.body.resolver
            yield (
                name if is_local else _visible(voice.body, kind) if kind.name in callee.resolver.index else "",
                kind,
                reason,
            )


def spelled(kind: Node) -> str:
    return ".".join(text_of(name) for name in walk(kind, ("annotation",)) if name.type == "type_identifier")


def _visible(body: Body, kind: Type) -> str:
    resolver = body.resolver
    found = resolver.class_named(kind.simple_name, resolver.scope_at(resolver.file.start(body.block or body.node)))
    return kind.simple_name if found and found.name == kind.name else kind.name


def _thrown_type(body: Body, value: Node) -> tuple[str, Type]:
    """No name for an exception that is passed on: what it may be is not in the code."""
    resolver, value = body.resolver, bare(body.constant(value) or value)
    if value.type == "object_creation_expression" and (written := value.child_by_field_name("type")):
        return spelled(written), resolver.type_named(written)
    kind = resolver.type_of(value)
    if value.type == "method_invocation" and kind.kind == CLASS and resolver.index.extends(kind, "java.lang.Exception"):
        return _visible(body, kind), kind
    return "", kind


def _is_caught(name: str, kind: Type, body: Body, site: Node) -> bool:
    """Where the types are unknown, any catch clause around it may catch it."""
    for parent, child in pairwise(body.path(site)):
        if parent.type in TRIES and child.type not in ("catch_clause", "finally_clause"):
            clauses = [clause for clause in parent.named_children if clause.type == "catch_clause"]
            caught = {option.rpartition(".")[2] for clause in clauses for option in caught_by(clause)}
            ancestors = {each.rpartition(".")[2] for each in (name, *body.resolver.index.supertypes(kind))}
            if caught and (caught & ancestors or "Throwable" not in ancestors):
                return True
    return False
