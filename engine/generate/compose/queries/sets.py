"""Two collections together, what they share, and what only one has."""

from __future__ import annotations

from limner.engine.generate.compose.code.comparisons import compared, holds
from limner.engine.generate.compose.code.flows import as_flow, filtered, flow_in, stream_code
from limner.engine.generate.compose.expressions.arguments import affinity
from limner.engine.generate.compose.expressions.names import names, parts_of, two_called
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import THINGS
from limner.engine.generate.compose.queries.filters import on_flows
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Flow, Value, made, negated
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box
from limner.engine.java.types import Type


def _concatenated(reader: Reader, left: Value, right: Value) -> Value | None:
    flow, other = flow_in(left), as_flow(reader, right)
    kind = flow_in(other).item.type if other else right.type
    if box(kind) != box(flow.item.type) or left.code == right.code:
        return None
    if other and flow.source.code == flow_in(other).source.code:
        return None
    second = stream_code(flow_in(other)) if other else f"java.util.stream.Stream.of({right.code})"
    code = f"java.util.stream.Stream.concat({stream_code(flow)}, {second})"
    whole = made(code, Type("java.util.stream.Stream", (box(kind),)), left, right, words=left.words)
    return whole._replace(flow=Flow(whole.bare(), code, flow.item))


@rule("value", "<one> and|plus|followed_by|with <other> combined|together|concatenated|merged")
@rule("value", "combine|concatenate|concat|merge|union_of <one> and|with <other>")
def combined(reader: Reader, one: Span, other: Span) -> Readings:
    for left in reader.flows(one):
        yield from (_concatenated(reader, left, right) for right in reader.flows(other))


@rule("step", "plus|followed_by|together_with|along_with <other:value>")
@on_flows
def with_more(reader: Reader, flow: Value, other: Value) -> Readings:
    yield _concatenated(reader, flow, other)


@rule("step", "minus|except|except_for|without|but_not|other_than|excluding|apart_from <other:value>")
@on_flows
def without_one(reader: Reader, flow: Value, other: Value) -> Readings:
    if other.type == flow_in(flow).item.type and (is_it := compared(reader, other, "==", flow_in(flow).item)):
        yield filtered(flow, negated(is_it))


def _within(reader: Reader, flow: Value, other: Value, *, is_in: bool) -> Value | None:
    """The elements that are in `other`, or in the collection of theirs that it has."""
    item = flow_in(flow).item
    own = parts_of(reader, other) if reader.reach.is_entity(other.type) else [other]
    wholes = [whole for whole in own if reader.reach.element(whole.type) == item.type]
    wholes = [whole for whole in wholes if len(wholes) == 1 or affinity(flow.words, whole.words) is not None]
    test = holds(reader, wholes[0], item) if wholes and wholes[0].code != flow.code else None
    return test and filtered(flow, test if is_in else negated(test))


@rule(
    "step",
    "[that|which] <other:value> is|are|does|do missing|not_have|not_contain|not_have_yet",
    "[that|which] <other:value> lacks|lack",
)
@rule("step", "[that|which] [is|are] missing|absent from|in|on <other:value>")
@on_flows
def missing_from(reader: Reader, flow: Value, other: Value) -> Readings:
    yield _within(reader, flow, other, is_in=False)


@rule("value", "<noun?> [that|which] [are] [only] in <one:value> [,] but|and not [in] <other:value>")
def in_only_one(reader: Reader, noun: Span, one: Value, other: Value) -> Readings:
    if len(noun) <= 1 and (flow := as_flow(reader, one)) and not (noun and reader.members(noun, flow)):
        yield _within(reader, flow, other, is_in=False)


@rule("value", "<noun?> [that|which] <one:value> and <other:value> [both] have_in_common|share|both_have|in_common")
@rule(
    "value",
    "<noun?> common_to|shared_by|shared_between|in_both|on_both|by_both|intersection_of|in_common_between [both]"
    " <one:value> and <other:value>",
)
@rule("value", "common|shared <noun> of|between|in <one:value> and <other:value>")
def shared(reader: Reader, noun: Span, one: Value, other: Value) -> Readings:
    if reader.reach.is_entity(one.type) and noun:
        pairs = list(zip(reader.members(noun, one)[:1], reader.members(noun, other)[:1]))
    else:
        pairs = [(one, other)] if not noun or noun[-1] in THINGS or names(reader, noun, one) is not None else []
    for left, right in pairs:
        yield (flow := as_flow(reader, left)) and _within(reader, flow, right, is_in=True)


@rule(
    "value",
    "<noun> [that|which] both|two <pair> have_in_common|share|have",
    "<noun> common_to|shared_by|in|on both|two <pair>",
)
def shared_by_two(reader: Reader, noun: Span, pair: Span) -> Readings:
    if two := two_called(reader, pair):
        yield from shared(reader, noun, *two)
