"""Numbers, texts, truth values, empty things, and text with holes for names."""

from __future__ import annotations

import re
from decimal import Decimal

from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.generate.compose.code.fitting import number, plain
from limner.engine.generate.compose.code.kinds import DOUBLE, generic, held_by, is_number
from limner.engine.generate.compose.patterns import Readings, any_of, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import PRODUCT, SUM, Value, made, text
from limner.engine.generate.hint.parse import SIGN_WORDS, string_literal, unescape
from limner.engine.generate.hint.tokens import Span, is_word, number_in, tokenise
from limner.engine.java.types import BOOLEAN, INT, NULL, STRING, Type

_SIGNS = SIGN_WORDS | {
    "new line": "\n",
    "line break": "\n",
    "period": ".",
    "backslash": "\\",
    "star": "*",
    "hash": "#",
    "at sign": "@",
    "@": "@",
    "single quote": "'",
    "double quote": '"',
    "quote": '"',
    "ellipsis": "...",
    "ampersand": "&",
    "equals sign": "=",
    "question mark": "?",
    "exclamation mark": "!",
    "plus sign": "+",
    "comma and space": ", ",
    "comma space": ", ",
    "comma followed by space": ", ",
    "forward slash": "/",
    "full stop": ".",
    "apostrophe": "'",
    "dollar sign": "$",
    "percent sign": "%",
    "minus sign": "-",
    "carriage return": "\r",
    "vertical bar": "|",
    "[": "[",
    "]": "]",
    "#": "#",
    "&": "&",
}
_PLURAL_SIGNS = {name + ("es" if name.endswith("sh") else "s"): sign for name, sign in _SIGNS.items()}
_PLURAL_SIGNS |= {"zeros": "0", "zeroes": "0"}
_HOLE = re.compile(r"\$?\{([^{}]+)\}|<([^<>]+)>")
_WORD = re.compile(r"[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*")
_SUREST_HOLE = 1.3


@rule("value", "<tokens>")
def literal(reader: Reader, tokens: Span) -> Readings:
    token = tokens[0]
    if len(tokens) > 1:
        return
    if (amount := number_in(token)) is not None:
        yield number(amount, token)
    elif token.startswith('"') or token == "|":
        is_unfilled = len(reader.reading.tokens.span) == 1 and _HOLE.search(token)
        yield text(token if len(token) > 1 else '"|"').assuming(*("far-fetched",) * 3 * bool(is_unfilled))
    elif token.startswith(".") and len(token) > 1:
        yield text(string_literal(token))._replace(words=("extension",))
    elif is_word(token) and (typed := reader.reading.tokens.capitalised.get(token)) and reader.are_foreign(tokens):
        yield text(string_literal(typed)).assuming("unquoted text")


@rule("value", f"[one=single|one] name={any_of([*_SIGNS, *_PLURAL_SIGNS])} [character|char|sign|symbol|characters]")
def sign(reader: Reader, one: str, name: str) -> Readings:
    if not (one == "single" and name.startswith("quote")):
        found = text(string_literal(_SIGNS.get(name) or _PLURAL_SIGNS[name]))
        yield found._replace(words=() if name in _SIGNS else ("signs",)).assuming("slightly unusual")


@rule("value", f"<count:value> name={any_of(_PLURAL_SIGNS)}")
def several_signs(reader: Reader, count: Value, name: str) -> Readings:
    one = text(string_literal(_PLURAL_SIGNS[name]))
    if isinstance(count.constant, Decimal) and count.constant in range(2, 9):
        yield text(string_literal(_PLURAL_SIGNS[name] * int(count.constant))).assuming("slightly unusual")
    elif count.type == INT and not count.reduction:
        yield one.call(f"repeat({count.code})", STRING, count).assuming("slightly unusual")


@rule("value", "[single|one] mark=-|/|*|=|+")
def bare_sign(reader: Reader, mark: str) -> Readings:
    yield text(string_literal(mark)).assuming("unusual")


@rule("value", "single|one <mark:value>")
def one_sign(reader: Reader, mark: Value) -> Readings:
    if mark.type == STRING and isinstance(mark.constant, str) and len(mark.constant) == 1 and not mark.assumed:
        yield mark


@rule("value", "word=true|false|null")
def keyword(reader: Reader, word: str) -> Readings:
    yield Value(word, NULL if word == "null" else BOOLEAN)


@rule("value", "NaN|nan")
def not_a_number(reader: Reader) -> Readings:
    yield Value("Double.NaN", DOUBLE)


@rule("value", "minus|negative <amount:value>")
def negative(reader: Reader, amount: Value) -> Readings:
    if isinstance(amount.constant, Decimal):
        yield number(-amount.constant)


@rule("value", "<amount:value> percent|per_cent")
def percent(reader: Reader, amount: Value) -> Readings:
    if is_number(amount.type) and not amount.unit:
        yield amount._replace(unit="percent", amount=amount.bare())


