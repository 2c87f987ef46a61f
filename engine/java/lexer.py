"""Java's tokens, called lexemes here to keep them apart from the language model's tokens.

This is the one place that knows where a comment or a literal ends, and which words are reserved. It reads half-written
lines, thousands of times a second, so it is a pattern and not a parser.
"""

from __future__ import annotations

import re
import sys
import zlib
from collections.abc import Iterator
from functools import lru_cache

from limner.engine.english.words import split_words

NEWLINE = "\n"
#: Stands for a literal that is never offered: a secret, a text block, or a very long one.
WITHHELD = '"\x00"'
LINE_ENDERS = frozenset({";", "{", "}", NEWLINE})
OPENERS = {"(": ")", "[": "]", "{": "}"}
CLOSERS = frozenset(OPENERS.values())
KEYWORDS = frozenset(
    """abstract assert boolean break byte case catch char class const continue default do double else enum extends false
    final finally float for goto if implements import instanceof int interface long native new null package private
    protected public return short static strictfp super switch synchronized this throw throws transient true try var
    void volatile while yield""".split()  # noqa: SIM905
)
#: Keywords in some places and names in others.
CONTEXTUAL_KEYWORDS = frozenset({"record", "when", "sealed", "permits", "_"})
#: What a new variable is never called.
RESERVED = KEYWORDS | {"record", "_"}
LONGEST_LEXEME = 160
_WORD_BITS = 63 * 32  # So many that a step's fifty candidates seldom share a word by chance.

_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_LITERAL = r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+(?:""")?|"(?:[^"\\\r\n]|\\[^\r\n]?)*+"?|\'(?:[^\'\\\r\n]|\\[^\r\n]?)*+\'?'
# `>>` stays two lexemes, because it also closes two lists of type arguments.
_CODE = rf"\d[\w.]*|[\w$]+|{_LITERAL}|->|::|\.\.\.|\+\+|--|&&|\|\||<<=?|[-+*/%&|^!=<>]=|[^\s\ufeff]"
_HEADER = r"(?:import|package) [\w .*]+;"
_IN_FILE = re.compile(rf"{_COMMENT}|{_HEADER}|({_CODE}|\n)")
LEXEME = re.compile(rf"{_COMMENT}|{_CODE}|\n")
#: Finer than `LEXEME`, for code that is compared or rewritten: each character of an operator stands alone, a number
#: breaks at its point, and line ends are left out.
TOKEN = re.compile(rf"{_COMMENT}|{_LITERAL}|[\w$]+|\S")
_BRACKET = re.compile(rf"{_COMMENT}|{_LITERAL}|([(){{}}\[\]])")
_NOT_CODE = re.compile(rf"{_COMMENT}|{_LITERAL}")
_CLOSED = re.compile(r'/\*[\s\S]*\*/|"""[\s\S]*"""|"(?:[^"\\]|\\.)*"|\'(?:[^\'\\]|\\.)*\'')


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def lex(text: str) -> list[str]:
    """Without comments and imports. A line end is a lexeme only where it breaks a statement or a declaration."""
    lexemes, last = [], NEWLINE
    for lexeme in _IN_FILE.findall(with_line_feeds(text)):
        if lexeme and (lexeme != NEWLINE or last not in LINE_ENDERS):
            lexemes.append(last := lexeme)
    return lexemes


def is_comment(lexeme: str) -> bool:
    return lexeme.startswith(("//", "/*"))


def without_comments(text: str) -> str:
    """Each comment becomes one space."""
    return _NOT_CODE.sub(lambda match: " " if is_comment(match[0]) else match[0], text)


def code_only(text: str) -> str:
    """Comments become spaces and literals a run of quotes. No offset or line moves."""
    return _NOT_CODE.sub(lambda match: re.sub(r"\S", " " if is_comment(match[0]) else '"', match[0]), text)


def brackets(text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[tuple[int, str]]:
    """The offset and the character of each bracket that is code."""
    return ((match.start(), match[1]) for match in _BRACKET.finditer(text, start, end) if match[1])


def is_open(lexeme: str) -> bool:
    """Whether this is a comment or a literal that the next character would be part of."""
    if lexeme == '""' or not lexeme.startswith(('"', "'", "//", "/*")):
        return False
    return not _CLOSED.fullmatch(lexeme)


def in_comment_or_literal(text: str, offset: int) -> bool:
    last = None
    for last in _NOT_CODE.finditer(text, 0, offset):  # noqa: B007
        pass
    return last is not None and last.end() == offset and is_open(last[0])


def is_word(lexeme: str) -> bool:
    return lexeme[:1].isalpha() or lexeme[:1] in ("_", "$")


def is_name(lexeme: str) -> bool:
    return is_word(lexeme) and lexeme not in KEYWORDS


def identity(lexeme: str) -> int:
    """The number that stands for a lexeme in every index. Two lexemes that collide cost a wrong guess, no more."""
    return zlib.crc32(lexeme.encode(errors="replace"))


@lru_cache(maxsize=8192)
def shape(lexeme: str) -> str:
    """A keyword or an operator itself; otherwise its kind."""
    first = lexeme[:1]
    if is_name(lexeme):
        if not first.isupper():
            return "<name>"
        return "<CONSTANT>" if lexeme.isupper() and len(lexeme) > 1 else "<Type>"
    if first.isdigit():
        return "<number>"
    return {'"': "<string>", "'": "<character>"}.get(first, lexeme)


@lru_cache(maxsize=8192)
def word_bits(lexeme: str) -> int:
    """The words of a name or a string as a set of bits, so that an overlap is one `&`."""
    bits = 0
    for word in split_words(lexeme):
        if word not in ("get", "set", "is", "m"):
            bits |= 1 << identity(word.removesuffix("s")) % _WORD_BITS
    return bits
