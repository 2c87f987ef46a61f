"""Elements beside each other, or at the same place of two lists."""

from __future__ import annotations

from limner.engine.generate.compose.code.arithmetic import calculated
from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.flows import flow_in
from limner.engine.generate.compose.code.indexing import Indexed, indexed
from limner.engine.generate.compose.code.kinds import DECIMAL, generic, is_number
from limner.engine.generate.compose.code.reuse import local_name
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import DROP, on_flows
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import SUM, Value, block, made, negated
from limner.engine.java.generics import unbox
from limner.engine.java.types import BOOLEAN

_NEXT = "consecutive|adjacent|successive|neighbouring|neighboring"
_NOUNS = "ones|elements|items|entries|values|numbers|pairs"
_BEFORE = "one_before|previous|previous_one|one_before_it|its_predecessor|last_one|previous_element|previous_value"
_PAIRWISE = "pairwise|element_wise|elementwise|element_by_element|by_position|position_by_position"


def _previous(items: Indexed) -> Value:
    return items.at(f"{items.counter} - 1")


@rule(
    "step",
    f"[absolute=absolute] differences|difference|deltas|gaps|gap|changes|change|jumps|jump between|of [two] {_NEXT}"
    f" [{_NOUNS}]"
    " [,] [next_minus_previous|later_minus_earlier]",
    f"[absolute=absolute] {_NEXT} differences|deltas",
    "[absolute=absolute] differences|deltas|gaps between neighbours|neighbors",
    f"each [one|element|value] minus {_BEFORE}",
)
def differences(reader: Reader, subject: Value, absolute: str = "") -> Readings:
    items = indexed(reader, subject)
    if items and is_number(items.element) and (body := calculated(reader, items.at(), "-", _previous(items))):
        code = f"({body.code}).abs()" if body.type == DECIMAL else f"Math.abs({body.code})"
        yield items.stream(
            reader, items.places("1"), body._replace(code=code if absolute else body.code, words=("differences",))
        )


@rule("step", "running|cumulative|prefix kind=total|totals|sum|sums|max|maximum|min|minimum")
@on_flows
def running(reader: Reader, flow: Value, kind: str) -> Readings:
    type_ = unbox(flow_in(flow).item.type)
    if type_.name not in ("int", "long", "double") or not (items := indexed(reader, flow)):
        return
    name, item = local_name(reader, items.whole, "running", "totals"), flow_in(flow).item.code
    last, result = f"{name}.get({name}.size() - 1)", generic("List", type_)
    step = f"Math.{kind[:3]}({last}, {item})" if kind.startswith("m") else f"{last} + {item}"
    loop = block(f"for ({type_} {item} : {items.whole.code})", f"{name}.add({name}.isEmpty() ? {item} : {step});")
    found = made(name, result, items.whole, words=("totals",))
    yield found._replace(setup=(*found.setup, f"{result} {name} = new java.util.ArrayList<>();", loop))


@rule(
    "step",
    f"{DROP}|collapse|merge|squash {_NEXT} duplicates|repeats|dupes|equal|repeated|duplicate [{_NOUNS}]",
)
def without_repeats(reader: Reader, subject: Value) -> Readings:
    if (items := indexed(reader, subject)) and (same := compared(reader, items.at(), "==", _previous(items))):
        places = f"{items.places()}.filter({items.counter} -> {items.counter} == 0 || {negated(same).code})"
        yield items.stream(reader, places, items.at()).assuming("set phrase")


@rule(
    "test",
    "[sorted] [in] [strict=strictly] way=increasing|ascending|decreasing|descending|rising|falling [order]",
    "[sorted] [in] lax=not way=increasing|decreasing [order]",
    "way=sorted|in_order|ordered [already]",
    "each|every [one|element|value|number|item] [must|should] [is|be] [strictly]"
    f" strict=bigger|greater|larger|higher|smaller|less|lower than|then {_BEFORE}",
)
def in_order(reader: Reader, subject: Value, way: str = "", strict: str = "", lax: str = "") -> Readings:
    """`non-decreasing` allows equal neighbours."""
    falls = (way.startswith(("de", "fall")) or strict in ("smaller", "less", "lower")) != bool(lax)
    if (items := indexed(reader, subject)) and reader.reach.is_comparable(items.element):
        sign = ("<" if falls else ">") + "=" * (not strict)
        test = compared(reader, items.at(), sign, _previous(items))
        code = test and f"{items.places('1')}.allMatch({items.counter} -> {test.code})"
        yield made(code, BOOLEAN, items.whole).assuming(*("set phrase",) * bool(lax)) if code else None


def two_lists(reader: Reader) -> tuple[Value, ...]:
    lists = [value for value in reversed(reader.variables) if reader.reach.element(value.type)]
    return tuple(value.assuming("filler") for value in lists) if len(lists) == 2 else ()


@rule(
    "value",
    f"verb=multiply|add|sum|subtract <one:value> and|with|by|to <other:value> {_PAIRWISE}",
    f"verb=multiply|add|sum [them|both|two] [arrays|lists|vectors] {_PAIRWISE}",
    f"{_PAIRWISE} verb=product|products|sum|sums|difference|differences [of] [both|two] [arrays|lists|vectors]",
    f"{_PAIRWISE} verb=product|products|sum|sums|difference|differences of <one:value> and <other:value>",
)
def pairwise(reader: Reader, verb: str, one: Value | None = None, other: Value | None = None) -> Readings:
    sides = [indexed(reader, value) for value in ((one, other) if one and other else two_lists(reader))]
    sign = "*" if verb.startswith(("mul", "prod")) else "-" if verb.startswith(("sub", "diff")) else "+"
    if len(sides) == 2 and sides[0] and sides[1] and (sign != "-" or one) and not sides[1].whole.setup:
        body = calculated(reader, sides[0].at(), sign, sides[1].at())
        if body and body.binding <= SUM and is_number(body.type):
            yield sides[0].stream(reader, sides[0].places(), body._replace(words=("results",)), sides[1].whole)
