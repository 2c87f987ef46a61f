"""Moments as text, as numbers since the epoch, and in zones."""

from __future__ import annotations

import re

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.kinds import (
    DATE,
    DATE_TIME,
    DURATION,
    INSTANT,
    LONG,
    MOMENTS,
    TIME,
    ZONED,
    is_whole,
)
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.conversions import wanted_of
from limner.engine.generate.compose.text.pieces import on_text
from limner.engine.generate.compose.values import Value, made
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import unbox
from limner.engine.java.types import STRING, Type

_FORMATTER = "java.time.format.DateTimeFormatter"
_ZONE = Type("java.time.ZoneId")
_COMING = word_set("it comes come in is given arrives input date stored written")
_GOING = word_set("it has have to must should needs go goes out be we need want wanted return returned output leaves")
_PATTERN = "[pattern|format]"
_UNITS = {
    "millis": "milli",
    "milliseconds": "milli",
    "ms": "milli",
    "seconds": "second",
    "secs": "second",
    "minutes": "minute",
}
_UNITS |= {"hours": "hour", "days": "day"}


def _formatter(pattern: Value) -> Value | None:
    """People write the year and the day in capitals, and the month of a date without."""
    if pattern.type != STRING:
        return None
    if pattern.constant is None:
        is_named = pattern.code.isidentifier() and not {"pattern", "format"}.isdisjoint(pattern.words)
        return made(f"{_FORMATTER}.ofPattern({pattern.code})", STRING, pattern) if is_named else None
    code = pattern.code.replace("YYYY", "yyyy").replace("DD", "dd")
    code = code if re.search("[Hh:]", code) else code.replace("mm", "MM")
    if not re.search("yy|dd|MM|HH|hh|mm|EEE", code) or re.search(
        r"[^yMdHhmsSEaXxZzuV\W\d_T]", re.sub("'.*?'", "", code)
    ):
        return None
    code = code.replace("dTH", "d'T'H")
    locale = ", java.util.Locale.ENGLISH" * bool(re.search(r"MMM|E|\ba\b", code))
    return made(f"{_FORMATTER}.ofPattern({code}{locale})", STRING, pattern)


def _kind_for(pattern: str) -> Type:
    has_day, has_time = "d" in pattern.lower().rpartition("(")[2], bool(re.search("[Hh].*mm", pattern))
    return DATE_TIME if has_day and has_time else TIME if has_time else DATE if has_day else MOMENTS[-1]


@rule(
    "step",
    f"[format~|print~|show~|render~|display~|write|convert~] [it] [as|with|like|using|in|to|->] {_PATTERN}"
    " <pattern:value> [format|string]",
    of=MOMENTS,
)
def formatted(reader: Reader, subject: Value, pattern: Value) -> Readings:
    if subject.type in MOMENTS and subject.type != INSTANT and (formatter := _formatter(pattern)):
        yield subject.call(f"format({formatter.code})", STRING, formatter)


@rule("step", "[format~|print~|show~] [it] as|in|to iso [8601] [date|string|format]")
def as_iso(reader: Reader, subject: Value) -> Readings:
    if subject.type in (DATE, INSTANT):
        yield subject.call("toString()", STRING)


@rule(
    "step",
    f"parse~|read [it] [as|with|using|from|in] {_PATTERN} <pattern:value> [format|date]",
    f"parse~ [it] [as] date with|using|in {_PATTERN} <pattern:value> [format]",
)
@on_text
def parsed(reader: Reader, subject: Value, pattern: Value) -> Readings:
    if formatter := _formatter(pattern):
        type_ = (
            wanted_of(reader) if pattern.constant is None and wanted_of(reader) in MOMENTS else _kind_for(pattern.code)
        )
        yield made(f"{type_}.parse({subject.code}, {formatter.code})", type_, subject, formatter, words=("date",))


@rule("step", "parse~ [it] [as] [iso] kind=date|timestamp|instant|time")
@on_text
def parsed_as_iso(reader: Reader, subject: Value, kind: str) -> Readings:
    type_ = {"date": DATE, "instant": INSTANT, "time": TIME}.get(kind, wanted_of(reader))
    if type_ in MOMENTS and wanted_of(reader) not in set(MOMENTS) - {type_}:
        yield made(f"{type_}.parse({subject.code})", type_, subject, words=("date",))


@rule("step", "[convert|reformat|change|turn] [it] [from] <old:value> [date] to|into|-> <new:value>")
@on_text
def reformatted(reader: Reader, subject: Value, old: Value, new: Value) -> Readings:
    for moment in filter(None, parsed(reader, subject, pattern=old)):
        yield from (found and found.assuming("set phrase") for found in formatted(reader, moment, new))


@rule("step", "reformat [it] as|to|with <pattern:value>")
def formatted_again(reader: Reader, subject: Value, pattern: Value) -> Readings:
    yield from formatted(reader, subject, pattern)


def _unit_of(value: Value) -> str:
    return next((_UNITS[word] for word in reversed(value.words) if word in _UNITS), "")


