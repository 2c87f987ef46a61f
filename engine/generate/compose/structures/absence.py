"""Another value for where a part of a text, an element or a file is not there."""

from __future__ import annotations

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.comparisons import is_empty
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import held_by, is_jdk, is_number
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import IF
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import CHOICE, OR, Value, made, negated
from limner.engine.generate.hint.link import singular
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.generics import box
from limner.engine.java.types import NULL, STRING

_OR = (
    "or|else|otherwise|or_else|default|default_to|defaulting_to|fall_back_to|falling_back_to|return|or_return|use"
    "|or_just"
)
_LACK = word_set("no not none nothing missing absent empty nowhere without too out fewer less never")
_AROUND_LACK = word_set("""
    there is are was it its they do does did has have had any one such found find exist exists present match matches in
    list array string text input file short small few of range bounds enough long contain contains occur occurs appear
    at all element elements item items value values yet index than 2 two bracket brackets separator delimiter dot
""")
_WHOLE = ("whole string", "whole text", "whole thing", "string", "text", "input", "original", "original string", "it")


def _says_lacking(reader: Reader, words: Span, subject: Value) -> bool:
    """The other words are common ones, or the hint has said them before."""
    span = reader.reading.tokens.span
    rest = [word for word in words if word not in _LACK | _AROUND_LACK and word not in subject.uses]
    is_repeated = all(sum(singular(word) == singular(other) for other in span) > 1 for word in rest)
    return is_repeated and sum(word in _LACK for word in words) == 1


def _requirement(reader: Reader, subject: Value, words: Span) -> Value | None:
    """A number that is worked out from one list needs some elements."""
    if subject.requires or not is_number(subject.type) or not ("empty" in words and "orElseThrow" in subject.code):
        return subject.requires
    lists = [value for value in reader.variables if value.code in subject.uses and reader.reach.element(value.type)]
    empty = is_empty(reader, lists[0].bare()) if len(lists) == 1 else None
    return empty and negated(empty)


@rule(
    "step",
    f"{_OR} <other:value>",
    f"[{_OR}] <other:value> {IF}|for <words>",
    f"{IF} <words> [,] [{_OR}] <other:value>",
    "<other:value> otherwise",
)
def where_it_is_not(reader: Reader, subject: Value, other: Value, words: Span = ()) -> Readings:
    there = _requirement(reader, subject, words) if is_jdk(subject.type) and not held_by(subject.type) else None
    if there is None or other.setup or (words and not _says_lacking(reader, words, subject)):
        return
    if other.constant == -1 and subject.words == ("index",):
        yield subject._replace(requires=None).after(other).assuming("set phrase")
        return
    is_optional = held_by(other.type) or held_by(reader.goal.type)
    type_ = reader.goal.type if is_optional else box(subject.type) if other.type == NULL else subject.type
    found = subject
    if subject.binding == CHOICE and subject.code.startswith(f"{there.code} ? "):
        found = subject._replace(code=subject.code.removeprefix(f"{there.code} ? ").rpartition(" : ")[0], binding=OR)
    if (one := fit(reader, found, type_)) and (fallback := fit(reader, other, type_)):
        code = f"{there.within(OR)} ? {one.within(OR)} : {fallback.code}"
        whole = made(code, type_, one, fallback, binding=CHOICE, words=subject.words, requires=None)
        yield whole.assuming("set phrase")


@rule(
    "step", f"[{_OR}|keep|leave] <whole> [unchanged|as_is|itself] {IF} <words>", f"{IF} <words> , [{_OR}|keep] <whole>"
)
def or_the_whole(reader: Reader, subject: Value, whole: Span, words: Span) -> Readings:
    """A cut at a mark does this by itself."""
    said = " ".join(word for word in whole if is_word(word)).replace("entire", "whole")
    is_whole = said in (*_WHOLE, "all of it", "everything", "unchanged") or said.removeprefix("whole ") in subject.uses
    keeps_it = (
        subject.requires and subject.type == STRING and (subject.binding == CHOICE or subject.code.endswith("+ 1)"))
    )
    if keeps_it and is_whole and subject.words != ("extension",) and _says_lacking(reader, words, subject):
        yield subject._replace(requires=None).assuming("set phrase")
