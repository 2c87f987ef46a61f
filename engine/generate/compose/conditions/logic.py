"""Conditions from tests, and both from their parts: and, or, not, any, all, none."""

from __future__ import annotations

from itertools import pairwise

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.comparisons import compared, is_empty, is_lacking
from limner.engine.generate.compose.code.flows import as_flow, flow_in, function
from limner.engine.generate.compose.code.kinds import held_by, is_boolean
from limner.engine.generate.compose.code.reductions import matching, size_of
from limner.engine.generate.compose.conditions.states import minding_null
from limner.engine.generate.compose.expressions.names import names, names_type, two_called
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import THINGS
from limner.engine.generate.compose.queries.filters import is_count, tests_of_each
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import AND, OR, Value, are_rivals, both, either, made, negated
from limner.engine.generate.hint.link import is_plural, singular
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.types import BOOLEAN

_AND = "and|but|,|,_and|,_but|and_also|yet|as_well_as"
_PREDICATES = word_set("has have had is are was were does do can will not it its they their with without")
_QUANTIFIERS = {
    **dict.fromkeys(
        ("any", "some", "at least one", "one", "anyone", "someone", "anybody", "anything", "either"), "any"
    ),
    **dict.fromkeys(("all", "every", "each", "everyone", "everybody", "everything"), "all"),
    **dict.fromkeys(("none", "no", "nobody", "no one", "nothing", "neither"), "none"),
}
_QUANTIFIER = "|".join(word.replace(" ", "_") for word in _QUANTIFIERS)


def _conjoined(left: Value, right: Value) -> Value | None:
    if right.code in (left.code, negated(left).code):
        return None
    is_choice = are_rivals(left, right) or ("noun" in left.assumed and "noun" in right.assumed)
    found = either(left, right) if is_choice and left.binding != AND else both(left, right)
    return found.assuming("slightly unusual") if OR in (left.binding, right.binding) and not is_choice else found


def _alternatives(reader: Reader, left: Value, right: Value) -> Value:
    """In `a new or paid order that is late`, the end is about both."""
    is_lopsided = right.binding == AND and left.binding != AND and {"and", "but"}.isdisjoint(reader.reading.tokens.span)
    topic = right.topic if right.topic and right.topic.code in left.uses else None
    return either(left, right)._replace(topic=topic).assuming(*("unusual",) * is_lopsided)


@rule("condition", f"[both] <left:condition> {_AND} <right:condition>")
def both_hold(reader: Reader, left: Value, right: Value) -> Readings:
    yield (found := _conjoined(left, right)) and found.assuming("slightly unusual")


@rule("condition", "[either] <left:condition> or|,_or|or_if|or_when <right:condition>")
def either_holds(reader: Reader, left: Value, right: Value) -> Readings:
    yield _alternatives(reader, left, right).assuming("slightly unusual") if left.code != right.code else None


@rule("test", f"[both] <left:test> {_AND} <right:test>")
def passes_both(reader: Reader, subject: Value, left: Value, right: Value) -> Readings:
    yield _conjoined(left, right)


@rule("test", "[either] <left:test> or|,_or|/ <right:test>", "none=neither <left:test> nor|or <right:test>")
def passes_either(reader: Reader, subject: Value, left: Value, right: Value, none: str = "") -> Readings:
    if left.code != right.code:
        yield negated(either(left, right)) if none else _alternatives(reader, left, right)


@rule("test", "<left:test> , <right:test>")
def passes_one_of_several(reader: Reader, subject: Value, left: Value, right: Value) -> Readings:
    if right.binding == OR:
        yield either(left, right)._replace(cost=left.cost + right.cost - 0.3)


