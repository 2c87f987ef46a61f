"""A later step names again what it works on: `trim each part`, `uppercase the rest`, `drop the blank lines`."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.flows import as_flow, condition_of, filtered, flow_in, mapped, streamed
from limner.engine.generate.compose.code.kinds import CHAR, ENTRY, is_boolean, is_jdk, is_number, is_path
from limner.engine.generate.compose.code.reductions import joined
from limner.engine.generate.compose.patterns import Readings, any_of, openers, rule
from limner.engine.generate.compose.phrases import THINGS
from limner.engine.generate.compose.queries.filters import DROP, on_flows, tests_of_each
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, either, negated
from limner.engine.generate.hint.link import by_spelling, singular
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import unbox
from limner.engine.java.types import STRING, Type

_EACH = ("each", "every")
_BEFORE_A_NOUN = word_set("each every all its their remaining of them")
_ANY_THING = word_set("one item element entry value result rest remainder other them it all each list array piece")
_TEXTS = word_set("string part piece token field segment line word name text column")
_NUMBERS = word_set("number int integer double long cell")
_UNITS_OF_TEXT = {"line": "lines", "word": "words", "character": "characters", "char": "characters", "row": "lines"}
_LONGEST_VERB = 4


def _nouns(type_: Type) -> frozenset[str]:
    if type_ == STRING:
        return _TEXTS
    if unbox(type_) == CHAR:
        return word_set("character char letter")
    return (
        word_set("row") if type_.dims or type_.simple_name == "List" else _NUMBERS if is_number(type_) else frozenset()
    )


def _is_noun_for(word: str, value: Value) -> bool:
    is_named = bool(value.words) and by_spelling((singular(word),), value.words[-1:]) in ((), ("inflected",))
    return is_named or singular(word) in _nouns(value.type)


def _mentions(words: Span, *values: Value) -> Iterator[tuple[Span, Span]]:
    """The words that only name one of the values, and the others."""
    for start in range(1, min(len(words), _LONGEST_VERB + 1)):
        if words[start - 1] in _BEFORE_A_NOUN or words[start - 1] in (
            ",",
            "and",
            "then",
            "by",
            "with",
            "to",
            "as",
            "on",
        ):
            return
        for end in range(start + 1, min(len(words), start + 3) + 1):
            noun = words[end - 1]
            if singular(noun) in _ANY_THING or any(_is_noun_for(noun, value) for value in values):
                yield words[start:end], words[:start] + words[end:]
            if noun not in _BEFORE_A_NOUN:
                break


@rule("step", "<words>")
def naming_its_object(reader: Reader, subject: Value, words: Span) -> Readings:
    is_counted = words[0] in ("second", "third", "fourth", "fifth")
    if len(words) < 2 or not (words[0] in openers("step") or is_counted):
        return
    flow = as_flow(reader, subject)
    if flow is None:
        if is_jdk(subject.type) and subject.constant is None:
            yield from _of_one(reader, subject, words)
        return
    item = flow_in(flow).item
    if not is_jdk(item.type) or item.type.name == ENTRY:
        return
    for said, rest in _mentions(words, item, subject):
        if not reader.reading.is_spelled("step", rest):
            continue
        if said[0] in _EACH:
            for body in reader.about(item).steps(rest, item):
                if not body.flow and not is_boolean(body.type):
                    yield mapped(reader, flow, body.assuming("set phrase"))
        else:
            yield from (value.assuming("filler") for value in reader.steps(rest, subject))


def _of_one(reader: Reader, subject: Value, words: Span) -> Readings:
    for said, rest in _mentions(words, subject):
        is_whole = said[-1] in ("result", "value", "string", "text", "number", "rest") or said[-1] in subject.words
        if len(said) == 1 and is_whole and not subject.code.isidentifier() and reader.reading.is_spelled("step", rest):
            yield from (value.assuming("filler") for value in reader.steps(rest, subject))
    unit = next((_UNITS_OF_TEXT[singular(word)] for word in words[1:5] if singular(word) in _UNITS_OF_TEXT), None)
    if unit and (subject.type == STRING or is_path(subject)) and not {",", "then"}.intersection(words[:4]):
        for parts in reader.members((unit,), subject):
            if parts.flow:
                yield from (value.assuming("slightly unusual") for value in reader.steps(words, parts))


@rule("value", f"noun={any_of(f'{noun}s' for noun in sorted(_TEXTS | _NUMBERS | {'row', 'byte'}))}|row")
def by_their_kind(reader: Reader, noun: str) -> Readings:
    """`the names`, for the only list of strings."""
    flows = [flow for value in reader.subjects if (flow := as_flow(reader, value))]
    fitting = [flow for flow in flows if singular(noun) in _nouns(flow_in(flow).item.type)]
    if len(fitting) == 1 and noun not in THINGS and not reader.elements:
        yield flow_in(fitting[0]).source.assuming("by its type", "slightly unusual")


@rule("step", "go_to|move_to|jump_to|get|take|return|find|compute|calculate|give|output|use <step:step>")
def with_a_verb(reader: Reader, subject: Value, step: Value) -> Readings:
    if is_jdk(reader.reach.element(subject.type) or subject.type) and not subject.code.isidentifier():
        yield step.assuming("slightly unusual")


@rule("step", "<later> after <earlier>")
def after_another(reader: Reader, subject: Value, later: Span, earlier: Span) -> Readings:
    if earlier[0].endswith("ing") and earlier[0] in openers("step"):
        for value in reader.steps(earlier, subject):
            yield from reader.steps(later, value)


@rule("value", "verb=uppercase|lowercase|trim|double|triple|halve|square|negate|capitalize|reverse|parse <items>")
def on_some(reader: Reader, verb: str, items: Span) -> Readings:
    """In `double the numbers above 10` the test is of the numbers as they were."""
    for flow in reader.flows(items) if {",", "and", "then"}.isdisjoint(items) else ():
        if condition_of(flow_in(flow)):
            yield from (value.assuming("set phrase") for value in reader.steps((verb,), flow))


@rule("step", f"{DROP} [all|any] <one> and|, <other>")
@on_flows
def dropping_both(reader: Reader, flow: Value, one: Span, other: Span) -> Readings:
    """`remove nulls and blanks` is not about what is both."""
    if len(one) <= 2 and len(other) <= 3 and is_jdk(flow_in(flow).item.type) and other[0] not in ("only", "not"):
        for left in tests_of_each(reader, flow, one)[:1]:
            for right in tests_of_each(reader, flow, other)[:1]:
                if right.cost < 0.4 and not other[0].startswith(("upper", "lower")):
                    yield filtered(flow, negated(either(left, right)).assuming("set phrase"))


@rule("step", "<words>")
def before_joining(reader: Reader, subject: Value, words: Span) -> Readings:
    """In `joined with commas, sorted` the last word is about what was joined."""
    if (reduction := subject.reduction) and reduction.operation == "join" and words[0] not in (",", "and", "then"):
        before = streamed(reduction.flow)
        for value in reader.steps(words, before) if "then" not in reader.reading.tokens.span else ():
            if value.flow and _kinds(value) - _kinds(before) in ({"sorted"}, {"distinct"}):
                yield joined(reader, value.assuming("slightly unusual"), Value(reduction.detail, STRING))


def _kinds(flow: Value) -> set[str]:
    return {stage.operation for stage in flow_in(flow).stages}
