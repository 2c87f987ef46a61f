"""Variables, properties and constants by their names, their types or a pronoun."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.flows import as_flow, flattened, flow_in, function, mapped
from limner.engine.generate.compose.code.kinds import (
    BYTES,
    ENTRY,
    MOMENTS,
    PATH,
    generic,
    held_by,
    is_boolean,
    is_jdk,
    is_number,
    is_whole,
)
from limner.engine.generate.compose.code.reductions import size_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import EACH, GET, POSSESSIVES, PRONOUNS, THINGS
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.link import Assumptions, Words, by_spelling, is_plural, said_in, singular, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING, Type

_MOST_OWNERS = 12
_COLLECTION_NOUNS = word_set("list array collection set input stream map queue")
_PEOPLE = word_set("people person persons member members folks")
_TEXT_NOUNS = word_set("text string input str sentence word value")
_NUMBER_NOUNS = word_set("number value amount input int integer num")
_LENGTH_NOUNS = word_set("length size len chars characters letters count")


def nouns_for(type_: Type) -> frozenset[str]:
    if type_ in MOMENTS:
        return word_set("date day time timestamp moment")
    if type_ == PATH or type_.name == "java.io.File":
        return word_set("file path folder directory")
    return _TEXT_NOUNS if type_ == STRING else _NUMBER_NOUNS if is_number(type_) else frozenset()


def names_type(reader: Reader, words: Span, type_: Type) -> Assumptions | None:
    """Whether the words are a noun, in any number, for values of the type."""
    if not is_jdk(type_):
        return reader.link(words, words_in(type_.simple_name))
    said = tuple(map(singular, said_in(words)))
    return () if said == words_in(type_.simple_name) or (len(said) == 1 and said[0] in nouns_for(type_)) else None


def names(reader: Reader, words: Span, value: Value) -> Assumptions | None:
    """Whether the words are the value's name or its type's, or those of its elements."""
    element, is_many = reader.reach.element(value.type), is_plural(said_in(words)[-1]) if said_in(words) else False
    is_container = bool(element or reader.reach.mapping(value.type))
    options = [reader.link(words, value.words) if words != (value.code,) else ()]
    if options[0] is None or "meaning" in options[0]:
        by_type = names_type(reader, words, element or value.type)
        is_people = words[-1] in _PEOPLE and not is_jdk(element or STRING) and reader.are_foreign(words)
        if is_container and len(words) == 1 and (words[0] in _COLLECTION_NOUNS | THINGS - PRONOUNS or is_people):
            by_type, is_many = (), True
        options.insert(0, None if by_type is None else (*by_type, "by its type"))
    found = next((option for option in options if option is not None), None)
    disagrees = bool(found) and is_many != is_container and is_many != is_plural(value.words[-1] if value.words else "")
    return (*found, "other number") if found and disagrees else found


@per_reader
def owners(reader: Reader) -> list[Value]:
    """What a property that is named alone may belong to."""
    near = [value for value in (reader.topic, reader.element) if value]
    rest = [value for value in reader.variables[: _MOST_OWNERS + len(near)] if value not in near]
    this = [] if reader.reach.place.scope.static else [reader.reach.this]
    return [*near, *(value.assuming("owner", *("unusual",) * bool(near)) for value in (*rest, *this))]


@rule("value", "<words>")
def named(reader: Reader, words: Span) -> Readings:
    if len(words) == 1 and words[0] in PRONOUNS | {"who", "anyone", "everyone", "someone", "anybody", "everybody"}:
        is_one = words[0] in ("it", "he", "she", "him", "one", "itself")
        for value in reader.subjects:
            is_many = bool(reader.reach.element(value.type))
            yield value._replace(cost=value.cost / 2).assuming(
                *("unusual",) * (is_one and is_many and value is not reader.topic)
            )
    if not said_in(words):
        return
    is_a_variable = any(said_in(words) == value.words for value in reader.reach.variables)
    this = reader.reach.this
    if not (reader.reach.place.scope.static or is_a_variable) and said_in(words) == this.words:
        yield this.assuming("by its type")
    for value in (*([reader.topic] if reader.topic else []), *reader.variables):
        if (assumed := names(reader, words, value)) is not None:
            if is_a_variable and "other number" in assumed:
                assumed += ("far-fetched",)
            if {"part of a name", "half a name"}.intersection(assumed) and value.code in reader.reading.tokens.span:
                assumed += ("unusual",)
            yield value.assuming(*assumed, *("slightly unusual",) * bool(reader.topic and value is not reader.topic))
        pair = reader.reach.mapping(value.type)
        if pair and not is_jdk(pair[1]) and (assumed := names_type(reader, words, pair[1])) is not None:
            is_one = not is_plural(said_in(words)[-1])
            odd = ("other number", *("far-fetched",) * is_a_variable) * is_one
            yield _values_of(value, pair[1]).assuming(*assumed, "slightly unusual", *odd)
    for constant in reader.reach.constants:
        if (assumed := by_spelling(said_in(words), constant.words)) is not None:
            yield constant.assuming(*assumed)
    for owner in owners(reader):
        is_shadowed = is_a_variable and not reader.elements
        for value in reader.members(words, owner):
            # The authors of the books in a field are not all the authors.
            stages = value.flow.stages if value.flow and "field" in owner.assumed else ()
            is_a_few = (
                bool(stages) and stages[-1].operation == "map" and reader.reach.is_entity(flow_in(value).item.type)
            )
            yield value.assuming(*("unusual",) * is_shadowed, *("far-fetched",) * is_a_few)
    if len(words) > 1 and words[0] in ("new", "different", "another", "other", "chosen", "wanted", "requested"):
        for value in reader.variables:
            if said_in(words[1:]) == value.words and not value.assumed and not reader.reach.is_entity(value.type):
                yield value.assuming("added word")
    if len(words) > 1 and reader.are_foreign(words[:1]) and not words[0].endswith(("ed", "s")):
        # `the yearly allowance`: one number or text cannot be narrowed down.
        for value in reader.variables:
            if said_in(words[1:]) == value.words and (is_number(value.type) or value.type in (STRING, *MOMENTS)):
                yield value.assuming("loose noun")
    if len(words) == 2 and is_plural(words[1]) and reader.are_foreign(words[1:]):
        # `the delivered bottles`, where `delivered` counts them.
        counts = (value for value in reader.variables if value.code == words[0] and is_whole(value.type))
        yield from (value.assuming("unit") for value in counts)
    if len(words) == 1 and is_plural(words[0]) and reader.are_foreign(words):
        containers = [value for value in reader.subjects if as_flow(reader, value)]
        if len(containers) == 1 and is_jdk(flow_in(as_flow(reader, containers[0]) or containers[0]).item.type):
            yield containers[0].bare().assuming("loose noun")


def _values_of(table: Value, type_: Type) -> Value:
    return table.call("values()", generic("Collection", type_), words=_sides(table)[1])


def _sides(table: Value) -> tuple[Words, Words]:
    """What a map's name calls its keys and its values: `stockBySku`."""
    for joint, is_key_first in (("by", False), ("per", False), ("to", True)):
        if joint in table.words:
            at = table.words.index(joint)
            before, after = table.words[:at], table.words[at + 1 :]
            return (before, after) if is_key_first else (after, before)
    return (), table.words