@rule("test", "<words>")
def sharing_a_verb(reader: Reader, subject: Value, words: Span) -> Readings:
    """`starts with "a" or "b"`, `divisible by 3 but not by 9`."""
    for at in range(2, len(words) - 1):
        if words[at] in ("or", "and", "but") and len(words) - at <= 4 and words[at + 1] not in _QUANTIFIERS:
            is_denied = words[at + 1] == "not"
            for left in reader.tests(words[:at], subject):
                for size in range(1, min(at, 4)):
                    for right in reader.tests(words[:size] + words[at + 1 + is_denied :], subject):
                        right = (negated(right) if is_denied else right).assuming("filler")
                        is_quoted = words[-1][0] == '"' and words[0].startswith(("contain", "start", "end", "begin"))
                        right = right.assuming(*("set phrase",) * is_quoted)
                        is_negative = not {"not", "no", "without"}.isdisjoint(words[:size])
                        yield either(left, right) if words[at] == "or" and not is_negative else _conjoined(left, right)


@rule("test", "<left:test> rest=with|that|who|which|whose|without|has|have <words>")
def passes_in_turn(reader: Reader, subject: Value, left: Value, rest: str, words: Span) -> Readings:
    yield from (both(left, right).assuming("slightly unusual") for right in reader.tests((rest, *words), subject))


@rule("test", "not|never|no_longer|other_than|anything_but|different_from|differs_from <words>")
def fails(reader: Reader, subject: Value, words: Span) -> Readings:
    # In `not returned and overdue` the negation is of the first part only; in `not null or empty`, of both.
    for test in reader.tests(words, subject):
        is_wide = not {"and", "but", ","}.isdisjoint(words) and "between" not in words and words[0] != "("
        is_wide = is_wide or any(one == "or" and other in _PREDICATES for one, other in pairwise(words))
        yield (
            negated(test)
            .assuming(*("far-fetched",) * is_wide)
            ._replace(cost=test.cost + is_wide - 0.3 * ("or" in words))
        )


@rule(
    "test", "that|which|who|has|have|had|it|they|gets|get|came|come|comes|will|would|stays|remains|ends_up <test:test>"
)
def with_a_lead(reader: Reader, subject: Value, test: Value) -> Readings:
    yield test.assuming("filler")


@rule("test", "where|whose|for_which|if|when <words>")
def in_a_clause(reader: Reader, subject: Value, words: Span) -> Readings:
    yield from (found.assuming("filler") for found in reader.on(subject).conditions(words) if subject.uses & found.uses)


@rule("test", "<words>")
def as_a_noun(reader: Reader, subject: Value, words: Span) -> Readings:
    """`the empty ones`, `cancelled orders without a coupon`, `negatives`."""
    if not reader.element or reader.element.code != subject.code:
        return
    if len(words) == 1 and is_plural(words[0]) and words[0] not in THINGS:
        yield from (test.assuming("noun") for test in reader.tests((singular(words[0]),), subject))
    for at, word in enumerate(words[:4] if len(words) > 1 else ()):
        if word in THINGS or (
            set(names(reader, (word,), subject) or ()) < {"inflected", "other number", "by its type", "part of a name"}
            and names(reader, (word,), subject) is not None
        ):
            sides = [reader.tests(side, subject) for side in (words[:at], words[at + 1 :]) if side]
            found = sides[0] if len(sides) == 1 else [both(one, other) for one in sides[0] for other in sides[1]]
            yield from (test.assuming("noun") for test in found)


@rule("test", "<words>")
def of_what_it_holds(reader: Reader, subject: Value, words: Span) -> Readings:
    if (held := held_by(subject.type)) and subject.type.args and words[0] not in ("not", "is", "does"):
        item = reader.item(held, subject.words)
        for test in reader.about(item).tests(words, item):
            yield subject.call(f"filter({function(item, test)}).isPresent()", BOOLEAN, test).assuming("unusual")


@rule("condition", "<subject:value> <words>", "has|have|can|will <subject:value> <words>")
def clause(reader: Reader, subject: Value, words: Span) -> Readings:
    for test in reader.tests(words, subject) if subject.constant is None else ():
        yield minding_null(reader, subject, test)._replace(topic=subject.bare())


@rule(
    "condition",
    "<one:value> and|or <other:value> [are] [which=both] <words>",
    "which=both|either|neither <one:value> and|or|nor <other:value> <words>",
)
def of_two(reader: Reader, one: Value, other: Value, which: str, words: Span) -> Readings:
    span = reader.reading.tokens.span
    is_any = which in ("either", "neither") or (not which and "and" not in span)
    if one.constant is None and other.constant is None and one.code != other.code:
        for left, right in zip(reader.tests(words, one)[:1], reader.tests(words, other)[:1]):
            found = (either if is_any else both)(left, right).assuming("slightly unusual")
            yield negated(found) if which == "neither" else found


