"""Method bodies as they are written: line by line, with the braces closed and nothing else below."""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from limner.engine.java.lexer import LEXEME, NEWLINE, is_word
from limner.engine.java.syntax import CALLABLES, JavaFile, parts, walk
from limner.engine.training.completion.cases import Case, sample_files
from limner.engine.workspace import Workspace

_MOST_LINES = 14
_BEGUN = 2  # letters of a longer word


class Body(NamedTuple):
    """`text` runs from the first statement to the last. `before` ends with its indent."""

    path: Path
    before: str
    text: str
    after: str

    def around(self, done: int) -> tuple[str, str]:
        """The file on either side of the cursor, once `done` characters are typed."""
        closers, depth = "", 0
        for match in LEXEME.finditer(self.text, done):
            depth += (match[0] == "{") - (match[0] == "}")
            if depth < 0:
                lead = self.text[self.text.rfind("\n", 0, match.start()) + 1 : match.start()]
                closers, depth = closers + ("}" if lead.strip() else f"\n{lead}}}"), 0
        return self.before + self.text[:done], closers + self.after

    def lines(self) -> Iterator[Case]:
        """Each line when it is opened. A `}` is also the answer on a line that nobody opens: the block ends there."""
        done, indent = 0, self.before.rpartition("\n")[2]
        for text in self.text.split("\n"):
            start, line = done + len(text) - len(text.lstrip()), text.strip()
            before, after = self.around(start)
            if line.startswith("}"):
                yield Case(self.path, before, "}", after, 0)
            elif line:
                yield Case(self.path, before, line, after, 0)
            done += len(text) + 1
        yield Case(self.path, f"{self.before}{self.text}\n{indent}", "}", self.after, 0)

    def places(self) -> Iterator[tuple[int, int]]:
        """Where each lexeme starts, and how much of it is typed when the editor asks: nothing, or two letters."""
        for match in LEXEME.finditer(self.text):
            if match[0] not in (NEWLINE, "}"):
                yield match.start(), 0
                yield from [(match.start(), _BEGUN)] * (is_word(match[0]) and len(match[0]) > 2 * _BEGUN)

    def goes_on_with(self, done: int, suggestion: str) -> bool:
        ours = _code(self.text[:done] + suggestion)
        return ours == _code(self.text)[: len(ours)]


def _code(text: str) -> list[str]:
    return [lexeme for lexeme in LEXEME.findall(text) if lexeme != NEWLINE]


def bodies(workspace: Workspace, seed: int, shortest: int = 1) -> Iterator[Body]:
    """One from each file, without comments."""
    rng = random.Random(seed)
    for file in sample_files(workspace, rng):
        if found := [body for body in _bodies_in(file) if shortest <= body.text.count("\n") + 1 <= _MOST_LINES]:
            # Most methods are accessors, but most typing is not.
            yield rng.choices(found, [min(4, body.text.count("\n") + 1) for body in found])[0]


def _bodies_in(file: JavaFile) -> Iterator[Body]:
    for method in walk(file.root, CALLABLES):
        block = method.child_by_field_name("body") if method.type in CALLABLES else None
        if (
            block
            and (inside := parts(block))
            and not any(mark in (block.text or b"") for mark in (b"//", b"/*", b'"""'))
        ):
            start, end = file.start(inside[0]), file.end(inside[-1])
            if block.start_point.row < inside[0].start_point.row <= inside[-1].end_point.row < block.end_point.row:
                yield Body(file.path or Path(), file.text[:start], file.text[start:end], file.text[end:])
