"""Giving a variable, a property or a map's entry a new value."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby

from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.generate.compose.code.fitting import fit, number
from limner.engine.generate.compose.code.kinds import held_by, is_boolean, is_jdk, is_number
from limner.engine.generate.compose.conditions.states import states
from limner.engine.generate.compose.expressions.arguments import Argument, Slot, affinity, unsaid
from limner.engine.generate.compose.expressions.copies import copy_of
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.expressions.numbers import LOWER, RAISE
from limner.engine.generate.compose.patterns import Readings, openers, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.statements.containers import added
from limner.engine.generate.compose.statements.sequences import then
from limner.engine.generate.compose.values import PRIMARY, Value, negated, statement
from limner.engine.generate.hint.link import kinship, said_in, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN, NULL, VOID

_SET = "set|sets|change|changes|update|updates|assign|switch|move|reset|initialize|initialise|init|make|put"


def stored(reader: Reader, target: Value, value: Value) -> Value | None:
    """A record that a variable holds is replaced by a copy."""
    fitted = fit(reader, value, held_by(target.type) or target.type)
    if (
        fitted is None
        or fitted.code == target.code
        or target.flow
        or (value.flow and not reader.reach.element(target.type))
    ):
        return None
    if target.store:
        code = f"{target.store[0]}{fitted.code}{target.store[1]};"
        for operator in "+-*" if not target.store[1] and is_number(target.type) else "":
            code = (
                code.replace(f"{target.code} = {target.code} {operator} ", f"{target.code} {operator}= ", 1)
                if fitted.code.count(" ") == 2
                else code
            )
        code = code.replace(" += 1;", "++;").replace(" -= 1;", "--;")
        found = statement(code, target, fitted, topic=target.topic or target.bare(), change=(target, fitted))
        return found.assuming("changes")
    owner = target.topic
    if owner and (changer := _changer(reader, owner, target)):
        return statement(f"{owner.within(PRIMARY)}.{changer}({fitted.code});", target, fitted, topic=owner).assuming(
            "changes"
        )
    if owner and owner.store and reader.reach.is_record(owner.type) and not reader.elements:
        copy = next(copy_of(reader, owner, [Argument(target.words, fitted)]), None)
        return copy and stored(reader, owner, copy.after(target).assuming("slightly unusual"))
    return None


def _changer(reader: Reader, owner: Value, target: Value) -> str | None:
    """A method that stands in for a setter: `moveTo(Status status)`."""
    methods = [
        method
        for method in reader.reach.methods(owner.type)
        if method.returns == VOID and method.params == (target.type,)
    ]
    named = [
        method.name for method in methods if method.name.endswith("To") or method.name.startswith(("change", "update"))
    ]
    is_telling = not is_jdk(target.type) or any(words_in(name)[1:] == target.words for name in named)
    is_alone = sum(part.type == target.type for part in parts_of(reader, owner)) == 1 or any(
        kinship(words_in(name)[0], target.words[0]) in (1, 2) for name in named
    )
    return named[0] if len(named) == 1 and is_telling and (is_alone or is_jdk(target.type)) else None


def targets(reader: Reader, words: Span) -> list[Value]:
    return [value for value in reader.values(words) if (value.store or value.topic) and not value.flow]


@rule(
    "action",
    f"{_SET} <target> to|=|as <value:value>",
    "<target> =|becomes <value:value>",
    "assign|store|save|put|keep|remember|record <value:value> to|in|into|as|on <target>",
)
def assign(reader: Reader, target: Span, value: Value) -> Readings:
    for place in reader.values(target):
        yield stored(reader, place, value)
        for part in parts_of(reader, place) if reader.reach.is_entity(place.type) and value.type != place.type else ():
            if part.type == value.type and affinity(value.words, part.words) is not None:
                yield stored(reader, part, value.assuming("slightly unusual"))


@rule("action", f"{_SET}|store|remember|save|record|keep|fill_in|copy <target>", f"{_SET} <target> and|, <more>")
def assign_unsaid(reader: Reader, target: Span, more: Span = ()) -> Readings:
    for place in targets(reader, target):
        if not (place.topic or place.entry or "field" in place.assumed or place.code == reader.goal.name):
            continue
        slot = Slot(place.words, held_by(place.type) or place.type)
        values = [
            value for value in unsaid(reader, slot) if "far-fetched" not in value.assumed and value.code != place.code
        ]
        for found in filter(None, (stored(reader, place, value) for value in values)):
            rests = reader.following(found).actions(("set", *more)) if more else ()
            yield from (
                [found]
                if not more
                else (statement(f"{found.code}\n{rest.code}", found, rest, topic=found.topic) for rest in rests)
            )


@rule(
    "action",
    f"verb={_SET}|{RAISE}|{LOWER}|push|shift|clear [both] <one> and <other> joint=to|by|back_by|forward_by <rest>",
)
def both_changed(reader: Reader, verb: str, one: Span, other: Span, joint: str, rest: Span) -> Readings:
    tail = (*joint.split(), *rest)
    for second in reader.actions((*verb.split(), *other, *tail))[:1]:
        # `the start and end date`
        firsts = [found for name in (one, one + other[-1:]) for found in reader.actions((*verb.split(), *name, *tail))]
        for first in firsts:
            if first.change and second.change and first.code != second.code:
                yield statement(f"{first.code}\n{second.code}", first, second, topic=second.topic)


@rule("action", "copy|take|carry|transfer [over] <words> [over] from <source:value> to|onto|into <target:value>")
def copied_over(reader: Reader, words: Span, source: Value, target: Value) -> Readings:
    lines = []
    for is_name, name in groupby(words, lambda word: word not in (",", "and")):
        for said in [tuple(name)] if is_name else ():
            pairs = zip(reader.members(said, target.bare())[:1], reader.members(said, source.bare())[:1])
            lines.append(
                next((added(reader, theirs, own) or stored(reader, own, theirs) for own, theirs in pairs), None)
            )
    if lines and all(lines):
        done = list(filter(None, lines))
        yield statement("\n".join(line.code for line in done), source, target, *done)


def _into_state(reader: Reader, subject: Value, words: Span, *, is_denied: bool = False) -> Iterator[Value | None]:
    for holder, value in states(reader, subject, words):
        if value.type == BOOLEAN:
            yield stored(reader, holder, Value(str((value.code == "true") != is_denied).lower(), BOOLEAN))
        elif not value.jumps and not is_denied:
            yield stored(reader, holder, value)


@rule("action", f"mark|marks|flag|flags|{_SET} <subject?> [as|to|back_to] [denied=not|no_longer] <state>")
def mark(reader: Reader, subject: Span, denied: str, state: Span) -> Readings:
    for value in reader.values(subject) if subject else reader.subjects:
        # A class that has a method for the change keeps more than one field in step.
        has_its_own = any(words_in(method.name) == ("mark", *state) for method in reader.reach.methods(value.type))
        found = _into_state(reader, value.assuming(*("unusual",) * 2 * has_its_own), state, is_denied=bool(denied))
        yield from found


@rule("action", "<words>")
def by_its_verb(reader: Reader, words: Span) -> Readings:
    """`deactivate the member` sets a flag, and `cancel the order` a status, that the verb names."""
    verb = words[0].removeprefix("re") if words[0].startswith(("reactivat", "reopen", "reenabl")) else words[0]
    if (
        verb in FUNCTION_WORDS
        or (verb.endswith(("ed", "ing", "tive", "sive", "able")) and verb not in ("enable", "disable"))
        or (verb == "return" and len(words) == 1)
    ):
        return
    for subject in reader.values(words[1:]) if words[1:] else reader.subjects:
        if reader.reach.is_entity(subject.type):
            for found in _into_state(reader, subject, (verb,)):
                is_verb = found and not {"synonym", "meaning", "hop", "half a name", "part of a name"}.intersection(
                    found.assumed
                )
                yield found.assuming("unusual") if found and is_verb else None


@rule("action", "toggle|flip|invert <target>")
def toggle(reader: Reader, target: Span) -> Readings:
    yield from (
        stored(reader, place, negated(place.bare())) for place in targets(reader, target) if is_boolean(place.type)
    )


@rule("action", "verb=clear|clears|reset|resets|wipe|zero|unset|null_out|zero_out|waive|empty|erase|remove <target>")
def reset(reader: Reader, verb: str, target: Span) -> Readings:
    for place in reader.values(target):
        span = verb.split()
        if "by its type" in place.assumed and verb == "remove":
            continue
        if any(method.name == "clear" and not method.params for method in reader.reach.methods(place.type)):
            if not place.flow and not {"remove", "zero"}.intersection(span):
                yield statement(place.call("clear();", place.type).code, place).assuming("changes")
        elif place.entry and "reset" not in span:
            yield statement(f"{place.entry[0].code}.remove({place.entry[1].code});", place).assuming("changes")
        elif place.topic or "field" in place.assumed or "reset" in span:
            value = (
                number(Decimal(0))
                if is_number(place.type)
                else Value("false", BOOLEAN)
                if is_boolean(place.type)
                else Value("null", NULL)
            )
            yield (found := stored(reader, place, value)) and found.assuming(
                "unusual" if "remove" in span else "filler"
            )


@rule("action", "<words>")
def changed_where_it_is(reader: Reader, words: Span) -> Readings:
    """`trim the name`, where the name is a property: its new value takes the old one's place."""
    if reader.goal.kind != "none" and not reader.elements:
        return
    for start, end in [(first, last) for first in (1, 2) for last in range(first + 1, len(words) + 1)]:
        if any(said_in(words[start:end]) == value.words and not value.assumed for value in reader.variables):
            continue
        for place in targets(reader, words[start:end]):
            if (place.topic or place.entry or "field" in place.assumed) and place.store:
                for value in reader.steps(words[:start] + words[end:], place.bare()):
                    if value.type == place.type or (is_number(value.type) and is_number(place.type)):
                        yield (found := stored(reader, place, value)) and found.assuming("slightly unusual")


