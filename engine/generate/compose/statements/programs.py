"""A whole hint, and how its result gets to the place."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import fit, plain
from limner.engine.generate.compose.code.flows import in_place
from limner.engine.generate.compose.code.kinds import DECIMAL, held_by, is_boolean, is_number
from limner.engine.generate.compose.code.reductions import total
from limner.engine.generate.compose.expressions.derived import names_an_amount
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import THEN
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.scene import camel_case
from limner.engine.generate.compose.statements.sequences import kept, then
from limner.engine.generate.compose.testing.frameworks import is_arranging, is_test
from limner.engine.generate.compose.values import Value, statement
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import UNKNOWN, VOID

_REMOVING = word_set("keep keeps retain remove removes drop drops filter discard delete prune purge weed rid strip")
_SURE = 1.0
_OF_THOSE = word_set("them their those many count number")


def delivered(reader: Reader, value: Value) -> Iterator[Value]:
    """The statement that hands a value to the place."""
    goal, place = reader.goal, reader.reach.place
    if value.flow and (goal.kind == "none" or reader.reading.is_in_place) and (code := in_place(reader, value)):
        if "removeIf" in code and (_REMOVING.isdisjoint(reader.reading.tokens.span) or place.in_loop):
            return
        change = statement(code, value, topic=value.flow.source).assuming("changes")
        yield from finished(reader, change)
        return
    if goal.kind == "declare" and not goal.type.is_known:
        yield from (
            found.assuming("property") for other in _in_other_types(reader, value) for found in _handed(reader, other)
        )
    elif value.flow and is_number(goal.type) and names_an_amount(value.flow.item) and (whole := total(reader, value)):
        yield from _handed(reader, whole.assuming("property"))
    yield from _handed(reader, value)


def _in_other_types(reader: Reader, value: Value) -> Iterator[Value]:
    """Later lines may want another type than the words suggest. javac will tell."""
    others = [value.flow and total(reader, value), value.adapt and value.adapt(DECIMAL)]
    yield from (other.bare().after(value) for other in others if isinstance(other, Value))


def _handed(reader: Reader, value: Value) -> Iterator[Value]:
    goal, place = reader.goal, reader.reach.place
    if not (fitted := fit(reader, value, UNKNOWN if goal.kind == "none" else goal.type)) or not (
        value.uses or goal.kind != "none"
    ):
        return
    if goal.kind == "declare" and held_by(fitted.type) and not goal.type.is_known:
        yield from (found.assuming("slightly unusual") for found in delivered(reader, plain(reader, fitted)))
    changed = [each for each in reader.variables if each.code in fitted.uses and each.type == fitted.type]
    subject = min(changed, key=lambda each: fitted.code.find(each.code)).code if changed else None
    code = place.deliver(fitted.code, fitted.type, camel_case(fitted.words) or "result", subject)
    found = statement(code, fitted, jumps=goal.kind == "return", topic=fitted.bare())
    is_unread = goal.kind == "none" and not code.startswith(f"{subject} = ")
    if is_unread and (reader.reach.place.is_last or "changes" in value.assumed or is_boolean(value.type)):
        found = found.assuming("far-fetched")
    if goal.kind == "declare" and not goal.type.is_known:
        found = found.assuming("open type")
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
    done = [found for action in reader.actions(words) for found in finished(reader, action)]
    yield from done
    if reader.goal.kind == "none" and any(found.cost < _SURE for found in done):
        return
    if reader.goal.kind == "none" and is_test(reader) and is_arranging(reader) and {"is", "are"} & {*words[1:]}:
        return  # a fact that a test starts from is no value to work out
    for value in (*reader.values(words), *reader.conditions(words)):
        yield from delivered(reader, value)


@rule("program", f"<first:action> {THEN} <rest>")
def action_then_result(reader: Reader, first: Value, rest: Span) -> Readings:
    if not first.jumps and reader.goal.kind != "none":
        inner = reader.following(first)
        rest = rest[:-2] if rest[-2:] in (("that", "was"), ("there", "were"), ("were", "changed")) else rest
        for value in (*inner.values(rest), *inner.conditions(rest)):
            if first.code.startswith("for (") and first.topic is None and not _OF_THOSE.isdisjoint(rest):
                continue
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
