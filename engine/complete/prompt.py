"""The few hundred tokens that the language model reads.

It is the code just above the cursor, and then the line being typed. Its start stays put while a method is written, so
each keystroke costs the cache only the last tokens.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from limner.engine.complete.cursor import LineContext
from limner.engine.java.lexer import LEXEME
from limner.engine.java.syntax import doc_comment
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.tokens import Tokens

# In characters; Java takes about 3.5 a token.
_ABOVE_METHOD, _WINDOW, _STEP = 600, 1700, 800
_LOOKED_AT = 6000
_SUFFIX = 240
_LONGEST_LINE = 160
_HEALED_TOKENS = 3
# Tokens of the model's context that are kept for what it writes.
_ANSWER_ROOM = 128
_SPACES = re.compile(r"\s+")
_DOC_MARGIN = re.compile(r"\n\s*\*?")
_BLANK_OR_HEADER = re.compile(r"(?m)^(?:(?:import|package) .*)?[ \t]*\n")


class Prompt(NamedTuple):
    """The text ends with `healed`, which is left out of `tokens` so that the model may finish its last token."""

    tokens: list[int]
    healed: bytes


class Prompter:
    def __init__(self, context: LineContext, tokens: Tokens, room: int) -> None:
        self._tokens, self._room = tokens, room
        self._indent = context.around.indent.expandtabs(4)[:40]
        code = _code_above(context)
        start = max(0, len(code) - _WINDOW + _STEP) // _STEP * _STEP
        self.lasting = tokens.encode(_from_a_line(code, start).rstrip("\n"))[-(room * 2 // 3) :]
        if tokens.fill_marks:
            # The line itself opens the middle, so typing leaves the prefix and the suffix as they are.
            prefix, suffix, middle = tokens.fill_marks
            after = tokens.encode("\n" + _compact(context.around.after[: 4 * _SUFFIX])[:_SUFFIX])[: room // 8]
            self.lasting = [prefix, *self.lasting, suffix, *after, middle]
        self.lasting = tokens.opening + self.lasting

    @classmethod
    def for_model(cls, context: LineContext, model: LanguageModel) -> Prompter:
        return cls(context, model.tokens, model.capacity - min(_ANSWER_ROOM, model.capacity // 4))

    def prompt(self, typed: str) -> Prompt:
        text = f"\n{self._indent}{typed}"
        if text.endswith(" "):
            line, healed = self._tokens.encode(text[:-1]), b" "
        else:
            line, healed = self._healed(self._tokens.encode(text))
        return Prompt(self.lasting + line[len(self.lasting) - self._room :], healed)

    def _healed(self, line: list[int]) -> tuple[list[int], bytes]:
        """Take back as many of the last tokens as one longer token could cover."""
        pieces = self._tokens.pieces
        for count in range(min(_HEALED_TOKENS, len(line) - 1), 0, -1):
            tail = b"".join(pieces[token] for token in line[-count:])
            if b"\n" not in tail and self._tokens.can_lengthen(tail):
                return line[:-count], tail
        return line, b""


def _code_above(context: LineContext) -> str:
    """The method so far, after a little of what precedes it. Of the doc comments, only the start of its own."""
    before, file, method = context.around.before, context.names.resolver.file, context.names.method
    start = min(file.source.line_start(file.start(method)), len(before)) if method else len(before)
    above = _compact(_outside_comments(before[max(0, start - _LOOKED_AT) : start]))
    doc, own = doc_comment(method) if method else "", ""
    if doc.startswith("/**"):
        summary = _SPACES.sub(" ", _DOC_MARGIN.sub(" ", doc[3:-2]).partition(" @")[0]).strip()[:_LONGEST_LINE]
        own = f"{file.source.indent_at(start).expandtabs(4)}/** {summary} */\n"
    return _from_a_line(above, len(above) - _ABOVE_METHOD) + own + _compact(before[start:])


def _outside_comments(text: str) -> str:
    """Without the rest of a comment that began before it."""
    head, closer, rest = text.partition("*/")
    return rest if closer and "/*" not in head else text


def _from_a_line(text: str, start: int) -> str:
    return text[text.find("\n", start - 1) + 1 :] if start > 0 else text


def _compact(text: str) -> str:
    """Without block comments, imports and blank lines."""
    if "/*" in text:
        text = LEXEME.sub(lambda match: "" if match[0][:2] == "/*" else match[0], text)
    return _BLANK_OR_HEADER.sub("", text.expandtabs(4))
