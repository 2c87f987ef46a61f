"""Lines that are never right where they would stand, however likely."""

from __future__ import annotations

import re
from itertools import dropwhile, islice, takewhile

from limner.engine.complete.edit.closers import MOST_LEXEMES_BELOW, code_in, holds_only_closers
from limner.engine.java.lexer import CLOSERS, LEXEME, OPENERS

_LAST = (";", "{")
_SETTING = re.compile(r"(?:this\.\w+=|\w+\.set[A-Z]\w*\().*;")
# A small model that is lost goes round in a circle: `.toString().toString()…`
_CIRCLE = re.compile(r"(\.\w+\([^()]*\))\1{3}")
_BARE_FIELD = re.compile(r"this\.[\w.]+;")


def is_misfit(line: str, above: str, below: str, is_whole: bool) -> bool:
    is_no_statement = bool(_BARE_FIELD.fullmatch(line)) and above.rstrip().endswith((";", "{", "}"))
    is_repeat = repeats_next_line(line, below, is_whole) or stands_below(line, below)
    return is_repeat or is_no_statement or bool(_CIRCLE.search(line))


def repeats_next_line(line: str, below: str, is_whole: bool = True) -> bool:
    """Whether the next line of code says the same, or would once `line` is whole. Closers may well stand twice."""
    lexemes = (match[0] for match in code_in(below))
    following = takewhile(lambda lexeme: lexeme != "\n", dropwhile(lambda lexeme: lexeme == "\n", lexemes))
    ours, theirs = LEXEME.findall(line), list(following)
    return not holds_only_closers(line) and ours == (theirs if is_whole else [x for x in theirs if x not in _LAST])


def stands_below(line: str, below: str) -> bool:
    """Whether `line` is a case or sets a property, which a block does once, and the same stands later in its block."""
    ours = LEXEME.findall(line)
    if ours[:1] != ["case"] and not _SETTING.fullmatch("".join(ours)):
        return False
    later, depth = [match[0] for match in islice(code_in(below), MOST_LEXEMES_BELOW)], 0
    for at, lexeme in enumerate(later):
        if depth == 0 and len(ours) > 1 and later[at : at + len(ours)] == ours:
            return True
        if (depth := depth + (lexeme in OPENERS) - (lexeme in CLOSERS)) < 0 or (lexeme == "case" != ours[0]):
            break
    return False
