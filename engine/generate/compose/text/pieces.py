"""What a hint looks for in a text: `dashes and spaces`, `the last comma`, `anything that is not a digit`.

A piece's `code` is a regular expression in Java, and its `constant` the same as it is matched, if that is known.
`amount` is the exact text, for a piece that is one, and `unit` says which occurrences are meant.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import wraps

from limner.engine.generate.compose.code.fitting import as_text
from limner.engine.generate.compose.code.kinds import CHAR
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.phrases import PRONOUNS
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made
from limner.engine.generate.hint.link import is_plural
from limner.engine.generate.hint.parse import string_literal, unescape
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import unbox
from limner.engine.java.types import STRING, Type

PATTERN = Type("java.util.regex.Pattern")
MANY = ("many",)
CHARS = "chars|characters|char|character"
_CLASSES = {
    name.replace("_", " "): members
    for members, names in {
        "0-9": "digit digits numbers number numeric",
        r"\p{L}": "letter letters alphabetic alpha",
        r"\s": "whitespace white_space whitespaces",
        r"\p{L}0-9": "alphanumeric alphanumerics",
        r"^\p{L}0-9\s": "special",
        r"\p{Lu}": "uppercase upper_case capital capitals uppercase_letter upper_case_letter capital_letter"
        " uppercase_letters upper_case_letters capital_letters",
        r"\p{Ll}": "lowercase lower_case lowercase_letter lower_case_letter lowercase_letters lower_case_letters",
        "aeiouAEIOU": "vowel vowels",
        "b-df-hj-np-tv-zB-DF-HJ-NP-TV-Z": "consonant consonants",
        "0-9a-fA-F": "hex_digit hex_digits",
        r"\p{Punct}": "punctuation punctuation_marks",
        r"\p{ASCII}": "ascii",
        r"\p{Cntrl}": "control",
        r"\r\n": "line_breaks",
        r"()": "parentheses parens",
        r"\[\]": "brackets square_brackets",
        "{}": "braces curly_braces",
    }.items()
    for name in names.split()
}
_ONE_CHARACTER = re.compile(r"\[(\^?)((?:\\.|[^\]])+)\]")
_LOOKS_LIKE_REGEX = re.compile(r"\\[dwsDWSb]|\[.+\][+*{]|\.[*+]")
_ENDS = {"prefix": "leading", "suffix": "trailing", "start": "leading", "front": "leading", "beginning": "leading"}
_ENDS |= {"left": "leading", "end": "trailing", "right": "trailing", "extension": "trailing", "final": "last"}
_ENDS |= dict.fromkeys(("ends", "sides", "surrounding", "enclosing", "outer", "it"), "around")


def on_text(build: Callable[..., Readings]) -> Callable[..., Readings]:
    """For a step or a test that needs a text. What the hint itself quotes is never worked on."""

    @wraps(build)
    def checked(reader: Reader, subject: Value, **matched: object) -> Readings:
        pieces = [part for part in matched.values() if isinstance(part, Value) and part.type == PATTERN]
        is_other = all(subject.code not in piece.uses for piece in pieces)
        return build(reader, subject, **matched) if is_text(subject) and is_other else ()

    return checked


def is_text(value: Value) -> bool:
    return value.type == STRING and value.constant is None


def textual(value: Value) -> Value | None:
    """A text or a character, as a text."""
    return as_text(value) if value.type == STRING or unbox(value.type) == CHAR else None


def matching(regex: str, *parts: Value, **fields: object) -> Value:
    code = string_literal(re.sub(r"(?<!\\)\[(\\s|\\p\{\w+\}|[\w ,;:/#@=&'\"])\]", r"\1", regex))
    return made(code, PATTERN, *parts, constant=regex, **fields)


def around(piece: Value, before: str, after: str) -> str:
    """The code of a longer regular expression."""
    if isinstance(piece.constant, str):
        regex = piece.constant
        is_whole = _ONE_CHARACTER.fullmatch(regex) or not after.startswith(("+", "*", "{"))
        return matching(f"{before}{regex if is_whole else f'(?:{regex})'}{after}").code
    return f"{string_literal(before + '(?:')} + {piece.code} + {string_literal(')' + after)}"


def is_one_character(piece: Value) -> bool:
    return isinstance(piece.constant, str) and bool(_ONE_CHARACTER.fullmatch(piece.constant))


def opposite(piece: Value) -> Value | None:
    found = _ONE_CHARACTER.fullmatch(piece.constant) if isinstance(piece.constant, str) and not piece.unit else None
    return matching(f"[{'^' * (not found[1])}{found[2]}]", piece, words=MANY) if found else None


def exactly(value: Value, words: tuple[str, ...] = ()) -> Value:
    if not isinstance(value.constant, str):
        return made(f"{PATTERN}.quote({value.code})", PATTERN, value, amount=value.bare())
    content = unescape(value.constant)
    if len(content) == 1:
        regex = "[" + re.sub(r"[\\\[\]^&-]", r"\\\g<0>", content) + "]"
    else:
        regex = re.sub(r"[\\.|*+?^$(){}\[\]]", r"\\\g<0>", content)
    found = matching(regex, value, amount=value.bare(), words=words)
    return found._replace(code=string_literal(re.sub(r"[\\.|*+?^$(){}\[\]]", r"\\\g<0>", content)))


@rule("piece", f"kind={any_of(_CLASSES)} [noun={CHARS}]")
def of_a_class(reader: Reader, kind: str, noun: str) -> Readings:
    if noun or kind not in ("special", "control"):
        is_many = is_plural(noun or kind) or kind in ("whitespace", "white space", "punctuation")
        yield matching(f"[{_CLASSES[kind]}]", words=MANY * is_many)


@rule("piece", "[substring|character|char|letter|word|text|string] <words>")
def of_a_value(reader: Reader, words: Span) -> Readings:
    for value in reader.values(words) if len(words) <= 3 else ():
        is_name = value.code.isidentifier() and not {"subject", "by its type", "meaning"}.intersection(value.assumed)
        is_called_regex = not {"regex", "pattern", "regexp"}.isdisjoint(value.words)
        is_name = is_name and words[-1] not in PRONOUNS
        if value.type == PATTERN and is_name:
            yield value.call("pattern()", PATTERN, words=MANY)
        elif not (is_name or value.constant) or not (found := textual(value)):
            continue
        elif is_called_regex or _LOOKS_LIKE_REGEX.search(str(value.constant)):
            yield from as_regex(reader, value)
        else:
            yield exactly(found, MANY * (words[-1][0] != '"' and is_plural(words[-1])))


@rule(
    "piece",
    "[match|matches] [of] regex|regexp|pattern|regular_expression <regex:value>",
    "match|matches of <regex:value>",
)
def as_regex(reader: Reader, regex: Value) -> Readings:
    if regex.type == STRING:
        yield made(regex.code, PATTERN, regex, words=MANY)


@rule("piece", "all|all_of|every|each|any <piece:piece>", "occurrence|occurrences|instance|instances of <piece:piece>")
def all_of(reader: Reader, piece: Value) -> Readings:
    yield piece._replace(words=MANY) if piece.unit or piece.amount else piece


@rule(
    "piece",
    "[only|just] which=first|last|final|leading|trailing|surrounding|enclosing|outer|prefix|suffix|extension"
    " <piece:piece> [only]",
    "<piece:piece> [at|from|on|off] which=prefix|suffix|extension|start|front|beginning|end|left|right|both_ends"
    "|both_sides|around_it [only]",
    "which=leading_and_trailing|leading_or_trailing|leading_/_trailing <piece:piece>",
)
def at_a_place(reader: Reader, which: str, piece: Value) -> Readings:
    last = which.split()[-1]
    unit = "around" if which.startswith("leading ") else _ENDS.get(last, last)
    if not piece.unit:
        yield piece._replace(unit=unit, words=piece.words * (unit not in ("first", "last")))


@rule(
    "piece",
    "run_of|runs_of|sequence_of|sequences_of|repeated|multiple|consecutive|one_or_more|duplicate|extra|group_of"
    "|groups_of <piece:piece>",
    "<piece:piece> run|runs|sequence|sequences",
)
def run_of(reader: Reader, piece: Value) -> Readings:
    if is_one_character(piece) and not piece.unit:
        yield matching(f"{piece.constant}+", piece, words=MANY)


@rule(
    "piece",
    "not <piece:piece>",
    f"anything|everything|whatever|all|{CHARS} [that|which] [is|are] not|but|except|except_for|other_than|besides"
    " <piece:piece>",
)
def other_than(reader: Reader, piece: Value) -> Readings:
    found = opposite(piece)
    # `not a letter or digit` denies both.
    yield found and found.assuming(*("set phrase",) * (piece.words == ("either",)))


@rule("piece", "<one:piece> and|or|,|,_and|,_or|nor <other:piece>")
def either(reader: Reader, one: Value, other: Value) -> Readings:
    if not (isinstance(one.constant, str) and isinstance(other.constant, str)) or other.unit:
        return
    left, right = _ONE_CHARACTER.fullmatch(one.constant), _ONE_CHARACTER.fullmatch(other.constant)
    is_class = left and right and not left[1] and not right[1]
    regex = f"[{left[2]}{right[2]}]" if left and right and is_class else f"(?:{one.constant}|{other.constant})"
    yield matching(regex, one, other, unit=one.unit, words=("either",))