@rule("value", "empty|nothing [kind=string|text|list|set|map|optional|array|result|collection]")
def empty(reader: Reader, kind: str) -> Readings:
    def adapt(type_: Type) -> Value | None:
        if held_by(type_):
            return Value(f"{type_.name}.empty()", type_)
        if type_.dims == 1:
            return Value(f"new {type_.name}[0]", type_)
        name = {"Collection": "List"}.get(type_.simple_name, type_.simple_name)
        if name in ("List", "Set", "Map"):
            is_modern = reader.reach.release >= 9
            return Value(f"java.util.{name}.of()" if is_modern else f"java.util.Collections.empty{name}()", type_)
        return text('""') if type_ == STRING else None

    if kind in ("string", "text"):
        yield text('""')
    elif found := adapt(reader.reach.place.return_type) or adapt(generic(kind.title())) or adapt(STRING):
        yield found._replace(adapt=adapt).assuming("slightly unusual")


@rule(
    "value",
    "<quoted>",
    "format|formatted|render|describe|display|label|message|string|text|build|line|write [as|like|:|string] <quoted>",
)
def template(reader: Reader, quoted: Span) -> Readings:
    """Words of the text that name values are holes, unless some are marked as such."""
    if len(quoted) > 1 or not quoted[0].startswith('"'):
        return
    content = unescape(quoted[0][1:-1])
    marked = list(_HOLE.finditer(content))
    found = _marked(reader, marked) if marked else _unmarked(reader, content)
    if marked and all(hole[2] for hole in marked):
        # In "name <email>" the brackets are text, since the word outside them is a hole too.
        bare = _unmarked(reader, content)
        codes = {value.code for _, _, value in bare if value}
        is_all_holes = len(codes) == len(_WORD.findall(content)) > len(marked)
        found = bare if is_all_holes and not re.search(r"[:=]", content) else found
    pieces: list[Value] = []
    done, holes = 0, 0
    for start, end, value in found:
        if value is None:
            return
        pieces += [text(string_literal(content[done:start])), value]
        done, holes = end, holes + 1
    pieces = [piece for piece in (*pieces, text(string_literal(content[done:]))) if piece.code != '""']
    if not holes or len(pieces) < 2:
        return
    head = ['""'] if STRING not in (pieces[0].type, pieces[1].type) else []
    whole = made(" + ".join([*head, *(piece.within(PRODUCT) for piece in pieces)]), STRING, *pieces, binding=SUM)
    # Several holes, or marked ones, are no accident, so this beats the text as it stands.
    yield whole.bare()._replace(cost=-0.6) if marked or holes > 1 else whole.assuming("far-fetched")


@rule("value", "<noun> [,|:] [like|as|saying|reading|of_form|in_form|in_format] <quoted>")
def named_template(reader: Reader, noun: Span, quoted: Span) -> Readings:
    """`a greeting like "Hello <name>"`."""
    if len(noun) <= 2 and reader.are_foreign(noun) and reader.goal.type == STRING and not noun[-1].endswith("ed"):
        yield from (value.assuming("label") for value in template(reader, quoted) if value and value.cost < 0)


def _filling(reader: Reader, words: str) -> Value | None:
    found = (plain(reader, value) for value in reader.values(tokenise(words).span) if value.uses and not value.flow)
    return next((value for value in found if not reader.reach.is_entity(value.type)), None)


def _marked(reader: Reader, holes: list[re.Match[str]]) -> list[tuple[int, int, Value | None]]:
    return [(hole.start(), hole.end(), _filling(reader, hole[1] or hole[2])) for hole in holes]


def _unmarked(reader: Reader, content: str) -> list[tuple[int, int, Value | None]]:
    words, found = [word for word in _WORD.finditer(content) if word[0].lower() not in FUNCTION_WORDS], []
    while words:
        for count in (2, 1):
            start, end = words[0].start(), words[:count][-1].end()
            is_phrase = re.fullmatch(r"[\w$. ]+", content[start:end])
            value = _filling(reader, content[start:end]) if is_phrase else None
            if value and value.cost <= _SUREST_HOLE and (count == 1 or not _filling(reader, words[0][0])):
                found.append((start, end, value))
                break
        del words[:count]
    return [*found]


@rule(
    "step",
    "format~|render~|describe~|display~|print~|show~|map~|turn~|convert~ [it|them|each] [as|like|to|into] <quoted>",
)
@rule("step", "as|like [each] <quoted>")
def into_template(reader: Reader, subject: Value, quoted: Span) -> Readings:
    if reader.reach.is_entity(subject.type) and quoted[0].startswith('"'):
        yield from (value for value in template(reader.on(subject), quoted) if value and value.cost < 0)


@rule("value", "one|1 line per|for_each <items> [,|:] [as|like|formatted_as|in_form|in_format] <quoted>")
def line_for_each(reader: Reader, items: Span, quoted: Span) -> Readings:
    for flow in reader.flows((*items[:-1], f"{items[-1]}s")):
        for lines in reader.steps(("as", *quoted), flow) if quoted[0].startswith('"') else ():
            yield from reader.steps(("one", "per", "line"), lines) if reader.goal.type == STRING else [lines]
