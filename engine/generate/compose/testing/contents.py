"""What a test claims of a collection's elements."""

from __future__ import annotations

from limner.engine.generate.compose.code.fitting import fit, plain
from limner.engine.generate.compose.code.kinds import is_jdk
from limner.engine.generate.compose.expressions.arguments import arguments_in
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.testing.assertions import equality, fluent
from limner.engine.generate.compose.testing.frameworks import ASSERTJ, JUNIT_4, JUPITER, library_of
from limner.engine.generate.compose.values import Value, statement
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import Type

_IN_ORDER = "in_that_order|in_this_order|in_order|in_exactly_that_order|in_exactly_this_order|in_same_order"
_ANY_ORDER = (
    "in_any_order|ignoring_order|regardless_of_order|in_some_order|order_does_not_matter|order_ignored|any_order"
    "|order_irrelevant|in_whatever_order|in_no_particular_order"
)
_ORDER = f"order={_IN_ORDER}|{_ANY_ORDER}"
_HOLDS = "contain~|has|have|hold~|is|are|be|include~|list|lists|consist~_of"
_NO_MORE = "[,|and|,_and] nothing_else|nothing_more|no_others"
NEEDS = JUPITER, JUNIT_4, ASSERTJ


def _items(reader: Reader, words: Span, element: Type) -> list[Value]:
    for arguments in arguments_in(reader, words, ()):
        values = [value for each in arguments if (value := fit(reader, each.value, element))]
        if len(values) == len(arguments) and all(each.joint in ("", ",", "and") for each in arguments):
            return values
    return []


def _as_list(reader: Reader, listed: str) -> str:
    return f"java.util.{'List.of' if reader.reach.release >= 9 else 'Arrays.asList'}({listed})"


@rule(
    "claim",
    f"<actual:value> {_HOLDS} exactly|just|only <items> [,] [{_ORDER}]",
    f"<actual:value> {_HOLDS} [exactly|just|only] <items> [,] [{_ORDER}] {_NO_MORE}",
    f"<actual:value> is|are|be <items> [,] {_ORDER}",
)
def exactly(reader: Reader, actual: Value, items: Span, order: str) -> Readings:
    actual, library = plain(reader, actual), library_of(reader)
    if not (element := reader.reach.element(actual.type)) or not (values := _items(reader, items, element)):
        return
    is_ordered = bool(actual.type.dims) or reader.reach.is_a(actual.type, "List")
    is_loose = not is_ordered or order.replace(" ", "_") in _ANY_ORDER.split("|")
    listed = ", ".join(value.code for value in values)
    if library == ASSERTJ:
        code = fluent(actual.code, "containsExactly" + "InAnyOrder" * is_loose, listed)
    elif actual.type.dims:
        delta = ", 0.0" * (library == JUNIT_4 and element.name == "double")
        code = "" if is_loose else f"{library}.assertArrayEquals(new {actual.type} {{{listed}}}, {actual.code}{delta});"
    elif not is_loose:
        code = equality(library, _as_list(reader, listed), actual.code)
    else:
        size = equality(library, str(len(values)), f"{actual.code}.size()")
        is_distinct = len({value.code for value in values}) == len(values)
        code = f"{size}\n{library}.assertTrue({actual.code}.containsAll({_as_list(reader, listed)}));" * is_distinct
    # As a condition, "is exactly 1, 3, 7" would be a choice of sizes.
    yield statement(code, actual, *values).assuming("set phrase", "set phrase") if code else None


@rule("claim", "<actual:value> contain~|include~|has|have [both|at_least|all_of] <items> [,] [among_others]")
def including(reader: Reader, actual: Value, items: Span) -> Readings:
    actual, library = plain(reader, actual), library_of(reader)
    element = reader.reach.element(actual.type) if not actual.type.dims or library == ASSERTJ else None
    if element and len(values := _items(reader, items, element)) > 1:
        listed = ", ".join(value.code for value in values)
        code = f"{library}.assertTrue({actual.code}.containsAll({_as_list(reader, listed)}));"
        yield statement(fluent(actual.code, "contains", listed) if library == ASSERTJ else code, actual, *values)


@rule(
    "claim",
    f"<actual:value> {_HOLDS} [exactly] same <noun?> as <expected:value> [,] [but] {_ORDER}",
    f"<actual:value> and <expected:value> {_HOLDS} same <noun?> [,] [but] {_ORDER}",
    f"<actual:value> equal|equals|match|matches <expected:value> [,] [but] {_ORDER}",
)
def same_elements(reader: Reader, actual: Value, expected: Value, order: str, noun: Span = ()) -> Readings:
    actual, expected = (expected, actual) if "expected" in actual.words else (actual, expected)
    element, library = reader.reach.element(actual.type), library_of(reader)
    is_plain = not (actual.flow or expected.flow or actual.type.dims or expected.type.dims) and len(noun) <= 1
    if not (element and is_plain and element == reader.reach.element(expected.type) and actual.code != expected.code):
        return
    if noun and not is_jdk(element) and reader.members(noun, actual):
        return  # `the same ids` is less than the same elements
    is_loose = order.replace(" ", "_") in _ANY_ORDER.split("|")
    if library == ASSERTJ:
        code = fluent(actual.code, f"containsExactly{'InAnyOrder' * is_loose}ElementsOf", expected.code)
    elif is_loose and reader.reach.is_comparable(element):
        how = ".stream().sorted().collect(java.util.stream.Collectors.toList())"
        code = equality(library, expected.code + how, actual.code + how)
    else:
        code = "" if is_loose else equality(library, expected.code, actual.code)
    yield statement(code, actual, expected).assuming("set phrase") if code else None


@rule(
    "claim",
    "[there] [is|are|be] no duplicates|repeats in|among <actual:value>",
    "<actual:value> has|have|contain~ no duplicates",
)
def without_repeats(reader: Reader, actual: Value) -> Readings:
    if library_of(reader) == ASSERTJ and reader.reach.element((actual := plain(reader, actual)).type):
        yield statement(fluent(actual.code, "doesNotHaveDuplicates"), actual).assuming("set phrase")


@rule("claim", "nobody|nothing|no_one|none is|are|be|remains [left] in|on <words>")
def nothing_in(reader: Reader, words: Span) -> Readings:
    yield from reader.read("claim", (*words, "is", "empty"))
