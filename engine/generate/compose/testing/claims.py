"""What a test claims of its values: that a condition holds, or that two things are the same."""

from __future__ import annotations

from limner.engine.english.identifiers import VERBS, word_set
from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import DECIMAL, DOUBLE, held_by, is_number
from limner.engine.generate.compose.expressions.names import two_called
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.preparing.wording import tidied
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.testing.assertions import assertions, equality, fluent
from limner.engine.generate.compose.testing.frameworks import (
    ASSERTJ,
    JUNIT_4,
    JUPITER,
    asserter,
    is_arranging,
    is_asserting,
    is_test,
    library_of,
)
from limner.engine.generate.compose.values import Value, negated, statement
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box
from limner.engine.java.types import INT, STRING

CHECK = "assert|asserts|expect|expects|check|checks|verify|verifies|make_sure|ensure|confirm|test|validate"
_IS = "is|are|be|equal|equals|is_equal_to|are_equal_to|be_equal_to|matches|match"
_STATING = word_set("is are has have contain contains equal equals include includes starts ends holds hold")
_SUPPOSING = word_set("if when given assume suppose now once since because")
_MEASURING = word_set("last lasts take takes cost costs weigh weighs span spans")
_ASSUMPTIONS = {JUPITER: "org.junit.jupiter.api.Assumptions", JUNIT_4: "org.junit.Assume"}
NEEDS = JUPITER, JUNIT_4, ASSERTJ


@rule("action", "<words>")
def stated(reader: Reader, words: Span) -> Readings:
    """In a test, a whole hint that states a fact asks to assert it."""
    is_whole = words == reader.reading.tokens.span and reader.goal.kind == "none" and words[0] not in _SUPPOSING
    if is_whole and is_test(reader) and asserter(reader) and not is_arranging(reader):
        is_order = words[0] in VERBS and words[0] not in reader.reach.nouns and words[0] != "compare"
        if not is_order or not _STATING.isdisjoint(words[1:]):
            # `the customer now has 60 points` could also be an order to make it so.
            is_outcome = not {"now", "still", "afterwards", "then"}.isdisjoint(words)
            said = words[words[0] == "then" :]
            yield from (
                claim.assuming("set phrase" if is_outcome else "unusual") for claim in reader.read("claim", said)
            )


@rule("action", f"{CHECK} [:|that|if|whether] <words>", "<words> [is|are] expected")
@rule("action", "<subject> should|must|shall|has_to|have_to|needs_to|ought_to|is_expected_to <words>")
def asserted(reader: Reader, words: Span, subject: Span = ()) -> Readings:
    # Inside a loop that the hint does not ask for, an assertion may never run.
    is_looped = reader.elements and {"each", "every"}.isdisjoint(reader.reading.tokens.span)
    if asserter(reader) and is_asserting(reader) and not is_looped:
        wordings = [(*tidied(subject), *words)]
        wordings += [(*words[:at], *words[at + 1 :]) for at, word in enumerate(words) if word == "to" and not subject]
        for at, wording in enumerate(wordings):
            if not at or reader.reading.tokens.span[0] == "expect":
                yield from (claim.assuming("set phrase") for claim in reader.read("claim", wording))


@rule("claim", "<condition:condition>")
def holding(reader: Reader, condition: Value) -> Readings:
    codes = dict.fromkeys(assertions(reader, library_of(reader), condition))
    for at, code in enumerate(codes):
        yield statement(code, condition, topic=condition.topic).assuming(*("far-fetched",) * at)


@rule("claim", "<first:claim> and|,|,_and|;|and_that|,_and_that <rest>")
def claims_in_turn(reader: Reader, first: Value, rest: Span) -> Readings:
    inner = reader.following(first)
    said = (first.topic.code, *rest) if first.topic and rest[0] in _STATING else rest
    for second in inner.read("claim", said) or inner.read("claim", rest):
        if second.code != first.code:
            yield statement(f"{first.code}\n{second.code}", first, second, topic=first.topic).assuming("unusual")


@rule(
    "claim",
    "<first:value> and <second:value> are|be [denied=not] equal",
    "<first:value> and <second:value> denied=differ|are_different|be_different",
    "<first:value> denied=differ|differs|is_different|be_different from <second:value>",
)
def equal_pair(reader: Reader, first: Value, second: Value, denied: str) -> Readings:
    if equal := compared(reader, first, "==", second):
        yield from holding(reader, negated(equal) if denied else equal)


@rule("claim", "[its|exception|error] ['s] message <words>")
def of_the_message(reader: Reader, words: Span) -> Readings:
    words = ("is", *words[1:]) if words[0] in ("says", "say", "reads", "read") else words
    errors = [value for value in reader.variables if reader.reach.index.extends(value.type, "java.lang.Throwable")]
    for message in (error.call("getMessage()", STRING, words=("message",)) for error in errors[:1]):
        for condition in reader.on(message).tests(words, message):
            yield from holding(reader, condition._replace(topic=message.bare()))


