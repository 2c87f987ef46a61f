"""What a method returns, and when that may be null."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.declarations import Declaration, modifiers_of, parameter_nodes, type_text
from limner.engine.comment.facts.conditions import DEFERRED, Conditions
from limner.engine.comment.phrases import (
    QUESTIONS,
    asked_by,
    code,
    is_speakable,
    noun,
    participle,
    spoken,
    this,
    type_noun,
)
from limner.engine.comment.summary.sentences import words_of
from limner.engine.english.identifiers import FUNCTION_WORDS, PLAIN_VERBS, VERBS, word_set
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import name_of, parts, path_to, text_of, walk
from limner.engine.java.types import PRIMITIVES

NULLABLE = frozenset({"@Nullable", "@CheckForNull"})
_MOST_RETURNS = 40
_MOST_REASONS = 2
_LONGEST_VERDICT = 80  # characters; past this, what the name says reads better than the expression
_STATED = re.compile(r"(?:Return|Get|Retrieve|Obtain|Compute|Calculate)s? ((?:the|an?|all) .*?)(?:,| or | if |$| \()")
_ASKED = re.compile(r"(?:\w+ (?:whether(?: or not)?|if)|Returns? `true` (?:if|when)) (.*?)(?:,|;| otherwise|$| \()")
_TRANSFORMING = word_set("""
    build convert copy decode encode escape filter find format load merge normalize parse remove render resolve sort
    trim wrap compile extract generate reverse
