"""Steps that keep a text's letters: trimming, case, and their order."""

from __future__ import annotations

from itertools import pairwise

from limner.engine.generate.compose.code.comparisons import lower_case
from limner.engine.generate.compose.code.kinds import CHAR
from limner.engine.generate.compose.code.reuse import held
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import is_count
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.pieces import is_text, on_text, textual
from limner.engine.generate.compose.values import CHOICE, Value, made
from limner.engine.java.generics import unbox
from limner.engine.java.types import STRING

_CONVERT = "convert~|make|made|turn~|change~|put|force"
_FIRST = "first_letter|first_char|first_character|initial"
_UPPER = "uppercase~|upper_case|upper_cased|upper|capitalize~|capitalise~"
_LOWER = "lowercase~|lower_case|lower_cased|lower"
_REST = "rest|remainder|others|other_letters|everything_else"


@rule("step", "trim~|strip~ [it] [whitespace|spaces]")
@on_text
def trimmed(reader: Reader, subject: Value) -> Readings:
    yield subject if subject.code.endswith(".trim()") else subject.call("trim()", STRING)


@rule("step", f"[{_CONVERT}] [it] [in|to|into|as] [all] case=upper|lower [case|cased] [it]")
@rule("step", f"[{_CONVERT}] [it] [in|to|into|as] [all] case=uppercase~|lowercase~|caps|capitals [it]")
def cased(reader: Reader, subject: Value, case: str) -> Readings:
    subject = subject.call("name()", STRING) if reader.reach.is_enum(subject.type) else subject
    is_lower = case.startswith("lower")
    if unbox(subject.type) == CHAR:
        yield made(f"Character.to{'Lower' if is_lower else 'Upper'}Case({subject.code})", CHAR, subject)
    elif is_text(subject) and is_lower:
        yield subject if subject.code.endswith("toLowerCase(java.util.Locale.ROOT)") else _lowered(subject)
    elif is_text(subject):
        yield subject.call("toUpperCase(java.util.Locale.ROOT)", STRING)


def _lowered(subject: Value) -> Value:
    return (
        subject.call("toLowerCase(java.util.Locale.ROOT)", STRING)
        if "toLowerCase" in subject.code
        else lower_case(subject)
    )


@rule(
    "step",
    "whole=capitalize~|capitalise~ [it]",
    f"{_UPPER} [only|just] [its] {_FIRST} [only]",
    f"[make|with] [only] {_FIRST} [in|to] {_UPPER}|capital",
    f"down={_LOWER}|decapitalize~|uncapitalize~ [only|just] [its] {_FIRST} [only]",
    f"[make|with] [only] {_FIRST} [in|to] down={_LOWER}",
    f"{_UPPER} [only] {_FIRST} [,] [and] rest={_LOWER} {_REST}",
    f"[make|with] {_FIRST} [in] {_UPPER}|capital [,] [and] {_REST} [in] rest={_LOWER}",
    f"{_UPPER} [only] {_FIRST} [,] [and] [make] {_REST} [in] rest={_LOWER}",
    f"{_UPPER} [only] {_FIRST} [,] [and] leave|leaving|keep|keeping {_REST} [alone|unchanged|untouched|as_is|as_it_is]",
)
@on_text
def capitalised(reader: Reader, subject: Value, down: str = "", rest: str = "", whole: str = "") -> Readings:
    is_phrase, whole = not whole, (subject := held(reader, subject, "text")).code
    tail = f"{whole}.substring(1)" + ".toLowerCase(java.util.Locale.ROOT)" * bool(rest)
    code = f"{whole}.isEmpty() ? {whole} : Character.to{'Lower' if down else 'Upper'}Case({whole}.charAt(0)) + {tail}"
    found = made(code, STRING, subject, binding=CHOICE, words=subject.words)
    yield found.assuming(*("set phrase",) * (bool(rest) + is_phrase))


@rule("step", "reverse~|backwards|in_reverse [it]")
@on_text
def reversed_text(reader: Reader, subject: Value) -> Readings:
    span = reader.reading.tokens.span
    is_order = any(a.startswith("revers") and b.startswith(("order", "alpha")) for a, b in pairwise(span))
    if reader.elements and (is_order or {"each", "every"}.isdisjoint(span)):
        return
    yield made(f"new StringBuilder({subject.code}).reverse().toString()", STRING, subject, words=subject.words)


@rule("step", "repeat~ [it] <count:value> times")
def repeated(reader: Reader, subject: Value, count: Value) -> Readings:
    if (whole := textual(subject)) and is_count(count):
        yield whole.call(f"repeat({count.code})", STRING, count)


@rule(
    "step",
    "repeat~ [it] <count:value> times [,] [and] [separated|joined|join] by|with <between:value> [between|in_between]",
)
def repeated_apart(reader: Reader, subject: Value, count: Value, between: Value) -> Readings:
    if subject.type == between.type == STRING and is_count(count):
        copies = f"java.util.Collections.nCopies({count.code}, {subject.code})"
        yield made(f"String.join({between.code}, {copies})", STRING, subject, count, between).assuming("set phrase")
