"""The few hundred tokens that the language model reads.

From the most lasting part to the least: an outline of the class, the code just above the cursor, on request notes on
the line being typed, and that line. Each keystroke then costs the cache only the last parts.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
from tree_sitter import Node

from limner.engine.complete.cursor import LineContext
from limner.engine.complete.index.ngrams import PADDING, Ngrams
from limner.engine.complete.ranker.signals import Line, Observer
from limner.engine.java.lexer import LEXEME, LINE_ENDERS, WITHHELD, word_bits
from limner.engine.java.syntax import JavaFile, doc_comment, name_of, parts
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.tokens import Tokens

# In characters; Java takes about 3.5 a token. The window's start moves only in whole steps, so the cache holds.
_WINDOW, _STEP = 800, 400
_OUTLINE = 480
_SUFFIX = 240
_LONGEST_LINE = 160
_SIMILAR_LINES, _MEMBERS = 2, 8
_HEALED_TOKENS = 3
# Tokens of the model's context that are kept for what it writes.
_ANSWER_ROOM = 128
_SPACES = re.compile(r"\s+")
_DOC_MARGIN = re.compile(r"\n\s*\*?")
_UNINFORMATIVE = re.compile(r"\b(?:private|protected|public|final|transient|volatile) |@\w+(?:\([^)]*\))? ")
_BLANK_OR_HEADER = re.compile(r"(?m)^(?:(?:import|package) .*)?[ \t]*\n")


class Prompt(NamedTuple):
    """The text ends with `healed`, which is left out of `tokens` so that the model may finish its last token."""

    tokens: list[int]
    healed: bytes


class Prompter:
    """`plain` gives only the code above the cursor, to measure what the rest adds."""

    def __init__(self, context: LineContext, tokens: Tokens, room: int, *, plain: bool = False) -> None:
        self._tokens, self._room = tokens, room
        self._indent = context.around.indent.expandtabs(4)[:40]
        code = _code_above(context)
        reach = _WINDOW + _OUTLINE * plain
        start = max(0, len(code) - reach) // _STEP * _STEP
        window = code[code.find("\n", start - 1) + 1 if start else 0 :]
        text = (("" if plain else _outline(context, window)) + window).rstrip("\n")
        self.lasting = tokens.encode(text)[-(room * 2 // 3) :]
        if tokens.fill_marks:
            # The line itself opens the middle, so typing leaves the prefix and the suffix as they are.
            prefix, suffix, middle = tokens.fill_marks
            after = tokens.encode("\n" + _compact(context.around.after[: 4 * _SUFFIX])[:_SUFFIX])[: room // 8]
            self.lasting = [prefix, *self.lasting, suffix, *after, middle]
        self.lasting = tokens.opening + self.lasting

    @classmethod
    def for_model(cls, context: LineContext, model: LanguageModel, *, plain: bool = False) -> Prompter:
        return cls(context, model.tokens, model.capacity - min(_ANSWER_ROOM, model.capacity // 4), plain=plain)

    def prompt(self, typed: str, notes: list[str] | None = None) -> Prompt:
        text = "".join(f"\n{self._indent}{line}" for line in (*(f"// {note}" for note in notes or ()), typed))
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


def notes_on(observer: Observer, line: Line) -> list[str]:
    """The likeliest members of the receiver, and the lines elsewhere that are most like this one."""
    notes = _similar_lines(observer, line) if line else []
    at = observer.reading(line)
    with observer.context.lock:
        if at.receiver is not None and (names := observer.ranked_choices(at)[:_MEMBERS]):
            members = observer.reader.choices(at)
            listed = (name + "()" * bool(members[name].methods) for name in names)
            notes.insert(0, f"{at.receiver.simple_name}: {', '.join(listed)}")
    return notes


def _similar_lines(observer: Observer, line: Line) -> list[str]:
    context, (in_file, elsewhere) = observer.context, observer.matches(line)
    found: list[tuple[float, Ngrams, int]] = []
    for ngrams, matches in zip([context.ngrams, *(view.ngrams for view in context.views)], [in_file, *elsewhere]):
        likeness = np.where(matches.length >= min(2, len(line)), matches.likeness(), -1)
        best = np.argsort(-likeness, kind="stable")[: 2 * _SIMILAR_LINES].tolist()
        found += [(likeness[at], ngrams, int(matches.places[at])) for at in best if likeness[at] >= 0]
    lines = (_line_around(observer, ngrams, place) for _, ngrams, place in sorted(found, key=lambda entry: -entry[0]))
    return list(dict.fromkeys(filter(None, lines)))[:_SIMILAR_LINES][::-1]


def _line_around(observer: Observer, ngrams: Ngrams, place: int) -> str:
    def until_end(numbers: np.ndarray) -> list[str] | None:
        lexemes = []
        for number in numbers.tolist():
            lexemes.append("\n" if number == PADDING else observer.spelling(number))
            if lexemes[-1] in LINE_ENDERS:
                return None if WITHHELD in lexemes else lexemes
        return None

    before, after = until_end(ngrams.lexemes[max(0, place - 20) : place][::-1]), until_end(ngrams.lexemes[place:][:24])
    return (
        observer.context.spacing.spell((), before[-2::-1] + after).strip()[:_LONGEST_LINE] if before and after else ""
    )


def _code_above(context: LineContext) -> str:
    """Of the doc comments, only the start of the method's own is worth its tokens."""
    before, file, method = context.around.before, context.names.resolver.file, context.names.method
    doc = doc_comment(method) if method else ""
    if not method or not doc.startswith("/**"):
        return _compact(before)
    start = file.source.line_start(file.start(method))
    summary = _SPACES.sub(" ", _DOC_MARGIN.sub(" ", doc[3:-2]).partition(" @")[0]).strip()[:_LONGEST_LINE]
    own = f"{file.source.indent_at(start).expandtabs(4)}/** {summary} */\n"
    return _compact(before[:start]) + own + _compact(before[start:])


