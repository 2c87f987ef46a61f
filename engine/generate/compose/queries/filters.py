"""Steps from many values to many: filter, flatten, distinct, slice, and the parts of two collections."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import wraps

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.comparisons import holds, is_absent
from limner.engine.generate.compose.code.fitting import fit, number, plain
from limner.engine.generate.compose.code.flows import (
    COLLECTORS,
    as_flow,
    before_last,
    condition_of,
    filtered,
    flattened,
    flow_in,
    function,
    staged,
    stream_code,
)
from limner.engine.generate.compose.code.kinds import ENTRY, MOMENTS, generic, held_by, is_number, is_whole
from limner.engine.generate.compose.code.reductions import first, last, size_of
from limner.engine.generate.compose.conditions.relations import related
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import IF, LINKING_VERBS, UNLESS
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import SUM, Value, made, negated
from limner.engine.generate.hint.link import kinship
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING

DROP = (
    "remove|removes|removing|drop|drops|dropping|skip|skipping|exclude|excluding|ignore|ignoring|except|except_for"
    "|without"
    "|filter_out|filtering_out|leave_out|leaving_out|omit|omitting|discard|discarding|but_not|not_counting|other_than"
    "|hide|hiding|leaving_aside|not_including|get_rid_of|weed_out|strip_out|throw_away|throw_out|apart_from|minus"
    "|do_not_count|do_not_include|no"
)
KEEP = (
    "keep|keeps|keeping|only|retain|filter|filter_to|filter_by|filter_for|filter_on|filtered_to|filtered_by|select|just"
)
_NO_TEST = word_set(
    "sort sorted sum average join joined group grouped per append add put remove keep return first take"
)
_RELATED = 0.4
# They go with an amount or a list without narrowing it, unless some name has them.
_OF_AMOUNTS = word_set("""
    sold bought booked worked driven travelled traveled spent earned consumed logged recorded billed charged played
    stored carried covered offered involved seen listed represented mentioned appear appears appearing occur occurs
