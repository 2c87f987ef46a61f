"""The statements in a model's answer, without prose, fences, comments or the code that was there already.

Most models go on from the opening that they are given. Others start afresh, with a sentence, a fence and the method.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from limner.engine.english.stems import keywords_of
from limner.engine.java.lexer import (
    CLOSERS,
    LEXEME,
    NEWLINE,
    OPENERS,
    code_only,
    is_comment,
    with_line_feeds,
    without_comments,
)
from limner.engine.snippet.statements import Statements
from limner.engine.writer.excerpt import Excerpt
from limner.engine.writer.jobs import Job
from limner.engine.writer.layout import laid_out

_THOUGHT = re.compile(r"\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_FENCE = re.compile(r"(?m)^[ \t]*```.*\n?")
_CODE_LINE = re.compile(r"(?m)[;{}][ \t]*(?://.*)?$")
_PROSE = re.compile(r"(?:\s*[A-Z][^\n;{}=]* [^\n;{}=]*[.:!][ \t]*\n)+")
_IMPORTS = re.compile(r"(?:\s*(?:import|package) [\w .*]+;)+")
_ASKS_TO_PRINT = re.compile(r"(?i)\b(?:print|show|display|output|log|dump|echo|say|tell|report|write|greet|ask|prompt)")
_RETURN = re.compile(r"\s*return\b\s*(.*);", re.DOTALL)
_ECHO = 8  # lexemes before the place, by which an echo of that code is known


class Answer(NamedTuple):
    """`has_ended` says that more text would add nothing to `code`."""

    code: str
    has_ended: bool


class AnswerReader:
    def __init__(self, job: Job, excerpt: Excerpt) -> None:
        self._comment = "".join(f"//{job.comment}".split()) if job.comment else None
        self._place, self._words = job.place, frozenset(keywords_of(job.comment))
        self._may_print = bool(_ASKS_TO_PRINT.search(job.asked))
        name = re.escape(job.place.method_name) or "(?!)"
        self._heading = re.compile(rf"(?m)^[\w \t<>,?.@&\[\]]*(?<![\w.])(?<!new ){name}\s*\([^;{{}}]*\)[\w\s,.]*\{{")
        self._before = [found[0] for found in _code(excerpt.before)][-_ECHO:]
        after = [found[0] for found in _code(excerpt.after)]
        self._is_followed = after[:1] not in (["}"], ["case"], ["default"], [])
        self._next = _first_statement(after) if self._is_followed else None

    def has_ended(self, text: str) -> bool:
        return self._statements(text)[1]

    def doubles_next(self, code: str) -> bool:
        """Whether it holds the statement below the place, as when it wraps that in an `if`. A jump may stand twice."""
        if not self._next or self._next[0] in ("return", "throw", "break", "continue"):
            return False
        return f" {' '.join(self._next)} " in f" {' '.join(found[0] for found in _code(code))} "

    def read(self, text: str) -> Answer:
        statements, has_ended = self._statements(text)
        if self._is_followed and statements and (value := _RETURN.fullmatch(without_comments(statements[-1]))):
            # The model has ended the method early. What it returns may be what the code below waits for.
            goal, _ = self._place.goal, statements.pop()
            if goal.kind != "none" and value[1] and not re.search(rf"\b{re.escape(goal.name)}\b", "".join(statements)):
                statements.append("\n" + self._place.deliver(value[1], goal.type, goal.name))
        while len(statements) > 1 and not self._may_print and statements[-1].lstrip().startswith("System.out.print"):
            del statements[-1]
        return Answer(laid_out("".join(statements)), has_ended)

    def _statements(self, text: str) -> tuple[list[str], bool]:
        """What follows the last whole statement is left out."""
        text, is_afresh, is_closed = _unfenced(with_line_feeds(text))
        text = self._without_echo(text, is_afresh)
        statements: list[str] = []
        lexemes: list[str] = []
        start = depth = 0
        for found in LEXEME.finditer(text):
            lexeme = found[0]
            if is_comment(lexeme) or lexeme == NEWLINE:
                if statements and not lexemes and lexeme != NEWLINE and self._starts_more(lexeme, statements[-1]):
                    return statements, True
                continue
            depth += (lexeme in OPENERS) - (lexeme in CLOSERS)
            lexemes.append(lexeme)
            if (depth < 0 and lexeme == "}") or lexemes == self._next:
                return statements, True
            if not depth and lexeme in (";", "}") and (lexeme == ";" or lexemes[0] not in ("return", "throw")):
                statements.append(text[start : found.end()])
                if lexemes[0] in ("return", "throw"):
                    return statements, True
                start, lexemes = found.end(), []
        return statements, is_closed

    def _starts_more(self, comment: str, above: str) -> bool:
        """Whether a comment between statements starts the hint again, or a step that it does not ask for."""
        if self._comment is None:
            return False
        is_done = self._place.goal.kind != "return" and not Statements(above).declared
        return "".join(comment.split()) == self._comment or (is_done and self._words.isdisjoint(keywords_of(comment)))

    def _without_echo(self, text: str, is_afresh: bool) -> str:
        plain = code_only(text)
        heading = self._heading.search(plain)
        # A heading after the end of the method is another method's.
        if heading and min(accumulate((it == "{") - (it == "}") for it in plain[: heading.end()])) >= 0:
            text = text[heading.end() :]
        elif is_afresh:
            heading, text = None, text[imports.end() :] if (imports := _IMPORTS.match(text)) else text
        else:
            return text
        for found in LEXEME.finditer(text):
            if is_comment(found[0]) and "".join(found[0].split()) == self._comment:
                return text[found.end() :]
        code, size = list(_code(text)), len(self._before)
        for at in range(size, len(code) + 1) if size else ():
            if [found[0] for found in code[at - size : at]] == self._before:
                return text[code[at - 1].end() :]
        # The method was written again with other lines before the place, so what is new cannot be told.
        return "" if heading and size else text


def _unfenced(text: str) -> tuple[str, bool, bool]:
    """The text that may be code, whether the model started afresh, and whether a fence has closed it."""
    if thought := _THOUGHT.match(text):
        text = text[thought.end() :]
    first, *others = _FENCE.split(text)
    if others and not _CODE_LINE.search(first):
        return others[0], True, len(others) > 1
    if prose := _PROSE.match(first):
        first = first[prose.end() :]
    return first, bool(prose or _IMPORTS.match(first)), bool(others)


def _code(text: str) -> Iterator[re.Match[str]]:
    return (found for found in LEXEME.finditer(text) if found[0] != NEWLINE and not is_comment(found[0]))


def _first_statement(lexemes: list[str]) -> list[str]:
    """Of a compound one, as far as the end of its first part."""
    depth = 0
    for at, lexeme in enumerate(lexemes):
        depth += (lexeme == "(") - (lexeme == ")")
        if lexeme == ";" and depth <= 0:
            return lexemes[: at + 1]
    return lexemes
