"""What a test claims: that a condition holds, that two things are the same, that a call throws."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import DECIMAL, DOUBLE, held_by, is_number
from limner.engine.generate.compose.expressions.arguments import arguments_in
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.preparing.wording import tidied
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.statements.errors import exception_classes
from limner.engine.generate.compose.testing.assertions import assertions, equality, fluent
from limner.engine.generate.compose.testing.frameworks import ASSERTJ, JUNIT_4, JUPITER, asserter, is_asserting, is_test
from limner.engine.generate.compose.values import Value, block, negated, statement
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box
from limner.engine.java.types import INT, STRING

CHECK = "assert|asserts|expect|expects|check|checks|verify|verifies|make_sure|ensure|confirm|test|validate"
_IS = "is|are|be|equal|equals|is_equal_to|are_equal_to|be_equal_to|matches|match"
_STATING = word_set("is are has have contain contains equal equals")
_SUPPOSING = word_set("if when given assume suppose now once since because")
_THROWS = "throw|throws|raise|raises|fail_with|fails_with|to_throw|is_rejected_with|be_rejected_with|results_in"
_WITH_MESSAGE = "[,] [and|with|whose] message|saying [is|of]"
NEEDS = JUPITER, JUNIT_4, ASSERTJ


@rule("action", "<words>")
def stated(reader: Reader, words: Span) -> Readings:
    """In a test, a whole hint that states a fact asks to assert it."""
    is_whole = words == reader.reading.tokens.span and reader.goal.kind == "none" and words[0] not in _SUPPOSING
    if is_whole and not _STATING.isdisjoint(words[1:]) and is_test(reader) and asserter(reader):
        yield from (claim.assuming("unusual") for claim in reader.read("claim", words))


@rule("action", f"{CHECK} [:|that|if|whether] <words>", "<subject> should|must|shall|has_to|is_expected_to <words>")
def asserted(reader: Reader, words: Span, subject: Span = ()) -> Readings:
    # Inside a loop that the hint does not ask for, an assertion may never run.
    is_looped = reader.elements and {"each", "every"}.isdisjoint(reader.reading.tokens.span)
    if asserter(reader) and is_asserting(reader) and not is_looped:
        wordings = [(*tidied(subject), *words)]
        wordings += [(*words[:at], *words[at + 1 :]) for at, word in enumerate(words) if word == "to" and not subject]
        for at, wording in enumerate(wordings):
            if not at or reader.reading.tokens.span[0] == "expect":
                yield from (claim.assuming("set phrase") for claim in reader.read("claim", wording))


def _library(reader: Reader) -> str:
    return asserter(reader) or JUPITER


@rule("claim", "<condition:condition>")
def holding(reader: Reader, condition: Value) -> Readings:
    codes = dict.fromkeys(assertions(reader, _library(reader), condition))
    for at, code in enumerate(codes):
        yield statement(code, condition, topic=condition.topic).assuming(*("far-fetched",) * at)


@rule("claim", "<first:claim> and|,|,_and|;|and_that|,_and_that <rest>")
def claims_in_turn(reader: Reader, first: Value, rest: Span) -> Readings:
    inner = reader.following(first)
    said = (first.topic.code, *rest) if first.topic and rest[0] in _STATING else rest
    for second in inner.read("claim", said) or inner.read("claim", rest):
        if second.code != first.code:
            yield statement(f"{first.code}\n{second.code}", first, second, topic=first.topic).assuming("unusual")


@rule("claim", "<words> [does] [denied=not] return~|give~|yield~|produce~ <expected:value>")
def returning(reader: Reader, words: Span, denied: str, expected: Value) -> Readings:
    for actual in _deeds(reader, words, as_values=True):
        if "(" in actual.code and (equal := compared(reader, actual, "==", expected)):
            yield from holding(reader, (negated(equal) if denied else equal)._replace(topic=actual.bare()))


@rule(
    "claim",
    "<first:value> and <second:value> are|be [denied=not] equal",
    "<first:value> and <second:value> denied=differ",
)
def equal_pair(reader: Reader, first: Value, second: Value, denied: str) -> Readings:
    if equal := compared(reader, first, "==", second):
        yield from holding(reader, negated(equal) if denied else equal)


@rule("claim", "[exception|error] ['s] message <words>")
def of_the_message(reader: Reader, words: Span) -> Readings:
    errors = [value for value in reader.variables if reader.reach.index.extends(value.type, "java.lang.Throwable")]
    for message in (error.call("getMessage()", STRING, words=("message",)) for error in errors[:1]):
        for condition in reader.on(message).tests(words, message):
            yield from holding(reader, condition._replace(topic=message.bare()))


@rule("claim", "<holder:value> contain~|hold~|has_value|have_value|is_present_with [value] <expected:value>")
def holding_a_value(reader: Reader, holder: Value, expected: Value) -> Readings:
    if held_by(holder.type) and (wanted := fit(reader, expected, holder.type)):
        yield statement(equality(_library(reader), wanted.code, holder.code), holder, expected).assuming("set phrase")


@rule(
    "claim",
    "<table:value> map~|contain~|has|have [entry|key|mapping] <key:value> to|->|=|with_value|mapped_to <value:value>",
)
def having_an_entry(reader: Reader, table: Value, key: Value, value: Value) -> Readings:
    pair, library = reader.reach.mapping(table.type), _library(reader)
    if pair and (own := fit(reader, key, pair[0])) and (held := fit(reader, value, pair[1])):
        code = equality(library, held.code, f"{table.code}.get({own.code})")
        code = fluent(table.code, "containsEntry", f"{own.code}, {held.code}") if library == ASSERTJ else code
        yield statement(code, table, own, held).assuming("set phrase", "set phrase")


@rule("claim", "<claim:claim> [,] with_message|with_failure_message|otherwise_say|or_fail_with <message:value>")
def explained(reader: Reader, claim: Value, message: Value) -> Readings:
    """The message of an expected exception is `throwing`'s."""
    library = _library(reader)
    if message.type == STRING and "\n" not in claim.code and "Throw" not in claim.code and library != ASSERTJ:
        last = f"{claim.code.removesuffix(');')}, {message.code});"
        yield statement(
            last if library == JUPITER else claim.code.replace("(", f"({message.code}, ", 1), claim, message
        )


