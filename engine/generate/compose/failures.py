"""The ways to say that something fails, and the exception that Java then throws."""

from __future__ import annotations

import re

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import Type

_FAILS = word_set("""
    fails fail failure failures error errors exception exceptions invalid throws unparseable unparsable malformed
    garbage bad unknown unrecognised unrecognized
""")
_FAILS_IF_NOT = word_set("number valid parse parseable parsable numeric integer int parsed date work succeed known one")
_AROUND_FAILURE = word_set("it its is that this parsing input on can be does any text string value not , call name")

_THROWN = {
    r"java\.time\.\w+\.parse\(": "java.time.format.DateTimeParseException",
    r"\.parse(Int|Long|Double)\(|new java\.math\.BigDecimal\([^\"]": "java.lang.NumberFormatException",
    r"java\.nio\.file\.Files\.": "java.io.IOException",
    r"(?<!Decimal)(?<!String)\.valueOf\(": "java.lang.IllegalArgumentException",
}


def says_failure(words: Span) -> bool:
    is_negated = "not" in words and not _FAILS_IF_NOT.isdisjoint(words)
    return (is_negated or not _FAILS.isdisjoint(words)) and (_FAILS | _FAILS_IF_NOT | _AROUND_FAILURE).issuperset(words)


def thrown_by(reach: Reach, code: str) -> Type:
    """What to catch, where the hint names no exception."""
    called = set(re.findall(r"\.(\w+)\(", code))
    types = [*reach.types, *(value.type for value in reach.variables if f"{value.code}.close(" in code)]
    methods = (method for type_ in types for method in reach.methods(type_) if method.name in called)
    if declared := {type_ for method in methods for type_ in method.throws}:
        return declared.pop() if len(declared) == 1 else Type("java.lang.Exception")
    return Type(next((name for call, name in _THROWN.items() if re.search(call, code)), "java.lang.RuntimeException"))
