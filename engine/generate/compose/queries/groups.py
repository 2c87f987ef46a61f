"""Maps from a key to the elements that have it, or to what those add up to."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.generate.compose.code import reductions
from limner.engine.generate.compose.code.flows import (
    COLLECTORS,
    as_flow,
    before_last,
    filtered,
    flow_in,
    function,
    mapped,
    stream_code,
    streamed,
)
from limner.engine.generate.compose.code.kinds import generic, is_boolean, is_jdk, is_number
from limner.engine.generate.compose.expressions.names import names, parts_of, within_optional
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import on_flows, tests_of_each
from limner.engine.generate.compose.queries.orders import EXTREME, adjective_of
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Flow, Reduction, Value, made, negated
from limner.engine.generate.hint.link import is_plural
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN

_PER = (
    "per|by|for_each|for_every|in_each|of_each|grouped_by|by_each|keyed_by|from_each|at_each|on_each|broken_down_by"
    "|under_each|with_each|split_by|for_each_different"
)


def _group_keys(reader: Reader, flow: Flow, words: Span) -> Iterator[tuple[int, Value]]:
    """A key may be of the elements as they were before a mapping."""
    depths = [len(flow.stages), *(at for at, stage in enumerate(flow.stages) if stage.operation in ("map", "flatMap"))]
    for depth in depths:
        item = flow.stages[depth].item if depth < len(flow.stages) else flow.item
        for key in reader.keys(words, item):
            if reader.reach.element(key.type) and not is_plural(words[-1]):
                continue
            if not key.flow and key.code != item.code:
                yield depth, key
            elif not key.flow and depth == len(flow.stages):
                yield depth, key.assuming("unusual")


@rule("step", f"[,] {_PER} <words>")
def per_group(reader: Reader, subject: Value, words: Span) -> Readings:
    if reduction := subject.reduction:
        element = reduction.flow.stages[0].item if reduction.flow.stages else reduction.flow.item
        if reduction.operation == "average" and names(reader, words, element) in ((), ("part of a name",)):
            yield subject.assuming("filler")
        for depth, key in _group_keys(reader, reduction.flow, words):
            yield reductions.grouped(reader, reduction, depth, key)
        if reduction.operation == "count":
            for keys in reader.members(words, streamed(reduction.flow)):
                if keys.flow and keys.flow.stages[-1:] and keys.flow.stages[-1].operation == "flatMap":
                    yield _counts(reader, keys)
    elif reader.reach.mapping(reader.goal.type) or (reader.goal.kind == "declare" and not reader.goal.type.is_known):
        yield from (value and value.assuming("unusual") for value in by_group(reader, subject, verb="", words=words))


def _counts(reader: Reader, keys: Value) -> Value | None:
    flow = flow_in(keys)
    if (found := before_last(keys, "map")) and found[1].body:
        flow, key = flow_in(found[0]), found[1].body
    else:
        key = flow.item
    return reductions.grouped(reader, Reduction("count", flow), len(flow.stages), key, keys)


@rule(
    "step",
    "verb=group~|bucket~|index~|key~|map~|organise~|organize~|split|partition~|categorize~ [them] by|on|per|under"
    " <words>",
)
@on_flows
def by_group(reader: Reader, subject: Value, verb: str, words: Span) -> Readings:
    """The wanted type says whether a key has one element or many."""
    flow, wanted = flow_in(subject), reader.reach.mapping(reader.goal.type)
    is_index = verb.startswith(("index", "key", "map"))
    if wanted and not verb.startswith("group"):
        is_index = not reader.reach.element(wanted[1])
    for depth, key in _group_keys(reader, flow, words):
        is_summed = wanted and is_number(wanted[1]) and is_number(flow.item.type) and not verb
        yield reductions.grouped(
            reader, Reduction("sum" if is_summed else "index" if is_index else "list", flow), depth, key
        )


@rule(
    "step", "partition~|split|separate~|group~ [them] by|on|into [whether] <words> [and_not|or_not|and_rest|and_others]"
)
@rule("step", "partition~|split|separate~|divide~ [them] into|in|by <words> and|vs|versus|or|/ <others>")
@on_flows
def partitioned(reader: Reader, flow: Value, words: Span, others: Span = ()) -> Readings:
    item = flow_in(flow).item
    for test in tests_of_each(reader, flow, words):
        if others and all(other.code != negated(test).code for other in tests_of_each(reader, flow, others)):
            continue
        code = f"{stream_code(flow_in(flow))}.collect({COLLECTORS}.partitioningBy({function(item, test)}))"
        yield made(code, generic("Map", BOOLEAN, generic("List", item.type)), flow, test)


@rule(
    "value",
    "[build|make|create] [map|lookup|lookup_table|lookup_map|index|dictionary|table] [of|from|each|:] [each] <key>"
    " ->|to <value>",
)
def keyed(reader: Reader, key: Span, value: Span) -> Readings:
    is_said = not {"map", "lookup", "->", "index"}.isdisjoint(reader.reading.tokens.span)
    if reader.elements or not (reader.reach.mapping(reader.goal.type) or (is_said and not reader.goal.type.is_known)):
        return
    for found in reader.values(value[value[0] in ("its", "their") :]):
        many = as_flow(reader, found)
        if found.reduction:
            yield from reader.steps(("per", *key), found)
        elif many:
            yield from reader.steps(("keyed", "by", *key), many)


@rule("step", "group~ [them] by <key> and|,|then|,_then|,_and <words>")
@on_flows
def grouped_then(reader: Reader, flow: Value, key: Span, words: Span) -> Readings:
    for value in reader.steps(words[:-1] if words[-1] in ("each", "them") else words, flow):
        if value.reduction:
            yield from reader.steps(("per", *key), value)


@rule(
    "value",
    "[count] how_often|how_many_times|frequency_of|frequencies_of|occurrences_of|occurrences_per [each] <items>"
    " [occurs|appears|comes_up|shows_up|is_used|was_used|turns_up]",
    "<items> frequencies|frequency|histogram",
)
def frequencies(reader: Reader, items: Span) -> Readings:
    for flow in reader.flows(items):
        item = flow_in(flow).item
        if not is_boolean(item.type) and (flow_in(flow).stages or not reader.reach.is_entity(item.type)):
            yield _counts(reader, flow)


def _totals(reader: Reader, keys: Value, words: Span) -> Iterator[Value]:
    """For each of the keys that some elements have, what `words` make of those elements."""
    found = before_last(keys, "map")
    if not found or not found[1].body:
        return
    source, key = found[0], found[1].body
    inner = reader.on(source)
    for value in inner.values(words[:-3] if words[-3:-1] == ("across", "their") else words):
        measure = (
            reductions.size_of(reader, value)
            if value.flow and reader.reach.is_entity(flow_in(value).item.type)
            else value
        )
        measure = reductions.total(reader, value) if measure and measure.flow else measure
        reduction = measure and measure.reduction
        if (
            measure
            and reduction
            and reduction.operation in ("count", "sum", "average")
            and measure.code.startswith(source.code)
        ):
            stages = reduction.flow.stages
            depth = next((at for at, stage in enumerate(stages) if stage.operation != "filter"), len(stages))
            table = reductions.grouped(reader, reduction, depth, key, measure)
            yield from filter(None, [table and as_flow(reader, table)])


def _best(reader: Reader, entries: Value, *, is_high: bool) -> Value | None:
    key, value = parts_of(reader, flow_in(entries).item)
    best = reductions.extreme(reader, entries, ((value, is_high),))
    return best and within_optional(best, flow_in(entries).item, key)


@rule("step", f"[that|which|who] with|has|have|having|had degree={EXTREME} <words>")
@on_flows
def best_group(reader: Reader, flow: Value, degree: str, words: Span) -> Readings:
    """`the doctor with the most appointments`, where there are only appointments."""
    for entries in _totals(reader, flow, words):
        yield _best(reader, entries, is_high=adjective_of(degree).sign > 0)


@rule(
    "step",
    "how=most|least common|frequent|popular|used|frequently_used",
    "[that|which] occurs|appears|comes_up how=most|least [often]",
)
@on_flows
def most_common(reader: Reader, flow: Value, how: str) -> Readings:
    is_repeated = flow_in(flow).stages or is_jdk(flow_in(flow).item.type)
    if is_repeated and (counts := _counts(reader, flow)) and (entries := as_flow(reader, counts)):
        yield _best(reader, entries, is_high=how == "most")


@rule("step", "with|having|whose|who_have|that_have|who_has <words>")
@on_flows
def groups_that(reader: Reader, flow: Value, words: Span) -> Readings:
    """`customers with more than 3 orders`, where there are only orders."""
    if not before_last(flow, "map") or len(words) > 8:
        return
    for at in range(1, len(words)):
        for measure, test in ((words[:at], words[at:]), (words[at:], words[:at])):
            for entries in _totals(reader, flow, measure):
                key, value = parts_of(reader, flow_in(entries).item)
                for passing in reader.tests(test, value):
                    chosen = filtered(entries, passing)
                    yield chosen and mapped(reader, chosen, key._replace(words=flow_in(flow).item.words))


@rule("value", "[build|make|create] map|lookup|lookup_table|index|table|dictionary of <value:value>")
def as_a_map(reader: Reader, value: Value) -> Readings:
    yield value.assuming("filler") if value.summary and reader.reach.mapping(value.type) else None
