"""Guava's collections over the project's own properties, and its cases of names."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.flows import as_flow, flow_in, function, stream_code
from limner.engine.generate.compose.code.kinds import generic
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made, statement
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box
from limner.engine.java.types import INT, STRING, Type

_COLLECT, _CASE_FORMAT = "com.google.common.collect", "com.google.common.base.CaseFormat"
_IMMUTABLE = {
    said: f"Immutable{kind}" for kind in ("List", "Set") for said in (f"immutable {kind.lower()}", f"Immutable{kind}")
}
_CASES = {
    **dict.fromkeys(("camel case", "camelCase", "lower camel", "lower camel case", "camelcase"), "LOWER_CAMEL"),
    **dict.fromkeys(("pascal case", "PascalCase", "upper camel", "upper camel case"), "UPPER_CAMEL"),
    **dict.fromkeys(("snake case", "lower underscore", "lower snake case"), "LOWER_UNDERSCORE"),
    **dict.fromkeys(("constant case", "upper underscore", "upper snake case"), "UPPER_UNDERSCORE"),
    **dict.fromkeys(("kebab case", "lower hyphen"), "LOWER_HYPHEN"),
}
NEEDS = (_CASE_FORMAT,)


@rule("step", f"[collect~|copy|convert~|turn~] [it|them] as|to|into|in kind={any_of(_IMMUTABLE)}")
def immutable(reader: Reader, subject: Value, kind: str) -> Readings:
    owner = f"{_COLLECT}.{_IMMUTABLE[kind]}"
    if owner in reader.reach.index and (value := as_flow(reader, subject)):
        flow = flow_in(value)
        code = f"{stream_code(flow)}.collect({owner}.to{_IMMUTABLE[kind]}())"
        code = code if flow.stages or subject.type.dims else f"{owner}.copyOf({subject.code})"
        yield made(code, Type(owner, (box(flow.item.type),)), value, words=subject.words)


@rule(
    "value",
    "index|group|map|key <items> [in_multimap|into_multimap] by|on <key> [in|into|as] [multimap]",
    "multimap of <items> [keyed|grouped|indexed] by <key>",
    "<items> [keyed|grouped|indexed] by <key> [in|as] [multimap]",
)
def indexed(reader: Reader, items: Span, key: Span) -> Readings:
    goal = reader.goal.type
    is_many = goal.simple_name.endswith("Multimap") or "multimap" in reader.reading.tokens.span
    if (is_many and f"{_COLLECT}.Multimaps" in reader.reach.index) or goal.name == f"{_COLLECT}.ImmutableMap":
        call, result = ("Multimaps.index", "ImmutableListMultimap") if is_many else ("Maps.uniqueIndex", "ImmutableMap")
        for value in reader.flows(items):
            item = flow_in(value).item
            whole = fit(reader, value, generic("Collection", item.type)) or value
            for body in reader.keys(key, item):
                code = f"{_COLLECT}.{call}({whole.code}, {function(item, body)})"
                type_ = Type(f"{_COLLECT}.{result}", (box(body.type), box(item.type)))
                yield made(code, type_, value, body, words=("index",)).assuming("set phrase")


def _multimaps(reader: Reader, words: Span) -> Iterator[tuple[Value, Type, Type]]:
    """With the types of their keys and values."""
    for table in reader.values(words) if words else reader.subjects:
        if (view := reader.reach.index.supertypes(table.type).get(f"{_COLLECT}.Multimap")) and view.args:
            yield table, view.args[0], view.args[1]


@rule(
    "action",
    "add|put|store|file <value:value> under|for|at [key] <key:value> [in|to|into] <table?>",
    "add|put|store <value:value> in|to|into <table> under|for|at [key] <key:value>",
)
def put_under(reader: Reader, value: Value, key: Value, table: Span) -> Readings:
    for each, keys, values in _multimaps(reader, table):
        if (own := fit(reader, key, keys)) and (held := fit(reader, value, values)) and own.code != held.code:
            code = f"{each.code}.put({own.code}, {held.code});"
            yield statement(code, each, own, held, topic=each.bare()).assuming("set phrase", "changes")


@rule("value", "[all] values for|under|of [key] <key:value> [in|from] <table?>")
def values_under(reader: Reader, key: Value, table: Span) -> Readings:
    for each, keys, values in _multimaps(reader, table):
        if own := fit(reader, key, keys):
            yield each.call(f"get({own.code})", generic("Collection", values), own).assuming("set phrase")


@rule("step", f"[convert~|turn~|change~] [it] from old={any_of(_CASES)} to|into new={any_of(_CASES)}", of=(STRING,))
def recased(reader: Reader, subject: Value, old: str, new: str) -> Readings:
    if _CASE_FORMAT in reader.reach.index:
        code = f"{_CASE_FORMAT}.{_CASES[old]}.to({_CASE_FORMAT}.{_CASES[new]}, {subject.code})"
        yield made(code, STRING, subject, words=subject.words)


@rule("step", "[,] with|using|via guava", "[,] with|using|via guava 's <name>")
def by_guava(reader: Reader, subject: Value, name: Span = ()) -> Readings:
    if "com.google.common." in subject.code and "".join(name).lower() in subject.code.lower():
        yield subject


@rule("value", "how_often|how_many_times [does] <item:value> occur~|appear~ in <bag:value>")
@rule("value", "count of <item:value> in <bag:value>")
@rule("value", "how_often|how_many_times [does|did] <item:value> occur~|appear~")
def in_a_multiset(reader: Reader, item: Value, bag: Value | None = None) -> Readings:
    if bag is None:
        yield from (found for each in reader.subjects for found in in_a_multiset(reader, item, each))
        return
    view = reader.reach.index.supertypes(bag.type).get(f"{_COLLECT}.Multiset")
    if view and view.args and (own := fit(reader, item, view.args[0])):
        yield bag.call(f"count({own.code})", INT, own, words=("count",)).assuming("set phrase")
