"""Streams over collections, arrays and maps, and loops over the same."""

from __future__ import annotations

import re
from collections.abc import Callable

from limner.engine.generate.compose.code.kinds import CHAR, ENTRY, held_by, is_boolean, is_jdk
from limner.engine.generate.compose.scene import Scene
from limner.engine.generate.compose.values import (
    PRIMARY,
    Flow,
    Stage,
    Summary,
    Value,
    are_rivals,
    block,
    both,
    either,
    made,
    negated,
)
from limner.engine.java.generics import box, erase
from limner.engine.java.types import BOOLEAN, CLASS, STRING, Type

COLLECTORS, COMPARATOR = "java.util.stream.Collectors", "java.util.Comparator"
STREAMED_PRIMITIVES = ("int", "long", "double")
Keys = tuple[tuple[Value, bool], ...]


def as_flow(scene: Scene, value: Value) -> Value | None:
    """The value with a `flow` of its elements. Its code stays as it is until a stage is added."""
    if value.flow:
        return value
    type_ = value.type
    if not scene.reach.has_elements(type_) or any(element.origin == value.code for element in scene.elements):
        return None
    source = value.bare()
    if pair := scene.reach.mapping(type_):
        item = scene.item(Type(ENTRY, pair), ())._replace(topic=source, origin=value.code)
        return value._replace(flow=Flow(source, f"{value.within(PRIMARY)}.entrySet().stream()", item))
    if (element := scene.reach.element(type_)) is None:
        return None
    if element == CHAR:
        opening = f"new String({value.code}).chars().mapToObj(code -> (char) code)"
    elif element == BOOLEAN and value.code.isidentifier():
        at = scene.unused_name("i", "index")
        opening = f"java.util.stream.IntStream.range(0, {value.code}.length).mapToObj({at} -> {value.code}[{at}])"
    elif type_.dims:
        if element.is_primitive and element.name not in STREAMED_PRIMITIVES:
            return None
        opening = f"java.util.Arrays.stream({value.code})" + ".boxed()" * element.is_primitive
    else:
        opening = value.within(PRIMARY) + ".stream()" * (type_.name != "java.util.stream.Stream")
    return value._replace(flow=Flow(source, opening, scene.item(element, value.words)._replace(origin=value.code)))


def flow_in(value: Value) -> Flow:
    assert value.flow is not None
    return value.flow


def stream_code(flow: Flow) -> str:
    return flow.opening + "".join(stage.code for stage in flow.stages)


def streamed(flow: Flow, *parts: Value) -> Value:
    if not flow.stages:
        return made(flow.source.code, flow.source.type, flow.source, *parts, words=flow.source.words, flow=flow)
    type_ = Type("java.util.stream.Stream", (box(flow.item.type),))
    whole = made(stream_code(flow), type_, flow.source, *parts, words=flow.item.words, flow=flow)
    return whole._replace(uses=whole.uses - {stage.item.code for stage in flow.stages})


def staged(
    value: Value, operation: str, arguments: str = "", body: Value | None = None, item: Value | None = None
) -> Value:
    """One more stage. `item` stands for the elements after it, if they are new ones."""
    flow = flow_in(value)
    stage = Stage(operation, f".{operation}({arguments})", flow.item, body and body.bare())
    longer = flow._replace(
        stages=(*flow.stages, stage), item=item._replace(origin=flow.item.origin) if item else flow.item
    )
    return streamed(longer, value, *([body] if body else []))


def function(item: Value, body: Value, *, typed: bool = False) -> str:
    """A method reference where one will do. `typed` is for a lambda that gets no type from its place."""
    call = re.fullmatch(rf"{re.escape(item.code)}\.([\w$]+)\(\)", body.code)
    is_nameable = item.type.kind == CLASS and not item.type.dims and not (typed and item.type.args)
    is_overloaded = body.store is not None and body.store[0] == body.code[:-1]
    if call and is_nameable and call[1] not in ("toString", "hashCode") and not (typed and is_overloaded):
        return f"{erase(item.type).name}::{call[1]}"
    if body.code == f"{item.code} != null":
        return "java.util.Objects::nonNull"
    return f"({box(item.type)} {item.code}) -> {body.code}" if typed else f"{item.code} -> {body.code}"


