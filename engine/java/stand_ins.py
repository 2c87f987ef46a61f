"""Older syntax, byte for byte as long, in place of the Java that the grammar does not know.

| Written | The parser gets | The tree has |
|---|---|---|
| `import module m;` | `import static m;` | a keyword whose text is `module` |
| `check(); super(x);` | `check(); $uper(x);` | a `method_invocation` named `super` or `this` |
| `String @A ... all` | `String    ... all` | no annotation |
| `case a.P(final int x)` | `case a_P(      int x)` | an `identifier` whose text is `a.P`, and no modifiers |
| `case A _, B _ ->` | `case A _      ->` | the first pattern; none of them can bind a name |
| `0_777`, `@ interface` | `00777`, ` @interface` | what it should |
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from limner.engine.java.lexer import code_only
from limner.engine.java.text import Edit, apply_edits

#: `case a.Empty()` is the one newer form that the grammar misreads, as a call, without an error.
MISREAD = re.compile(rb"case\s+[\w$.]+\(")

_NAME = r"[\w$]++(?:\.[\w$]++)*+"
_ANNOTATION = rf"@{_NAME}\s*+(?:\([^()]*+\)\s*+)?"
_MODULE = re.compile(r"import\s+(module)\s+[\w$]")
_LATE_CALL = re.compile(r"[;}]\s*+(<[^;(){}]*>)?\s*+(?:[\w$]++\.)*+(super|this)\s*\(")
_MARKED_VARARGS = re.compile(rf"((?:{_ANNOTATION}){{1,8}}+)\.\.\.")
_OCTAL = re.compile(r"(?<![\w$.])0(_+)\d")
_SPACED_INTERFACE = re.compile(r"@( +)interface\b")
_PATTERN_START = re.compile(r"\bcase\b|\binstanceof(?=\s+[\w$.]++\s*\()")
_IN_PATTERN = re.compile(rf"\s*+({_ANNOTATION}|{_NAME}|[(),<>?\[\]])")
_NOT_ASCII = bytes.maketrans(bytes(range(128, 256)), b"x" * 128)


def with_stand_ins(data: bytes) -> bytes:
    """Every line end stays where it is."""
    code = code_only(data.translate(_NOT_ASCII).decode())
    edits, done = [], 0
    for edit in sorted(_edits(code)):
        if edit.start >= done:
            edits.append(edit)
            done = edit.end
    return apply_edits(data.decode("latin-1"), edits).encode("latin-1") if edits else data


def _edits(code: str) -> Iterator[Edit]:
    for match in _MODULE.finditer(code):
        yield Edit(*match.span(1), "static")
    for match in _LATE_CALL.finditer(code):
        yield Edit(match.start(2), match.start(2) + 1, "$")
        if match[1]:
            yield _blank(code, *match.span(1))
    for match in _MARKED_VARARGS.finditer(code):
        yield _blank(code, *match.span(1))
    for match in _OCTAL.finditer(code):
        yield Edit(*match.span(1), "0" * len(match[1]))
    for match in _SPACED_INTERFACE.finditer(code):
        yield Edit(match.start(), match.end(1), match[1] + "@")
    for match in _PATTERN_START.finditer(code):
        yield from _in_pattern(code, match.end(), is_label=match[0] == "case")


def _in_pattern(code: str, at: int, is_label: bool) -> Iterator[Edit]:
    depth, previous, others = 0, "", None
    while (match := _IN_PATTERN.match(code, at)) and match[1] not in ("when", "case", "instanceof"):
        token, (start, at) = match[1], match.span(1)
        depth += (token in ("(", "<")) - (token in (")", ">"))
        if token == "final" or token[0] == "@":
            yield _blank(code, start, at)
        elif "." in token and code[at : at + 80].lstrip().startswith("("):
            yield Edit(start, at, token.replace(".", "_"))
        elif token == "," and not depth and previous in ("_", ")"):
            others = others or start
        elif token == ")" and depth <= 0 and not is_label:
            return
        previous = token
    if others:
        yield _blank(code, others, at)


def _blank(code: str, start: int, end: int) -> Edit:
    return Edit(start, end, re.sub(r"\S", " ", code[start:end]))
