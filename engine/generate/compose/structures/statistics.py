"""What takes a look at a whole list: the median, repeats, ranks, and orders that need more than a key."""

from __future__ import annotations

from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.flows import (
    COLLECTORS,
    COMPARATOR,
    before_last,
    filtered,
    flow_in,
    function,
    mapped,
    ordered,
    staged,
    stream_code,
)
from limner.engine.generate.compose.code.indexing import indexed
from limner.engine.generate.compose.code.kinds import DECIMAL, DOUBLE, ENTRY, LONG, generic, held_by, is_number
from limner.engine.generate.compose.code.reductions import extreme, first, size_of
from limner.engine.generate.compose.code.reuse import local_name, stream_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import SUPERLATIVE
from limner.engine.generate.compose.queries.filters import DROP, is_count, on_flows, tests_of_each
from limner.engine.generate.compose.queries.orders import SORT, extremes
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.structures.positions import ORDINALS
from limner.engine.generate.compose.text.conversions import as_numbers
from limner.engine.generate.compose.values import CHOICE, OR, PRODUCT, Value, made, relation
from limner.engine.generate.hint.link import is_plural
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box, unbox
from limner.engine.java.types import STRING, Type

_NOUN = "one|element|item|entry|value|number"
_NOUNS = "ones|elements|items|entries|values|numbers"
_OCCUR = "occur|occurs|appear|appears|show_up|shows_up|occurring|appearing"


def _has_numbers(flow: Value) -> bool:
    return is_number(flow_in(flow).item.type) and flow_in(flow).item.type != DECIMAL


@rule("step", "median")
@on_flows
def median(reader: Reader, flow: Value) -> Readings:
    if _has_numbers(flow) and not reader.elements:
        name = local_name(reader, flow, "sorted", "inOrder")
        code = f"({name}[({name}.length - 1) / 2] + {name}[{name}.length / 2]) / 2"
        found = made(
            code, DOUBLE, flow, binding=PRODUCT, words=("median",), requires=relation(f"{name}.length", ">", "0")
        )
        values = f"{stream_code(flow_in(flow))}.mapToDouble(Number::doubleValue).sorted().toArray()"
        yield found._replace(setup=(*found.setup, f"double[] {name} = {values};"))


@rule(
    "step",
    "verb=sum|total|add_up|add_them_up|average|mean|max|maximum|min|minimum|largest|smallest|biggest [them] [up]",
)
@on_flows
def of_numbers_in_text(reader: Reader, flow: Value, verb: str) -> Readings:
    if flow_in(flow).item.type == STRING and flow_in(flow).is_copy and is_number(reader.goal.type):
        numbers = as_numbers(reader, flow)
        yield from reader.steps(tuple(verb.split()), numbers.assuming("converted")) if numbers else ()


@rule("step", f"[find|get] which=second|third degree={SUPERLATIVE} [distinct=distinct|unique|different] [{_NOUN}]")
@on_flows
def by_rank(reader: Reader, flow: Value, which: str, degree: str, distinct: str) -> Readings:
    flow = staged(flow, "distinct") if distinct else flow
    for key, is_high in extremes(reader, flow_in(flow).item, degree, ()):
        if ranked := ordered(reader, flow, ((key, is_high),)):
            yield first(staged(ranked, "skip", str(ORDINALS.index(which))))


@rule("step", f"[{_NOUN}] [that|which] [is] closest|nearest [{_NOUN}] to <target:value>")
@on_flows
def closest(reader: Reader, flow: Value, target: Value) -> Readings:
    item = flow_in(flow).item
    if _has_numbers(flow) and is_number(target.type) and target.type != DECIMAL:
        distance = made(f"Math.abs({item.code} - {target.within(PRODUCT)})", DOUBLE, item, target)
        yield extreme(reader, flow, ((distance, False),))


def _tally(reader: Reader, flow: Value) -> Value:
    """Each element with its count, in the order in which they first come."""
    item = flow_in(flow).item
    counts = (
        f"{COLLECTORS}.groupingBy({item.code} -> {item.code}, java.util.LinkedHashMap::new, {COLLECTORS}.counting())"
    )
    code = f"{stream_code(flow_in(flow))}.collect({counts}).entrySet().stream()"
    return stream_of(reader, code, Type(ENTRY, (box(item.type), box(LONG))), ("counts",), flow)


def _keys(reader: Reader, entries: Value, like: Value) -> Value | None:
    entry, item = flow_in(entries).item, flow_in(like).item
    return mapped(reader, entries, entry.call("getKey()", box(item.type), words=item.words))


