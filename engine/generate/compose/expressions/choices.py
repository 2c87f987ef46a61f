"""A value or another: defaults for what is absent or fails, and values that depend on a condition."""

from __future__ import annotations

import re

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.comparisons import is_absent
from limner.engine.generate.compose.code.fitting import fit, null_safe, plain
from limner.engine.generate.compose.code.flows import flow_in
from limner.engine.generate.compose.code.kinds import DECIMAL, held_by, is_number
from limner.engine.generate.compose.code.reductions import first
from limner.engine.generate.compose.expressions.names import names, names_type
from limner.engine.generate.compose.failures import says_failure
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import ELSE, IF, UNLESS
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import CHOICE, OR, Value, made, negated
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import promote
from limner.engine.java.types import NULL, STRING, Type

_NOTHING = word_set("no not none nothing missing absent empty unknown null without nobody unset never")
_AROUND_NOTHING = word_set("""
    there is are was were it its they them we do does did can be have has had any one such found find exist exists
    present match matches matching available set given result results list array collection in known entry at all got
    yet configured listed anyone anybody someone else he she that this who with to for exists defined left input stored
    mapped key value , of map qualifies qualify
""")
DEFAULT = (
    "or|else|otherwise|or_else|default|defaults|default_to|defaults_to|defaulting_to|fall_back_to|falling_back_to"
    "|fallback"
    "|falls_back_to|with_default|with_fallback|fall_back_on|or_use|use|finally|fallback_to|or_return|return|or_just"
)
_WHEN = f"{IF}|for|on|with"


def says_absent(reader: Reader, words: Span, subject: Value) -> bool:
    """`there is none`, `not found`, `the list is empty`."""
    sources = [subject, *([subject.reduction.flow.source] if subject.reduction else []), *(subject.entry or ())]
    sources += [value for value in reader.variables if value.code in subject.uses]
    rest = tuple(word for word in words if word not in _NOTHING | _AROUND_NOTHING)
    kind = held_by(subject.type) or subject.type
    is_named = not rest or any(names(reader, rest, source) is not None for source in sources)
    is_named = is_named or any(
        names_type(reader, rest, type_) is not None for type_ in _found_types(reader, subject, kind)
    )
    return is_named and sum(word in _NOTHING for word in words) == 1


def _found_types(reader: Reader, subject: Value, kind: Type) -> list[Type]:
    """The project's classes that the value is or was read from."""
    owners = [subject.topic.type] if subject.topic else []
    return [kind, *owners, *(type_ for type_ in reader.reach.types if f"{type_.name}::" in subject.code)]


def as_one(subject: Value) -> Value:
    """A search, where its first match is meant."""
    is_search = subject.flow and any(stage.operation == "filter" for stage in flow_in(subject).stages)
    return first(subject).assuming("slightly unusual") if is_search else subject


@rule(
    "step",
    f"{DEFAULT} <other:value>",
    f"[{DEFAULT}] <other:value> {_WHEN} <absent>",
    f"{IF} <absent> [,] {DEFAULT} <other:value>",
)
@rule("step", "<other:value> otherwise|by_default|as_default|as_fallback", "with <other:value> as default|fallback")
def by_default(reader: Reader, subject: Value, other: Value, absent: Span = ()) -> Readings:
    if absent and not says_absent(reader, absent, subject):
        return
    subject = null_safe(reader, subject) or as_one(subject) if not held_by(subject.type) else subject
    if held := held_by(subject.type):
        if held_by(other.type):
            yield (
                subject
                if other.code.endswith(".empty()")
                else subject.call(f"or(() -> {other.code})", subject.type, other)
            )
        elif value := other if other.type == NULL and subject.type.args else fit(reader, other, held):
            is_costly = value.code.endswith(")") and value.constant is None
            yield subject.call(f"orElseGet(() -> {value.code})" if is_costly else f"orElse({value.code})", held, value)
    elif subject.entry and other.type == NULL:
        yield subject.after(other)
    elif subject.entry and (value := fit(reader, other, subject.type)):
        table, key = subject.entry
        yield table.call(f"getOrDefault({key.code}, {value.code})", subject.type, key, value, words=subject.words)
    elif (subject.flow and other.adapt and not other.words and subject.flow.stages) or (
        subject.reduction and other.constant == 0 and subject.reduction.operation in ("sum", "count")
    ):
        yield subject.after(other)
    elif (
        (is_null := is_absent(subject))
        and not reader.reach.element(subject.type)
        and other.type != NULL
        and "empty" not in absent
        and subject.code != other.code
        and not (subject.code.isidentifier() and subject.code in other.uses)
        and not subject.code.startswith("new ")
        and not re.search(r"\.(valueOf|parse\w*)\(", subject.code)
    ):
        yield (found := chosen(reader, negated(is_null), subject, other)) and found.assuming("unusual")