@rule("action", "swap <one> and|with <other>")
def swap(reader: Reader, one: Span, other: Span) -> Readings:
    for left in targets(reader, one):
        for right in targets(reader, other):
            spare = left._replace(code=reader.unused_name("previous", "swapped"))
            moves = stored(reader, left, right), stored(reader, right.bare(), spare.bare())
            if moves[0] and moves[1] and left.type == right.type:
                yield statement(f"{left.type} {spare.code} = {left.code};\n{moves[0].code}\n{moves[1].code}", moves[0])


@rule("action", f"verb={_SET} <one> to <value> and|,|,_and <other> to <rest>")
def each_assigned(reader: Reader, verb: str, one: Span, value: Span, other: Span, rest: Span) -> Readings:
    """`set the status to sent and the date to today`."""
    if other[0] not in openers("action") or reader.reading.could_name(other[0]):
        for first in reader.actions((verb, *one, "to", *value)):
            seconds = reader.following(first).actions((verb, *other, "to", *rest)) if first.change else ()
            yield from (then(first, second) for second in seconds if "changes" in second.assumed)


@rule("action", "<target> is <value:value>")
def initialised(reader: Reader, target: Span, value: Value) -> Readings:
    """In a constructor, to say what a field is sets it."""
    method = reader.reach.place.method
    if method and method.type == "constructor_declaration" and reader.reading.tokens.span[: len(target)] == target:
        fields = (place for place in targets(reader, target) if "field" in place.assumed or "this" in place.uses)
        yield from (stored(reader, place, value) for place in fields)


@rule("action", "<target> [to|=] <words>")
def listed_change(reader: Reader, target: Span, words: Span) -> Readings:
    """After a heading, as in `reset the meter: reading to 0, status IDLE`, changes need no verb."""
    if reader.goal.kind != "none" or len(target) > 2 or ":" not in reader.reading.tokens.span:
        return
    for value in reader.values(words):
        if value.constant is not None or value.code.isidentifier():
            places = (place for place in targets(reader, target) if place.topic)
            yield from (stored(reader, place, value.assuming("default")) for place in places)
