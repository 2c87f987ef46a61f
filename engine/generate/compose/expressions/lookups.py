"""Finding things in maps and repositories, by a key that the hint names or leaves unsaid."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.comparisons import is_absent
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.flows import as_flow, filtered, flattened, flow_in, mapped
from limner.engine.generate.compose.code.kinds import held_by, is_jdk
from limner.engine.generate.compose.expressions.arguments import Argument, Slot, filled, slots_of
from limner.engine.generate.compose.expressions.names import names_type, parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.values import PRIMARY, Value, made, negated, text
from limner.engine.generate.hint.link import Assumptions, Words, by_spelling, is_plural, said_in, singular, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STATIC, STRING, Method

_FINDING = word_set("find get load fetch lookup look by all list search read query")
_KEYED = "by|for|with|of|under|at|from|matching|having"


def entry_of(reader: Reader, table: Value, key: Value) -> Value | None:
    """The key may be a thing that has the map's kind of key: a product for `stockBySku`."""
    pair = reader.reach.mapping(table.type)
    if pair is None or key.flow or key.code == table.code:
        return None
    own = _keyed_by(table)
    parts = [
        part.assuming("property")
        for part in parts_of(reader, key)
        if own in (part.words, (*key.words[-1:], *part.words)) or part.words == ("id",)
    ]
    fitted = next(filter(None, (fit(reader, option, pair[0]) for option in (key, *parts))), None)
    if fitted is None:
        return None
    store = f"{table.within(PRIMARY)}.put({fitted.code}, ", ")"
    words = table.words[: -len(own) - 1] if own else table.words
    return table.call(
        f"get({fitted.code})", pair[1], fitted, entry=(table.bare(), fitted.bare()), store=store, words=words
    )


@per_reader
def _finders(reader: Reader) -> list[tuple[Value, Method]]:
    found = []
    this = [] if reader.reach.place.scope.static else [reader.reach.this]
    for holder in (*reader.variables, *this):
        for method in reader.reach.methods(holder.type) if not is_jdk(holder.type) else ():
            is_property = not method.params and words_in(method.name)[-1] != "all"
            if words_in(method.name)[0] in _FINDING and not method.flags & STATIC and not is_property:
                found.append((holder, method))
    return found


def found(reader: Reader, noun: Span, key: Argument | None, where: Value | None = None) -> Iterator[Value]:
    """With no `noun`, anything that the key finds."""
    reach = reader.reach
    for holder, method in _finders(reader) if key or not reader.elements else ():
        element = reach.element(method.returns)
        kind = element or held_by(method.returns) or method.returns
        assumed = names_type(reader, noun, kind) if noun else ()
        if assumed is None or is_jdk(kind) or (where and where.code != holder.code) or (key and not method.params):
            continue
        if noun and bool(element) != is_plural(said_in(noun)[-1]):
            assumed = (*assumed, "other number", *("far-fetched",) * bool(element and not method.params))
        for values in filled(reader, slots_of(method), [key] if key else []):
            dot = "" if holder.code == "this" else f"{holder.code}."
            code = f"{dot}{method.name}({', '.join(value.code for value in values)})"
            whole = made(code, method.returns, holder.bare(), *values, words=words_in(kind.simple_name))
            yield whole.assuming(*assumed, "slightly unusual" if key or where else "lookup")
    for table in [where] if where else reader.variables:
        if pair := reach.mapping(table.type):
            yield from _in_map(reader, table, noun, key, Slot(_keyed_by(table), pair[0]))


def _keyed_by(table: Value) -> Words:
    return table.words[table.words.index("by") + 1 :] if "by" in table.words else ()


def _in_map(reader: Reader, table: Value, noun: Span, key: Argument | None, slot: Slot) -> Iterator[Value]:
    pair = reader.reach.mapping(table.type)
    assert pair is not None
    own = table.words[: -len(slot.words) - 1] if slot.words else table.words
    options: list[Assumptions | None] = [reader.link(noun, own), names_type(reader, noun, pair[1])] if noun else [()]
    if len(noun) == 1 and noun[0] in ("value", "entry", "count", "counter", "list", "total", "tally"):
        options.append(("by its type",))
    elif len(noun) > 1 and noun[-1] in ("count", "counter", "list", "entry", "total", "tally"):
        options.append(reader.link(noun[:-1], own))
    assumed = min((option for option in options if option is not None), key=len, default=None)
    if assumed is None or (
        key and key.label and by_spelling(said_in(key.label), slot.words or key.value.words) is None
    ):
        return
    ids = [value for value in reader.variables if value.words == (*words_in(pair[1].simple_name)[-1:], "id")]
    keys = [key.value] if key else [value.assuming("lookup") for value in ids if not slot.words]
    keys = keys or [values[0].assuming("lookup") for values in filled(reader, [slot], [])]
    for each in keys:
        if entry := entry_of(reader, table, each):
            yield entry.assuming(*(word for word in assumed if word != "inflected"))