def chosen(reader: Reader, condition: Value, then: Value, otherwise: Value) -> Value | None:
    if then.setup or otherwise.setup or then.code == otherwise.code:
        return None

    def as_decimal(type_: Type) -> Value | None:
        sides = [fit(reader, side.bare(), type_) for side in (then, otherwise)] if type_ == DECIMAL else [None, None]
        return sides[0] and sides[1] and chosen(reader, condition.bare(), sides[0], sides[1])

    types = [reader.goal.type] if reader.goal.type.is_known else []
    then, otherwise = (value if held_by(reader.goal.type) else plain(reader, value) for value in (then, otherwise))
    if is_number(then.type) and is_number(otherwise.type) and promote(then.type, otherwise.type).is_known:
        types.append(promote(then.type, otherwise.type))
    for type_ in (*types, then.type, otherwise.type):
        one, other = fit(reader, then, type_), fit(reader, otherwise, type_)
        if one and other and type_ != NULL:
            code = f"{condition.within(OR)} ? {one.within(OR)} : {other.code}"
            found = made(code, type_, condition, one, other, binding=CHOICE, words=then.words or otherwise.words)
            return found._replace(adapt=as_decimal) if is_number(type_) else found
    return None


def conditions_about(reader: Reader, words: Span, *subjects: Value) -> list[Value]:
    """With `it` as the variable that the values beside the condition were made from."""
    used = [value for value in reader.variables if any(value.code in subject.uses for subject in subjects)]
    is_plain = (
        subjects[0].uses and subjects[0].constant is None and (subjects[0].code.isidentifier() or subjects[0].topic)
    )
    if not used and not subjects[0].uses:
        return reader.conditions(words)
    topic = subjects[0] if is_plain else used[0] if len(used) == 1 else None
    return (reader.following(topic._replace(topic=topic)) if topic else reader).conditions(words)


@rule(
    "value",
    f"<then:value> {IF}|for <words> [,|;] {ELSE}|or [,] <otherwise:value>",
    f"<then:value> {IF}|for <words> ,|;|and <otherwise:value> {ELSE}|for_rest|for_everyone_else",
    f"{IF} <words> ,|then|,_then|->|: <then:value> [,|;] {ELSE} <otherwise:value>",
)
def either_value(reader: Reader, then: Value, words: Span, otherwise: Value) -> Readings:
    yield from _either(reader, then, words, otherwise, first=then)


@rule(
    "value",
    f"<otherwise:value> ,|or|,_or|,_but|but|;|,_falling_back_to|falling_back_to|,_else [just] <then:value> {IF}|for"
    " <words>",
    f"<otherwise:value> [,] {UNLESS} <words> ,|then|,_then|,_in_which_case <then:value>",
    f"<otherwise:value> {UNLESS} <words> [,|;] {ELSE} <then:value>",
)
def usual_value(reader: Reader, then: Value, words: Span, otherwise: Value) -> Readings:
    yield from _either(reader, then, words, otherwise, first=otherwise)


def _either(reader: Reader, then: Value, words: Span, otherwise: Value, first: Value) -> Readings:
    """`first` is the one that the hint says first, and that `it` means."""
    subjects = sorted((then, otherwise), key=lambda value: (not value.uses, value is not first))
    is_lookup = (held_by(otherwise.type) and not held_by(then.type)) or otherwise.entry
    is_parse = re.search(r"\.(valueOf|parse\w*)\(", otherwise.code) and says_failure(words)
    if not (is_lookup and (not otherwise.entry or says_absent(reader, words, otherwise))) and not is_parse:
        for condition in conditions_about(reader, words, *subjects):
            yield chosen(reader, condition, then, otherwise)


@rule(
    "step",
    f"<changed:step> [,] [but] {IF} <words>",
    f"<changed:step> [,] unless={UNLESS} <words>",
    f"{IF} <words> [,|then] <changed:step>",
)
def only_sometimes(reader: Reader, subject: Value, changed: Value, words: Span, unless: str = "") -> Readings:
    is_alike = changed.type == subject.type or (is_number(changed.type) and is_number(subject.type))
    if is_alike and (subject.type == STRING or not reader.reach.element(subject.type)) and not held_by(subject.type):
        for condition in conditions_about(reader, words, subject):
            yield chosen(reader, condition, *((subject, changed) if unless else (changed, subject)))