@rule("condition", "<words>")
def of_the_unsaid(reader: Reader, words: Span) -> Readings:
    for subject in reader.subjects:
        yield from (test._replace(topic=test.topic or subject.bare()) for test in reader.tests(words, subject))
    yield from (value for value in reader.values(words) if is_boolean(value.type) and value.uses)


@rule("condition", "it|they|we|he|she [is|are|was|were|has|have|did] [denied=not] <flag:value>")
def by_a_flag(reader: Reader, denied: str, flag: Value) -> Readings:
    if is_boolean(flag.type) and flag.code.isidentifier() and flag.uses:
        yield negated(flag) if denied else flag


@rule("condition", "which=both|either|neither|either_of|neither_of|one_of|both_of [two] <noun> <words>")
def of_a_pair(reader: Reader, which: str, noun: Span, words: Span) -> Readings:
    """`both accounts are active`."""
    if pair := two_called(reader, noun):
        for left, right in zip(*(reader.tests(words, each)[:1] for each in pair)):
            found = (both if which.startswith("both") else either)(left, right)
            yield negated(found) if which.startswith("neither") else found


@rule("test", "can|may|could|will not <words>")
def is_unable(reader: Reader, subject: Value, words: Span) -> Readings:
    yield from map(negated, reader.tests(("can", *words), subject))


@rule("condition", "<words> <subject:value>")
def as_a_thing(reader: Reader, words: Span, subject: Value) -> Readings:
    """`an inactive member`, `negative amounts`."""
    if len(words) <= 3 and subject.constant is None and not subject.flow and words[-1] not in ("is", "not"):
        tests = reader.tests(words, subject)
        yield from (test._replace(topic=subject.bare()).assuming("slightly unusual") for test in tests)


@rule("condition", "<thing:condition> rest=that|who|which|whose|with|without <words>")
def with_more_about_it(reader: Reader, thing: Value, rest: str, words: Span) -> Readings:
    """`is it a new order that is not paid`."""
    for test in reader.tests((rest, *words), thing.topic.bare()) if thing.topic and not reader.elements else ():
        yield both(thing, test).assuming("unusual")


@rule("condition", "true|always_true [,] unless|except_if|except_when <words>")
def true_unless(reader: Reader, words: Span) -> Readings:
    if reader.reading.tokens.span[-len(words) :] == words:
        yield from map(negated, reader.conditions(words))


@rule(
    "condition",
    "whether|if|true_if|true_when|check_if|check_whether|checks_if|checks_whether|tell_if|see_if|test_if|true_iff"
    "|tells_whether|true_only_if <condition:condition> [or_not|,_false_otherwise|,_otherwise_false|,_else_false]",
)
@rule("condition", "return|returns|determine|determines|check|checks|compute <condition:condition>")
def asked(reader: Reader, condition: Value) -> Readings:
    yield condition.assuming("filler")


@rule("condition", "not <words>", "false_if|false_when <words>")
def denied(reader: Reader, words: Span) -> Readings:
    if {"and", "but", ","}.isdisjoint(words) or (words[0], words[-1], words.count("(")) == ("(", ")", 1):
        yield from (negated(condition).assuming("slightly unusual") for condition in reader.conditions(words))


@rule("condition", f"[has|have] word={_QUANTIFIER} [one] [of] <words>")
def quantified(reader: Reader, word: str, words: Span) -> Readings:
    quantifier = _QUANTIFIERS[word]
    for at in range(len(words)):
        flows = (
            reader.flows(words[:at]) if at else [flow for value in reader.subjects if (flow := as_flow(reader, value))]
        )
        for flow in flows:
            rest = words[at + (words[at] == "'s") :]
            yield from (matching(flow, quantifier, test) for test in tests_of_each(reader, flow, rest))


