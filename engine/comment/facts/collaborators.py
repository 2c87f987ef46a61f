"""The few calls that do the most of a body's work."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from limner.engine.comment.facts.body import Body, arguments_of, bare, created, is_logging
from limner.engine.comment.facts.expressions.voice import Voice, attempt
from limner.engine.comment.facts.failures import is_check
from limner.engine.comment.phrases import code, head_of, listed
from limner.engine.java.syntax import name_of, parts, text_of

_MOST_NAMED = 3
_MOST_READ = 60  # calls
_LONGEST = 80  # characters of the list
_ASIDES = frozenset({"throw_statement", "catch_clause", "finally_clause", "assert_statement"})
_ROUTINE = re.compile(
    r"append|asList|charAt|close|equals\w*|format|getClass|hasNext|hashCode|isEmpty|iterator|length|next|of|print\w*"
    r"|size|stream|substring|toString|trim|valueOf|(?:un)?lock|(?:new|as)?[bB]uilder|self|fail|trace|debug|info|warn|error"
    r"|entrySet|keySet|values|getKey|getValue|(?:int|long|double|boolean)Value|log(?:[A-Z]\w*)?|forEach|assert\w*|mock|when|verify"
)
_READING = re.compile(r"(?:get|is|has)(?![a-z])")
_WEIGHTS = {"expression_statement": 4, "variable_declarator": 3, "assignment_expression": 3}
_LOCAL_DETAIL = frozenset({"map", "queue", "list", "collection", "optional", "text"})


def main_calls(voice: Voice, by_type: bool = False, among: Sequence[Node] = ()) -> str:
    """ "`queue.poll` and `dispatch`"; empty if there are none. With `by_type` the reader cannot see the parameters."""
    body = voice.body
    calls = [node for node in among or body.nodes if node.type in ("method_invocation", "object_creation_expression")]
    weights: dict[str, tuple[int, Node]] = {}
    for call in calls[:_MOST_READ]:
        if (name := _named(body, call, by_type)) and (weight := _weight(body, call)) > weights.get(name, (0,))[0]:
            weights[name] = weight, call
    best = sorted(weights, key=lambda name: -weights[name][0])[:_MOST_NAMED]
    best = [name for name in best if weights[name][0] > 1] or best
    if len(best) == 1 and not by_type and (quoted := attempt(voice.quote, weights[best[0]][1])):
        return quoted
    while len(listed(best)) > _LONGEST:
        best.pop()
    return listed(sorted(best, key=lambda name: weights[name][1].end_byte))


def _named(body: Body, call: Node, by_type: bool) -> str:
    """A local's type stands for the local, which the reader cannot see."""
    if made := created(call):
        is_plain = body.family(call) or made in ("Object", head_of(body.own.returns))
        return "" if is_plain else f"a new {code(made)}"
    name, receiver = name_of(call), call.child_by_field_name("object")
    whom = text_of(receiver).removeprefix("this.")
    if _ROUTINE.fullmatch(name) or is_logging(call) or is_check(body, call) or re.search(r"(?i)log(?:ger)?$", whom):
        return ""
    if whom in ("Collectors", "Assert", "Assertions", "Mockito") or (whom == "super" and name == body.own.name):
        return ""
    if receiver is None or whom == "this":
        return code(name) if name != body.own.name else ""
    if not re.fullmatch(r"[\w.]+", whom) or body.family(receiver) == "string":
        return ""
    first = whom.partition(".")[0]
    if not body.field_of(receiver) and (first in body.declared or (first in body.parameters and by_type)):
        kind = body.parameters[first].type if first in body.parameters else body.declared_type(receiver)
        is_named = whom == first and len(head_of(kind)) > 1 and body.family(receiver) not in _LOCAL_DETAIL
        whom = head_of(kind) if is_named else ""
    return code(f"{whom}.{name}") if whom else ""


def _weight(body: Body, call: Node) -> int:
    """What gives the result counts most, then a statement, then a step on the way. A getter counts least."""
    path = body.path(call)[:-1]
    failing = (node for node in path[1:] if node.type == "block" and parts(node)[-1].type == "throw_statement")
    if any(failing) or not _ASIDES.isdisjoint(node.type for node in path):
        return 0
    outer = next((node for node in reversed(path) if bare(node) != call and not _is_chained_to(node, call)), call)
    if any(node.type == "method_invocation" and is_logging(node) for node in path):
        return 0
    if outer.type == "return_statement":
        return 5
    if _READING.match(name_of(call)) and not arguments_of(call):
        return 1
    is_setting = name_of(call).startswith(("set", "get"))
    return _WEIGHTS.get(outer.type, 2) - is_setting


def _is_chained_to(node: Node, call: Node) -> bool:
    return node.type == "method_invocation" and node.start_byte == call.start_byte
