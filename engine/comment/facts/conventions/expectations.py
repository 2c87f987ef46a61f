"""What a test expects, from its assertions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from limner.engine.comment.facts.body import (
    LOOPS,
    TRIES,
    Body,
    arguments_of,
    bare,
    is_logging,
    is_member_name,
    root_of,
    statements_of,
)
from limner.engine.comment.facts.conventions.annotations import annotations_of
from limner.engine.comment.facts.conventions.subjects import subject_of
from limner.engine.comment.facts.expressions.conditions import caught_by
from limner.engine.comment.facts.expressions.voice import TooIntricateError, attempt, lambda_parts
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.phrases import code, indefinite, listed
from limner.engine.comment.sentences import stems_of
from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.java.secrets import code_holds_secret
from limner.engine.java.syntax import name_of, parts, text_of, walk

_LONGEST_CODE = 80
_MOST_VALUES = 4
_LITERALS = ("true", "false", "null_literal")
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
_CHECKING = re.compile(r"_?(?:assert|check|verify|validate|expect|ensure|test|(?:do|run)Test)(?![a-z])")
_JUDGING = re.compile(r"(?:is|has|contains|doesNot|startsWith|endsWith|matches)(?![a-z])")
# Calls that prepare or end a test, and so do not say what it is about.
_INCIDENTAL = re.compile(
    r"(?:when|given|do(?:Return|Throw|Answer|Nothing)|then\w*|will\w*|fail|assume\w+|sleep|print\w*|close|stop|shut\w+|release|join"
    r"|await|sync\w*"
    r"|debug|info|warn)"
)
_ASSERTING = re.compile(
    rf"\b(?:assert(?:That|{'|'.join([*_OF_ONE, *_OF_TWO])})|then|verify(?:NoMore\w+|Zero\w+|NoInteractions)?)\("
)
_BRANCHING = (*LOOPS, "if_statement", "switch_expression", "catch_clause", "finally_clause")


def expectation_facts(body: Body) -> Iterator[Fact]:
    if subject := subject_of(body):
        yield Fact.at(body.node, Kind.PURPOSE, subject)
    test = annotations_of(body.node).get("Test")
    thrown = test.get("expected", "expectedExceptions")[:1] if test else []
    found = [Fact.at(expected, Kind.EXPECTS, _throws(body, None, expected)) for expected in thrown]
    yield from [*found, *_assertions(body)] or _exercised(body)


def asserted_facts(body: Body) -> Iterator[Fact]:
    """Of a method that is there to assert something for the tests."""
    if body.own.returns == "void" and _CHECKING.match(body.own.name):
        yield from _assertions(body)


def _always_run(body: Body) -> Iterator[Node]:
    for node in takewhile(lambda node: node.type != "return_statement", body.nodes):
        is_step = node.type in ("expression_statement", "variable_declarator", *TRIES)
        if is_step and not any(above.type in _BRANCHING for above in body.path(node)):
            yield node


def _assertions(body: Body) -> Iterator[Fact]:
    for node in _always_run(body):
        if not _may_be_cut_short(body, node) and (said := attempt(_expected, body, node)):
            yield Fact.at(node, Kind.EXPECTS, said)


def _may_be_cut_short(body: Body, node: Node) -> bool:
    """Inside a `try` with an empty `catch`, the exception may be what the test expects."""
    tries = [above for above in body.path(node) if above.type in TRIES and above != node]
    clauses = [clause for above in tries for clause in parts(above) if clause.type == "catch_clause"]
    return any(not parts(clause.child_by_field_name("body")) for clause in clauses)


def _exercised(body: Body) -> Iterator[Fact]:
    """The calls that do the work of a test which asserts nothing itself. Any other call may only be set-up."""
    steps = [parts(node)[-1] for node in body.nodes if node.type == "expression_statement" and parts(node)]
    calls = [
        step
        for step in steps
        if step.type == "method_invocation" and not is_logging(step) and not _INCIDENTAL.fullmatch(name_of(step))
    ]
    sure, named = set(_always_run(body)), stems_of([body.own.name]) - stems_of(["test", *FUNCTION_WORDS])
    for call in calls:
        name = name_of(call)
        is_last = call == calls[-1] and (len(calls) == 1 or stems_of([name]) & named)
        is_telling = (is_last or _CHECKING.match(name)) and not _ASSERTING.search(text_of(call))
        if is_telling and call.parent in sure and (said := attempt(_quoted, body, call, is_judged=False)):
            yield Fact.at(call, Kind.CALLS, f"calls {said}")


def _class(node: Node) -> str:
    if node.type != "class_literal":
        raise TooIntricateError
    return code(text_of(node).removesuffix(".class"))


def _quoted(body: Body, node: Node, expand: bool = True, is_judged: bool = True) -> str:
    """A local that holds the result of a short call is spelled as that call. A long call loses its arguments."""
    node = bare(node)
    if node.type == "class_literal":
        return _class(node)
    if expand and body.declaration(node) and body.writes(node):
        node = _last_value(body, node)
    if _is_reassigned(body, node):
        raise TooIntricateError
    value = body.constant(node)
    is_result = expand and value and value.type == "method_invocation" and name_of(value) not in ("mock", "spy")
    is_result = is_result and not any(other.end_byte < node.start_byte for other in body.mentions(node))
    for piece in (value, node) if value and is_result else (node,):
        if _fits(text := code(text_of(piece))) and not body.is_secret(piece):
            return text
    head = text_of(node).removesuffix(text_of(node.child_by_field_name("arguments")))
    is_elidable = node.type == "method_invocation" and arguments_of(node) and _fits(head) and '"' not in head
    if is_elidable and not (is_judged and _is_called_otherwise(body, node)):
        return code(f"{head}(...)")
    raise TooIntricateError


def _is_called_otherwise(body: Body, call: Node) -> bool:
    """Without its arguments, what is expected of this call would seem to hold for the others too."""
    others = (node for node in walk(body.node) if node.type == call.type and name_of(node) == name_of(call))
    receiver = text_of(call.child_by_field_name("object"))
    return any(
        text_of(other.child_by_field_name("object")) == receiver and text_of(other).split() != text_of(call).split()
        for other in others
    )


def _is_reassigned(body: Body, node: Node) -> bool:
    """Whether the code names a local that holds several values in turn, so that a reader cannot tell which is meant."""
    for local in (piece for piece in walk(node) if body.declaration(piece) and not is_member_name(piece)):
        initial = body.initial(local)
        if len(body.writes(local)) + bool(initial and initial.type != "null_literal") > 1:
            return True
    return False


def _last_value(body: Body, local: Node) -> Node:
    """The call whose result the statement before has put into a local that is used again and again."""
    statement = next((node for node in reversed(body.path(local)) if node.type == "expression_statement"), None)
    siblings = parts(statement.parent) if statement else []
    before = siblings[siblings.index(statement) - 1] if statement and statement != siblings[0] else None
    writes = [write for write in body.writes(local) if write.parent == before]
    value = writes[0].child_by_field_name("right") if writes else None
    is_plain = writes and text_of(writes[0].child_by_field_name("operator")) == "="
    return value if value and is_plain and value.type == "method_invocation" else local


def _fits(text: str) -> bool:
    return len(text) <= _LONGEST_CODE and not re.search(r"->|[{]|/[/*]", re.sub(r'"(?:[^"\\]|\\.)*"', "", text))


def _expected(body: Body, node: Node) -> str:
    if node.type in TRIES:
        steps = statements_of(node.child_by_field_name("body"))
        clauses = [clause for clause in parts(node) if clause.type == "catch_clause"]
        if len(steps) < 2 or not _fails(steps[-1]) or len(clauses) != 1:
            return ""
        call = parts(steps[0])[0] if len(steps) == 2 and steps[0].type == "expression_statement" else None
        caught = listed([code(name) for name in caught_by(clauses[0])], "or")
        is_refused = any(map(_fails, statements_of(clauses[0].child_by_field_name("body"))))
        return "" if is_refused else _throws(body, call, caught)
    call = parts(node)[-1] if parts(node) else node
    if call.type != "method_invocation":
        return ""
    name, arguments = name_of(call).removeprefix("assert"), arguments_of(call)
    if name in ("Throws", "ThrowsExactly", "expectThrows") and len(arguments) > 1:
        kind, *action = [argument for argument in arguments if not _is_text(body, argument)] or arguments
        return _throws(body, _action(action[0]) if action else None, kind)
    if name == "expect" and len(arguments) == 1 and "ExpectedException" in body.resolver.file.text:
        return _throws(body, None, arguments[0])
    if name != name_of(call) and name in _OF_ONE and 1 <= len(arguments) <= 2:
        actual = _without_message(body, arguments, 1)[0]
        return "" if actual.type in _LITERALS else f"{_quoted(body, actual)} {_OF_ONE[name]}"
    if name != name_of(call) and name in _OF_TWO and 2 <= len(arguments) <= 4:
        return _compared(body, _OF_TWO[name], *_without_message(body, arguments, 2))
    return _chained(body, call)


def _fails(statement: Node) -> bool:
    return bool(re.match(r"(?:[\w.]+\.)?fail\(", text_of(statement)))


def _compared(body: Body, relation: str, wanted: Node, actual: Node, *tolerance: Node) -> str:
    if actual.type in _LITERALS or (actual.type.endswith("literal") and actual.type != "class_literal"):
        wanted, actual = actual, wanted
    if relation == "equals" and wanted.type in _LITERALS:
        relation = "is"
    is_secret = code_holds_secret(f"{text_of(actual)}.equals({text_of(wanted)});")
    said = None if is_secret else attempt(_quoted, body, wanted, expand=False)
    said = said or ("the expected value" if relation == "equals" else "")
    if not said or said == (tested := _quoted(body, actual)):
        raise TooIntricateError
    return f"{tested} {relation} {said}" + "".join(f" within {_quoted(body, delta)}" for delta in tolerance[:1])


def _is_text(body: Body, node: Node) -> bool:
    return body.resolver.type_of(node).name == "java.lang.String" or node.type == "string_literal"


def _without_message(body: Body, arguments: list[Node], operands: int) -> list[Node]:
    """JUnit 5 and TestNG take an assertion's message last, and JUnit 4 takes it first."""
    if len(arguments) == operands:
        return arguments
    first, last = _is_text(body, arguments[0]), _is_text(body, arguments[-1])
    if re.search(r"jupiter\.api\.(?:Assertions|\*)|org\.testng", body.resolver.file.text):
        is_number = body.resolver.type_of(arguments[-1]).name in ("double", "float", "int", "long")
        return arguments if is_number else arguments[:-1]
    if first or operands == 1 or len(arguments) == 4:
        return arguments[1:]
    if last or body.resolver.type_of(arguments[-1]).name not in ("double", "float"):
        raise TooIntricateError  # either a message or a tolerance
    return arguments