@rule("test", "<before> word=any|all|every|each|none|at_least_one|one [one] [of] <items>")
def with_each_of(reader: Reader, subject: Value, before: Span, word: str, items: Span) -> Readings:
    """`has all of the required skills`, `is allergic to any of the drugs`."""
    if len(before) > 3 or len(items) > 5 or len(reader.elements) > 1:
        return
    for flow in reader.flows(items):
        if subject.uses.isdisjoint(flow.uses):
            item = flow_in(flow).item
            for test in reader.about(item, item).tests((*before, "it"), subject):
                whole = test.code.removesuffix(f".contains({item.code})")
                if _QUANTIFIERS[word] == "all" and whole != test.code and reader.reach.is_a(flow.type, "Collection"):
                    yield made(f"{whole}.containsAll({flow.code})", BOOLEAN, flow, test)
                else:
                    yield matching(flow, _QUANTIFIERS[word], test)


@rule("test", "has|have|having|with word=any|some|no|all|every|at_least_one <noun> <words>")
def with_some(reader: Reader, subject: Value, word: str, noun: Span, words: Span) -> Readings:
    """`has any reading below the limit`."""
    for many in reader.members(noun, subject) if len(noun) <= 2 else ():
        if flow := as_flow(reader, many):
            yield from (matching(flow, _QUANTIFIERS[word], test) for test in tests_of_each(reader, flow, words))


@rule("test", "has|have|having|with <noun> joint=with|without|that|which|whose <words>")
def with_one(reader: Reader, subject: Value, noun: Span, joint: str, words: Span) -> Readings:
    """`has an order with no invoice`."""
    if len(noun) == 1 and is_word(noun[0]) and not is_plural(noun[0]):
        yield from with_some(reader, subject, "any", (f"{noun[0]}s",), (joint, *words))


@rule("test", "[has|have] word=all|each [of_them] <words>", "has|have|contains|contain|holds word=only <words>")
def each_of_it(reader: Reader, subject: Value, word: str, words: Span) -> Readings:
    if flow := as_flow(reader, subject):
        yield from (matching(flow, "all", test) for test in tests_of_each(reader, flow, words))


@rule(
    "condition",
    "[there] [is|are|was|were] word=any|some|no|at_least_one|not_any <things:value> [left|exist|exists|at_all]",
)
@rule(
    "condition",
    "there_is|there_are|is_there|are_there|we_have|do_we_have|there_exists [word=any|some|no|at_least_one|not_any]"
    " <things:value>",
)
def there_are(reader: Reader, word: str, things: Value) -> Readings:
    empty = is_empty(reader, things) if things.flow else is_lacking(reader, things)
    if empty and things.constant is None:
        yield (empty if word in ("no", "not any") else negated(empty)).assuming("slightly unusual")


@rule("condition", "we_have|there_are <count:value> <noun?> [in] <many:value>")
def as_many_as(reader: Reader, count: Value, noun: Span, many: Value) -> Readings:
    """`we have max orders queued`."""
    element = reader.reach.element(many.type) if many.code.isidentifier() and is_count(count) else None
    if element and (not noun or names_type(reader, noun, element) is not None) and (size := size_of(reader, many)):
        yield compared(reader, size, ">=", count)


@rule("condition", "[are_there|there_are] [any] two <items> with|have|share|sharing|having [same] <key>")
def repeats_a_key(reader: Reader, items: Span, key: Span) -> Readings:
    for flow in reader.flows(items):
        for keys in reader.members(key, flow):
            yield from reader.tests(("has", "duplicates"), keys)


@rule("condition", "<one:value> and <other:value> verb=overlap|clash|conflict|collide")
def with_each_other(reader: Reader, one: Value, other: Value, verb: str) -> Readings:
    yield from (test.after(other) for test in reader.on(other).tests((verb, "it"), one))


@rule("condition", "two|both <noun> verb=overlap|clash|conflict|collide|intersect [each_other]")
def pair_with_each_other(reader: Reader, noun: Span, verb: str) -> Readings:
    if pair := two_called(reader, noun):
        yield from with_each_other(reader, pair[0], pair[1], verb)
