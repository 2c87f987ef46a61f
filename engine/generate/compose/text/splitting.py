"""A text as its parts, words, lines or characters. Where a text is wanted, they are joined again."""

from __future__ import annotations

from limner.engine.generate.compose.code.comparisons import lower_case
from limner.engine.generate.compose.code.flows import as_flow, flow_in, mapped
from limner.engine.generate.compose.code.indexing import numbers_of
from limner.engine.generate.compose.code.kinds import CHAR, is_path_text
from limner.engine.generate.compose.code.reuse import stream_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.pieces import around, exactly, is_one_character, on_text
from limner.engine.generate.compose.values import PRIMARY, Flow, Value, text
from limner.engine.generate.hint.link import is_plural, singular
from limner.engine.java.types import STRING

PARTS = "parts|values|items|fields|list|pieces|tokens|segments|entries|elements"
_SPLIT = "split~|break_up|break|tokenize~|tokenise~|explode"
_WHOLES = frozenset({"line", "sentence", "text", "paragraph", "phrase", "title", "row", "document", "message"})


def _parts(reader: Reader, subject: Value, arguments: str, piece: Value) -> Value:
    found = subject.call(f"split({arguments})", STRING.with_dims(1), piece, words=("parts",))
    opening, separator = f"java.util.Arrays.stream({found.code})", piece.amount.code if piece.amount else ""
    return found._replace(flow=Flow(found.bare(), opening, reader.item(STRING, ("parts",)), (), True, separator))


@rule(
    "step",
    f"{_SPLIT} [it] [up] [into_parts|into_list] on|by|at|with|around|using <piece:piece> [into_parts]",
    f"{_SPLIT} [it] on|by|at <piece:piece> [,] empty=keeping|keep|including|preserving [trailing] empty"
    f" [{PARTS}|strings]",
    "split [it] [in] two=two|once|into_two|into_two_parts on|at|by <piece:piece>",
)
@on_text
def split(reader: Reader, subject: Value, piece: Value, empty: str = "", two: str = "") -> Readings:
    if piece.constant in (r"[\s]", r"[\s]+") and not piece.unit and not two:
        yield from (found and found.after(piece) for found in units(reader, subject, kind="words"))
    elif piece.constant in (r"[\p{Lu}]", r"[\p{Lu}]+") and not piece.unit and not two:
        # A capital begins a part, and is no separator to drop.
        yield _parts(reader, subject, r'"(?=\\p{Lu})"', piece)
    elif piece.unit in ("", "first"):
        regex = (
            around(piece, "", "+")
            if piece.words == ("many",) and not piece.amount and is_one_character(piece)
            else piece.code
        )
        yield _parts(reader, subject, regex + (", 2" if piece.unit or two else ", -1" * bool(empty)), piece)


@rule("step", f"<separator:value> separated|delimited [{PARTS}|string|text]", "csv")
@rule("member", f"<separator:value> separated|delimited {PARTS}|words|names")
@on_text
def separated(reader: Reader, subject: Value, separator: Value | None = None) -> Readings:
    separator = separator or text('","')
    if separator.type == STRING and separator.constant:
        yield _parts(reader, subject, exactly(separator).code, exactly(separator))


@rule("member", "<separator:value> separated|delimited <noun>")
@on_text
def separated_things(reader: Reader, subject: Value, separator: Value, noun: tuple[str, ...]) -> Readings:
    for parts in filter(None, separated(reader, subject, separator=separator)) if len(noun) == 1 else ():
        yield from reader.members(noun, parts)
        if is_plural(noun[0]) and (reader.are_foreign(noun) or reader.link(noun, subject.words) is not None):
            yield parts.assuming("slightly unusual")


@rule("member", "kind=words|word|lines|line|chars|characters|letters|char|character")
@rule("step", f"{_SPLIT} [it] into|in kind=words|lines|chars|characters")
@on_text
def units(reader: Reader, subject: Value, kind: str) -> Readings:
    is_element = reader.element is not None and reader.element.code == subject.code
    if (subject.words[-1:] == (singular(kind),) and not kind.startswith("char")) or is_path_text(subject):
        return
    whole = subject.within(PRIMARY)
    if kind.startswith("line"):
        code, type_, separator = f"{whole}.lines()", STRING, '"\\n"'
    elif kind.startswith("word"):
        code = f'java.util.Arrays.stream({whole}.trim().split("\\\\s+")).filter(word -> !word.isEmpty())'
        type_, separator = STRING, '" "'
    else:
        code, type_, separator = f"{whole}.chars().mapToObj(code -> (char) code)", CHAR, '""'
    # The words of a list of strings are likelier to be those strings.
    is_doubtful = type_ == CHAR or (is_element and _WHOLES.isdisjoint(subject.words))
    if not (is_element and kind.startswith("line")):
        is_many = is_plural(kind) or not {"each", "every"}.isdisjoint(reader.reading.tokens.span)
        found = stream_of(reader, code, type_, (kind,), subject, separator=separator * is_many)
        yield found.assuming(*("unusual",) * is_doubtful)
        if (
            reader.ignores_case
            and kind.startswith("word")
            and not reader.reach.element(reader.goal.type)
            and reader.goal.type != STRING
        ):
            yield mapped(reader, found, lower_case(flow_in(found).item).assuming("ignores case"))


@rule("step", "[,] [they|which|there] may|might|can [have|be] spaces|whitespace [around] [them|it|commas]")
@rule("step", "[,] ignoring|ignore|allowing|allow spaces|whitespace [around] [them|commas]")
def with_spaces_around(reader: Reader, subject: Value) -> Readings:
    if ".split(" in subject.code and ".trim()" in subject.code:
        yield subject
    elif (flow := as_flow(reader, subject)) and flow_in(flow).separator and flow_in(flow).item.type == STRING:
        yield mapped(reader, flow, flow_in(flow).item.call("trim()", STRING))


@rule("member", "initials")
def initials(reader: Reader, owner: Value) -> Readings:
    for words in filter(None, units(reader, owner, kind="words")) if not reader.elements else ():
        flow = words._replace(flow=flow_in(words)._replace(separator='""'))
        yield mapped(reader, flow, flow_in(flow).item.call("substring(0, 1)", STRING, words=("initial",)))


@rule("member", "digits")
@on_text
def digits_in(reader: Reader, owner: Value) -> Readings:
    ints = f"{owner.within(PRIMARY)}.chars().filter(Character::isDigit).map(Character::getNumericValue)"
    yield numbers_of(reader, ints, ("digits",), owner).assuming("slightly unusual")