@rule(
    "claim",
    "<holder:value> [is_present_and|be_present_and] contain~|hold~|has_value|have_value|is_present_with|wrap~"
    " [value] <expected:value>",
)
def holding_a_value(reader: Reader, holder: Value, expected: Value) -> Readings:
    if (held := held_by(holder.type)) and (wanted := fit(reader, expected, holder.type)):
        code, inner = equality(library_of(reader), wanted.code, holder.code), fit(reader, expected, held)
        code = fluent(holder.code, "hasValue", inner.code) if inner and library_of(reader) == ASSERTJ else code
        yield statement(code, holder, expected).assuming("set phrase")


@rule(
    "claim",
    "<table:value> map~|contain~|has|have [entry|key|mapping] <key:value> to|->|=|with_value|mapped_to <value:value>",
)
def having_an_entry(reader: Reader, table: Value, key: Value, value: Value) -> Readings:
    pair, library = reader.reach.mapping(table.type), library_of(reader)
    if pair and (own := fit(reader, key, pair[0])) and (held := fit(reader, value, pair[1])):
        code = equality(library, held.code, f"{table.code}.get({own.code})")
        code = fluent(table.code, "containsEntry", f"{own.code}, {held.code}") if library == ASSERTJ else code
        yield statement(code, table, own, held).assuming("set phrase", "set phrase")


@rule("claim", "<claim:claim> [,] with_message|with_failure_message|otherwise_say|or_fail_with <message:value>")
def explained(reader: Reader, claim: Value, message: Value) -> Readings:
    """The message of an expected exception is `throwing`'s."""
    library = library_of(reader)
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
    "<actual:value> and <expected:value> [are|be] [denied=not] [be] very_same|same|identical"
    " [instance|object|reference]",
)
def identical(reader: Reader, actual: Value, denied: str, expected: Value) -> Readings:
    """Two texts or numbers are "the same" if they are equal."""
    is_meant = not {"instance", "object", "reference", "very"}.isdisjoint(reader.reading.tokens.span)
    if actual.uses and actual.code != expected.code and not actual.type.is_primitive and is_meant:
        library, denial = library_of(reader), denied.title()
        code = f"{library}.assert{denial}Same({expected.code}, {actual.code});"
        code = fluent(actual.code, f"is{denial}SameAs", expected.code) if library == ASSERTJ else code
        yield statement(code, actual, expected).assuming("set phrase")


@rule(
    "claim",
    f"<actual:value> [{_IS}] [close_to|about|approximately|roughly] <expected:value> [,]"
    " within|to_within|give_or_take|plus_or_minus|with_tolerance|with_delta [tolerance|delta] [of] <delta:value>",
    "<actual:value> of <expected:value> [,] within|give_or_take|plus_or_minus <delta:value>",
    "<actual:value> is|be within <delta:value> of <expected:value>",
    "[compare] <expected:value> and|with|to <actual:value> [are_equal|match|agree] [,] within|to_within|with_tolerance"
    "|with_delta|allowing [tolerance|delta] [of] <delta:value>",
)
def close(reader: Reader, actual: Value, expected: Value, delta: Value) -> Readings:
    if "expected" in actual.words or "actual" in expected.words or not actual.uses:
        actual, expected = expected, actual
    values = actual, expected, delta
    are_numbers = all(is_number(value.type) and value.type != DECIMAL for value in values)
    if are_numbers and actual.uses and actual.code != expected.code and not delta.unit:
        spelled = [f"{v.code}.0" if v.code.isdigit() and box(actual.type) == box(DOUBLE) else v.code for v in values]
        yield statement(equality(library_of(reader), spelled[1], actual.code, delta=spelled[2]), *values)


@rule(
    "claim",
    f"<actual:value> {_IS} <expected:value>",
    "<actual:value> and <expected:value> are|be equal",
    "<actual:value> has|have|hold~|contain~ same bytes|content|contents|values|elements as <expected:value>",
)
def equal_arrays(reader: Reader, actual: Value, expected: Value) -> Readings:
    if actual.type.dims and actual.type == expected.type and actual.code != expected.code:
        actual, expected = (expected, actual) if "expected" in actual.words else (actual, expected)
        code = equality(library_of(reader), expected.code, actual.code).replace("assertEquals", "assertArrayEquals")
        yield statement(code, actual, expected)


@rule("claim", "[both|two] [arrays|lists|sets|maps|values|strings|objects|they] are|be equal|same|identical_in_content")
def both_equal(reader: Reader) -> Readings:
    pair = [value for value in reader.variables if not value.assumed]
    if len(pair) == 2 and pair[0].type == pair[1].type:
        yield from reader.read("claim", (pair[0].code, "equals", pair[1].code))


