"""A model's lines as `snippet/` takes them: four spaces a level, opening braces at line ends, and no comments."""

from __future__ import annotations

import re
from typing import NamedTuple

from limner.engine.java.lexer import LEXEME, NEWLINE, is_comment
from limner.engine.snippet.statements import INDENT

_JOINS_CLOSER = frozenset({"else", "catch", "finally"})
_HEADS = frozenset({"if", "else", "for", "while", "do"})
_LABELS = frozenset({"case", "default"})


class _Block(NamedTuple):
    """`level` is that of the closing brace. `outer` and `parens` are the state of the statement around the block."""

    level: int
    outer: int
    parens: int


def laid_out(code: str) -> str:
    """The breaks between lines are the model's. Their indents are not, since those of its first line are lost."""
    done: list[str] = []
    blocks: list[_Block] = []
    own = level = parens = 0  # of the statements of this block, and of the next line
    for lexemes, text in _lines(code):
        if lexemes[0] == "}" and blocks:
            level = blocks[-1].level
        elif lexemes[0] in _LABELS and blocks:
            level = own = blocks[-1].level + 1
        done.append(INDENT * level + text)
        for before, lexeme in zip(["", *lexemes], lexemes):
            parens += (lexeme == "(") - (lexeme == ")")
            if lexeme == "{":
                # After a condition of several lines, the block belongs to the first.
                is_header = before == ")" and not parens and level == own + 2
                blocks.append(_Block(own if is_header else level, own, parens))
                own, parens = blocks[-1].level + 1, 0
            elif lexeme == "}" and blocks:
                _, own, parens = blocks.pop()
        own += lexemes[0] in _LABELS and lexemes[-1] == ":"
        if not parens and (lexemes[-1] in (";", "{", "}", ":") or (lexemes[-1] == "," and blocks and level == own)):
            level = own
        elif not parens and lexemes[-1] in (")", "else", "do") and _HEADS.intersection(lexemes[:2]):
            level += 1
        else:
            level = own + 2
    return "\n".join(done)


def _lines(code: str) -> list[tuple[list[str], str]]:
    """Each with its lexemes. A text block stays within its line."""
    lines: list[tuple[list[str], str]] = []
    end, is_new = 0, True
    for found in LEXEME.finditer(code):
        lexeme, gap, end = found[0], " " * (found.start() > end), found.end()
        if lexeme == NEWLINE or is_comment(lexeme):
            is_new, end = is_new or lexeme == NEWLINE, end - 1
            continue
        last = lines[-1][0][-1] if lines else ""
        joins = (lexeme == "{" and bool(re.match(r"[\w)\]]|->|=", last))) or (last == "}" and lexeme in _JOINS_CLOSER)
        if is_new and not joins:
            lines.append(([lexeme], lexeme))
        else:
            lines[-1] = [*lines[-1][0], lexeme], lines[-1][1] + gap + lexeme
        is_new = False
    return lines