@rule(
    "step",
    f"[{_NOUNS}] [that|which] {_OCCUR} how=more_than_once|at_least_twice|only_once|exactly_once|once|just_once|twice",
    f"[{_NOUNS}] [that|which] {_OCCUR} how=more_than|at_least|exactly <count:value> times",
    f"[find|list] how=duplicated|repeated|duplicates|duplicate [{_NOUNS}]",
    f"how=not repeating|repeated [{_NOUNS}]",
)
@on_flows
def by_frequency(reader: Reader, flow: Value, how: str, count: Value | None = None) -> Readings:
    if count and not is_count(count):
        return
    signs = {"more than": ">", "at least": ">=", "exactly": "=="}
    is_once = how == "not" or (how.endswith("once") and "more" not in how)
    bound = f"{signs[how]} {count.code}" if count else "== 1" if is_once else "== 2" if how == "twice" else "> 1"
    counts = _tally(reader, flow)
    entry = flow_in(counts).item.code
    found = _keys(reader, staged(counts, "filter", f"{entry} -> {entry}.getValue() {bound}", count), flow)
    yield found and found.assuming("set phrase" if how == "not" else "filler")


@rule(
    "step",
    f"[find|get] degree=most|least frequent|common|frequently_occurring [{_NOUN}]",
    f"[{_NOUN}] [that|which] {_OCCUR} degree=most|least [often|frequently]",
    f"[top] <count:value> degree=most|least frequent|common [{_NOUNS}]",
)
@on_flows
def most_frequent(reader: Reader, flow: Value, degree: str, count: Value | None = None) -> Readings:
    counts = _tally(reader, flow)
    keys = ((flow_in(counts).item.call("getValue()", box(LONG)), degree == "most"),)
    if count is None:
        kind, best = flow_in(flow).item, extreme(reader, counts, keys)
        yield best and best.call(f"map({ENTRY}::getKey)", generic("Optional", kind.type), words=kind.words)
    elif is_count(count) and (ranked := ordered(reader, counts, keys)):
        yield _keys(reader, staged(ranked, "limit", count.code, count), flow)


@rule("step", "[with|put|putting] nulls|null_values|null end=last|first|at_end|at_start|to_end|go_last|go_first")
@on_flows
def with_nulls(reader: Reader, flow: Value, end: str) -> Readings:
    if (found := before_last(flow, "sorted")) and (order := found[1].body):
        code = f"{COMPARATOR}.nulls{'First' if end.endswith(('first', 'start')) else 'Last'}({order.code})"
        yield staged(found[0], "sorted", code, order._replace(code=code)).assuming("set phrase")


@rule(
    "step",
    f"{SORT} [them] numerically|by_numeric_value|as_numbers|by_their_numeric_value [,] [in]"
    " [down=descending|biggest_first|largest_first|highest_first] [ascending|smallest_first] [order]",
)
@on_flows
def numerically(reader: Reader, flow: Value, down: str) -> Readings:
    item = flow_in(flow).item
    if item.type == STRING:
        found = ordered(reader, flow, ((made(f"Double.parseDouble({item.code})", DOUBLE, item), bool(down)),))
        yield found and found.assuming("set phrase")


@rule(
    "step",
    "replace~|swap|substitute [all|any|every|each] <words> with|by <new:value>",
    "set|turn|change [all|any|every] <words> to|into <new:value>",
)
@rule(
    "step",
    "[with] <words> replaced with|by <new:value>",
    "treat~|count~ <words> as <new:value>",
    "<words> count|counts as <new:value>",
)
@on_flows
def replaced_elements(reader: Reader, flow: Value, words: Span, new: Value) -> Readings:
    item = flow_in(flow).item
    is_text = item.type == STRING and len(words) == 1 and not words[0].startswith(("null", "empt", "blank"))
    if (value := fit(reader, new, item.type)) and not value.setup:
        for test in tests_of_each(reader, flow, words):
            body = made(
                f"{test.within(OR)} ? {value.code} : {item.code}",
                item.type,
                test,
                value,
                binding=CHOICE,
                words=item.words,
            )
            yield mapped(reader, flow, body.assuming(*("unusual",) * is_text))


@rule(
    "step", "verb=shuffle~ [it|them]", "verb=rotate~ [it|them] [to] way=left|right by <count:value> [places|positions]"
)
def rearranged_copy(reader: Reader, subject: Value, verb: str, way: str = "", count: Value | None = None) -> Readings:
    if (count and not is_count(count)) or subject.type.dims or reader.goal.kind == "none" or reader.reading.is_in_place:
        return
    if items := indexed(reader, subject):
        name, type_ = (
            local_name(reader, items.whole, "rotated" if count else "shuffled"),
            generic("List", items.element),
        )
        call = f"rotate({name}, {'-' * (way == 'left')}{count.within(0)})" if count else f"shuffle({name})"
        found = made(name, type_, items.whole, *filter(None, [count]), words=subject.words)
        setup = f"{type_} {name} = new java.util.ArrayList<>({items.whole.code});", f"java.util.Collections.{call};"
        yield found._replace(setup=(*found.setup, *setup))