@rule("value", f"{GET} <value:value>", f"each={EACH} <value:value>", "only <value:value>")
def asked_for(reader: Reader, value: Value, each: str = "") -> Readings:
    if each not in ("each", "every") or value.type != STRING or reader.elements:
        yield value.assuming("filler")


@rule("value", "full|normal|regular|plain|original|usual|standard <value:value>")
def as_it_is(reader: Reader, value: Value) -> Readings:
    """`..., otherwise the full price`."""
    is_contrasted = not {"otherwise", "else", "unless"}.isdisjoint(reader.reading.tokens.span)
    if is_contrasted and is_number(value.type) and value.uses and not value.reduction:
        yield value.assuming("label")


@rule("value", "<name> <noun>")
def with_its_noun(reader: Reader, name: Span, noun: Span) -> Readings:
    """`the queued jobs`, where the list is called `queued`."""
    for value in reader.variables if len(name) == 1 == len(noun) and is_plural(noun[0]) else ():
        element = reader.reach.element(value.type) if value.code == name[0] else None
        if element and (names_type(reader, noun, element) is not None or reader.are_foreign(noun)):
            yield value.assuming("filler")


@rule("value", "<value:value> noun=map|set|array|optional|node|bytes|object|instance|argument|parameter|variable")
def with_its_kind(reader: Reader, value: Value, noun: str) -> Readings:
    """`the attributes map`."""
    kinds = {"map": reader.reach.mapping(value.type), "set": reader.reach.is_a(value.type, "Set")}
    kinds |= {"array": bool(value.type.dims), "optional": bool(held_by(value.type))}
    kinds |= {"node": value.type.name.endswith("Node"), "bytes": value.type == BYTES}
    is_named = value.code.isidentifier() and value.uses and not value.assumed
    if is_named and kinds.get(noun, noun not in ("object", "instance") or reader.reach.is_entity(value.type)):
        yield value.assuming("filler")


