"""Steps on text, and from text to other values and back."""

from __future__ import annotations

import re
from decimal import Decimal

from limner.engine.generate.compose.code.arithmetic import calculated
from limner.engine.generate.compose.code.comparisons import lower_case, text_test
from limner.engine.generate.compose.code.fitting import as_text, plain
from limner.engine.generate.compose.code.kinds import CHAR, DATE, DECIMAL, DOUBLE, LONG, MOMENTS, is_number, is_whole
from limner.engine.generate.compose.expressions.queries import is_count
from limner.engine.generate.compose.expressions.times import is_date_pattern
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import CHOICE, PRIMARY, PRODUCT, SUM, Flow, Value, made, text
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.hint.parse import string_literal, unescape
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box, unbox
from limner.engine.java.types import INT, STRING, Type

_REMOVE = "remove~|strip~|drop~|delete~|without|strip_out|get_rid_of|take_out"
_CHARS = "chars|characters|letters|digits|char|character"
CLASSES = {
    **dict.fromkeys(("digit", "digits", "numbers", "number"), "0-9"),
    **dict.fromkeys(("letter", "letters"), r"\p{L}"),
    **dict.fromkeys(("whitespace", "white space", "whitespaces"), r"\s"),
    **dict.fromkeys(
        ("letters and digits", "letter or digit", "letters or digits", "alphanumeric", "alphanumerics"), r"\p{L}0-9"
    ),
    **dict.fromkeys(
        ("uppercase", "upper case", "capital", "capitals", "uppercase letter", "upper case letter", "capital letter"),
        r"\p{Lu}",
    ),
    **dict.fromkeys(("lowercase", "lower case", "lowercase letter", "lower case letter"), r"\p{Ll}"),
    **dict.fromkeys(("vowel", "vowels"), "aeiouAEIOU"),
    "punctuation": r"\p{Punct}",
}
CLASS = any_of(CLASSES)
_PARSED = {
    "int": INT,
    "integer": INT,
    "long": LONG,
    "double": DOUBLE,
    "decimal": DECIMAL,
    "BigDecimal": DECIMAL,
    "date": DATE,
}
_STRINGS = STRING.with_dims(1)
_BRACKETS = {"parentheses": "()", "parens": "()", "brackets": "[]", "square brackets": "[]", "braces": "{}"}


def _pattern(value: Value) -> str:
    """A regular expression for exactly this text."""
    if isinstance(value.constant, str):
        return string_literal(re.sub(r"[\\.|*+?^$(){}\[\]]", r"\\\g<0>", unescape(value.constant)))
    return f"java.util.regex.Pattern.quote({value.code})"


def _concatenated(*parts: Value) -> Value:
    code = " + ".join(part.within(PRODUCT if place else SUM) for place, part in enumerate(parts))
    return made(code, STRING, *parts, binding=SUM, words=max(parts, key=lambda part: len(part.uses)).words)


@rule("step", "trim~|strip~ [it] [whitespace|spaces]", f"{_REMOVE} surrounding|leading_and_trailing whitespace|spaces")
def trimmed(reader: Reader, subject: Value) -> Readings:
    if subject.type == STRING:
        yield subject.call("trim()", STRING)


@rule("step", "[convert~|make|turn~|change~] [it] [in|to|into|as] [all] case=upper|lower [case|cased] [it]")
@rule("step", "[convert~|make|turn~|change~] [it] [in|to|into|as] [all] case=uppercase~|lowercase~|caps|capitals [it]")
def cased(reader: Reader, subject: Value, case: str) -> Readings:
    subject = subject.call("name()", STRING) if reader.reach.is_enum(subject.type) else subject
    if subject.type == STRING:
        is_lower = case.startswith("lower")
        yield lower_case(subject) if is_lower else subject.call("toUpperCase(java.util.Locale.ROOT)", STRING)


@rule("step", "capitalize~|capitalise~ [it] [first_letter]", "uppercase|upper_case first letter|char|character")
def capitalised(reader: Reader, subject: Value) -> Readings:
    if subject.type == STRING:
        whole = subject.within(PRIMARY)
        code = f"{whole}.isEmpty() ? {whole} : Character.toUpperCase({whole}.charAt(0)) + {whole}.substring(1)"
        yield made(code, STRING, subject, binding=CHOICE, words=subject.words)


@rule("step", "reverse~|backwards [it]")
def reversed_text(reader: Reader, subject: Value) -> Readings:
    if subject.type == STRING:
        yield made(f"new StringBuilder({subject.code}).reverse().toString()", STRING, subject, words=subject.words)


