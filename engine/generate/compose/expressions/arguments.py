"""The arguments of a call: those that the hint names, and those that the place supplies by name and type."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from limner.engine.english.identifiers import FUNCTION_WORDS, word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import MOMENTS, held_by, is_boolean, is_jdk
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.phrases import PREPOSITIONS
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.link import Assumptions, Words, by_spelling, is_plural, kinship, said_in, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import erase, is_open
from limner.engine.java.types import BOOLEAN, OBJECT, VARARGS, Method, Type

_MOST_ARGUMENTS = 6
_MOST_WAYS = 8
_ADDRESSEES = (("to",), ("recipient",), ("address",))
_JOINTS = PREPOSITIONS | {",", "and", "but", "only", "worth", "costing", "lasting"}
_AROUND_A_FLAG = word_set("not no longer mark marked flag flagged it them as is now yet set make")
_EQUALS = (
    ("=",),
    (":",),
    ("of",),
    ("to",),
    ("as",),
    ("set", "to"),
    ("changed", "to"),
    ("is",),
    ("replaced", "by"),
    ("it",),
    ("it", "as"),
    ("on",),
    ("at",),
    ("in",),
    (),
)


class Slot(NamedTuple):
    words: Words
    type: Type


class Argument(NamedTuple):
    """`label` is what the hint calls it; `joint` is the preposition before it."""

    label: Span
    value: Value
    joint: str = ""


def slots_of(method: Method) -> list[Slot]:
    names = method.param_names or ("",) * len(method.params)
    slots = [
        Slot(words_in(name) if name else (), erase(type_) if is_open(type_) else type_)
        for name, type_ in zip(names, method.params)
    ]
    own = words_in(method.name)
    if len(slots) == 1 and "by" in own[:-1]:
        slots[0] = slots[0]._replace(words=own[own.index("by") + 1 :])
    return slots[:-1] if method.flags & VARARGS else slots


def arguments_in(
    reader: Reader, words: Span, labels: Sequence[Words], most: int = _MOST_ARGUMENTS
) -> list[list[Argument]]:
    """The ways to read words as a list of values, each perhaps after a preposition and one of the `labels`."""
    if not words or not most:
        return [] if words else [[]]
    start = next((at for at in range(len(words)) if not _joins(reader, words[at : at + 2])), len(words))
    joint, ways = words[start - 1] if start else "", []
    for end in range(start + 1, len(words) + 1):
        is_boundary = end == len(words) or words[end] in _JOINTS or end - start == 1 or words[end][0] in '"0123456789'
        heads = list(_argument(reader, words[start:end], labels, joint)) if is_boundary else []
        for rest in arguments_in(reader, words[end:], labels, most - 1) if heads else ():
            ways += [[head, *rest] for head in heads]
    return sorted(ways, key=lambda way: sum(each.value.cost for each in way))[:_MOST_WAYS]


def _joins(reader: Reader, words: Span) -> bool:
    """A preposition, or a verb before one that no name explains: `running from`."""
    is_verb = words[0].endswith(("ed", "ing")) and words[-1] in PREPOSITIONS
    return words[0] in _JOINTS or (
        is_verb and not any(kinship(words[0], own) is not None for own in reader.reach.vocabulary)
    )


def _argument(reader: Reader, words: Span, labels: Sequence[Words], joint: str) -> Iterator[Argument]:
    yield from (Argument((), value, joint) for value in reader.values(words))
    yield from flags_in(words, labels)
    name = words[1 : -1 if words[-1] == "yet" else None]
    if words[0] == "no" and any(reader.link(name, label) == () for label in labels):
        yield from (Argument(name, value, joint) for value in reader.values(("empty",)) if is_plural(name[-1]))
    for size in range(1, min(3, len(words)) + 1):
        if any(reader.link(words[:size], label) is not None for label in labels):
            for mark in _EQUALS:
                if words[size : size + len(mark)] == mark:
                    yield from (
                        Argument(words[:size], value, joint) for value in reader.values(words[size + len(mark) :])
                    )
        if len(words) > size and any(reader.link(words[-size:], label) is not None for label in labels):
            rest = words[:-size][: -1 if words[-size - 1] == "as" else None]
            yield from (
                Argument(words[-size:], v, joint)
                for v in reader.values(rest)
                if v.constant is not None or rest != words[:-size]
            )


def flags_in(words: Span, labels: Sequence[Words]) -> Iterator[Argument]:
    """`urgent`, `no longer pending`, `marked as paid`."""
    name = tuple(word for word in words if word not in _AROUND_A_FLAG)
    is_so = {"not", "no"}.isdisjoint(words)
    for label in labels if said_in(name) else ():
        for said, value in ((name, is_so), *(((word,), not is_so) for word in thesaurus().opposites(name[-1]))):
            if by_spelling(said_in(said), label) in ((), ("inflected",), ("minor word",)):
                yield Argument(label, Value(str(value).lower(), BOOLEAN).assuming("slightly unusual"))


def affinity(value: Words, slot: Words) -> Assumptions | None:
    """Whether something so called suits a parameter or property so called."""
    options = [found for found in (by_spelling(value, slot), by_spelling(slot, value)) if found is not None]
    if not options and any(kinship(a, b) in (0, 1) and a not in FUNCTION_WORDS for a in value for b in slot):
        return ("unnamed argument", "slightly unusual")
    return min(options, key=len)[:1] if options else None


def placed(reader: Reader, argument: Argument, slot: Slot) -> Value | None:
    """A named argument as the value for a slot."""
    value = argument.value
    if held_by(value.type) and not held_by(slot.type):
        value = value.assuming("unusual")
    fitted = None if value.flow and not reader.reach.element(slot.type) else fit(reader, value, slot.type)
    if fitted and "findFirst" in fitted.code and "first" not in reader.reading.tokens.span:
        fitted = fitted.assuming("far-fetched")
    if fitted is None and not argument.label and reader.reach.is_entity(value.type):
        # `for the customer`, where the parameter is `customerId`.
        kind = words_in(value.type.simple_name)
        parts = [
            p for p in parts_of(reader, value) if slot.words in (p.words, (*kind, *p.words), (*kind[-1:], *p.words))
        ]
        is_addressee = argument.joint in ("to", "") and slot.words[-1:] in _ADDRESSEES
        parts += [p for p in parts_of(reader, value) if is_addressee and "email" in p.words]
        # `from the tenant`, where the parameter is `fromIban`.
        parts += [p for p in parts_of(reader, value) if slot.words == (argument.joint, *p.words)]
        return next((found.assuming("argument") for part in parts if (found := fit(reader, part, slot.type))), None)
    if fitted is None or argument.label:
        assumed = reader.link(argument.label, slot.words) if argument.label else None
        return fitted.assuming(*assumed) if fitted and assumed is not None else None
    if argument.joint and argument.joint in slot.words:
        return fitted
    assumed = affinity(value.words, slot.words)
    is_telling = not is_jdk(slot.type) or not slot.words or value.constant is not None or value.adapt
    return fitted.assuming(
        *(("argument",) if is_telling else ("unnamed argument",)) if assumed is None else assumed[:1] and ("filler",)
    )


def unsaid(reader: Reader, slot: Slot) -> list[Value]:
    """What the place has for a slot that the hint leaves out."""
    known = _unsaid_so_far(reader)
    if slot not in known:
        known[slot] = list(_at_hand(reader, slot))
    return known[slot]


@per_reader
def _unsaid_so_far(reader: Reader) -> dict[Slot, list[Value]]:
    return {}


def _at_hand(reader: Reader, slot: Slot) -> Iterator[Value]:
    if slot.type == OBJECT:
        return
    near = [reader.topic] if reader.topic else []
    for value in (*near, *reader.variables):
        is_exact = reader.reach.index.assignable(value.type, slot.type) or (
            value.type.is_primitive and bool(slot.words)
        )
        if is_exact and (fitted := fit(reader, value, slot.type)):
            assumed = () if slot.words == value.words[-1:] == ("id",) else affinity(value.words, slot.words)
            if assumed is not None:
                yield fitted.assuming("argument", *assumed)
            elif not is_boolean(slot.type) and not value.code.isupper():
                yield fitted.assuming("unnamed argument", *("far-fetched",) * bool(is_jdk(slot.type) and slot.words))
        elif reader.reach.is_entity(value.type) and slot.words:
            kind = words_in(value.type.simple_name)
            for part in parts_of(reader, value):
                assumed = () if slot.words == (*kind[-1:], *part.words) else by_spelling(part.words, slot.words)
                if assumed is not None and reader.reach.index.assignable(part.type, slot.type):
                    yield part.assuming("argument", "owner", *assumed)
            for part in parts_of(reader, value):
                for inner in parts_of(reader, part) if reader.reach.is_entity(part.type) else ():
                    if slot.words == (*part.words, *inner.words) and inner.type == slot.type:
                        yield inner.assuming("argument", "owner")
    if slot.type in MOMENTS and not {"today", "now"}.isdisjoint(slot.words):
        yield from filter(None, [reader.now(slot.type)])


def assigned(reader: Reader, slots: Sequence[Slot], arguments: Sequence[Argument]) -> list[dict[int, Value]]:
    """The cheapest ways to give each argument a slot of its own."""
    ways: list[dict[int, Value]] = [{}]
    for argument in arguments:
        options = [(at, value) for at, slot in enumerate(slots) if (value := placed(reader, argument, slot))]
        ways = [
            way
            | {at: value.assuming("unusual") if any(k > at and slots[k].type == slots[at].type for k in way) else value}
            for way in ways
            for at, value in options
            if at not in way
        ]
        ways = sorted(ways, key=lambda way: sum(value.cost for value in way.values()))[:_MOST_WAYS]
    return ways


def completed(reader: Reader, slots: Sequence[Slot], given: dict[int, Value]) -> list[list[Value]]:
    """With the other slots filled from the place; no value serves twice."""
    ways = [given]
    for at, slot in enumerate(slots):
        if at not in given:
            options = list(unsaid(reader, slot))
            ways = [
                way | {at: v} for way in ways for v in options if all(v.code != other.code for other in way.values())
            ]
            ways = sorted(ways, key=lambda way: sum(value.cost for value in way.values()))[:3]
    return [[way[at] for at in range(len(slots))] for way in ways]


def filled(reader: Reader, slots: Sequence[Slot], arguments: Sequence[Argument]) -> Iterator[list[Value]]:
    for given in assigned(reader, slots, arguments)[:3]:
        yield from completed(reader, slots, given)
