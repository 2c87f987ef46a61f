"""Tests that compare: with a number, a moment, a range or another thing, and of which property."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from limner.engine.english.identifiers import word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.code.arithmetic import calculated, shifted
from limner.engine.generate.compose.code.comparisons import compared, holds, is_year
from limner.engine.generate.compose.code.flows import as_flow
from limner.engine.generate.compose.code.kinds import (
    DURATION,
    ENTRY,
    MOMENTS,
    is_boolean,
    is_number,
    is_whole,
)
from limner.engine.generate.compose.code.reductions import size_of, total
from limner.engine.generate.compose.conditions.states import minding_null, owned
from limner.engine.generate.compose.expressions.arguments import affinity
from limner.engine.generate.compose.expressions.derived import ages
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.phrases import COMPARATIVE, LINKING_VERBS, PREPOSITIONS, UNITS_OF_MEASURE
from limner.engine.generate.compose.queries.orders import adjective_of, direction, measures
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, both, negated, text
from limner.engine.generate.hint.link import is_plural, kinship
from limner.engine.generate.hint.tokens import Span, number_in
from limner.engine.java.types import STRING


def _table(**rows: str) -> dict[str, str]:
    signs = {"above": ">", "at_least": ">=", "below": "<", "at_most": "<=", "equal": "=="}
    return {words.replace("_", " "): signs[name] for name, row in rows.items() for words in row.split()}


ANY = _table(
    above="greater_than more_than over above exceeds exceed exceeding exceeded beyond in_excess_of strictly_above"
    " goes_over go_over would_exceed would_go_over",
    at_least="at_least greater_than_or_equal_to reach reaches reached reaching hits hit at_or_above minimum_of min"
    " at_or_over meets",
    below="less_than fewer_than under below strictly_below short_of drops_below falls_below",
    at_most="at_most up_to less_than_or_equal_to at_or_below maximum_of max within at_or_under fits fits_in",
    equal="exactly equal_to equals equal same_as = matches matching match",
)
_TIMES = _table(
    above="after past strictly_after",
    at_least="since on_or_after at_or_after starting",
    below="before prior_to strictly_before just_before",
    at_most="until by on_or_before at_or_before till",
)
TRAILING = _table(
    at_least="or_more or_higher or_above or_later or_greater or_older or_over and_up and_above and_over + or_longer"
    " or_newer or_better up upwards onwards or_after or_bigger or_larger and_later and_older or_up or_heavier",
    at_most="or_less or_fewer or_lower or_below or_earlier or_under and_under and_below or_younger or_shorter"
    " or_cheaper or_worse or_smaller or_before and_earlier or_lighter or_sooner",
)
_CURRENCIES = word_set("dollars dollar euros euro pounds eur usd gbp bucks")
_POSSESSING = word_set("know knows offer offers support supports accept accepts take takes")
_MEASURING = word_set("run runs running last lasts lasting take takes taking took ran lasted")
_GENERAL = ("greater", "more", "less", "fewer")
_LONG_COMPARATIVES = any_of(f"{degree} {word}" for degree in ("more", "less") for word in thesaurus().adjectives)


def bounds(reader: Reader, subject: Value, limit: Value, *, is_time: bool = False) -> Iterator[Value]:
    """What of the subject a limit is compared with, where the hint does not say."""
    if is_time and not (limit.type in MOMENTS or is_year(limit) or is_number(subject.type)):
        return
    if not reader.reach.is_entity(subject.type):
        is_sized = is_whole(limit.type) and (reader.reach.element(subject.type) or reader.reach.mapping(subject.type))
        yield from filter(None, [size_of(reader, subject) if is_sized else subject])
        return
    parts = [part for part in parts_of(reader, subject) if "id" not in part.words]
    counted = [
        part for part in parts if reader.reach.element(part.type) and affinity(limit.words, part.words) is not None
    ]
    if counted and is_whole(limit.type) and not limit.reduction:
        # `has MAX_SEATS or more`
        yield from filter(None, (size_of(reader, part.assuming("slightly unusual")) for part in counted))
    if is_time and is_year(limit):
        parts = [part for part in parts if part.type in MOMENTS or "year" in part.words]
    elif isinstance(limit.constant, Decimal) and is_whole(limit.type) and limit.constant < 120:
        yield from (years.assuming("property", "unusual") for years in ages(reader, subject))
    fitting = [part for part in parts if compared(reader, part, "<", limit) and part.type != STRING]
    for part in fitting:
        if affinity(limit.words, part.words) is not None or subject.type.name == ENTRY:
            yield part.assuming("slightly unusual")
        else:
            is_alone = len(fitting) == 1 or (part.type in MOMENTS and part.words[0].startswith("start"))
            yield part.assuming(
                "property" if (is_alone and not is_number(part.type)) or (is_alone and is_time) else "guessed property"
            )


def limits(reader: Reader, words: Span, subject: Value) -> Iterator[Value]:
    """A number may have a unit that the code does not know: `10 km`."""
    yield from reader.values(words)
    if len(words) == 2 and number_in(words[0]) is not None:
        is_unit = words[1] in ("times", "long") or (reader.are_foreign(words[1:]) and words[1] not in thesaurus().words)
        is_own = is_number(subject.type) and any(kinship(words[1], own) is not None for own in subject.words)
        for value in reader.values(words[:1]) if is_unit or is_own or words[1] in _CURRENCIES else ():
            is_known = words[1] in _CURRENCIES | UNITS_OF_MEASURE or not reader.are_foreign(words[1:])
            yield value.assuming("filler" if is_own else "unit" if is_known else "loose noun")


@rule(
    "test",
    f"how={any_of(ANY)} <words>",
    f"how={any_of(_TIMES)} <words>",
    f"[at|on|in|of|from] <words> how={any_of(TRAILING)}",
    "no|not more=more_than|less_than|fewer_than <words>",
)
def against(reader: Reader, subject: Value, words: Span, how: str = "", more: str = "") -> Readings:
    operator = (ANY | _TIMES | TRAILING)[how or more]
    for limit in limits(reader, words, subject):
        if how in ("by", "within") and (limit.amount or (how == "by" and limit.type not in MOMENTS)):
            continue
        if operator == "==" and not is_number(limit.type):
            yield compared(reader, subject, "==", limit)
        elif limit.amount and how == "at least" and subject.type in MOMENTS:
            continue
        else:
            for bound in bounds(reader, subject, limit, is_time=how in _TIMES):
                found = compared(reader, bound, operator, limit)
                yield found and (negated(found) if more else found)


@rule("test", f"[no=no] degree={COMPARATIVE}|{_LONG_COMPARATIVES} than <words>")
def by_degree(reader: Reader, subject: Value, no: str, degree: str, words: Span) -> Readings:
    if degree in _GENERAL:
        return
    adjective = adjective_of(degree)
    is_entity = reader.reach.is_entity(subject.type)
    keys = (
        list(measures(reader, adjective, subject))
        if is_entity
        else list(filter(None, [direction(reader, adjective, subject)]))
    )
    if len(words) == 2 and number_in(words[0]) is not None:
        units = [(key, adjective.sign > 0) for key in reader.members(words[1:], subject) if is_number(key.type)]
        keys, words = (units, words[:1]) if units else (keys, words)
    for limit in limits(reader, words, subject):
        for key, is_high in keys:
            other: Value | None = limit
            if reader.reach.is_entity(limit.type) and limit.type == subject.type:
                other = next((far for far, _ in measures(reader, adjective, limit) if far.words == key.words), None)
            elif key.type in MOMENTS and (limit.amount or limit.type == DURATION):
                other = (now := reader.now(key.type)) and shifted(now, "-", limit)
            elif key.type in MOMENTS and is_whole(limit.type) and not is_year(limit):
                years = next(iter(ages(reader, subject)), None) if is_entity else None
                key, is_high = years or key, adjective.sign > 0
            found = other and compared(reader, key, ">" if is_high else "<", other)
            yield found and (negated(found) if no else found)


@rule(
    "test",
    "[strict=strictly] between|from|in_range|within|in|in_range_of <low:value> and|to|until|till|through <high> [,]"
    " [ends=exclusive|both_exclusive|both_excluded]",
    "<low:value> to|- <high> [,] [ends=exclusive]",
    "out=outside|outside_of|out_of [range] <low:value> and|to|- <high>",
)
def in_range(
    reader: Reader, subject: Value, low: Value, high: Span, strict: str = "", ends: str = "", out: str = ""
) -> Readings:
    below, above = ("<", ">") if strict or ends else ("<=", ">=")
    for bound in bounds(reader, subject, low, is_time=is_year(low)):
        for top in limits(reader, high, bound):
            sides = compared(reader, bound, above, low), compared(reader, bound.bare(), below, top)
            if sides[0] and sides[1] and low.code != top.code:
                inside = both(sides[0], sides[1]).assuming("minds the ends")
                yield negated(inside) if out else inside


@rule("test", f"[has|have|with|having] [no=no] degree={COMPARATIVE} <words> than <limit>")
def has_more(reader: Reader, subject: Value, no: str, degree: str, words: Span, limit: Span) -> Readings:
    """`has fewer points than the cost`, or than another of its kind."""
    for part in reader.members(words, subject):
        yield from reader.tests((*no.split(), degree, "than", *limit), part)
        for other in reader.values(limit):
            for theirs in reader.members(words, other)[:1] if other.type == subject.type else ():
                sides = [direction(reader, adjective_of(degree), side) for side in (part, theirs)]
                found = sides[0] and sides[1] and compared(reader, sides[0][0], "<>"[sides[0][1]], sides[1][0])
                yield found and (negated(found) if no else found)


@rule("test", "[has|have|with|there_is] [no=not|no] enough|sufficient <words> [left] for|to_cover <need:value>")
@rule(
    "test",
    "[has|have|with|there_is] [no=not|no] enough|sufficient <words> [left]",
    "[has|have|with] no=insufficient|too_few|too_little <words>",
)
def has_enough(reader: Reader, subject: Value, words: Span, no: str, need: Value | None = None) -> Readings:
    for part in reader.members(words, subject):
        yield from is_enough(reader, part, no, need)


@rule(
    "test",
    "[no=not] [high|large|big] enough|sufficient",
    "no=insufficient|too_low",
    "[no=not] enough|sufficient for|to_cover <need:value>",
)
@rule("test", "[no=not] cover~ <need:value>")
def is_enough(reader: Reader, subject: Value, no: str, need: Value | None = None) -> Readings:
    """With no need named, it is the one other number of the method."""
    numbers = [
        value for value in reader.variables if is_number(value.type) and not value.assumed and "id" not in value.words
    ]
    needs = (
        [need] if need else [value.assuming("argument", "default") for value in numbers if value.code != subject.code]
    )
    if is_number(subject.type) and len(needs) == 1:
        yield compared(reader, subject, "<" if no else ">=", needs[0])


@rule("test", "total|totals|sum_to|sums_to|come_to|comes_to|totalling|totaling <words>")
def adds_up_to(reader: Reader, subject: Value, words: Span) -> Readings:
    if (flow := as_flow(reader, subject)) and (whole := total(reader, flow)):
        yield from reader.tests(words, whole)


@rule("test", "<words>", "to|on|at|in|of <words>")
def equal_to(reader: Reader, subject: Value, words: Span) -> Readings:
    if len(words) > (2 if reader.reach.is_entity(subject.type) else 5) or "them" in words:
        return
    for other in limits(reader, words, subject):
        if (
            (is_boolean(other.type) and other.uses)
            or other.flow
            or subject.code in other.uses
            or other.words == ("signs",)
            or (subject.flow and "unit" in other.assumed)
        ):
            continue
        is_dated = subject.type in MOMENTS and other.type.simple_name in ("DayOfWeek", "Month")
        sides = reader.members((other.type.simple_name,), subject) if is_dated else [subject]
        if is_whole(other.type) and reader.reach.element(subject.type):
            sides = list(filter(None, [size_of(reader, subject)]))
        for side in sides:
            found = compared(reader, side, "==", other)
            yield found and found.assuming("slightly unusual", *("unusual",) * (other.constant is None))


@rule("test", "[with|has|have|having|whose|of|in|at|on|from|for] <words>")
def of_a_property(reader: Reader, subject: Value, words: Span) -> Readings:
    """The property may stand before its test, after it, or after the number in it."""
    if len(words) < 2 or reader.reach.element(subject.type) or is_number(subject.type):
        return
    cuts = [(0, end) for end in range(1, min(5, len(words)))]
    cuts += [(start, len(words)) for start in range(max(1, len(words) - 4), len(words))]
    cuts += [
        (at + 1, end)
        for at, word in enumerate(words)
        if number_in(word) is not None
        for end in (at + 2, at + 3)
        if end < len(words)
    ]
    cuts += [(start, len(words) - 1) for start in (1, 2) if start < len(words) - 1 and number_in(words[-1]) is not None]
    for start, end in cuts:
        before, after = words[:start], words[end:]
        if before[-1:] in (("and",), ("or",), (",",), ("not",), ("no",), ("is",)) or after[:1] in (("and",), (",",)):
            continue
        if before == ("set", "of"):
            continue
        rests = [before + after, *([before[:-1] + after] if before[-1:] in (("in",), ("of",)) else [])]
        rests += [after[1:]] if not before and after[:1] == ("of",) and len(after) > 2 else []
        for part in owned(reader, subject, words[start:end]):
            if (
                not after
                and is_plural(words[-1])
                and reader.reach.is_entity(part.type)
                and not reader.reach.element(part.type)
            ):
                continue  # `retired drivers` are no trips
            if not is_boolean(part.type) or after[-1:] in (("true",), ("false",)):
                for rest in rests:
                    for test in reader.tests(rest, part):
                        yield minding_null(reader, part, test).assuming(*("slightly unusual",) * bool(start))
                if reader.reach.element(part.type) and start == 1 and not after and words[0].startswith('"'):
                    yield holds(reader, part, text(words[0]))
                if reader.reach.element(part.type) and not start and not part.flow:
                    yield from (
                        holds(reader, part, value) for value in reader.values(after[after[0] in ("with", "as") :])
                    )


@rule("test", "<words>")
def of_the_value(reader: Reader, subject: Value, words: Span) -> Readings:
    if subject.type.name == ENTRY and words[0] not in ("not", "is"):
        yield from (test.assuming("property") for test in reader.tests(words, parts_of(reader, subject)[1]))


@rule("test", "<words>")
def after_a_verb(reader: Reader, subject: Value, words: Span) -> Readings:
    """`published after 2003`, `living in the city`: a verb that no name explains only leads to the comparison."""
    verb, rest = words[0], words[1:]
    is_unknown = verb.endswith(("ed", "ing", "s", "en", "ught")) and reader.are_foreign((verb,))
    is_light = verb in LINKING_VERBS or (is_unknown and verb not in thesaurus().words)
    if (is_unknown or verb in _POSSESSING) and 0 < len(rest) <= 3:
        # `speaks the language`
        owned_ = (test for test in reader.tests(("has", *rest), subject) if ".contains(" in test.code)
        yield from (test.assuming("linking verb") for test in owned_)
    is_measured = verb in _MEASURING and "than" in rest[1:3]
    is_led = rest and (rest[0] in PREPOSITIONS or any(rest[0] == key.split()[0] for key in ANY | _TIMES))
    if is_measured or (is_light and is_led):
        yield from (test.assuming("linking verb") for test in reader.tests(rest, subject))
    for end in (1, 2) if len(words) > 2 and words[0] in LINKING_VERBS else ():
        yield from (
            test.assuming("linking verb")
            for test in reader.tests(words[end:], subject)
            if words[end - 1] in PREPOSITIONS
        )


@rule(
    "test",
    "how=more_than|over|at_least|less_than|under|at_most|no_more_than <gap> side=short_of|below|under|above|over"
    " <limit:value>",
)
def by_a_margin(reader: Reader, subject: Value, how: str, gap: Span, side: str, limit: Value) -> Readings:
    """`more than 30 litres short of its capacity`."""
    for bound in bounds(reader, subject, limit) if is_number(limit.type) else ():
        high, low = (bound, limit) if side in ("above", "over") else (limit, bound)
        if margin := calculated(reader, high, "-", low):
            tests = reader.tests((*how.split(), *gap), margin)
            yield from (test.assuming("set phrase", "set phrase") for test in tests)
