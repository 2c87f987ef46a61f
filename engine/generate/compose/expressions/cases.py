"""One value for each of several cases: `15 for gold, 5 for silver, else 0`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.kinds import is_number
from limner.engine.generate.compose.conditions.states import ZERO
from limner.engine.generate.compose.expressions.choices import chosen
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, statement
from limner.engine.generate.hint.tokens import Span, number_in
from limner.engine.java.types import STRING

_MOST_CASES = 6
_BETWEEN_CASES = word_set(", ; and")
_GETS = word_set("-> gets get is are : = pay pays cost costs means earns earn scores score entitled to worth have has")
_FOR = word_set("for if when on from at")
_BOUNDS = word_set("under below over above up less more between")
_THE_REST = word_set(
    "else otherwise others other rest default everyone everybody everything anything anyone all any for by or"
)
_FREE = word_set("free nothing none")


def _amounts(reader: Reader, words: Span) -> list[Value]:
    """What a case gives, which may have a unit that the code does not know."""
    is_counted = len(words) == 2 and number_in(words[0]) is not None and is_number(reader.goal.type)
    if is_counted and words[1] != "percent":
        return [value.assuming("unit") for value in reader.values(words[:1])]
    return [ZERO] if len(words) == 1 and words[0] in _FREE and reader.goal.type != STRING else reader.values(words)


def _default(reader: Reader, words: Span) -> list[Value]:
    if {"else", "otherwise", "others", "other", "rest", "default"}.isdisjoint(words):
        return []
    return _amounts(reader, tuple(word for word in words if word not in _THE_REST | _GETS))


def _cases(reader: Reader, words: Span) -> Iterator[tuple[Value, Value]]:
    """A condition and its value."""
    for at in range(1, len(words)):
        head, tail = words[:at], words[at:]
        if tail[0] in _FOR:
            pairs = [(tail[tail[1:2] not in (("least",), ("most",)) :], head)]
        elif tail[0] in _BOUNDS and len(head) == 1:
            pairs = [(tail, head)]
        else:
            pairs = [(head, tuple(dropwhile(_GETS.__contains__, tail)))] if head[-1] not in _GETS else []
        for test, amount in pairs:
            for value in _amounts(reader, amount) if 0 < len(amount) <= 5 else ():
                if tail[0] in _FOR | _GETS or value.constant is not None or value.unit:
                    yield from ((condition, value) for condition in reader.conditions(test[test[:1] == ("if",) :]))


def _table(reader: Reader, words: Span, earlier: tuple[Value, ...]) -> Iterator[Value]:
    if earlier:
        yield from _default(reader, words)
        for condition, value in _cases(reader, words) if _BETWEEN_CASES.isdisjoint(words) else ():
            if _are_all(reader, (*earlier, condition)):
                yield value.after(condition)
    for at in range(2, len(words) - 1) if len(earlier) < _MOST_CASES else ():
        if words[at] in _BETWEEN_CASES or words[at] in ("else", "otherwise"):
            rest = tuple(dropwhile(_BETWEEN_CASES.__contains__, words[at:]))
            for condition, value in sorted(_cases(reader, words[:at]), key=lambda case: case[0].cost + case[1].cost)[
                :1
            ]:
                for other in _table(_on_the_same(reader, condition), rest, (*earlier, condition)):
                    found = chosen(reader, condition.bare() if earlier else condition, value, other)
                    yield from filter(None, [found and found._replace(unit=value.unit, amount=None)])


def _on_the_same(reader: Reader, condition: Value) -> Reader:
    """After `"none" at zero stock`, `"low" under 12` is about the stock too."""
    parts = parts_of(reader, condition.topic) if condition.topic else []
    numbers = [part for part in parts if is_number(part.type) and condition.code.startswith(part.code)]
    return reader.following(statement("", topic=numbers[0])) if numbers else reader


def _are_all(reader: Reader, conditions: tuple[Value, ...]) -> bool:
    """Whether the cases name every constant of an enum."""
    code = " ".join(condition.code for condition in conditions) + " "
    groups = (reader.reach.constants_of(type_) for type_ in reader.reach.types)
    return any(group and all(f"== {constant.code} " in code for constant in group) for group in groups)


@rule("value", "<words>")
def by_case(reader: Reader, words: Span) -> Readings:
    is_whole = len(words) >= len(reader.reading.tokens.span) - 4
    if is_whole and not reader.elements and len(words) > 4 and not _BETWEEN_CASES.isdisjoint(words):
        yield from (value.assuming("slightly unusual") for value in _table(reader, words, ()) if not value.unit)
