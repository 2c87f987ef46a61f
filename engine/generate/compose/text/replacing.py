"""Removing, keeping, replacing, counting and finding pieces of a text."""

from __future__ import annotations

import re

from limner.engine.generate.compose.code.comparisons import text_test
from limner.engine.generate.compose.code.kinds import CHAR, LONG
from limner.engine.generate.compose.code.reuse import held, stream_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.pieces import PATTERN, around, is_one_character, on_text, opposite, textual
from limner.engine.generate.compose.values import CHOICE, PRIMARY, Value, made, text
from limner.engine.generate.hint.parse import string_literal, unescape
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import unbox
from limner.engine.java.types import BOOLEAN, INT, STRING, Type

REMOVE = (
    "remove~|strip~|drop~|delete~|trim~|chop~|cut|without|get_rid_of|take_out|take_off|throw_away|throw_out|erase"
    "|squeeze_out|discard|eliminate|filter_out|ignoring|ignore|minus"
)
_IF_THERE = (
    "[,] [but] [only] [there=if_present|if_there|if_it_is_there|if_its_there|if_any|if_it_has_one|if_there_is_one"
    "|if_it_has_it"
    "|when_present|if_it_is_present|if_it_exists|if_it_starts_with_it|if_it_ends_with_it|if_there_are_any"
    "|if_it_has_any]"
)
_REPLACE = "replace~|swap~|substitute~|mask~"
_COLLAPSE = "collapse~|squeeze~|squash~|normalize~|normalise~|reduce~|condense~"
_NOTHING = text('""')
_PAIRS = {"[()]": r"^\((.*)\)$", r"[\[\]]": r"^\[(.*)\]$", "[{}]": r"^\{(.*)\}$", '["]': '^"(.*)"$', "[']": "^'(.*)'$"}


def replacement(new: Value) -> str:
    if isinstance(new.constant, str):
        return string_literal(re.sub(r"[\\$]", r"\\\g<0>", unescape(new.constant)))
    return f"java.util.regex.Matcher.quoteReplacement({new.code})"


def _without_an_end(reader: Reader, subject: Value, piece: Value) -> Value | None:
    assert piece.amount
    is_back, subject = piece.unit == "trailing", held(reader, subject, "text")
    test = text_test(reader, subject, "endsWith" if is_back else "startsWith", piece.amount)
    whole, length = subject.code, f"{piece.amount.within(PRIMARY)}.length()"
    length = "1" if is_one_character(piece) else length
    code = f"{whole}.substring({f'0, {whole}.length() - {length}' if is_back else length}) : {whole}"
    return test and made(f"{test.code} ? {code}", STRING, test, piece, binding=CHOICE, words=subject.words)


def _at_the_ends(reader: Reader, subject: Value, piece: Value, new: Value) -> Value | None:
    is_removed, more = new.code == _NOTHING.code, "+" * bool(piece.words)
    if is_removed and piece.constant in (r"[\s]", "[ ]"):
        name = {"leading": "stripLeading", "trailing": "stripTrailing"}.get(piece.unit, "trim")
        return subject.call(f"{name}()", STRING, piece)
    if is_removed and piece.unit == "around" and piece.constant in _PAIRS:
        return subject.call(f'replaceAll({string_literal(_PAIRS[str(piece.constant)])}, "$1")', STRING, piece)
    if is_removed and piece.amount and not more and piece.unit != "around":
        return _without_an_end(reader, subject, piece)
    if more and not is_removed:
        return None
    # A number keeps its last zero.
    front, back = around(piece, "^", more + "(?!$)" * (piece.constant == "[0]")), around(piece, "", more + "$")
    regex = {"leading": front, "trailing": back}.get(piece.unit, f'{front} + "|" + {back}'.replace('" + "', ""))
    return subject.call(f"replaceAll({regex}, {replacement(new)})", STRING, piece, new)


@rule(
    "step",
    f"{_REPLACE} <piece:piece> with|by|for <new:value>",
    "turn~|change~|convert~ <piece:piece> into|to <new:value>",
    "[with] <piece:piece> replaced|swapped|masked with|by|for <new:value>",
    "<piece:piece> ->|become|becomes <new:value>",
    "[with] <new:value> instead_of|in_place_of <piece:piece>",
    f"{REMOVE} [out|off|away] <piece:piece> [off|out] {_IF_THERE}",
    "with <piece:piece> removed|stripped|trimmed|dropped|cut_off|taken_out",
)
@on_text
def replaced(reader: Reader, subject: Value, piece: Value, new: Value = _NOTHING, there: str = "") -> Readings:
    piece = piece.assuming(*("set phrase",) * bool(there))
    if new.type.is_primitive and unbox(new.type) != CHAR:
        new = text(f'"{new.code}"') if new.constant is not None else made(f"String.valueOf({new.code})", STRING, new)
    if not (with_ := textual(new)) or subject.code in with_.uses or "subject" in with_.assumed:
        return
    if piece.unit in ("leading", "trailing", "around"):
        yield _at_the_ends(reader, subject, piece, with_)
    elif piece.unit == "last":
        regex = around(piece, "(?s)(.*)", "")
        kept = f'"$1" + {replacement(with_)}'.replace('"$1" + "', '"$1')
        if (piece.amount or is_one_character(piece)) and not kept[3].isdigit():
            yield subject.call(f"replaceFirst({regex}, {kept})", STRING, piece, with_)
    elif piece.amount and not piece.unit and not reader.ignores_case:
        yield subject.call(f"replace({piece.amount.code}, {with_.code})", STRING, piece, with_)
    else:
        regex = around(piece, "(?i)", "") if reader.ignores_case else piece.code
        found = subject.call(
            f"replace{piece.unit.title() or 'All'}({regex}, {replacement(with_)})", STRING, piece, with_
        )
        yield found.assuming(*("ignores case",) * reader.ignores_case)


