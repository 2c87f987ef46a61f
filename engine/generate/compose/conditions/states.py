"""What a value is: a flag, an enum constant, null, empty, positive, and what a text looks like."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from limner.engine.english.identifiers import word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.code.comparisons import (
    compared,
    holds,
    is_absent,
    is_blank,
    is_empty,
    is_lacking,
    text_test,
)
from limner.engine.generate.compose.code.fitting import number
from limner.engine.generate.compose.code.flows import as_flow, flow_in, stream_code
from limner.engine.generate.compose.code.kinds import (
    DOUBLE,
    ENTRY,
    MOMENTS,
    held_by,
    is_boolean,
    is_jdk,
    is_number,
    is_path_text,
    is_whole,
)
from limner.engine.generate.compose.code.reductions import size_of
from limner.engine.generate.compose.expressions.names import names_type, parts_of
from limner.engine.generate.compose.expressions.times import DEADLINES
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import PRODUCT, Value, both, either, made, negated, relation
from limner.engine.generate.hint.link import by_spelling, is_plural, kinship, said_in, singular
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import unbox
from limner.engine.java.types import BOOLEAN, STRING

ZERO = number(Decimal(0))
_PLANNED = word_set("start starts begin begins end ends departure arrival")
_LATER = word_set("""
    delivered shipped returned closed ended finished completed cancelled canceled resolved approved
