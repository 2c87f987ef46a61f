"""One value from a flow: a count, a sum, an extreme, a match, a text, or a map of those by group."""

from __future__ import annotations

import re

from limner.engine.generate.compose.code.flows import (
    COLLECTORS,
    Keys,
    before_last,
    comparator,
    flow_in,
    function,
    stream_code,
    summing_up,
)
from limner.engine.generate.compose.code.kinds import DECIMAL, DOUBLE, DURATION, LONG, generic, is_number
from limner.engine.generate.compose.scene import Scene
from limner.engine.generate.compose.values import CHOICE, PRIMARY, Flow, Reduction, Stage, Summary, Value, made
from limner.engine.java.generics import box, promote, unbox
from limner.engine.java.types import BOOLEAN, INT, STRING, Type

_ADDING = {DECIMAL: ("java.math.BigDecimal.ZERO", "java.math.BigDecimal::add")}
_ADDING[DURATION] = ("java.time.Duration.ZERO", "java.time.Duration::plus")


@summing_up
def size_of(scene: Scene, value: Value) -> Value | None:
    """Of a text, an array, a collection, a map or a flow."""
    type_, reduction = value.type, value.flow and Reduction("count", value.flow)
    if value.flow and type_.name.endswith("Stream"):
        return made(f"{stream_code(value.flow)}.count()", LONG, value, words=("count",), reduction=reduction)
    if type_.dims or scene.reach.index.extends(type_, "java.lang.CharSequence"):
        return value.call("length" if type_.dims else "length()", INT, words=("length",), reduction=reduction)
    if scene.reach.is_a(type_, "Collection") or scene.reach.mapping(type_):
        return value.call("size()", INT, words=("count",), reduction=reduction)
    return None


def _primitive_stream(value: Value) -> tuple[str, Type]:
    flow = flow_in(value)
    type_ = unbox(flow.item.type)
    kind = DOUBLE if type_ == DECIMAL or type_.name == "float" else promote(type_)
    if not flow.stages and flow.opening.endswith(".boxed()"):
        return flow.opening.removesuffix(".boxed()"), kind
    mapping = before_last(value, "map")
    if mapping and mapping[1].body and type_ != DECIMAL:
        measure = function(mapping[1].item, mapping[1].body)
        return f"{stream_code(flow_in(mapping[0]))}.mapTo{kind.name.title()}({measure})", kind
    return f"{stream_code(flow)}.mapTo{kind.name.title()}({box(type_).name}::{kind.name}Value)", kind


@summing_up
def total(scene: Scene, value: Value) -> Value | None:
    flow = flow_in(value)
    type_, fields = flow.item.type, {"words": ("total",), "reduction": Reduction("sum", flow)}
    if type_ in _ADDING:
        return made(f"{stream_code(flow)}.reduce({', '.join(_ADDING[type_])})", type_, value, **fields)
    if not is_number(type_):
        return None
    code, kind = _primitive_stream(value)
    if kind == INT and unbox(scene.goal.type) == LONG:
        return made(f"{code}.asLongStream().sum()", LONG, value, **fields)
    return made(f"{code}.sum()", kind, value, **fields)


@summing_up
def average(scene: Scene, value: Value) -> Value | None:
    flow = flow_in(value)
    if not is_number(flow.item.type):
        return None
    fields = {"words": ("average",), "reduction": Reduction("average", flow)}
    if flow.item.type == DECIMAL == scene.goal.type:
        name = scene.unused_name("amounts", "terms")
        setup = f"java.util.List<{DECIMAL}> {name} = {stream_code(flow)}.collect({COLLECTORS}.toList());"
        summed = f"{name}.stream().reduce({', '.join(_ADDING[DECIMAL])})"
        divided = f"{summed}.divide({DECIMAL}.valueOf({name}.size()), java.math.MathContext.DECIMAL64)"
        found = made(f"{name}.isEmpty() ? {DECIMAL}.ZERO : {divided}", DECIMAL, value, binding=CHOICE, **fields)
        return found._replace(setup=(*found.setup, setup))
    return made(f"{_primitive_stream(value)[0]}.average()", Type("java.util.OptionalDouble"), value, **fields)


