"""A test's subject, from its name, and what it expects, from its assertions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from limner.engine.comment.facts.body import LOOPS, TRIES, Body, arguments_of, bare, root_of, statements_of
from limner.engine.comment.facts.conventions.annotations import annotations_of
from limner.engine.comment.facts.expressions.conditions import caught_by
from limner.engine.comment.facts.expressions.voice import TooIntricateError, attempt, lambda_parts
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.phrases import ACTIONS, code, indefinite, name_words, spoken, thing
from limner.engine.english.identifiers import FUNCTION_WORDS, PLAIN_VERBS, VERBS, third_person, word_set
from limner.engine.java.syntax import name_of, parts, text_of, walk

_LONGEST_CODE = 64
_OF_ONE = {"True": "is `true`", "False": "is `false`", "Null": "is `null`", "NotNull": "is not `null`"}
_OF_TWO = {"Equals": "equals", "ArrayEquals": "equals", "NotEquals": "does not equal", "Same": "is the same object as"}
_OF_TWO |= {"NotSame": "is not the same object as", "InstanceOf": "is an instance of"}
_FLUENT = {f"is{name}": said for name, said in _OF_ONE.items()} | {
    "isEmpty": "is empty",
    "isNotEmpty": "is not empty",
    "isPresent": "is present",
    "isZero": "is zero",
    "isEqualTo": "equals {}",
    "isNotEqualTo": "does not equal {}",
    "isSameAs": "is the same object as {}",
    "isInstanceOf": "is an instance of {}",
    "hasSize": "has the size {}",
    "contains": "contains {}",
    "containsExactly": "contains exactly {}",
    "containsOnly": "contains only {}",
    "doesNotContain": "does not contain {}",
    "startsWith": "starts with {}",
    "isGreaterThan": "is greater than {}",
    "isLessThan": "is less than {}",
}
_MATCHERS = {"is": "isEqualTo", "equalTo": "isEqualTo", "instanceOf": "isInstanceOf", "containsString": "contains"}
_MATCHERS |= {"nullValue": "isNull", "notNullValue": "isNotNull", "sameInstance": "isSameAs", "hasSize": "hasSize"}
_STATUSES = {"Ok": 200, "Created": 201, "NoContent": 204, "BadRequest": 400, "Forbidden": 403, "NotFound": 404}
_LINKING = word_set("is are has have does do can cannot should must will")
_NOUNS_MORE_OFTEN = word_set("""
    attempts builds calls changes checks commits copies counts filters formats imports lists locks logs maps marks
    matches outputs processes queries records reports requests sets signals tests updates uploads visits
""")


def is_test(body: Body) -> bool:
    own = body.own
    is_old_style = own.name.startswith("test") and own.returns == "void" and not own.parameters
    return own.is_test or (is_old_style and "junit" in body.resolver.file.text)


def expectation_facts(body: Body) -> Iterator[Fact]:
    if subject := _subject(body):
        yield Fact.at(body.node, Kind.PURPOSE, subject)
    test = annotations_of(body.node).get("Test")
    for expected in test.get("expected", "expectedExceptions")[:1] if test else ():
        yield Fact.at(expected, Kind.EXPECTS, f"{indefinite(_class(expected))} is thrown")
    for node in body.nodes:
        if node.type == "expression_statement" or node.type in TRIES or node.type == "variable_declarator":
            is_conditional = any(a.type in (*LOOPS, "if_statement", "catch_clause") for a in body.path(node))
            if not is_conditional and (said := attempt(_expected, body, node)):
                yield Fact.at(node, Kind.EXPECTS, said)


def _subject(body: Body) -> str:
    name = re.sub(r"^test_?(?![a-z])|_?Test$", "", body.own.name)
    words = name_words(name)
    if not words or not words[0].isalpha():
        return ""
    if words[0] in ("should", "can", "does") and words[1:] and (words[1] in VERBS or words[1] in ("not", "be", "have")):
        return f"tests that it {spoken(words, name)}"
    if name == body.own.name and words[0] in map(third_person, ACTIONS) and words[1:]:
        return f"tests that it {spoken(words, name)}"
    finite = [at for at, word in enumerate(words) if word in _LINKING or word in PLAIN_VERBS.keys() - _NOUNS_MORE_OFTEN]
    called = {name_of(node) for node in body.nodes if node.type == "method_invocation"}
    method = max((each for each in called if name_words(each) == words[: len(name_words(each))]), key=len, default="")
    rest = words[len(name_words(method)) :]
    if method and finite and finite[0] == len(words) - len(rest):
        return f"tests that {code(method)} {spoken(rest, name)}"
    if method and (not rest or (rest[0] in ("with", "without", "on", "for", "when", "after", "from") and rest[1:])):
        return f"tests {code(method)} {spoken(rest, name)}".rstrip()
    if finite and finite[0] == 0 and words[1:] and words[0] not in _LINKING:
        return f"tests that it {spoken(words, name)}"
    topic = words[: finite[0]] if finite and finite[0] < len(words) - 1 else ()
    if thing(topic) and words[0] not in VERBS and FUNCTION_WORDS.isdisjoint(topic):
        return f"tests that {spoken(words, name)}"
    return f'tests the case "{spoken(words, name)}"'


def _class(node: Node) -> str:
    return code(text_of(node).removesuffix(".class"))


def _quoted(body: Body, node: Node) -> str:
    """A local that holds the result of a short call is spelled as that call."""
    node = bare(node)
    if node.type == "class_literal":
        return _class(node)
    if any(body.declaration(piece) and body.writes(piece) for piece in walk(node)):
        raise TooIntricateError  # which of its values is meant would not show
    value = body.constant(node)
    for piece in (value, node) if value and value.type == "method_invocation" and not body.uses(node) else (node,):
        text = code(text_of(piece))
        if len(text) <= _LONGEST_CODE and "->" not in text and "{" not in text and not body.is_secret(piece):
            return text
    raise TooIntricateError


def _expected(body: Body, node: Node) -> str:
    if node.type in TRIES:
        steps = statements_of(node.child_by_field_name("body"))
        clauses = [clause for clause in parts(node) if clause.type == "catch_clause"]
        if len(steps) < 2 or not re.match(r"(?:\w+\.)?fail\(", text_of(steps[-1])) or len(clauses) != 1:
            return ""
        call = parts(steps[0])[0] if len(steps) == 2 and steps[0].type == "expression_statement" else None
        return "" if "fail(" in text_of(clauses[0]) else _throws(body, call, code(caught_by(clauses[0])[0]))
    call = parts(node)[-1] if parts(node) else node
    if call.type != "method_invocation":
        return ""
    name, arguments = name_of(call).removeprefix("assert"), arguments_of(call)
    if name in ("Throws", "ThrowsExactly", "expectThrows") and len(arguments) > 1:
        kind, *action = [argument for argument in arguments if argument.type != "string_literal"]
        return _throws(body, _action(action[0]) if action else None, _class(kind))
    if name != name_of(call) and name in _OF_ONE and 1 <= len(arguments) <= 2:
        tested = arguments[-1] if arguments[0].type == "string_literal" or not _is_jupiter(body) else arguments[0]
        return f"{_quoted(body, tested)} {_OF_ONE[name]}"
    if name != name_of(call) and name in _OF_TWO and 2 <= len(arguments) <= 3:
        has_message = (
            len(arguments) == 3
            and not _is_jupiter(body)
            and not re.match(r"[\d.]+[dfDF]?$|.*(?:DELTA|EPS|e-)", text_of(arguments[2]))
        )
        if len(arguments) == 3 and not has_message and not _is_jupiter(body) and arguments[0].type == "string_literal":
            has_message = True
        wanted, actual = arguments[has_message:][:2]
        if actual.type.endswith("literal") and actual.type != "class_literal":
            wanted, actual = actual, wanted
        return f"{_quoted(body, actual)} {_OF_TWO[name]} {_quoted(body, wanted)}"
    return _chained(body, call)


def _is_jupiter(body: Body) -> bool:
    """JUnit 5 and TestNG take an assertion's message last, and JUnit 4 takes it first."""
    return "jupiter.api.Assertions" in body.resolver.file.text or "org.testng" in body.resolver.file.text


