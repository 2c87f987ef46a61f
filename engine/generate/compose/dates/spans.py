"""Times of day between two others, and ages."""

from __future__ import annotations

from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.kinds import DATE, DATE_TIME, MOMENTS, TIME, ZONED
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import is_count
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, both, either
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN

_BIRTH = frozenset({"born", "birth", "birthday", "dob", "birthdate"})


def _minutes(time: Value) -> list[int]:
    parts = {"NOON": "12, 0", "MIDNIGHT": "0, 0"}.get(time.code.rpartition(".")[2], time.code.rpartition("(")[2][:-1])
    return [int(part) for part in parts.split(", ")] if time.type == TIME and not time.uses else []


@rule(
    "test",
    "from|between <start:value> [inclusive] joint=until|till|to|and|up_to [before=just_before|before|but_not_including]"
    " <end:value> [next_morning|next_day|in_morning] [,] [after=exclusive|end_exclusive|end_excluded]",
)
def in_hours(reader: Reader, subject: Value, start: Value, joint: str, before: str, end: Value, after: str) -> Readings:
    """An end before the start is on the next day."""
    time = subject.call("toLocalTime()", TIME) if subject.type in (DATE_TIME, *ZONED) else subject
    if time.type == TIME and _minutes(start) and _minutes(end):
        is_open, is_overnight = before or after or joint in ("until", "till"), _minutes(end) < _minutes(start)
        one, other = compared(reader, time, ">=", start), compared(reader, time.bare(), "<" if is_open else "<=", end)
        if one and other and (is_open or is_overnight):
            yield (either if is_overnight else both)(one, other).assuming("set phrase", "minds the ends")


@rule("condition", "<label> joint=from|between <rest>")
def named_hours(reader: Reader, label: Span, joint: str, rest: Span) -> Readings:
    """`open from 9:00 to 17:00`."""
    if len(label) <= 2 and reader.are_foreign(label[:1]) and ":" in rest[0]:
        yield from (found.assuming("label") for found in reader.conditions((joint, *rest)))


@rule(
    "condition",
    "[is|they_are|person_is] how=at_least|over|older_than|under|younger_than <years:value> [years] [old] [on|at|by]"
    " <day?>",
    "[is|they_are|person_is] <years:value> [years] [old] how=or_older [on|at|by] <day?>",
)
def of_age(reader: Reader, how: str, years: Value, day: Span) -> Readings:
    births = [value for value in reader.variables if value.type == DATE and not _BIRTH.isdisjoint(value.words)]
    if len(births) != 1 or not is_count(years) or how in ("over", "older than") or (not day and reader.elements):
        return
    birthday = births[0].call(f"plusYears({years.code})", DATE, years)
    for moment in reader.values(day) if day else filter(None, [reader.now(DATE)]):
        if moment.type in MOMENTS and moment.code != births[0].code:
            found = compared(reader, birthday, ">" if how in ("under", "younger than") else "<=", moment)
            yield found and found.assuming("set phrase")


@rule("test", "lands|land|falls|fall on <words>")
def on_a_day(reader: Reader, subject: Value, words: Span) -> Readings:
    if subject.type in MOMENTS:
        yield from (test for test in reader.tests(words, subject) if test.type == BOOLEAN)


@rule("step", "use|take|move_to|go_to|move_it_to|shift_to|push_it_to|push_to <day:value> [after|after_it|after_that]")
def to_that_day(reader: Reader, subject: Value, day: Value) -> Readings:
    if subject.type == DATE and day.type.simple_name == "DayOfWeek" and "after" in reader.reading.tokens.span:
        yield subject.call(f"with(java.time.temporal.TemporalAdjusters.next({day.code}))", DATE, day)


@rule("step", "drop|zero|clear|strip|remove|without [out] seconds [and] [nanos|nanoseconds|millis]")
def without_seconds(reader: Reader, subject: Value) -> Readings:
    if subject.type in (DATE_TIME, TIME, *ZONED) and "truncatedTo" not in subject.code:
        yield subject.call("truncatedTo(java.time.temporal.ChronoUnit.MINUTES)", subject.type)
