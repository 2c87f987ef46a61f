"""What a method returns, and when that may be null."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.declarations import Declaration, modifiers_of, parameter_nodes
from limner.engine.comment.facts.body import LOOPS, Body, created
from limner.engine.comment.facts.expressions.voice import is_opaque
from limner.engine.comment.facts.fact import Facts, Kind
from limner.engine.comment.facts.results import values_of
from limner.engine.comment.name_sentence import (
    asked_by,
    is_flag_reader,
    plain_summary,
    property_of,
    result_named,
    verb_and_rest,
)
from limner.engine.comment.phrases import (
    code,
    head_of,
    is_plural,
    is_surely_thing,
    name_words,
    participle,
    spoken,
    thing,
    thing_named,
    this,
    type_noun,
)
from limner.engine.comment.summary.wording import result_phrase
from limner.engine.english.identifiers import word_set
from limner.engine.java.syntax import name_of, text_of
from limner.engine.java.types import PRIMITIVES

NULLABLE = frozenset({"@Nullable", "@CheckForNull"})
_MOST_RETURNS = 40
_PAST = {"is": "was", "are": "were", "has": "had"}
_HANDS_OVER = re.compile("(?:get|as|to)[A-Z]")
_STATED = re.compile(r"(?:Return|Get|Retrieve|Obtain)s? ((?:the|an?|all) [^,;(]*?)(?:,|;| if |$| \()")
_ASKED = re.compile(
    r"(?:(?:Return|Get|Check|Test|Determine|Indicate|Tell)s? (?:whether(?: or not)?|if)|Returns? `true` if)"
    r" (.*?)(?:,|;| otherwise|$| \()"
)
_TRANSFORMING = word_set("""
    convert decode encode escape filter format load merge normalize parse render resolve sort trim compile extract
    generate reverse
