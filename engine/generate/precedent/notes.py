"""The words that a file has about its own statements. Patterns find them, so that indexing parses nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from limner.engine.java.lexer import KEYWORDS

_LONGEST = 200  # characters of a note
_RUN_OF_COMMENTS = re.compile(r"\n[ \t]+(//.*(?:\n[ \t]*//.*)*)")
_MARKER = re.compile(r"\s*//+\s*")
# A body on one line, or one that closes at its header's indent within eight lines.
_SHORT_METHOD = re.compile(
    r"\n([ \t]++)[\w<][^\n(=;]{0,160}? (\w++)\([^(){};]{0,400}+\)[\w\s.,]{0,200}+\{"
    r"([^\n]+\}|\r?\n(?:\1[ \t].*+\n){1,8}\1\})"
)
_CALL = re.compile(r"\.\w+\(")
_SUMMARY = re.compile(r"/\*\*[\s*]*((?:[^.@/]|(?<=\{)@|\.(?=\w)|(?<!\*)/)*)")
_MARKUP = re.compile(r"\{@\w+|<[^<>]*>|[*}#]")
_BETWEEN = re.compile(r"\s*(?:@\w+(?:\([^()]*\))?\s*)*")


class Note(NamedTuple):
    """A comment, which ends at `at`; or the name or the Javadoc's summary of a method whose body starts there."""

    text: str
    kind: Literal["comment", "method"]
    at: int


def notes_in(text: str) -> Iterator[Note]:
    for run in _RUN_OF_COMMENTS.finditer(text):
        said = _MARKER.sub(" ", run[1]).strip()
        if said and len(said) <= _LONGEST and not said.endswith((";", "{", "}")):
            yield Note(said, "comment", run.end())
    for method in _SHORT_METHOD.finditer(text):
        if method[2] not in KEYWORDS and method[2][0].islower() and _CALL.search(method[3]):
            yield Note(method[2], "method", method.start(3))
            if summary := _summary(text, method.start()):
                yield Note(summary, "method", method.start(3))


def _summary(text: str, header: int) -> str:
    end = text.rfind("*/", max(0, header - _LONGEST), header)
    is_next = end > 0 and _BETWEEN.fullmatch(text, end + 2, header)
    found = _SUMMARY.match(text, text.rfind("/*", 0, end), end) if is_next else None
    return " ".join(_MARKUP.sub(" ", found[1]).split()) if found and len(found[1]) <= _LONGEST else ""
