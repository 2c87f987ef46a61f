"""Days by their place in a week or a month, their names, and the days between two."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.generate.compose.code.kinds import DATE, DATE_TIME, TIME, ZONED, is_whole
from limner.engine.generate.compose.code.reuse import held, stream_of
from limner.engine.generate.compose.expressions.times import moments
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import SUM, Value, made
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN, INT, STRING

_ADJUSTERS, _DAY = "java.time.temporal.TemporalAdjusters", "java.time.DayOfWeek"
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = any_of(_DAYS)
_ORDINALS = ("first", "second", "third", "fourth")
_DATED = (DATE, DATE_TIME, *ZONED)
_OWN = "[its|that|this|same|current]"
_WORKING = "business_days|working_days|weekdays|workdays|work_days|business_day|working_day|weekday|workday"
_ENDS = (
    "[,] [ends=inclusive|exclusive|both_included|both_inclusive|both_ends_included|including_both|inclusively"
    "|end_excluded"
    "|end_exclusive|excluding_end|including_both_ends|end_included|including_end]"
)


def _adjusted(subject: Value, adjuster: str) -> Value | None:
    return subject.call(f"with({_ADJUSTERS}.{adjuster})", subject.type) if subject.type in _DATED else None


def _is_workday(day: str) -> str:
    return f"{day}.getDayOfWeek().getValue() <= 5"


@rule(
    "step", f"which={'|'.join(_ORDINALS)}|last day={_WEEKDAY} of|in {_OWN} [shift=next|following|previous|last] month"
)
def in_its_month(reader: Reader, subject: Value, which: str, day: str, shift: str) -> Readings:
    if subject.type in _DATED:
        month = (
            subject.call(f"{'plus' if shift in ('next', 'following') else 'minus'}Months(1)", subject.type)
            if shift
            else subject
        )
        place = -1 if which == "last" else _ORDINALS.index(which) + 1
        yield _adjusted(month, f"dayOfWeekInMonth({place}, {_DAY}.{day.upper()})")


@rule(
    "step",
    f"day={_WEEKDAY}|start|beginning|first_day|end|last_day of {_OWN} [shift=next|following|previous|last] week",
)
def in_its_week(reader: Reader, subject: Value, day: str, shift: str) -> Readings:
    if subject.type in _DATED:
        day = day if day in _DAYS else "sunday" if day in ("end", "last day") else "monday"
        week = (
            subject.call(f"{'plus' if shift in ('next', 'following') else 'minus'}Weeks(1)", subject.type)
            if shift
            else subject
        )
        yield week.call(f"with({_DAY}.{day.upper()})", subject.type)


@rule(
    "value",
    f"[next|first|previous|last] day={_WEEKDAY} [strictly] way=after|before|on_or_after|on_or_before|following <words>",
)
def weekday_beside(reader: Reader, day: str, way: str, words: Span) -> Readings:
    name = ("previous" if way.endswith("before") else "next") + "OrSame" * way.startswith("on")
    yield from (_adjusted(moment, f"{name}({_DAY}.{day.upper()})") for moment in moments(reader, words))


@rule("step", f"way=next|previous day={_WEEKDAY} [,] or same|itself|today|same_day [if_it_is_one|if_it_already_is_one]")
def weekday_or_same(reader: Reader, subject: Value, way: str, day: str) -> Readings:
    yield _adjusted(subject, f"{way}OrSame({_DAY}.{day.upper()})")


@rule("step", f"[at] end=start|beginning|end of {_OWN} [shift=next|following|previous] day")
def end_of_day(reader: Reader, subject: Value, end: str, shift: str) -> Readings:
    if subject.type in _DATED:
        day = subject.call(f"{'minus' if shift == 'previous' else 'plus'}Days(1)", subject.type) if shift else subject
        time = f"{TIME}.{'MAX' if end == 'end' else 'MIDNIGHT'}"
        yield (
            day.call(f"atTime({time})", DATE_TIME) if subject.type == DATE else day.call(f"with({time})", subject.type)
        )


@rule("step", f"next {_WORKING}", f"add|plus <count:value> {_WORKING}", f"<count:value> {_WORKING} later|after")
def workdays_later(reader: Reader, subject: Value, count: Value | None = None) -> Readings:
    if subject.type == DATE and (count is None or is_whole(count.type)):
        day = reader.unused_name("day", "later")
        days = f"java.util.stream.Stream.iterate({subject.code}, {day} -> {day}.plusDays(1)).skip(1)"
        days += f".filter({day} -> {_is_workday(day)})"
        rest = (
            f".limit({count.code}).reduce({subject.code}, (earlier, later) -> later)"
            if count
            else ".findFirst().orElseThrow()"
        )
        yield made(days + rest, DATE, subject, *filter(None, [count]), words=subject.words)


@rule(
    "value",
    f"[all|every|each] kind=dates|date|{_WORKING}|weekend_days|{any_of(f'{day}s' for day in _DAYS)} [are_there]"
    " between|from <start>"
    f" and|to|until|through|up_to <end> {_ENDS}",
)
def days_between(reader: Reader, kind: str, start: Span, end: Span, ends: str) -> Readings:
    """Whether the last day counts is a guess unless the hint says."""
    day = reader.unused_name("day", "each")
    tests = {f"{name}s": f"{day}.getDayOfWeek() == {_DAY}.{name.upper()}" for name in _DAYS}
    tests |= {"dates": "", "date": "", "weekend days": f"{day}.getDayOfWeek().getValue() > 5"}
    test, ends = tests.get(kind, _is_workday(day)), "inclusive" if reader.reading.is_inclusive else ends
    for one in moments(reader, start):
        for other in moments(reader, end):
            if one.type == other.type == DATE and one.code != other.code:
                last = other.within(0) + ".plusDays(1)" * ("inclu" in ends or "through" in reader.reading.tokens.span)
                code = f"{one.within(0)}.datesUntil({last})" + f".filter({day} -> {test})" * bool(test)
                yield stream_of(reader, code, DATE, ("dates",), one, other).assuming(
                    "minds the ends" if ends else "far-fetched"
                )


@rule(
    "member",
    "[style=full|short|abbreviated] [english] kind=weekday|day|month|day_of_week name",
    "[style=full|short|abbreviated] [english] name of kind=weekday|day|month|day_of_week",
)
def named_part(reader: Reader, owner: Value, style: str, kind: str) -> Readings:
    if owner.type in _DATED:
        shown = f"java.time.format.TextStyle.{'FULL' if style in ('', 'full') else 'SHORT'}, java.util.Locale.ENGLISH"
        yield owner.call(f"get{'Month' if kind == 'month' else 'DayOfWeek'}().getDisplayName({shown})", STRING)


@rule("member", "quarter [number]")
def quarter(reader: Reader, owner: Value) -> Readings:
    if owner.type in _DATED:
        yield owner.call("get(java.time.temporal.IsoFields.QUARTER_OF_YEAR)", INT, words=("quarter",))


@rule("step", f"[number_of|how_many] days [are] left=left|remaining|remain in|until_end_of {_OWN} unit=month|year")
def days_left(reader: Reader, subject: Value, left: str, unit: str) -> Readings:
    if subject.type == DATE:
        day = (subject := held(reader, subject, "day")).code
        yield made(
            f"{day}.lengthOf{unit.title()}() - {day}.getDayOf{unit.title()}()",
            INT,
            subject,
            binding=SUM,
            words=("days",),
        )


@rule("step", "round~|truncate~|floor~ [it] down to [nearest|previous] part=quarter|half hour")
@rule("step", "round~|truncate~|floor~ [it] down to [nearest|previous] <count:value> minutes|minute")
def to_minutes(reader: Reader, subject: Value, part: str = "", count: Value | None = None) -> Readings:
    if subject.type in (DATE_TIME, TIME, *ZONED) and (count is None or isinstance(count.constant, Decimal)):
        size, subject = count.code if count else "15" if part == "quarter" else "30", held(reader, subject, "time")
        minutes = f"plusMinutes({subject.code}.getMinute() / {size} * {size})"
        yield subject.call(f"truncatedTo(java.time.temporal.ChronoUnit.HOURS).{minutes}", subject.type)


@rule("test", "[in|on|falls_on|falls_in] same [calendar] unit=day|month|year as <other:value>")
def in_the_same(reader: Reader, subject: Value, unit: str, other: Value) -> Readings:
    if subject.type in _DATED and other.type in _DATED and subject.code != other.code:
        kind = {"day": DATE, "month": "java.time.YearMonth", "year": "java.time.Year"}[unit]
        yield made(f"{kind}.from({subject.code}).equals({kind}.from({other.code}))", BOOLEAN, subject, other).assuming(
            "set phrase"
        )
