"""Whether a place is in a test, and which library asserts there."""

from __future__ import annotations

import re

from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.java.syntax import parts, text_of

JUPITER, JUNIT_4, ASSERTJ = "org.junit.jupiter.api.Assertions", "org.junit.Assert", "org.assertj.core.api.Assertions"
MOCKITO = "org.mockito.Mockito"
# What an import starts with, for each library. Of two that a file has, the earlier is taken.
_PACKAGES = {JUPITER: "org.junit.jupiter.", JUNIT_4: "org.junit.", ASSERTJ: "org.assertj."}
_TEST_CLASS = re.compile(r"^Test[A-Z]|(?:Tests?|TestCase|IT)$")
_CHECKING = re.compile(r"\b(?:assert|verify)\w*\(")
_ASSERTION = re.compile(r"\bassert(That)?\w*\(")


@per_reader
def asserter(reader: Reader) -> str | None:
    """The class whose assertions the file imports, or else that of its runner, or else one on the classpath."""
    place = reader.reach.place
    imports = [entry.name for entry in place.resolver.outline.imports]
    at_hand = [name for name in _PACKAGES if name in reader.reach.index]
    used = [name for name in at_hand if any(entry.startswith(name) for entry in imports)]
    if ASSERTJ in used and len(used) > 1:
        fluent = [bool(found) for found in _ASSERTION.findall(place.file.text)]
        return ASSERTJ if 2 * sum(fluent) >= len(fluent) else used[0]
    related = [name for name in at_hand if any(_family(entry) == name for entry in imports)]
    return next(iter([*used, *related, *at_hand]), None)


def library_of(reader: Reader) -> str:
    return asserter(reader) or JUPITER


def _family(imported: str) -> str | None:
    return next((name for name, package in _PACKAGES.items() if imported.startswith(package)), None)


@per_reader
def is_test(reader: Reader) -> bool:
    resolver = reader.reach.place.resolver
    imports_one = any(_family(entry.name) or "mockito" in entry.name for entry in resolver.outline.imports)
    return imports_one or bool(asserter(reader) and _TEST_CLASS.search(reader.reach.this.type.simple_name))


def is_asserting(reader: Reader) -> bool:
    """Whether a demand is an assertion here, and not a guard. Outside a test, only the plain word makes it one."""
    return is_test(reader) or bool(asserter(reader) and reader.reading.tokens.span[0] in ("assert", "expect"))


def is_arranging(reader: Reader) -> bool:
    """Whether the test still has something to do below the place, and has checked nothing just above it."""
    place = reader.reach.place
    statements, byte = parts(place.around[0]), place.file.source.byte(place.start)
    above = [text_of(each) for each in statements if each.end_byte <= byte]
    below = [text_of(each) for each in statements if each.start_byte > byte]
    is_acting = any(not _CHECKING.search(text) and not text.startswith("return") for text in below)
    is_acting |= len(above) <= 2 and any("Throw" in text for text in below)  # such an assertion holds the act
    return is_acting and not (above and _CHECKING.search(above[-1]))
