"""Adding to and removing from collections, maps and builders, and printing."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.generate.compose.code.comparisons import holds
from limner.engine.generate.compose.code.fitting import as_text, fit, plain
from limner.engine.generate.compose.code.flows import as_flow, condition_of, filtered, flow_in, function, in_place
from limner.engine.generate.compose.code.kinds import ENTRY, held_by, is_jdk
from limner.engine.generate.compose.expressions.arguments import affinity
from limner.engine.generate.compose.expressions.lookups import entry_of
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import tests_of_each
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.adding import concatenated
from limner.engine.generate.compose.values import PRIMARY, Value, block, negated, statement, text
from limner.engine.generate.hint.link import kinship
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING

_ADD = (
    "add|adds|append|appends|put|puts|insert|push|collect|store|record|enqueue|register|copy|attach|save|stash"
    "|gather|file|remember|note|keep_track_of"
)
_REMOVE = (
    "remove|removes|drop|drops|delete|deletes|discard|purge|evict|take|kick|prune|clear|throw_away|get_rid_of|strip"
)
_IF_NEEDED = (
    "[,] [creating_list_if_needed|creating_it_if_needed|creating_list_if_missing|creating_it_if_missing"
    "|creating_list_if_absent|create_list_if_missing|create_it_if_needed|creating_set_if_needed]"
)
_IF_NEW = (
    "if_absent|if_missing|if_not_present|if_not_already_there|unless_already_there|unless_present|if_not_there"
    "|if_it_is_not_there|if_not_there_yet|if_it_is_not_there_yet|if_it_is_not_already_there"
    "|unless_it_is_already_there|if_new|unless_it_is_there_already|do_not_overwrite|do_not_overwrite_existing_entry"
    "|do_not_overwrite_existing|without_overwriting|if_not_already_present|unless_already_present|if_it_is_new"
    "|if_they_are_not_already_there|unless_it_is_there|no_duplicates|without_duplicates|keep_existing|keeping_existing"
    "|unless_already_listed|unless_it_is_already_listed|unless_they_are_already_listed|unless_they_are_already_there"
    "|if_not_already_listed|if_not_listed_yet|unless_it_is_already_in_there|if_it_is_not_already_in_there"
)


def _changing(target: Value, call: str, *parts: Value, topic: Value | None = None) -> Value:
    return statement(f"{target.within(PRIMARY)}.{call};", target, *parts, topic=topic or target.bare()).assuming(
        "changes"
    )


def containers(reader: Reader, words: Span) -> Iterator[Value]:
    """Also the collections of a thing that is named, or of the place if nothing is."""
    for value in reader.values(words) if words else reader.subjects:
        if reader.reach.is_entity(value.type):
            yield from (
                part.assuming("property")
                for part in parts_of(reader, value)
                if reader.reach.is_a(part.type, "Collection")
            )
        elif not (value.flow and value.flow.stages) and not value.setup:
            yield value


def added(reader: Reader, value: Value, target: Value, *, at_front: bool = False) -> Value | None:
    reach, topic = reader.reach, value.bare() if value.code.isidentifier() else None
    if target.code in (value.code, value.origin, value.flow and value.flow.source.code):
        return None
    if target.type.simple_name in ("StringBuilder", "StringBuffer", "StringJoiner"):
        is_joiner = target.type.simple_name == "StringJoiner"
        value = as_text(plain(reader, value)) if is_joiner else plain(reader, value)
        return (
            None
            if reach.element(value.type)
            else _changing(target, f"{'add' if is_joiner else 'append'}({value.code})", value)
        )
    if reach.mapping(target.type) and reach.mapping(value.type):
        return _changing(target, f"putAll({value.code})", value)
    element = reach.element(target.type)
    if not element or not reach.is_a(target.type, "Collection"):
        return None
    if target.entry:
        kind = "HashSet" if reach.is_a(target.type, "Set") else "ArrayList"
        making = f"{reader.unused_name('key', 'absent')} -> new java.util.{kind}<>()"
        target = target._replace(code=f"{target.entry[0].code}.computeIfAbsent({target.entry[1].code}, {making})")
    if (many := as_flow(reader, value)) and not reach.element(element):
        values = fit(reader, many, element._replace(name="java.util.Collection", args=(element,), dims=0, kind=0))
        return values and _changing(target, f"addAll({values.code})", values)
    if held_by(value.type) or not (one := fit(reader, value, element)):
        return None
    front = f"add(0, {one.code})" if reach.is_a(target.type, "List") else f"addFirst({one.code})"
    return _changing(target, front if at_front else f"add({one.code})", one, topic=topic)


@rule(
    "action",
    f"{_ADD} <value:value> to|into|in|onto|on [end_of|back_of] <target> {_IF_NEEDED}",
    f"{_ADD} <value:value> front=to_front_of|at_front_of|at_start_of|to_start_of <target>",
)
@rule("action", "add|adds|append|appends|enqueue|push|collect <value:value>", "front=prepend <value:value> to <target>")
def add(reader: Reader, value: Value, target: Span = (), front: str = "") -> Readings:
    for container in containers(reader, target):
        is_guess = "property" in container.assumed and is_jdk(value.type) and not value.flow
        is_guess = is_guess and affinity(value.words, container.words) is None
        yield added(reader, value.assuming(*("guessed property",) * is_guess), container, at_front=bool(front))
        if (
            (pair := reader.reach.mapping(container.type))
            and reader.reach.is_entity(value.type)
            and "by" in container.words
        ):
            for key in reader.members(container.words[container.words.index("by") + 1 :], value.bare()):
                if entry := entry_of(reader, container, key):
                    is_one = reader.reach.index.assignable(value.type, pair[1])
                    yield (
                        _changing(container, f"put({key.code}, {value.code})", value, key)
                        if is_one
                        else added(reader, value, entry)
                    )


@rule("action", f"{_ADD} <value:value> to|into|in <target> [,] [but] [only] {_IF_NEW}")
@rule("action", f"add|append <value:value> [,] [but] [only] {_IF_NEW}")
def add_if_new(reader: Reader, value: Value, target: Span = ()) -> Readings:
    for container in containers(reader, target):
        is_there = None if reader.reach.element(value.type) else holds(reader, container.bare(), value.bare())
        if is_there and not container.entry and (adding := added(reader, value, container)):
            yield statement(block(f"if ({negated(is_there).code})", adding.code), adding, topic=adding.topic)


@rule(
    "action",
    "append|appends|write|add <value:value> to <target:value> [,] one_per_line|on_its_own_line|followed_by_newline"
    "|and_newline|each_on_own_line|each_on_its_own_line",
)
def add_line(reader: Reader, value: Value, target: Value) -> Readings:
    if target.type.simple_name.startswith("StringBu") and (found := added(reader, value, target)):
        yield found._replace(code=f"{found.code[:-1]}.append('\\n');")


@rule(
    "action",
    f"{_ADD}|cache|index|remember <value:value> to|into|in <table:value> under|for|at|by|with_key|keyed_by <key>"
    f" {_IF_NEEDED} [,] [but] [new={_IF_NEW}]",
)
@rule(
    "action",
    f"{_ADD}|cache|index|remember <value:value> under|for|by|keyed_by <key> in|into|to <table:value> {_IF_NEEDED}"
    f" [,] [but] [new={_IF_NEW}]",
)
@rule("action", f"put <key> in|into <table:value> with [value] <value:value> [new={_IF_NEW}]")
@rule("action", f"update|set <table:value> for <key> with|to <value:value> [new={_IF_NEW}]")
@rule("action", f"put|map <key> ->|to|and|, <value:value> in|into <table:value> [new={_IF_NEW}]")
def put(reader: Reader, value: Value, table: Value, key: Span, new: str) -> Readings:
    for each in reader.on(value).values(key):
        if entry := entry_of(reader, table, each):
            assert entry.entry is not None
            if not value.flow and (fitted := fit(reader, value, entry.type)):
                yield _changing(
                    table, f"put{'IfAbsent' * bool(new)}({entry.entry[1].code}, {fitted.code})", fitted, each
                )
            else:
                yield added(reader, value, entry)


@rule(
    "action",
    f"{_ADD}|cache|index|remember|group <value:value> under|by|keyed_by <key> {_IF_NEEDED} [,] [but] [new={_IF_NEW}]",
)
def put_somewhere(reader: Reader, value: Value, key: Span, new: str) -> Readings:
    for table in reader.variables:
        if reader.reach.mapping(table.type):
            yield from put(reader, value, table.assuming("subject"), key, new)


@rule("action", "<words>")
def add_by_its_verb(reader: Reader, words: Span) -> Readings:
    """`tag the book as "classic"` adds to its tags."""
    for end in range(1, len(words) - 1):
        if words[end] in ("as", "with"):
            for owner in reader.values(words[1:end]) if end > 1 else reader.subjects:
                for part in parts_of(reader, owner) if reader.reach.is_entity(owner.type) else ():
                    if kinship(words[0], part.words[-1]) in (1, 3):
                        yield from (added(reader, value, part) for value in reader.values(words[end + 1 :]))


@rule("action", f"{_REMOVE} [out] <words> from|off|out_of|in <target>", f"{_REMOVE} [out] <words>")
def remove(reader: Reader, words: Span, target: Span = ()) -> Readings:
    for container in containers(reader, target):
        flow = as_flow(reader, container)
        if not flow or flow_in(flow).is_copy or container.type.dims or container.type.name.endswith("Stream"):
            continue
        is_one = any(
            not value.flow and value.type == flow_in(flow).item.type and value.cost < 0.5
            for value in reader.values(words)
        )
        for test in tests_of_each(reader, flow, words[words[0] in ("all", "any", "every") :]) if not is_one else ():
            if (rest := filtered(flow, negated(test))) and (code := in_place(reader, rest)):
                yield statement(code, rest, topic=container.bare()).assuming("changes")
        item = flow_in(flow).item
        for value in reader.values(words):
            if item.type.name == ENTRY and (entry := entry_of(reader, container, value)) and entry.entry:
                yield _changing(container, f"remove({entry.entry[1].code})", value)
            elif reader.reach.element(value.type) == item.type and not value.flow and value.code != container.code:
                yield _changing(container, f"removeAll({value.code})", value)
            elif (
                not value.flow
                and not held_by(value.type)
                and value.type != container.type
                and (one := fit(reader, value, item.type))
            ):
                is_index = one.type.name == "int" and reader.reach.is_a(container.type, "List")
                is_named = target or affinity(value.words, container.words) is not None or item.type != STRING
                found = _changing(container, f"remove({f'Integer.valueOf({one.code})' if is_index else one.code})", one)
                yield found if is_named else found.assuming("unusual")


@rule("action", f"{_REMOVE} [out] <items>")
def remove_matching(reader: Reader, items: Span) -> Readings:
    for value in reader.flows(items):
        flow = flow_in(value)
        is_copy = flow.is_copy or flow.source.code.rpartition(".")[2].startswith("find")
        if (condition := condition_of(flow)) and not is_copy and not flow.source.type.dims:
            whole = flow.source.within(PRIMARY) + ".entrySet()" * bool(reader.reach.mapping(flow.source.type))
            yield statement(f"{whole}.removeIf({function(flow.item, condition)});", value, topic=flow.source).assuming(
                "changes"
            )


@rule("action", "move|moves|transfer <value> from <source> to|into <target>")
def move(reader: Reader, value: Span, source: Span, target: Span) -> Readings:
    singles = [action for action in reader.actions(("add", *value, "to", *target)) if "addAll" not in action.code]
    for adding in singles[:1] or reader.actions(("add", *value, "from", *source, "to", *target))[:1]:
        for removing in reader.actions(("remove", *value, "from", *source))[:1]:
            yield statement(f"{adding.code}\n{removing.code}", adding, removing)


@rule("action", "move <value> to front|top|start [of] <target?>")
def move_to_front(reader: Reader, value: Span, target: Span) -> Readings:
    for container in containers(reader, target):
        for one in reader.values(value):
            if (adding := added(reader, one, container, at_front=True)) and one.type.name != "int":
                yield statement(f"{container.code}.remove({one.code});\n{adding.code}", adding)


@rule("action", "shuffle|reverse <items:value>", "word=shuffle|reverse")
def rearrange(reader: Reader, items: Value | None = None, word: str = "") -> Readings:
    verb = "shuffle" if "shuffle" in reader.reading.tokens.span else "reverse"
    for each in [items] if items else reader.subjects:
        if reader.reach.is_a(each.type, "List") and reader.goal.kind == "none":
            yield statement(f"java.util.Collections.{verb}({each.code});", each, topic=each.bare()).assuming("changes")


@rule("action", "rotate <items?> way=left|right by <count:value> [places|positions]")
def rotate(reader: Reader, items: Span, way: str, count: Value) -> Readings:
    for each in reader.values(items) if items else reader.subjects:
        if reader.reach.is_a(each.type, "List") and count.type.name == "int":
            distance = f"-{count.within(PRIMARY)}" if way == "left" else count.code
            yield statement(
                f"java.util.Collections.rotate({each.code}, {distance});", each, count, topic=each.bare()
            ).assuming("changes")


@rule(
    "action",
    "print|prints|println|output|display|echo [out] <value:value> [stream=to_stderr|to_standard_error|to_console"
    "|to_stdout] [,] [one_per_line]",
)
def show(reader: Reader, value: Value, stream: str) -> Readings:
    is_each = not {"each", "every", "per"}.isdisjoint(reader.reading.tokens.span) and not reader.elements
    if not ((is_each and reader.reach.element(value.type)) or (value.flow and value.flow.stages)):
        value = plain(reader, value)
        yield statement(f"System.{'err' if 'err' in stream else 'out'}.println({value.code});", value)


@rule("action", "print|prints|output|display [out] <one:value> and|, <other:value>")
def show_both(reader: Reader, one: Value, other: Value) -> Readings:
    if not any(reader.reach.element(value.type) for value in (one, other)) and one.code != other.code:
        line = concatenated(plain(reader, one), text('" "'), plain(reader, other))
        yield statement(f"System.out.println({line.code});", line).assuming("default")