""")
_MAY_FIND_NOTHING = {
    "java.util.Map": ("get", "remove", "put"),
    "java.util.Queue": ("poll", "peek", "pollFirst", "pollLast", "peekFirst", "peekLast"),
    "java.io.BufferedReader": ("readLine",),
    "java.lang.ref.Reference": ("get",),
}


def returned_by(node: Node, own: Declaration, summary: str, conditions: Conditions, resolver: Resolver) -> str:
    body = node.child_by_field_name("body")
    values = _values(body) if body else []
    if own.returns == "boolean":
        return _verdict(own, summary, body, values, conditions)
    nothing = "-1" if own.returns in PRIMITIVES else "null"
    misses = [value for value in values if text_of(value) == nothing]
    others = [value for value in values if text_of(value) != nothing]
    if misses and not others:
        return f"always `{nothing}`"
    text = _subject(own, summary, others)
    if body and misses and not own.name.startswith("compare"):
        reasons = list(dict.fromkeys(conditions.guard(path_to(body, value)) for value in misses[:_MOST_RETURNS]))
        if all(reasons) and len(reasons) <= _MOST_REASONS:
            return f"{text}, or `{nothing}` if {', or if '.join(filter(None, reasons))}"
        return f"{text}; may be `{nothing}`"
    if own.returns in PRIMITIVES:
        return text
    annotated = NULLABLE.intersection(own.modifiers) or "@Nullable" in text_of(node.child_by_field_name("type"))
    if misses or annotated or any(_may_be_null(value, node, conditions, resolver) for value in others[:_MOST_RETURNS]):
        return f"{text}; may be `null`"
    return text


def _values(body: Node) -> list[Node]:
    """The expressions that can be the result, looking into brackets, casts, `?:` and the arms of a switch."""
    stack = [value for node in walk(body, DEFERRED) if node.type == "return_statement" for value in parts(node)][::-1]
    values = []
    while stack:
        node = stack.pop()
        if node.type in ("parenthesized_expression", "cast_expression", "expression_statement", "yield_statement"):
            stack += parts(node)[-1:]
        elif node.type == "ternary_expression":
            stack += reversed(parts(node)[1:])
        elif node.type == "switch_expression":
            arms = [parts(arm)[-1] for arm in parts(node.child_by_field_name("body")) if parts(arm)]
            stack += [(parts(arm) or [arm])[-1] if arm.type == "block" else arm for arm in reversed(arms)]
        elif node.type != "throw_statement":
            values.append(node)
    return values


def _verdict(own: Declaration, summary: str, body: Node | None, values: list[Node], conditions: Conditions) -> str:
    spelled = [text_of(value) for value in values]
    if len(set(spelled)) == 1 and spelled[0] in ("true", "false"):
        return f"always {code(spelled[0])}"
    reason = None
    if len(values) == 1 and values[0].type in ("binary_expression", "instanceof_expression", "unary_expression"):
        reason = conditions.words(values[0])
        reason = reason if reason and len(reason) <= _LONGEST_VERDICT else None
    if not reason and (asked := _ASKED.match(summary)) and _is_balanced(asked[1]) and _has_verb(asked[1]):
        reason = asked[1]
    reason = reason or asked_by(own)
    if not reason and body and sorted(spelled) == ["false", "true"]:
        reason = conditions.guard(path_to(body, values[spelled.index("true")]))
    if not reason and len(values) == 1:
        reason = conditions.words(values[0])
        if reason and re.fullmatch(r"`[^`]*` is `true`", reason):
            return f"the value of {reason.removesuffix(' is `true`')}"
    return f"`true` if {reason}" if reason else f"the outcome of {code(own.name)}"


def _has_verb(clause: str) -> bool:
    return any(word in QUESTIONS or word in PLAIN_VERBS or word == "exists" for word in clause.split())


def _is_balanced(text: str) -> bool:
    return text.count("`") % 2 == 0 and text.count('"') % 2 == 0


def _subject(own: Declaration, summary: str, values: list[Node]) -> str:
    kinds = {value.type for value in values}
    if kinds == {"this"}:
        return f"{this(own.owner)}, for chaining"
    if (stated := _STATED.match(summary)) and _is_balanced(stated[1]):
        return stated[1]
    created = {type_text(value.child_by_field_name("type")).partition("<")[0] for value in values}
    if kinds == {"object_creation_expression"} and len(created) == 1:
        return f"a new {code(created.pop())}"
    verb, *rest = words_of(own.name) if is_speakable(own.name) else ("",)
    named = spoken(rest) if rest and rest[0] not in FUNCTION_WORDS else type_noun(own.returns)
    if verb in ("get", "compute", "calculate", "to", "as"):
        return f"the {named}"
    if verb in ("create", "new", "make"):
        return f"the new {named}"
    if verb == "count":
        return f"the number of {named}" if rest and rest[0] not in FUNCTION_WORDS else "the count"
    if own.returns == "int" and (verb in ("compare", "index") or own.name == "lastIndexOf"):
        return "the result of the comparison" if verb == "compare" else "the index"
    if verb == "read":
        return f"the {type_noun(own.returns)} that was read"
    if verb in _TRANSFORMING and (own.returns not in PRIMITIVES or verb in ("parse", "convert", "decode")):
        return f"the {participle(verb)} {type_noun(own.returns)}"
    names = {text_of(value).removeprefix("this.") for value in values}
    if len(names) == 1 and (name := names.pop()).isidentifier() and len(name) > 3:
        return f"the {noun(name)}"
    if verb and verb not in VERBS | FUNCTION_WORDS and not own.parameters:
        return f"the {noun(own.name)}"
    return f"the resulting {type_noun(own.returns)}"


def _may_be_null(value: Node, method: Node, conditions: Conditions, resolver: Resolver) -> bool:
    name = text_of(value).removeprefix("this.")
    if name.isidentifier():
        if re.search(rf"\b{re.escape(name)}\s*[!=]=\s*null|NonNull\({re.escape(name)}\b", text_of(method)):
            return False  # the method has dealt with that case
        if name not in conditions.initial:
            return _is_declared_nullable(name, method)
        if conditions.initial[name].type == "null_literal":
            return True
        value = conditions.constant.get(name, value)
    if value.type != "method_invocation":
        return False
    if name_of(value) == "orElse":
        return text_of(value.child_by_field_name("arguments")) == "(null)"
    receiver = value.child_by_field_name("object")
    owners = [owner for owner, methods in _MAY_FIND_NOTHING.items() if name_of(value) in methods]
    return any(resolver.index.extends(resolver.type_of(receiver), owner) for owner in owners)


def _is_declared_nullable(name: str, method: Node) -> bool:
    """Of a parameter or a field."""
    for written, parameter in parameter_nodes(method):
        if parameter.name == name:
            return bool(NULLABLE.intersection(modifiers_of(written)))
    return any(
        name_of(declarator) == name and NULLABLE.intersection(modifiers_of(field))
        for field in parts(method.parent)
        if field.type == "field_declaration"
        for declarator in field.children_by_field_name("declarator")
    )
