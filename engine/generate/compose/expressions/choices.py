"""A value or another: defaults for what is absent or fails, and values that depend on a condition."""

from __future__ import annotations

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.comparisons import is_absent
from limner.engine.generate.compose.code.fitting import fit, plain
from limner.engine.generate.compose.code.flows import flow_in
from limner.engine.generate.compose.code.kinds import held_by, is_number
from limner.engine.generate.compose.code.reductions import first
from limner.engine.generate.compose.expressions.names import names
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import ELSE, IF, UNLESS
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import CHOICE, OR, Value, block, made, negated
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box, promote
from limner.engine.java.types import NULL, STRING

_NOTHING = word_set("no not none nothing missing absent empty unknown null without nobody unset never")
_AROUND_NOTHING = word_set("""
    there is are was were it its they them we do does did can be have has had any one such found find exist exists
    present match matches matching available set given result results list array collection in known entry at all got
    yet configured listed defined left input stored mapped key value , of map qualifies qualify
""")
_FAILS = word_set(
    "fails fail failure error errors exception invalid throws unparseable unparsable malformed garbage bad"
)
_FAILS_IF_NOT = word_set("number valid parse parseable numeric integer int parsed date")
_AROUND_FAILURE = word_set("it its is that this parsing input on can be one does any text string value not ,")
_DEFAULT = (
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
    is_named = not rest or any(names(reader, rest, source) is not None for source in sources)
    return is_named and sum(word in _NOTHING for word in words) == 1


def says_failure(words: Span) -> bool:
    is_negated = "not" in words and not _FAILS_IF_NOT.isdisjoint(words)
    return (is_negated or not _FAILS.isdisjoint(words)) and (_FAILS | _FAILS_IF_NOT | _AROUND_FAILURE).issuperset(words)


def as_one(subject: Value) -> Value:
    """A search, where its first match is meant."""
    is_search = subject.flow and any(stage.operation == "filter" for stage in flow_in(subject).stages)
    return first(subject).assuming("slightly unusual") if is_search else subject


@rule(
    "step",
    f"{_DEFAULT} <other:value>",
    f"[{_DEFAULT}] <other:value> {_WHEN} <absent>",
    f"{IF} <absent> [,] {_DEFAULT} <other:value>",
)
@rule("step", "<other:value> otherwise|by_default|as_default|as_fallback", "with <other:value> as default|fallback")
def by_default(reader: Reader, subject: Value, other: Value, absent: Span = ()) -> Readings:
    if absent and not says_absent(reader, absent, subject):
        return
    subject = as_one(subject)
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
    elif subject.reduction and other.constant == 0 and subject.reduction.operation in ("sum", "count"):
        yield subject.after(other)
    elif (
        (is_null := is_absent(subject))
        and not reader.reach.element(subject.type)
        and other.type != NULL
        and "empty" not in absent
        and subject.code != other.code
    ):
        yield (found := chosen(reader, negated(is_null), subject, other)) and found.assuming("unusual")


@rule("step", f"[{_DEFAULT}] <other:value> {_WHEN} <failure>", f"{IF}|on <failure> [,] [{_DEFAULT}] <other:value>")
def on_failure(reader: Reader, subject: Value, other: Value, failure: Span) -> Readings:
    if not says_failure(failure) or "(" not in subject.code:
        return
    type_ = reader.goal.type if held_by(reader.goal.type) else box(subject.type) if other.type == NULL else subject.type
    tried, fallback = fit(reader, subject, type_), fit(reader, other, type_)
    if tried and fallback:
        name, error = (
            reader.unused_name("parsed" if "parse" in subject.code else "result", "outcome"),
            reader.unused_name("e", "error"),
        )
        attempt = block("try", "\n".join((*tried.setup, f"{name} = {tried.code};")))
        handler = block(f" catch ({_thrown_by(subject)} {error})", f"{name} = {fallback.code};")
        yield made(name, type_, tried, fallback, words=subject.words)._replace(
            setup=(f"{type_} {name};", attempt + handler)
        )


def _thrown_by(value: Value) -> str:
    if value.type.name.startswith("java.time.") and ".parse(" in value.code:
        return "java.time.format.DateTimeParseException"
    if is_number(value.type) and (".parse" in value.code or value.code.startswith("new ")):
        return "NumberFormatException"
    if "java.nio.file.Files." in value.code:
        return "java.io.IOException"
    return "IllegalArgumentException" if ".valueOf(" in value.code else "RuntimeException"


def chosen(reader: Reader, condition: Value, then: Value, otherwise: Value) -> Value | None:
    if then.setup or otherwise.setup or then.code == otherwise.code:
        return None
    types = [reader.goal.type] if reader.goal.type.is_known else []
    then, otherwise = (value if held_by(reader.goal.type) else plain(reader, value) for value in (then, otherwise))
    if is_number(then.type) and is_number(otherwise.type) and promote(then.type, otherwise.type).is_known:
        types.append(promote(then.type, otherwise.type))
    for type_ in (*types, then.type, otherwise.type):
        one, other = fit(reader, then, type_), fit(reader, otherwise, type_)
        if one and other and type_ != NULL:
            code = f"{condition.within(OR)} ? {one.within(OR)} : {other.code}"
            return made(code, type_, condition, one, other, binding=CHOICE, words=then.words or otherwise.words)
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
)
@rule("value", f"{IF} <words> ,|then|,_then|->|: <then:value> [,|;] {ELSE} <otherwise:value>")
@rule(
    "value",
    f"<otherwise:value> ,|or|,_or|,_but|but|; [just] <then:value> {IF}|for <words>",
    f"<otherwise:value> [,] {UNLESS} <words> ,|then|,_then|,_in_which_case <then:value>",
)
@rule("value", f"<otherwise:value> {UNLESS} <words> [,|;] {ELSE} <then:value>")
def either_value(reader: Reader, then: Value, words: Span, otherwise: Value) -> Readings:
    subjects = sorted((then, otherwise), key=lambda value: not value.uses)
    if (not held_by(otherwise.type) or held_by(then.type)) and not (
        otherwise.entry and says_absent(reader, words, otherwise)
    ):
        yield from (
            chosen(reader, condition, then, otherwise) for condition in conditions_about(reader, words, *subjects)
        )


@rule("value", f"<then:value> {IF}|for <words> ,|; <otherwise:value>")
def first_of_several(reader: Reader, then: Value, words: Span, otherwise: Value) -> Readings:
    if otherwise.binding == CHOICE:
        yield from either_value(reader, then, words, otherwise)


@rule("value", "<words> ->|gets|get|is|:|= <then:value> ,|; <rest>")
def by_case(reader: Reader, words: Span, then: Value, rest: Span) -> Readings:
    """`gold gets 15, silver 5, everyone else 0`."""
    if then.constant is not None:
        for otherwise in _other_cases(reader, rest):
            yield from (chosen(reader, condition, then, otherwise) for condition in reader.conditions(words))


def _other_cases(reader: Reader, words: Span) -> list[Value]:
    words = tuple(word for word in words if word not in ("->", "gets", "get", ":", "="))
    if (
        len(words) > 1
        and {"else", "otherwise", "others", "rest", "default"}.intersection(words[:-1])
        and "," not in words
    ):
        return reader.values(words[-1:]) if len(words) <= 3 else []
    end = words.index(",") if "," in words else 0
    cases = (by_case(reader, words[: end - 1], then, words[end + 1 :]) for then in reader.values(words[end - 1 : end]))
    return [value for found in cases for value in found if value] if end > 1 else []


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