def _action(function: Node) -> Node | None:
    try:
        return lambda_parts(function)[1]
    except TooIntricateError:
        return None


def _throws(body: Body, call: Node | None, exception: Node | str) -> str:
    named = exception if isinstance(exception, str) else attempt(_class, exception)
    thrown = indefinite(named) if named else "an exception"
    said = attempt(_quoted, body, call) if call else None
    return f"{said} throws {thrown}" if said else f"{thrown} is thrown"


def _chained(body: Body, call: Node) -> str:
    chain = [call]
    while (inner := chain[0].child_by_field_name("object")) and inner.type == "method_invocation":
        chain.insert(0, inner)
    first, *rest = [link for link in chain if name_of(link) not in ("as", "describedAs")] or chain
    name, operands = name_of(first), arguments_of(first)
    if name == "assertThatThrownBy" and rest and name_of(rest[0]) == "isInstanceOf" and operands:
        return _throws(body, _action(operands[0]), next(iter(arguments_of(rest[0])), ""))
    if name == "verify" and len(rest) == 1 and operands and text_of(root_of(call)) in (text_of(first), "inOrder"):
        times = text_of(operands[1]) if operands[1:] else ""
        if re.search(r"atMost|atLeast\((?![1-9])|times\((?!\d)", times):  # it may be no call at all
            return ""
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
    if name not in ("assertThat", "then") or not operands:
        return ""
    if not rest:
        return _matched(body, *operands[-2:]) if len(operands) >= 2 else ""
    test, values = name_of(rest[0]), arguments_of(rest[0])
    most = _MOST_VALUES if "contains" in test else 1
    if test in _FLUENT and ("{}" in _FLUENT[test]) == bool(values) and len(values) <= most:
        return _judged(body, operands[0], test, values)
    written = code(test + text_of(rest[0].child_by_field_name("arguments")))
    is_plain = _JUDGING.match(test) and _fits(written) and not body.is_secret(rest[0])
    return f"{_quoted(body, operands[0])} passes {written}" if is_plain else ""


