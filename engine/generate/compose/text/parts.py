"""A part of a text, by its place or by what stands beside it."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.generate.compose.code.fitting import number
from limner.engine.generate.compose.code.kinds import CHAR
from limner.engine.generate.compose.code.reuse import held
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import is_count
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.pieces import CHARS, is_one_character, on_text
from limner.engine.generate.compose.text.replacing import REMOVE
from limner.engine.generate.compose.values import CHOICE, PRODUCT, SUM, Value, both, made, relation, text
from limner.engine.java.generics import unbox
from limner.engine.java.types import BOOLEAN, STRING

_CHARS = f"{CHARS}|letters|letter|digits"
_TAKE = "[take|keep|get|extract|return] [only|just]"
_PART = "everything|part|text|bit|substring|portion|what_comes|whatever_is|what_is|whatever_comes|string|anything|stuff"
_CUT = "truncate~|cut|shorten~|limit~|trim~|clip~|cap~|chop~"
_IF_LONGER = (
    "[,] [but] [only] [if_longer|if_it_is_longer|if_too_long|if_it_is_too_long|if_it_was_longer|if_it_was_cut|if_cut"
    "|if_truncated|when_cut|when_truncated|if_it_was_truncated|when_longer|if_needed|when_too_long|when_it_is_longer"
    "|if_shortened|if_anything_was_cut|if_it_got_cut]"
)
_ONE = number(Decimal(1))


def _substring(subject: Value, start: str, end: str, *parts: Value) -> Value:
    return subject.call(f"substring({', '.join(filter(None, (start, end)))})", STRING, *parts)


@rule(
    "step",
    f"{_TAKE} [at_most|up_to] end=first|last <count:value> [{_CHARS}] [at_most]",
    f"end={_CUT} [it] [down|off] to|at|after [at_most|max|maximum_of|length] <count:value> [{_CHARS}] [at_most|max]"
    f" {_IF_LONGER}",
    f"[keep] end=at_most|no_more_than|max <count:value> {_CHARS}",
)
@on_text
def shortened(reader: Reader, subject: Value, end: str, count: Value) -> Readings:
    if is_count(count):
        length = f"{(subject := held(reader, subject, 'text')).code}.length()"
        if end == "last":
            yield _substring(subject, f"Math.max(0, {length} - {count.within(PRODUCT)})", "", count)
        else:
            yield _substring(subject, "0", f"Math.min({count.code}, {length})", count)


@rule(
    "step",
    f"{_CUT}|abbreviate~ [it] [down|off] to|at|after [at_most|max] <count:value> [{_CHARS}] [,] [and] [then]"
    f" with|add~|append~|plus|followed_by|ending_with|ending_in <mark:value> [at_end|appended] {_IF_LONGER}",
    f"{_CUT}|abbreviate~ [it] to|at <count:value> [{_CHARS}] [,] inside=including <mark:value>",
)
@on_text
def abbreviated(reader: Reader, subject: Value, count: Value, mark: Value, inside: str = "") -> Readings:
    """The mark only shows that something is missing."""
    if is_count(count) and mark.constant in ("...", "\N{HORIZONTAL ELLIPSIS}", ".."):
        whole = (subject := held(reader, subject, "text")).code
        end = f"{count.within(SUM)} - {len(str(mark.constant))}" if inside else count.code
        code = f"{whole}.length() > {count.within(SUM)} ? {whole}.substring(0, {end}) + {mark.code} : {whole}"
        yield made(code, STRING, subject, count, mark, binding=CHOICE, words=subject.words).assuming("set phrase")


@rule(
    "value",
    f"if|when [it] [is] longer_than|over|more_than <count:value> [{_CHARS}] [,] keep_first|take_first|cut_to|cut_it_to"
    f"|truncate_to|truncate_it_to <kept:value> [{_CHARS}] [,] and|then add|append <mark:value>",
)
def abbreviated_if_long(reader: Reader, count: Value, kept: Value, mark: Value) -> Readings:
    for subject in reader.subjects if kept.code == count.code else ():
        yield from abbreviated(reader, subject, count=count, mark=mark)


_ALL_BUT = f"{REMOVE}|skip~|all_but|everything_but|everything_except|all_except|everything_after"


@rule(
    "step",
    f"{_ALL_BUT} [off] end=first|last|final <count:value> {_CHARS}",
    f"{_ALL_BUT} [off] end=first|last|final|first_and_last {_CHARS}",
)
@on_text
def without_ends(reader: Reader, subject: Value, end: str, count: Value = _ONE) -> Readings:
    if is_count(count):
        whole = (subject := held(reader, subject, "text")).code
        length, size = f"{whole}.length()", count.within(PRODUCT)
        if end == "first and last":
            yield made(f'{length} < 2 ? "" : {whole}.substring(1, {length} - 1)', STRING, subject, binding=CHOICE)
        elif end == "first":
            yield _substring(subject, f"Math.min({size}, {length})", "", count)
        else:
            yield _substring(subject, "0", f"Math.max(0, {length} - {size})", count)


@rule(
    "step",
    f"mask~|hide|replace~|obscure|star_out [all|everything|every] [{_CHARS}] but|except|except_for end=first|last"
    f" <count:value> [{_CHARS}] [with|by|using] <mark?>",
    f"mask~ [it] [,] showing|keeping|leaving [only] end=first|last <count:value> [{_CHARS}] [visible] <mark?>",
)
@on_text
def masked(reader: Reader, subject: Value, end: str, count: Value, mark: tuple[str, ...]) -> Readings:
    for sign in reader.values(mark) if mark else [text('"*"')]:
        if is_count(count) and sign.type == STRING and sign.constant is not None:
            whole = (subject := held(reader, subject, "text")).code
            hidden = f"Math.max(0, {whole}.length() - {count.within(PRODUCT)})"
            stars, start = (
                f"{sign.code}.repeat({hidden})",
                f"{whole}.substring(0, Math.min({count.code}, {whole}.length()))",
            )
            code = f"{stars} + {whole}.substring({hidden})" if end == "last" else f"{start} + {stars}"
            yield made(code, STRING, subject, count, sign, binding=SUM, words=subject.words).assuming("set phrase")


@rule("step", "[take|get] [its|their] end=first|last|final letter|char|character", "end=initial")
@rule("member", "end=first|last letter|letters|char|character", "end=initial")
@rule("step", "[take|get] letter|char|character at [index|position] <index:value>")
@on_text
def character(reader: Reader, subject: Value, end: str = "", index: Value | None = None) -> Readings:
    if index and not is_count(index):
        return
    goal = reader.goal.type
    wanted = (reader.reach.mapping(goal) or (reader.reach.element(goal) or goal,))[0]
    subject = subject if end in ("first", "initial") else held(reader, subject, "text")
    place = index.code if index else "0" if end in ("first", "initial") else f"{subject.code}.length() - 1"
    parts, there = (
        [index] * bool(index),
        relation(f"{subject.code}.length()", ">", index.code if index else "0", subject.bare()),
    )
    cut = "0, 1" if place == "0" else f"{place}, {place} + 1" if index else place
    call, type_ = (f"charAt({place})", CHAR) if unbox(wanted) == CHAR else (f"substring({cut})", STRING)
    yield subject.call(call, type_, *filter(None, parts), requires=None if reader.elements else there)


@rule(
    "step",
    f"{_TAKE} substring|{CHARS} from|between [index|position] <start:value> to|and|up_to|until [index|position]"
    " <end:value> [,] [exclusive]",
    f"{_TAKE} substring|{CHARS}|rest|everything from|starting_at [index|position] <start:value> [on|onwards|to_end]",
    f"{_TAKE} <count:value> {CHARS} from|starting_at|starting_from [index|position] <start:value>",
)
@on_text
def by_index(
    reader: Reader, subject: Value, start: Value, end: Value | None = None, count: Value | None = None
) -> Readings:
    parts = [part for part in (start, end, count) if part]
    if all(map(is_count, parts)):
        stop = (
            f"{start.code} + {count.code}" if count else end.code + " + 1" * reader.reading.is_inclusive if end else ""
        )
        yield _substring(subject, start.code, stop, *parts).assuming("minds the ends")


def _found(whole: str, piece: Value, start: str = "") -> tuple[str, str]:
    """Where the piece starts, and where it ends."""
    assert piece.amount
    mark = piece.amount.code
    place = (
        f"{whole}.lastIndexOf({mark})" if piece.unit == "last" else f"{whole}.indexOf({mark}{start and ', '}{start})"
    )
    return place, f"{place} + {'1' if is_one_character(piece) else f'{mark}.length()'}"


def _is_mark(piece: Value) -> bool:
    return piece.amount is not None and piece.unit in ("", "first", "last")


@rule(
    "step",
    f"{_TAKE} [{_PART}|rest] [that_comes] side=after|before|up_to|following|until|left_of|right_of <piece:piece>",
    f"drop={REMOVE} [off] {_PART} side=after|before|from|up_to_and_including <piece:piece> [on|onwards]",
    "drop=cut|truncate~|chop~ [it] [off] side=at <piece:piece>",
)
@on_text
def beside(reader: Reader, subject: Value, side: str, piece: Value, drop: str = "") -> Readings:
    if not (piece.amount and _is_mark(piece)):
        return
    whole = (subject := held(reader, subject, "text")).code
    start, end = _found(whole, piece)
    there = subject.bare().call(f"contains({piece.amount.code})", BOOLEAN)
    is_after = side in (("before", "up to and including") if drop else ("after", "following", "right of"))
    cut = f"0, {start}" if not is_after else start if drop and side == "before" else end
    if cut == end and is_one_character(piece):
        yield subject.call(f"substring({cut})", STRING, piece, requires=there)
    else:
        code = f"{there.code} ? {whole}.substring({cut}) : {whole}"
        yield made(code, STRING, subject, piece, binding=CHOICE, words=subject.words, requires=there)


_PAIRS = {"parentheses": "()", "parens": "()", "brackets": "[]", "square brackets": "[]", "braces": "{}"}
_PAIRS |= {"curly braces": "{}", "angle brackets": "<>", "quotes": '""', "double quotes": '""', "single quotes": "''"}
PAIR = "|".join(name.replace(" ", "_") for name in _PAIRS)


def pair_of(name: str) -> list[Value]:
    return [text('"\\""' if sign == '"' else f'"{sign}"') for sign in _PAIRS[name]]


@rule("step", f"{_TAKE} [{_PART}] between <left:piece> and [next|following|closing] <right:piece> [after_it]")
@on_text
def between(reader: Reader, subject: Value, left: Value, right: Value) -> Readings:
    if left.amount and right.amount and _is_mark(left) and _is_mark(right):
        whole = (subject := held(reader, subject, "text")).code
        start = _found(whole, left)[1]
        end = _found(whole, right, start)[0]
        there = both(subject.bare().call(f"contains({left.amount.code})", BOOLEAN), relation(end, ">=", start))
        yield subject.call(f"substring({start}, {end})", STRING, left, right, requires=there)


@rule("step", f"{_TAKE} {_PART} between|inside|in|within [first] [pair_of] pair={PAIR}")
def inside_a_pair(reader: Reader, subject: Value, pair: str) -> Readings:
    left, right = (reader.read("piece", (mark.code,))[0] for mark in pair_of(pair))
    yield from between(reader, subject, left=left, right=right)


@rule("step", f"{REMOVE} [its] [file] extension", "with [its] extension removed")
@on_text
def without_extension(reader: Reader, subject: Value) -> Readings:
    yield subject.call(r'replaceFirst("\\.[^./]*$", "")', STRING)


@rule("member", "[file] extension")
@on_text
def extension(reader: Reader, subject: Value) -> Readings:
    whole = (subject := held(reader, subject, "name")).code
    there = subject.bare().call('contains(".")', BOOLEAN)
    code = f"{there.code} ? {whole}.substring({whole}.lastIndexOf('.') + 1) : \"\""
    yield made(code, STRING, subject, binding=CHOICE, words=("extension",), requires=None if reader.elements else there)


@rule("step", "without [leading] dot")
def without_its_dot(reader: Reader, subject: Value) -> Readings:
    if subject.words == ("extension",) and subject.constant is None:
        yield subject.assuming("set phrase")


@rule("step", "<noun> [part|portion|name] [,] side=after|before <piece:piece>")
def named_part(reader: Reader, subject: Value, noun: tuple[str, ...], side: str, piece: Value) -> Readings:
    """`the domain after the @`."""
    if len(noun) == 1 and reader.are_foreign(noun) and not noun[0].endswith(("s", "ed", "ing")):
        yield from (found and found.assuming("label") for found in beside(reader, subject, side=side, piece=piece))