@rule(
    "claim",
    "[there] is|are|be [exactly] <count:value> <things:value>",
    "<things:value> has|have|contain~|hold~ [exactly] <count:value> element|elements|item|items|entry|entries",
)
def so_many(reader: Reader, count: Value, things: Value) -> Readings:
    if is_number(count.type) and (reader.reach.element(things.type) or reader.reach.mapping(things.type)):
        size = None if things.flow else things.call("length" if things.type.dims else "size()", INT)
        for condition in reader.on(things).tests(("size", "is", count.code), things) if size is None else ():
            yield from holding(reader, condition.after(count))
        if size and (equal := compared(reader, size, "==", count)):
            # As a condition these words mean "at least", but a test means the exact number.
            exact = filter(None, holding(reader, equal.assuming("set phrase", "set phrase")))
            yield from (claim._replace(topic=things.bare()) for claim in exact)


@rule(
    "claim",
    "<actual:value> [is|are|be] [denied=not] [be] very_same|same|identical [instance|object|reference] as|to"
    " <expected:value>",
    "<actual:value> and <expected:value> [are|be] [denied=not] [be] same|identical [instance|object|reference]",
)
def identical(reader: Reader, actual: Value, denied: str, expected: Value) -> Readings:
    """Two texts or numbers are "the same" if they are equal."""
    is_meant = not {"instance", "object", "reference", "very"}.isdisjoint(reader.reading.tokens.span)
    if actual.uses and actual.code != expected.code and not actual.type.is_primitive and is_meant:
        library, denial = _library(reader), denied.title()
        code = f"{library}.assert{denial}Same({expected.code}, {actual.code});"
        code = fluent(actual.code, f"is{denial}SameAs", expected.code) if library == ASSERTJ else code
        yield statement(code, actual, expected).assuming("set phrase")


