"""How steps attach to a value: before it, after it, around it, or with the value left unsaid."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from limner.engine.english.identifiers import VERBS
from limner.engine.generate.compose.code.fitting import plain
from limner.engine.generate.compose.code.flows import (
    as_flow,
    before_last,
    flattened,
    flow_in,
    mapped,
    resumed,
    streamed,
)
from limner.engine.generate.compose.code.kinds import held_by, is_boolean
from limner.engine.generate.compose.expressions.names import parts_of, within_optional
from limner.engine.generate.compose.patterns import Readings, openers, rule
from limner.engine.generate.compose.phrases import EACH, GET, PREPOSITIONS, PRONOUNS, THEN
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.link import said_in
from limner.engine.generate.hint.tokens import Span

_LONGEST_HEAD = 5
_ENDS_A_STEP = frozenset({",", "and", "then", ";", "off", "away", "'s"})
_IN_ADJECTIVES = frozenset({"not", "and", "or", ",", "no"})
_ONLY_AFTER = frozenset(
    {",", "and", "then", ";", "or", "but", "else", "otherwise", "plus", "minus", "times", "with", "if"}
)


@rule("value", "<subject:value> <rest>")
def then_stepped(reader: Reader, subject: Value, rest: Span) -> Readings:
    if subject.constant is None or not reader.reach.is_enum(subject.type):
        yield from _stepped(reader, rest, subject)


def _stepped(reader: Reader, words: Span, subject: Value) -> Iterator[Value]:
    """Nobody asks to trim or round a literal."""
    for value in reader.steps(words, subject):
        is_idle = subject.constant is not None and not value.uses and not value.unit
        yield value.assuming("far-fetched") if is_idle else value


def _could_lead(reader: Reader, head: Span) -> bool:
    """Whether the words could stand before a noun: some rule has them, or they are adjectives."""
    is_adjective = said_in(head) or all(word in _IN_ADJECTIVES or said_in((word, word)) for word in head)
    is_noun = len(head) == 1 and (head[0] in PRONOUNS or any(head[0] == value.code for value in reader.variables))
    return reader.reading.is_spelled("step", head) or bool(
        is_adjective and not is_noun and head[0] not in PREPOSITIONS - {"in", "on"}
    )


@rule("value", "<words>")
def around(reader: Reader, words: Span) -> Readings:
    """`sorted names`, `sum of the prices`, `sort the names by length`."""
    if words[0] in _ONLY_AFTER:
        return
    for start in range(1, min(len(words), _LONGEST_HEAD + 1)):
        head = words[:start]
        if _could_lead(reader, head) and head[-1] != "," and not (start > 1 and words[start] == ","):
            # In `sort the names and take two` the sort comes first.
            is_wide = any(a in ("and", "then") and b in VERBS for a, b in pairwise(words[start:]))
            for subject in reader.values(words[start + (words[start] in ("of", "among", "across", "over")) :]):
                is_of_each = words[start : start + 2] in (("of", "each"), ("of", "every")) and not subject.flow
                yield from _stepped(reader, head, subject.assuming(*("unusual",) * (is_wide + is_of_each)))
        for end in range(start + 1, len(words)) if words[0] in openers("step") and start <= 3 else ():
            if words[end] not in _ENDS_A_STEP and reader.reading.is_spelled("step", head + words[end:]):
                for subject in reader.values(words[start:end]):
                    is_unsaid = "subject" in subject.assumed and PRONOUNS.isdisjoint(words[start:end])
                    yield from reader.steps(head + words[end:], subject.assuming(*("unusual",) * is_unsaid))


@rule("value", "<words>")
def of_the_unsaid(reader: Reader, words: Span) -> Readings:
    if words[0] in _ONLY_AFTER - {"with"} or reader.reading.follows_a_name(words):
        return
    for subject in reader.subjects:
        yield from reader.steps(words, subject)
        if reader.reach.is_entity(subject.type) and not reader.elements:
            for part in parts_of(reader, subject):
                if reader.reach.element(part.type) and not part.flow:
                    yield from (value.assuming("hop") for value in reader.steps(words, part))


@rule("step", f"{THEN}|:|->|-|+ <step:step>")
def next_step(reader: Reader, subject: Value, step: Value) -> Readings:
    """The pause brackets all that came before it."""
    unbracketed = step.bare().assuming(*(name for name in step.assumed if name != "brackets"))
    step = unbracketed if "brackets" in step.assumed else step
    yield step._replace(operator="then") if step.operator else step


@rule("value", "( <value:value> )")
@rule("condition", "( <value:condition> )")
def bracketed(reader: Reader, value: Value) -> Readings:
    yield value._replace(operator="")


@rule("test", "( <test:test> )")
def bracketed_test(reader: Reader, subject: Value, test: Value) -> Readings:
    yield test


@rule("step", "<one:step> and|,|+ <rest>")
def two_steps(reader: Reader, subject: Value, one: Value, rest: Span) -> Readings:
    """Only for `trim and lowercase the name`; a chain after its subject is read from the left."""
    if len(rest) <= 2:
        yield from (value.assuming("slightly unusual") for value in reader.steps(rest, one))


@rule("step", f"{GET}|map_to|mapped_to|keep|only|just|as|-> [only|just] <member:member>")
def to_member(reader: Reader, subject: Value, member: Value) -> Readings:
    yield member.assuming("slightly unusual")


@rule("step", "<words>")
def on_each(reader: Reader, subject: Value, words: Span) -> Readings:
    """A step for one value applies to each of many, and to what an optional holds."""
    if words[0] in (",", "and", "then", ";", "or", ":", "->") or not reader.reading.is_spelled("step", words):
        return
    if held := held_by(subject.type):
        if subject.reduction:
            yield from reader.steps(words, plain(reader, subject))
        item = reader.item(held, subject.words)
        for body in reader.about(item).steps(words, item):
            if "ofNullable" not in body.code and "!= null ?" not in body.code:
                yield within_optional(subject, item, body)
    elif flow := as_flow(reader, subject):
        item = flow_in(flow).item
        for body in reader.about(item).steps(words, item):
            if not is_boolean(body.type) and not body.flow:
                yield mapped(reader, flow, body.assuming("slightly unusual"))
            elif body.flow and not reader.reach.element(item.type):
                yield flattened(reader, flow, body.assuming("unusual"))


@rule("step", "<words>")
def before_mapping(reader: Reader, subject: Value, words: Span) -> Readings:
    """In `titles sorted by year` the year is the books'."""
    is_in_turn = "then" in reader.reading.tokens.span
    if subject.flow and (found := before_last(subject, "map", "flatMap", *("limit",) * (not is_in_turn))):
        earlier, stage = found
        for value in reader.steps(words, earlier):
            added = value.flow.stages[len(flow_in(earlier).stages) :] if value.flow else ()
            is_sorted = added and stage.body and all(each.operation in ("filter", "sorted") for each in added)
            if _narrows(earlier, value) or is_sorted:
                yield resumed(value, stage, subject.flow.item).assuming("slightly unusual")
    elif subject.flow and (found := before_last(subject, "sorted", "distinct")):
        for narrower in filter(None, before_mapping(reader, found[0], words)):
            yield resumed(narrower, found[1], subject.flow.item) if _narrows(found[0], narrower) else None


