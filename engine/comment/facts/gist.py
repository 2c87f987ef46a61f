"""One telling thing about a body, for where the other facts leave a comment with no more than the name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.comment.facts.body import DEFERRED, Body, arguments_of, bare, created, statements_of
from limner.engine.comment.facts.collaborators import main_calls
from limner.engine.comment.facts.expressions.voice import Voice, attempt
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.facts.holdings import about_accessor, about_constructor
from limner.engine.comment.facts.results import values_of
from limner.engine.comment.phrases import code, head_of, indefinite, listed
from limner.engine.java.syntax import name_of, parts, text_of, walk

_MOST_CHOICES = 4
_LONGEST_CONDITION = 90
_CONSTANT = re.compile(r'null|-?\d[\w.]*|"[^"\\]{0,30}"|(?:\w+\.)*[A-Z][A-Z_\d]+')
_SETTINGS = dict.fromkeys(
    ("System.getProperty", "Boolean.getBoolean", "Integer.getInteger", "Long.getLong"), "system property"
) | {"System.getenv": "environment variable"}


def gist_facts(voice: Voice) -> Iterator[Fact]:
    """`voice` should not speak in prose."""
    body = voice.body
    if body.own.kind == "constructor":
        said = about_constructor(voice) or _only_call(voice) or _work(voice)
    else:
        said = about_accessor(body) or _choice(body) or _setting(voice) or _only_condition(voice)
        said = said or _expression(voice) or _work(voice)
    if said:
        yield Fact.at(body.node, Kind.MANNER, said, None)


def work_facts(voice: Voice) -> Iterator[Fact]:
    """The gist of a test, whose loops and settings are only its scaffolding."""
    asserted = [
        piece for node in voice.body.nodes if name_of(node).startswith("assert") for piece in walk(node, DEFERRED)
    ]
    if calls := main_calls(voice, among=asserted) or main_calls(voice):
        yield Fact.at(voice.body.node, Kind.MANNER, f"uses {calls}", None)


def member_gist(voice: Voice) -> str:
    """A verb phrase about a method, for a reader who sees only its name."""
    body = voice.body
    statements = statements_of(body.block)
    if body.block is None or body.node.has_error:
        return ""
    if not parts(body.block):
        return "does nothing"
    if len(statements) == 1 and (inner := next(iter(parts(statements[0])), None)):
        if statements[0].type == "throw_statement" and created(inner):
            return f"always throws {indefinite(code(created(inner)))}"
        quoted = attempt(voice.binding(dict.fromkeys(body.parameters)).quote, inner)
        if statements[0].type == "return_statement" and quoted:
            return f"returns {quoted}"
    calls = main_calls(voice, by_type=True)
    return _choice(body) or (calls and f"uses {calls}")


def _choice(body: Body) -> str:
    values = values_of(body)
    texts = list(dict.fromkeys(map(text_of, values)))
    if len(texts) < 2 or not all(map(_CONSTANT.fullmatch, texts)) or any(map(body.is_secret, values)):
        return ""
    if not body.declared.keys().isdisjoint(texts):
        return ""
    if len(texts) > _MOST_CHOICES:
        return f"returns one of several constants, such as {listed([code(text) for text in texts[:2]], 'or')}"
    return f"returns {listed([code(text) for text in texts], 'or')}"


def _setting(voice: Voice) -> str:
    for call in (node for node in voice.body.nodes if node.type == "method_invocation" and arguments_of(node)):
        kind = _SETTINGS.get(f"{text_of(call.child_by_field_name('object'))}.{name_of(call)}")
        if kind and (key := attempt(voice.quote, arguments_of(call)[0])):
            is_literal = arguments_of(call)[0].type == "string_literal"
            return f"reads the {kind} {key}" if is_literal else f"reads the {kind} named by {key}"
    return ""


def _only_condition(voice: Voice) -> str:
    """A command that is one `if`."""
    statements = parts(voice.body.block)
    if [statement.type for statement in statements] != ["if_statement"] or len(parts(statements[0])) != 2:
        return ""
    clause = attempt(voice.clause, parts(statements[0])[0])
    return f"acts only if {clause}" if clause and len(clause) <= _LONGEST_CONDITION else ""


def _expression(voice: Voice) -> str:
    """A body that is one `return`, unless that only names a value."""
    statements = statements_of(voice.body.block)
    if [statement.type for statement in statements] != ["return_statement"] or not parts(statements[0]):
        return ""
    value = parts(statements[0])[0]
    is_made = created(value) == head_of(voice.body.own.returns)
    is_bare = bool(re.fullmatch(r"[\w.]+", text_of(bare(value))))
    is_bare = is_bare or (is_made and list(map(text_of, arguments_of(value))) == list(voice.body.parameters))
    quoted = None if is_bare else attempt(voice.quote, value)
    return f"returns {quoted}" if quoted else ""


def _only_call(voice: Voice) -> str:
    actions = [parts(step)[0] for step in statements_of(voice.body.block) if step.type == "expression_statement"]
    calls = main_calls(voice)
    return f"calls {calls}" if any(code(text_of(action)) == calls for action in actions) else ""


def _work(voice: Voice) -> str:
    loops = [statement for statement in statements_of(voice.body.block) if statement.type == "enhanced_for_statement"]
    source = loops[0].child_by_field_name("value") if len(loops) == 1 else None
    whole, calls = source and attempt(voice.quote, source), main_calls(voice)
    if whole and calls and whole.strip("`").partition("(")[0] not in calls.replace(whole[:-1] + ".", ""):
        return f"iterates over {whole} and uses {calls}"
    return f"uses {calls}" if calls else f"iterates over {whole}" if whole else ""
