"""What a thing has without having a property for it: an age, a length in time, and what refers to it."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.arithmetic import elapsed
from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.flows import as_flow, filtered, flow_in
from limner.engine.generate.compose.code.kinds import DATE, MOMENTS, YEAR_MONTH
from limner.engine.generate.compose.expressions.names import names, parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made
from limner.engine.generate.hint.link import said_in, words_in
from limner.engine.generate.hint.tokens import Span

_BIRTH = word_set("birth born birthday dob birthdate")
_STARTS = word_set("start starts from begin begins opens arrival in since")
_ENDS = word_set("end ends to until closes departure out finish")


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


@rule("member", "[number_of] unit=nights|days|hours|minutes|weeks|months|duration|length_of_stay")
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
