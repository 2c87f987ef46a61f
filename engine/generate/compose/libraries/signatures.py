"""A library that no rule knows, by its signatures: static calls, objects made for one call, and its own dates."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import is_jdk, is_number
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.statements.calls import calls
from limner.engine.generate.compose.values import Value, made, statement
from limner.engine.generate.hint.link import said_in, words_in
from limner.engine.generate.hint.tokens import Span, is_word, number_in
from limner.engine.generate.sketching.api_search import is_off_limits
from limner.engine.java.types import OBJECT, STATIC, STRING, VOID, Method, Type

_MOST_CLASSES = 6
_FACTORIES = word_set("parse of from create valueOf")
# These have rules and recipes of their own, which know more than a signature tells.
_KNOWN = (
    *("com.fasterxml.jackson.", "com.google.gson.", "com.google.common.", "org.slf4j.", "org.springframework."),
    *("org.apache.commons.lang3.", "org.apache.commons.io.", "org.apache.logging.", "lombok.", "jakarta."),
)


def is_unknown_library(reader: Reader, type_: Type) -> bool:
    """A class that shares the first two parts of its package with the file is taken for the project's."""
    own = reader.reach.this.type.name.rpartition(".")[0].split(".")[:2]
    is_foreign = type_.name.split(".")[: len(own)] != own and "." in type_.name
    is_ruled = type_.name.startswith(_KNOWN) or is_off_limits(type_.name)
    return is_foreign and not is_ruled and reader.reach.is_entity(type_) and not is_jdk(type_)


@per_reader
def _classes(reader: Reader) -> list[Type]:
    """Those that the file imports, and those of the same packages that a word of the hint names."""
    reach = reader.reach
    imported = [Type(entry.name) for entry in reach.place.resolver.outline.imports if entry.name in reach.index]
    at_hand = [each for each in (*imported, *(v.type for v in reach.variables)) if is_unknown_library(reader, each)]
    packages = dict.fromkeys(each.name.rpartition(".")[0] for each in at_hand)
    words = [word[0].upper() + word[1:] for word in reader.reading.tokens.span if is_word(word)]
    named = [Type(name) for package in packages for word in words if (name := f"{package}.{word}") in reach.index]
    return list(dict.fromkeys([*named, *(each for each in imported if each in at_hand)]))[:_MOST_CLASSES]


@per_reader
def _receivers(reader: Reader) -> list[Value]:
    """Each class for its static methods, and a new object where that needs no argument and none is at hand."""
    found = []
    for type_ in _classes(reader):
        found.append(Value(type_.name, type_).assuming("owner"))
        is_at_hand = any(value.type.name == type_.name for value in reader.variables)
        if not is_at_hand and any(not method.params for method in reader.reach.constructors(type_)):
            found.append(Value(f"new {type_.name}()", type_).assuming("owner", "unusual"))
    return found


def _calls(reader: Reader, words: Span) -> Iterator[tuple[Method, Value]]:
    """A new object has nothing to give but what it is given."""
    for method, value in calls(reader, words, _receivers(reader), is_bound=True) if is_word(words[0]) else ():
        if value.uses or (method.flags & STATIC and not words[1:]):
            yield method, value._replace(topic=None)


@rule("value", "[number_of] <words>")
def called_for_a_value(reader: Reader, words: Span) -> Readings:
    for method, value in _calls(reader, words):
        if method.returns != VOID:
            yield value
            # `Days.daysBetween(…)` is a number of days.
            counts = [part for part in parts_of(reader, value) if part.words == words_in(value.type.simple_name)]
            yield from (part.assuming("converted") for part in counts if is_number(part.type))


@rule("action", "<words>")
def called(reader: Reader, words: Span) -> Readings:
    for method, value in _calls(reader, words):
        if method.returns == VOID:
            yield statement(f"{value.code};", value).assuming("changes")


def wrapped(reader: Reader, subject: Value) -> Iterator[Value]:
    """A text or an array as an object of an imported class: `new JSONObject(text)`, `Jsoup.parse(html)`."""
    for type_ in _classes(reader) if subject.uses and (subject.type == STRING or subject.type.dims) else ():
        makers = [(f"new {type_.name}", type_, method) for method in reader.reach.constructors(type_)]
        statics = (method for method in reader.reach.methods(type_) if method.flags & STATIC)
        makers += [(f"{type_.name}.{m.name}", m.returns, m) for m in statics if m.name in _FACTORIES]
        for head, result, method in makers:
            if method.params == (subject.type,) and is_unknown_library(reader, result):
                yield made(f"{head}({subject.code})", result, subject, words=subject.words).assuming("converted")


@rule("member", "<words>")
def member_of_its_wrapper(reader: Reader, owner: Value, words: Span) -> Readings:
    is_its_name = any(said_in(words) == value.words for value in reader.variables)
    for whole in wrapped(reader, owner) if owner.code.isidentifier() and not is_its_name else ():
        yield from (part.assuming("hop") for part in reader.members(words, whole))


@rule("value", "parse~ <source:value>")
def parsed_by_the_library(reader: Reader, source: Value) -> Readings:
    yield from wrapped(reader, source) if source.code.isidentifier() else ()


@rule("member", "page|document|plain|visible|csv|html|xml|yaml <words>")
def under_another_name(reader: Reader, owner: Value, words: Span) -> Readings:
    """`the page title` of a `Document`: a library has its own names for things."""
    if is_unknown_library(reader, owner.type):
        own = [part for part in parts_of(reader, owner) if part.words == said_in(words)]
        yield from (part.assuming("label") for part in own)


@rule("value", "<rank> th|st|nd|rd <words> of|in|for|from <owner:value>")
def ranked(reader: Reader, rank: Span, words: Span, owner: Value) -> Readings:
    """`the 95th percentile of the times`."""
    for whole in (owner, *wrapped(reader, owner)) if len(rank) == 1 and number_in(rank[0]) is not None else ():
        if is_unknown_library(reader, whole.type) and words[-1] == "percentile":
            yield from reader.members((*words, *rank), whole)


def _taking(reader: Reader, subject: Value, names: tuple[str, ...], argument: Value) -> Value | None:
    """The call of the first of these methods that takes just this argument."""
    for name in names if is_unknown_library(reader, subject.type) else ():
        for method in reader.reach.methods(subject.type):
            is_unary = method.name == name and len(method.params) == 1 and method.params[0] != OBJECT
            if is_unary and (given := fit(reader, argument, method.params[0])):
                return subject.call(f"{name}({given.code})", method.returns, given).assuming("set phrase")
    return None


@rule("value", "<length:value> way=after|before|from|later_than|earlier_than <subject:value>")
@rule(
    "value",
    "way=add|subtract <length:value> to|from <subject:value>",
    "<subject:value> way=plus|minus|+|- <length:value>",
)
def shifted(reader: Reader, subject: Value, way: str, length: Value) -> Readings:
    """Date libraries agree on `plusDays` and `minusDays`."""
    verb = "minus" if way in ("before", "earlier than", "subtract", "minus", "-") else "plus"
    if length.unit and length.amount:
        yield _taking(reader, subject, (f"{verb}{length.unit.title()}s",), length.amount.bare().after(length))
    elif is_number(length.type) and length.words:
        yield _taking(reader, subject, (verb + length.words[-1].title(),), length)


@rule("step", "format~|print~|render~ [it] as|with|using|like|in [pattern|format] <pattern:value>")
def formatted(reader: Reader, subject: Value, pattern: Value) -> Readings:
    if pattern.type == STRING:
        yield _taking(reader, subject, ("format", "toString"), pattern)
