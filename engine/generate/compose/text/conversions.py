"""From text to other values, and from numbers to text."""

from __future__ import annotations

import re
from decimal import Decimal

from limner.engine.generate.compose.code.fitting import as_text, plain
from limner.engine.generate.compose.code.flows import as_flow, flow_in, mapped
from limner.engine.generate.compose.code.kinds import DATE, DECIMAL, DOUBLE, LONG, MOMENTS, is_number, is_whole
from limner.engine.generate.compose.code.reuse import stream_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.pieces import PATTERN, is_text, on_text
from limner.engine.generate.compose.values import PRODUCT, Value, made
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box, unbox
from limner.engine.java.types import BOOLEAN, INT, STRING, Type

_PARSED = {"int": INT, "integer": INT, "long": LONG, "double": DOUBLE, "decimal": DECIMAL, "BigDecimal": DECIMAL}
_PARSED |= {"boolean": BOOLEAN, "date": DATE, **{type_.simple_name: type_ for type_ in MOMENTS}}
_RADIXES = {"hex": 16, "hexadecimal": 16, "binary": 2, "octal": 8}
_RADIX = "|".join(_RADIXES)
_SHOW = "[format~|show~|display~|render~|print|write|convert~] [it]"
_PLACES = "decimals|decimal_places|decimal_place|decimal|places|dp|digits_after_decimal_point|decimal_digits"
_FORMAT = re.compile(r'String\.format\(java\.util\.Locale\.ROOT, "%([+,]*)(\.\d+f|d)(%%)?", (.*)\)')


def wanted_of(reader: Reader) -> Type:
    """The type of the goal, or of what it holds."""
    goal = reader.goal.type
    return goal.args[-1] if goal.args else goal.with_dims(0)


def parse_as(reader: Reader, subject: Value, type_: Type, radix: str = "") -> Value | None:
    kind = unbox(type_)
    said = next((word for word in subject.words if word in _RADIXES), "")
    radix = radix or str(_RADIXES.get(said, ""))
    if kind in (INT, LONG) or (kind in (DOUBLE, BOOLEAN) and not radix):
        arguments = ", ".join(filter(None, (subject.code, radix)))
        return made(
            f"{box(kind).simple_name}.parse{kind.name.title()}({arguments})", kind, subject, words=subject.words
        )
    how = f"new {kind}" if kind == DECIMAL else f"{kind}.parse" if kind in MOMENTS else f"{kind}.valueOf"
    is_known = (kind in (DECIMAL, *MOMENTS) or reader.reach.is_enum(kind)) and not radix
    return made(f"{how}({subject.code})", kind, subject, words=subject.words) if is_known else None


@rule("step", "parse~ [it|them|each] [as|to|into] <kind?>", "[convert~|turn~|read] [it|them|each] as|to|into <kind>")
@on_text
def parsed(reader: Reader, subject: Value, kind: Span) -> Readings:
    kind = kind[1:] if kind[:1] == ("iso",) else kind
    if len(kind) > 2:
        return
    goal, word = wanted_of(reader), "".join(kind).removesuffix("s")
    enums = [
        type_
        for type_ in reader.reach.types
        if reader.reach.is_enum(type_) and reader.link(kind, words_in(type_.simple_name)) is not None
    ]
    if not kind or word in ("number", "enum", "datetime") or word in _PARSED or enums:
        is_open = not kind or word in ("enum", "datetime") or (is_number(goal) and word == "number")
        type_ = _PARSED.get(word) or (enums[0] if enums else goal if goal.is_known and is_open else INT)
        is_trimmed = reader.element is None or subject.words != ("part",) or not subject.code.isidentifier()
        yield parse_as(reader, subject if is_trimmed else subject.call("trim()", STRING), type_)


@rule(
    "step",
    f"parse~|read|interpret|convert~ [it|rest] as|from|in radix={_RADIX} [number|int|integer]",
    "parse~|read|interpret [it] as|from|in base|radix <base:value>",
)
@on_text
def parsed_in_base(reader: Reader, subject: Value, radix: str = "", base: Value | None = None) -> Readings:
    type_ = LONG if unbox(wanted_of(reader)) == LONG else INT
    found = parse_as(reader, subject, type_, base.code if base else str(_RADIXES[radix]))
    yield found and (made(found.code, type_, found, base) if base else found)


def as_numbers(reader: Reader, flow: Value, kind: str = "") -> Value | None:
    """Of a flow of texts."""
    goal, item = wanted_of(reader), flow_in(flow).item
    type_ = _PARSED.get(kind.removesuffix("s")) or (goal if is_number(goal) else INT)
    is_trimmed = any(stage.code.endswith(("trim)", "trim())")) for stage in flow_in(flow).stages)
    body = parse_as(reader, item if is_trimmed else item.call("trim()", STRING), type_)
    return body and mapped(reader, flow, body._replace(words=("number",)))