def _compact(text: str) -> str:
    """Without block comments, imports and blank lines."""
    if "/*" in text:
        text = LEXEME.sub(lambda match: "" if match[0][:2] == "/*" else match[0], text)
    return _BLANK_OR_HEADER.sub("", text.expandtabs(4))


def _outline(context: LineContext, window: str) -> str:
    """The class's heading, fields and signatures that the window lacks, those most like the method's own first."""
    file, method = context.names.resolver.file, context.names.method
    owner = next((link.inside.node for link in context.names.scope.chain() if link.inside), None)
    if owner is None:
        return ""
    body = owner.child_by_field_name("body") or owner
    shown = _UNINFORMATIVE.sub("", _SPACES.sub(" ", window))
    heading, signature = (_heading(file, node) if node and node is not body else "" for node in (owner, method))
    topic = word_bits(signature)
    ranked = []
    for member in parts(body)[:500]:
        if member != method and member.type in ("field_declaration", "method_declaration", "constant_declaration"):
            is_field, text = member.type != "method_declaration", _heading(file, member)
            if text not in shown and (is_field or "@Test" not in file.text[file.start(member) :][:40]):
                shared = (word_bits(name_of(member.child_by_field_name("declarator") or member)) & topic).bit_count()
                ranked.append((shared + 1.5 * is_field - 1.2 * text.startswith("static"), member.start_byte, text))
    chosen, room = [], _OUTLINE - len(heading)
    for _, start, text in sorted(ranked, key=lambda entry: -entry[0]):
        if len(text) + 4 <= room:
            chosen.append((start, f"    {text};\n"))
            room -= len(text) + 4
    first = f"{heading} {{\n" if heading not in shown else ""
    last = f"    {signature} {{\n" if signature not in shown else ""
    return first + "".join(text for _, text in sorted(chosen)) + last


def _heading(file: JavaFile, declaration: Node) -> str:
    """A declaration on one line, without its body or initial value."""
    declarator = declaration.child_by_field_name("declarator")
    body, name = declaration.child_by_field_name("body"), declarator and declarator.child_by_field_name("name")
    end = file.end(name) if name else file.start(body) if body else file.end(declaration)
    text = _SPACES.sub(" ", _compact(file.text[file.start(declaration) : end]))
    return _UNINFORMATIVE.sub("", text).strip(" ;")[:_LONGEST_LINE]