def filtered(value: Value, condition: Value) -> Value | None:
    flow = flow_in(value)
    if not is_boolean(condition.type) or flow.item.code not in condition.uses or condition.setup:
        return None
    if later := before_last(value, "sorted", "distinct"):
        # Nulls have to be gone before a sort sees them.
        return (sooner := filtered(later[0], condition)) and resumed(sooner, later[1], flow.item)
    if (earlier := before_last(value, "filter")) and earlier[1].body:
        if condition.code in earlier[1].body.code or negated(condition).code == earlier[1].body.code:
            return None
        value, condition = (
            earlier[0],
            (either if are_rivals(earlier[1].body, condition) else both)(earlier[1].body, condition),
        )
    found = staged(value, "filter", function(flow.item, condition), condition)
    return found.assuming("unusual") if any(stage.operation == "limit" for stage in flow.stages) else found


def mapped(scene: Scene, value: Value, body: Value) -> Value | None:
    """Collections and optionals that `body` gives stay whole."""
    flow = flow_in(value)
    if body.code == flow.item.code:
        return value.after(body)
    if body.setup or (body.flow and body.flow.stages):
        return None
    return _after_distinct(staged(value, "map", function(flow.item, body), body, scene.item(body.type, body.words)))


def _after_distinct(value: Value) -> Value:
    """It is the results that are meant to differ."""
    stages = flow_in(value).stages
    is_early = len(stages) > 1 and stages[-2].operation == "distinct" and not is_jdk(stages[-2].item.type)
    return value.assuming("unusual") if is_early else value


def flattened(scene: Scene, value: Value, body: Value) -> Value | None:
    """The elements of each collection or optional that `body` gives."""
    item = flow_in(value).item
    if held := held_by(body.type):
        inner, stream = scene.item(held, body.words), body.call("stream()", body.type)
    elif each := as_flow(scene, body):
        inner, stream = flow_in(each).item, made(stream_code(flow_in(each)), body.type, body)
    else:
        return None
    return _after_distinct(staged(value, "flatMap", function(item, stream), body, inner))


def before_last(value: Value, *operations: str) -> tuple[Value, Stage] | None:
    """The flow without its last stage, if that is one of `operations`, and the stage."""
    flow = flow_in(value)
    if not flow.stages or (last := flow.stages[-1]).operation not in operations:
        return None
    earlier = streamed(flow._replace(stages=flow.stages[:-1], item=last.item), value)
    return earlier, last


def resumed(value: Value, stage: Stage, item: Value) -> Value:
    """With a stage that `before_last` took off. `item` is what stood for its results."""
    flow = flow_in(value)
    return streamed(flow._replace(stages=(*flow.stages, stage), item=item), value)


def comparator(scene: Scene, item: Value, keys: Keys) -> str | None:
    if not all(scene.reach.is_comparable(key.type) for key, _ in keys):
        return None
    code = ""
    for key, descends in keys:
        order = f"{COMPARATOR}.reverseOrder()" if descends else ""
        if key.type == STRING and scene.ignores_case:
            order = "String.CASE_INSENSITIVE_ORDER" + ".reversed()" * descends
        if key.code == item.code and (code or len(keys) == 1):
            natural = order or f"{COMPARATOR}.naturalOrder()"
            code = f"{code}.thenComparing({natural})" if code else natural
        elif code:
            code += f".thenComparing({', '.join(filter(None, (function(item, key), order)))})"
        else:
            is_reversed = order.startswith(COMPARATOR)
            kind = key.type.name.title() if key.type.is_primitive and key.type.name in STREAMED_PRIMITIVES else ""
            arguments = function(item, key, typed=is_reversed or len(keys) > 1), "" if is_reversed else order
            code = f"{COMPARATOR}.comparing{kind}({', '.join(filter(None, arguments))})" + ".reversed()" * is_reversed
    return code


