"""Calls of the methods at hand, by the words of their names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.english.identifiers import FUNCTION_WORDS, word_set
from limner.engine.generate.compose.code.comparisons import is_absent
from limner.engine.generate.compose.code.kinds import held_by, is_boolean, is_jdk
from limner.engine.generate.compose.expressions import lookups
from limner.engine.generate.compose.expressions.arguments import (
    Argument,
    Slot,
    arguments_in,
    assigned,
    completed,
    slots_of,
)
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reach import SILENT_VERBS
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.values import PRIMARY, Value, made, negated, statement
from limner.engine.generate.hint.link import Assumptions, by_spelling, kinship, said_in, words_in
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.generics import is_open
from limner.engine.java.types import OBJECT, STATIC, STRING, VOID, Method

_MOST_RECEIVERS = 16
_TELLING = word_set("notify alert inform ping tell remind warn message mail email text")
_KINSHIPS: tuple[Assumptions, ...] = ((), ("inflected",), ("shortened",), ("synonym",))


@per_reader
def _receivers(reader: Reader) -> list[Value]:
    """The grammar has its own words for text, numbers and collections."""
    near = [value for value in (reader.topic, reader.element) if value]
    found = [*near, *(value.assuming("owner") for value in reader.variables[:_MOST_RECEIVERS] if value not in near)]
    found += [part.assuming("hop") for value in found[:4] if not is_jdk(value.type) for part in parts_of(reader, value)]
    found += [value.assuming("owner") for value in reader.variables[_MOST_RECEIVERS:]]
    reach = reader.reach
    usable = [
        v
        for v in found
        if v.type != STRING and not v.type.is_primitive and not v.type.name.startswith(("java.math.", "java.time."))
    ]
    return [
        *(
            v
            for v in usable
            if not is_jdk(v.type) or not (reach.element(v.type) or reach.mapping(v.type) or held_by(v.type))
        ),
        reach.this.assuming("slightly unusual"),
    ]


def _spoken(words: Span, name: tuple[str, ...]) -> Iterator[tuple[Span, Assumptions, tuple[str, ...]]]:
    """What is left of the words once they have said a method's name, and the words of the name that they have not."""
    for own in (name, name[1:]) if name[0] in SILENT_VERBS and len(name) > 1 else (name,):
        if len(said_in(words[:1])) > 1 and (assumed := by_spelling(said_in(words[:1]), own)) == ():
            yield words[1:], (), ()
        elif is_word(words[0]) and (kind := kinship(words[0], own[0])) is not None:
            rest, assumed, missing = list(words[1:]), _KINSHIPS[kind], []
            if len(own) > 1:
                yield words[1:], assumed, own[1:]
            for word in own[1:]:
                found = next((token for token in rest if is_word(token) and kinship(token, word) in (0, 1, 2)), None)
                rest.remove(found) if found else missing.append(word)
            yield tuple(rest), assumed, tuple(missing)


def calls(
    reader: Reader, words: Span, receivers: list[Value], *, is_bound: bool = False
) -> Iterator[tuple[Method, Value]]:
    """With `is_bound`, the receiver is not among the words."""
    seen = set()
    for receiver in receivers:
        for method in reader.reach.operations(receiver.type, words[0]):
            is_static = bool(method.flags & STATIC)
            is_a_class = receiver.code == receiver.type.name or (
                receiver.code == "this" and reader.reach.place.scope.static
            )
            if is_static != is_a_class and not (is_static and receiver.code == "this"):
                continue
            for rest, assumed, missing in _spoken(words, words_in(method.name)):
                slots = slots_of(method)
                for arguments in arguments_in(reader, rest, [slot.words for slot in slots], len(slots) + 1):
                    yield from (
                        (method, value.assuming(*assumed))
                        for value in _called(reader, method, receiver, arguments, missing)
                    )
                    if not is_bound and (method.signature, rest) not in seen:
                        for at, argument in enumerate(arguments):
                            named = argument.value
                            if (
                                not argument.label
                                and not named.flow
                                and named.type.name == receiver.type.name
                                and not is_static
                            ):
                                others = arguments[:at] + arguments[at + 1 :]
                                yield from (
                                    (method, v.assuming(*assumed))
                                    for v in _called(reader, method, named, others, missing)
                                )
                seen.add((method.signature, rest))