def _matched(body: Body, actual: Node, matcher: Node) -> str:
    """Hamcrest."""
    while name_of(matcher) == "is" and arguments_of(matcher) and name_of(arguments_of(matcher)[0]) in _MATCHERS:
        matcher = arguments_of(matcher)[0]
    if re.fullmatch(r"(?:is\()?not\(nullValue\(\)\)+", text_of(matcher)):
        return _judged(body, actual, "isNotNull", [])
    values, test = arguments_of(matcher), _MATCHERS.get(name_of(matcher), "")
    is_nested = name_of(matcher) in ("is", "hasSize") and any(map(_may_be_matcher, values))
    if test and not is_nested and ("{}" in _FLUENT[test]) == (len(values) == 1):
        return _judged(body, actual, test, values)
    return f"{_quoted(body, actual)} matches {_quoted(body, matcher)}"


def _may_be_matcher(node: Node) -> bool:
    receiver = text_of(node.child_by_field_name("object"))
    return node.type == "method_invocation" and (not receiver or "Matcher" in receiver or receiver.startswith("Is"))


def _judged(body: Body, actual: Node, test: str, values: list[Node]) -> str:
    if test == "isEqualTo":
        return _compared(body, "equals", values[0], actual)
    return f"{_quoted(body, actual)} {_FLUENT[test].format(listed([_quoted(body, value, False) for value in values]))}"