""")
_DEALING = word_set("worked works made placed owns holds")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def on_flows(build: Callable[..., Readings]) -> Callable[..., Readings]:
    """For a step that needs a subject with elements."""

    @wraps(build)
    def checked(reader: Reader, subject: Value, **matched: object) -> Readings:
        flow = as_flow(reader, subject)
        return build(reader, flow, **matched) if flow else ()

    return checked


def tests_of_each(reader: Reader, flow: Value, words: Span) -> list[Value]:
    if "," in words[1:-1] and {"and", "or", "but", "not"}.isdisjoint(words) and len(words) > 7:
        return []
    item = flow_in(flow).item
    return reader.about(item).tests(words, item)


@rule(
    "step",
    "<words>",
    f"{KEEP} [only] <words>",
    "<words> only",
    "[only] count~|consider~|include~|use~ only <words>",
    "only count~|consider~|include~|use~|for|of <words>",
)
@on_flows
def kept(reader: Reader, flow: Value, words: Span) -> Readings:
    if words[0] not in (",", "and", "then", "or") and (words[0] not in _NO_TEST or reader.reading.could_name(words[0])):
        yield from (filtered(flow, test) for test in tests_of_each(reader, flow, words))


@rule("step", f"[{KEEP}] {IF}|where <words>")
@on_flows
def kept_if(reader: Reader, flow: Value, words: Span) -> Readings:
    conditions = reader.about(flow_in(flow).item).conditions(words)
    yield from (filtered(flow, condition.assuming("slightly unusual")) for condition in conditions)


@rule("step", f"{DROP} [all|any|every] [{IF}] <words>", f"{UNLESS} <words>", "<words> removed|excluded|dropped|skipped")
@on_flows
def dropped(reader: Reader, flow: Value, words: Span) -> Readings:
    yield from (filtered(flow, negated(test)) for test in tests_of_each(reader, flow, words))
    item = flow_in(flow).item
    for other in reader.values(words):
        if not other.flow and (is_among := holds(reader, other, item)):
            yield filtered(flow, negated(is_among).assuming("slightly unusual"))


@rule("value", f"{DROP} <words> from|in <items>")
def dropped_from(reader: Reader, words: Span, items: Span) -> Readings:
    for flow in reader.flows(items):
        yield from dropped(reader, flow, words=words)


@rule("value", f"{DROP} <items>")
def all_but(reader: Reader, items: Span) -> Readings:
    for flow in reader.flows(items):
        if condition := condition_of(flow_in(flow)):
            whole = as_flow(reader, flow_in(flow).source)
            yield whole and filtered(whole, negated(condition).bare().after(flow).assuming("slightly unusual"))


@rule(
    "step",
    "distinct|unique|different|dedupe~|dedup~|deduplicate~|de_dupe|uniq|uniquely|once_each|each_once|each_only_once"
    "|only_once|each_listed_once|each_one_once|each_just_once",
    f"[with] {DROP}|free_of [any] duplicates|dupes|dups|repeats|repetitions",
    "duplicates|dupes removed|dropped",
)
@on_flows
def distinct(reader: Reader, flow: Value) -> Readings:
    stages = flow_in(flow).stages
    flow = flow.assuming(*("unusual" for stage in stages if stage.operation == "limit"))
    yield flow if stages and stages[-1].operation == "distinct" else staged(flow, "distinct")


@rule("step", "flatten~|flat [into_one_list|into_single_list]")
@on_flows
def flat(reader: Reader, flow: Value) -> Readings:
    if flow_in(flow).item.type.name == ENTRY:
        yield flattened(reader, flow, parts_of(reader, flow_in(flow).item)[1])
        return
    has_been = any(stage.operation == "flatMap" for stage in flow_in(flow).stages)
    yield flow if has_been else flattened(reader, flow, flow_in(flow).item)


def is_count(value: Value) -> bool:
    return is_whole(value.type) and not value.unit and not value.flow and not value.reduction


@rule(
    "step",
    "[take|keep|only|just] [only|at_most|up_to] first <count:value>",
    "limit~|cap~|truncate~ [to|at] <count:value> [results|items|entries|hits]",
    "at_most|up_to|no_more_than|max|take <count:value> [results|items|entries|of_them|hits]",
    "<count:value> at_most|max",
)
@on_flows
def limited(reader: Reader, flow: Value, count: Value) -> Readings:
    if is_count(count):
        yield staged(flow, "limit", count.code, count)


@rule("step", f"{DROP}|after|all_but|everything_except|everything_but|all_except first <count?>", "skip~ <count>")
@on_flows
def skipped(reader: Reader, flow: Value, count: Span) -> Readings:
    for value in reader.values(count) if count and count != ("one",) else [number(Decimal(1))]:
        if is_count(value):
            yield staged(flow, "skip", value.code, value)


@rule("step", "[take|keep|only|just] [only] last|final <count:value>")
@on_flows
def last_few(reader: Reader, flow: Value, count: Value) -> Readings:
    size = size_of(reader, flow)
    if is_count(count) and size and not flow_in(flow).stages:
        yield staged(flow, "skip", f"Math.max(0, {size.code} - {count.within(SUM - 1)})", count)


@rule("step", f"[take|keep|get|pick|find] which={'|'.join(_ORDINALS)}|last|final|any [one|match|element|item|entry]")
@on_flows
def one_of(reader: Reader, flow: Value, which: str) -> Readings:
    if which in ("last", "final"):
        yield last(flow)
    elif which == "any":
        yield first(flow).assuming("far-fetched")
    else:
        place = _ORDINALS.index(which)
        yield first(staged(flow, "skip", str(place)) if place else flow)


@rule("step", "[take|keep] which=while|until|up_to_but_not_including|before|up_to [first] <words>")
@on_flows
def leading(reader: Reader, flow: Value, which: str, words: Span) -> Readings:
    if which in ("before", "up to") and "first" not in reader.reading.tokens.span:
        return
    for test in tests_of_each(reader, flow, words):
        holding = test if which == "while" else negated(test)
        yield staged(flow, "takeWhile", function(flow_in(flow).item, holding), holding).assuming("unusual")


@rule("step", "reverse~|backwards|in_reverse|flip~ [order]", "reverse order of")
@on_flows
def reversed_copy(reader: Reader, flow: Value) -> Readings:
    if before_last(flow, "sorted"):
        return
    items, element = plain(reader, flow), flow_in(flow).item.type
    name, type_ = reader.unused_name("reversed", "backwards"), generic("List", element)
    filled = f"{stream_code(flow_in(flow))}.collect({COLLECTORS}.toList())" if flow.type.dims else items.code
    setup = f"{type_} {name} = new java.util.ArrayList<>({filled});", f"java.util.Collections.reverse({name});"
    found = made(name, type_, flow, words=flow.words)
    yield found._replace(setup=(*found.setup, *setup)).assuming("slightly unusual")


@rule("step", "[collect~|convert~|return|put] [them] as|into|to|in [new] kind=list|set|array|stream|map")
@on_flows
def as_kind(reader: Reader, flow: Value, kind: str) -> Readings:
    element = flow_in(flow).item.type
    wanted = element.with_dims(1) if kind == "array" else generic(kind.title(), element)
    is_goal = reader.goal.type.simple_name.lower().endswith(kind) or (kind == "array" and reader.goal.type.dims)
    yield flow if is_goal or (kind == "list" and flow_in(flow).stages) else fit(reader, flow, wanted)


@rule("step", "[only] <words>")
def kept_in_optional(reader: Reader, subject: Value, words: Span) -> Readings:
    held = held_by(subject.type)
    if held and subject.type.args and not subject.reduction and words[0] in ("if", "when", "that", "unless"):
        item = reader.item(held, subject.words)
        for test in reader.about(item).tests(words[1:], item) if held != STRING or words[1:] else ():
            passing = negated(test) if words[0] == "unless" else test
            yield subject.call(f"filter({function(item, passing)})", subject.type, passing).assuming("unusual")


@rule("step", "[that|which|who] [is|are|was|were|have_been|has_been|have|has] [in] <verb>")
def as_implied(reader: Reader, subject: Value, verb: Span) -> Readings:
    """`the borrowed books` of some loans are all their books: the verb only says how the two are related."""
    flow = subject.flow
    is_mapped = flow and len(verb) == 1 and any(stage.operation in ("map", "flatMap") for stage in flow.stages)
    if flow and is_mapped:
        item = flow.stages[0].item
        dates = [part for part in parts_of(reader, item) if part.type in MOMENTS] if is_number(flow.item.type) else []
        # What gives a thing its only date has happened to all of them, unless it is a later step such as shipping.
        events = [part.words[0] for part in dates if len(dates) == 1 and not part.store]
        if relates(reader, verb[0], (*events, *flow.source.words, *item.words)):
            yield subject.assuming("linking verb")


def relates(reader: Reader, verb: str, nouns: Span) -> bool:
    if verb in LINKING_VERBS or (verb in _OF_AMOUNTS and reader.are_foreign((verb,))) or verb in ("used", "use"):
        return True
    is_participle = verb.endswith(("ed", "ing")) or verb in ("sold", "bought")
    if is_participle and any(kinship(verb, noun) is not None for noun in nouns):
        return True
    return (
        is_participle and reader.are_foreign((verb,)) and reader.reading.linker.nearness((verb,), nouns[-1:]) > _RELATED
    )


@rule(
    "value",
    "<words> [that|which] <whole> [have|has|are|is] <verb>",
    "<words> [that|which] <whole> [have|has|are|is] <verb> in|on|to|for|of",
)
def through_a_verb(reader: Reader, words: Span, whole: Span, verb: Span) -> Readings:
    """`the cities that the members live in`."""
    if (
        len(verb) == 1
        and len(words) <= 2
        and len(whole) <= 4
        and (verb[0] in ("has", "have") or relates(reader, verb[0], whole))
    ):
        for owner in reader.values(whole):
            yield from (value.assuming("linking verb") for value in reader.members(words, owner))


@rule(
    "step",
    "that|who|which have|has one",
    "where|if|when present|set|known|there_is_one|they_have_one|any|found|it_exists|it_has_one|it_has_any"
    "|there_is_any|there_are_any",
)
def where_there_is_one(reader: Reader, subject: Value) -> Readings:
    if held_by(reader.goal.type) and (found_one := fit(reader, subject, reader.goal.type)):
        yield found_one
    if subject.flow and (found := before_last(subject, "map", "flatMap")):
        item = subject.flow.item
        is_there = None if found[1].operation == "flatMap" else is_absent(item)
        yield filtered(subject, negated(is_there)) if is_there else subject


@rule("value", "<words> <verb> in|on|by|at|across|among [any|all|any_of|at_least_one] <whole>")
def found_in(reader: Reader, words: Span, verb: Span, whole: Span) -> Readings:
    """`the amenities offered in any room`."""
    for owner in reader.values(whole) if len(verb) == 1 and len(words) <= 2 and relates(reader, verb[0], whole) else ():
        yield from (value.assuming("linking verb") for value in reader.members(words, owner))


@rule("value", "search|scan|look_through <key> for <part>")
def searched(reader: Reader, key: Span, part: Span) -> Readings:
    found = reader.values(("those", "whose", *key, "contains", *part))
    yield from (value.assuming("slightly unusual") for value in found)


@rule("test", "[that|which] <other:value> [has|have|had] <verb> [on|in|at|for|with|to]")
def dealt_with_by(reader: Reader, subject: Value, other: Value, verb: Span) -> Readings:
    """`the tasks that this employee worked on`."""
    is_plain = len(verb) == 1 and (verb[0] in _DEALING or (verb[0] in _OF_AMOUNTS and reader.are_foreign(verb)))
    if is_plain and other.code.isidentifier() and other.uses:
        found = related(reader, subject, other)
        yield from (test.assuming("linking verb") for test in found if test and "guessed property" not in test.assumed)
