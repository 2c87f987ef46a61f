"""Elements by their position, positions by their element, and slices."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.fitting import number, plain
from limner.engine.generate.compose.code.flows import as_flow, flow_in, function, staged
from limner.engine.generate.compose.code.indexing import Indexed, indexed, numbers_of
from limner.engine.generate.compose.code.kinds import DECIMAL, generic, held_by, is_boolean, is_jdk, is_number
from limner.engine.generate.compose.code.reuse import stream_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import DROP, is_count, on_flows, tests_of_each
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import AND, PRIMARY, PRODUCT, SUM, UNARY, Value, made, negated, relation
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN, INT

ORDINALS = ("first", "second", "third", "fourth", "fifth")
_NOUN = "one|element|item|entry|value|number"
_NOUNS = "ones|elements|items|entries|values|numbers"
_FALLING_BACK = frozenset({"or", "if", "else", "otherwise", "when", "unless", "default"})
_HIGH = ("largest", "biggest", "max", "maximum", "highest", "greatest")
_LOW = ("smallest", "min", "minimum", "lowest")


def _element(items: Indexed, place: str, least: str, *parts: Value) -> Value:
    """It is there if the size is above `least`."""
    found = items.at(place)
    there = relation(items.size, ">", least)
    return made(found.code, found.type, items.whole, *parts, words=found.words, store=found.store, requires=there)


@rule("step", f"[take|get|pick] which={'|'.join(ORDINALS)}|last [{_NOUN}]")
def by_ordinal(reader: Reader, subject: Value, which: str) -> Readings:
    """Plainer than a stream, where nothing is said of a missing element."""
    is_direct = subject.type.dims or (reader.reach.is_a(subject.type, "List") and not subject.entry)
    is_certain = not held_by(reader.goal.type) and _FALLING_BACK.isdisjoint(reader.reading.tokens.span)
    if is_direct and is_certain and (items := indexed(reader, subject)) and is_jdk(items.element):
        items = items._replace(whole=subject) if which != "last" and subject.binding == PRIMARY else items
        found = _element(items, f"{items.size} - 1" if which == "last" else str(ORDINALS.index(which)), "0")
        yield found._replace(requires=None)


@rule(
    "step",
    f"[take|get|pick] which=second|third [to|from] last|end [{_NOUN}]",
    f"[take|get|pick] which=penultimate|next_to_last|last_but_one|middle [{_NOUN}]",
    f"[take|get|pick] {_NOUN} at [index|position] <index:value>",
)
def by_position(reader: Reader, subject: Value, which: str = "", index: Value | None = None) -> Readings:
    if (index and not is_count(index)) or not (items := indexed(reader, subject)):
        return
    if index:
        found = _element(items, index.code, index.within(SUM), index)
        there = f"{index.within(SUM)} >= 0 && {index.within(SUM)} < {items.size}"
        yield found if index.constant is not None else found._replace(requires=Value(there, BOOLEAN, binding=AND))
    elif which == "middle":
        yield _element(items, f"{items.size} / 2", "0")
    else:
        back = 3 if which == "third" else 2
        yield _element(items, f"{items.size} - {back}", str(back - 1)).assuming("set phrase")


def tests_at(reader: Reader, items: Indexed, words: Span) -> list[Value]:
    item = items.at()
    if is_boolean(item.type) and words[-1] in ("true", "false", "set", "trues", "falses") and len(words) <= 4:
        return [negated(item) if words[-1].startswith("false") or "not" in words else item]
    words = words[:-1] if len(words) > 1 and words[-1] in (*_NOUN.split("|"), "byte", "bytes") else words
    found = reader.about(item).tests(("0",) if words in (("zeros",), ("zeroes",)) else words, item)
    equal = [compared(reader, item, "==", value) for value in reader.values(words) if value.code.isidentifier()]
    return [test for test in (*found, *filter(None, equal)) if not test.setup]


@rule(
    "step",
    "[find|get] [which=first|last] index|position of|where|at_which <words>",
    "[find|get] index|position of which=first|last [occurrence_of] <words>",
)
def place_of(reader: Reader, subject: Value, which: str, words: Span) -> Readings:
    if not (items := indexed(reader, subject)):
        return
    at, places = items.counter, items.places()
    if words[0] in _HIGH + _LOW and len(words) <= 2 and is_number(items.element) and items.element != DECIMAL:
        sign = (">" if words[0] in _HIGH else "<") + "=" * (which == "last")
        best = f"(best, {at}) -> {items.at().code} {sign} {items.at('best').code} ? {at} : best"
        if len(words) == 1 or words[1] in _NOUN.split("|") or reader.link(words[1:], items.at().words) is not None:
            found = made(f"{places}.reduce({best}).orElse(-1)", INT, items.whole, words=("index",))
            yield found._replace(requires=relation(items.size, ">", "0")).assuming("set phrase")
    for test in tests_at(reader, items, words) if words[0] not in ("first", "last") else ():
        code = f"{places}.filter({at} -> {test.code}).{'max' if which == 'last' else 'findFirst'}()"
        there = Value(f"{code}.isPresent()", test.type)
        yield made(f"{code}.orElse(-1)", INT, items.whole, test, words=("index",), requires=there)


@rule("step", "[find|get|list] indexes|indices|positions of|where|at_which [all] <words>")
def places_of(reader: Reader, subject: Value, words: Span) -> Readings:
    if items := indexed(reader, subject):
        for test in tests_at(reader, items, words):
            yield numbers_of(
                reader, f"{items.places()}.filter({items.counter} -> {test.code})", ("indexes",), items.whole, test
            )


@rule(
    "step",
    f"[keep|take] [only] every which=other|second|third|fourth|fifth [{_NOUN}] [,] [starting] [with|at|from]"
    " [start=first|second]",
    f"[keep|take] [only] [{_NOUNS}] at|in|with which=even|odd indexes|indices|positions|index",
    f"[keep|take] [only] every <count:value> [th] [{_NOUN}] [,] starting with|at|from start=first",
)
def at_intervals(
    reader: Reader, subject: Value, which: str = "", start: str = "", count: Value | None = None
) -> Readings:
    """`every third` alone may start with the first or the third."""
    if (count and not is_count(count)) or not (items := indexed(reader, subject)):
        return
    step = count.within(UNARY) if count else str(ORDINALS.index(which) + 1 if which in ORDINALS else 2)
    rest = int(which == "odd" or start == "second")
    places = f"{items.places()}.filter({items.counter} -> {items.counter} % {step} == {rest})"
    found = items.stream(reader, places, items.at(), *filter(None, [count]))
    yield found.assuming(*("far-fetched",) * (which in ORDINALS and not start))


@rule(
    "step",
    f"[take|get|keep] {_NOUNS}|slice|sublist|subarray|part|range from|between [index|position] <start:value>"
    " to|and|up_to|until|up_to_but_not_including [index|position] <end:value> [,] [end]"
    " [ends=inclusive|exclusive|excluded|included]",
    "from [index|position] <start:value> to|up_to index <end:value> [,] [ends=inclusive|exclusive]",
    "from index <start:value> to|up_to <end:value> [,] [ends=inclusive|exclusive]",
    "from index|position <start:value> [on|onwards|to_end]",
)
@on_flows
def sliced(reader: Reader, flow: Value, start: Value, end: Value | None = None, ends: str = "") -> Readings:
    if is_count(start) and (end is None or is_count(end)):
        is_said = any(word.startswith(("index", "pos", "slice", "sub")) for word in reader.reading.tokens.span)
        is_inclusive = ends == "included" or reader.reading.is_inclusive
        head = staged(flow, "limit", end.code + " + 1" * is_inclusive, end) if end else flow
        yield staged(head, "skip", start.code, start).assuming(
            "set phrase" if is_said else "far-fetched", "minds the ends"
        )


@rule(
    "step",
    f"{DROP}|all_but|everything_except|everything_but|all_except which=last|first_and_last [{_NOUN}|{_NOUNS}]",
    f"{DROP}|all_but|everything_except|everything_but|all_except which=last <count:value> [{_NOUNS}]",
)
def without_the_last(reader: Reader, subject: Value, which: str, count: Value | None = None) -> Readings:
    count = count or number(Decimal(1))
    if (
        is_count(count)
        and (items := indexed(reader, subject))
        and (flow := as_flow(reader, items.whole._replace(flow=None)))
    ):
        if subject.flow:
            flow = flow._replace(flow=flow_in(flow)._replace(separator=subject.flow.separator, is_copy=True))
        found = staged(flow, "limit", f"Math.max(0, {items.size} - {count.within(PRODUCT)})", count)
        yield (staged(found, "skip", "1") if which != "last" else found).assuming("set phrase")


@rule("step", "[take|keep|only|just] [only] last|final <count:value>")
def last_of_a_stream(reader: Reader, subject: Value, count: Value) -> Readings:
    if (
        subject.flow
        and subject.type.name.endswith("Stream")
        and is_count(count)
        and (items := indexed(reader, subject))
    ):
        start = f"Math.max(0, {items.size} - {count.within(PRODUCT)})"
        code = f"{items.whole.code}.subList({start}, {items.size}).stream()"
        yield stream_of(
            reader, code, items.element, items.whole.words, items.whole, count, separator=subject.flow.separator
        )


@rule("step", "[then] take|keep next <count:value>")
@on_flows
def next_few(reader: Reader, flow: Value, count: Value) -> Readings:
    if is_count(count) and [stage.operation for stage in flow_in(flow).stages[-1:]] == ["skip"]:
        yield staged(flow, "limit", count.code, count)


@rule(
    "step",
    f"{DROP}|after [first] header|headers|heading [line|row]",
    "first line|row is header",
    "with|has|it_has|which_has header [line|row]",
)
@on_flows
def without_header(reader: Reader, flow: Value) -> Readings:
    yield staged(flow, "skip", "1")


@rule(
    "step", f"{DROP} leading <words>", "drop|skip while <words>", "drop|skip [everything] denied=until [first] <words>"
)
@rule("step", "[everything] [starting] denied=from|after first <words> [on|onwards]")
@on_flows
def without_leading(reader: Reader, flow: Value, words: Span, denied: str = "") -> Readings:
    for test in tests_of_each(reader, flow, words):
        holding = negated(test) if denied else test
        found = staged(flow, "dropWhile", function(flow_in(flow).item, holding), holding)
        yield staged(found, "skip", "1") if denied == "after" else found


@rule(
    "step",
    "split|break|partition|cut|divide|group|chunk|batch [it|them] [up] into|in"
    " chunks|batches|groups|pages|sublists|lists|blocks"
    f" of [size|at_most] <size:value> [{_NOUNS}|each] [,] [last_one_may_be_shorter|last_may_be_shorter"
    "|last_one_may_be_smaller]",
)
def in_chunks(reader: Reader, subject: Value, size: Value) -> Readings:
    if is_count(size) and not subject.type.dims and (items := indexed(reader, subject)):
        at, step = items.counter, size.within(UNARY)
        places = f"java.util.stream.IntStream.iterate(0, {at} -> {at} < {items.size}, {at} -> {at} + {step})"
        code = f"{items.whole.code}.subList({at}, Math.min({at} + {step}, {items.size}))"
        yield items.stream(reader, places, Value(code, generic("List", items.element), words=("chunks",)), size)


@rule("step", f"[take|get] which={'|'.join(ORDINALS)}|last column", "[take|get] column <index:value>")
@on_flows
def column(reader: Reader, flow: Value, which: str = "", index: Value | None = None) -> Readings:
    row = flow_in(flow).item
    if (cells := indexed(reader.about(row), row)) and (
        index is None or (is_count(index) and index.constant in (None, 0))
    ):
        cell = cells.at(index.code if index else f"{cells.size} - 1" if which == "last" else str(ORDINALS.index(which)))
        body = made(cell.code, cell.type, row, *filter(None, [index]), words=("cell",))
        yield staged(flow, "map", function(row, body), body, reader.item(body.type, ("cells",)))


@rule(
    "value",
    "[all] [whole] numbers|integers|ints from|between <start:value> to|and|through|up_to <end:value> [,]"
    " [ends=inclusive|exclusive]",
)
def in_a_range(reader: Reader, start: Value, end: Value, ends: str) -> Readings:
    is_alone = not any(reader.reach.element(value.type) for value in reader.variables)
    if is_alone and plain(reader, start).type == INT == plain(reader, end).type:
        ints = f"java.util.stream.IntStream.range{'Closed' * (ends != 'exclusive')}({start.code}, {end.code})"
        yield numbers_of(reader, ints, ("numbers",), start, end).assuming("minds the ends")