@summing_up
def extreme(scene: Scene, value: Value, keys: Keys) -> Value | None:
    """The element that the keys would sort first."""
    flow = flow_in(value)
    operation = "max" if keys[0][1] else "min"
    order = comparator(scene, flow.item, tuple((key, descends != keys[0][1]) for key, descends in keys))
    if order is None:
        return None
    code, type_ = f"{stream_code(flow)}.{operation}({order})", generic("Optional", flow.item.type)
    found = made(code, type_, value, *(key for key, _ in keys), reduction=Reduction(operation, flow, order))
    return found._replace(words=flow.item.words, uses=found.uses - {flow.item.code}, keys=keys)


def first(value: Value) -> Value:
    flow = flow_in(value)
    type_ = generic("Optional", flow.item.type)
    return made(
        f"{stream_code(flow)}.findFirst()", type_, value, words=flow.item.words, reduction=Reduction("first", flow)
    )


def last(value: Value) -> Value:
    flow = flow_in(value)
    code = f"{stream_code(flow)}.reduce((earlier, later) -> later)"
    return made(code, generic("Optional", flow.item.type), value, words=flow.item.words)


def matching(value: Value, quantifier: str, condition: Value) -> Value | None:
    """`quantifier` is any, all or none."""
    flow = flow_in(value)
    if flow.item.code not in condition.uses or condition.setup:
        return None

    def spelled(how: str) -> str:
        return f"{stream_code(flow)}.{how}Match({function(flow.item, condition)})"

    contrary = {"any": "none", "none": "any"}.get(quantifier)
    found = made(spelled(quantifier), BOOLEAN, value, condition, opposite=contrary and (spelled(contrary), PRIMARY))
    return found._replace(uses=found.uses - {flow.item.code})


@summing_up
def joined(scene: Scene, value: Value, separator: Value) -> Value | None:
    flow = flow_in(value)
    fields = {"words": ("joined",), "reduction": Reduction("join", flow, separator.code)}
    if separator.type != STRING or scene.reach.is_entity(flow.item.type):
        return None
    if flow.item.type == STRING and not flow.stages and not value.type.name.endswith("Stream"):
        return made(f"String.join({separator.code}, {value.code})", STRING, value, separator, **fields)
    texts = stream_code(flow) + ".map(String::valueOf)" * (flow.item.type != STRING)
    return made(f"{texts}.collect({COLLECTORS}.joining({separator.code}))", STRING, value, separator, **fields)


def grouped(scene: Scene, reduction: Reduction, depth: int, key: Value, *parts: Value) -> Value | None:
    """A map from `key`, which is read of the elements after `depth` stages, to the rest of the reduction."""
    flow = reduction.flow
    wanted = (scene.reach.mapping(scene.goal.type) or (None, None))[1]
    item = flow.stages[depth].item if depth < len(flow.stages) else flow.item
    head, later = stream_code(flow._replace(stages=flow.stages[:depth])), flow.stages[depth:]
    factory = "java.util.TreeMap::new, " if scene.reach.is_a(scene.goal.type, "SortedMap") else ""
    single = _composed(item, later)
    merge = _merge(reduction, wanted)
    if single and merge is not None:
        arguments = filter(None, (function(item, key), function(item, single), merge))
        code, type_ = f"{COLLECTORS}.toMap({', '.join(arguments)})", flow.item.type
    elif found := _downstream(scene, reduction, wanted):
        code, type_ = found
        if later and later[-1].operation == "map" and (unboxing := _UNBOXING.search(code)):
            code, later = f"{code[: unboxing.start()]}{later[-1].code.partition('(')[2]}", later[:-1]
        for stage in reversed(later):
            if stage.operation == "distinct" and type_.name == "java.util.Set":
                continue
            if stage.operation not in ("map", "filter", "flatMap"):
                return None
            code = f"{COLLECTORS}.{_AS_COLLECTOR[stage.operation]}({stage.code.partition('(')[2][:-1]}, {code})"
        rest = "" if code == f"{COLLECTORS}.toList()" and not factory else f", {factory}{code}"
        code = f"{COLLECTORS}.groupingBy({function(item, key)}{rest})"
    else:
        return None
    name = "TreeMap" if factory else "Map"
    result = made(f"{head}.collect({code})", generic(name, key.type, type_), flow.source, key, *parts)

    def again(narrower: Value) -> Value | None:
        inner = flow_in(narrower)
        items = [*(stage.item.code for stage in inner.stages), inner.item.code]
        last = max(at for at, code in enumerate(items) if code == item.code)
        return grouped(scene, reduction._replace(flow=inner), last, key.bare(), narrower)

    words = (*flow.item.words, "by", *key.words)
    return result._replace(words=words, uses=result.uses - {item.code}, summary=Summary(flow, again))