def ordered(scene: Scene, value: Value, keys: Keys) -> Value | None:
    flow = flow_in(value)
    if (code := comparator(scene, flow.item, keys)) is None:
        return None
    whole = made(code, flow.item.type, *(key for key, _ in keys), keys=keys)
    if scene.ignores_case and "CASE_INSENSITIVE" in code:
        whole = whole.assuming("ignores case")
    sorts = [stage.body.code for stage in flow.stages if stage.operation == "sorted" and stage.body]
    if sorts[-1:] == [code]:
        return value.after(whole)
    found = staged(value, "sorted", "" if code == f"{COMPARATOR}.naturalOrder()" else code, whole)
    # A second sort would undo the first, where a second key was meant.
    return found.assuming("far-fetched") if flow.stages and flow.stages[-1].operation == "sorted" else found


def summing_up(reduce: Callable[..., Value | None]) -> Callable[..., Value | None]:
    """For a function of a scene and a flow: its result remembers how to be made again."""

    def remembering(scene: Scene, value: Value, *rest: object) -> Value | None:
        found = reduce(scene, value, *rest)
        summary = value.flow and Summary(value.flow, lambda narrower: remembering(scene, narrower, *rest))
        return found and found._replace(summary=summary)

    return remembering


def condition_of(flow: Flow) -> Value | None:
    """What the flow's filters ask, if it has only filters."""
    if not flow.stages or any(stage.operation != "filter" for stage in flow.stages):
        return None
    conditions = [stage.body for stage in flow.stages if stage.body]
    whole = conditions[0]
    for condition in conditions[1:]:
        whole = both(whole, condition)
    return whole


def listed(scene: Scene, flow: Flow) -> str:
    return stream_code(flow) + (".toList()" if scene.reach.release >= 16 else f".collect({COLLECTORS}.toList())")


def loop(scene: Scene, flow: Flow, body: str) -> str:
    condition = condition_of(flow)
    source = flow.source.code + ".entrySet()" * bool(scene.reach.mapping(flow.source.type))
    if (flow.stages and not condition) or flow.source.type.name.endswith("Stream"):
        source, condition = listed(scene, flow), None
    inner = block(f"if ({condition.code})", body) if condition else body
    return block(f"for ({flow.item.type} {flow.item.code} : {source})", inner)


def in_place(scene: Scene, value: Value) -> str | None:
    """Statements that make the flow's source into what the flow gives."""
    flow, lines = flow_in(value), []
    source, reach = flow.source, scene.reach
    target = source.within(PRIMARY) + ".entrySet()" * bool(reach.mapping(source.type))
    is_list = reach.is_a(source.type, "List")
    for stage in () if flow.is_copy else flow.stages:
        body = stage.body
        if body and stage.operation == "filter" and not source.type.dims:
            lines.append(f"{target}.removeIf({function(stage.item, negated(body))});")
        elif body and stage.operation == "sorted" and is_list:
            lines.append(f"{target}.sort({body.code});")
        elif body and stage.operation == "sorted" and source.type.dims and not stage.item.type.is_primitive:
            lines.append(f"java.util.Arrays.sort({target}, {body.code});")
        elif stage.code == ".sorted()" and source.type.dims:
            lines.append(f"java.util.Arrays.sort({target});")
        elif body and stage.operation == "map" and is_list and box(body.type) == box(stage.item.type):
            lines.append(f"{target}.replaceAll({function(stage.item, body)});")
        elif body and stage.operation == "map" and source.type.dims and body.type == stage.item.type:
            at = scene.unused_name("i", "index")
            change = f"{body.type} {stage.item.code} = {target}[{at}];\n{target}[{at}] = {body.code};"
            lines.append(block(f"for (int {at} = 0; {at} < {target}.length; {at}++)", change))
        elif body and stage.operation == "map" and body.type == stage.item.type and body.store:
            lines.append(f"{target}.forEach({stage.item.code} -> {''.join(body.store)});")
        else:
            return None
    return "\n".join(lines) or None
