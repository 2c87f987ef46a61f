"""Maps from text, what happens where two entries get one key, and settings."""

from __future__ import annotations

from limner.engine.generate.compose.code.flows import (
    COLLECTORS,
    COMPARATOR,
    as_flow,
    filtered,
    flow_in,
    mapped,
    stream_code,
)
from limner.engine.generate.compose.code.kinds import DECIMAL, ENTRY, generic, is_number
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import on_flows
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.conversions import parse_as
from limner.engine.generate.compose.values import Value, made
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box
from limner.engine.java.types import BOOLEAN, STRING, Type

_CLASH = (
    "on|for|if|when|in_case_of [two|keys|values|there_is] clash|clashes|conflict|conflicts|collision|collisions"
    "|collide|tie"
    "|ties|duplicate|duplicates|duplicate_keys|duplicate_values|repeats"
)
_WINNER = (
    "how=smallest|smaller|lowest|lower|min|largest|larger|highest|higher|max|biggest|first|earlier|last|later|latest"
)


@rule(
    "step",
    f"{_CLASH} [,] keep|take|use <words>",
    f"keep|keeping <words> {_CLASH}",
    f"<words> wins [{_CLASH.split()[0]}] [clash|conflict|duplicates]",
)
@rule("step", f"{_CLASH} [,] <words> wins", f"{_CLASH} [,] adds=sum|add|add_up [them|values] [up]")
@on_flows
def on_a_clash(reader: Reader, flow: Value, words: Span = ("sum",), adds: str = "") -> Readings:
    entry, how = flow_in(flow).item.type, words[0]
    if entry.name != ENTRY or not flow_in(flow).stages or len(words) > 2 or not (adds or how in _WINNER[4:].split("|")):
        return
    if adds:
        merge = f"{entry.args[1].name}::{'add' if entry.args[1] == DECIMAL else 'sum'}" * is_number(entry.args[1])
    elif how in ("first", "earlier", "last", "later", "latest"):
        merge = f"(first, later) -> {'first' if how in ('first', 'earlier') else 'later'}"
    else:
        name = "min" if how.startswith(("small", "low", "min")) else "max"
        merge = f"java.util.function.BinaryOperator.{name}By({COMPARATOR}.<{entry.args[1]}>naturalOrder())"
    code = f"{stream_code(flow_in(flow))}.collect({COLLECTORS}.toMap({ENTRY}::getKey, {ENTRY}::getValue, {merge}))"
    yield made(code, generic("Map", *entry.args), flow) if merge else None


@rule(
    "step",
    "split [each|them] [line|entry|pair|one] on|at|by <piece:piece> [only] [into_key_and_value|into_map"
    "|into_keys_and_values]"
    " [,] [and] [ignore|skip|ignoring|skipping] [lines|entries|those|ones] [without_one|without_it]",
)
@on_flows
def split_into_entries(reader: Reader, flow: Value, piece: Value) -> Readings:
    pair, item = reader.reach.mapping(reader.goal.type), flow_in(flow).item
    if not (pair and pair[0] == item.type == STRING and piece.amount and piece.unit in ("", "first")):
        return
    key, value = (item.call(f"split({piece.code}, 2)[{at}]", STRING, piece if at else piece.bare()) for at in (0, 1))
    parsed = value if pair[1] == STRING else parse_as(reader, value.call("trim()", STRING), pair[1])
    if parsed and (whole := filtered(flow, item.call(f"contains({piece.amount.code})", BOOLEAN))):
        entry = made(
            f"java.util.Map.entry({key.code}, {parsed.code})", Type(ENTRY, (STRING, box(pair[1]))), key, parsed
        )
        yield mapped(reader, whole, entry.assuming("set phrase"))


@rule(
    "step",
    "[and] [collect|put|turn|gather] [them] into|to|as|in map",
    "one line per entry|key|pair",
    "one entry|pair per line",
)
def as_it_stands(reader: Reader, subject: Value) -> Readings:
    """Entries are a map or lines already, by what is done with them."""
    if (flow := as_flow(reader, subject)) and flow_in(flow).item.type.name == ENTRY:
        yield flow._replace(flow=flow_in(flow)._replace(separator='"\\n"' * ("line" in reader.reading.tokens.span)))


@rule("value", "one line per entry|key|pair [,|:|with] <rest>")
def line_per_entry(reader: Reader, rest: Span) -> Readings:
    for table in reader.subjects:
        for flow in filter(None, as_it_stands(reader, table)):
            yield from reader.steps(rest, flow)
            for end in range(2, len(rest) - 1):
                for value in reader.steps(rest[:end], flow) if rest[end] == "," else ():
                    yield from reader.steps(rest[end:], value)


@rule("step", "[with] side=keys|values [sorted] in <order>", "[with] side=keys|values sorted [in] <order?>")
@on_flows
def by_one_side(reader: Reader, flow: Value, side: str, order: Span) -> Readings:
    if flow_in(flow).item.type.name == ENTRY and "by" not in order:
        yield from reader.steps(("sort", "by", side[:-1], *order), flow)


@rule("value", "[read|get|look_up] [property|setting] <key:value> from|in <settings:value>")
def setting(reader: Reader, key: Value, settings: Value) -> Readings:
    if settings.type.name == "java.util.Properties" and key.type == STRING:
        there = settings.bare().call(f"containsKey({key.code})", BOOLEAN)
        yield settings.call(f"getProperty({key.code})", STRING, key, words=("setting",), requires=there).assuming(
            "set phrase"
        )