@rule(
    "claim",
    f"<actual:value> [{_IS}] [close_to|about|approximately|roughly] <expected:value> [,]"
    " within|to_within|give_or_take|plus_or_minus|with_tolerance|with_delta [tolerance|delta] [of] <delta:value>",
    "<actual:value> is|be within <delta:value> of <expected:value>",
)
def close(reader: Reader, actual: Value, expected: Value, delta: Value) -> Readings:
    values = actual, expected, delta
    are_numbers = all(is_number(value.type) and value.type != DECIMAL for value in values)
    if are_numbers and actual.uses and actual.code != expected.code and not delta.unit:
        spelled = [f"{v.code}.0" if v.code.isdigit() and box(actual.type) == box(DOUBLE) else v.code for v in values]
        yield statement(equality(_library(reader), spelled[1], actual.code, delta=spelled[2]), *values)


@rule("claim", f"<actual:value> {_IS} <expected:value>", "<actual:value> and <expected:value> are|be equal")
def equal_arrays(reader: Reader, actual: Value, expected: Value) -> Readings:
    if actual.type.dims and actual.type == expected.type and actual.code != expected.code:
        actual, expected = (expected, actual) if "expected" in actual.words else (actual, expected)
        code = equality(_library(reader), expected.code, actual.code).replace("assertEquals", "assertArrayEquals")
        yield statement(code, actual, expected)


@rule("claim", "[both|two] [arrays|lists|sets|maps|values|strings|objects|they] are|be equal|same|identical_in_content")
def both_equal(reader: Reader) -> Readings:
    pair = [value for value in reader.variables if not value.assumed]
    if len(pair) == 2 and pair[0].type == pair[1].type:
        yield from reader.read("claim", (pair[0].code, "equals", pair[1].code))


@rule("claim", "<actual:value> is|are|be sorted|in_ascending_order|sorted_ascending")
def in_order(reader: Reader, actual: Value) -> Readings:
    element, library = reader.reach.element(actual.type), _library(reader)
    if element and reader.reach.is_a(actual.type, "List") and reader.reach.is_comparable(element):
        ordered = f"{actual.code}.stream().sorted().collect(java.util.stream.Collectors.toList())"
        code = fluent(actual.code, "isSorted") if library == ASSERTJ else equality(library, ordered, actual.code)
        yield statement(code, actual).assuming("set phrase")


@rule("claim", "<actual:value> is|be [instance_of|of_type|instanceof] <name>")
def of_a_class(reader: Reader, actual: Value, name: Span) -> Readings:
    typed = reader.reading.tokens.capitalised.get(name[0].lower(), "") if len(name) == 1 else ""
    for type_ in reader.reach.classes_named(typed)[:1] if typed and actual.uses else ():
        if reader.reach.index.extends(type_, actual.type.name) and type_.name != actual.type.name:
            code = f"{_library(reader)}.assertTrue({actual.code} instanceof {type_.name});"
            is_fluent = _library(reader) == ASSERTJ
            yield statement(fluent(actual.code, "isInstanceOf", f"{type_.name}.class") if is_fluent else code, actual)


@rule(
    "claim",
    "<actual:value> contain~|has|have|hold~|is|are|be exactly|just <items> [,] [order=in_any_order|in_that_order"
    "|in_this_order|in_order|ignoring_order|regardless_of_order|in_some_order]",
    "<actual:value> is|are|be <items> [,] order=in_any_order|in_that_order|in_this_order|in_order",
)
def exactly(reader: Reader, actual: Value, items: Span, order: str) -> Readings:
    element, library = reader.reach.element(actual.type), _library(reader)
    is_loose = not reader.reach.is_a(actual.type, "List") or order not in (
        "",
        "in that order",
        "in this order",
        "in order",
    )
    for arguments in (
        arguments_in(reader, items, ()) if element and reader.reach.is_a(actual.type, "Collection") else ()
    ):
        values = [value for each in arguments if element and (value := fit(reader, each.value, element))]
        if len(values) < len(arguments) or any(each.joint not in ("", ",", "and") for each in arguments):
            continue
        listed = ", ".join(value.code for value in values)
        wanted = f"java.util.{'List.of' if reader.reach.release >= 9 else 'Arrays.asList'}({listed})"
        if library == ASSERTJ:
            code = fluent(actual.code, "containsExactly" + "InAnyOrder" * is_loose, listed)
        elif not is_loose:
            code = equality(library, wanted, actual.code)
        elif len({value.code for value in values}) == len(values):
            size = equality(library, str(len(values)), f"{actual.code}.size()")
            code = f"{size}\n{library}.assertTrue({actual.code}.containsAll({wanted}));"
        else:
            continue
        yield statement(code, actual, *values).assuming("set phrase")


