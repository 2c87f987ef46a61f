"""Changes to a list, a queue or a map that take a test and an update at once."""

from __future__ import annotations

from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import generic
from limner.engine.generate.compose.expressions.names import names_type
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import THINGS
from limner.engine.generate.compose.queries.filters import is_count
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.statements.containers import added, containers
from limner.engine.generate.compose.values import PRODUCT, SUM, Value, block, made, statement
from limner.engine.generate.hint.link import is_plural
from limner.engine.generate.hint.tokens import Span

_THERE = "there|in_there|present|in_list|in_it|contained|found"
_IF_THERE = f"[,] [but] [only] if|when it is [already] {_THERE}"


@rule(
    "action",
    f"move|bring <value:value> to end=front|top|start|end|back|bottom [of] <target?> {_IF_THERE}",
    "move|bring <value:value> to end=front|top|start|end|back|bottom [of] <target?> [,] [or]"
    " adds=adding|add|inserting it"
    f" if|when [it] [is|was] not|missing|absent|new [{_THERE}] [yet]",
)
def moved(reader: Reader, value: Value, end: str, target: Span, adds: str = "") -> Readings:
    for container in (
        containers(reader, target) if value.type.name != "int" and not reader.reach.element(value.type) else ()
    ):
        if adding := added(reader, value, container, at_front=end in ("front", "top", "start")):
            removal = f"{container.code}.remove({value.code})"
            code = f"{removal};\n{adding.code}" if adds else block(f"if ({removal})", adding.code)
            yield statement(code, adding, topic=container.bare()).assuming("set phrase")


@rule(
    "action",
    "drop|remove|evict|discard oldest|first [one|ones|entry|entries|element|item] [from_front] if|when|while|once"
    " [there_are|it_has|it_holds|size_is|it_is] more_than|over|above <most:value> [entries|elements|items]",
    "drop|remove|evict|discard oldest|first [ones|entries|elements|items] until [only|at_most] <most:value>"
    " remain|are_left",
)
def trimmed_to_size(reader: Reader, most: Value) -> Readings:
    for each in reader.subjects if is_count(most) else ():
        call = (
            "remove(0)" if reader.reach.is_a(each.type, "List") else "remove()" * reader.reach.is_a(each.type, "Queue")
        )
        if call:
            code = block(f"while ({each.code}.size() > {most.within(SUM)})", f"{each.code}.{call};")
            yield statement(code, each, most, topic=each.bare()).assuming("changes")


@rule("value", "take|poll|pop|drain|dequeue|pull up_to|at_most <count:value> <noun?> off|from|out_of <queue:value>")
def drained(reader: Reader, count: Value, noun: Span, queue: Value) -> Readings:
    element = reader.reach.element(queue.type)
    if (
        element
        and reader.reach.is_a(queue.type, "Queue")
        and is_count(count)
        and len(noun) <= 1
        and not reader.elements
    ):
        name, type_ = reader.unused_name("taken", "polled"), generic("List", element)
        loop = block(
            f"while ({name}.size() < {count.within(SUM)} && !{queue.code}.isEmpty())",
            f"{name}.add({queue.code}.poll());",
        )
        found = made(name, type_, count, queue, words=("taken",)).assuming("set phrase")
        yield found._replace(setup=(f"{type_} {name} = new java.util.ArrayList<>();", loop))


@rule(
    "action",
    "rename|move [key|value|entry] [from] <old:value> to <new:value> [,] [only]"
    " [if_present|if_it_exists|if_it_is_there]",
    "rename|move [key|value|entry] [from] <old:value> to <new:value> [,] do nothing if <absent>",
)
def renamed(reader: Reader, old: Value, new: Value, absent: Span = ()) -> Readings:
    maps = [value for value in reader.subjects if reader.reach.mapping(value.type)]
    pair = reader.reach.mapping(maps[0].type) if len(maps) == 1 else None
    is_absent = not absent or (absent[0] in (old.code, "it") and absent[-1] in ("absent", "missing"))
    is_said = not {"rename", "value", "entry"}.isdisjoint(reader.reading.tokens.span)
    if pair and is_absent and is_said and fit(reader, old, pair[0]) and fit(reader, new, pair[0]):
        table = maps[0].code
        code = block(f"if ({table}.containsKey({old.code}))", f"{table}.put({new.code}, {table}.remove({old.code}));")
        yield statement(code, maps[0], old, new).assuming("changes", "set phrase")


@rule("action", "toggle <value:value> in|on <target:value>", "toggle <value:value> 's membership in <target:value>")
def toggled(reader: Reader, value: Value, target: Value) -> Readings:
    if reader.reach.is_a(target.type, "Set") and (adding := added(reader, value, target)):
        yield statement(block(f"if (!{target.code}.remove({value.code}))", adding.code), adding, topic=target.bare())


@rule("action", "keep|retain [only] end=first|last <count:value> <noun?> of|in <items:value>")
@rule("action", "trim|cut|truncate|limit <items:value> [down] to [its] end=first|last <count:value> <noun?>")
def cut_down(reader: Reader, end: str, count: Value, noun: Span, items: Value) -> Readings:
    is_noun = not noun or (len(noun) == 1 and (noun[0] in THINGS or reader.are_foreign(noun)))
    if is_noun and is_count(count) and reader.reach.is_a(items.type, "List") and not items.flow:
        size, many = f"{items.code}.size()", count.within(PRODUCT)
        span = f"0, Math.max(0, {size} - {many})" if end == "last" else f"Math.min({count.code}, {size}), {size}"
        yield statement(f"{items.code}.subList({span}).clear();", items, count).assuming("changes", "set phrase")


@rule("value", "take|poll|pop|dequeue|pull [next|first] <noun?> off|from|out_of <queue:value>")
def next_in_line(reader: Reader, noun: Span, queue: Value) -> Readings:
    element = reader.reach.element(queue.type) if reader.reach.is_a(queue.type, "Queue") else None
    if element and (not noun or noun[0] in ("one", "item", "entry") or names_type(reader, noun, element) is not None):
        yield None if noun and is_plural(noun[-1]) else queue.call("poll()", element).assuming("changes", "set phrase")
