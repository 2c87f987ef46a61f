"""Counts, sums, averages and joined text, of a whole flow or by group."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code import reductions
from limner.engine.generate.compose.code.arithmetic import calculated
from limner.engine.generate.compose.code.fitting import plain
from limner.engine.generate.compose.code.flows import (
    as_flow,
    condition_of,
    filtered,
    flow_in,
    mapped,
    stream_code,
)
from limner.engine.generate.compose.code.kinds import DOUBLE, is_number, is_whole
from limner.engine.generate.compose.expressions.derived import names_an_amount
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import on_flows
from limner.engine.generate.compose.queries.orders import EXTREME, adjective_of
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import PRODUCT, SUM, Value, made, statement, text, variable
from limner.engine.generate.hint.link import is_plural
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.generics import promote

_COUNT = (
    "count|counts|counted|number|how_many|tally|num|total_number|count_up|count_how_many|amount_of|total_count"
    "|headcount|count_number|total_up_number"
)
_RATES = word_set("rate fee per unit surcharge bonus penalty")
_SUMS = word_set("fee charge surcharge bonus penalty fine discount deposit tip tax rate margin")
_JOIN = "join~|concatenate~|concat|glue~|combine~"
_SEPARATED = "separated|delimited"


@rule("step", f"{_COUNT} [them|those] [are_there|there_are|do_we_have|we_have]")
def counted(reader: Reader, subject: Value) -> Readings:
    if subject.summary and reader.reach.mapping(subject.type):
        return
    if amounts := _counted_already(reader, subject):
        yield reductions.total(reader, amounts)
    elif flow := as_flow(reader, subject):
        yield reductions.size_of(reader, flow)
    elif is_number(subject.type) and subject.words and subject.constant is None and not subject.reduction:
        yield subject.assuming("slightly unusual")  # the number of copies is `copies`


def _counted_already(reader: Reader, subject: Value) -> Value | None:
    """`how many seats` adds up the seats of each booking, or the values of `seatsByRow`."""
    pair, span = reader.reach.mapping(subject.type), reader.reading.tokens.span
    if pair and is_number(pair[1]) and subject.words[1:2] in (("by",), ("per",)) and subject.words[0] in span:
        values = reader.members(("values",), subject) if is_plural(subject.words[0]) else []
        return as_flow(reader, values[0]) if values else None
    if subject.code.endswith(".values()") and subject.words and subject.words[0] in span:
        is_counts = is_number(reader.reach.element(subject.type) or subject.type) and is_plural(subject.words[0])
        return as_flow(reader, subject) if is_counts else None
    last = subject.flow.stages[-1] if subject.flow and subject.flow.stages else None
    body = last.body if last and last.operation == "map" else None
    return subject if body and is_number(body.type) and names_an_amount(body) else None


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
    yield from (reductions.total(reader, amounts) for amounts in _amounts(reader, flow))


def _amounts(reader: Reader, flow: Value) -> Iterator[Value]:
    """Things add up by their amount, or by the only number that they have."""
    item = flow_in(flow).item
    if not reader.reach.is_entity(item.type):
        yield flow
        return
    numbers = [
        part for part in parts_of(reader, item) if is_number(part.type) and part.words[-1] not in ("id", "number")
    ]
    sure = [part for part in numbers if len(numbers) == 1 or part.words in (("amount",), ("total",), ("subtotal",))]
    yield from filter(None, (mapped(reader, flow, part.assuming("property")) for part in sure if len(sure) == 1))


@rule("step", "average~|avg|mean [them]")
@on_flows
def averaged(reader: Reader, flow: Value) -> Readings:
    yield from (reductions.average(reader, amounts) for amounts in _amounts(reader, flow))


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
    f"{_JOIN}|{_SEPARATED} [them] [together] [into_one_string|into_string] with|by|using|on <separator:value>"
    " [between|in_between|between_them]",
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


@rule("value", "[what] kind=percentage|percent|share|fraction|proportion|ratio|rate of <items>")
def share(reader: Reader, kind: str, items: Span) -> Readings:
    for flow in reader.flows(items):
        source = as_flow(reader, flow_in(flow).source)
        part, whole = reductions.size_of(reader, flow), source and reductions.size_of(reader, source)
        if condition_of(flow_in(flow)) and part and whole and not flow_in(flow).source.type.name.endswith("Stream"):
            scale = "100.0 * " if kind.startswith("percent") else "(double) "
            yield made(f"{scale}{part.code} / {whole.code}", DOUBLE, part, binding=PRODUCT, words=(kind,))


@rule("value", "for_each|for_every|per <key> ,|:|-> <words>")
def for_each_key(reader: Reader, key: Span, words: Span) -> Readings:
    for value in reader.values(words) if len(key) <= 3 else ():
        yield from reader.steps(("per", *key), value) if value.reduction else ()


@rule(
    "value", "how_many <items> each|every <key> has|have|holds|had|got", "how_many <items> does|do|did each <key> have"
)
def count_for_each(reader: Reader, items: Span, key: Span) -> Readings:
    yield from reader.values(("count", *items, "per", *key))


@rule("value", "<rate:value> [each] per|for_each|for_every <unit>", "<rate:value> <noun> per|for_each|for_every <unit>")
def at_a_rate(reader: Reader, rate: Value, unit: Span, noun: Span = ()) -> Readings:
    """`50 points per night` is that many times the nights, and `the bill per guest` is a share."""
    if (
        is_number(rate.type)
        and not rate.reduction
        and len(noun) <= 2
        and (not noun or (rate.constant is not None and reader.are_foreign(noun)))
    ):
        for count in reader.values((*unit[:-1], f"{unit[-1]}s")) if len(unit) <= 2 and is_word(unit[-1]) else ():
            units = reductions.size_of(reader, count) or count
            is_rate = rate.constant is not None or rate.code.isupper() or not _RATES.isdisjoint(rate.words)
            # A contract's fee is for all of its days, but its rate is for one.
            is_rate = is_rate and not (rate.uses and rate.uses == units.uses and rate.words[-1:] == ("fee",))
            if is_whole(units.type):
                yield calculated(reader, rate.assuming("unusual"), "*" if is_rate else "/", units)


@rule("value", "<noun> of <amount:value>", "<amount:value> <noun>")
def called_so(reader: Reader, noun: Span, amount: Value) -> Readings:
    """`a fee of 2.50`."""
    is_label = noun[-1] in _SUMS and (len(noun) == 1 or (len(noun) == 2 and reader.are_foreign(noun[:1])))
    if isinstance(amount.constant, Decimal) and not amount.unit and is_label:
        is_a_name = any("synonym" not in value.assumed for value in reader.values(noun))
        yield None if is_a_name else amount.assuming("label")


@rule("value", f"difference|gap|spread|range between|of one={EXTREME} and other={EXTREME} <words>")
def between_extremes(reader: Reader, one: str, other: str, words: Span) -> Readings:
    low, high = sorted((one, other), key=lambda degree: adjective_of(degree).sign)
    for top, bottom in zip(*(reader.values((*degree.split(), *words))[:1] for degree in (high, low))):
        if adjective_of(low).sign < adjective_of(high).sign:
            yield calculated(reader, plain(reader, top), "-", plain(reader, bottom.bare()))


@rule("step", "[that|which|who] [is|are|have|has|with] <words> average|mean [one]")
@rule("step", "[that|which|who] [is|are|have|has|with] how=above|below average <key>")
@on_flows
def against_the_average(reader: Reader, flow: Value, words: Span = (), how: str = "", key: Span = ()) -> Readings:
    """The test is read against a number, and the average is then of whatever was compared with that."""
    if not how and words[-1] not in ("than", "above", "below", "over", "under"):
        return
    item, name = flow_in(flow).item, reader.unused_name("average", "mean")
    inner = reader.following(statement("", declares=(variable(name, DOUBLE, (name,)),))).about(item)
    keys = [part for part in parts_of(reader, item) if is_number(part.type)] if not is_number(item.type) else [item]
    for test in inner.tests((*(words or (*key, how)), name), item):
        for part in (part for part in keys if test.code.startswith(f"{part.code} ")):
            values = flow.bare() if part is item else mapped(reader, flow.bare(), part)
            mean, found = values and reductions.average(reader, values), filtered(flow, test)
            if mean and found and mean.type.simple_name == "OptionalDouble":
                yield found._replace(setup=(*found.setup, f"double {name} = {mean.code}.orElse(0);"))


@rule("value", "<key> [,] verb=summed|totalled|totaled|added_up|averaged over|across|for [all|each|every] <items>")
def reduced_over(reader: Reader, key: Span, verb: str, items: Span) -> Readings:
    for values in reader.flows((*key, "over", *items)):
        yield (reductions.average if verb == "averaged" else reductions.total)(reader, values)


@rule("value", "<items> do|does we|you grow|sell|offer|stock|carry|use|own|hold|serve|support|cover|employ|keep")
def that_we_deal_in(reader: Reader, items: Span) -> Readings:
    """`which brands do we sell` are those of the products at hand."""
    for value in reader.values(items):
        flow = value.flow or (value.reduction and value.reduction.flow)
        if flow and any(stage.operation in ("map", "flatMap") for stage in flow.stages):
            yield value.assuming("linking verb")


@rule(
    "value",
    "[how_many|number_of] <noun> of <size:value> [are|is|do_we] needed|required|need for|to_pack|to_hold|to_fit"
    "|to_carry|to_cover|to_seat <amount:value> [,] [rounding_up|rounded_up|round_up]",
)
def batches(reader: Reader, noun: Span, size: Value, amount: Value) -> Readings:
    amount = reductions.size_of(reader, amount) or amount
    if len(noun) == 1 and is_plural(noun[0]) and is_whole(size.type) and is_whole(amount.type) and not size.unit:
        code = f"Math.floorDiv({amount.within(SUM)} + {size.within(PRODUCT)} - 1, {size.code})"
        yield made(code, promote(amount.type, size.type), amount, size, words=noun).assuming("set phrase")
