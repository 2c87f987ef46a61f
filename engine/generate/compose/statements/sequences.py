"""One thing after another, and the same thing for each element."""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.generate.compose.code.fitting import plain
from limner.engine.generate.compose.code.flows import before_last, flow_in, function, loop, streamed
from limner.engine.generate.compose.code.kinds import held_by, is_boolean, is_jdk
from limner.engine.generate.compose.expressions import lookups
from limner.engine.generate.compose.expressions.arguments import Argument
from limner.engine.generate.compose.patterns import Readings, openers, rule
from limner.engine.generate.compose.phrases import EACH, IF, PREPOSITIONS, THEN, THINGS
from limner.engine.generate.compose.reader import Reader, grammar_words
from limner.engine.generate.compose.scene import camel_case
from limner.engine.generate.compose.values import Flow, Value, block, statement, variable
from limner.engine.generate.hint.link import is_plural, words_in
from limner.engine.generate.hint.tokens import Span, is_word

_FOR_EACH = "for_each|for_every|for_all|foreach|loop_over|loop_through|iterate_over|go_through|walk_through|iterate|for"
_IF_THERE = (
    "if_it_exists|if_present|if_found|if_there_is_one|if_any|if_it_is_there|if_exists|when_present|if_they_have_one"
    "|if_it_is_present|when_it_exists|when_found"
)
_CHANGING = "add|addAll|remove|removeIf|removeAll|retainAll|replaceAll|set|sort|clear"
_CHANGEABLE = ".collect(java.util.stream.Collectors.toCollection(java.util.ArrayList::new));"


def then(first: Value, second: Value) -> Value:
    for name in (re.escape(local.code) for local in first.declares):
        # A stream's `toList()` cannot be changed.
        if re.search(rf"\b{name}\.(?:{_CHANGING})\(|Collections\.\w+\({name}\b", second.code):
            code = re.sub(rf"(?m)( {name} = .*)\.toList\(\);$", rf"\1{_CHANGEABLE}", first.code)
            first = first._replace(code=code).assuming(*("unusual",) * (code != first.code))
    fields = {"topic": second.topic or first.topic, "declares": first.declares + second.declares, "jumps": second.jumps}
    return statement(f"{first.code}\n{second.code}", first, second, **fields)


@rule("action", f"<first:action> {THEN} <rest>")
def in_turn(reader: Reader, first: Value, rest: Span) -> Readings:
    if not first.jumps:
        seconds = reader.following(first).actions(rest)
        yield from (
            then(first, second)
            for second in seconds
            if second.code != first.code and not (second.jumps and "throw " in first.code)
        )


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
    if flow.source.code in reader.reach.looped:
        return
    for body in reader.about(flow.item, topic).actions(words):
        is_on_itself = f"{flow.source.code}.remove" in body.code or f"{flow.source.code}.add" in body.code
        if (
            flow.item.code in body.uses
            and not body.jumps
            and not re.fullmatch(r"if \(.*\) \{\s*continue;\s*\}", body.code)
            and not is_on_itself
            and not body.code.startswith(f"{flow.item.code} = ")
        ):
            topic_after = None if flow.stages else flow.source
            yield statement(loop(reader, flow, body.code), items, body, topic=topic_after).assuming("slightly unusual")
            if flow.stages and reader.goal.kind != "none" and (first := kept(reader, streamed(flow, items))):
                # A later step may speak of the same elements, which the loop can change.
                same = Flow(first.declares[0], "", flow.item)
                yield then(first, statement(loop(reader, same, body.code), body)).assuming(
                    "slightly unusual", "slightly unusual"
                )


@rule(
    "action",
    f"{_FOR_EACH} <items> [,|:|and|->|do] <words>",
    f"<words> for|on|in {EACH} <items>",
    "<words> for|on <items>",
)
def for_each(reader: Reader, items: Span, words: Span) -> Readings:
    for flow in reader.flows(items):
        yield from _looped(reader, flow, words)


@rule("action", f"{_FOR_EACH} <items> ,|:|and <words>")
def going_through(reader: Reader, items: Span, words: Span) -> Readings:
    """`go through the requests and approve the pending ones`."""
    for flow in reader.flows(items) if not THINGS.isdisjoint(words) else ():
        yield from (found.after(flow) for found in reader.on(flow).actions(words) if flow.uses & found.uses)


@rule("action", "<items> get|gets|receive|receives|become|becomes <words>")
def each_gets(reader: Reader, items: Span, words: Span) -> Readings:
    for flow in reader.flows(items):
        yield from _looped(reader, flow, ("it", "gets", *words))


@rule("action", "<words>")
def on_many(reader: Reader, words: Span) -> Readings:
    """An action whose object is many values is done to each, and one whose object is optional, if it is there."""
    if reader.elements or not is_verb(reader, words[0]):
        return
    for start in range(1, len(words)):
        if (start > 1 and words[start - 1] not in PREPOSITIONS | {"out", "up", "off"}) or {
            "and",
            "if",
            ",",
        }.intersection(words[:start]):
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


@rule(
    "action",
    f"{IF} <thing> exists|is_found|is_present|is_there|is_known|was_found [,|then] <rest>",
    f"{IF} there_is|we_find|we_have <thing> [,|then] <rest>",
)
def if_it_exists(reader: Reader, thing: Span, rest: Span) -> Readings:
    for value in reader.values(thing) if len(thing) <= 6 else ():
        keyed = lookups.found(reader, (), Argument((), value)) if is_jdk(value.type) and not held_by(value.type) else ()
        for optional in (value, *keyed):
            if held_by(optional.type):
                yield from (found._replace(cost=found.cost - 0.6) for found in _if_there(reader, optional, rest))


@rule("action", f"<value:value> {THEN} [,] {_IF_THERE} [,] <rest>", f"<value:value> {THEN} <rest> [,] {_IF_THERE}")
def with_an_optional(reader: Reader, value: Value, rest: Span) -> Readings:
    if held_by(value.type):
        yield from (found._replace(cost=found.cost - 0.4) for found in _if_there(reader, value, rest))
