"""Sorting, and the one or few that come first in an order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from limner.engine.english.thesaurus import Adjective, thesaurus
from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.flows import (
    Keys,
    before_last,
    filtered,
    flow_in,
    ordered,
    resumed,
    staged,
    streamed,
)
from limner.engine.generate.compose.code.kinds import DATE, DURATION, ENTRY, MOMENTS, is_boolean, is_number
from limner.engine.generate.compose.code.reductions import extreme, size_of
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.phrases import COMPARATIVE, SUPERLATIVE
from limner.engine.generate.compose.queries.filters import is_count, on_flows
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made
from limner.engine.generate.hint.link import by_spelling, is_plural, singular
from limner.engine.generate.hint.tokens import Span, number_in
from limner.engine.java.types import STRING, VOID

SORT = "sort~|order~|rank~|arrange~"
_UP = "ascending|asc|increasing|low_to_high|lowest_to_highest|a_to_z|a_z|alphabetical|alphabetically|chronological"
_UP += "|chronologically|natural|naturally|numerically|lexicographically|to_z"
_DOWN = "descending|desc|decreasing|reverse|reversed|high_to_low|highest_to_lowest|z_to_a|z_a|backwards"
_DOWN += "|reverse_alphabetical|reverse_alphabetically|reverse_chronological|z_to"
_DIRECTIONS = {"first", "last", "top", "order", *f"{_UP}|{_DOWN}".split("|")} - {"reverse", "reversed", "backwards"}
_AFTER_A_PLACE = frozenset({"letter", "letters", "char", "character", "word", "line", "element", "one"})
_LONG_FORMS = [f"{degree} {word}" for degree in ("most", "least") for word in (*thesaurus().adjectives, "recently")]
EXTREME = f"{SUPERLATIVE}|{any_of(_LONG_FORMS)}"
_DEGREE = f"{EXTREME}|{COMPARATIVE}"


def adjective_of(words: str) -> Adjective:
    """Of a comparative or a superlative, such as `cheaper` or `least expensive`."""
    degree, _, word = words.rpartition(" ")
    known = thesaurus()
    if not degree:
        return known.superlatives.get(word) or known.comparatives[word]
    adjective = known.adjectives[word.removesuffix("ly") if word == "recently" else word]
    return adjective.reversed() if degree in ("least", "less") else adjective


def direction(reader: Reader, adjective: Adjective, key: Value) -> tuple[Value, bool] | None:
    """What to compare, for a key that the hint names, and whether the adjective means a high one."""
    if key.type in MOMENTS or (is_number(key.type) and "year" in key.words and adjective.time):
        return (key, adjective.time > 0) if adjective.time else None
    is_span = "age" in key.words or any(map(is_plural, key.words))
    if is_number(key.type) and "age" in adjective.measures and not is_span:
        return key, adjective.time > 0  # the newest version is the highest
    if reader.reach.element(key.type) or (key.type == STRING and "length" in adjective.measures):
        size = size_of(reader, key)
        return size and (size, adjective.sign > 0)
    is_ranked = reader.reach.is_enum(key.type) and (
        adjective.takes_any_number or set(key.words) & set(adjective.measures)
    )
    is_measure = is_number(key.type) or key.type == DURATION or is_ranked
    if key.type == STRING and adjective.takes_any_number:
        return key.assuming("far-fetched"), adjective.sign > 0
    return (key, adjective.sign > 0) if is_measure else None


def measures(reader: Reader, adjective: Adjective, subject: Value) -> Iterator[tuple[Value, bool]]:
    """What the adjective may measure of a value, and whether it means a high one."""
    if not reader.reach.is_entity(subject.type):
        yield from filter(None, [direction(reader, adjective, subject)])
        return
    parts = [part for part in parts_of(reader, subject) if "id" not in part.words]
    for place, word in enumerate(adjective.measures):
        for part in parts:
            assumed = by_spelling((word,), part.words)
            is_said = any(singular(word) == singular(own) for own in part.words)
            if assumed is not None and is_said and part.type not in (STRING, *MOMENTS):
                found = part.assuming(*assumed[:1], *("unusual",) * min(place, 2))
                yield from filter(None, [direction(reader, adjective._replace(time=0), found)])
    if "duration" in adjective.measures:
        yield from ((length, adjective.sign > 0) for length in reader.members(("duration",), subject))
    times = [part for part in parts if part.type in MOMENTS or (is_number(part.type) and "year" in part.words)]
    for part in times if adjective.time and not adjective.takes_any_number else ():
        is_origin = not {"birth", "born", "created", "dob"}.isdisjoint(part.words) and "age" in adjective.measures
        yield part.assuming("property", *("unusual",) * (len(times) > 1 and not is_origin)), adjective.time > 0
    numbers = [part for part in parts if is_number(part.type)]
    if len(numbers) == 1 and (adjective.takes_any_number or subject.type.name == ENTRY):
        yield numbers[0].assuming("property"), adjective.sign > 0


def _order(keys: Keys, *parts: Value) -> Value:
    code = "; ".join(f"{key.code} {descends}" for key, descends in keys)
    return made(code, VOID, *(key for key, _ in keys), *parts, keys=tuple((key.bare(), down) for key, down in keys))


def _keys(reader: Reader, item: Value, words: Span) -> Iterator[Value]:
    for key in reader.keys(words, item):
        size = size_of(reader, key) if reader.reach.element(key.type) else None
        yield size.assuming("unusual") if size else key


@rule("order", f"<words> [,] [in] [up={_UP}] [down={_DOWN}] [order]", f"[in] up={_UP} [order] [by|of] <words>")
@rule("order", f"[in] down={_DOWN} [order] [by|of] <words>", f"in [up={_UP}] [down={_DOWN}] <words> order")
def by_key(reader: Reader, item: Value, words: Span, up: str = "", down: str = "") -> Readings:
    for key in _keys(reader, item, words):
        if reader.reach.is_comparable(key.type):
            yield _order(((key, bool(down)),))


@rule("order", f"[in] up={_UP} [order]", f"[in] down={_DOWN} [order]")
def by_nature(reader: Reader, item: Value, up: str = "", down: str = "") -> Readings:
    if reader.reach.is_comparable(item.type) and ("chrono" not in up + down or item.type in MOMENTS):
        yield _order(((item, bool(down)),))
    elif reader.reach.is_entity(item.type) and ("alpha" in up + down or "chrono" in up + down):
        parts = parts_of(reader, item)
        is_named = [part.type == STRING and part.words in (("name",), ("title",), ("key",)) for part in parts]
        keys = [p for p, is_name in zip(parts, is_named) if (is_name if "alpha" in up + down else p.type in MOMENTS)]
        yield from (_order(((key.assuming("property"), bool(down)),)) for key in keys)


@rule(
    "order",
    f"[with|from] degree={_DEGREE} <words?> end=first|last|on_top|at_top|at_end",
    f"[from] degree={EXTREME} to {EXTREME}",
)
@rule("order", f"<words> [,|:] [with|from] degree={_DEGREE} [one|ones] end=first|last|on_top|at_top|at_end")
@rule("order", f"<words> [,] [from] degree={EXTREME} to {EXTREME}")
def by_degree(reader: Reader, item: Value, degree: str, words: Span = (), end: str = "first") -> Readings:
    for key, is_high in extremes(reader, item, degree, () if words in (("one",), ("ones",)) else words):
        yield _order(((key, is_high != (end in ("last", "at end"))),))


def extremes(reader: Reader, item: Value, degree: str, words: Span) -> Iterator[tuple[Value, bool]]:
    adjective = adjective_of(degree)
    if not words:
        yield from measures(reader, adjective, item)
    for key in reader.keys(words, item) if words else ():
        if key.code == item.code:
            yield from ((found.after(key), high) for found, high in measures(reader, adjective, item))
        elif reader.reach.is_entity(key.type):
            yield from ((found.assuming("unusual"), high) for found, high in measures(reader, adjective, key))
        else:
            yield from filter(None, [direction(reader, adjective, key)])


@rule("order", "<words> end=first|last")
def by_test(reader: Reader, item: Value, words: Span, end: str) -> Readings:
    for test in reader.about(item).tests(words, item):
        if is_boolean(test.type):
            yield _order(((test.assuming("slightly unusual"), end == "first"),))


_TIES = (
    "ties|tie|break_ties|breaking_ties|ties_broken|tie_break|tiebreak|on_tie|on_ties|for_ties|if_equal|with_ties_broken"
    "|tiebreaker|tie_breaker|when_equal|if_tied|when_tied|in_case_of_tie|among_equals|within_that|within_each|secondary"
)


@rule("order", "<one:order> then|and|,|,_then|and_then|;|;_then|,_and [by] <other:order>")
@rule("order", f"<one:order> [,|;|and|,_and] {_TIES} [,|:] [go|sorted] [by|to] <other:order>")
@rule("order", f"<one:order> ,|and|,_then|then [by] <other:order> {_TIES}|as_tiebreaker|as_tie_breaker|to_break_ties")
def then_by(reader: Reader, item: Value, one: Value, other: Value) -> Readings:
    if len(other.keys) == 1 and other.keys[0][0].code not in (key.code for key, _ in one.keys):
        yield _order((*one.keys, *other.keys), one, other)


@rule(
    "order",
    "<one:order> ,|;|and|,_and|then [for|on|if] within|same|equal [same|each] <key> [,|:|->] [by] <other:order>",
)
@rule("order", "<one:order> ,|;|and|,_and|then|,_then [by] <other:order> within|for_same|for_equal [same|each] <key>")
def within_a_key(reader: Reader, item: Value, one: Value, key: Span, other: Value) -> Readings:
    is_day = key in (("day",), ("date",)) and one.keys[-1][0].type == DATE
    if is_day or any(found.code == one.keys[-1][0].code for found in reader.keys(key, item)):
        yield from then_by(reader, item, one, other)


@rule("step", f"{SORT} [them|it] [by|on|according_to|,|:|so|so_that|->] <words>", "in_order_of <words>")
@on_flows
def sorted_by(reader: Reader, flow: Value, words: Span) -> Readings:
    for order in reader.read("order", words, flow_in(flow).item):
        yield (found := ordered(reader, flow, order.keys)) and found.after(order)


@rule("step", "[by] <words>")
@on_flows
def in_order(reader: Reader, flow: Value, words: Span) -> Readings:
    """With no verb, only a direction shows that an order is meant."""
    is_span = "to" in words and sum(word in thesaurus().superlatives or word in ("high", "low", "z") for word in words)
    after = [b for a, b in pairwise(words) if a in ("first", "last")]
    is_place = words[0] in ("first", "last") or any(word in _AFTER_A_PLACE or number_in(word) for word in after)
    is_place = is_place or {"in", "reverse", "reversed", "order"}.issuperset(words)
    is_a_thing = "order" in reader.reach.things and words[0] != "in"  # `every paid order`
    if (is_span or not _DIRECTIONS.isdisjoint(set(words) - {"order"} if is_a_thing else words)) and not is_place:
        yield from sorted_by(reader, flow, words=words)


@rule("step", f"{SORT} [them|it]", "in_order|in_sorted_order")
@on_flows
def sorted_naturally(reader: Reader, flow: Value) -> Readings:
    yield ordered(reader, flow, ((flow_in(flow).item, False),))


@rule("step", f"[take|pick|find|get|keep] degree={EXTREME} <words?>", f"degree={EXTREME} [one] by|in <words>")
@rule("step", f"[one] [that|which|who] with|has|have|having|had degree={EXTREME} <words>")
@rule("step", f"[that|which|who] [is|was] <words> degree={EXTREME}", f"whose <words> is degree={EXTREME}")
@on_flows
def the_most(reader: Reader, flow: Value, degree: str, words: Span) -> Readings:
    for key, is_high in extremes(reader, flow_in(flow).item, degree, () if words == ("one",) else words):
        yield extreme(reader, flow, ((key, is_high),))


@rule("step", "[that|which|who] [is|was|were] <verb> end=first|last|most_recently")
@on_flows
def first_in_time(reader: Reader, flow: Value, verb: Span, end: str) -> Readings:
    """`who was hired first`."""
    for key in reader.keys(verb, flow_in(flow).item) if len(verb) == 1 else ():
        if key.type in MOMENTS:
            yield extreme(reader, flow, ((key._replace(cost=key.cost - 0.5), end != "first"),))


@rule(
    "step",
    f"[take|keep|only] [top] <count:value> degree={EXTREME} [by] <words?>",
    f"degree={EXTREME} <count:value> [by] <words?>",
)
@rule("step", f"[top] <count:value> [that|which|who] with|have|having degree={EXTREME} <words>")
@on_flows
def the_few_most(reader: Reader, flow: Value, count: Value, degree: str, words: Span) -> Readings:
    if not is_count(count):
        return
    if not words and degree == "top" and any(stage.operation == "sorted" for stage in flow_in(flow).stages):
        yield staged(flow, "limit", count.code, count)
        return
    for key, is_high in extremes(reader, flow_in(flow).item, degree, () if words == ("ones",) else words):
        yield (found := ordered(reader, flow, ((key, is_high),))) and staged(found, "limit", count.code, count)


@rule("value", "<count> <items> tail=with|having|that_have|who_have <rest>")
def few_with(reader: Reader, count: Span, items: Span, tail: str, rest: Span) -> Readings:
    for flow in reader.flows(items) if len(count) <= 2 and reader.values(count[-1:]) else ():
        yield from reader.steps((*count, "with", *rest), flow)


@rule("step", f"[,|;] {_TIES} [,|:] [go|sorted] [by|to] <words>")
@on_flows
def ties_by(reader: Reader, flow: Value, words: Span) -> Readings:
    limited = before_last(flow, "limit")
    found = before_last(limited[0] if limited else flow, "sorted")
    if found and found[1].body:
        for order in reader.read("order", words, flow_in(flow).item):
            if again := ordered(reader, found[0], (*found[1].body.keys, *order.keys)):
                yield (resumed(again, limited[1], flow_in(flow).item) if limited else again).after(order)


@rule("step", f"[,|;] {_TIES} [,|:] [go] [by|to] <words>", f"[,|;] <words> {_TIES}")
def tie_of_extreme(reader: Reader, subject: Value, words: Span) -> Readings:
    if subject.keys and subject.reduction:
        flow = subject.reduction.flow
        for order in (*reader.read("order", words, flow.item), *reader.read("order", (*words, "first"), flow.item)):
            yield (found := extreme(reader, streamed(flow), (*subject.keys, *order.keys))) and found.after(order)


@rule("step", "next [upcoming] [one]")
@on_flows
def next_to_come(reader: Reader, flow: Value) -> Readings:
    """The first after the moment that a filter names, or else after now."""
    item = flow_in(flow).item
    moments = [part for part in parts_of(reader, item) if part.type in MOMENTS and reader.reach.is_entity(item.type)]
    keys = [part for part in moments if f"{part.code}.is" in flow.code]
    for key in keys or [part for part in moments if len(moments) == 1 or "start" in part.words[0]]:
        is_ahead = (now := reader.now(key.type)) and compared(reader, key, ">", now)
        ahead = flow if keys else is_ahead and filtered(flow, is_ahead.assuming("default"))
        yield ahead and extreme(reader, ahead, ((key.assuming("default"), False),))


@rule("step", f"degree={EXTREME} first")
def in_the_same_order(reader: Reader, subject: Value, degree: str) -> Readings:
    """In `the names of the 3 cheapest, lowest first` the order is the one that chose them."""
    stages = subject.flow.stages if subject.flow else ()
    for order in (stage.body for stage in stages if stage.operation == "sorted" and stage.body and stage.body.keys):
        key, descends = order.keys[0]
        found = direction(reader, adjective_of(degree), key)
        if found and found[1] == descends:
            yield subject.assuming("set phrase")
