"""A place that is the body of an `if`, `else`, loop or arrow without braces. It is analysed as if it had them."""

from __future__ import annotations

import re
from typing import NamedTuple

from limner.engine.java.lexer import LEXEME
from limner.engine.java.syntax import JavaFile, path_to

_LOOK_BACK = 4000
_TRIVIA = re.compile(r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)


class Braceless(NamedTuple):
    """Offsets in the user's file. `body_end` is that of a statement which is the body already, and stays in it."""

    header_end: int
    outer_indent: str
    is_arrow: bool
    body_end: int | None


def braceless_at(file: JavaFile, start: int, end: int) -> Braceless | None:
    """For the comment from `start` to `end`."""
    source = file.source
    found = LEXEME.finditer(file.text, source.line_start(max(0, start - _LOOK_BACK)), start)
    lexemes = [lexeme for lexeme in found if not lexeme[0].startswith(("//", "/*", "\n"))]
    keyword = _keyword(lexemes)
    below = _TRIVIA.match(file.text, end).end()  # type: ignore[union-attr]
    if keyword is None or file.text.startswith("{", below):
        return None
    outer, is_arrow = source.indent_at(keyword.start()), keyword[0] == "->"
    if len(source.indent_at(below)) <= len(outer) or file.text.startswith(("}", ")"), below):
        return Braceless(lexemes[-1].end(), outer, is_arrow, None)
    body = next(node for node in path_to(file.root, file.node_at(below)) if file.start(node) >= below)
    return None if is_arrow else Braceless(lexemes[-1].end(), outer, is_arrow, file.end(body))


def with_braces(file: JavaFile, start: int, end: int, body: Braceless) -> JavaFile:
    """The comment's first character opens the body. No offset before the end of the body moves."""
    text, blank = file.text, " " * (end - start - 2)
    if body.body_end is None:
        return JavaFile(f"{text[:start]}{{{blank}}}{text[end:]}", file.path)
    return JavaFile(f"{text[:start]}{{{blank} {text[end : body.body_end]}}}{text[body.body_end :]}", file.path)


def _keyword(lexemes: list[re.Match[str]]) -> re.Match[str] | None:
    """That of the header which the lexemes end with."""
    if lexemes and lexemes[-1][0] in ("else", "do", "->"):
        return lexemes[-1]
    depth = 0
    for before, lexeme in zip(lexemes[-2::-1], lexemes[::-1]):
        depth += (lexeme[0] == ")") - (lexeme[0] == "(")
        if depth <= 0:
            return before if lexeme[0] == "(" and not depth and before[0] in ("if", "for", "while") else None
    return None