@rule("step", "replace~|swap~ [all|every|each|any] <old:value> with|by|for <new:value>")
@rule(
    "step",
    "turn~|change~|convert~ [all|every] <old:value> into|to <new:value>",
    "[with] <old:value> replaced with|by <new:value>",
)
@rule("step", f"{_REMOVE} [all|every|any] <old:value>", "with <old:value> removed|stripped")
def replaced(reader: Reader, subject: Value, old: Value, new: Value | None = None) -> Readings:
    new = new or text('""')
    if (
        subject.type == old.type == new.type == STRING
        and subject.constant is None
        and subject.code not in (old.code, new.code)
    ):
        yield subject.call(f"replace({old.code}, {new.code})", STRING, old, new)


@rule(
    "value",
    "replace|swap [all|every|each] <old> with|by|for <new> in <subject:value>",
    "replace [all|every] <old> in <subject:value> with|by <new>",
)
@rule("value", "remove|strip|drop|delete [all|every|any] <old> from|in <subject:value>")
def replaced_in(reader: Reader, old: Span, subject: Value, new: Span = ()) -> Readings:
    if subject.type == STRING:
        yield from reader.steps(("replace", *old, "with", *new) if new else ("remove", *old), subject)


@rule(
    "step",
    f"{_REMOVE} [all|every|any] [other=not|anything_but|everything_but|everything_except|everything_that_is_not"
    f"|anything_that_is_not] kind={CLASS} [{_CHARS}]",
)
@rule("step", f"other=keep|keeping|only|just [only|just] kind={CLASS} [{_CHARS}]", f"kind={CLASS} other=only")
@rule(
    "step",
    f"replace~ [all|every|each|any] [run=run_of|runs_of] [other=not] kind={CLASS} [{_CHARS}] with|by <new:value>",
)
@rule(
    "step",
    "replace~|collapse~ [all|every|each|any] run=run_of|runs_of|repeated|multiple|consecutive <old:value>"
    " with|by|to|into <new:value>",
)
def replaced_class(
    reader: Reader,
    subject: Value,
    kind: str = "",
    other: str = "",
    run: str = "",
    old: Value | None = None,
    new: Value | None = None,
) -> Readings:
    new = new or text('""')
    if (
        subject.type == STRING
        and isinstance(new.constant, str)
        and (kind or (old and isinstance(old.constant, str) and len(old.constant) == 1))
    ):
        pattern = string_literal(f"[{'^' * bool(other)}{CLASSES[kind]}]") if kind or not old else _pattern(old)
        replacement = string_literal(re.sub(r"[\\$]", r"\\\g<0>", unescape(new.constant)))
        yield subject.call(f'replaceAll({pattern[:-1]}{"+" * bool(run)}", {replacement})', STRING, new)


@rule(
    "step",
    "collapse~|squeeze~|normalize~|normalise~ [all|runs_of|repeated|multiple] whitespace|spaces"
    " [to_one|into_one|to_single_spaces|to_single_space]",
)
def collapsed(reader: Reader, subject: Value) -> Readings:
    if subject.type == STRING:
        yield subject.call('replaceAll("\\\\s+", " ")', STRING)


@rule(
    "step",
    "split~ [it] on|by|at|with <separator:value>",
    "<separator:value> separated|delimited [parts|values|items|fields|list]",
)
def split(reader: Reader, subject: Value, separator: Value) -> Readings:
    if subject.type == separator.type == STRING and subject.constant is None and subject.code != separator.code:
        yield subject.call(f"split({_pattern(separator)})", _STRINGS, separator, words=("parts",))


@rule("member", "kind=words|word|lines|line|chars|characters|letters")
@rule("step", "split~ [it] into|in kind=words|lines", "split~ [it] on|by|at kind=whitespace")
def pieces(reader: Reader, subject: Value, kind: str) -> Readings:
    if subject.type != STRING or subject.constant is not None or subject.words[-1:] in ((kind,), (kind[:-1],)):
        return
    whole, type_ = subject.within(PRIMARY), STRING
    if kind.startswith("line"):
        code = f"{whole}.lines()"
    elif kind.startswith("w"):
        code, kind = f'java.util.Arrays.stream({whole}.trim().split("\\\\s+")).filter(word -> !word.isEmpty())', "words"
    else:
        code, type_, subject = f"{whole}.chars().mapToObj(code -> (char) code)", CHAR, subject.assuming("unusual")
    found = made(code, Type("java.util.stream.Stream", (box(type_),)), subject, words=(kind,))
    yield found._replace(flow=Flow(found.bare(), code, reader.item(type_, (kind,))))