""")
_MAY_FIND_NOTHING = {
    "java.util.Map": ("get", "remove", "put"),
    "java.util.Queue": ("poll", "peek", "pollFirst", "pollLast", "peekFirst", "peekLast"),
    "java.io.BufferedReader": ("readLine",),
    "java.lang.ref.Reference": ("get",),
}


def returned_by(body: Body, facts: Facts, summary: str) -> str:
    own, values = body.own, values_of(body)
    returned = [fact.text for fact in facts.of(Kind.RETURNS, Kind.RETURNS_INSTEAD)]
    if returned in (["`true`"], ["`false`"], ["`null`"], ["`-1`"]) and facts.of(Kind.RETURNS):
        return f"always {returned[0]}"
    if not values and any(fact.condition == "" for fact in facts.of(Kind.THROWS)):
        return "nothing, as it always throws"
    if own.returns == "boolean" or facts.of(Kind.TRUE_IF):
        return _verdict(own, facts, summary)
    if values and all(value.type == "this" for value in values):
        return this(own.owner) + ", for chaining" * (own.returns != "Object" and not _HANDS_OVER.match(own.name))
    if own.name.startswith("compare") and own.returns == "int" and len(values) != 1:
        return "the result of the comparison"
    named = _named(body, summary, values)
    # A field's name may be only a part of the method's: "the base" for `getBasePane`.
    is_part = len(returned) == 1 and f"the {result_named(own)} ".startswith(f"{returned[0]} ")
    text = named if is_part else result_phrase(facts, named)
    if own.returns in PRIMITIVES or "`null`" in text:
        return text
    annotated = NULLABLE.intersection(own.modifiers) or "@Nullable" in text_of(body.node.child_by_field_name("type"))
    is_nullable = annotated or any(_may_be_null(body, value) for value in values[:_MOST_RETURNS])
    return f"{text}; may be `null`" if is_nullable else text


def _verdict(own: Declaration, facts: Facts, summary: str) -> str:
    reason = next((fact.text for fact in facts.of(Kind.TRUE_IF)), "")
    if facts.of(Kind.CHANGES) and not reason.endswith(" afterwards"):  # the condition was tested before the change
        reason = re.sub(r"(`[^`]*`)| (is|are|has) ", lambda verb: verb[1] or f" {_PAST[verb[2]]} ", reason)
    flag = re.fullmatch(r"(`[^`]*`) is `true`", reason)
    if not reason or flag or is_opaque(reason):
        asked = _ASKED.match(summary)
        reason = (asked[1] if asked and _is_balanced(asked[1]) else asked_by(own)) or ("" if flag else reason)
    if reason.startswith("that changed"):
        reason = "the call" + reason.removeprefix("that")
    if not reason and not flag and is_flag_reader(own):
        return f"the {code(property_of(own.name))} flag"
    if flag and not reason:
        return f"the {'result' if is_opaque(flag[1]) else 'value'} of {flag[1]}"
    return f"`true` if {reason}" if reason else "the result"


def _is_balanced(text: str) -> bool:
    return text.count("`") % 2 == 0 and text.count('"') % 2 == 0


def _named(body: Body, summary: str, values: list[Node]) -> str:
    """The result as the summary, the name or the returned variable calls it."""
    own = body.own
    if (
        (stated := _STATED.match(summary))
        and summary != plain_summary(own)
        and _is_balanced(stated[1])
        and not stated[1].startswith(("a `", "an `"))
        and not (stated[1].startswith("a new ") and ", or " in summary)  # at times it is not new
    ):
        return stated[1]
    verb, rest = verb_and_rest(own)
    first, kind = (name_words(own.name) or ("",))[0], type_noun(own.returns)
    made = {created(value) for value in values if value.type != "null_literal"}
    if len(made) == 1 and all(made):
        return f"a new {code(made.pop())}"
    if said := result_named(own):
        return f"the {said}"
    if verb == "count":
        return f"the number of {spoken(rest)}" if thing(rest) and is_plural(rest[-1]) else "the count"
    if own.returns == "int" and (first in ("compare", "index") or own.name == "lastIndexOf"):
        return "the result of the comparison" if first == "compare" else "the index"
    is_parsed = verb in ("parse", "convert", "decode") and (not rest or rest[-1] == own.returns)
    if verb in _TRANSFORMING and (is_parsed or kind not in ("value", *PRIMITIVES)):
        return f"the {participle(verb)} {kind}"
    names = {text_of(value).removeprefix("this.") for value in values if value.type != "null_literal"}
    if (
        len(names) == 1
        and (name := names.pop()).isidentifier()
        and len(name) > 3
        and thing_named(name) not in ("", "result")
    ):
        # A variable that only repeats its type's name may spell a brand, which is no prose.
        words = name_words(name)
        is_brand = words[1:] and words == name_words(own.returns) and not is_surely_thing(words)
        return f"the {code(head_of(own.returns)) if is_brand else thing_named(name)}"
    if re.match("get[^a-z]", own.name) and not own.parameters:
        return f"the {code(property_of(own.name))} property"
    return "the result" if kind in ("value", "result") else f"the resulting {kind}"


def _may_be_null(body: Body, value: Node) -> bool:
    name = text_of(value).removeprefix("this.")
    if name.isidentifier() and value.type != "null_literal":
        if re.search(rf"\b{re.escape(name)}\s*[!=]=\s*null|NonNull\({re.escape(name)}\b", text_of(body.node)):
            return False  # the method has dealt with that case
        if (initial := body.initial(value)) is None:
            return _is_declared_nullable(body, name)
        # A local that starts as `null` has often been assigned on every path by the time it is returned.
        if initial.type == "null_literal":
            return all(_may_be_skipped(body, write) for write in body.writes(value))
        value = body.constant(value) or value
    if value.type != "method_invocation":
        return value.type == "null_literal"
    if name_of(value) == "orElse":
        return text_of(value.child_by_field_name("arguments")) == "(null)"
    resolver, receiver = body.resolver, value.child_by_field_name("object")
    owners = [owner for owner, methods in _MAY_FIND_NOTHING.items() if name_of(value) in methods]
    return any(resolver.index.extends(resolver.type_of(receiver), owner) for owner in owners)


def _may_be_skipped(body: Body, write: Node) -> bool:
    path = body.path(write)
    for branch in (node for node in path if node.type == "if_statement"):
        last: Node | None = branch
        while last and last.type == "if_statement":
            last = last.child_by_field_name("alternative")
        if last is None:
            return True
    return any(node.type in LOOPS for node in path)


def _is_declared_nullable(body: Body, name: str) -> bool:
    """Of a parameter or a field."""
    written = next((node for node, parameter in parameter_nodes(body.node) if parameter.name == name), None)
    declarator = body.field(name)
    written = written or (declarator and declarator.parent)
    return bool(written and NULLABLE.intersection(modifiers_of(written)))
