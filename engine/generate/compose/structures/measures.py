"""Numbers from numbers: powers, distances, shares, digits and units."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.generate.compose.code.arithmetic import calculated
from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.fitting import decimal, number, plain
from limner.engine.generate.compose.code.flows import condition_of, flow_in
from limner.engine.generate.compose.code.indexing import numbers_of
from limner.engine.generate.compose.code.kinds import DECIMAL, DOUBLE, LONG, is_number, is_whole
from limner.engine.generate.compose.code.reductions import size_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import AND, PRODUCT, UNARY, Value, made, relation
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import promote, unbox
from limner.engine.java.types import BOOLEAN, INT


def two_numbers(reader: Reader) -> list[Value]:
    """For a hint that says `them`."""
    numbers = [value for value in reversed(reader.variables) if is_number(value.type)]
    return [value.assuming("slightly unusual") for value in numbers] if len(numbers) == 2 else []


def _distance(reader: Reader, one: Value, other: Value) -> Value | None:
    gap = calculated(reader, one, "-", other)
    if gap is None or not is_number(gap.type):
        return None
    return gap.call("abs()", DECIMAL) if gap.type == DECIMAL else made(f"Math.abs({gap.code})", gap.type, gap)


def _exact(reader: Reader, value: Value) -> Value:
    """Safe to divide."""
    value = plain(reader, value)
    return made(f"(double) {value.within(UNARY)}", DOUBLE, value, binding=UNARY) if is_whole(value.type) else value


@rule("value", "absolute difference [between|of] [them|two|two_numbers]", "how far apart [they] [are]")
def apart(reader: Reader) -> Readings:
    if pair := two_numbers(reader):
        yield _distance(reader, *pair)


@rule(
    "test",
    "within <limit:value> of <other:value>",
    "differs|differ from <other:value> by how=less_than|at_most|more_than <limit:value>",
)
def near(reader: Reader, subject: Value, limit: Value, other: Value, how: str = "at most") -> Readings:
    if is_number(subject.type) and (gap := _distance(reader, subject, other)):
        bound = calculated(reader, other.bare(), "*", limit) if limit.unit == "percent" else limit
        yield bound and compared(reader, gap, {"at most": "<=", "less than": "<", "more than": ">"}[how], bound)


@rule(
    "condition",
    "[they|both|two] [numbers|values] [are] [equal] within [tolerance_of] <limit:value> [of_each_other|tolerance]",
    "[they|two] [numbers|values] differ by how=less_than|at_most|more_than|no_more_than <limit:value>",
    "<one:value> and <other:value> differ by how=less_than|at_most|more_than|no_more_than <limit:value>",
    "<one:value> and <other:value> [are] [equal] within <limit:value> [of_each_other]",
)
def near_each_other(
    reader: Reader, limit: Value, how: str = "", one: Value | None = None, other: Value | None = None
) -> Readings:
    others = [value for value in reversed(reader.variables) if is_number(value.type) and value.code != limit.code]
    pair = [one, other] if one and other else others
    if len(pair) == 2:
        yield from near(reader, pair[0], limit, pair[1], how.replace("no more than", "") or "at most")


@rule("step", "[raise~] [it] to power [of] <exponent:value>", "^ <exponent:value>", "cube|cubed|cubes")
def raised(reader: Reader, subject: Value, exponent: Value | None = None) -> Readings:
    exponent = exponent or number(Decimal(3))
    if subject.type == DECIMAL and exponent.type == INT:
        yield subject.call(f"pow({exponent.code})", DECIMAL, exponent)
    elif all(is_number(value.type) and value.type != DECIMAL for value in (subject, exponent)):
        goal = unbox(reader.reach.element(reader.goal.type) or reader.goal.type)
        code = f"Math.pow({subject.code}, {exponent.code})"
        is_cast = is_whole(goal) and is_whole(promote(subject.type, exponent.type))
        yield made(
            f"({goal}) {code}" if is_cast else code, goal if is_cast else DOUBLE, subject, exponent, binding=UNARY
        )


@rule(
    "value",
    "percent|percentage way=change|increase|growth|decrease|drop from|between <old:value> to|and <new:value>",
    "way=change|growth from <old:value> to <new:value> in|as percent|percentage",
)
def relative_change(reader: Reader, way: str, old: Value, new: Value) -> Readings:
    sides = (old, new) if way in ("decrease", "drop") else (new, old)
    gap = calculated(reader, sides[0], "-", sides[1])
    scaled = gap and calculated(reader, _exact(reader, gap), "*", number(Decimal(100)))
    found = scaled and calculated(reader, scaled, "/", old.bare())
    yield found and found._replace(words=("percent",)).assuming("set phrase")


@rule(
    "value",
    "[what] percent|percentage [of] <part:value> out_of|in|over <whole:value>",
    "what percent|percentage of <whole:value> is <part:value>",
)
def percentage(reader: Reader, part: Value, whole: Value) -> Readings:
    scaled = calculated(reader, part if is_whole(reader.goal.type) else _exact(reader, part), "*", number(Decimal(100)))
    found = scaled and calculated(reader, scaled, "/", whole)
    yield found and found._replace(words=("percent",))


@rule("value", "average|mean|midpoint of|between <one:value> and <other:value>")
def halfway(reader: Reader, one: Value, other: Value) -> Readings:
    if (both := calculated(reader, one, "+", other)) and is_number(both.type):
        yield (found := calculated(reader, both, "/", number(Decimal(2)))) and found.assuming("set phrase")


@rule("value", "remainder of|when <one:value> [is] divided by <other:value>")
def remainder(reader: Reader, one: Value, other: Value) -> Readings:
    yield calculated(reader, one, "%", other)


@rule("step", "[,] wrap~ [around] at|modulo <size:value>")
def wrapped_round(reader: Reader, subject: Value, size: Value) -> Readings:
    if is_whole(subject.type) and is_whole(size.type):
        yield made(f"Math.floorMod({subject.code}, {size.code})", promote(subject.type, size.type), subject, size)


@rule("member", "digits|digit")
def digits(reader: Reader, owner: Value) -> Readings:
    if is_whole(owner.type) and owner.constant is None:
        ints = f"String.valueOf({owner.code}).chars().filter(Character::isDigit).map(Character::getNumericValue)"
        yield numbers_of(reader, ints, ("digits",), owner)


@rule("test", "prime|primes", "kind=perfect_square|power_of_two|power_of_2|whole_number|nan|NaN|NaNs|infinite|finite")
def of_a_kind(reader: Reader, subject: Value, kind: str = "") -> Readings:
    value, code = subject.within(UNARY), ""
    if is_whole(subject.type):
        divisor = reader.unused_name("divisor", "factor")
        code = {
            "": f"{value} > 1 && java.util.stream.LongStream.rangeClosed(2, (long) Math.sqrt({value}))"
            f".noneMatch({divisor} -> {value} % {divisor} == 0)",
            "perfect square": f"{value} >= 0 && Math.sqrt({value}) % 1 == 0",
        }.get(kind, f"{value} > 0 && Long.bitCount({value}) == 1" * kind.startswith("power"))
    elif unbox(subject.type) == DOUBLE:
        name = {"nan": "NaN", "nans": "NaN", "infinite": "Infinite", "finite": "Finite"}.get(kind.lower())
        code = f"Double.is{name}({subject.code})" if name else f"{value} % 1 == 0" * (kind == "whole number")
    yield made(code, BOOLEAN, subject, binding=AND * (" && " in code or " == " in code)) if code else None


@rule("step", "[convert~|cast~|truncate~] [it] to|as|into kind=int|integer|long|double|BigDecimal")
def converted(reader: Reader, subject: Value, kind: str) -> Readings:
    subject = subject if subject.flow else plain(reader, subject)
    type_ = {"long": LONG, "double": DOUBLE, "BigDecimal": DECIMAL}.get(kind, INT)
    if not is_number(subject.type) or subject.constant is not None or "cents" in subject.words:
        return
    if unbox(subject.type) == type_ or type_ == DECIMAL:
        yield decimal(subject) if type_ == DECIMAL else subject
    elif subject.type.is_primitive:
        yield made(f"({type_}) {subject.within(UNARY)}", type_, subject, binding=UNARY, words=subject.words)
    else:
        yield subject.call(f"{type_}Value()", type_)


@rule("step", "[convert~] [it] to|as|in|into dollars|euros|pounds|BigDecimal [with_2_decimals|with_two_decimals]")
def from_cents(reader: Reader, subject: Value) -> Readings:
    if is_whole(subject.type) and "cents" in subject.words:
        if unbox(reader.goal.type) == DOUBLE:
            yield made(f"{subject.within(PRODUCT)} / 100.0", DOUBLE, subject, binding=PRODUCT)
        else:
            yield made(f"{DECIMAL}.valueOf({subject.code}, 2)", DECIMAL, subject)


@rule("test", "from <least:value> [up|upwards|on|onwards|and_up]")
def from_there_up(reader: Reader, subject: Value, least: Value) -> Readings:
    if is_number(subject.type) and least.constant is not None and is_number(least.type):
        yield (found := compared(reader, subject, ">=", least)) and found.assuming("slightly unusual")


@rule("test", "[any] <hundreds:value> xx [code|status]")
def in_the_hundreds(reader: Reader, subject: Value, hundreds: Value) -> Readings:
    if is_whole(subject.type) and hundreds.constant in range(1, 10):
        yield relation(f"{subject.within(PRODUCT)} / 100", "==", hundreds.code, subject)


@rule("condition", "how=at_least|at_most|exactly|more_than|fewer_than|less_than <count:value> of <items>")
def so_many_of(reader: Reader, how: str, count: Value, items: Span) -> Readings:
    for flow in reader.flows(items) if is_whole(count.type) else ():
        if condition_of(flow_in(flow)) and (size := size_of(reader, flow)):
            sign = {"at least": ">=", "at most": "<=", "exactly": "==", "more than": ">"}.get(how, "<")
            yield compared(reader, size, sign, count)
