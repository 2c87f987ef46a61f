"""Counts, sums, averages and joined text, of a whole flow or by group."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.generate.compose.code import reductions
from limner.engine.generate.compose.code.flows import COLLECTORS, as_flow, flow_in, function, mapped, stream_code
from limner.engine.generate.compose.code.kinds import generic, is_boolean, is_number
from limner.engine.generate.compose.expressions.queries import on_flows, tests_of_each
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Flow, Reduction, Value, made, text
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN, STRING

_COUNT = "count|counts|counted|number|how_many|tally|num|total_number|count_up|count_how_many|amount_of|total_count"
_JOIN = "join~|concatenate~|concat|glue~|combine~"
_SEPARATED = "separated|delimited"
_PER = "per|by|for_each|for_every|in_each|of_each|grouped_by|by_each|keyed_by|from_each|at_each|on_each|broken_down_by"


@rule("step", f"{_COUNT} [them|those] [are_there|there_are|do_we_have|we_have]")
def counted(reader: Reader, subject: Value) -> Readings:
    if flow := as_flow(reader, subject):
        yield reductions.size_of(reader, flow)
    elif is_number(subject.type) and subject.words and subject.constant is None and not subject.reduction:
        yield subject.assuming("slightly unusual")  # the number of copies is `copies`


@rule("step", f"{_COUNT}|count_of <words>")
@on_flows
def counted_where(reader: Reader, flow: Value, words: Span) -> Readings:
    for value in reader.steps(words, flow):
        if value.flow:
            yield reductions.size_of(reader, value.assuming("slightly unusual"))


@rule("value", "how_many <items> does|do|did|has|have <owner> [have|has|hold|contain|got]")
def count_of_owned(reader: Reader, items: Span, owner: Span) -> Readings:
    yield from reader.values(("count", *items, "of", *owner))


@rule("value", "<items> [do] we_have|are_there|there_are|exist <rest?>")
def that_we_have(reader: Reader, items: Span, rest: Span) -> Readings:
    yield from (value.assuming("filler") for value in reader.values(items + rest))


@rule(
    "step",
    "sum~|total~|add_up|add_them_up|add_together|added_up|added_together|combined|overall|grand_total|in_total"
    " [them] [up]",
)
@on_flows
def summed(reader: Reader, flow: Value) -> Readings:
    yield reductions.total(reader, flow)


@rule("step", "average~|avg|mean [them]")
@on_flows
def averaged(reader: Reader, flow: Value) -> Readings:
    yield reductions.average(reader, flow)


@rule("step", "verb=sum|total|add_up|sum_up|average|avg|mean [of] <key>")
@on_flows
def reduced_by_key(reader: Reader, flow: Value, verb: str, key: Span) -> Readings:
    reduce = reductions.average if verb in ("average", "avg", "mean") else reductions.total
    for body in reader.keys(key, flow_in(flow).item):
        yield (values := mapped(reader, flow, body)) and reduce(reader, values.assuming("slightly unusual"))


@rule("step", "product|multiply~ [them] [together]")
@on_flows
def product(reader: Reader, flow: Value) -> Readings:
    type_ = flow_in(flow).item.type
    if is_number(type_) and type_.simple_name in ("int", "Integer"):
        yield made(f"{stream_code(flow_in(flow))}.reduce(1, (product, factor) -> product * factor)", type_, flow)


@rule(
    "step",
    f"{_JOIN}|{_SEPARATED} [them] [together] with|by|using|on <separator:value> [between|in_between|between_them]",
)
@rule(
    "step",
    f"[as|in|into] <separator:value> {_SEPARATED}|joined [string|list|text]",
    "with <separator:value> between|in_between [them]",
)
@rule("step", f"{_JOIN} [them] [,] [into_one_string|into_string] [,] {_SEPARATED} with|by <separator:value>")
@on_flows
def joined(reader: Reader, flow: Value, separator: Value) -> Readings:
    yield reductions.joined(reader, flow, separator)


@rule(
    "step",
    f"[{_JOIN}] [,] one_per_line|each_on_own_line|each_on_its_own_line|on_separate_lines|line_by_line|each_on_new_line",
)
@on_flows
def one_per_line(reader: Reader, flow: Value) -> Readings:
    yield reductions.joined(reader, flow, text('"\\n"'))


@rule("step", f"{_JOIN} [them] [together]")
@on_flows
def run_together(reader: Reader, flow: Value) -> Readings:
    yield (found := reductions.joined(reader, flow, text('""'))) and found.assuming("far-fetched")


def _group_keys(reader: Reader, flow: Flow, words: Span) -> Iterator[tuple[int, Value]]:
    """A key may be of the elements as they were before a mapping."""
    depths = [len(flow.stages), *(at for at, stage in enumerate(flow.stages) if stage.operation in ("map", "flatMap"))]
    for depth in depths:
        item = flow.stages[depth].item if depth < len(flow.stages) else flow.item
        for key in reader.keys(words, item):
            if not key.flow and key.code != item.code:
                yield depth, key
            elif not key.flow and depth == len(flow.stages):
                yield depth, key.assuming("unusual")


@rule("step", f"[,] {_PER} <words>")
def per_group(reader: Reader, subject: Value, words: Span) -> Readings:
    if reduction := subject.reduction:
        for depth, key in _group_keys(reader, reduction.flow, words):
            yield reductions.grouped(reader, reduction, depth, key)
    elif reader.reach.mapping(reader.goal.type):
        yield from (value and value.assuming("unusual") for value in by_group(reader, subject, verb="", words=words))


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
        yield reductions.grouped(reader, Reduction("index" if is_index else "list", flow), depth, key)
        if wanted and is_number(wanted[1]) and is_number(flow.item.type) and not verb:
            yield reductions.grouped(reader, Reduction("sum", flow), depth, key.assuming("default"))


@rule("step", "partition~|split|separate~|group~ [them] by|on|into [whether] <words> [and_not|or_not|and_rest]")
@on_flows
def partitioned(reader: Reader, flow: Value, words: Span) -> Readings:
    item = flow_in(flow).item
    for test in tests_of_each(reader, flow, words):
        code = f"{stream_code(flow_in(flow))}.collect({COLLECTORS}.partitioningBy({function(item, test)}))"
        yield made(code, generic("Map", BOOLEAN, generic("List", item.type)), flow, test)


@rule("value", "[map|lookup|index|dictionary|table] [of|from|each|:] <key> ->|to <value>")
def keyed(reader: Reader, key: Span, value: Span) -> Readings:
    if not reader.reach.mapping(reader.goal.type) and "map" not in reader.reading.tokens.span:
        return
    for found in reader.values(value):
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
    "how_often|how_many_times|frequency_of|frequencies_of|occurrences_of|count_occurrences_of|count_how_often [each]"
    " <items> [occurs|appears]",
)
@rule("value", "<items> frequencies|frequency|histogram")
def frequencies(reader: Reader, items: Span) -> Readings:
    for flow in reader.flows(items):
        item = flow_in(flow).item
        if not is_boolean(item.type) and (item.type == STRING or not reader.reach.is_entity(item.type)):
            yield reductions.grouped(reader, Reduction("count", flow_in(flow)), len(flow_in(flow).stages), item, flow)
