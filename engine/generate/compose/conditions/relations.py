"""Tests of how one thing is tied to another: by a property, a key or a collection."""

from __future__ import annotations

from limner.engine.generate.compose.code.comparisons import compared, holds, is_year
from limner.engine.generate.compose.code.flows import filtered, flow_in
from limner.engine.generate.compose.code.kinds import (
    MOMENTS,
    is_jdk,
)
from limner.engine.generate.compose.expressions.arguments import affinity
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, negated, text
from limner.engine.generate.hint.link import kinship, said_in, singular, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box
from limner.engine.java.types import STRING


@rule(
    "test",
    "[belong~|owned|assigned|linked|attached|related] by|of|for|from|in|at|to|with|on|under"
    " [which=another|different|other|same|some_other] <other:value>",
)
@rule("test", "has|have|having|match~ [which=another|different|same] <other:value>", "<other:value> 's")
def related(reader: Reader, subject: Value, other: Value, which: str = "") -> Readings:
    """A thing is `by`, `for` or `in` another if one of its properties is that other."""
    if not reader.reach.is_entity(subject.type) or other.flow or subject.uses & other.uses:
        return
    near = parts_of(reader, subject)
    far = [
        inner.assuming("hop") for part in near if reader.reach.is_entity(part.type) for inner in parts_of(reader, part)
    ]
    found = [test for part in (*near, *far) if (test := _relation(reader, part, other, near))]
    yield from (negated(test) if which not in ("", "same") else test for test in found)


def _relation(reader: Reader, part: Value, other: Value, siblings: list[Value]) -> Value | None:
    if reader.reach.is_entity(other.type) and is_jdk(part.type) and not reader.reach.element(part.type):
        kind = words_in(other.type.simple_name)[-1:]
        keys = [key for key in parts_of(reader, other) if part.words == (*kind, *key.words)]
        return compared(reader, part, "==", keys[0]) if keys else None
    if reader.reach.element(part.type) and reader.reach.element(other.type):
        return None
    if reader.reach.element(part.type):
        found = holds(reader, part, other)
    elif reader.reach.element(other.type):
        found = holds(reader, other, part)
    else:
        found = compared(reader, part, "==", other)
    owner = part.topic.words[-1:] if part.topic else ()
    assumed = () if other.words == (*owner, *part.words) else affinity(other.words, part.words)
    if found is None or assumed is not None:
        return found and found.assuming(*assumed or (), "filler")
    kind_ = reader.reach.element(part.type) or part.type
    if is_year(other) and other.constant is None and kind_ not in MOMENTS:
        return None
    is_alone = sum(box(each.type) == box(part.type) for each in siblings) <= 1
    is_telling = not is_jdk(kind_) or (is_alone and (kind_ in MOMENTS or is_year(other)))
    return found.assuming(
        "slightly unusual" if is_telling and is_alone else "property" if is_telling else "guessed property"
    )


@rule("test", "[called|named|titled] <words>")
def is_called(reader: Reader, subject: Value, words: Span) -> Readings:
    if len(words) == 1 and words[0].startswith('"') and reader.reach.is_entity(subject.type):
        name = text(words[0])
        texts = [part for part in parts_of(reader, subject) if part.type == STRING]
        own = [part for part in texts if len(texts) == 1 or part.words in (("name",), ("title",))]
        yield from (compared(reader, part.assuming("property"), "==", name) for part in own)


@rule("test", "match~|equal~|same_as <other:value> 's", "match~|equal~|same_as that_of|one_on|one_of <other:value>")
def same_as_theirs(reader: Reader, subject: Value, other: Value) -> Readings:
    yield from (compared(reader, subject, "==", theirs) for theirs in reader.members(subject.words, other)[:1])


@rule("test", "that|this <words>")
def at_that(reader: Reader, subject: Value, words: Span) -> Readings:
    """`that day`, without its preposition."""
    for other in reader.variables if len(words) == 1 and reader.elements else ():
        if other.code == words[0] and (other.type in MOMENTS or other.type.simple_name in ("DayOfWeek", "Month")):
            yield from related(reader, subject, other)


@rule("value", "<other:value> 's <items>")
def of_another(reader: Reader, other: Value, items: Span) -> Readings:
    """`Monday's lessons`."""
    is_key = other.code.isidentifier() and other.words[-1:] == ("id",)
    for flow in reader.flows(items) if other.constant is not None or other.type in MOMENTS or is_key else ():
        item = flow_in(flow).item
        yield from (test and filtered(flow, test) for test in related(reader.about(item), item, other))


@rule("test", "same <words> as <other:value>", "has|have|with|in|from|by|on same <words> as <other:value>")
def same_as(reader: Reader, subject: Value, words: Span, other: Value) -> Readings:
    for own, theirs in zip(reader.members(words, subject)[:1], reader.members(words, other)[:1]):
        yield compared(reader, own, "==", theirs)


def _by_verb(reader: Reader, holder: Value, verb: Span, thing: Value) -> Readings:
    """A reader `follows` an author who is among its `followed`, or whose key is among its `followedIds`."""
    if len(verb) > 1 or not reader.reach.is_entity(holder.type) or holder.uses & thing.uses or thing.flow:
        return
    for part in parts_of(reader, holder):
        is_participle = part.words[0].endswith(("ed", "ing")) or len(part.words) == 1
        if reader.reach.element(part.type) and is_participle and kinship(verb[0], part.words[0]) in (0, 1):
            keys = reader.members((singular(part.words[-1]),), thing) if reader.reach.is_entity(thing.type) else []
            found = (holds(reader, part, each) for each in (thing, *keys[:1]))
            yield from (test.assuming("property") for test in found if test)


@rule("test", "[has|have] <verb> <thing:value>")
def does_to(reader: Reader, subject: Value, verb: Span, thing: Value) -> Readings:
    return _by_verb(reader, subject, verb, thing)


@rule(
    "test",
    "[that|which|whom|who] <holder:value> [has|have|is] [denied=not|does_not|do_not|did_not] <verb> [yet|already]",
)
@rule("test", "<verb> by <holder:value>")
def done_to(reader: Reader, subject: Value, holder: Value, verb: Span, denied: str = "") -> Readings:
    yield from (test and (negated(test) if denied else test) for test in _by_verb(reader, holder, verb, subject))


@rule("value", "[this|that|given] <noun> 's <items>")
def of_the_one_with_its_id(reader: Reader, noun: Span, items: Span) -> Readings:
    """`this customer's orders`, where only `customerId` is at hand."""
    for key in reader.variables:
        if key.words == (*said_in(noun), "id"):
            yield from of_another(reader, key, items)
