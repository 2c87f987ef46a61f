"""Maps as wholes: their keys or values changed, turned round, narrowed, and merged."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.flows import (
    COLLECTORS,
    as_flow,
    filtered,
    flow_in,
    function,
    mapped,
    stream_code,
)
from limner.engine.generate.compose.code.kinds import DECIMAL, ENTRY, generic, held_by, is_boolean, is_jdk, is_number
from limner.engine.generate.compose.code.reuse import local_name
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, openers, rule
from limner.engine.generate.compose.queries.filters import on_flows
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made, negated, statement
from limner.engine.generate.hint.link import singular
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box
from limner.engine.java.types import BOOLEAN, STRING, Type

_HOW = (
    "summing|sum|adding|adding_up|add|add_up|keeping_larger|keeping_higher|keeping_max|keeping_bigger|keeping_smaller"
    "|keeping_lower|keeping_min|keep_larger|keep_higher|keep_smaller|keep_lower|keep_max|keep_min|keeping_maximum"
    "|keeping_minimum"
    "|without_overwriting|keeping_existing|do_not_overwrite|overwriting"
)
_ABOUT_CLASHES = word_set("""
    values counts amounts value one ones for of on when where if each every any same shared common duplicate equal
    matching both appear appears are clash clashes collision collisions conflict conflicts existing exists in is key
    keys maps that they
""")


def _entries(reader: Reader, subject: Value) -> tuple[Value, Value, Value] | None:
    """The flow, and an entry's key and value."""
    flow = as_flow(reader, subject)
    if flow is None or flow_in(flow).item.type.name != ENTRY or len(flow_in(flow).item.type.args) != 2:
        return None
    key, value = parts_of(reader, flow_in(flow).item)
    return flow, key, value


def _paired(reader: Reader, flow: Value, key: Value, value: Value) -> Value | None:
    entry, type_ = flow_in(flow).item, Type(ENTRY, (box(key.type), box(value.type)))
    store = (f"{entry.code}.setValue({value.code}", ")") if key.code == f"{entry.code}.getKey()" else None
    return mapped(reader, flow, made(f"java.util.Map.entry({key.code}, {value.code})", type_, key, value, store=store))


@rule("step", "<head> [all|every|each|its] side=values|value|keys|key <tail?>")
def on_one_side(reader: Reader, subject: Value, head: Span, side: str, tail: Span) -> Readings:
    """`double every value`, where a map is wanted or the map itself is to change."""
    wants_map = reader.goal.kind == "none" or reader.reach.mapping(reader.goal.type) or not reader.goal.type.is_known
    if wants_map and len(head) <= 3 and head[0] in openers("step") and (found := _entries(reader, subject)):
        flow, key, value = found
        head = head[:-1] if len(head) > 2 and head[-1] in ("to", "from") else head
        part = key if side.startswith("key") else value
        for body in reader.about(flow_in(flow).item).steps(head + tail, part) if is_jdk(part.type) else ():
            if not (body.flow or body.setup or is_boolean(body.type)) and body.code != part.code:
                pair = _paired(reader, flow, *((body, value) if part is key else (key, body)))
                yield pair and pair.assuming("set phrase" if reader.goal.type.is_known else "unusual")


@rule("step", "invert~|flip|inverse", "swap keys|key and|with values|value")
def inverted(reader: Reader, subject: Value) -> Readings:
    if (found := _entries(reader, subject)) and not reader.reach.element(found[2].type):
        yield _paired(reader, found[0], found[2], found[1])


@rule("step", "[copy] without|except|minus|excluding [key|keys] <words>", "keep=keep|with [only] keys <words>")
def by_keys(reader: Reader, subject: Value, words: Span, keep: str = "") -> Readings:
    keys = [word for word in words if word not in (",", "and", "or")]
    if (found := _entries(reader, subject)) and found[1].type == STRING and all(key[0] == '"' for key in keys):
        test = made(f"java.util.Set.of({', '.join(keys)}).contains({found[1].code})", BOOLEAN, found[1])
        yield filtered(found[0], test if keep else negated(test))


@rule("member", "name|names")
def named_keys(reader: Reader, owner: Value) -> Readings:
    if owner.type.name == ENTRY and owner.type.args[:1] == (STRING,) and owner.type.args[1:] != (STRING,):
        yield parts_of(reader, owner)[0].assuming("property")


@rule("step", "[copy|copied] [to|into] new map", "copy|copied")
def copied(reader: Reader, subject: Value) -> Readings:
    """What is made of a flow is new anyway."""
    if subject.flow and subject.flow.stages:
        yield subject._replace(flow=subject.flow._replace(is_copy=True))


@rule("step", "[as|into|to] map [from|of] [each] <key> ->|to [its] <value>", "map [each|them] to <value>")
@on_flows
def to_a_map(reader: Reader, flow: Value, value: Span, key: Span = ()) -> Readings:
    item, wanted = flow_in(flow).item, reader.reach.mapping(reader.goal.type)
    if not wanted or not is_jdk(item.type):
        return
    for one in reader.keys(key, item) if key else [item]:
        for other in reader.keys(value, item):
            if (left := fit(reader, one, wanted[0])) and (right := fit(reader, other, wanted[1])):
                parts = f"{function(item, left)}, {function(item, right)}, (earlier, later) -> later"
                yield made(
                    f"{stream_code(flow_in(flow))}.collect({COLLECTORS}.toMap({parts}))",
                    generic("Map", *wanted),
                    flow,
                    left,
                    right,
                )


