"""Arithmetic, bounds and rounding."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.generate.compose.code.arithmetic import bounded, calculated, rounded
from limner.engine.generate.compose.code.fitting import number, plain
from limner.engine.generate.compose.code.flows import as_flow, flow_in, mapped
from limner.engine.generate.compose.code.kinds import DECIMAL, DOUBLE, is_number, is_whole
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import PRODUCT, UNARY, Value, made
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import promote
from limner.engine.java.types import STRING

RAISE = (
    "increase~|raise~|bump~|increment~|extend~|grow~|boost~|postpone~|push_back|pushed_back|delay~|advance~|mark_up|up"
)
LOWER = "decrease~|reduce~|lower~|decrement~|cut|shorten~|shrink~|discount~|bring_forward|mark_down|drop~"
_OPERATORS = {
    **dict.fromkeys(("plus", "+", "add", "adding", "add on"), "+"),
    **dict.fromkeys(("minus", "-", "less", "subtract", "subtracting", "deduct", "take off", "take away"), "-"),
    **dict.fromkeys(
        ("times", "*", "x", "multiplied by", "multiply by", "multiplied with", "scaled by", "scale by"), "*"
    ),
    **dict.fromkeys(("divided by", "divide by", "/", "over", "split by", "split between", "split among"), "/"),
    **dict.fromkeys(("mod", "modulo"), "%"),
}
_MODES = {
    "half up": "HALF_UP",
    "half even": "HALF_EVEN",
    "half down": "HALF_DOWN",
    "bankers": "HALF_EVEN",
    "up": "CEILING",
    "down": "FLOOR",
    "banker 's": "HALF_EVEN",
    "bankers 's": "HALF_EVEN",
    "ceiling": "CEILING",
    "ceil": "CEILING",
    "floor": "FLOOR",
    "floored": "FLOOR",
    "toward zero": "DOWN",
    "towards zero": "DOWN",
    "": "HALF_UP",
}
_AFTER_A_SUM = frozenset({",", "round", "rounded", "rounding", "capped", "clamped", "then", "as", "formatted"})
_MODE = any_of(filter(None, _MODES))
_HOW = f"[using|with] [mode={_MODE}] [rounding]"
_THEN_HOW = f"[using|with|rounded|rounding|round] [after={_MODE}] [rounding]"
_ROUNDED = tuple(f"RoundingMode.{mode}){tail}" for mode in _MODES.values() for tail in ("", ".doubleValue()"))
_PLACES = "decimals|decimal_places|decimal_place|decimal|places|dp|digits|decimal_digits"


def as_rate(value: Value) -> Value:
    """A variable that is called a percentage is one."""
    if value.words[-1:] == ("rate",) and "half a name" in value.assumed and is_number(value.type):
        return value.assuming("far-fetched", "far-fetched")  # `add VAT` is not to add `VAT_RATE`
    is_percent = not {"percent", "pct", "percentage"}.isdisjoint(value.words) and is_number(value.type)
    return value._replace(unit="percent", amount=value.bare()) if is_percent and not value.unit else value


@rule("step", f"operator={any_of(_OPERATORS)} <words>")
def operated(reader: Reader, subject: Value, operator: str, words: Span) -> Readings:
    sign, has_unit = _OPERATORS[operator], len(words) > 1 and reader.are_foreign(words[-1:])
    operands = [value.assuming("unit") for value in reader.values(words[:-1]) if value.constant] if has_unit else []
    # Rounding, bounds and defaults at the end of a sum are of all of it.
    is_greedy = not _AFTER_A_SUM.isdisjoint(words[1:])
    for operand in (*reader.values(words), *operands):
        if operand.code != subject.code or "itself" in words or reader.reading.tokens.span.count(words[0]) > 1:
            found = calculated(reader, subject, sign, as_rate(operand) if sign in "+-" else operand)
            yield found and found.assuming(*("far-fetched",) * (operator == "over"), *("unusual",) * is_greedy)


@rule("step", f"up={RAISE} [it] by <amount:value>", f"{LOWER} [it] by <amount:value>")
@rule("step", "[with|take|taking|apply|after] <amount:value> off|discount|deducted|taken_off|subtracted")
@rule("step", "[with] <amount:value> up=added|on_top|markup|surcharge|extra")
def changed_by(reader: Reader, subject: Value, amount: Value, up: str = "") -> Readings:
    if subject.type != STRING:
        yield calculated(reader, subject, "+" if up else "-", as_rate(amount))


@rule(
    "value",
    "add <amount:value> up=to|onto <base:value>",
    "subtract|deduct|take|knock <amount:value> from|off|off_of <base:value>",
)
@rule("value", "<amount:value> off <base:value>", "apply <amount:value> discount to|on <base:value>")
def applied(reader: Reader, amount: Value, base: Value, up: str = "") -> Readings:
    if (flow := as_flow(reader, base)) and not {"each", "every", "all"}.isdisjoint(reader.reading.tokens.span):
        item = flow_in(flow).item
        body = calculated(reader, item, "+" if up else "-", as_rate(amount)) if is_number(item.type) else None
        yield body and mapped(reader, flow, body.assuming("set phrase"))
    yield calculated(reader, base, "+" if up else "-", as_rate(amount))


@rule(
    "value",
    "sum_of|add|total_of <left:value> and <right:value>",
    "times=product_of|multiply <left:value> and|with <right:value>",
)
@rule(
    "value",
    "ratio=ratio_of|quotient_of <left:value> to|and <right:value>",
    "less=difference_between|difference_of <left:value> and <right:value>",
)
def of_two(reader: Reader, left: Value, right: Value, times: str = "", ratio: str = "", less: str = "") -> Readings:
    found = calculated(reader, left, "*" if times else "/" if ratio else "-" if less else "+", right)
    yield found and found.assuming(*("unusual",) * bool(less))


@rule("value", "<rate:value> of <base:value>")
def share_of(reader: Reader, rate: Value, base: Value) -> Readings:
    if as_rate(rate).unit == "percent":
        yield calculated(reader, base, "*", as_rate(rate))


@rule("step", "as [percentage|percent] of <whole:value>", "as_percentage_of|in_percent_of <whole:value>")
def as_percentage(reader: Reader, subject: Value, whole: Value) -> Readings:
    hundred = number(Decimal(100)) if is_whole(reader.goal.type) or subject.type == DECIMAL else Value("100.0", DOUBLE)
    scaled = calculated(reader, subject._replace(operator=""), "*", hundred)
    yield scaled and calculated(reader, scaled, "/", whole._replace(operator=""))


@rule("step", "word=double|doubled|twice|triple|tripled|halve|halved|half|square|squared|squares|doubles [it]")
def scaled(reader: Reader, subject: Value, word: str) -> Readings:
    if subject.constant is not None or (
        word == "half"
        and any(each.startswith("round") for each in reader.reading.tokens.span)
        and "of" not in reader.reading.tokens.span
    ):
        return
    by = subject if word.startswith("square") else number(Decimal(3 if word.startswith("triple") else 2))
    if word.startswith("hal") and is_whole(subject.type):
        yield made(f"{subject.within(PRODUCT)} / 2", subject.type, subject, binding=PRODUCT, words=subject.words)
    elif is_number(subject.type):
        yield calculated(reader, subject, "/" if word.startswith("hal") else "*", by)


@rule(
    "step",
    "word=absolute|absolute_value|absolute_values|abs|magnitude|negate|negated|square_root|square_roots|sqrt [it]",
)
def unary(reader: Reader, subject: Value, word: str) -> Readings:
    name = "negate" if word.startswith("neg") else "sqrt" if word.startswith("sq") else "abs"
    if subject.type == DECIMAL and name != "sqrt":
        yield subject.call(f"{name}()", DECIMAL)
    elif is_number(subject.type) and name == "negate":
        yield made(f"-{subject.within(UNARY - 1)}", subject.type, subject, binding=UNARY, words=subject.words)
    elif is_number(subject.type) and subject.type != DECIMAL:
        yield made(f"Math.{name}({subject.code})", DOUBLE if name == "sqrt" else subject.type, subject)


_NEVER = (
    "never|not|no|never_go|never_going|not_going|can_not_go|do_not_go|never_be|without_going|do_not_let_it_go"
    "|must_not_go"
)


@rule("step", f"{_NEVER} below|under|less_than|lower_than|smaller_than|fewer_than <limit:value>")
@rule(
    "step",
    "[with] floor~|at_least|minimum|min|minimum_of|floor_of [it] [at] <limit:value>",
    "clamp~ [it] at|to zero=zero|0",
)
@rule("step", f"{_NEVER} zero=negative", "<limit:value> at_least|minimum|min")
def at_least(reader: Reader, subject: Value, limit: Value | None = None, zero: str = "") -> Readings:
    yield bounded(reader, subject, "max", limit or number(Decimal(0)))


@rule(
    "step",
    f"{_NEVER} above|over|more_than|higher_than|greater_than|exceeding|exceed|past|beyond|later_than <limit:value>",
)
@rule(
    "step",
    "cap~|limit~ [it] at|to|by <limit:value>",
    "[with] at_most|up_to|maximum|max|maximum_of|max_of|up_to_max <limit:value>",
)
@rule("step", "<limit:value> at_most|maximum|max")
def at_most(reader: Reader, subject: Value, limit: Value) -> Readings:
    yield bounded(reader, subject, "min", limit)


@rule(
    "step",
    "clamp~|keep|kept|constrain~|limit~|bound~ [it] between|to|within|into|in [range] <low:value> and|to <high:value>",
)
def clamped(reader: Reader, subject: Value, low: Value, high: Value) -> Readings:
    yield (raised := bounded(reader, subject, "max", low)) and bounded(reader, raised, "min", high)


@rule("value", "low=min|minimum|smaller|lower|lesser|earlier|smallest|cheaper [of] <left:value> and|or|, <right:value>")
@rule("value", "max|maximum|larger|higher|greater|bigger|later|largest [of] <left:value> and|or|, <right:value>")
@rule("value", "<left:value> or <right:value> [,] whichever is low=smaller|lower|less|earlier|cheaper")
@rule("value", "<left:value> or <right:value> [,] whichever is larger|higher|greater|bigger|later|more")
def extreme_of_two(reader: Reader, left: Value, right: Value, low: str = "") -> Readings:
    yield bounded(reader, left, "min" if low else "max", right)


@rule(
    "step",
    f"round~ [it|result] [,] {_HOW} [,] to|at <places:value> {_PLACES} [,] {_THEN_HOW}",
    f"after=truncate~|cut_off [it] to|at|after <places:value> {_PLACES}",
)
@rule(
    "step",
    f"to|with|at|keep|keeping|, <places:value> {_PLACES} [,] {_THEN_HOW}",
    f"[with|set|to] scale [of|to] <places:value> [,|and] {_THEN_HOW}",
)
@rule(
    "step",
    f"round~ [it|result] {_HOW} [to] [nearest|next] [whole=whole_number|integer|int|long|cents|cent|whole_cents] [,]"
    f" {_THEN_HOW}",
    "after=ceiling|ceil|floor|floored",
)
def rounded_to(
    reader: Reader, subject: Value, places: Value | None = None, mode: str = "", after: str = "", whole: str = ""
) -> Readings:
    how = "DOWN" if after.startswith(("trunc", "cut")) else _MODES[mode or after]
    is_whole_already = places and subject.code.startswith("Math.round(")
    if not (mode and after) and not subject.code.endswith(_ROUNDED) and not is_whole_already:
        yield rounded(reader, subject, number(Decimal(2)) if "cent" in whole else places, how)


@rule(
    "step",
    "round~ [it] [way=up|down] to [which=next|nearest|previous|closest] multiple of <size:value>",
    "round~ [it] [way=up|down] to which=next|nearest|previous|closest <size:value>",
    "which=next|nearest multiple of <size:value>",
)
def to_multiple(reader: Reader, subject: Value, which: str, size: Value, way: str = "") -> Readings:
    subject, way = plain(reader, subject), way or {"next": "up", "previous": "down"}.get(which, "")
    if not all(is_number(value.type) and value.type != DECIMAL and not value.unit for value in (subject, size)):
        return
    step, type_ = size.within(UNARY), promote(subject.type, size.type)
    if is_whole(type_):
        dividend = subject.code + {"up": f" + {step} - 1", "down": ""}.get(way, f" + {step} / 2")
        code = f"Math.floorDiv({dividend}, {step}) * {step}"
    else:
        name = {"up": "ceil", "down": "floor"}.get(way, "round")
        code, type_ = f"Math.{name}({subject.within(PRODUCT)} / {step}) * (double) {step}", DOUBLE
    yield made(code, type_, subject, size, binding=PRODUCT, words=subject.words)


@rule("step", "including|incl|with|plus|after|add|adding <noun> at|of <rate:value>")
def with_a_surcharge(reader: Reader, subject: Value, noun: Span, rate: Value) -> Readings:
    """A rate that is no percentage is a fraction."""
    if noun not in (("vat",), ("tax",), ("sales", "tax"), ("interest",), ("markup",)):
        return
    if rate.code.endswith(_ROUNDED) or rate.operator or "Math." in rate.code:
        return  # what follows the rate is about the whole
    if rate.unit == "percent" or as_rate(rate.bare()).unit == "percent":
        yield calculated(reader, subject, "+", as_rate(rate))
    elif rate.words[-1:] == ("rate",) and not is_whole(rate.type):
        factor = calculated(reader, number(Decimal(1)), "+", rate)
        yield factor and calculated(reader, subject._replace(operator=""), "*", factor._replace(operator=""))