def _composed(item: Value, stages: tuple[Stage, ...]) -> Value | None:
    """What the stages make of one element, if they only read properties after the first."""
    found = item
    for place, stage in enumerate(stages):
        if (
            stage.operation != "map"
            or not stage.body
            or (place and not stage.body.code.startswith(f"{stage.item.code}."))
        ):
            return None
        found = found.call(stage.body.code.partition(".")[2], stage.body.type) if place else stage.body
    return found


_UNBOXING = re.compile(r"(?<=\()java\.lang\.(?:Integer|Long|Double)::\w+Value\)$")
_AS_COLLECTOR = {"map": "mapping", "filter": "filtering", "flatMap": "flatMapping"}


def _merge(reduction: Reduction, wanted: Type | None) -> str | None:
    """For the reductions that `toMap` does. An index needs no function."""
    operation, type_ = reduction.operation, reduction.flow.item.type
    if operation in ("min", "max") and (wanted is None or wanted.name != "java.util.Optional"):
        return f"java.util.function.BinaryOperator.{operation}By({reduction.detail})"
    if operation == "sum" and type_ in _ADDING:
        return _ADDING[type_][1]
    return {"index": "", "first": "(first, later) -> first"}.get(operation)


def _downstream(scene: Scene, reduction: Reduction, wanted: Type | None) -> tuple[str, Type] | None:
    flow: Flow = reduction.flow
    type_, operation = flow.item.type, reduction.operation
    if operation == "list":
        is_set = (wanted and wanted.name == "java.util.Set") or any(s.operation == "distinct" for s in flow.stages)
        kind = "Set" if is_set else "List"
        return f"{COLLECTORS}.to{kind}()", generic(kind, type_)
    if operation == "count":
        is_int = wanted is not None and unbox(wanted) == INT
        return (
            (f"{COLLECTORS}.summingInt({flow.item.code} -> 1)", INT) if is_int else (f"{COLLECTORS}.counting()", LONG)
        )
    if operation == "sum" and type_ in _ADDING:
        return f"{COLLECTORS}.reducing({', '.join(_ADDING[type_])})", type_
    if operation == "sum":
        kind_ = promote(type_, wanted) if wanted and is_number(wanted) and wanted != DECIMAL else promote(type_)
        return f"{COLLECTORS}.summing{kind_.name.title()}({box(type_).name}::{kind_.name}Value)", kind_
    if operation == "average":
        return f"{COLLECTORS}.averagingDouble({box(type_).name}::doubleValue)", DOUBLE
    if operation in ("min", "max"):
        return f"{COLLECTORS}.{operation}By({reduction.detail})", generic("Optional", type_)
    return (f"{COLLECTORS}.joining({reduction.detail})", STRING) if operation == "join" and type_ == STRING else None
