"""Mockito: making mocks, and telling which call on one a hint means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.kinds import is_jdk
from limner.engine.generate.compose.expressions.arguments import arguments_in, assigned, slots_of
from limner.engine.generate.compose.expressions.names import names
from limner.engine.generate.compose.libraries.classes import class_called
from limner.engine.generate.compose.patterns import Readings, Rule, rule
from limner.engine.generate.compose.phrases import MAKE
from limner.engine.generate.compose.preparing.wording import tidied
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.scene import camel_case
from limner.engine.generate.compose.testing.frameworks import MOCKITO, is_test
from limner.engine.generate.compose.values import Value, made, statement, variable
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import FINAL, INTERFACE, STATIC, Method, Type

_MATCHERS = "org.mockito.ArgumentMatchers"
_BEFORE_A_MOCK = word_set("on of from in to by through via")
_ANY = Rule("<before?> [with|for|on|,|and] any|anything|whatever|regardless_of <noun?>", list)
NEEDS = (MOCKITO,)


class MockedCall(NamedTuple):
    """`call` is what follows the dot, with a matcher for each argument that the hint leaves open."""

    mock: Value
    method: Method
    call: Value


@per_reader
def mocks_at_hand(reader: Reader) -> list[Value]:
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


def mocked_calls(reader: Reader, words: Span) -> Iterator[MockedCall]:
    """`repository.find with 7`, `save on the store`."""
    words = tidied(tuple(word for word in words if word not in ("method", "mocked", "call", "calls")))
    words = words[1:] if words[:1] in (("every",), ("each",), ("all",)) else words
    if open_ended := [match for match in _ANY.matches(words) if len(match["noun"]) <= 2]:
        words = min((match["before"] for match in open_ended), key=len)
    for each in mocks_at_hand(reader):
        for rest, mock in _without_mock(reader, words, each):
            methods = [method for method in reader.reach.methods(mock.type) if not method.flags & (STATIC | FINAL)]
            for size in range(1, min(len(rest), 3) + 1):
                for method in methods:
                    name = words_in(method.name)
                    assumed = reader.link(rest[:size], name)
                    if assumed is None and "by" in name:  # `finds`, for `findById`
                        assumed = reader.link(rest[:size], name[: name.index("by")])
                    elif assumed and "by" in name and reader.link(rest[:size], name[: name.index("by")]) is not None:
                        assumed = ("minor word",)
                    if assumed is not None and "meaning" not in assumed:
                        is_overloaded = sum(other.name == method.name for other in methods) > 1
                        for call in _with_arguments(reader, method, rest[size:], is_overloaded):
                            yield MockedCall(mock, method, call.assuming(*assumed))


def _with_arguments(reader: Reader, method: Method, words: Span, is_overloaded: bool) -> Iterator[Value]:
    slots = slots_of(method)
    for arguments in arguments_in(reader, words, [slot.words for slot in slots], len(slots)):
        for given in assigned(reader, slots, arguments)[:2]:
            exact = "{}" if len(given) == len(slots) else f"{_MATCHERS}.eq({{}})"
            codes = [
                exact.format(given[at].code) if at in given else matcher_of(slot.type, is_overloaded)
                for at, slot in enumerate(slots)
            ]
            yield made(f"{method.name}({', '.join(codes)})", method.returns, *given.values())


def matcher_of(type_: Type, is_overloaded: bool) -> str:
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


@rule("value", f"[{MAKE}] spy on|of|for|around <real:value>", "wrap <real:value> in spy")
def spy(reader: Reader, real: Value) -> Readings:
    if MOCKITO in reader.reach.index and not real.flow:
        yield made(f"{MOCKITO}.spy({real.code})", real.type, real, words=("spy",)).assuming("set phrase")


@rule("action", "reset [both|all] [mocks|mock] <words?> [mock|mocks]")
def reset(reader: Reader, words: Span) -> Readings:
    every = mocks_at_hand(reader) if is_test(reader) else []
    parts = [tuple(part.split()) for part in " ".join(words).replace(",", "and").split(" and ")]
    named = [mock for mock in every if any(names(reader, part, mock) == () for part in parts if part)]
    is_called_a_mock = not {"mock", "mocks"}.isdisjoint(reader.reading.tokens.span)
    chosen = named if words else every * ("mocks" in reader.reading.tokens.span or len(every) == 1)
    if is_called_a_mock and chosen and (not words or len(named) == len(parts)):
        yield statement(f"{MOCKITO}.reset({', '.join(mock.code for mock in chosen)});", *chosen).assuming("set phrase")