@rule("value", "<name> <noun>")
def with_its_class(reader: Reader, name: Span, noun: Span) -> Readings:
    """`the expected customer`, where a `Customer` is called `expected`."""
    for value in reader.variables if len(name) == 1 == len(noun) else ():
        is_described = value.code == name[0] and name[0].endswith("ed") and reader.reach.is_entity(value.type)
        if is_described and (noun[0] in ("copy", "version") or noun == words_in(value.type.simple_name)[-1:]):
            yield value.assuming("filler")


@rule("value", "<value:value> one")
def that_one(reader: Reader, value: Value) -> Readings:
    if value.code.isidentifier() and reader.reach.is_entity(value.type):
        yield value.assuming("filler")


@rule("value", "[make|build|create|new] kind=list|set|array|collection|stream of <items>")
def container_of(reader: Reader, kind: str, items: Span) -> Readings:
    for flow in reader.flows(items):
        is_last = reader.reading.tokens.span[-len(items) :] == items and not reader.goal.type.is_known
        yield from (
            reader.steps(("as", kind), flow) if is_last and kind in ("set", "array") else [flow.assuming("filler")]
        )


@rule("value", f"{POSSESSIVES} <words>")
def possessed(reader: Reader, words: Span) -> Readings:
    for owner in owners(reader):
        yield from reader.members(words, owner)


@rule("value", "<whole> joint='s <words>", "<whole> <words>")
@rule("value", "<words> joint=of|in|on|from|for|across|over|among|inside|within <whole>")
def member_of(reader: Reader, whole: Span, words: Span, joint: str = "") -> Readings:
    if not reader.reading.could_be("member", words) or not (joint or said_in(whole[-1:])):
        return
    for owner in reader.values(whole):
        if owner.code.endswith("orElse(null)"):
            continue
        # `book titles`, but not `loans due`.
        is_odd = not joint and (is_plural(whole[-1]) or len(whole) > 3)
        is_odd = is_odd or (joint == "'s" and "other number" in owner.assumed and whole[0] not in ("each", "every"))
        is_odd = is_odd or (whole[0] in ("each", "every") and owner.type == STRING and not reader.elements)
        yield from (value.assuming(*("far-fetched",) * is_odd) for value in reader.members(words, owner))
        if joint and reader.reach.element(owner.type) and (assumed := names(reader, words, owner)) is not None:
            yield owner.assuming(*(word for word in assumed if word not in ("by its type", "other number")))


@rule("member", "<words>")
def property_named(reader: Reader, owner: Value, words: Span) -> Readings:
    if not said_in(words) or owner.constant is not None:
        return
    yield from _own(reader, owner, words)
    if not reader.reach.is_entity(owner.type) or words[0] in _LENGTH_NOUNS:
        return
    for part in parts_of(reader, owner):
        if part.type.name != owner.type.name and reader.reach.is_entity(part.type):
            found = _own(reader, part, words)
            yield from (value.assuming("hop") for value in found if reader.reach.element(value.type) != owner.type)
        elif (element := reader.reach.element(part.type)) and reader.reach.is_entity(element):
            found = _of_each(reader, part, words, directly=True)
            yield from (value.assuming("hop") for value in found if flow_in(value).item.type != owner.type)


def parts_of(reader: Reader, owner: Value) -> list[Value]:
    if owner.type.name != ENTRY or not owner.type.args:
        key = owner.code, owner.type, owner.assumed, owner.store, owner.words, owner.origin
        if key not in reader.reach.parts:
            reader.reach.parts[key] = [each.of(owner) for each in reader.reach.properties(owner.type)]
        return reader.reach.parts[key]
    sides = _sides(owner.topic) if owner.topic else ((), ())
    left, value = (
        owner.call(f"get{part}()", type_, words=words or (part.lower(),), topic=owner)
        for part, type_, words in zip(("Key", "Value"), owner.type.args, sides)
    )
    return [left, value._replace(store=(f"{owner.code}.setValue(", ")"))]


def _own(reader: Reader, owner: Value, words: Span) -> Iterator[Value]:
    key = words, owner.type, owner.topic.words if owner.topic and owner.type.name == ENTRY else ()
    if key not in reader.reading.unnamed:
        found = list(_named_parts(reader, owner, words))
        reader.reading.unnamed.update([key] * (not found))
        yield from found


def _is_text(reader: Reader, value: Value) -> bool:
    return STRING in (value.type, reader.reach.element(value.type))