@rule("value", "map [from|of] [each|every] <items> ->|to its|their <value>")
def each_to_its(reader: Reader, items: Span, value: Span) -> Readings:
    for flow in reader.flows(items):
        yield from to_a_map(reader, flow, value=value)


def _merging(reader: Reader, source: Value, target: Value, how: str, rest: Span) -> Iterator[str]:
    """The code that puts one map into another."""
    pair = reader.reach.mapping(target.type)
    own = {singular(word) for value in (source, target) for word in value.words}
    unknown = [word for word in rest if word not in _ABOUT_CLASHES and singular(word) not in own]
    if not pair or reader.reach.mapping(source.type) != pair or source.code == target.code or source.flow:
        return
    # The nouns for its keys and values are free: `the lower time for each runner`.
    if len(unknown) > 2 or not all(
        reader.are_foreign((word,)) or word in ("time", "score", "price") for word in unknown
    ):
        return
    name = (
        "sum" if how.startswith(("sum", "add")) else "max" if how.endswith(("ger", "her", "max", "maximum")) else "min"
    )
    if how == "overwriting":
        yield f"{target.code}.putAll({source.code});"
    elif "overwrit" in how or "existing" in how:
        yield f"{source.code}.forEach({target.code}::putIfAbsent);"
    elif is_number(pair[1]):
        key, value = reader.unused_name("key", "k"), reader.unused_name("value", "v")
        merge = f"{pair[1].name}::{'add' if (pair[1], name) == (DECIMAL, 'sum') else name}"
        yield f"{source.code}.forEach(({key}, {value}) -> {target.code}.merge({key}, {value}, {merge}));"


@rule("action", f"merge|add|copy|put|fold <source:value> into|to <target:value> [,] [but] how={_HOW} <rest?>")
def merge_into(reader: Reader, source: Value, target: Value, how: str, rest: Span) -> Readings:
    for code in _merging(reader, source, target, how, rest):
        yield statement(code, source, target, topic=target.bare()).assuming("changes")


@rule(
    "value",
    f"merge|combine <one:value> and|with <other:value> [into_new_map] [,] how={_HOW} <rest?>",
    f"merge|combine [both|two] maps|them [into_new_map|into_one] [,] how={_HOW} <rest?>",
)
def merged(reader: Reader, how: str, rest: Span, one: Value | None = None, other: Value | None = None) -> Readings:
    maps = (
        [one, other]
        if one and other
        else [value for value in reversed(reader.variables) if reader.reach.mapping(value.type)]
    )
    pair = reader.reach.mapping(maps[0].type) if len(maps) == 2 else None
    if pair and not maps[0].flow and (one or "overwrit" not in how):
        result = made(
            local_name(reader, maps[0], "merged", "combined"), generic("Map", *pair), *maps, words=("merged",)
        )
        for code in _merging(reader, maps[1], result, how, rest):
            yield result._replace(
                setup=(f"{result.type} {result.code} = new java.util.HashMap<>({maps[0].code});", code)
            )


@rule(
    "action",
    "decrement|decrease <entry:value> [by_one|by_1] [,] [and] remove|removing|drop|dropping|delete|deleting"
    " [it|entry|key]"
    " when|once|if|at [it|count] [hits|reaches|gets_to|drops_to|is|becomes|falls_to] zero|0",
)
def counted_down(reader: Reader, entry: Value) -> Readings:
    if entry.entry and is_number(entry.type) and entry.type != DECIMAL:
        (table, key), count = entry.entry, reader.unused_name("count", "left")
        change = f"({reader.unused_name('key', 'unused')}, {count}) -> {count} > 1 ? {count} - 1 : null"
        yield statement(f"{table.code}.computeIfPresent({key.code}, {change});", entry).assuming(
            "changes", "set phrase"
        )


@rule("step", "<words>")
def by_the_other_side(reader: Reader, subject: Value, words: Span) -> Readings:
    """`keys sorted by value`: a step on one side of a map may speak of the other."""
    side = re.fullmatch(r"([\w$]+)\.(keySet|values)\(\)", subject.code)
    table = next((value.bare() for value in reader.variables if side and value.code == side[1]), None)
    if not (side and table) or words[0] in (",", "and", "then") or not (found := _entries(reader, table)):
        return
    flow, part = found[0], found[1 if side[2] == "keySet" else 2]
    others = {"key"} if side[2] == "values" else {"value", *map(singular, found[2].words)}
    if not is_jdk(found[2].type) or others.isdisjoint(map(singular, words)):
        return
    for value in reader.steps(words, flow):
        if value.flow and value.flow.stages and value.flow.item.code == flow_in(flow).item.code:
            yield mapped(reader, value, part.bare().assuming("slightly unusual"))
        elif held_by(value.type) == flow_in(flow).item.type:
            getter = f"map({ENTRY}::{part.code.rpartition('.')[2][:-2]})"
            yield value.call(getter, generic("Optional", part.type), words=part.words).assuming("slightly unusual")


@rule("step", "[that|which] map|maps|mapped|point|points to <value:value>")
def mapped_to(reader: Reader, subject: Value, value: Value) -> Readings:
    if value.code.isidentifier() and subject.code.endswith(".keySet()"):
        found = by_the_other_side(reader, subject, ("whose", "value", "equals", value.code))
        yield from (keys and keys.after(value).assuming("set phrase") for keys in found)