@rule("step", f"{_REPLACE} <piece:piece> with|by <new:value> and|, <other:piece> with|by <last:value>")
@on_text
def replaced_twice(reader: Reader, subject: Value, piece: Value, new: Value, other: Value, last: Value) -> Readings:
    for once in filter(None, replaced(reader, subject, piece=piece, new=new)):
        yield from replaced(reader, once, piece=other, new=last)


@rule(
    "step",
    "keep|keeping|retain|leave|extract|take [only|just] <piece:piece> [only]",
    "only|just [keep] <piece:piece>",
    "<piece:piece> only",
)
@on_text
def only(reader: Reader, subject: Value, piece: Value) -> Readings:
    if piece.words and (rest := opposite(piece)) and not piece.amount:
        yield from replaced(reader, subject, piece=rest)


@rule(
    "step",
    f"{_COLLAPSE} [inner|internal] <piece:piece> [down] [to_one|into_one|to_single_one|into_single_one]",
    f"{_COLLAPSE} [inner|internal] <piece:piece> [down] to|into <new:value>",
)
@on_text
def collapsed(reader: Reader, subject: Value, piece: Value, new: Value | None = None) -> Readings:
    one = re.fullmatch(r"\[(\\s|\\?.)\]\+?", str(piece.constant))
    if one and not piece.unit and "out" not in reader.reading.tokens.span:
        new = new or text(string_literal(" " if one[1] == r"\s" else one[1][-1]))
        run = piece._replace(constant=f"[{one[1]}]")
        yield (
            subject.call(f"replaceAll({around(run, '', '+')}, {replacement(new)})", STRING, piece, new)
            if new.type == STRING
            else None
        )


def compiled(reader: Reader, piece: Value) -> Value:
    flags = f", {PATTERN}.CASE_INSENSITIVE" * reader.ignores_case
    named = piece.code.removesuffix(".pattern()")
    code = named if named != piece.code and not flags else f"{PATTERN}.compile({piece.code}{flags})"
    return made(code, PATTERN, piece).assuming(*("ignores case",) * reader.ignores_case)


def occurrences(reader: Reader, subject: Value, piece: Value) -> Value:
    return compiled(reader, piece).call(f"matcher({subject.code}).results().count()", LONG, subject, words=("count",))


@rule(
    "step",
    "count|number_of|how_many|count_how_many|count_number_of <piece:piece> [are_there|there_are|it_has|it_contains]",
    "[count] how_often|how_many_times <piece:piece> [occurs|occur|appears|appear|shows_up|show_up]",
)
@on_text
def counted(reader: Reader, subject: Value, piece: Value) -> Readings:
    if not piece.unit:
        yield occurrences(reader, subject, piece)
    elif piece.unit in ("leading", "trailing"):
        regex = around(piece, "^", "+") if piece.unit == "leading" else around(piece, "", "+$")
        whole = (subject := held(reader, subject, "text")).code
        code = f'({whole}.length() - {whole}.replaceFirst({regex}, "").length())'
        yield made(code, INT, subject, piece, words=("count",)) if is_one_character(piece) else None


@rule("step", "[extract|find|pull_out|collect|list] all|every|each <piece:piece>", "extract|pull_out <piece:piece>")
@on_text
def all_matches(reader: Reader, subject: Value, piece: Value) -> Readings:
    if piece.amount is None and not piece.unit and not is_one_character(piece):
        code = (
            f"{compiled(reader, piece).code}.matcher({subject.code}).results().map(java.util.regex.MatchResult::group)"
        )
        yield stream_of(reader, code, STRING, ("matches",), subject, compiled(reader, piece))


@rule("step", "[extract|find|pull_out|get|parse] number|integer|digits after|following <piece:piece>")
@rule("step", "[extract|find|pull_out|get|parse] first number|integer")
@on_text
def first_number(reader: Reader, subject: Value, piece: Value | None = None) -> Readings:
    regex = around(piece, "", r"\s*(\d+)") if piece else string_literal(r"(\d+)")
    goal = reader.goal.type.args[0] if reader.goal.type.args else reader.goal.type
    kind = STRING if goal == STRING else LONG if unbox(goal) == LONG else INT
    group = "match.group(1)" if kind == STRING else f"{'Long' if kind == LONG else 'Integer'}.valueOf(match.group(1))"
    code = f"{PATTERN}.compile({regex}).matcher({subject.code}).results().findFirst().map(match -> {group})"
    holds = Type("java.lang.Long" if kind == LONG else "java.lang.Integer") if kind != STRING else kind
    yield made(code, Type("java.util.Optional", (holds,)), subject, *filter(None, [piece]), words=("number",))