def _named_parts(reader: Reader, owner: Value, words: Span) -> Iterator[Value]:
    said = said_in(words)
    for place, part in enumerate(parts_of(reader, owner)):
        assumed = reader.link(words, part.words)
        if owner.type.name == ENTRY and singular(words[-1]) == ("key", "value")[place] and len(words) == 1:
            assumed = ()
        elif assumed is None and not is_jdk(kind := reader.reach.element(part.type) or part.type):
            assumed = by_type if (by_type := names_type(reader, words, kind)) is None else (*by_type, "by its type")
        if assumed is None and len(words) > 1 and singular(words[-1]) == "name" and _is_text(reader, part):
            assumed = (*short, "added word") if (short := reader.link(words[:-1], part.words)) is not None else None
        if assumed is None and words[-1] in _PEOPLE and reader.are_foreign(words):
            assumed = ("synonym",) if not is_jdk(reader.reach.element(part.type) or STRING) else None
        if assumed is not None and not (is_jdk(owner.type) and owner.type.name != ENTRY and "synonym" in assumed):
            is_counted = said[-1] in ("count", "number") and "added word" in assumed and not is_number(part.type)
            found = size_of(reader, part) if is_counted and reader.reach.element(part.type) else part
            yield from [found.assuming(*assumed)] if found else []
    if len(said) == 1 and said[0] in _LENGTH_NOUNS and (size := size_of(reader, owner)):
        yield size.assuming(*("slightly unusual",) * (said[0] not in ("length", "size")))


@rule("member", "<words>")
def member_of_each(reader: Reader, owner: Value, words: Span) -> Readings:
    if held := held_by(owner.type):
        item = reader.item(held, owner.words)
        for body in reader.members(words, item):
            yield within_optional(owner, item, body)
    elif pair := reader.reach.mapping(owner.type):
        yield from _of_map(reader, owner, pair, words)
    else:
        yield from _of_each(reader, owner, words)


def within_optional(optional: Value, item: Value, body: Value) -> Value | None:
    if body.flow or body.setup or body.code == item.code or not optional.type.args:
        return None
    operation, type_ = ("flatMap", body.type) if held_by(body.type) else ("map", generic("Optional", body.type))
    found = optional.call(f"{operation}({function(item, body)})", type_, body, words=body.words)
    return found._replace(uses=found.uses - {item.code})


def _of_map(reader: Reader, table: Value, pair: tuple[Type, Type], words: Span) -> Readings:
    keys = table.call("keySet()", generic("Set", pair[0]), words=_sides(table)[0] or ("keys",))
    values = _values_of(table, pair[1])
    for side, own in ((keys, "key"), (values, "value")):
        if words in ((own,), (f"{own}s",)):
            yield side
        elif (assumed := names(reader, words, side)) is not None and words[-1] not in THINGS:
            yield side.assuming(*assumed, "slightly unusual")
        yield from (value.assuming("hop") for value in _of_each(reader, side, words))


def _of_each(reader: Reader, owner: Value, words: Span, *, directly: bool = False) -> Iterator[Value]:
    if not (flow := as_flow(reader, owner)):
        return
    item = flow_in(flow).item
    inner = reader.about(item)
    bodies = list(_own(inner, item, words)) if directly else inner.members(words, item)
    if directly and not bodies:
        near = (part for part in parts_of(inner, item) if reader.reach.is_entity(part.type))
        bodies = [value.assuming("hop") for part in near for value in _own(inner, part, words)]
    for body in bodies:
        if is_boolean(body.type):
            continue
        if body.words in (("length",), ("count",)) and not is_plural(words[-1]):
            body = body.assuming("far-fetched")
        whole = mapped(reader, flow, body)
        if flat := flattened(reader, flow, body):
            yield flat
            whole = whole and whole.assuming("far-fetched")
        yield from filter(None, [whole])


@rule("member", "<inner:member> ['s] <words>", "<words> of <inner:member>")
def member_of_member(reader: Reader, owner: Value, inner: Value, words: Span) -> Readings:
    if not inner.flow or is_plural(words[-1]):
        yield from reader.members(words, inner)


@rule("member", f"{POSSESSIVES}|'s <member:member>")
def own_member(reader: Reader, owner: Value, member: Value) -> Readings:
    yield member


@rule("value", "<owner:value> 's <words>", f"{POSSESSIVES} <words>")
def described_member(reader: Reader, words: Span, owner: Value | None = None) -> Readings:
    """`the sprint's open tickets`."""
    for at in range(1, min(len(words), 4)):
        for each in [owner] if owner else owners(reader):
            for many in reader.members(words[at:], each) if reader.reach.is_entity(each.type) else ():
                yield from reader.steps(words[:at], many) if reader.reach.element(many.type) else ()


def two_called(reader: Reader, noun: Span) -> list[Value]:
    """The two variables of the type that a noun names, if there are just two."""
    things = [
        value for value in reader.variables if reader.reach.is_entity(value.type) and "field" not in value.assumed
    ]
    found = [value for value in things if len(noun) <= 2 and names_type(reader, noun, value.type) is not None]
    if not found and len(noun) == 1 and is_plural(noun[0]) and len({value.type for value in things}) == 1:
        found = things
    return found[::-1] if len(found) == 2 else []
