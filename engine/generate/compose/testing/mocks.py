"""Mockito: making a mock, saying what its calls give, and verifying that they were made."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from limner.engine.english.identifiers import word_set
from limner.engine.english.stems import stem
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import is_jdk
from limner.engine.generate.compose.expressions.arguments import arguments_in, assigned, slots_of
from limner.engine.generate.compose.expressions.names import names
from limner.engine.generate.compose.libraries.classes import class_called
from limner.engine.generate.compose.patterns import Readings, Rule, rule
from limner.engine.generate.compose.phrases import MAKE
from limner.engine.generate.compose.preparing.wording import tidied
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.scene import camel_case
from limner.engine.generate.compose.statements.errors import ILLEGAL_STATE, exceptions, with_message
from limner.engine.generate.compose.testing.claims import CHECK
from limner.engine.generate.compose.testing.frameworks import MOCKITO, is_test
from limner.engine.generate.compose.values import Value, made, statement, variable
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.hint.tokens import Span, number_in
from limner.engine.java.generics import box, erase
from limner.engine.java.types import FINAL, INTERFACE, STATIC, VOID, Method, Type

_MATCHERS, _CAPTOR = "org.mockito.ArgumentMatchers", "org.mockito.ArgumentCaptor"
_STUB = "stub|mock|make|have|let|tell|configure|set_up"
_WHEN = "when|whenever|given|if"
_CALLED = "is_called|gets_called|is_invoked"
_WAS = "is|are|was|were|gets|get|got|has_been|have_been|be"
_BEFORE_A_MOCK = word_set("on of from in to by through via")
_ANY = Rule("<before?> [with|for|on|,|and] any|anything|whatever <noun?>", list)
_COUNTS = [
    Rule(f"<before> [,] {pattern} <after?>", list)
    for pattern in (
        "[how=exactly|only|just|at_least|at_most] count=once|twice",
        "[how=exactly|only|just|at_least|at_most] <count> time|times",
    )
]
NEEDS = (MOCKITO,)


class _Call(NamedTuple):
    """`call` is what follows the dot, with a matcher for each argument that the hint leaves open."""

    mock: Value
    method: Method
    call: Value


@per_reader
def _mocks(reader: Reader) -> list[Value]:
    """The variables that the file makes as mocks. Where it makes none, those that it does not make with `new`."""
    reach, text = reader.reach, reader.reach.place.file.text

    def is_made(value: Value, how: str) -> bool:
        return bool(re.search(how.replace("NAME", rf"\b{re.escape(value.code)}\b"), text))

    def could_be_one(type_: Type) -> bool:
        info = reach.index.find(type_.name)
        return bool(info and not info.flags & FINAL and (info.flags & INTERFACE or not is_jdk(type_)))

    values = [value for value in reader.variables if could_be_one(value.type)] if MOCKITO in reach.index else []
    known = [v for v in values if is_made(v, r"@(?:Mock|Spy|Mockito)\w*\b[^;=]*NAME|NAME\s*=\s*[\w.]*\b(?:mock|spy)\(")]
    known += [value for value in values if value in reader.declared and value not in known]
    others = [v for v in values if not is_made(v, r"NAME\s*=\s*new\b|@InjectMocks[^;=]*NAME") and not is_jdk(v.type)]
    return known or [value.assuming("slightly unusual") for value in others]


def _without_mock(reader: Reader, words: Span, mock: Value) -> Iterator[tuple[Span, Value]]:
    yield words, mock.assuming("owner")
    for start in range(len(words)):
        for end in range(start + 1, min(start + 3, len(words) + 1)):
            is_placed = not start or words[start - 1] in _BEFORE_A_MOCK
            if is_placed and (assumed := names(reader, words[start:end], mock)) is not None:
                after = words[end + (words[end : end + 1] == ("'s",)) :]
                yield (*words[: max(0, start - 1)], *after), mock.assuming(*assumed)


def _calls(reader: Reader, words: Span) -> Iterator[_Call]:
    """`repository.find with 7`, `save on the store`."""
    words = tidied(tuple(word for word in words if word not in ("method", "mocked", "call", "calls")))
    if open_ended := [match for match in _ANY.matches(words) if len(match["noun"]) <= 2]:
        words = min((match["before"] for match in open_ended), key=len)
    for each in _mocks(reader):
        for rest, mock in _without_mock(reader, words, each):
            methods = [method for method in reader.reach.methods(mock.type) if not method.flags & (STATIC | FINAL)]
            for size in range(1, min(len(rest), 3) + 1):
                for method in methods:
                    name = words_in(method.name)
                    assumed = reader.link(rest[:size], name)
                    if assumed is not None and "meaning" not in assumed:
                        is_overloaded = sum(other.name == method.name for other in methods) > 1
                        for call in _with_arguments(reader, method, rest[size:], is_overloaded):
                            yield _Call(mock, method, call.assuming(*assumed))


def _with_arguments(reader: Reader, method: Method, words: Span, is_overloaded: bool) -> Iterator[Value]:
    slots = slots_of(method)
    for arguments in arguments_in(reader, words, [slot.words for slot in slots], len(slots)):
        for given in assigned(reader, slots, arguments)[:2]:
            exact = "{}" if len(given) == len(slots) else f"{_MATCHERS}.eq({{}})"
            codes = [
                exact.format(given[at].code) if at in given else _any(slot.type, is_overloaded)
                for at, slot in enumerate(slots)
            ]
            yield made(f"{method.name}({', '.join(codes)})", method.returns, *given.values())


def _any(type_: Type, is_overloaded: bool) -> str:
    if type_.is_primitive:
        return f"{_MATCHERS}.any{type_.name.title()}()"
    return f"{_MATCHERS}.any({type_.name + '[]' * type_.dims + '.class' if is_overloaded else ''})"


@rule("value", f"[{MAKE}] mock|mocked [of|for] <words>")
def new_mock(reader: Reader, words: Span) -> Readings:
    if MOCKITO in reader.reach.index and (type_ := class_called(reader, words, reader.goal.type)):
        yield Value(f"{MOCKITO}.mock({type_.name}.class)", type_, words=words_in(type_.simple_name))


@rule("action", f"[{MAKE}] mock|mocked [of|for] <words>")
def mock_for_later(reader: Reader, words: Span) -> Readings:
    for mock in filter(None, new_mock(reader, words)) if reader.goal.kind == "none" else ():
        fields = [value for value in reader.variables if value.type == mock.type and value.store and value.assumed]
        if len(fields) == 1:
            yield statement(f"{fields[0].code} = {mock.code};", fields[0], topic=fields[0].bare())
        else:
            local = variable(reader.unused_name(camel_case(mock.words), "mock"), mock.type, mock.words)
            yield statement(f"{mock.type} {local.code} = {mock.code};", topic=local, declares=(local,))


@rule(
    "action",
    f"{_STUB} <words> [,] [to|so_it|so_that_it] verb=return~|throw~|give~|answer~|fail_with <result>",
    f"{_STUB} <words> [to] verb=return~|throw~ <result> for|when_given|given|when_called_with <arguments>",
    f"{_STUB} <arguments> [to] verb=return~|throw~ <result> from|on|for|when <words> [{_CALLED}]",
    f"{_WHEN} <words> {_CALLED} <arguments?> [,|then|,_then|->] [it] [should] verb=return~|throw~ <result>",
    "when <words> [,] then verb=return|throw <result>",
    "<words> [,] should|will verb=return|throw <result>",
    "<words> [,] verb=returns|throws <result>",
)
def stub(reader: Reader, words: Span, verb: str, result: Span, arguments: Span = ()) -> Readings:
    if reader.goal.kind != "none" or not (is_test(reader) or reader.reading.tokens.span[0] in ("stub", "mock")):
        return
    wordings = dict.fromkeys((words + arguments, arguments + words))
    for mock, method, call in (found for said in wordings for found in _calls(reader, said)):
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
    cut = words.index("then") if "then" in words else len(words)
    first = tuple(word for word in words[:cut] if cut == len(words) or word not in ("first", "and", ","))
    for value in filter(None, (_as_result(reader, value, wanted) for value in reader.values(first))):
        rests = _results(reader, words[cut + 1 :], wanted) if cut < len(words) else [[]]
        yield from ([value, *rest] for rest in rests)


def _as_result(reader: Reader, value: Value, wanted: Type) -> Value | None:
    """`thenReturn` boxes, and so does not widen."""
    fitted = fit(reader, value, wanted)
    suffix = {"long": "L", "double": ".0", "float": "f"}.get(wanted.simple_name.lower(), "")
    return fitted._replace(code=fitted.code + suffix) if fitted and fitted.code.lstrip("-").isdigit() else fitted


def _counted(words: Span, is_denied: bool) -> tuple[Span, str] | None:
    """The words without how often, and that as a second argument for `verify`."""
    matches = [match for pattern in _COUNTS for match in pattern.matches(words) if len(match["count"]) == 1]
    if not matches:
        return words, f", {MOCKITO}.never()" * is_denied
    match = min(matches, key=lambda match: len(match["before"]))
    count = {"once": 1, "twice": 2}.get(match["count"][0]) or number_in(match["count"][0])
    if count is None or is_denied:
        return None
    mode = {"at least": "atLeast", "at most": "atMost"}.get(" ".join(match["how"]), "times")
    return match["before"] + match["after"], "" if (mode, count) == ("times", 1) else f", {MOCKITO}.{mode}({count})"


def _verified(reader: Reader, words: Span, is_denied: bool) -> Readings:
    if counted := _counted(words, is_denied):
        for mock, _, call in _calls(reader, counted[0]):
            code = f"{MOCKITO}.verify({mock.code}{counted[1]}).{call.code};"
            yield statement(code, mock, call).assuming("set phrase")


@rule(
    "action",
    f"{CHECK} [that] <words> [,] [{_WAS}|has|have] [denied=not|never] [been|be|gets] called|invoked <rest?>",
    f"<words> [,] should|must [denied=not|never] {_WAS} called|invoked <rest?>",
    f"{CHECK} [that] [we] [did|do] [denied=not|never] called|call|invoked <words>",
    "verify <words>",
)
def verify_call(reader: Reader, words: Span, denied: str = "", rest: Span = ()) -> Readings:
    yield from _verified(reader, tidied(words) + rest, bool(denied))


@rule(
    "action",
    f"{CHECK} [that] <subject> {_WAS}|has|have [denied=not|never] [ever|been] <words>",
    f"<subject> should|must [denied=not|never] {_WAS} <words>",
)
def verify_deed(reader: Reader, subject: Span, denied: str, words: Span) -> Readings:
    """`verify that the order was saved`, `check that no mail was sent`."""
    is_none = subject[0] in ("nothing", "no", "nobody", "none")
    if (words[0].endswith("ed") or thesaurus().root(words[0]) != stem(words[0])) and not (is_none and denied):
        if subject[0] != "no":
            yield from _verified(reader, (words[0], *subject[is_none:], *words[1:]), is_none or bool(denied))
        elif len(subject) == 2 and _is_plain_noun(reader, subject[1:]):
            yield from _verified(reader, words, True)


def _is_plain_noun(reader: Reader, noun: Span) -> bool:
    return any(reader.link(noun, words_in(type_.simple_name)) is not None for type_ in reader.reach.types)


@rule(
    "action",
    f"{CHECK} [that] [there_were|there_are] no|zero [more=more|other|further] interactions|calls with|on|to <words>",
    f"{CHECK} [that] <words> {_WAS} not|never used|touched|called [at_all]",
    f"{CHECK} [that] <words> has|had no [more=more|other|further] interactions",
    f"{CHECK} [that] nothing [more=else] {_WAS} called on <words>",
)
def verify_silence(reader: Reader, words: Span, more: str = "") -> Readings:
    known = {method.name for method in reader.reach.index.methods_of(Type(MOCKITO))} if _mocks(reader) else set()
    name = "verifyNoInteractions" if "verifyNoInteractions" in known else "verifyZeroInteractions"
    for mock in _mocks(reader):
        if (assumed := names(reader, words, mock)) is not None:
            code = f"{MOCKITO}.{'verifyNoMoreInteractions' if more else name}({mock.code});"
            yield statement(code, mock).assuming(*assumed, "set phrase")


@rule("value", f"[{MAKE}] spy on|of|for|around <real:value>", "wrap <real:value> in spy")
def spy(reader: Reader, real: Value) -> Readings:
    if MOCKITO in reader.reach.index and not real.flow:
        yield made(f"{MOCKITO}.spy({real.code})", real.type, real, words=("spy",)).assuming("set phrase")


@rule("value", "capture <noun> [that] [was|is] passed|given|sent|handed to <words>", "capture <noun> of|from <words>")
def captured(reader: Reader, noun: Span, words: Span) -> Readings:
    name = reader.unused_name("captor")
    for mock, method, call in _calls(reader, words):
        slots = slots_of(method)
        named = [
            at
            for at, slot in enumerate(slots)
            if noun in (("argument",), ("value",), ("what",), ("parameter",))
            or any(reader.link(noun, own) is not None for own in (slot.words, words_in(slot.type.simple_name)) if own)
        ]
        if len(named) == 1 and not call.uses and ".eq(" not in call.code:
            type_ = box(slots[named[0]].type)
            codes = [f"{name}.capture()" if at in named else _any(s.type, False) for at, s in enumerate(slots)]
            setup = (
                f"{_CAPTOR}<{type_}> {name} = {_CAPTOR}.forClass({erase(type_)}.class);",
                f"{MOCKITO}.verify({mock.code}).{method.name}({', '.join(codes)});",
            )
            yield made(f"{name}.getValue()", type_, mock, call, words=("captured",))._replace(setup=setup)


@rule("action", f"{CHECK} [that] <first> [{_WAS}] called|invoked before <second>")
def verify_order(reader: Reader, first: Span, second: Span) -> Readings:
    name = reader.unused_name("inOrder")
    for one, other in product(_calls(reader, first), _calls(reader, second)):
        mocks = ", ".join(dict.fromkeys((one.mock.code, other.mock.code)))
        lines = [f"{name}.verify({each.mock.code}).{each.call.code};" for each in (one, other)]
        code = "\n".join((f"org.mockito.InOrder {name} = {MOCKITO}.inOrder({mocks});", *lines))
        yield statement(code, one.mock, one.call, other.mock, other.call).assuming("set phrase")


@rule("action", f"do_nothing when|on <words> [{_CALLED}]", f"{_STUB} <words> [to] do_nothing")
def stub_nothing(reader: Reader, words: Span) -> Readings:
    for mock, method, call in _calls(reader, words) if is_test(reader) else ():
        if method.returns == VOID:
            yield statement(f"{MOCKITO}.doNothing().when({mock.code}).{call.code};", mock, call).assuming("set phrase")