@rule("step", "[find|get] [last=last] index|position of <piece:piece>")
@on_text
def place_of(reader: Reader, subject: Value, last: str, piece: Value) -> Readings:
    if piece.amount and piece.unit in ("", "first", "last"):
        name = "lastIndexOf" if last or piece.unit == "last" else "indexOf"
        there = subject.bare().call(f"contains({piece.amount.code})", BOOLEAN)
        yield subject.call(f"{name}({piece.amount.code})", INT, piece, words=("index",), requires=there)
    elif not last and piece.unit in ("", "first"):
        starts = f"matcher({subject.code}).results().mapToInt(java.util.regex.MatchResult::start).findFirst()"
        yield compiled(reader, piece).call(starts, Type("java.util.OptionalInt"), subject, words=("index",))


@rule("step", "insert|put|add <extra:value> side=before|after|in_front_of <piece:piece>")
@on_text
def inserted_beside(reader: Reader, subject: Value, extra: Value, side: str, piece: Value) -> Readings:
    if isinstance(extra.constant, str) and extra.type == STRING and piece.unit in ("", "first", "last"):
        new, lead = replacement(extra)[1:-1], "(?s)(.*)" * (piece.unit == "last")
        found = "$2" if lead else "$1"
        code = f'"{"$1" * bool(lead)}{found + new if side == "after" else new + found}"'
        if not new[:1].isdigit():
            name = "replaceFirst" if piece.unit else "replaceAll"
            yield subject.call(f"{name}({around(piece, f'{lead}(', ')')}, {code})", STRING, piece, extra)


@rule("value", "<head> in|from|of|inside|within|off <subject> [,] <tail?>")
def in_a_text(reader: Reader, head: Span, subject: Span, tail: Span) -> Readings:
    """`remove the dashes from the serial`: the step names the text after its own object."""
    words = head + tail
    if (
        len(subject) <= 2
        and len(head) > 1
        and not {",", "then"}.intersection(words)
        and reader.reading.is_spelled("step", words)
    ):
        for value in reader.values(subject):
            if value.type == STRING and "subject" not in value.assumed:
                yield from reader.steps(words, value)


@rule("step", f"{REMOVE} <piece:piece> and|, <other:piece>")
@on_text
def removed_twice(reader: Reader, subject: Value, piece: Value, other: Value) -> Readings:
    for once in filter(None, replaced(reader, subject, piece=piece)) if other.unit or not other.constant else ():
        yield from replaced(reader, once, piece=other)


@rule("step", "double~ [any|inner|embedded] <piece:piece> [inside|in_it]")
@rule("step", "escape~ [any|inner|embedded] <piece:piece> [inside|in_it] [with|using] [backslash|backslashes]")
@on_text
def escaped(reader: Reader, subject: Value, piece: Value) -> Readings:
    is_doubled = not any(word.startswith("escap") for word in reader.reading.tokens.span)
    new = string_literal("$0$0" if is_doubled else r"\\$0")
    # `double quotes` is a noun, and what is inside quotes is escaped before they are put round it.
    is_verb = not is_doubled or piece.constant != '["]' or "doubling" in reader.reading.tokens.span
    if (
        is_one_character(piece)
        and not piece.unit
        and is_verb
        and not subject.code.endswith('\\""')
        and " ? " not in subject.code
    ):
        yield subject.call(f"replaceAll({piece.code}, {new})", STRING, piece)


@rule("step", "<later> [,] verb=doubling|escaping <rest>")
@on_text
def escaped_first(reader: Reader, subject: Value, later: Span, verb: str, rest: Span) -> Readings:
    for value in reader.steps((verb, *rest), subject):
        yield from reader.steps(later, held(reader, value, "escaped"))


@rule("step", "take|strip|remove|drop them [off]")
def unwrapped(reader: Reader, subject: Value) -> Readings:
    """After `if it is wrapped in quotes`."""
    if subject.type == STRING and not {"wrapped", "enclosed", "surrounded", "quoted"}.isdisjoint(
        reader.reading.tokens.span
    ):
        yield subject.call(f"substring(1, {subject.within(PRIMARY)}.length() - 1)", STRING)


@rule("step", "[find|get] index|position of which=second|third <piece:piece>")
@on_text
def later_place_of(reader: Reader, subject: Value, which: str, piece: Value) -> Readings:
    starts = (
        f"matcher({subject.code}).results().skip({1 + (which == 'third')}).mapToInt(java.util.regex.MatchResult::start)"
    )
    yield (
        None
        if piece.unit
        else compiled(reader, piece).call(f"{starts}.findFirst()", Type("java.util.OptionalInt"), subject)
    )