def _action(function: Node) -> Node | None:
    try:
        return lambda_parts(function)[1]
    except TooIntricateError:
        return None


def _throws(body: Body, call: Node | None, exception: str) -> str:
    said = attempt(_quoted, body, call) if call else None
    return f"{said} throws {indefinite(exception)}" if said else f"{indefinite(exception)} is thrown"


def _chained(body: Body, call: Node) -> str:
    chain = [call]
    while (inner := chain[0].child_by_field_name("object")) and inner.type == "method_invocation":
        chain.insert(0, inner)
    first, *rest = [link for link in chain if name_of(link) not in ("as", "describedAs")] or chain
    name, operands = name_of(first), arguments_of(first)
    if name == "assertThatThrownBy" and rest and name_of(rest[0]) == "isInstanceOf" and operands:
        return _throws(body, _action(operands[0]), _class(arguments_of(rest[0])[0]))
    if name == "verify" and len(rest) == 1 and operands and root_of(call) == first:
        times = text_of(operands[1]) if operands[1:] else ""
        never = "never " * bool(re.search(r"never\(|times\(0\)", times))
        return f"{code(name_of(rest[0]))} is {never}called on {_quoted(body, operands[0])}" * (
            not never or not arguments_of(rest[0]) or "any" in text_of(rest[0].child_by_field_name("arguments"))
        )
    if name == "perform" and (
        asked := re.match(r'\(\s*(get|post|put|delete|patch)\(("[^"]*")', text_of(parts(first)[-1]))
    ):
        status = re.search(r"status\(\)\s*\.is(\w+)\(\)", text_of(call))
        if status and status[1] in _STATUSES and not body.is_secret(first):
            return f"{asked[1].upper()} {code(asked[2][1:-1])} gets the status {_STATUSES[status[1]]}"
    if name != "assertThat" or not operands:
        return ""
    if not rest and len(operands) >= 2:  # Hamcrest
        matcher = operands[-1]
        while name_of(matcher) == "is" and arguments_of(matcher) and name_of(arguments_of(matcher)[0]) in _MATCHERS:
            matcher = arguments_of(matcher)[0]
        is_nested = any(
            a.type == "method_invocation" and not a.child_by_field_name("object") for a in arguments_of(matcher)
        )
        test, operands, rest = "" if is_nested else _MATCHERS.get(name_of(matcher), ""), operands[-2:], [matcher]
    else:
        test = name_of(rest[0]) if rest else ""
    if test not in _FLUENT or ("{}" in _FLUENT[test]) != (len(arguments_of(rest[0])) == 1):
        return ""
    return f"{_quoted(body, operands[0])} {_FLUENT[test].format(*(_quoted(body, a) for a in arguments_of(rest[0])))}"