def _deeds(reader: Reader, words: Span, *, as_values: bool = False) -> Iterator[Value]:
    """`calling cancel on the order`, `withdrawing 500`."""
    words = tidied(words[1:] if words[0] in ("calling", "invoking", "we", "i", "call") and words[1:] else words)
    if words[1:2] == ("'s",) and words[2:]:  # `order.cancel(reason)`
        for owner in reader.values(words[:1]) if len(words) == 3 and not as_values else ():
            if any(method.name == words[2] and not method.params for method in reader.reach.methods(owner.type)):
                yield statement(f"{owner.code}.{words[2]}();", owner)
        yield from _deeds(reader, (words[2], words[0], *words[3:]), as_values=as_values)
    root = thesaurus().root(words[0]) if words and words[0].endswith("ing") else ""
    for wording in (words, *((stem, *words[1:]) for stem in (root, f"{root}e") if root)) if words else ():
        yield from () if as_values else (action for action in reader.actions(wording) if not action.jumps)
        yield from (value for value in reader.values(wording) if value.code.endswith(")") and not value.setup)


def _as_lambda(deed: Value) -> str:
    is_simple = "\n" not in deed.code and " = " not in deed.code
    return f"() -> {deed.code.removesuffix(';')}" if is_simple else block("() ->", deed.code)


@rule(
    "claim",
    f"<words> {_THROWS} <error>",
    f"<words> {_THROWS} <error> {_WITH_MESSAGE} <message:value>",
    "<error> [is|be|gets] [thrown|raised] when|from|on|by|for|if <words>",
    f"[it] {_THROWS} <error> when|on|for|if <words>",
)
def throwing(reader: Reader, words: Span, error: Span, message: Value | None = None) -> Readings:
    library = _library(reader)
    for type_, assumed in exception_classes(reader, error) if not message or message.type == STRING else ():
        for deed in _deeds(reader, words):
            if library == ASSERTJ:
                said = f".hasMessage({message.code})" if message else ""
                code = f"{ASSERTJ}.assertThatThrownBy({_as_lambda(deed)}).isInstanceOf({type_.name}.class){said};"
            else:
                code = f"{library}.assertThrows({type_.name}.class, {_as_lambda(deed)});"
                if message:
                    name = reader.unused_name("thrown", "error")
                    code = f"{type_.name} {name} = {code}\n{equality(library, message.code, f'{name}.getMessage()')}"
            yield statement(code, deed, *filter(None, [message])).assuming(*assumed)


@rule("claim", "<words> [does] not throw|fail [anything|exception|any_exception]", "<words> throws nothing")
def not_throwing(reader: Reader, words: Span) -> Readings:
    for deed in _deeds(reader, words):
        if _library(reader) == ASSERTJ:
            yield statement(f"{ASSERTJ}.assertThatCode({_as_lambda(deed)}).doesNotThrowAnyException();", deed)
        elif _library(reader) == JUPITER:
            yield statement(f"{JUPITER}.assertDoesNotThrow({_as_lambda(deed)});", deed)


@rule("action", "fail [test] [with|saying] [message] <message:value>")
def failing(reader: Reader, message: Value) -> Readings:
    if asserter(reader) and is_test(reader) and message.type == STRING:
        yield statement(f"{_library(reader)}.fail({message.code});", message).assuming("set phrase", "set phrase")