""")
_OF_AN_EVENT = word_set("at on date time by to")
_DAY = "java.time.DayOfWeek"


def states(reader: Reader, subject: Value, words: Span) -> Iterator[tuple[Value, Value]]:
    """Each flag or enum property that the words speak of, with the value that they give it."""
    said = said_in(words)
    if not said or len(said) > 3 or subject.type == STRING or (len(words) > 1 and words[0] in ("at", "by", "to", "of")):
        return
    contraries = (
        (*said[:at], word, *said[at + 1 :]) for at in range(len(said)) for word in thesaurus().opposites(said[at])
    )
    readings = [(said, True), *((name, False) for name in contraries)]
    own = [
        (subject, ()),
        *(
            (part, ())
            for part in parts_of(reader, subject)
            if reader.reach.is_entity(subject.type) or is_boolean(part.type)
        ),
    ]
    nested = [near for near, _ in own[1:] if reader.reach.is_entity(near.type) or reader.reach.is_enum(near.type)]
    inner = [(far, ("hop",)) for near in nested if not is_jdk(near.type) for far in parts_of(reader, near)]
    for holder, hop in (
        each for each in (*own, *inner) if is_boolean(each[0].type) or reader.reach.is_enum(each[0].type)
    ):
        for name, is_so in readings:
            contrary = () if is_so else ("opposite",)
            is_flag = is_boolean(holder.type) and holder is not subject
            if is_flag and (assumed := reader.reading.linker.link(name, holder.words)) is not None:
                if "part of a name" in assumed and is_jdk(subject.type):
                    continue  # a year is not a leap year
                yield holder.assuming(*assumed, *hop, *contrary), Value(str(is_so).lower(), BOOLEAN)
            for constant in reader.reach.constants_of(holder.type):
                if (assumed := by_spelling(name, constant.words)) is not None:
                    yield holder.assuming(*assumed, *hop, *contrary), constant._replace(jumps=not is_so)


@rule("test", "[in|marked|marked_as|flagged|flagged_as|on] <words> [status|state]")
def in_state(reader: Reader, subject: Value, words: Span) -> Readings:
    for holder, value in states(reader, subject, words):
        found = compared(reader, holder, "==", value)
        found = found and found.assuming(*("noun",) * is_plural(words[-1]))
        found = (found and holder.topic and minding_null(reader, holder.topic, found)) or found
        yield found and (negated(found).assuming("slightly unusual") if value.jumps else found)
    for part in parts_of(reader, subject) if said_in(words) and reader.reach.is_entity(subject.type) else ():
        for constant in reader.reach.constants_of(reader.reach.element(part.type) or STRING):
            if (assumed := by_spelling(said_in(words), constant.words)) is not None:
                yield holds(reader, part.assuming(*assumed, "slightly unusual"), constant)


def minding_null(reader: Reader, value: Value, test: Value) -> Value:
    """With a check first, if the hint warns that the value may be null, or it dates what may be yet to come."""
    is_meant = reader.reading.nullable and reader.link(reader.reading.nullable, value.words) is not None
    is_meant = is_meant or bool(reader.elements and value.type in MOMENTS and _LATER.intersection(value.words[:1]))
    is_null = is_absent(value.bare()) if is_meant and "null" not in test.code else None
    return both(negated(is_null), test) if is_null else test


@rule("test", "<words>")
def has_happened(reader: Reader, subject: Value, words: Span) -> Readings:
    """`insured` has an insurance, and `unshipped` no date of shipping."""
    if len(words) > 1 or not words[0].endswith(("ed", "paid", "sent")) or not reader.reach.is_entity(subject.type):
        return
    for word, is_so in ((words[0], True), *((other, False) for other in thesaurus().opposites(words[0]))):
        for part in parts_of(reader, subject):
            is_mark = part.type in MOMENTS or held_by(part.type) or reader.reach.is_entity(part.type)
            is_named = kinship(word, part.words[0]) in (0, 1, 2) and _OF_AN_EVENT.issuperset(part.words[1:])
            if not (is_mark and is_named and DEADLINES.isdisjoint(part.words)):
                continue
            # A start or an end is set in advance.
            is_planned = part.type in MOMENTS and part.words[0] in _PLANNED
            now = reader.now(part.type) if is_planned else None
            if is_ahead := compared(reader, part, ">", now) if now else is_absent(part):
                yield (negated(is_ahead) if is_so else is_ahead).assuming("property")


@rule("test", "NaN|nan|not_number")
def not_a_number(reader: Reader, subject: Value) -> Readings:
    if unbox(subject.type) == DOUBLE:
        yield made(f"Double.isNaN({subject.code})", BOOLEAN, subject)


@rule("test", "word=null|missing|absent|unset|unknown|not_found|none|not_there|nonexistent")
def absent(reader: Reader, subject: Value, word: str) -> Readings:
    if word == "null" or not (subject.type.simple_name in ("Path", "File") or (word == "none" and subject.origin)):
        yield is_empty(reader, subject) if subject.flow else is_absent(subject)


@rule("test", "word=present|set|exists|exist|found|defined|known|there|given|provided|supplied|filled_in")
def present(reader: Reader, subject: Value, word: str) -> Readings:
    if word in ("given", "provided", "supplied") and (subject.topic or reader.elements):
        return
    if word.startswith("exist") and is_path_text(subject):
        return
    if not subject.origin or word in ("present", "set"):
        yield from (value and negated(value) for value in absent(reader, subject, ""))


@rule("test", "empty [string|list]")
def empty(reader: Reader, subject: Value) -> Readings:
    yield is_empty(reader, subject)


@rule("test", "blank|whitespace_only|only_whitespace")
def blank(reader: Reader, subject: Value) -> Readings:
    yield is_blank(reader, subject)


@rule("test", "word=positive|negative|nonzero|nonnegative")
def signed(reader: Reader, subject: Value, word: str) -> Readings:
    operator = {"positive": ">", "nonzero": "=="}.get(word, "<")
    if is_number(subject.type) and (found := compared(reader, subject, operator, ZERO)):
        yield negated(found) if word.startswith("non") else found


@rule("test", "word=even|odd", "word=divisible|multiple by|of <divisor:value>")
def divisible(reader: Reader, subject: Value, word: str, divisor: Value | None = None) -> Readings:
    divisor = divisor or number(Decimal(2))
    if is_whole(subject.type) and is_whole(divisor.type):
        remainder = f"{subject.within(PRODUCT)} % {divisor.within(PRODUCT - 1)}"
        yield relation(remainder, "!=" if word == "odd" else "==", "0", subject, divisor)


@rule("test", "[falls|fall] [on|at|in] word=weekend|weekends|weekday|weekdays|working_day|business_day")
def on_weekend(reader: Reader, subject: Value, word: str) -> Readings:
    for day in reader.members(("dayOfWeek",), subject):
        found = either(*(relation(day.code, "==", f"{_DAY}.{name}", day) for name in ("SATURDAY", "SUNDAY")))
        yield found if word.startswith("weekend") else negated(found)


@rule(
    "test",
    "verb=start~|begin|begins|beginning|end~ with|in <part:value>",
    "has|with verb=prefix|suffix|extension <part:value>",
)
@rule("test", "[has|with] <part:value> verb=prefix|suffix|extension|prefixed", "verb=prefixed with|by <part:value>")
def at_an_end(reader: Reader, subject: Value, verb: str, part: Value) -> Readings:
    yield text_test(reader, subject, "endsWith" if verb.startswith(("end", "suffix", "ext")) else "startsWith", part)


@rule(
    "test",
    "contain~|include~|mention~|has|have|having|with|hold~ <part:value> [in_it|in_them|somewhere]",
    "<part:value> inside=in|among",
)
def containing(reader: Reader, subject: Value, part: Value, inside: str = "") -> Readings:
    is_all_of_a_kind = "lookup" in part.assumed and reader.reach.element(part.type)
    if not part.flow and not subject.uses & part.uses and not is_all_of_a_kind:
        yield holds(reader, subject, part.assuming(*("unusual",) * bool(inside)))


@rule("test", "[contained|listed|found|present|appear~|occur~] in|among|one_of|part_of|inside|on <whole:value>")
def among(reader: Reader, subject: Value, whole: Value) -> Readings:
    yield holds(reader, whole, subject) if subject.code not in whole.uses else None


@rule("test", "<words>")
def listed_so(reader: Reader, subject: Value, words: Span) -> Readings:
    """A day `is a holiday` if it is among the `holidays`, and an email `is blocked` if among the `blockedEmails`."""
    for many in reader.variables if len(words) == 1 and not reader.reach.has_elements(subject.type) else ():
        is_noun = len(many.words) == 1 and singular(many.words[0]) == words[0] != many.words[0]
        is_marked = many.words[:1] == words and words[0].endswith("ed") and len(many.words) <= 2
        if (
            ((is_noun and is_jdk(subject.type)) or is_marked)
            and reader.reach.element(many.type)
            and many.code != subject.origin
        ):
            is_whole_thing = reader.reach.element(many.type) == subject.type or not reader.reach.is_entity(subject.type)
            keys = [subject] if is_whole_thing else reader.members(tuple(map(singular, many.words[1:])), subject)[:1]
            yield from ((test := holds(reader, many, key)) and test.assuming("property") for key in keys)


@rule("test", "has|have|with [none=no] [any] <noun> in|on its|their|his|her <words>")
def holding_some(reader: Reader, subject: Value, none: str, noun: Span, words: Span) -> Readings:
    for part in reader.members(words, subject):
        element = reader.reach.element(part.type)
        if element and names_type(reader, noun, element) is not None and (lacking := is_empty(reader, part)):
            yield lacking if none else negated(lacking)


@rule("test", "missing|absent from|in <whole:value>")
def missing_from(reader: Reader, subject: Value, whole: Value) -> Readings:
    yield from (test and negated(test) for test in among(reader, subject, whole))


@rule("test", "match~ [regex|pattern] <pattern:value>")
def matches(reader: Reader, subject: Value, pattern: Value) -> Readings:
    is_regex = pattern.constant is not None or not {"regex", "pattern"}.isdisjoint(pattern.words)
    if subject.type == STRING == pattern.type and is_regex:
        yield subject.call(f"matches({pattern.code})", BOOLEAN, pattern)
    elif subject.type == STRING and pattern.type.simple_name == "Pattern":
        yield pattern.call(f"matcher({subject.code}).matches()", BOOLEAN, subject)


@rule("test", "has|have|contains|contain|with [none=no] [any] duplicates|dupes", "[all] none=unique|distinct|different")
def has_duplicates(reader: Reader, subject: Value, none: str) -> Readings:
    if (flow := as_flow(reader, subject)) and (size := size_of(reader, flow)):
        yield relation(f"{stream_code(flow_in(flow))}.distinct().count()", "==" if none else "<", size.code, size)


@rule(
    "test",
    "has|have|having|with|got|contain~|own~|use~|carry~|hold~|had [any|some|at_least_one|one_or_more] <words>"
    " [set|left|on_file]",
)
@rule(
    "test",
    "[has|have|having|with|got|contain~|use~] none=no|without|lacking|lacks|missing|out_of|zero|free_of [any]"
    " <words> [set|left|at_all|on_file]",
)
@rule("test", "amount=in|owe~ [any] <words>")
def having(reader: Reader, subject: Value, words: Span, none: str = "", amount: str = "") -> Readings:
    for part in owned(reader, subject, words):
        lacking = is_empty(reader, part) if part.flow else is_lacking(reader, part)
        if any(said_in(words[-1:]) == value.words and value.type == part.type for value in reader.reach.variables):
            part = part.assuming("far-fetched")
        if part.type in MOMENTS and part.words[0] in _PLANNED and words[-1].endswith(("ed", "un")):
            continue
        if (
            none
            and part.flow
            and reader.reach.element(subject.type)
            and part.flow.stages[-1:]
            and not is_plural(words[-1])
        ):
            continue  # each of several may lack it
        if amount and not reader.reach.is_entity(subject.type):
            continue
        if none == "out of" and not is_number(part.type):
            continue
        if lacking and (is_number(part.type) or not amount) and not (reader.reach.is_enum(part.type) and part.assumed):
            yield (lacking if none else negated(lacking)).assuming("slightly unusual")


def owned(reader: Reader, subject: Value, words: Span) -> list[Value]:
    """A property of the subject, or a value that is worked out from its properties."""
    found = reader.members(words, subject)
    for at in range(1, min(3, len(words))) if reader.reach.is_entity(subject.type) else ():
        many = (value for value in reader.members(words[at:], subject) if reader.reach.element(value.type))
        found = found + [some for value in many for some in reader.steps(words[:at], value) if some.flow]
    if (
        len(words) < 2
        or not (reader.reach.is_entity(subject.type) or held_by(subject.type))
        or subject.type.name == ENTRY
    ):
        return found
    if not subject.code.isidentifier() or not any(
        reader.reach.element(part.type) for part in parts_of(reader, subject)
    ):
        return found
    return found + [
        value
        for value in reader.on(subject).values(words)
        if value.code.startswith(f"{subject.code}.") and (value.flow or value.reduction)
    ]


@rule("test", "sold_out")
def sold_out(reader: Reader, subject: Value) -> Readings:
    yield from (test and test.assuming("default") for test in having(reader, subject, ("stock",), "out of"))