def _narrows(before: Value, after: Value) -> bool:
    """Whether only filters were added."""
    if not after.flow or after.code == before.code:
        return False
    one, other = (
        [stage.code for stage in flow_in(each).stages if stage.operation != "filter"] for each in (before, after)
    )
    return one == other


@rule("step", "<words>")
def before_summing_up(reader: Reader, subject: Value, words: Span) -> Readings:
    """In `total per customer, paid orders only` the last words are about what was added up."""
    if subject.summary and words[0] not in (",", "and", "then", ";", "or"):
        whole = streamed(subject.summary.flow)
        for value in reader.steps(words, whole):
            if _narrows(whole, value) and (found := subject.summary.again(value)):
                yield found._replace(assumed=value.assumed, cost=value.cost).assuming("slightly unusual")


@rule("value", f"<key> of|for|over|across|from [{EACH}] <items>", f"for {EACH} <items> [,|:] <key>")
@rule("value", f"map|turn|convert|transform [{EACH}] <items> to|into <key>")
def each_mapped(reader: Reader, items: Span, key: Span) -> Readings:
    for flow in reader.flows(items):
        for body in reader.keys(key, flow_in(flow).item):
            if not body.flow and not is_boolean(body.type):
                yield mapped(reader, flow, body.assuming("slightly unusual"))


@rule("value", "<key>")
def computed_for_each(reader: Reader, key: Span) -> Readings:
    """`price times quantity`, of the elements of a collection that is not named."""
    if len(key) < 3 or reader.element or {"times", "*", "x", "multiplied", "minus", "plus", "+", "/"}.isdisjoint(key):
        return
    for subject in reader.subjects:
        wholes = [subject, *(part.assuming("hop") for part in parts_of(reader, subject))]
        wholes += reader.members(("values",), subject) if reader.reach.mapping(subject.type) else []
        for flow in filter(None, (as_flow(reader, whole) for whole in wholes)):
            if reader.reach.is_entity(flow_in(flow).item.type):
                yield from (mapped(reader, flow, body) for body in reader.keys(key, flow_in(flow).item))
