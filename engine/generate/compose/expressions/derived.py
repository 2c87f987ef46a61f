"""What a thing has without having a property for it: an age, a length in time, and what refers to it."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.arithmetic import calculated, elapsed
from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.flows import as_flow, filtered, flow_in
from limner.engine.generate.compose.code.kinds import DATE, MOMENTS, YEAR_MONTH, is_jdk, is_whole
from limner.engine.generate.compose.code.reductions import size_of
from limner.engine.generate.compose.expressions.names import names, parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import UNITS_OF_MEASURE
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made
from limner.engine.generate.hint.link import is_plural, said_in, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING

_BIRTH = word_set("birth born birthday dob birthdate")
_LIMITS = word_set("capacity max maximum limit")
_PLACES = "room|space|seats|places|spots|slots|capacity"
_STARTS = word_set("start starts started from begin begins opens opened arrival in since")
_ENDS = word_set("end ends ended to until closes closed departure out finish finished")


def age(reader: Reader, birth: Value) -> Value | None:
    today = reader.now(DATE)
    years = today and elapsed(reader, "year", birth, today)
    return years and years._replace(words=("age",))


def ages(reader: Reader, owner: Value) -> list[Value]:
    births = [part for part in parts_of(reader, owner) if part.type in MOMENTS and _BIRTH.intersection(part.words)]
    return [found for birth in births if (found := age(reader, birth))]


def ends_of(reader: Reader, thing: Value) -> tuple[Value, Value] | None:
    moments = [part for part in parts_of(reader, thing) if part.type in MOMENTS and reader.reach.is_entity(thing.type)]
    starts, ends = ([part for part in moments if words.intersection(part.words)] for words in (_STARTS, _ENDS))
    return (starts[0], ends[0].bare()) if len(starts) == len(ends) == 1 else None


@rule("member", "age")
def age_of(reader: Reader, owner: Value) -> Readings:
    return ages(reader, owner)


@rule("member", "[number_of] unit=nights|days|hours|minutes|weeks|months|duration|length|length_of_stay")
def length_in_time(reader: Reader, owner: Value, unit: str) -> Readings:
    if ends := ends_of(reader, owner):
        is_dated = ends[0].type == DATE
        own = "day" if unit == "nights" or (is_dated and not unit.endswith("s")) else unit[:-1] * unit.endswith("s")
        found = elapsed(reader, own, *ends)
        yield found and found._replace(words=(unit,)).assuming("property")


@rule("member", "word=date|day|time")
def its_moment(reader: Reader, owner: Value, word: str) -> Readings:
    own = [part for part in parts_of(reader, owner) if part.type in MOMENTS and reader.reach.is_entity(owner.type)]
    if len(own) == 1:
        yield ((word != "time" and fit(reader, own[0], DATE)) or own[0]).bare().assuming("default")


@rule("value", "this|current month")
def this_month(reader: Reader) -> Readings:
    yield (today := reader.now(DATE)) and made(f"{YEAR_MONTH}.from({today.code})", YEAR_MONTH, today, words=("month",))


@rule("member", "<words>")
def pointing_back(reader: Reader, owner: Value, words: Span) -> Readings:
    """A customer's orders are those, of the orders at hand, that have this customer."""
    if not said_in(words) or not reader.reach.is_entity(owner.type) or len(reader.elements) > 1:
        return
    for many in reader.variables:
        element = reader.reach.element(many.type)
        if not element or element == owner.type or not reader.reach.is_entity(element):
            continue
        if (assumed := names(reader, words, many)) is not None and (flow := as_flow(reader, many)):
            for link in links(reader, flow_in(flow).item, owner):
                found = filtered(flow, link)
                yield found and found.assuming(
                    *(word for word in assumed if word != "other number"), "slightly unusual"
                )


def links(reader: Reader, item: Value, other: Value) -> Iterator[Value]:
    """That `item` refers to `other`, itself or by its key."""
    kind = words_in(other.type.simple_name)[-1:]
    keys = {(*kind, *key.words): key for key in parts_of(reader, other)}
    options = [(part, other if part.type == other.type else keys.get(part.words)) for part in parts_of(reader, item)]
    found = [test for part, key in options if key and (test := compared(reader, part, "==", key))]
    yield from (test.assuming(*("guessed property",) * (len(found) > 1)) for test in found)


def _room(reader: Reader, owner: Value) -> tuple[Value, Value] | None:
    """How much a thing holds, and the most that it may."""
    parts = parts_of(reader, owner) if reader.reach.is_entity(owner.type) else []
    limits = [part for part in parts if is_whole(part.type) and not _LIMITS.isdisjoint(part.words)]
    held = [part for part in parts if not is_jdk(reader.reach.element(part.type) or STRING)]
    size = size_of(reader, held[0]) if len(held) == len(limits) == 1 else None
    return size and (size.assuming("property"), limits[0].bare())


@rule("member", f"{_PLACES} left|remaining|free|available", f"free|remaining|spare|open|available {_PLACES}")
def room_left(reader: Reader, owner: Value) -> Readings:
    yield (room := _room(reader, owner)) and calculated(reader, room[1], "-", room[0])


@rule(
    "test",
    "full=full|at_capacity|fully_booked|sold_out",
    f"has|have|with|there_is [full=no] [free|spare] {_PLACES} [left]",
)
def has_room(reader: Reader, subject: Value, full: str) -> Readings:
    yield (room := _room(reader, subject)) and compared(reader, room[0], ">=" if full else "<", room[1])


@rule("member", "end|ends|finishes|end_time|end_date|finish_time")
def its_end(reader: Reader, owner: Value) -> Readings:
    parts = parts_of(reader, owner) if reader.reach.is_entity(owner.type) and not ends_of(reader, owner) else []
    starts = [part for part in parts if part.type in MOMENTS and _STARTS.intersection(part.words)]
    ends = (calculated(reader, start, "+", part.bare()) for start in starts[:1] for part in parts)
    yield from (end._replace(words=("end",)).assuming("property") for end in ends if end)


@rule("value", "when <owner:value> <verb>")
def when_it_does(reader: Reader, owner: Value, verb: Span) -> Readings:
    yield from (value for value in reader.members(verb, owner) if value.type in MOMENTS and value.assumed)


@rule(
    "value", "<owner:value> ['s] age [in_years] on|at <day:value>", "age of <owner:value> [in_years] on|at <day:value>"
)
@rule("value", "how_old <owner:value> is|was|will_be on|at <day:value>")
def age_then(reader: Reader, owner: Value, day: Value) -> Readings:
    for birth in parts_of(reader, owner):
        if birth.type in MOMENTS and _BIRTH.intersection(birth.words):
            yield elapsed(reader, "year", birth, day)


def names_an_amount(value: Value) -> bool:
    """Whether a number's name says what it counts or is measured in."""
    return any(is_plural(word) or word in UNITS_OF_MEASURE for word in value.words)