def _called(
    reader: Reader, method: Method, receiver: Value, arguments: list[Argument], missing: tuple[str, ...]
) -> Iterator[Value]:
    slots: list[Slot] = slots_of(method)
    for given in assigned(reader, slots, arguments)[:2]:
        for values in completed(reader, slots, given):
            if any(value.code == receiver.code for value in values):
                continue
            told = {word for value in (*values, receiver) for word in (*value.words, *words_in(value.type.simple_name))}
            told.update(word for slot in slots for word in slot.words)
            unsaid = [
                word
                for word in missing
                if word not in FUNCTION_WORDS and not any(kinship(word, own) in (0, 1) for own in told)
            ]
            dot = "" if receiver.code == "this" else f"{receiver.within(PRIMARY)}."
            type_ = method.returns if not is_open(method.returns) else next((v.type for v in values), OBJECT)
            code = f"{dot}{method.name}({', '.join(value.code for value in values)})"
            topic = next(
                (v for v in (*values, receiver) if reader.reach.is_entity(v.type) and v.code.isidentifier()), receiver
            )
            found = made(code, type_, receiver, *values, words=words_in(method.name)[-1:], topic=topic.bare())
            yield found.assuming("slightly unusual", *("far-fetched",) * len(unsaid))


@rule("action", "<words>", "call|invoke|run|calls <words>")
def call(reader: Reader, words: Span) -> Readings:
    for method, value in calls(reader, words, _receivers(reader)):
        is_pure = method.returns != VOID and words_in(method.name)[0] in {*SILENT_VERBS, "with", "to"}
        if not is_pure and not words[0].endswith("ed"):
            yield statement(f"{value.code};", value, topic=value.topic).assuming("changes")


@rule("value", "<words>")
def call_for_value(reader: Reader, words: Span) -> Readings:
    for method, value in calls(reader, words, _receivers(reader)):
        if (
            method.returns != VOID
            and not words[0].endswith("ed")
            and not (reader.elements and words[0] in ("save", "delete"))
        ):
            yield value._replace(topic=None).assuming("slightly unusual")


@rule("member", "<words>")
def call_as_member(reader: Reader, owner: Value, words: Span) -> Readings:
    if reader.reach.is_entity(owner.type):
        for method, value in calls(reader, words, [owner], is_bound=True):
            if (
                method.params
                and method.returns != VOID
                and not is_boolean(method.returns)
                and not method.name.startswith(("with", "set"))
            ):
                yield value._replace(topic=None).assuming("unusual")


@rule("test", "<words>")
def call_as_test(reader: Reader, subject: Value, words: Span) -> Readings:
    if not reader.reach.is_entity(subject.type):
        return
    for method, value in calls(reader, words, [subject], is_bound=True):
        if is_boolean(method.returns) and (method.params or words_in(method.name)[0] in ("can", "needs", "should")):
            yield value


@rule("test", "exists|exist|taken|known|stored|in_use|registered|used [by_someone|by_anyone|by_someone_else]")
@rule("test", "[exists|exist|taken|known|stored|in_use|registered|used|found] [by_someone|by_anyone] in <where:value>")
def key_exists(reader: Reader, subject: Value, where: Value | None = None) -> Readings:
    if where and not reader.reach.is_entity(where.type):
        return
    holders = [where] if where else [value for value in reader.variables if not is_jdk(value.type)]
    for holder in holders:
        for method in reader.reach.methods(holder.type):
            if method.name.startswith("exists"):
                found = _called(reader, method, holder, [Argument((), subject)], ())
                yield from (value._replace(cost=value.cost - 0.5) for value in found)
    if is_jdk(subject.type) and not held_by(subject.type):
        for value in lookups.found(reader, (), Argument((), subject), where):
            if (held_by(value.type) or value.entry) and (absent := is_absent(value)):
                yield negated(absent)._replace(cost=value.cost - 0.4)


@rule("action", "<words>")
def by_its_service(reader: Reader, words: Span) -> Readings:
    """`notify the owner` is the one thing that a `notifier` can do with an owner."""
    if not is_word(words[0]) or words[0] in FUNCTION_WORDS or len(words) < 2:
        return
    for receiver in reader.variables:
        verbs = {words[0], *(("notify", "mail") if words[0] in _TELLING else ())}
        if is_jdk(receiver.type) or not any(_is_agent(verb, word) for verb in verbs for word in receiver.words):
            continue
        methods = [method for method in reader.reach.methods(receiver.type) if method.returns == VOID and method.params]
        for method in methods if len(methods) == 1 else ():
            slots = slots_of(method)
            for arguments in arguments_in(reader, words[1:], [slot.words for slot in slots], len(slots)):
                for value in _called(reader, method, receiver.bare(), arguments, ()):
                    yield statement(f"{value.code};", value, topic=value.topic).assuming("changes", "unusual")


def _is_agent(verb: str, noun: str) -> bool:
    return len(verb) > 2 and (
        kinship(verb, noun) in (0, 1, 2) or re.fullmatch(f"{re.escape(verb[:-1])}.{{1,2}}(er|or)", noun) is not None
    )
