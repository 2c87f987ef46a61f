"""Mockito: what a mock's calls give."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.expressions.names import names
from limner.engine.generate.compose.patterns import Readings, Rule, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.statements.errors import ILLEGAL_STATE, exceptions, with_message
from limner.engine.generate.compose.testing.frameworks import MOCKITO, is_test
from limner.engine.generate.compose.testing.mocks import mocked_calls, mocks_at_hand
from limner.engine.generate.compose.values import Value, statement
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import erase
from limner.engine.java.types import VOID, Type

_STUB = "stub|mock|make|have|let|tell|configure|set_up"
_WHEN = "when|whenever|given|if"
_CALLED = "is_called|gets_called|is_invoked"
_GIVING = "return~|give~|answer~|yield~|report~|hand~_back|give~_back|come~_back_with"
_ANY_ARGUMENTS = "[,] [whatever_arguments|regardless_of_arguments|no_matter_what|every_time|for_any_arguments]"
_TURNS = word_set("first time and , call on second afterwards")
_IN_TURNS = Rule("<first> [on] first call|time [,] and <second> [on] second [call|time]", list)
NEEDS = (MOCKITO,)


@rule(
    "action",
    f"{_STUB} <words> [,] [to|so_it|so_that_it] verb={_GIVING}|throw~|fail~_with|be <result>",
    f"{_STUB} <words> [to] verb=be|{_GIVING} <result> for|on|with|at|given <arguments>",
    "<words> verb=returns|gives|answers|yields|reports|throws <result> for|on|with|at|given|when_given <arguments>",
    f"{_STUB} <words> [to] verb=return~|throw~ <result> for|when_given|given|when_called_with <arguments>",
    f"{_STUB} <arguments> [to] verb=return~|throw~ <result> from|on|for|when <words> [{_CALLED}]",
    f"{_WHEN} <words> {_CALLED} <arguments?> [,|then|,_then|->] [it] [should] verb=return~|throw~ <result>",
    "when <words> [,] then verb=return|throw <result>",
    "<words> [,] should|will verb=return|throw <result>",
    "<words> [,] verb=returns|gives|answers|yields|throws|fails_with|comes_back_as|comes_back_with <result>",
)
def stub(reader: Reader, words: Span, verb: str, result: Span, arguments: Span = ()) -> Readings:
    if reader.goal.kind != "none" or not (is_test(reader) or reader.reading.tokens.span[0] in ("stub", "mock")):
        return
    wordings = [words + arguments, (*words, "for", *arguments), arguments + words] if arguments else [words]
    for mock, method, call in (found for said in wordings for found in mocked_calls(reader, said)):
        stubbed = f"{MOCKITO}.when({mock.code}.{call.code})"
        if not verb.startswith(("throw", "fail")):
            for values in _results(reader, result, method.returns) if method.returns != VOID else ():
                # What a mock "should return" is no claim about it.
                chain = "".join(f".thenReturn({value.code})" for value in values)
                found = statement(f"{stubbed}{chain};", mock, call, *values)
                yield found.assuming(*("set phrase",) * (1 + ("slightly unusual" not in mock.assumed)))
            continue
        for error in exceptions(reader, result, ILLEGAL_STATE):
            thrown = with_message(error, ("stubbed", "failure")).code
            is_void = method.returns == VOID
            code = f"{MOCKITO}.doThrow({thrown}).when({mock.code}).{call.code}" if is_void else ""
            yield statement(f"{code or f'{stubbed}.thenThrow({thrown})'};", mock, call, error).assuming("set phrase")


def _results(reader: Reader, words: Span, wanted: Type) -> Iterator[list[Value]]:
    """One value, or `1 first and then 2`."""
    for match in _IN_TURNS.matches(words)[:1]:
        words = (*match["first"], "then", *match["second"])
    cut = words.index("then") if "then" in words else len(words)
    first = words[:cut]
    while cut < len(words) and len(first) > 1 and first[-1] in _TURNS:
        first = first[:-1]
    first = first[1:] if first[:1] == ("first",) and cut < len(words) else first
    calls_a_mock = tuple(f"{mock.code}." for mock in mocks_at_hand(reader))
    results = (value for value in reader.values(first) if not value.code.startswith(calls_a_mock))
    for value in filter(None, (_as_result(reader, value, wanted) for value in results)):
        rests = _results(reader, words[cut + 1 :], wanted) if cut < len(words) else [[]]
        yield from ([value, *rest] for rest in rests)


def _as_result(reader: Reader, value: Value, wanted: Type) -> Value | None:
    """`thenReturn` boxes, and so does not widen."""
    fitted = fit(reader, value, wanted)
    suffix = {"long": "L", "double": ".0", "float": "f"}.get(wanted.simple_name.lower(), "")
    return fitted._replace(code=fitted.code + suffix) if fitted and fitted.code.lstrip("-").isdigit() else fitted


@rule("action", f"do_nothing when|on <words> [{_CALLED}]", f"{_STUB} <words> [to] do_nothing")
def stub_nothing(reader: Reader, words: Span) -> Readings:
    for mock, method, call in mocked_calls(reader, words) if is_test(reader) else ():
        if method.returns == VOID:
            yield statement(f"{MOCKITO}.doNothing().when({mock.code}).{call.code};", mock, call).assuming("set phrase")


@rule(
    "action",
    "[pretend|say|suppose|let|make|have] [that] <mock> <verb> <result> [joint=for|at|in|on|by|with|under] <arguments?>",
)
def as_a_habit(reader: Reader, mock: Span, verb: Span, result: Span, joint: str, arguments: Span) -> Readings:
    """`the repository finds the order for id 7`, `the fleet reports 7 free bikes at "Harbour"`."""
    is_present = len(verb) == 1 and verb[0].endswith("s") and len(mock) <= 2 and bool(joint) == bool(arguments)
    is_wished = len(verb) == 1 and reader.reading.tokens.span[0] in ("let", "make", "have")
    if arguments[:1] == ("its",):
        arguments = (result[-1], "'s", *arguments[1:])
    if (is_present or is_wished) and any(names(reader, mock, each) is not None for each in mocks_at_hand(reader)):
        found = stub(reader, (*mock, *verb), "returns", result, arguments)
        yield from (value.assuming("set phrase") for value in found if value)
        for cut in range(1, len(result)) if verb[0] in ("reports", "has", "gives", "returns", "shows") else ():
            yield from stub(reader, (*mock, *result[cut:]), "returns", result[:cut], arguments)


@rule("action", f"{_STUB} <words> [to] outcome=succeed|pass|go_through|be_declined|be_refused {_ANY_ARGUMENTS}")
def succeeding(reader: Reader, words: Span, outcome: str) -> Readings:
    yield from stub(reader, words, "return", (str(not outcome.startswith("be ")).lower(),))


@rule(
    "action",
    f"[{_STUB}] <words> [to|should] {_GIVING}|echo~ [back] its_argument|its_first_argument|its_input|same_argument"
    "|whatever_it_was_given|whatever_it_is_given|whatever_it_gets|what_it_was_given|what_it_gets|whatever_is_passed"
    "|argument [in] [back|unchanged]",
)
def echoing(reader: Reader, words: Span) -> Readings:
    for mock, method, call in mocked_calls(reader, words) if is_test(reader) else ():
        if method.params and reader.reach.index.assignable(erase(method.params[0]), erase(method.returns)):
            name = reader.unused_name("invocation", "call")
            code = f"{MOCKITO}.when({mock.code}.{call.code}).thenAnswer({name} -> {name}.getArgument(0));"
            yield statement(code, mock, call).assuming("set phrase")


@rule("action", "treat|regard|consider <arguments> as [denied=not] <words>")
def regarding(reader: Reader, arguments: Span, denied: str, words: Span) -> Readings:
    yield from stub(reader, (*words, "for", *arguments), "return", (str(not denied).lower(),))
