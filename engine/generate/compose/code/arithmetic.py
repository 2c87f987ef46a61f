"""Arithmetic on primitives, decimals, percentages, moments and durations."""

from __future__ import annotations

import math
from decimal import Decimal

from limner.engine.generate.compose.code.fitting import decimal, fit, number, plain
from limner.engine.generate.compose.code.kinds import (
    DATE,
    DECIMAL,
    DOUBLE,
    DURATION,
    INSTANT,
    LONG,
    MOMENTS,
    TIME,
    YEAR_MONTH,
    is_number,
    is_whole,
)
from limner.engine.generate.compose.scene import Scene
from limner.engine.generate.compose.values import CHOICE, PRIMARY, PRODUCT, SUM, UNARY, Value, made
from limner.engine.java.generics import promote, unbox
from limner.engine.java.types import STRING, Type

_CLOCK_UNITS = ("milli", "second", "minute", "hour")
_NAMED_UNITS = ("seconds", "minutes", "hours", "days", "nights", "weeks", "months", "years")
_MILLIS = {"milli": 1, "second": 1000, "minute": 60_000, "hour": 3_600_000, "day": 86_400_000, "week": 604_800_000}
_LEVELS = {**dict.fromkeys("*/%", PRODUCT), **dict.fromkeys("+-", SUM), "then": CHOICE}
_DAYS = {"week": 7, "day": 1}
_METHODS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder"}


def calculated(scene: Scene, left: Value, operator: str, right: Value) -> Value | None:
    left, right = plain(scene, left), plain(scene, right)
    if right.unit == "percent" and right.amount and is_number(left.type):
        return _by_percent(scene, left, operator, right.amount.bare().after(right))
    if operator in "+-" and left.type in MOMENTS and is_whole(right.type) and not right.unit:
        unit = next((word[:-1].replace("night", "day") for word in right.words if word in _NAMED_UNITS), "")
        right = (unit and period(right, unit)) or right
    if operator in "+-" and left.type in (*MOMENTS, DURATION) and (right.unit or right.type == DURATION):
        return shifted(left, operator, right)
    if operator == "+" and STRING in (left.type, right.type):
        if not all(side.type == STRING or side.type.is_primitive for side in (left, right)):
            return None
        return made(f"{left.within(SUM)} + {right.within(PRODUCT)}", STRING, left, right, binding=SUM, words=left.words)
    if left.type == DURATION and operator in "*/" and is_whole(right.type):
        return left.call(f"{'multiplied' if operator == '*' else 'divided'}By({right.code})", DURATION, right)
    if right.unit and right.amount and any(word.startswith(right.unit) for word in left.words):
        right = right.amount.bare().after(right)
    if not (is_number(left.type) and is_number(right.type)):
        return None
    if left.code == right.code and left.assumed != right.assumed:
        left = left.assuming("far-fetched")
    # English brackets sums no more than Java does.
    level, own = _LEVELS[operator], (_LEVELS.get(side.operator, PRIMARY) for side in (left, right))
    brackets = ("brackets",) * (next(own) > level) + ("unusual",) * (next(own) >= level)
    if DECIMAL in (left.type, right.type):
        one, other = decimal(left), decimal(right)
        assert one and other
        precision = ", java.math.MathContext.DECIMAL64" * (operator == "/")
        found = one.call(f"{_METHODS[operator]}({other.code}{precision})", DECIMAL, other, operator=operator)
        return found.assuming(*brackets)
    type_, binding, head = promote(left.type, right.type), SUM if operator in "+-" else PRODUCT, ""
    if operator == "/" and is_whole(type_) and not is_whole(scene.goal.type):
        type_, head = DOUBLE, f"(double) {left.within(UNARY)}"
    code = f"{head or left.within(binding)} {operator} {right.within(binding - 1)}"
    return made(code, type_, left, right, binding=binding, words=left.words, operator=operator).assuming(*brackets)


