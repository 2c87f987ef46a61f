"""Copies of a thing, with some of its parts changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from limner.engine.english.identifiers import word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.expressions.arguments import Argument, Slot, arguments_in, assigned, slots_of
from limner.engine.generate.compose.expressions.construction import makers
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.hint.tokens import Span, number_in

_SHIFTING = {("added", "to"): "plus", ("taken", "off"): "minus", ("subtracted", "from"): "minus"}
_JOINTS = word_set(", and but with only just except its their")


@rule(
    "value",
    "[make|create] asked=copy|clone|same|duplicate|new_copy [of] <original:value> <changes?>",
)
@rule("value", "<original:value> [again] [,] but|with|only_with <changes>")
def copied(reader: Reader, original: Value, changes: Span, asked: str = "") -> Readings:
    if not reader.reach.is_entity(original.type) or original.code.startswith("new "):
        return
    is_asked = bool(asked)
    if reader.elements and not (asked and changes):
        return
    if (is_asked and (changes or asked != "same")) or reader.goal.type.name == original.type.name:
        yield from (value.assuming(*("unusual",) * (not is_asked)) for value in with_changes(reader, original, changes))


@rule("value", "[make|create] copy|clone|new_copy [,] with|but <changes>")
def copy_of_the_unsaid(reader: Reader, changes: Span) -> Readings:
    for original in reader.subjects:
        yield from copied(reader, original, changes, "copy")


@rule("value", "<state> copy|version|clone of <original:value>")
def described_copy(reader: Reader, state: Span, original: Value) -> Readings:
    yield from copied(reader, original, state, "copy")


def with_changes(reader: Reader, original: Value, words: Span) -> Iterator[Value]:
    for arguments in _changes(reader, original.bare(), words):
        yield from (value.after(original) for value in copy_of(reader, original.bare(), arguments))


def _changes(reader: Reader, original: Value, words: Span) -> list[list[Argument]]:
    if not words:
        return [[]]
    ways = _changes(reader, original, words[1:]) if words[0] in _JOINTS else []
    for end in range(1, len(words) + 1) if words[0] not in _JOINTS else ():
        heads = list(_change(reader, original, words[:end])) if end == len(words) or words[end] in _JOINTS else []
        ways += [[head, *rest] for rest in (_changes(reader, original, words[end:]) if heads else ()) for head in heads]
    return sorted(ways, key=lambda way: sum(each.value.cost for each in way))[:6]


def _change(reader: Reader, original: Value, words: Span) -> Iterator[Argument]:
    """A new value, a step on the old one, or `one seat fewer`."""
    parts = parts_of(reader, original)
    for (argument,) in arguments_in(reader, words, [part.words for part in parts], 1):
        if all(argument.value.code != part.code for part in parts):
            yield argument
    steps = [(words[:size], words[size:]) for size in range(1, min(3, len(words)))]
    if len(words) > 2 and number_in(words[0]) is not None:
        for more, name in ((words[1], words[2:]), (words[-1], words[1:-1])):
            if degree := thesaurus().comparatives.get("more" if more == "extra" else more):
                steps.append((name, ("plus" if degree.sign > 0 else "minus", words[0])))
    for at, pair in enumerate(pairwise(words)):
        if at and pair in _SHIFTING:
            steps.append((words[at + 2 :], (_SHIFTING[pair], *words[:at])))
    for name, step in steps:
        for part in reader.members(name, original):
            yield from (Argument(part.words, value) for value in reader.steps(step, part) if value.type == part.type)


def copy_of(reader: Reader, original: Value, arguments: Sequence[Argument]) -> Iterator[Value]:
    own = {part.words: part for part in parts_of(reader, original)}
    for head, method in makers(reader, original.type):
        slots = slots_of(method)
        is_whole = len(slots) >= sum(bool(part.store) for part in own.values())
        if slots and is_whole and all(slot.words in own for slot in slots):
            for given in assigned(reader, slots, arguments)[:2]:
                values = [given.get(at) or own[slot.words] for at, slot in enumerate(slots)]
                yield _by_wither(reader, original, slots, given) or made(
                    f"{head}({', '.join(value.code for value in values)})", original.type, *values, words=original.words
                )


def _by_wither(reader: Reader, original: Value, slots: Sequence[Slot], given: dict[int, Value]) -> Value | None:
    withers = {
        words_in(m.name)[1:]: m
        for m in reader.reach.methods(original.type)
        if m.name.startswith("with") and len(m.params) == 1
    }
    if not given or any(slots[at].words not in withers for at in given):
        return None
    for at, value in given.items():
        original = original.call(f"{withers[slots[at].words].name}({value.code})", original.type, value)
    return original
