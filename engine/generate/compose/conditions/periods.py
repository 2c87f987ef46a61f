"""Tests against the present, and against the time that a thing lasts."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.generate.compose.code.arithmetic import shifted
from limner.engine.generate.compose.code.comparisons import MIRRORED, compared
from limner.engine.generate.compose.code.kinds import DATE, DURATION, MOMENTS
from limner.engine.generate.compose.conditions.comparisons import ANY, TRAILING
from limner.engine.generate.compose.expressions.derived import ends_of
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.expressions.times import DEADLINES, moments
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.phrases import POSSESSIVES
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, both, made, negated
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN


def _moments(reader: Reader, subject: Value) -> Iterator[tuple[Value, Value]]:
    """The subject's moments, each with the present in its type."""
    own = (
        [subject]
        if subject.type in MOMENTS
        else [p for p in parts_of(reader, subject) if p.type in MOMENTS and reader.reach.is_entity(subject.type)]
    )
    for moment in own:
        has_today = any(value.code == "today" for value in reader.variables)
        if now := reader.now(DATE if has_today and moment.type.simple_name != "Instant" else moment.type):
            yield (
                moment.assuming(*("property" if len(own) == 1 else "guessed property",) * (moment is not subject)),
                now,
            )


@rule("test", "[in] when=past|future|upcoming|passed|has_passed", "when=overdue|past_due|expired|late|lapsed")
def by_the_clock(reader: Reader, subject: Value, when: str) -> Readings:
    for moment, now in _moments(reader, subject):
        if when in ("past", "future", "upcoming", "passed", "has passed") or moment is subject:
            yield compared(reader, moment, ">" if when in ("future", "upcoming") else "<", now)
        elif not DEADLINES.isdisjoint(moment.words) or {"until", "end"}.intersection(moment.words):
            yield compared(reader, moment.bare().assuming("property"), "<", now)


@rule("test", f"past|beyond|after [{POSSESSIVES}] <words>")
def past_its_date(reader: Reader, subject: Value, words: Span) -> Readings:
    for part in reader.members(words, subject):
        yield from (
            compared(reader, moment, "<", now) for moment, now in _moments(reader, part) if part.type in MOMENTS
        )


@rule(
    "test",
    f"how={any_of(ANY)} <length:value> way=ago|old|away|from_now|from_today|in_past|ahead|before_now|before_today|back",
    "<length:value> way=old|ago how=or_more|or_older",
    "<length:value> how=or_more|or_longer way=old|ago",
)
def of_an_age(reader: Reader, subject: Value, how: str, length: Value, way: str) -> Readings:
    if not (length.amount or length.type == DURATION):
        return
    operator, is_past = (ANY | TRAILING)[how], way in ("ago", "old", "in past", "before now", "before today", "back")
    for moment, now in _moments(reader, subject):
        edge = shifted(now, "-" if is_past else "+", length)
        found = edge and compared(reader, moment, MIRRORED[operator] if is_past else operator, edge)
        # `more than 7 days ago` is not a date above that day.
        yield found and found._replace(cost=found.cost - 1.0)


@rule(
    "test",
    "in|within|during|over|from way=last|past|previous|next|coming <length:value>",
    "within <length:value> [of_today|of_now|from_now|from_today]",
)
@rule("test", "in|within|during way=last|past|next|coming unit=hour|day|week|month|year")
def in_a_window(
    reader: Reader, subject: Value, length: Value | None = None, way: str = "next", unit: str = ""
) -> Readings:
    length = length or reader.values(("1", unit))[0]
    if not (length.amount or length.type == DURATION):
        return
    is_past = way not in ("next", "coming")
    for moment, now in _moments(reader, subject):
        edge = shifted(now, "-" if is_past else "+", length)
        far = edge and compared(reader, moment, ">=" if is_past else "<=", edge)
        near = None if is_past else compared(reader, moment.bare(), ">=", now)
        yield far and (both(near, far) if near else far)


@rule("test", "[in|during|from] which=this|current|last|next unit=year|month")
def in_this_period(reader: Reader, subject: Value, which: str, unit: str) -> Readings:
    kind = "java.time.Year" + "Month" * (unit == "month")
    for moment, now in _moments(reader, subject):
        shift = {"last": f".minus{unit.title()}s(1)", "next": f".plus{unit.title()}s(1)"}.get(which, "")
        yield made(f"{kind}.from({moment.code}).equals({kind}.from({now.code}){shift})", BOOLEAN, moment, now)


@rule("test", "valid|unexpired|in_date|in_force [today|now|at_now]")
def still_valid(reader: Reader, subject: Value) -> Readings:
    yield from (test and negated(test).assuming("unusual") for test in by_the_clock(reader, subject, "expired"))


@rule(
    "test",
    f"how={any_of(ANY)} <length:value> overdue|late|past_due",
    f"overdue|late|past_due [by|for] how={any_of(ANY)} <length:value>",
)
def overdue_by(reader: Reader, subject: Value, how: str, length: Value) -> Readings:
    for part in parts_of(reader, subject) if reader.reach.is_entity(subject.type) else [subject]:
        if part.type in MOMENTS and not DEADLINES.isdisjoint(part.words):
            yield from of_an_age(reader, part, how, length, "ago")


@rule("test", f"for how={any_of(ANY)} <length:value>")
def for_so_long(reader: Reader, subject: Value, how: str, length: Value) -> Readings:
    yield from (test and test.assuming("unusual") for test in of_an_age(reader, subject, how, length, "ago"))


def _during(reader: Reader, moment: Value, thing: Value) -> Value | None:
    ends = ends_of(reader, thing) if moment.type in MOMENTS else None
    after = ends and compared(reader, moment, ">=", ends[0])
    before = ends and compared(reader, moment.bare(), "<=", ends[1])
    return both(after, before).assuming("minds the ends", "default") if after and before else None


@rule("test", "[falls|fall|lies] in|within|during|inside <thing:value> [period|dates|range]")
def during(reader: Reader, subject: Value, thing: Value) -> Readings:
    yield _during(reader, subject, thing)


@rule(
    "test",
    "cover~|span~|include~|running_on|runs_on|running_at|in_progress_on|in_progress_at|ongoing_on <moment:value>",
)
def covering(reader: Reader, subject: Value, moment: Value) -> Readings:
    yield _during(reader, moment, subject)


@rule("test", "overlap~|clash~|clashes|conflict~|collide~ [with] <other:value>")
def overlapping(reader: Reader, subject: Value, other: Value) -> Readings:
    own, theirs = ends_of(reader, subject), ends_of(reader, other)
    if own and theirs:
        early, late = compared(reader, own[0], "<", theirs[1]), compared(reader, theirs[0], "<", own[1])
        yield early and late and both(early, late).assuming("unusual")


@rule(
    "condition",
    f"[has|have] how={any_of(ANY)} <length:value> [has|have] passed|elapsed|gone_by since <start>",
    f"[has|have] how={any_of(ANY)} <length:value> [has|have] passed|elapsed|gone_by between <start> and <end>",
)
def has_elapsed(reader: Reader, how: str, length: Value, start: Span, end: Span = ()) -> Readings:
    for since in moments(reader, start) if length.amount or length.type == DURATION else ():
        for until in moments(reader, end) if end else filter(None, [reader.now(since.type)]):
            yield (edge := shifted(since, "+", length)) and compared(reader, until, ANY[how], edge)