def _by_percent(scene: Scene, base: Value, operator: str, percent: Value) -> Value | None:
    if operator not in "+-*" or not is_number(percent.type):
        return None
    if isinstance(percent.constant, Decimal) and not is_whole(base.type):
        share = percent.constant / 100
        factor = {"+": 1 + share, "-": 1 - share, "*": share}[operator]
        return calculated(scene, base, "*", number(factor).after(percent))
    product = calculated(scene, base, "*", percent)
    if product is None:
        return None
    if product.type == DECIMAL:
        part = product.call("movePointLeft(2)", DECIMAL)
    else:
        is_exact = is_whole(product.type) and unbox(scene.goal.type) != DOUBLE
        hundred, type_ = ("100", product.type) if is_exact else ("100.0", DOUBLE)
        part = made(f"{product.code} / {hundred}", type_, product, binding=PRODUCT, words=base.words)
    return part if operator == "*" else calculated(scene, base.bare(), operator, part)


def period(amount: Value, unit: str) -> Value | None:
    """`unit` is singular, as in `java.time`'s methods."""
    if not is_whole(amount.type):
        return None
    if unit in _CLOCK_UNITS or unit in _DAYS:
        count = f"7 * {amount.within(UNARY)}" if unit == "week" else amount.code
        code, type_ = f"{DURATION}.of{'Day' if unit in _DAYS else unit.title()}s({count})", DURATION
    else:
        code, type_ = f"java.time.Period.of{unit.title()}s({amount.code})", Type("java.time.Period")
    return made(code, type_, amount, unit=unit, amount=amount.bare(), words=(f"{unit}s",))


def shifted(moment: Value, operator: str, by: Value) -> Value | None:
    def adapt(type_: Type) -> Value | None:
        other = moment.adapt(type_) if moment.adapt else None
        return other and shifted(other, operator, by.bare())

    verb, type_ = "plus" if operator == "+" else "minus", moment.type
    is_on_clock = by.unit in _CLOCK_UNITS or not by.unit
    if by.unit == "percent" or (type_ == TIME and not is_on_clock) or (type_ == INSTANT and by.type != DURATION):
        return None
    if type_ == DATE and is_on_clock:
        other = adapt(INSTANT)
        return other and other.after(moment).after(by)._replace(adapt=adapt)
    by_unit = by.amount and type_ not in (INSTANT, DURATION) and by.unit != "milli"
    call = f"{verb}{by.unit.title()}s({by.amount.code})" if by.amount and by_unit else f"{verb}({by.code})"
    return moment.call(call, type_, by, adapt=adapt if moment.adapt else None)


def aligned(scene: Scene, left: Value, right: Value) -> tuple[Value, Value] | None:
    """Two moments in one type."""
    if left.type not in MOMENTS or right.type not in MOMENTS:
        return None
    if (left.type == YEAR_MONTH) != (right.type == YEAR_MONTH) and not (left.adapt or right.adapt):
        first, second = (
            side if side.type == YEAR_MONTH else made(f"{YEAR_MONTH}.from({side.code})", YEAR_MONTH, side)
            for side in (left, right)
        )
        return None if {INSTANT, TIME} & {left.type, right.type} else (first, second)
    is_day = right.adapt and right.words == ("today",)
    if not is_day and (other := fit(scene, right, left.type)):
        return left, other
    if other := fit(scene, left, right.type):
        return other, right
    return (left, other) if (other := fit(scene, right, left.type)) else None


def elapsed(scene: Scene, unit: str, start: Value, end: Value) -> Value | None:
    """In whole units, or as a duration if `unit` is empty."""
    pair = aligned(scene, start, end)
    if pair is None or start.code == end.code or (pair[0].type == DATE and unit in (*_CLOCK_UNITS, "")):
        return None
    ends = f"{pair[0].code}, {pair[1].code}"
    if not unit:
        return made(f"{DURATION}.between({ends})", DURATION, *pair, words=("duration",))
    return made(f"java.time.temporal.ChronoUnit.{unit.upper()}S.between({ends})", LONG, *pair, words=(f"{unit}s",))