@rule(
    "step",
    "prefix~|prepend~ [it] [with] <extra:value>",
    "with <extra:value> in_front|prefix|prepended|at_start|at_front",
)
@rule(
    "step",
    "put|add <extra:value> in_front|before_it|as_prefix|prefix|at_start|at_front|to_front",
    "add leading <extra:value>",
)
@rule(
    "step",
    "behind=append~|suffix~|followed_by [it] [with] <extra:value>",
    "with|add <extra:value> behind=appended|suffix|at_end|to_end|after_it",
)
@rule("step", "add|with behind=trailing <extra:value>")
def extended(reader: Reader, subject: Value, extra: Value, behind: str = "") -> Readings:
    if extra.type == STRING and (subject.type == STRING or is_number(subject.type)) and subject.code != extra.code:
        yield _concatenated(subject, extra) if behind else _concatenated(extra, subject)


@rule(
    "step",
    "wrap~|surround~|enclose~|put [it|each] in|with <mark:value>",
    f"[wrap~|surround~|enclose~|put] [it|each] in|with pair={any_of(_BRACKETS)}",
)
def wrapped(reader: Reader, subject: Value, mark: Value | None = None, pair: str = "") -> Readings:
    left, right = (mark, mark) if mark else (text(f'"{sign}"') for sign in _BRACKETS[pair])
    if left.type == STRING and left.constant is not None and not reader.reach.element(subject.type):
        yield _concatenated(left, plain(reader, subject), right.bare())


@rule(
    "step",
    f"{_REMOVE} end=leading|trailing|prefix|suffix <part:value> [if_present|if_there|if_it_is_there|if_its_there"
    "|if_any|if_it_has_one]",
)
@rule(
    "step",
    f"{_REMOVE} <part:value> end=prefix|suffix|from_start|from_end|at_start|at_end|from_front"
    " [if_present|if_there|if_it_is_there|if_its_there|if_any|if_it_has_one]",
)
def without_end(reader: Reader, subject: Value, end: str, part: Value) -> Readings:
    is_back = end in ("trailing", "suffix") or end.endswith("end")
    if test := text_test(reader, subject, "endsWith" if is_back else "startsWith", part):
        whole, length = subject.within(PRIMARY), f"{part.within(PRIMARY)}.length()"
        cut = f"0, {whole}.length() - {length}" if is_back else length
        yield made(
            f"{test.code} ? {whole}.substring({cut}) : {whole}", STRING, test, binding=CHOICE, words=subject.words
        )


@rule(
    "step",
    f"[take|keep|only] end=first|last <count:value> [{_CHARS}]",
    f"end=truncate~|cut|shorten~|limit~ [it] to|at [at_most] <count:value> [{_CHARS}]",
)
def shortened(reader: Reader, subject: Value, end: str, count: Value) -> Readings:
    if subject.type == STRING and is_count(count):
        length = f"{subject.within(PRIMARY)}.length()"
        cut = (
            f"Math.max(0, {length} - {count.within(PRODUCT)})"
            if end == "last"
            else f"0, Math.min({count.code}, {length})"
        )
        yield subject.call(f"substring({cut})", STRING, count)


@rule("step", "first_letter|first_char|first_character|initial")
def initial(reader: Reader, subject: Value) -> Readings:
    if subject.type == STRING:
        wanted = (reader.reach.mapping(reader.goal.type) or (reader.goal.type,))[0]
        yield subject.call("charAt(0)", CHAR) if unbox(wanted) == CHAR else subject.call("substring(0, 1)", STRING)


@rule(
    "step",
    "[take|keep|get] [everything|part|text|bit|substring|what_comes|whatever_is] side=after|before|up_to"
    " [which=first|last|final] <mark:value>",
)
def beside(reader: Reader, subject: Value, side: str, which: str, mark: Value) -> Readings:
    if subject.type != STRING or mark.type != STRING or not isinstance(mark.constant, str):
        return
    whole = subject.within(PRIMARY)
    place = f"{whole}.{'indexOf' if which in ('', 'first') else 'lastIndexOf'}({mark.code})"
    if side == "after" and len(mark.constant) == 1:
        yield subject.call(f"substring({place} + 1)", STRING, mark)
    else:
        cut = f"{place} + {mark.code}.length()" if side == "after" else f"0, {place}"
        code = f"{whole}.contains({mark.code}) ? {whole}.substring({cut}) : {whole}"
        yield made(code, STRING, subject, mark, binding=CHOICE, words=subject.words)


