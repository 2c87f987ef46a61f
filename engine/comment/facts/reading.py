"""Every fact about one declaration."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from limner.engine.comment.facts.body import Body, arguments_of, bare, statements_of, summands
from limner.engine.comment.facts.conventions.annotations import annotation_facts, names_a_view, view_named
from limner.engine.comment.facts.conventions.expectations import expectation_facts, is_test
from limner.engine.comment.facts.conventions.queries import query_facts
from limner.engine.comment.facts.conventions.roles import role_facts
from limner.engine.comment.facts.delegation import delegation_facts, sole_call
from limner.engine.comment.facts.effects import Effects
from limner.engine.comment.facts.expressions.narrator import Narrator, template_of
from limner.engine.comment.facts.expressions.voice import Voice, attempt
from limner.engine.comment.facts.fact import Fact, Facts, Kind
from limner.engine.comment.facts.failures import failure_facts
from limner.engine.comment.facts.results import result_facts
from limner.engine.comment.phrases import code
from limner.engine.java.syntax import text_of


def facts_of(body: Body) -> Facts:
    voice = Narrator(body, prose=True)
    found = list(annotation_facts(voice))
    if body.own.family == "type":
        return Facts((*found, *role_facts(body)))
    if body.block is None:
        found += (derived := list(query_facts(body)))
        return Facts(tuple(found), whole=bool(derived))
    if body.node.has_error:
        return Facts(tuple(found))
    if is_test(body):
        return Facts((*found, *expectation_facts(body)))
    found += failure_facts(Narrator(body, prose=False))
    effects = Effects(voice)
    found += effects.facts
    if names_a_view(body):
        results = result_facts(voice, partial(view_named, voice))
        is_told = any(fact.kind == Kind.RETURNS for fact in results)
        found += results if is_told else [Fact.at(body.block, Kind.RETURNS, "the view to show")]
    else:
        found += result_facts(voice)
    found += delegation_facts(voice)
    return Facts((*found, *_construction(voice)), effects.whole)


def _construction(voice: Voice) -> Iterator[Fact]:
    body = voice.body
    if body.own.kind != "constructor":
        return
    others = [node for node in body.siblings if node != body.node and node.type.endswith("_declaration")]
    heads = [text_of(node).partition("(")[0].partition("{")[0] for node in others]
    is_static = (
        bool(heads)
        and all("static " in head for head in heads)
        and f"new {body.own.name}" not in body.resolver.file.text
    )
    is_empty = all(statement.type == "throw_statement" for statement in statements_of(body.block))
    if "private" in body.own.modifiers and is_static and is_empty and not body.parameters:
        yield Fact.at(body.node, Kind.PURPOSE, "prevents instantiation")
    call = sole_call(body)
    arguments = arguments_of(call) if call and text_of(call).startswith("super") else []
    if call and arguments and body.own.name.endswith(("Exception", "Error")):
        pieces = summands(bare(arguments[0]))
        is_text = any(piece.type == "string_literal" for piece in pieces)
        if is_text and (message := attempt(template_of, voice, pieces)):
            yield Fact.at(call, Kind.PASSES, f"with the message {code(message)}")
