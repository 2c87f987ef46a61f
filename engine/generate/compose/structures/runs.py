"""Work that walks a list: streaks, taking turns, a grid's other axis, and the first number that a set lacks."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.fitting import fit, number
from limner.engine.generate.compose.code.indexing import RANGE, Indexed, indexed
from limner.engine.generate.compose.code.kinds import BYTES, generic
from limner.engine.generate.compose.code.reuse import local_name
from limner.engine.generate.compose.files.paths import FILES, as_path
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.queries.filters import is_count
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.structures.neighbours import two_lists
from limner.engine.generate.compose.structures.positions import tests_at
from limner.engine.generate.compose.values import AND, Value, block, made
from limner.engine.generate.hint.tokens import Span, number_in
from limner.engine.java.generics import unbox
from limner.engine.java.types import BOOLEAN, INT, PRIMITIVES, STRING

_ALIKE = ("equal", "same", "identical", "repeated", "duplicate", "one")
_STREAMED = ("int", "long", "double")


def _loop(items: Indexed, body: str) -> str:
    return block(f"for (int {items.counter} = 0; {items.counter} < {items.size}; {items.counter}++)", body)


@rule(
    "step",
    "[length|size] [of] longest [consecutive|unbroken] streak|run|stretch|sequence of [consecutive] <words> [in_row]",
    "most|max|maximum [number_of] consecutive <words>",
    "most|max|maximum [number_of] <words> in row",
)
def longest_streak(reader: Reader, subject: Value, words: Span) -> Readings:
    whole = subject.call("toCharArray()", PRIMITIVES["char"].with_dims(1)) if subject.type == STRING else subject
    if reader.elements or subject.constant is not None or not (items := indexed(reader, whole)):
        return
    best, current = local_name(reader, items.whole, "longest"), local_name(reader, items.whole, "streak")
    steps = [(f"{test.within(AND)} ? {current} + 1 : 0", test) for test in tests_at(reader, items, words)]
    same = compared(reader, items.at(), "==", items.at(f"{items.counter} - 1"))
    if words[0] in _ALIKE and len(words) <= 2 and same:
        steps = [(f"{items.counter} > 0 && {same.code} ? {current} + 1 : 1", same)]
    for step, test in steps:
        loop = _loop(items, f"{current} = {step};\n{best} = Math.max({best}, {current});")
        found = made(best, INT, items.whole, test, words=("length",))
        yield found._replace(setup=(*found.setup, f"int {best} = 0;", f"int {current} = 0;", loop))


@rule(
    "value",
    "interleave|alternate [elements|items] [between|of|from] [them|two|both] [lists] [,] [starting|beginning] [with]"
    " <first?>",
    "interleave|alternate [elements|items] [between|of|from] <first> and|with <second>",
)
def in_turns(reader: Reader, first: Span, second: Span = ()) -> Readings:
    lists = list(two_lists(reader))
    named = [value.code for words in (first, second) if words for value in reader.values(words)[:1]]
    if (
        len(lists) != 2
        or len(named) != bool(first) + bool(second)
        or not {each.code for each in lists}.issuperset(named)
    ):
        return
    sides = [indexed(reader, each) for each in sorted(lists, key=lambda each: each.code not in named[:1])]
    if sides[0] and sides[1] and sides[0].element == sides[1].element and not reader.elements:
        name, at, type_ = reader.unused_name("merged", "mixed"), sides[0].counter, generic("List", sides[0].element)
        body = "\n".join(block(f"if ({at} < {side.size})", f"{name}.add({side.at().code});") for side in sides if side)
        loop = block(f"for (int {at} = 0; {at} < Math.max({sides[0].size}, {sides[1].size}); {at}++)", body)
        yield made(name, type_, *lists, words=("merged",))._replace(
            setup=(f"{type_} {name} = new java.util.ArrayList<>();", loop)
        )


@rule("step", "transpose~ [it|matrix|grid]", "swap rows and columns")
def transposed(reader: Reader, subject: Value) -> Readings:
    if subject.type.dims == 2 and subject.type.name in _STREAMED and (rows := indexed(reader, subject)):
        grid, column, row = rows.whole.code, reader.unused_name("column", "x"), reader.unused_name("cells", "y")
        cells = f"java.util.Arrays.stream({grid}).mapTo{subject.type.name.title()}({row} -> {row}[{column}]).toArray()"
        code = f"{RANGE}(0, {grid}.length == 0 ? 0 : {grid}[0].length).mapToObj({column} -> {cells})"
        yield made(f"{code}.toArray({subject.type}::new)", subject.type, rows.whole, words=("rows",))


@rule("step", "reverse~|backwards|mirror~ [it]")
def reversed_array(reader: Reader, subject: Value) -> Readings:
    """As an expression, so that it can be done to each row."""
    is_copied = reader.goal.kind != "none" or reader.elements
    if subject.type.dims == 1 and subject.type.name in _STREAMED and is_copied and (items := indexed(reader, subject)):
        mapping = "map" if subject.type.name == "int" else f"mapTo{subject.type.name.title()}"
        mirrored = items.at(f"{items.size} - 1 - {items.counter}")
        code = f"{items.places()}.{mapping}({items.counter} -> {mirrored.code}).toArray()"
        yield made(code, subject.type, items.whole, words=subject.words)


@rule("test", "start~|begin~ [with] [bytes|magic_bytes|magic_number|signature] <words>")
def starts_with_bytes(reader: Reader, subject: Value, words: Span) -> Readings:
    codes = [word for word in words if word not in (",", "and")]
    if not all(word.startswith("0x") and (number_in(word) or 0) < 256 for word in codes) or reader.elements:
        return
    size, wanted = len(codes), f"new byte[] {{{', '.join(f'(byte) {word}' for word in codes)}}}"
    if subject.type == BYTES:
        is_equal = f"java.util.Arrays.equals({subject.code}, 0, {size}, {wanted}, 0, {size})"
        yield made(f"{subject.code}.length >= {size} && {is_equal}", BOOLEAN, subject, binding=AND)
    elif path := as_path(subject):
        head, stream = reader.unused_name("head", "start"), reader.unused_name("in", "stream")
        read = block(
            f"try (java.io.InputStream {stream} = {FILES}.newInputStream({path.code}))",
            f"{head} = {stream}.readNBytes({size});",
        )
        yield made(f"java.util.Arrays.equals({head}, {wanted})", BOOLEAN, path)._replace(
            setup=(f"byte[] {head};", read)
        )


@rule(
    "value",
    "lowest|smallest|first|next [sign=positive|not_negative] [free|unused] <noun>"
    " [from|starting_at|starting_from|at_least] <start?> [up|upwards]"
    " [that|which] [is] not <words>",
)
def first_free(reader: Reader, sign: str, noun: Span, start: Span, words: Span) -> Readings:
    is_noun = len(noun) <= 2 and (noun[-1] in ("number", "integer", "int", "id", "index") or reader.are_foreign(noun))
    starts = (
        [value for value in reader.values(start) if is_count(value)]
        if start
        else [number(Decimal(sign == "positive"))] * bool(sign)
    )
    taken = [value for value in reader.values(words[words[0] == "in" :]) if reader.reach.is_a(value.type, "Collection")]
    if (
        is_noun
        and starts
        and taken
        and unbox(reader.reach.element(taken[0].type) or STRING) == INT
        and not reader.elements
    ):
        name = reader.unused_name("free", "next")
        setup = f"int {name} = {starts[0].code};", block(f"while ({taken[0].code}.contains({name}))", f"{name}++;")
        yield made(name, INT, starts[0], taken[0], words=("free",))._replace(setup=setup)


@rule(
    "value",
    "[create|make] [new|fresh] [kind=int|long|double|boolean|string] array of [size|length] <size:value>"
    " [ints|longs|doubles|elements|slots]"
    " [,] [all] set_to|filled_with|initialized_to|initialised_to <value:value>",
)
def filled_array(reader: Reader, kind: str, size: Value, value: Value) -> Readings:
    element = reader.reach.element(reader.goal.type) if reader.goal.type.dims else PRIMITIVES.get(kind, value.type)
    if element and is_count(size) and (filling := fit(reader, value, element)) and not reader.elements:
        name, type_ = reader.unused_name("filled", "array"), element.with_dims(1)
        setup = f"{type_} {name} = new {element}[{size.code}];", f"java.util.Arrays.fill({name}, {filling.code});"
        yield made(name, type_, size, filling, words=("filled",))._replace(setup=setup)
