"""A body that leaves its work to one other method: what it passes, and what that method's author wrote."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from limner.engine.comment.declarations import portable_summary
from limner.engine.comment.facts.actions import plain_value
from limner.engine.comment.facts.body import Body, arguments_of, bare, statements_of
from limner.engine.comment.facts.expressions.voice import Voice, attempt
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.facts.failures import is_check
from limner.engine.comment.phrases import are_words, code, listed, name_words
from limner.engine.comment.sentences import is_english, join, leading_clauses, stems_of, tokens_of
from limner.engine.english.identifiers import PLAIN_VERBS
from limner.engine.java.secrets import code_holds_secret
from limner.engine.java.syntax import name_of, parts, text_of, walk

_MOST_CONSTANTS = 3
_WHOLE_SENTENCE = re.compile(r"The (?:(?!that|which|when|if )\S+ )*?(?:is|are|must|will|can|should|has|holds) ")


def _sole_call(body: Body) -> Node | None:
    statements = [s for s in statements_of(body.block) if not (parts(s) and is_check(body, parts(s)[0]))]
    if len(statements) == 2 and text_of(statements[1]) == "return this;":
        statements.pop()
    if len(statements) != 1:
        return None
    inner = parts(statements[0]) if statements[0].type in ("return_statement", "expression_statement") else []
    return bare(inner[0]) if inner and bare(inner[0]).type == "method_invocation" else None


def delegation_facts(voice: Voice) -> Iterator[Fact]:
    body, call = voice.body, _sole_call(voice.body)
    if call is None:
        yield from _accessed(body)
        return
    receiver = text_of(call.child_by_field_name("object")).removeprefix("this.")
    is_namesake = name_of(call) == body.own.name
    callee = body.callee(call)
    is_overload = is_namesake and receiver in ("", "this")
    target = code(f"{receiver}.{name_of(call)}".removeprefix("this.").lstrip("."))
    passes_on = [text_of(argument) for argument in arguments_of(call)] == list(body.parameters)
    if callee and is_namesake and (constants := constants_passed(voice, call, callee)):
        yield Fact.at(call, Kind.PASSES, f"with {constants}")
    summary = _summary_of(callee, body, call) if callee else ""
    if summary and is_namesake:
        yield Fact.at(call, Kind.INHERITS, summary)
    if is_overload:
        yield Fact.at(call, Kind.DELEGATES, "delegates to another overload")
    elif (
        (is_namesake or (callee and (passes_on or summary)))
        and all(name.isidentifier() for name in target.strip("`").split("."))
        and not body.family(call.child_by_field_name("object"))
    ):
        is_predicate = summary.partition(" ")[0].lower() in PLAIN_VERBS and not is_namesake
        is_predicate = is_predicate and not (receiver and re.search(r"\bthis\b", summary))  # its "this" is another
        told = f", which {summary[0].lower()}{summary[1:]}" if is_predicate else ""
        yield Fact.at(call, Kind.DELEGATES, f"delegates to {target}{told}")


def _accessed(body: Body) -> Iterator[Fact]:
    """A plain getter or setter, in the words of its field's comment."""
    statements = statements_of(body.block)
    action = parts(statements[0])[0] if len(statements) == 1 and parts(statements[0]) else None
    if action is None or body.own.kind != "method":
        return
    is_setter = action.type == "assignment_expression" and text_of(action).partition(" = ")[2] in body.parameters
    is_getter = statements[0].type == "return_statement" and not body.parameters
    declarator = (
        body.field(body.field_of(parts(action)[0] if is_setter else action)) if is_setter or is_getter else None
    )
    described = portable_summary(declarator.parent) if declarator and declarator.parent else ""
    if described.startswith(("The ", "Whether ")) and not _WHOLE_SENTENCE.match(described):
        yield Fact.at(
            action, Kind.INHERITS, f"{'Sets' if is_setter else 'Returns'} {described[0].lower()}{described[1:]}"
        )


def constants_passed(voice: Voice, call: Node, callee: Body) -> str:
    """The arguments that do not come from the caller, each with the parameter that takes it."""
    arguments, found = arguments_of(call), []
    if len(arguments) != len(callee.parameters):
        return ""
    for argument, parameter in zip(arguments, callee.own.parameters):
        if not any(text_of(node) in voice.body.parameters for node in walk(argument) if node.type == "identifier"):
            said = plain_value(voice, argument) or attempt(voice.quote, argument)
            is_secret = voice.body.is_secret(argument) or _is_credential(argument, parameter.name)
            is_namesake = text_of(argument).removeprefix("this.") == parameter.name
            if said and not is_secret and not is_namesake and _is_telling(parameter.name):
                found.append(f"{said} as {code(parameter.name)}")
    return listed(found) if len(found) <= _MOST_CONSTANTS else ""


def _is_telling(parameter: str) -> bool:
    """The reader does not see the callee, so "as `t`" would explain nothing."""
    words = name_words(parameter)
    return len(parameter) > 3 and any(are_words([word]) and not word.isdigit() for word in words if word != "arg")


def _is_credential(argument: Node, parameter: str) -> bool:
    return code_holds_secret(f"{parameter} = {text_of(argument)};")


def _summary_of(callee: Body, body: Body, call: Node) -> str:
    """Up to the first clause that speaks of what only the callee has."""
    sentence = portable_summary(callee.node)
    if not is_english(sentence):
        return ""
    own, theirs = body.own, callee.own
    passed = {text_of(argument) for argument in arguments_of(call)}
    absent = [p for p in theirs.parameters if p.name not in passed and p not in own.parameters]
    foreign = stems_of(text for p in absent for text in (p.name, p.type))
    if theirs.owner != own.owner:
        foreign |= stems_of([theirs.owner])
    if own.returns == "void" != theirs.returns:
        foreign |= stems_of(["returns"])
    foreign -= stems_of([own.name, own.owner, *(text for p in own.parameters for text in (p.name, p.type))])
    tokens = tokens_of(sentence)
    fault = next((place for place, token in enumerate(tokens) if stems_of([token]) & foreign), None)
    return join(tokens if fault is None else leading_clauses(tokens, fault))