@rule("value", "<noun>")
def by_unsaid_key(reader: Reader, noun: Span) -> Readings:
    if not said_in(noun):
        return
    yield from found(reader, noun, None)
    for value in found(reader, (), None):
        if not value.entry or not is_jdk(value.type):
            yield from reader.members(noun, value.assuming("owner"))


@rule("value", f"<noun> {_KEYED} <key>", "<key> 's <noun>")
def by_key(reader: Reader, noun: Span, key: Span) -> Readings:
    if not said_in(noun):
        return
    for size in range(min(3, len(key))):
        for value in reader.values(key[size:]):
            yield from found(reader, noun, Argument(key[:size], value))
            for owner in found(reader, (), Argument(key[:size], value)) if is_jdk(value.type) else ():
                yield from reader.members(noun, owner.assuming("owner"))


@rule("value", f"find|look_up|lookup|get|fetch|load|search [it] [{_KEYED}] <key:value> in|from <where:value>")
@rule("value", f"find|look_up|lookup|get|fetch|load|search [it] {_KEYED} <key:value>", "look_up|lookup <key:value>")
@rule("value", "<where:value> for|at|under|[ <key:value> []]")
def looked_up(reader: Reader, key: Value, where: Value | None = None) -> Readings:
    yield from (value.after(where) if where else value for value in found(reader, (), Argument((), key), where))


@rule("value", "<value:value> from|in|out_of|via|using <where:value>")
def from_where(reader: Reader, value: Value, where: Value) -> Readings:
    """The phrase only confirms where a value came from."""
    if value.code != where.code and where.code in value.uses and where.code.isidentifier():
        saved = tuple(word for word in value.assumed if word in ("lookup", "owner", "subject"))[:1]
        is_holder = not is_jdk(where.type) or reader.reach.element(where.type) or reader.reach.mapping(where.type)
        yield value._replace(cost=value.cost - 0.15 * len(saved)).after(where) if is_holder else None


@rule("member", "<noun>")
def found_for(reader: Reader, owner: Value, noun: Span) -> Readings:
    """`the customer's accounts`, from a repository."""
    if said_in(noun) and reader.reach.is_entity(owner.type) and owner.code.isidentifier():
        for value in found(reader, noun, Argument((), owner)):
            if not value.entry and reader.reach.element(value.type) != owner.type:
                yield value.assuming("hop")


@rule(
    "step",
    "find~|look~|lookup|fetch~|load~|resolve~|map~|turn~|convert~ [up] [each|them|each_one] [up] [to|into|as] <noun?>",
)
def each_looked_up(reader: Reader, subject: Value, noun: Span) -> Readings:
    flow = as_flow(reader, subject)
    if flow and is_jdk(flow_in(flow).item.type) and (not noun or said_in(noun)):
        item = flow_in(flow).item
        for value in found(reader.about(item), tuple(map(singular, noun)), Argument((), item)):
            if value.entry:
                each = mapped(reader, flow, value)
                is_null = each and is_absent(flow_in(each).item)
                yield each and is_null and filtered(each, negated(is_null))
            else:
                yield flattened(reader, flow, value) or mapped(reader, flow, value)


@rule("value", f"<noun> {_KEYED} <keys>")
def by_keys(reader: Reader, noun: Span, keys: Span) -> Readings:
    if said_in(noun) and is_plural(noun[-1]) and len(keys) <= 3:
        for flow in reader.flows(keys):
            yield from each_looked_up(reader, flow, noun)


@rule(
    "step",
    "skip~|ignore~|drop~|omit~|leave_out|leaving_out|without [any|those|ones|ids|keys] [that|which] [are|is|can|do]"
    " unknown|missing|not_found|not_be_found|not_exist|unresolved|misses [ones|ids|keys]",
)
@rule("step", "skip~|ignore~|drop~|omit~|leave_out|leaving_out any|those|ones that|which are|is not in <where:value>")
def only_the_found(reader: Reader, subject: Value, where: Value | None = None) -> Readings:
    last = subject.flow.stages[-1] if subject.flow and subject.flow.stages else None
    if last and last.body and (held_by(last.body.type) or last.code.endswith("nonNull)")):
        yield subject if not where or where.code in subject.uses else None


@rule("value", "<table:value> <key>")
def by_literal(reader: Reader, table: Value, key: Span) -> Readings:
    """`the setting "theme"`."""
    if len(key) == 1 and key[0].startswith('"'):
        yield entry_of(reader, table, text(key[0]))


@rule("value", "<noun> from|for|named|called|matching <name:value>")
def constant_named(reader: Reader, noun: Span, name: Value) -> Readings:
    if name.type == STRING and said_in(noun):
        found = reader.steps(("parse", "as", *noun), name)
        yield from (value.assuming("unusual") for value in found if reader.reach.is_enum(value.type))
