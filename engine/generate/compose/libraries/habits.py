"""Checks that the JDK could make, said with the helper that the file already imports."""

from __future__ import annotations

import re

from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.statements.errors import MESSAGE, with_message
from limner.engine.generate.compose.testing.frameworks import is_asserting
from limner.engine.generate.compose.values import Value, made, statement
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import BOOLEAN, STRING

_STRINGS = "org.apache.commons.lang3.StringUtils"
# Each class's methods for a condition and for a value that may not be null.
_DEMANDS = {
    "com.google.common.base.Preconditions": ("checkArgument", "checkNotNull"),
    "org.apache.commons.lang3.Validate": ("isTrue", "notNull"),
    "org.springframework.util.Assert": ("isTrue", "notNull"),
}
_ITS_MESSAGE = re.compile(r', "expected: .*"\);$')
NEEDS = _STRINGS, *_DEMANDS


@per_reader
def _imported(reader: Reader) -> list[str]:
    imports = [entry.name for entry in reader.reach.place.resolver.outline.imports]
    return [name for name in (_STRINGS, *_DEMANDS) if any(entry.startswith(name) for entry in imports)]


@rule("test", "[is] [denied=not] [null_or|null_,] state=blank|empty [or_null]", of=(STRING,))
def lacking_text(reader: Reader, subject: Value, denied: str, state: str) -> Readings:
    if _STRINGS in _imported(reader) and subject.uses:
        own, other = (f"{_STRINGS}.is{'Not' * no}{state.title()}({subject.code})" for no in (bool(denied), not denied))
        yield made(own, BOOLEAN, subject, opposite=(other, 0)).assuming("set phrase")


@rule(
    "action",
    "[precondition|preconditions] [:] check|ensure|require|validate|make_sure [precondition|argument] [that|:] <words>",
    "precondition [:|that] <words>",
    "[precondition] [:] <subject> must [denied=not] be <words>",
)
def demanded(reader: Reader, words: Span, subject: Span = (), denied: str = "") -> Readings:
    hint = reader.reading.tokens.span
    is_named = hint[:2] == ("check", "argument") or not {"precondition", "preconditions", "guava"}.isdisjoint(hint)
    owner = next((name for name in _DEMANDS if name in _imported(reader)), None)
    owner = owner or next((name for name in _DEMANDS if is_named and name in reader.reach.index), None)
    said = (*subject, "is", *denied.split(), *words) if subject else words
    for condition in reader.conditions(said) if owner and not is_asserting(reader) and said[0] != "if" else ():
        value, _, rest = condition.code.partition(" != ")
        method, argument = _DEMANDS[str(owner)][rest == "null"], value if rest == "null" else condition.code
        found = statement(f"{owner}.{method}({argument}, {MESSAGE});", condition)
        yield with_message(found, ("expected:", *said)).assuming("set phrase", "set phrase")


@rule("action", "<words> [,] else|otherwise|with_message|message|or_fail_with|saying <message:value>")
def demanded_with_a_message(reader: Reader, words: Span, message: Value) -> Readings:
    for demand in reader.actions(words) if message.type == STRING and message.constant is not None else ():
        if demand.code.startswith(tuple(_DEMANDS)) and (found := _ITS_MESSAGE.search(demand.code)):
            yield statement(f"{demand.code[: found.start()]}, {message.code});", demand, message)