@rule(
    "step",
    "[zero=zero] [side=left|right] pad~ [it] [left=with_zeros|with_leading_zeros] [to] [width] <width:value>"
    " [digits|chars|characters|wide] [after=with_zeros|with_leading_zeros|with_spaces]",
)
def padded(reader: Reader, subject: Value, zero: str, side: str, left: str, width: Value, after: str) -> Readings:
    has_zeros = "zero" in zero + left + after
    if isinstance(width.constant, Decimal) and (is_whole(subject.type) if has_zeros else bool(side)):
        form = f"%0{width.code}d" if has_zeros else f"%{'-' * (side == 'right')}{width.code}s"
        yield made(f'String.format("{form}", {subject.code})', STRING, subject, width, words=subject.words)


@rule("step", "format~ [it] with|to <places:value> decimals|decimal_places|decimal|places")
@rule("step", "[as_text|as_string] with|to <places:value> decimals|decimal_places|decimal")
def with_decimals(reader: Reader, subject: Value, places: Value) -> Readings:
    if is_number(subject.type) and not is_whole(subject.type) and isinstance(places.constant, Decimal):
        yield made(f'String.format(java.util.Locale.ROOT, "%.{places.code}f", {subject.code})', STRING, subject, places)


@rule("step", "[convert~|turn~] [it] as|to|into string|text|strings")
def to_text(reader: Reader, subject: Value) -> Readings:
    if not reader.reach.element(subject.type) and subject.type != STRING:
        yield as_text(plain(reader, subject))


@rule("step", "repeat~ [it] <count:value> times")
def repeated(reader: Reader, subject: Value, count: Value) -> Readings:
    if subject.type == STRING and is_count(count):
        yield subject.call(f"repeat({count.code})", STRING, count)


@rule("step", "parse~ [it|them|each] [as|to|into] <kind?>", "[convert~|turn~|read] [it|them|each] as|to|into <kind>")
def parsed(reader: Reader, subject: Value, kind: Span) -> Readings:
    if subject.type != STRING or subject.constant is not None:
        return
    goal = reader.goal.type.args[0] if reader.goal.type.args else reader.goal.type.with_dims(0)
    pattern = next((value for value in reader.values(kind) if is_date_pattern(value)), None)
    word = kind[0].removesuffix("s") if len(kind) == 1 else ""
    enums = [
        type_
        for type_ in reader.reach.types
        if reader.reach.is_enum(type_) and reader.link(kind, words_in(type_.simple_name)) is not None
    ]
    if pattern:
        type_ = goal if goal in MOMENTS else DATE
        yield made(
            f"{type_}.parse({subject.code}, java.time.format.DateTimeFormatter.ofPattern({pattern.code}))",
            type_,
            subject,
            pattern,
        )
    elif not kind or word in ("number", "enum") or word in _PARSED or enums:
        type_ = _PARSED.get(word) or (enums[0] if enums else goal if goal.is_known else INT)
        yield parse_as(reader, subject, type_)


def parse_as(reader: Reader, subject: Value, type_: Type) -> Value | None:
    kind = unbox(type_)
    if kind in (INT, LONG, DOUBLE):
        return made(
            f"{box(kind).simple_name}.parse{kind.name.title()}({subject.code})", kind, subject, words=subject.words
        )
    how = f"new {kind}" if kind == DECIMAL else f"{kind}.parse" if kind in MOMENTS else f"{kind}.valueOf"
    is_known = kind in (DECIMAL, *MOMENTS) or reader.reach.is_enum(kind)
    return made(f"{how}({subject.code})", kind, subject, words=subject.words) if is_known else None


@rule(
    "value",
    "<left:value> and|,|then <right:value> [,] separated_by|joined_by|joined_with|with <between:value>"
    " [between|in_between]",
)
@rule("value", "<left:value> ,|then|and <between:value> ,|then|and <right:value>")
def side_by_side(reader: Reader, left: Value, between: Value, right: Value) -> Readings:
    if isinstance(between.constant, str) and between.type == STRING and calculated(reader, left, "+", between):
        yield _concatenated(left, between, right) if not right.flow and not reader.reach.is_entity(right.type) else None