@rule("member", "kind=numbers|ints|integers|doubles|longs")
def numbers_in(reader: Reader, owner: Value, kind: str) -> Readings:
    if (flow := as_flow(reader, owner)) and flow_in(flow).is_copy and flow_in(flow).item.type == STRING:
        yield as_numbers(reader, flow, kind)
    elif is_text(owner) and kind != "doubles" and not reader.elements:
        matches = f'{PATTERN}.compile("\\\\d+").matcher({owner.code}).results().map(java.util.regex.MatchResult::group)'
        runs = stream_of(reader, matches, STRING, ("matches",), owner.assuming("unusual"))
        body = parse_as(reader, flow_in(runs).item, LONG if unbox(wanted_of(reader)) == LONG else INT)
        if is_number(wanted_of(reader)) and is_whole(wanted_of(reader)):
            yield body and mapped(reader, runs, body._replace(words=("number",)))


@rule("step", "[convert~|turn~] [it] as|to|into string|text|strings")
def to_text(reader: Reader, subject: Value) -> Readings:
    subject = subject if subject.flow else plain(reader, subject)
    if subject.type == DECIMAL:
        yield subject.call("toPlainString()", STRING)
    elif (
        subject.type.is_primitive
        or is_number(subject.type)
        or subject.type in MOMENTS
        or reader.reach.is_enum(subject.type)
    ):
        yield as_text(subject)
    elif is_text(subject) and "(" in subject.code:
        yield subject.assuming("slightly unusual")


@rule(
    "step",
    f"{_SHOW} [to|as|in|into] [case=uppercase|lowercase|upper_case|lower_case] radix={_RADIX} [string]",
    f"{_SHOW} to|as|in|into base|radix <base:value>",
)
def in_base(reader: Reader, subject: Value, case: str = "", radix: str = "", base: Value | None = None) -> Readings:
    if is_whole(subject.type) and subject.constant is None and (base is None or is_whole(base.type)):
        owner = "Long" if unbox(subject.type) == LONG else "Integer"
        call = (
            f"toString({subject.code}, {base.code})"
            if base
            else f"to{radix[: 3 if radix[0] == 'h' else None].title()}String({subject.code})"
        )
        found = made(f"{owner}.{call}", STRING, subject, *filter(None, [base]), words=("digits",))
        yield found.call("toUpperCase(java.util.Locale.ROOT)", STRING) if case.startswith("upper") else found


@rule(
    "step",
    f"{_SHOW} [as_text|as_string] with|to [exactly] <places:value> {_PLACES}",
    f"[exactly] <places:value> {_PLACES}",
    f"{_SHOW} [with] flag=thousands|thousand|grouping [separator|separators|commas]",
    f"{_SHOW} [with] flag=comma|commas as|for thousands [separator|separators]",
    f"{_SHOW} [with] [explicit] flag=sign|plus_sign|+_or_-_sign|+_/_-_sign",
    f"{_SHOW} as flag=percentage|percent [string]",
)
def formatted(reader: Reader, subject: Value, places: Value | None = None, flag: str = "") -> Readings:
    """Each wish adds to the format that earlier ones began."""
    subject = subject if subject.flow else plain(reader, subject)
    if begun := _FORMAT.fullmatch(subject.code):
        flags, kind, unit, code = begun.groups("")
    elif (
        is_number(subject.type)
        and subject.constant is None
        and (wanted_of(reader) == STRING or not wanted_of(reader).is_known)
    ):
        flags, kind, unit, code = "", "d" if is_whole(subject.type) else ".0f", "", subject.code
    else:
        return
    if places:
        if not isinstance(places.constant, Decimal) or not is_whole(places.type):
            return
        code, kind = f"(double) ({code})" if kind == "d" else code, f".{places.code}f"
    elif flag.startswith("percent"):
        if subject.type != DOUBLE and unbox(subject.type) != DOUBLE:
            return
        is_scaled = not {"percent", "percentage", "pct"}.isdisjoint(subject.words) or "100" in code
        code, unit = code if is_scaled else f"{subject.within(PRODUCT)} * 100", "%%"
    else:
        flags += "+" if flag.endswith("sign") else ","
    code = f'String.format(java.util.Locale.ROOT, "%{flags}{kind}{unit}", {code})'
    found = made(code, STRING, subject, *filter(None, [places]), words=subject.words)
    yield found.assuming(*("slightly unusual",) * (kind == ".0f" and not places))


@rule("step", "parse|convert [them|each] [as|to|into] [int|ints|integers|numbers]")
def parsed_already(reader: Reader, subject: Value) -> Readings:
    if subject.flow and subject.flow.stages and "Integer.parseInt(" in subject.flow.stages[-1].code:
        yield subject.assuming("slightly unusual")


@rule(
    "step",
    f"{_SHOW} [with|using|use] <mark:value> as|for|between thousands [separator|separators]",
    "group|separate thousands|digits_in_threes with|by|using <mark:value>",
    "put <mark:value> between thousands",
)
def in_thousands(reader: Reader, subject: Value, mark: Value) -> Readings:
    for found in filter(None, formatted(reader, subject, flag="thousands")) if isinstance(mark.constant, str) else ():
        is_whole_or_other = ".replace(" not in found.code and (mark.constant != "." or is_whole(subject.type))
        if is_whole_or_other:
            yield found.after(mark) if mark.constant == "," else found.call(f'replace(",", {mark.code})', STRING, mark)