@rule("step", "reverse~|backwards|in_reverse|flip~ [order]", "reverse order of", "put=put|arrange in reverse order")
def reversed_parts(reader: Reader, subject: Value, put: str = "") -> Readings:
    """The parts of a text keep their separator."""
    yield from reader.steps(("reverse",), subject) if put and subject.type != STRING else ()
    if subject.flow and subject.flow.separator and (items := indexed(reader, subject)):
        found = items.stream(reader, items.places(), items.at(f"{items.size} - 1 - {items.counter}"))
        yield found._replace(flow=flow_in(found)._replace(separator=subject.flow.separator))


@rule("step", "row|rows verb=sum|sums|total|totals|maximum|maximums|max|averages|average")
@rule("step", "verb=sum|sums|total|totals|maximum|max|minimum|min|average|averages of each|every row")
@on_flows
def of_each_row(reader: Reader, flow: Value, verb: str) -> Readings:
    row = flow_in(flow).item
    for body in reader.about(row).steps((verb.removesuffix("s"),), row) if reader.reach.element(row.type) else ():
        value = fit(reader, body, DOUBLE if verb.startswith("av") else reader.reach.element(row.type) or DOUBLE)
        yield value and staged(flow, "map", function(row, value), value, reader.item(value.type, ("totals",)))


@rule(
    "step",
    "[keep|only] [those|ones] [that|which] [is|are] how=above|below|over|under|greater_than|less_than|larger_than"
    "|smaller_than"
    "|higher_than|lower_than|equal_to|equal|at_least|at_most [their] measure=average|mean|maximum|max|minimum|min"
    "|median",
)
@on_flows
def against_the_whole(reader: Reader, flow: Value, how: str, measure: str) -> Readings:
    if not _has_numbers(flow) or flow_in(flow).stages or reader.elements:
        return
    for whole in reader.steps((measure,), flow.bare())[:1]:
        whole = whole.call("orElse(0)", unbox(held)) if (held := held_by(whole.type)) else whole
        name, item = local_name(reader, whole, measure), flow_in(flow).item
        signs = {"at least": ">=", "at most": "<=", "equal": "==", "equal to": "=="}
        sign = signs.get(how, "<" if how.startswith(("below", "under", "less", "smaller", "lower")) else ">")
        found = filtered(flow, relation(item.code, sign, name, item))
        yield found and found._replace(setup=(*found.setup, *whole.setup, f"{whole.type} {name} = {whole.code};"))


@rule(
    "step",
    f"[verb=average|mean|sum|total] [,] {DROP}|after_dropping|after_removing highest|largest|max|lowest|smallest|min"
    " and"
    f" highest|largest|max|lowest|smallest|min [{_NOUN}|{_NOUNS}|score|scores]",
)
@on_flows
def without_extremes(reader: Reader, flow: Value, verb: str) -> Readings:
    if _has_numbers(flow) and not flow_in(flow).stages and (size := size_of(reader, flow)):
        inner = staged(staged(staged(flow, "sorted"), "skip", "1"), "limit", f"Math.max(0, {size.code} - 2)")
        yield from (value.assuming("set phrase") for value in (reader.steps((verb,), inner) if verb else [inner]))


@rule("step", "distinct|unique|dedupe~|deduplicate~", f"{DROP} [any] duplicates|dupes|repeats")
@on_flows
def distinct_in_any_case(reader: Reader, flow: Value) -> Readings:
    if reader.ignores_case and flow_in(flow).item.type == STRING and not reader.elements:
        seen = local_name(reader, flow, "seen")
        found = staged(flow, "filter", f"{seen}::add").assuming("ignores case")
        setup = f"java.util.Set<String> {seen} = new java.util.TreeSet<>(String.CASE_INSENSITIVE_ORDER);"
        yield found._replace(setup=(*found.setup, setup))


@rule("step", "move|put <words> to|at end=end|back|front|start|beginning")
@on_flows
def moved_to_an_end(reader: Reader, flow: Value, words: Span, end: str) -> Readings:
    """The sort is stable."""
    for test in tests_of_each(reader, flow, ("0",) if words in (("zeros",), ("zeroes",)) else words):
        if is_plural(words[-1]) or len(words) > 1:
            yield ordered(reader, flow, ((test, end not in ("end", "back")),))