@rule("claim", "<actual:value> is|are|be sorted|in_ascending_order|sorted_ascending")
def in_order(reader: Reader, actual: Value) -> Readings:
    element, library = reader.reach.element(actual.type), library_of(reader)
    if element and reader.reach.is_a(actual.type, "List") and reader.reach.is_comparable(element):
        ordered = f"{actual.code}.stream().sorted().collect(java.util.stream.Collectors.toList())"
        code = fluent(actual.code, "isSorted") if library == ASSERTJ else equality(library, ordered, actual.code)
        yield statement(code, actual).assuming("set phrase")


@rule("claim", "<actual:value> is|be [instance_of|of_type|instanceof] <name>")
def of_a_class(reader: Reader, actual: Value, name: Span) -> Readings:
    typed = reader.reading.tokens.capitalised.get(name[0].lower(), "") if len(name) == 1 else ""
    for type_ in reader.reach.classes_named(typed)[:1] if typed and actual.uses else ():
        if reader.reach.index.extends(type_, actual.type.name) and type_.name != actual.type.name:
            code = f"{library_of(reader)}.assertTrue({actual.code} instanceof {type_.name});"
            is_fluent = library_of(reader) == ASSERTJ
            yield statement(fluent(actual.code, "isInstanceOf", f"{type_.name}.class") if is_fluent else code, actual)


@rule("action", "fail [test] [with|saying] [message] <message:value>")
def failing(reader: Reader, message: Value) -> Readings:
    if asserter(reader) and is_test(reader) and message.type == STRING:
        yield statement(f"{library_of(reader)}.fail({message.code});", message).assuming("set phrase", "set phrase")


@rule("claim", "<owner:value> <verb> [exactly] <count:value> <words>")
def measuring(reader: Reader, owner: Value, verb: Span, count: Value, words: Span) -> Readings:
    """`the interview lasts 45 minutes`: the verb adds nothing to a number with its property."""
    is_idle = len(verb) == 1 and (verb[0] in _MEASURING or (verb[0].endswith("s") and reader.are_foreign(verb)))
    if is_idle and count.constant is not None and is_number(count.type) and reader.reach.is_entity(owner.type):
        for part in reader.members(words, owner):
            if is_number(part.type) and (equal := compared(reader, part, "==", count)):
                yield from holding(reader, equal._replace(topic=part.bare()).assuming("filler"))


@rule(
    "claim",
    "[two|both] <pair> has|have|get|got|gets|share|shares how=different|distinct|same|equal <words>",
    "<pair> has|have|get|got|gets how=different|same <words> as|from|than <other:value>",
)
def alike_in(reader: Reader, pair: Span, how: str, words: Span, other: Value | None = None) -> Readings:
    """`the two orders got different ids`."""
    pairs = [[one, other] for one in reader.values(pair)] if other else [two_called(reader, pair)]
    if "and" in pair and not other:
        cut = pair.index("and")
        pairs.append(reader.values(pair[:cut])[:1] + reader.values(pair[cut + 1 :])[:1])
    for owners in (each for each in pairs if len(each) == 2):
        for left, right in zip(*(reader.members(words, owner)[:1] for owner in owners)):
            if equal := compared(reader, left, "==", right):
                found = equal if how in ("same", "equal") else negated(equal)
                yield from holding(reader, found._replace(cost=left.cost, topic=left.bare()))


@rule("claim", "<claim:claim> , null|empty", "<claim:claim> [,] as_expected|as_before|afterwards|any_more|by_now")
def with_an_aside(reader: Reader, claim: Value) -> Readings:
    last = reader.reading.tokens.span[-1]
    if last not in ("null", "empty") or last in claim.code.lower():
        yield claim


@rule(
    "action",
    "skip|abort [this] [test] way=unless|if|when <condition:condition>",
    "way=only run [this] [test] if|when <condition:condition>",
    "run [this] [test] way=only if|when <condition:condition>",
    "way=assume [that] <condition:condition>",
)
def assuming(reader: Reader, way: str, condition: Value) -> Readings:
    owner = _ASSUMPTIONS.get(library_of(reader), _ASSUMPTIONS[JUPITER])
    if is_test(reader) and owner in reader.reach.index and (way == "assume" or "test" in reader.reading.tokens.span):
        method = "assumeFalse" if way in ("if", "when") else "assumeTrue"
        yield statement(f"{owner}.{method}({condition.code});", condition).assuming("set phrase")


@rule("claim", "<actual:value> found|finds|find|returned|gave|yielded nothing", "<actual:value> is|be not found")
def without_a_result(reader: Reader, actual: Value) -> Readings:
    if held_by(actual.type) or reader.reach.element(actual.type):
        for condition in reader.tests(("empty",), actual):
            yield from holding(reader, condition._replace(topic=actual.bare()))
