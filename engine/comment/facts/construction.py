"""What a constructor hands to another one, and why an empty one is there."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from limner.engine.comment.declarations import owner_of, type_text
from limner.engine.comment.facts.body import Body, arguments_of, bare, statements_of, summands
from limner.engine.comment.facts.delegation import constants_passed
from limner.engine.comment.facts.expressions.narrator import template_of
from limner.engine.comment.facts.expressions.voice import Voice, attempt
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.phrases import code, head_of, listed
from limner.engine.java.syntax import child_of_type, parts, text_of

_MOST_HANDED = 3


def construction_facts(voice: Voice) -> Iterator[Fact]:
    body = voice.body
    if _prevents_instantiation(body):
        yield Fact.at(body.node, Kind.PURPOSE, "prevents instantiation")
    call = next(iter(statements_of(body.block)), None)
    if call is None or call.type != "explicit_constructor_invocation" or not arguments_of(call):
        return
    is_super = text_of(call.child_by_field_name("constructor")) == "super"
    if is_super and body.own.name.endswith(("Exception", "Error")):
        passed = _message(voice, arguments_of(call)[0])
    else:
        passed = ((callee := body.callee(call)) and constants_passed(voice, call, callee)) or ""
    if passed:
        yield Fact.at(call, Kind.PASSES, f"with {passed}")
    elif said := _handed_on(voice, call, is_super):
        yield Fact.at(call, Kind.DELEGATES, said)


def _prevents_instantiation(body: Body) -> bool:
    others = [node for node in body.siblings if node != body.node and node.type.endswith("_declaration")]
    heads = [text_of(node).partition("(")[0].partition("{")[0] for node in others]
    is_static = bool(heads) and all("static " in head for head in heads)
    is_used = any(made.format(body.own.name) in body.resolver.file.text for made in ("new {}(", "new {}<", "{}::new"))
    is_empty = all(statement.type == "throw_statement" for statement in statements_of(body.block))
    return "private" in body.own.modifiers and is_static and is_empty and not is_used and not body.parameters


def _message(voice: Voice, argument: Node) -> str:
    pieces = summands(bare(argument))
    is_text = any(piece.type == "string_literal" for piece in pieces)
    message = attempt(template_of, voice, pieces) if is_text else None
    return f"the message {code(message)}" if message else ""


def _handed_on(voice: Voice, call: Node, is_super: bool) -> str:
    body, written = voice.body, [text_of(argument) for argument in arguments_of(call)]
    owner = owner_of(body.resolver.file, body.node)
    parent = head_of(type_text(next(iter(parts(owner and child_of_type(owner, "superclass"))), None)))
    # A superclass from another package may have this class's name.
    called = "superclass" if parent == body.own.name else code(parent)
    if is_super and parent and written == list(body.parameters):
        return f"passes {'its arguments' if written[1:] else 'its argument'} to the {called} constructor"
    if is_super and parent and len(written) <= _MOST_HANDED and all(name in body.parameters for name in written):
        return f"passes {listed([code(name) for name in written])} to the {called} constructor"
    quoted = attempt(voice.quote, call)
    return f"calls {quoted.removesuffix(';`')}`" if quoted else ""
