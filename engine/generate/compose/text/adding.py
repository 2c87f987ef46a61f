"""Making a text longer: prefixes, suffixes, wrapping and padding."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.generate.compose.code.comparisons import text_test
from limner.engine.generate.compose.code.fitting import as_text, plain
from limner.engine.generate.compose.code.kinds import is_number, is_whole
from limner.engine.generate.compose.code.reductions import joined
from limner.engine.generate.compose.code.reuse import held, stream_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import is_count, on_flows
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.parts import PAIR, pair_of
from limner.engine.generate.compose.text.pieces import CHARS, is_text, on_text, textual
from limner.engine.generate.compose.values import CHOICE, PRODUCT, SUM, Value, made, text
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING

_IF_MISSING = (
    "[,] [but] [only] unless_it_already_has_one|unless_it_has_one|if_missing|if_it_is_missing|if_needed|if_necessary"
    "|if_not_present|if_absent|if_it_does_not_have_one|if_there_is_none|if_there_is_not_one|unless_already_there"
    "|if_not_already_there|unless_it_is_already_there|if_it_is_not_there|if_it_is_not_already_there|if_it_has_none"
    "|if_not_there|unless_there_is_one|unless_it_already_has_it|unless_present|if_it_does_not_have_it|when_missing"
    "|if_it_does_not_already_have_one|if_not_already_present|unless_there_already_is_one [already|yet]"
)
_FRONT = "in_front|in_front_of_it|before_it|as_prefix|prefix|prepended|at_start|at_front|to_front|to_start|at_beginning"
_BACK = "appended|suffix|as_suffix|at_end|to_end|on_end|after_it"
_ADDING = (
    "prefix~|prepend~ [it] [with] <extra:value>",
    f"with|put|add|stick|insert <extra:value> {_FRONT}",
    "add|with leading|prefix <extra:value>",
    "<extra:value> prefix|in_front",
    "<extra:value> behind=suffix|at_end",
    "behind=append~|suffix~|followed_by|ending_in [it] [with] <extra:value>",
    f"with|add|put|stick|append <extra:value> behind={_BACK}",
    "add|with|append behind=trailing|suffix <extra:value>",
)
_UNITS = f"{CHARS}|digits|wide|long|places|columns|bits"
_PADDING_WORDS = frozenset({"with", "using", "to", "until", "on", "in", "at", "up", "out", ",", "it", "is", "so", "of"})
_PADDING_WORDS |= {"width", "length", "least", "total", "field", "column", "side", *_UNITS.split("|")}


@rule("value", f"<first:value> [,] followed_by|then|with|and|and_then|plus <aside:value> in pair={PAIR}")
def with_an_aside(reader: Reader, first: Value, aside: Value, pair: str) -> Readings:
    if first.type == STRING and not reader.reach.element(aside.type):
        left, right = pair_of(pair)
        found = concatenated(first, text(f'" {left.code[1:]}'), plain(reader, aside), right)
        yield found.assuming("set phrase")


def concatenated(*parts: Value) -> Value:
    code = " + ".join(part.within(PRODUCT if place else SUM) for place, part in enumerate(parts))
    return made(code, STRING, *parts, binding=SUM, words=max(parts, key=lambda part: len(part.uses)).words)


@rule("step", *_ADDING)
def extended(reader: Reader, subject: Value, extra: Value, behind: str = "") -> Readings:
    is_usable = subject.constant is None and (subject.type == STRING or is_number(subject.type))
    is_more = extra.type == STRING or (subject.type == STRING and extra.type.is_primitive)
    if is_usable and is_more and subject.code not in extra.uses and "subject" not in extra.assumed:
        yield concatenated(subject, extra) if behind else concatenated(extra, subject)


@rule("step", *(f"{pattern} {_IF_MISSING}" for pattern in _ADDING))
@rule(
    "step",
    "ensure|make_sure [that] [it] behind=ends with|in <extra:value> [,] [adding_it_if_missing|adding_one_if_needed]",
    "ensure|make_sure [that] [it] starts|begins with <extra:value> [,] [adding_it_if_missing|adding_one_if_needed]",
    "ensure|make_sure [it_has|there_is] behind=trailing <extra:value>",
    "ensure|make_sure [it_has|there_is] leading <extra:value>",
)
@on_text
def extended_once(reader: Reader, subject: Value, extra: Value, behind: str = "") -> Readings:
    subject = held(reader, subject, "text")
    if test := text_test(reader, subject, "endsWith" if behind else "startsWith", extra):
        longer = concatenated(subject, extra) if behind else concatenated(extra, subject)
        found = made(f"{test.code} ? {subject.code} : {longer.code}", STRING, test, binding=CHOICE, words=subject.words)
        yield found.assuming("set phrase")


@rule(
    "step",
    "wrap~|surround~|enclose~|put [it|each] in|with|by|between <left:value>",
    "wrap~|surround~|enclose~|put [it|each] in|with|by|between <left:value> and <right:value>",
    f"[wrap~|surround~|enclose~|put] [it|each] in|with|inside pair={PAIR}",
    f"put|add|with pair={PAIR} around [it]",
    "pair=quote|quoted [it]",
)
def wrapped(
    reader: Reader, subject: Value, left: Value | None = None, right: Value | None = None, pair: str = ""
) -> Readings:
    left, right = (left, right or left.bare()) if left else pair_of("quotes" if pair.startswith("quote") else pair)
    is_one = subject.constant is None and not reader.reach.element(subject.type)
    if is_one and isinstance(left.constant, str) and isinstance(right.constant, str):
        yield concatenated(left, plain(reader, subject), right)


@rule("step", "insert <extra:value> at [index|position] <index:value>")
@on_text
def inserted(reader: Reader, subject: Value, extra: Value, index: Value) -> Readings:
    if is_count(index) and textual(extra):
        code = f"new StringBuilder({subject.code}).insert({index.code}, {extra.code}).toString()"
        yield made(code, STRING, subject, extra, index, words=subject.words)


@rule(
    "step",
    "[side=left|right] [fill=zero|space] [other=left|right] pad~|fill~ <details>",
    "side=left|right verb=align~|justify~ <details>",
)
def padded(
    reader: Reader, subject: Value, details: Span, side: str = "", fill: str = "", other: str = "", verb: str = ""
) -> Readings:
    """The width, the side and the filling may come in any order."""
    side = {"left": "right", "right": "left"}[side] if verb else side or other
    marks, width = [text('"0"' if fill == "zero" else '" "')] * bool(fill), list[Value]()
    for word in details:
        if word in ("left", "leading", "front", "right", "trailing", "end"):
            side = "left" if word in ("left", "leading", "front") else "right"
        elif (
            (value := next(iter(reader.values((word,))), None))
            and value.code != subject.code
            and (word not in _PADDING_WORDS or value.code == word)
        ):
            (marks if value.constant == 0 or not is_count(value) else width).append(value)
        elif word not in _PADDING_WORDS:
            return
    mark = text('"0"') if marks and marks[0].constant == 0 else textual(marks[0]) if marks else text('" "')
    if len(width) == 1 and len(marks) <= 1 and mark and subject.constant is None:
        is_zero = mark.code == '"0"' or (not marks and "digits" in (*details, *subject.words))
        yield _padded(reader, subject, width[0], text('"0"') if is_zero else mark, side or "left" * is_zero)


def _padded(reader: Reader, subject: Value, width: Value, mark: Value, side: str) -> Value | None:
    is_known = isinstance(width.constant, Decimal)
    if not side:
        found = _padded(reader, subject, width, mark, "left" if is_number(subject.type) else "right")
        return found and found.assuming("unusual")
    if is_whole(subject.type) and mark.code == '"0"' and side == "left":
        form = f'"%0{width.code}d"' if is_known else f'"%0" + {width.within(PRODUCT)} + "d"'
        return made(f"String.format({form}, {subject.code})", STRING, subject, width, mark, words=subject.words)
    if not (subject.type == STRING or is_number(subject.type)):
        return None
    if mark.code == '" "' and is_known:
        form = f"%{'-' * (side == 'right')}{width.code}s"
        return made(f'String.format("{form}", {subject.code})', STRING, subject, width, mark, words=subject.words)
    subject = held(reader, as_text(subject), "text")
    filling = mark.call(f"repeat(Math.max(0, {width.within(SUM)} - {subject.code}.length()))", STRING, width)
    return concatenated(filling, subject) if side == "left" else concatenated(subject, filling)


@rule(
    "step",
    f"[format~] [it] [as|to|with|in] [at_least] <count:value> {_UNITS} [wide|long] [,] with|and leading zeros|zeroes",
    f"[format~] [it] [as|to|with|in] [at_least] <count:value> {_UNITS} [wide|long] [,] zero padded",
    f"[format~] [it] with leading zeros|zeroes [,] to|in [width] <count:value> [{_UNITS}]",
    "[format~] [it] as|to|with|in <count:value> bare=digits|digit [string|number]",
)
def with_zeros(reader: Reader, subject: Value, count: Value, bare: str = "") -> Readings:
    if is_count(count) and (is_whole(subject.type) or (is_text(subject) and not bare)):
        yield _padded(reader, subject, count, text('"0"'), "left")


@rule(
    "value",
    "<left:value> and|,|then <right:value> [,] separated_by|joined_by|joined_with|with <between:value>"
    " [between|in_between|between_them]",
    "join|concatenate|combine <left:value> and <right:value> with|using <between:value>"
    " [between|in_between|between_them]",
    "<left:value> ,|then|and <between:value> ,|then|and <right:value>",
)
def side_by_side(reader: Reader, left: Value, between: Value, right: Value) -> Readings:
    sides = left, right
    is_plain = all(side.constant is None and (side.type == STRING or side.type.is_primitive) for side in sides)
    if isinstance(between.constant, str) and between.type == STRING and is_plain and "subject" not in right.assumed:
        yield concatenated(left, between, right)


@rule("value", "<words>")
def several_names(reader: Reader, words: Span) -> Readings:
    """`street, city and country`, for a step that takes many values."""
    names = [word for word in words if word not in (",", "and")]
    if len(names) < 2 or len(words) < 2 * len(names) - 1 or words[-2] != "and":
        return
    values = [value for name in names for value in reader.variables if value.code.lower() == name.lower()]
    kinds = {value.type for value in values}
    if len(values) == len(set(names)) == len(names) and len(kinds) == 1 and not reader.reach.element(values[0].type):
        code = f"java.util.stream.Stream.of({', '.join(value.code for value in values)})"
        yield stream_of(reader, code, kinds.pop(), ("values",), *values).assuming("unusual")


@rule("step", "[as] one <quoted> [pair|entry] per line", "[as] <quoted> lines")
@on_flows
def one_per_line(reader: Reader, flow: Value, quoted: Span) -> Readings:
    for lines in reader.steps(("as", *quoted), flow) if quoted[0][0] == '"' else ():
        is_text = reader.goal.type == STRING and lines.flow
        yield joined(reader, lines, text('"\\n"')) if is_text else lines