def bounded(scene: Scene, value: Value, operation: str, limit: Value) -> Value | None:
    """`operation` is min or max."""
    value, limit = plain(scene, value), plain(scene, limit)
    if pair := aligned(scene, value, limit):
        one, other = (side.within(UNARY) for side in pair)
        code = f"{one}.is{'Before' if operation == 'min' else 'After'}({other}) ? {one} : {other}"
        return made(code, pair[0].type, *pair, binding=CHOICE, words=value.words)
    if not (is_number(value.type) and is_number(limit.type)) or value.code == limit.code:
        return None
    if DECIMAL in (value.type, limit.type):
        left, right = decimal(value), decimal(limit)
        return left and right and left.call(f"{operation}({right.code})", DECIMAL, right)
    code = f"Math.{operation}({value.code}, {limit.code})"
    return made(code, promote(value.type, limit.type), value, limit, words=value.words)


def rounded(scene: Scene, value: Value, places: Value | None, mode: str) -> Value | None:
    """`mode` names a `RoundingMode`. With no `places`, to a whole number."""
    value = plain(scene, value)
    if not is_number(value.type) or (places and not is_whole(places.type)):
        return None
    if value.type == DECIMAL or (places and places.constant != 0):
        exact = decimal(value)
        assert exact
        scale = f"setScale({places.code if places else 0}, java.math.RoundingMode.{mode})"
        found = exact.call(scale, DECIMAL, *([places] if places else []))
        return found if DECIMAL in (value.type, scene.goal.type) else found.call("doubleValue()", DOUBLE)
    name = {"HALF_UP": "round", "CEILING": "ceil", "FLOOR": "floor", "HALF_EVEN": "rint"}.get(mode)
    if name is None:
        return None
    if is_whole(value.type):
        dividend, slash, divisor = value.code.rpartition(" / ")
        if not slash or value.binding != PRODUCT:
            return None
        value = value._replace(code=f"(double) {dividend} / {divisor}")
    code = f"Math.{name}({value.code})"
    if name == "round":
        return made(code, LONG, value, words=value.words)
    kind = unbox(scene.goal.type) if is_whole(scene.goal.type) else LONG
    return made(f"({kind}) {code}", kind, value, binding=UNARY, words=value.words)


def unit_of(value: Value) -> str:
    """The unit of time that a number's name gives it."""
    named = (unit for unit in _MILLIS for word in value.words if word in (unit, f"{unit}s", f"{unit}seconds"))
    return next(named, "") if is_number(value.type) and not value.unit else ""


def in_other_unit(amount: Value, unit: str, wanted: str) -> Value | None:
    """A number of one unit of time, as a number of another."""
    if unit not in _MILLIS or wanted not in _MILLIS:
        return None
    larger, smaller = sorted((_MILLIS[unit], _MILLIS[wanted]), reverse=True)
    factor, words = larger // smaller, (f"{wanted}s",)
    if _MILLIS[unit] < _MILLIS[wanted]:
        return made(f"{amount.within(PRODUCT)} / {factor}", amount.type, amount, binding=PRODUCT, words=words)
    if amount.constant == 1:
        return number(Decimal(factor)).after(amount)
    return made(f"{amount.within(PRODUCT)} * {factor}", amount.type, amount, binding=PRODUCT, words=words)


def in_unit_of(counter: Value, length: Value) -> Value:
    """A length of time as the plain number that `counter` would hold for it; anything else as it is."""
    if not (length.amount and is_number(counter.type)) or length.unit == "percent":
        return length
    amount, unit = length.amount.bare().after(length), unit_of(counter)
    if any(word.startswith(length.unit[:3]) for word in counter.words):
        return amount
    is_finer = _MILLIS.get(unit, math.inf) < _MILLIS.get(length.unit, 0)
    return (in_other_unit(amount, length.unit, unit) if is_finer else None) or length
