"""Moments, durations, and the time between two moments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from limner.engine.generate.compose.code.arithmetic import elapsed, in_other_unit, period, shifted, unit_of
from limner.engine.generate.compose.code.fitting import fit, number, plain
from limner.engine.generate.compose.code.kinds import (
    DATE,
    DATE_TIME,
    DOUBLE,
    DURATION,
    INSTANT,
    LONG,
    MOMENTS,
    TIME,
    ZONED,
    is_whole,
)
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import SUM, UNARY, Value, made
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import unbox

UNITS = {
    form: unit for unit in ("second", "minute", "hour", "day", "week", "month", "year") for form in (unit, f"{unit}s")
}
UNITS |= {"ms": "milli", "millis": "milli", "milliseconds": "milli", "secs": "second", "sec": "second", "s": "second"}
UNITS |= {"mins": "minute", "min": "minute", "h": "hour", "hrs": "hour", "nights": "day", "d": "day"}
UNIT = any_of(UNITS)
_COUNTED = f"[how_many|number_of|count] [full|whole|complete|completed] unit={UNIT}"
_ADJUSTERS = "java.time.temporal.TemporalAdjusters"
_ONE = number(Decimal(1))
DEADLINES = frozenset({"due", "deadline", "expiry", "expires", "expiration"})


def moments(reader: Reader, words: Span) -> Iterator[Value]:
    """Also `the order was placed`, and a thing that has only one moment."""
    for value in reader.values(tuple(word for word in words if word not in ("was", "were", "is", "when"))):
        if value.type in MOMENTS:
            yield value
        elif reader.reach.is_entity(value.type):
            own = [part for part in parts_of(reader, value) if part.type in MOMENTS]
            yield from (part.assuming("guessed property") for part in own)


def unsaid_moments(reader: Reader) -> Iterator[Value]:
    for subject in reader.subjects:
        if subject.type in MOMENTS and subject.code not in ("now", "today"):
            yield subject
        elif reader.reach.is_entity(subject.type):
            yield from (part.assuming("property") for part in parts_of(reader, subject) if part.type in MOMENTS)


@rule("value", f"<amount:value> [more|full|whole|extra] unit={UNIT}")
def lasting(reader: Reader, amount: Value, unit: str) -> Readings:
    if not amount.unit and not amount.reduction:
        yield period(amount, UNITS[unit])


@rule("value", "word=today|now|right_now|current_time|current_date|today_'s_date|yesterday|tomorrow|current_timestamp")
def present(reader: Reader, word: str) -> Readings:
    is_day = word not in ("now", "right now", "current time", "current timestamp")
    now, day = reader.now(DATE if is_day else DATE_TIME), period(_ONE, "day")
    if now and day:
        found = shifted(now, "-+"[word == "tomorrow"], day) if word in ("yesterday", "tomorrow") else now
        yield found and found._replace(words=("today",) if is_day else ("now",)).assuming("slightly unusual")


@rule("value", "<tokens>")
def written_out(reader: Reader, tokens: Span) -> Readings:
    token = tokens[0] if len(tokens) == 1 else ""
    if day := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", token):
        yield Value(f"{DATE}.of({', '.join(str(int(part)) for part in day.groups())})", DATE)
    elif clock := re.fullmatch(r"(\d\d?)(?::(\d\d)|([ap])m)", token):
        hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
        yield Value(f"{TIME}.of({hour}, {int(clock[2] or 0)})", TIME)
    elif token in ("noon", "midnight"):
        yield Value(f"{TIME}.{token.upper()}", TIME)


@rule("value", "<length:value> past=ago|back|in_past", "in <length:value>", "<length:value> ahead|in_future|out")
def from_now(reader: Reader, length: Value, past: str = "") -> Readings:
    if length.amount and (now := reader.now(DATE)):
        yield (found := shifted(now, "-" if past else "+", length)) and found._replace(words=("today",))


@rule(
    "value",
    "<length:value> after|from|past|later_than <words>",
    "<length:value> back=before|prior_to|earlier_than <words>",
)
def offset(reader: Reader, length: Value, words: Span, back: str = "") -> Readings:
    if length.amount or length.type == DURATION:
        yield from (shifted(moment, "-" if back else "+", length) for moment in moments(reader, words))


@rule(
    "step",
    "<length:value> later|on",
    "<length:value> back=earlier|sooner",
    "move~|shift~|push~ [it] [forward|ahead|out] by <length:value>",
)
@rule("step", f"next|following unit={UNIT}", f"back=previous|preceding unit={UNIT}")
def moved(reader: Reader, subject: Value, length: Value | None = None, unit: str = "", back: str = "") -> Readings:
    length = length or period(_ONE, UNITS[unit])
    if subject.type in MOMENTS and length and (length.amount or length.type == DURATION):
        yield shifted(subject, "-" if back else "+", length)


@rule("value", f"{_COUNTED} [passed|elapsed|are_there|have_passed] between|from <start> and|to|until|till <end>")
@rule("value", "duration|time|time_elapsed|elapsed_time|gap between|from <start> and|to|until <end>")
@rule(
    "value", f"[duration|time|gap|difference] between|from <start> and|to|until <end> [,] in [whole|full] unit={UNIT}"
)
def between(reader: Reader, start: Span, end: Span, unit: str = "") -> Readings:
    for one in moments(reader, start):
        yield from (_counted(reader, unit, one, other) for other in moments(reader, end))


@rule("value", f"{_COUNTED} between them|two|both|dates [dates|times|days|instants|timestamps]")
def between_the_two(reader: Reader, unit: str) -> Readings:
    pair = [value for value in reversed(reader.variables) if value.type in MOMENTS]
    pair.sort(key=lambda value: not {"end", "to", "until", "finish", "later"}.isdisjoint(value.words))
    if len(pair) == 2:
        yield _counted(reader, unit, pair[0].assuming("subject"), pair[1])


def _counted(reader: Reader, unit: str, start: Value, end: Value) -> Value | None:
    found = elapsed(reader, UNITS.get(unit, ""), start, end)
    if found and reader.reading.is_inclusive and start.type == DATE and UNITS.get(unit) == "day":
        return made(f"{found.code} + 1", LONG, found, binding=SUM, words=found.words).assuming("minds the ends")
    return found


@rule(
    "value",
    f"{_COUNTED} [passed|elapsed|have_passed] past=since|after|past <words>",
    f"{_COUNTED} [left|remaining|to_go|remain] until|till|to|before <words>",
)
@rule(
    "value",
    f"{_COUNTED} past=overdue|late|past_due|old",
    "age in [full|whole] past=years",
    f"{_COUNTED} left|remaining",
)
def from_present(reader: Reader, unit: str = "years", words: Span = (), past: str = "") -> Readings:
    found = moments(reader, words) if words else unsaid_moments(reader)
    for moment in found:
        is_apt = bool(words) or (past in ("old", "years")) == DEADLINES.isdisjoint(moment.words)
        now = reader.now(
            DATE
            if UNITS[unit] in ("day", "week", "month", "year") and moment.type == DATE_TIME and _has_today(reader)
            else moment.type
        )
        if now and is_apt:
            yield elapsed(reader, UNITS[unit], *((moment, now) if past else (now, moment)))


def _has_today(reader: Reader) -> bool:
    return any(value.code == "today" for value in reader.variables)


@rule("step", f"[as|converted|convert] in|to|as [whole|full] unit={UNIT}")
def in_units(reader: Reader, subject: Value, unit: str) -> Readings:
    if subject.type == DURATION and UNITS[unit] in ("milli", "second", "minute", "hour", "day"):
        yield subject.call(f"to{UNITS[unit].title()}s()", LONG, words=(f"{UNITS[unit]}s",))
    elif f"{UNITS[unit]}s" in subject.words or (subject.words, UNITS[unit]) == (("age",), "year"):
        yield subject
    elif own := unit_of(subject) or (subject.reduction and unit_of(subject.reduction.flow.item)):
        amount = plain(reader, subject)
        is_exact = unbox(reader.goal.type) == DOUBLE and is_whole(amount.type)
        exact = made(f"(double) {amount.within(UNARY)}", DOUBLE, amount, binding=UNARY) if is_exact else amount
        yield in_other_unit(exact, own, UNITS[unit])


@rule(
    "step",
    "end=first|last|start|end|beginning [day] of [its|that|this|same] [shift=next|previous|following|last]"
    " unit=month|year",
)
def end_of(reader: Reader, subject: Value, end: str, shift: str, unit: str) -> Readings:
    length = period(_ONE, unit)
    if subject.type in (DATE, DATE_TIME, *ZONED) and length:
        base = shifted(subject, "+" if shift in ("next", "following") else "-", length) if shift else subject
        adjuster = f"{'last' if end in ('last', 'end') else 'first'}DayOf{unit.title()}()"
        yield base and base.call(f"with({_ADJUSTERS}.{adjuster})", subject.type)


@rule("step", "way=next|following|previous|last <day:value>")
def weekday(reader: Reader, subject: Value, way: str, day: Value) -> Readings:
    if subject.type in (DATE, DATE_TIME, *ZONED) and day.type.simple_name == "DayOfWeek":
        name = "next" if way in ("next", "following") else "previous"
        yield subject.call(f"with({_ADJUSTERS}.{name}({day.code}))", subject.type, day)


@rule("step", "at <time:value>")
def at_time(reader: Reader, subject: Value, time: Value) -> Readings:
    if time.type == TIME and subject.type in (DATE, DATE_TIME, *ZONED):
        yield subject.call(
            f"{'atTime' if subject.type == DATE else 'with'}({time.code})",
            DATE_TIME if subject.type == DATE else subject.type,
            time,
        )


@rule(
    "step",
    "truncate~|round_down|rounded_down|floor~ [it] to [whole|full] unit=second|minute|hour|day|seconds|minutes|hours",
)
def truncated(reader: Reader, subject: Value, unit: str) -> Readings:
    if subject.type in (DATE_TIME, TIME, INSTANT, *ZONED):
        yield subject.call(f"truncatedTo(java.time.temporal.ChronoUnit.{UNITS[unit].upper()}S)", subject.type)


@rule("member", "word=date|day|time|time_of_day|weekday|day_of_week")
def part_of_moment(reader: Reader, owner: Value, word: str) -> Readings:
    if "week" in word:
        yield from reader.members(("dayOfWeek",), owner)
    elif owner.type in (DATE_TIME, *ZONED):
        yield fit(reader, owner, TIME if word.startswith("time") else DATE)
