"""One thing after another, the same thing for each element, and the whole hint."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import FUNCTION_WORDS, word_set
from limner.engine.generate.compose.code.fitting import fit, plain
from limner.engine.generate.compose.code.flows import before_last, flow_in, function, in_place, loop
from limner.engine.generate.compose.code.kinds import held_by, is_boolean
from limner.engine.generate.compose.patterns import Readings, openers, rule
from limner.engine.generate.compose.phrases import EACH, IF, PREPOSITIONS, THEN
from limner.engine.generate.compose.reader import Reader, grammar_words
from limner.engine.generate.compose.scene import camel_case
from limner.engine.generate.compose.values import Value, block, statement, variable
from limner.engine.generate.hint.link import is_plural, said_in, words_in
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.types import VOID

_REMOVING = word_set("keep keeps retain remove removes drop drops filter discard delete prune purge weed rid strip")
_FOR_EACH = "for_each|for_every|for_all|foreach|loop_over|loop_through|iterate_over|go_through|walk_through|iterate|for"
_IF_THERE = (
    "if_it_exists|if_present|if_found|if_there_is_one|if_any|if_it_is_there|if_exists|when_present|if_they_have_one"
    "|if_it_is_present|when_it_exists|when_found"
)


def then(first: Value, second: Value) -> Value:
    fields = {"topic": second.topic or first.topic, "declares": first.declares + second.declares, "jumps": second.jumps}
    return statement(f"{first.code}\n{second.code}", first, second, **fields)


@rule("action", f"<first:action> {THEN} <rest>")
def in_turn(reader: Reader, first: Value, rest: Span) -> Readings:
    if not first.jumps:
        seconds = reader.following(first).actions(rest)
        yield from (then(first, second) for second in seconds if second.code != first.code)


def kept(reader: Reader, value: Value) -> Value | None:
    """The statement that keeps a value in a local for the next step."""
    value = plain(reader, value)
    if (value.code.isidentifier() and not value.setup) or value.constant is not None or is_boolean(value.type):
        return None
    words = (
        value.words
        if (value.words and reader.reach.element(value.type)) or not reader.reach.is_entity(value.type)
        else words_in(value.type.simple_name)
    )
    is_awaited = reader.goal.kind == "declare" and words_in(reader.goal.name)[-1:] == words[-1:]
    name = (
        value.code
        if value.code.isidentifier()
        else reader.goal.name
        if is_awaited
        else reader.unused_name(camel_case(words) or "result", "result")
    )
    local = variable(name, value.type, words, is_assignable=True)
    code = f"{value.type} {name} = {value.code};" if name != value.code else ""
    found = statement(code, value, topic=local, declares=(local,))
    return found._replace(code=found.code.rstrip("\n"))


@rule("action", f"<value:value> {THEN} <rest>")
def with_a_value(reader: Reader, value: Value, rest: Span) -> Readings:
    if value.flow and value.flow.stages:
        yield from _looped(reader, value, rest)
    if first := kept(reader, value):
        for second in reader.following(first).actions(rest):
            if first.declares[0].code in second.uses and not second.code.startswith("return "):
                yield then(first, second).assuming("slightly unusual")


def _looped(reader: Reader, items: Value, words: Span) -> Iterator[Value]:
    """`words` are an action on `it`, which is each element in turn."""
    flow, topic = flow_in(items), flow_in(items).item
    if (found := before_last(items, "map")) and found[1].body:
        flow, topic = flow_in(found[0]), found[1].body
    for body in reader.about(flow.item, topic).actions(words):
        is_on_itself = f"{flow.source.code}.remove" in body.code or f"{flow.source.code}.add" in body.code
        if (
            flow.item.code in body.uses
            and not body.jumps
            and not is_on_itself
            and not body.code.startswith(f"{flow.item.code} = ")
        ):
            yield statement(loop(reader, flow, body.code), items, body, topic=flow.source).assuming("slightly unusual")


@rule(
    "action",
    f"{_FOR_EACH} <items> [,|:|and|->|do] <words>",
    f"<words> for|on|in {EACH} <items>",
    "<words> for|on <items>",
)
def for_each(reader: Reader, items: Span, words: Span) -> Readings:
    for flow in reader.flows(items):
        yield from _looped(reader, flow, words)


@rule("action", "<words>")
def on_many(reader: Reader, words: Span) -> Readings:
    """An action whose object is many values is done to each, and one whose object is optional, if it is there."""
    if reader.elements or not is_verb(reader, words[0]):
        return
    for start in range(1, len(words)):
        if (start > 1 and words[start - 1] not in PREPOSITIONS | {"out", "up"}) or {"and", "if", ","}.intersection(
            words[:start]
        ):
            continue
        for end in range(start + 1, len(words) + 1):
            rest = (*words[:start], "it", *words[end:])
            for value in reader.values(words[start:end]):
                if held_by(value.type) and not value.reduction:
                    yield from _if_there(reader, value, rest)
            if len(words) - end > 1 or "and" not in words[start:end]:
                for flow in reader.flows(words[start:end])[:3]:
                    yield from _looped(reader, flow, rest)


def is_verb(reader: Reader, word: str) -> bool:
    """Whether the word could start an action with an object."""
    if (
        word in FUNCTION_WORDS
        or word in ("return", "throw", "get", "find")
        or not is_word(word)
        or word.endswith(("ed", "est"))
    ):
        return False
    return word in openers("action") or word in openers("step") or not (is_plural(word) or word in grammar_words())


def _if_there(reader: Reader, optional: Value, words: Span) -> Iterator[Value]:
    item = reader.item(held_by(optional.type) or optional.type, optional.words)
    for body in reader.about(item, item).actions(words):
        if item.code in body.uses and not body.jumps:
            is_simple = "\n" not in body.code
            consumer = (
                function(item, body._replace(code=body.code[:-1])) if is_simple else block(f"{item.code} ->", body.code)
            )
            yield statement(f"{optional.code}.ifPresent({consumer});", optional, body).assuming("default")


@rule("action", f"<action:action> [,] [but] [only] {_IF_THERE}", f"{_IF_THERE} [,] <action:action>")
def only_if_there(reader: Reader, action: Value) -> Readings:
    if ".ifPresent(" in action.code:
        yield action._replace(cost=action.cost - 0.6)


@rule("action", f"<value:value> {THEN} [{_IF_THERE}] [,] <rest> [{_IF_THERE}]")
def with_an_optional(reader: Reader, value: Value, rest: Span) -> Readings:
    if held_by(value.type) and not {"if", "when"}.isdisjoint(reader.reading.tokens.span):
        yield from (found._replace(cost=found.cost - 0.4) for found in _if_there(reader, value, rest))


def delivered(reader: Reader, value: Value) -> Iterator[Value]:
    """The statement that hands a value to the place."""
    goal, place = reader.goal, reader.reach.place
    if value.flow and (goal.kind == "none" or reader.reading.is_in_place) and (code := in_place(reader, value)):
        if "removeIf" in code and (_REMOVING.isdisjoint(reader.reading.tokens.span) or place.in_loop):
            return
        change = statement(code, value, topic=value.flow.source).assuming("changes")
        yield from finished(reader, change)
        return
    if not (fitted := fit(reader, value, goal.type)) or not (value.uses or goal.kind != "none"):
        return
    if goal.kind == "declare" and held_by(fitted.type) and not goal.type.is_known:
        yield from (found.assuming("slightly unusual") for found in delivered(reader, plain(reader, fitted)))
    changed = [each for each in reader.variables if each.code in fitted.uses and each.type == fitted.type]
    subject = min(changed, key=lambda each: fitted.code.find(each.code)).code if changed else None
    code = place.deliver(fitted.code, fitted.type, camel_case(fitted.words) or "result", subject)
    found = statement(code, fitted, jumps=goal.kind == "return")
    is_unread = goal.kind == "none" and not code.startswith(f"{subject} = ")
    is_idle = fitted.code.isidentifier() and not fitted.setup
    yield found.assuming(*("unread result",) * is_unread, *("far-fetched",) * is_idle * (1 + is_unread))


def finished(reader: Reader, action: Value) -> Iterator[Value]:
    """Statements alone do where nothing is wanted; else what they worked on is the result."""
    goal = reader.goal
    is_declared = any(local.code == goal.name for local in action.declares) or action.code.startswith(
        (f"{goal.name} = ", f"this.{goal.name} = ")
    )
    if action.jumps:
        is_bare = not action.code.startswith(("if ", "try", "for ")) and "\n" not in action.code
        yield action.assuming(
            *("far-fetched",)
            * (
                is_bare
                and not (
                    (reader.reach.place.is_last and "throw" in reader.reading.tokens.span)
                    or (goal.kind == "return" and action.code.startswith("return"))
                )
            )
        )
    elif goal.kind == "none" or is_declared:
        yield action
    elif action.topic and goal.type.is_known and action.topic.type != VOID:
        inner = reader.following(action)
        yield from (
            then(action, last).assuming("unusual")
            for last in delivered(inner, action.topic)
            if "far-fetched" not in last.assumed[:-1]
            for last in [last.bare()]
        )


@rule("program", "<words>")
def whole(reader: Reader, words: Span) -> Readings:
    for action in reader.actions(words):
        yield from finished(reader, action)
    for value in (*reader.values(words), *reader.conditions(words)):
        yield from delivered(reader, value)


@rule("program", f"<first:action> {THEN} <rest>")
def action_then_result(reader: Reader, first: Value, rest: Span) -> Readings:
    if not first.jumps and reader.goal.kind != "none":
        inner = reader.following(first)
        for value in (*inner.values(rest), *inner.conditions(rest)):
            yield from (
                then(first, last._replace(cost=value.cost, assumed=value.assumed)) for last in delivered(inner, value)
            )


@rule("program", f"<value:value> {THEN} <rest>")
def value_then_result(reader: Reader, value: Value, rest: Span) -> Readings:
    if reader.goal.kind != "none" and (first := kept(reader, value)):
        inner = reader.following(first)
        for last in inner.read("program", rest):
            if first.declares[0].code in last.uses:
                yield then(first, last).assuming("unusual")


@rule(
    "program",
    "<label> mark==|:|is|are|means|->|should_be|will_be|as <rest>",
    f"<label> word={IF} <rest>",
    "<rest> as|into|in|->|,_called|called <label>",
)
def labelled(reader: Reader, label: Span, rest: Span, word: str = "", mark: str = "") -> Readings:
    """The hint first says what it is about to work out."""
    goal, said = reader.goal, said_in(label[label[0] in ("it", "is", "set", "compute", "calculate", "get") :])
    names = [words_in(name) for name in (goal.name, reader.reach.place.method_name) if name]
    is_named = any(reader.reading.linker.link(said, name) is not None for name in names)
    is_new = (mark == "=" or any(map(reader.reading.is_foreign, said))) and label == reader.reading.tokens.span[
        : len(label)
    ]
    if goal.kind == "none" or not said or not (is_named or (is_new and (word or mark in ("=", ":")))):
        return
    for value in reader.conditions(rest) if word else (*reader.values(rest), *reader.conditions(rest)):
        yield from (found.assuming("filler" if is_named else "label") for found in delivered(reader, value))
