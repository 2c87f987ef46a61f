"""Everything about the cursor's surroundings that stays the same while the user types on one line."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.complete.edit.spacing import Spacing
from limner.engine.complete.index.ngrams import Ngrams, identities
from limner.engine.complete.index.project import View
from limner.engine.java.lexer import LEXEME, LONGEST_LEXEME, WITHHELD, in_comment_or_literal, lex, with_line_feeds
from limner.engine.java.repair import mend_other_lines, repair_at
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.resolve.visible_names import Names
from limner.engine.java.syntax import JavaFile

_LONGEST_STATEMENT = 300


class Surroundings(NamedTuple):
    """A file without the cursor's line, of which only the indent and the unpaired braces matter to the rest."""

    path: Path | None
    before: str
    indent: str
    braces: str
    after: str


class Cursor(NamedTuple):
    """`typed` stands between the indent and the cursor, and `rest` after it on the line. Line ends are all LF."""

    around: Surroundings
    typed: str
    rest: str


def cursor_at(text: str, offset: int, path: Path | None = None) -> Cursor:
    before, _, line = with_line_feeds(text[:offset]).rpartition("\n")
    rest, _, after = with_line_feeds(text[offset:]).partition("\n")
    typed = line.lstrip()
    braces = "".join(lexeme for lexeme in LEXEME.findall(typed + rest) if lexeme in ("{", "}"))
    while "{}" in braces:
        braces = braces.replace("{}", "")
    return Cursor(Surroundings(path, before + "\n", line[: len(line) - len(typed)], braces, after), typed, rest)


class LineContext:
    """`lock` guards `names`, whose resolver serves one thread at a time."""

    def __init__(
        self,
        around: Surroundings,
        resolver_for: Callable[[JavaFile], Resolver],
        views: list[View],
        earlier: JavaFile | None = None,
    ) -> None:
        """An `earlier` version of the file spares most of the parse."""
        self.around, self.views = around, views
        self.lock = threading.RLock()
        self._resolver_for = resolver_for
        # After a `}` on the line, the cursor is outside the block that it closes.
        self._head = around.before + around.indent + around.braces.rstrip("{")
        text = f"{self._head} {around.braces.lstrip('}')}\n{around.after}"
        self.file = earlier.edited(text) if earlier and earlier.path == around.path else JavaFile(text, around.path)
        self.is_in_comment = in_comment_or_literal(around.before, len(around.before))
        self.before, self.after = (_offerable(lex(text)) for text in (around.before, around.after))

    @cached_property
    def ngrams(self) -> Ngrams:
        """The file's own index, with the text before the line and the text after it as two files."""
        spellings: dict[int, str] = {}
        return Ngrams.build([identities(self.before, spellings), identities(self.after, spellings)], spellings)

    @cached_property
    def names(self) -> Names:
        file, head = self.file, self._head
        if file.root.has_error:
            file = repair_at(file, len(head))
        if not file.root.has_error:
            return Names(self._resolver_for(file), len(head))
        mended = mend_other_lines(file, len(head))
        blanked = (ours for ours, theirs in zip(file.text.split("\n"), mended.text.split("\n")) if ours != theirs)
        return Names(self._resolver_for(mended), len(head), frozenset(LEXEME.findall(" ".join(blanked))))

    @cached_property
    def spacing(self) -> Spacing:
        return Spacing(self.around.before[-20_000:] + self.around.after[:10_000])

    @cached_property
    def statement(self) -> list[str]:
        """The part of the cursor's statement that stands on earlier lines."""
        recent = self.before[-_LONGEST_STATEMENT:]
        return recent[max((at + 1 for at, lexeme in enumerate(recent) if lexeme in (";", "{", "}")), default=0) :]

    @cached_property
    def method_span(self) -> tuple[int, int]:
        """How many lexemes of the enclosing method stand before the line, and how many after it."""
        file, method, line = self.names.resolver.file, self.names.method, len(self.around.before)
        if method is None:
            return 0, 0
        return len(lex(file.text[file.start(method) : line])), len(lex(file.text[line : file.end(method)]))

    @cached_property
    def is_balanced(self) -> bool:
        """Whether every block around the line already has its closing brace."""
        return sum(part.count("{") - part.count("}") for part in (self.before, self.after)) <= 0

    @cached_property
    def is_alone(self) -> bool:
        """Whether no other file is indexed."""
        return not any((view.closeness >= 0).any() for view in self.views)

    def count_in_project(self, number: int) -> int:
        return sum(view.ngrams.count(number) for view in self.views)

    def closeness_in_file(self, places: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.abs(places - self.ngrams.starts[1]) / 60)


def _offerable(lexemes: list[str]) -> list[str]:
    return [WITHHELD if len(lexeme) > LONGEST_LEXEME or lexeme[:3] == '"""' else lexeme for lexeme in lexemes]