@rule("step", "[format~|print~|show~|render~|display~|convert~] [it] as|like|to|-> <pattern:value>")
def length_formatted(reader: Reader, subject: Value, pattern: Value) -> Readings:
    """The first part is not wrapped round."""
    form = re.fullmatch(r"(hh?:)?(mm?)(:ss)?", str(pattern.constant).lower())
    if is_whole(subject.type) and (unit := _unit_of(subject)) and not {"epoch", "unix"}.intersection(subject.words):
        subject = made(f"{DURATION}.of{unit.title()}s({subject.code})", DURATION, subject)
    if form and subject.type == DURATION and (form[1] or form[3]):
        names = [name for name, part in zip(("Hours", "Minutes", "Seconds"), form.groups()) if part]
        parts = ", ".join(f"{subject.within(0)}.to{name}{'Part' * bool(at)}()" for at, name in enumerate(names))
        formats = ":".join("%02d" if len(part.strip(":")) == 2 else "%d" for part in form.groups() if part)
        yield made(f'String.format("{formats}", {parts})', STRING, subject, pattern)


@rule("step", f"[convert~] [it] in|to|into|as [whole|full] unit={'|'.join(_UNITS)}")
def in_other_units(reader: Reader, subject: Value, unit: str) -> Readings:
    own, goal = _unit_of(subject), reader.goal.type
    if is_whole(subject.type) and own not in ("", _UNITS[unit]) and is_whole(goal) and subject.constant is None:
        code = f"{DURATION}.of{own.title()}s({subject.code}).to{_UNITS[unit].title()}s()"
        yield made(code, LONG, subject, words=(unit,))


def _instant(subject: Value) -> Value | None:
    unit = _unit_of(subject)
    if unbox(subject.type) == LONG and unit in ("milli", "second"):
        return made(f"{INSTANT}.ofEpoch{unit.title()}({subject.code})", INSTANT, subject)
    return subject if subject.type == INSTANT else None


@rule("value", "epoch|unix unit=millis|milliseconds|seconds [timestamp]")
def since_the_epoch(reader: Reader, unit: str) -> Readings:
    numbers = [value for value in reader.variables if unbox(value.type) == LONG]
    if len(numbers) == 1 and _unit_of(numbers[0]) in ("", _UNITS[unit]):
        yield numbers[0]._replace(words=("epoch", unit)).assuming("slightly unusual")


@rule("value", "utc|gmt")
def utc(reader: Reader) -> Readings:
    yield Value("java.time.ZoneOffset.UTC", _ZONE)


def _zone(value: Value) -> Value | None:
    is_named = value.type == STRING and (
        "zone" in value.words or re.fullmatch(r"[A-Z]\w+/\w+|UTC", str(value.constant))
    )
    return made(f"{_ZONE}.of({value.code})", _ZONE, value) if is_named else value if value.type == _ZONE else None


@rule("step", "[convert~] [it] in|to|into|at [zone|time_zone|timezone] <zone:value> [time|zone|time_zone|timezone]")
def in_a_zone(reader: Reader, subject: Value, zone: Value) -> Readings:
    if not (place := _zone(zone)):
        return
    if instant := _instant(subject):
        yield instant.call(f"atZone({place.code})", ZONED[0], place)
    elif subject.type == ZONED[0]:
        yield subject.call(f"withZoneSameInstant({place.code})", ZONED[0], place)


@rule("step", "<head> in|at|for [zone|time_zone|timezone] <zone:value> [time|zone|time_zone|timezone]")
def then_in_a_zone(reader: Reader, subject: Value, head: tuple[str, ...], zone: Value) -> Readings:
    """`as HH:mm in Asia/Tokyo`: the zone comes first in the code."""
    if place := _zone(zone):
        moment = subject.call("atStartOfDay()", DATE_TIME) if subject.type == DATE else subject
        local = moment.call(f"atZone({place.code})", ZONED[0], place) if moment.type == DATE_TIME else None
        for zoned in filter(None, (local,) if local else in_a_zone(reader, subject, zone)):
            found = reader.steps(head, zoned)
            yield from (value for value in found if not local or value.type in (LONG, INSTANT))


@rule(
    "step",
    "[convert~] [it] to|as|into|-> kind=date|local_date|LocalDate|time|local_time|LocalDateTime|date_time|instant",
)
def as_a_kind(reader: Reader, subject: Value, kind: str) -> Readings:
    type_ = (
        INSTANT
        if kind == "instant"
        else DATE_TIME
        if kind in ("LocalDateTime", "date time")
        else TIME
        if "time" in kind
        else DATE
    )
    if subject.type in ZONED or (subject.type == DATE_TIME and type_ in (DATE, TIME)):
        yield subject.call(f"to{type_.simple_name}()", type_)
    elif type_ == INSTANT:
        yield _instant(subject)


@rule("step", "[convert~] [it] to|as|into|in|-> epoch|unix unit=millis|milliseconds|seconds")
def to_the_epoch(reader: Reader, subject: Value, unit: str) -> Readings:
    instant = subject.call("toInstant()", INSTANT) if subject.type in ZONED else subject
    if instant.type == INSTANT:
        yield instant.call("getEpochSecond()" if unit == "seconds" else "toEpochMilli()", LONG, words=("epoch", unit))


@rule("value", "<head?> as|in <old:value> [format] ,|and|; <middle> as|in <new:value> [format]")
def from_one_to_another(reader: Reader, head: Span, old: Value, middle: Span, new: Value) -> Readings:
    """`given as yyyyMMdd, wanted as dd.MM.yyyy`."""
    if _COMING.issuperset(head) and _GOING.issuperset(middle) and head:
        for subject in reader.subjects:
            yield from reformatted(reader, subject, old=old, new=new)
