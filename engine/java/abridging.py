"""A long file without its far methods, so that work at one place costs the same however long the file is."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from limner.engine.java.syntax import JavaFile
from limner.engine.limits import NEAR_LINES

# The cursor may come this near to the end of what is whole around it.
_MARGIN = NEAR_LINES // 4
# A far method stays if it is named this near to the cursor.
_NAMED_WITHIN = 60
_WORD = re.compile(r"[\w$]+")
_METHOD = re.compile(r"(?<![\w$@.])([a-z_$][\w$]*)\s*\(")
_NO_METHOD = frozenset({"if", "for", "while", "switch", "catch", "try", "synchronized", "return"})
_OPENS_BODY = re.compile(r"(?:\)|\bthrows\b[\w\s.,$]*|^)\s*\{\s*$")
_COMMENT_LINE = ("*", "/*", "//")
_LONGEST_HEADING = 200  # lines, with the doc comment

Lines = tuple[int, int]


class Excerpted(NamedTuple):
    """Of two versions with one `lineage`, the parts outside their `file`s are the same."""

    lineage: object
    file: JavaFile


class Abridgement(NamedTuple):
    """The runs of lines that are `kept`, and the names of the methods that are not."""

    kept: tuple[Lines, ...]
    dropped: frozenset[str]

    def serves(self, lines: Sequence[str], line: int) -> bool:
        start, end = self._run_at(line)
        is_inside = (start == 0 or line >= start + _MARGIN) and (line < end - _MARGIN or end == len(lines))
        return is_inside and self.dropped.isdisjoint(_WORD.findall("".join(lines[line : line + 1])))

    def after(self, first: int, last: int, added: int) -> Abridgement | None:
        """Once the lines `first` to `last` have grown by `added`. None if that touches what was dropped."""
        start, end = self._run_at(first)
        if not start <= first <= last < end:
            return None
        moved = ((a + added * (a > start), b + added * (a >= start)) for a, b in self.kept)
        return self._replace(kept=tuple(moved)) if added else self

    def text(self, lines: Sequence[str]) -> str:
        return "".join("".join(lines[start:end]) for start, end in self.kept)

    def inward(self, line: int) -> int:
        """A line's number in the abridged text."""
        return sum(max(0, min(end, line) - start) for start, end in self.kept)

    def outward(self, line: int) -> int:
        ends = list(accumulate(end - start for start, end in self.kept))
        run = min(bisect_right(ends, line), len(ends) - 1)
        return self.kept[run][1] + line - ends[run]

    def _run_at(self, line: int) -> Lines:
        return self.kept[max(0, bisect_right(self.kept, line, key=lambda run: run[0]) - 1)]


def abridged(lines: Sequence[str], line: int) -> Abridgement:
    """Fields, constructors and classes all stay."""
    named = set(_WORD.findall("".join(lines[max(0, line - _NAMED_WITHIN) : line + _NAMED_WITHIN])))
    kept, dropped, start = list[Lines](), set[str](), 0
    for name, (first, end) in methods_in(lines):
        if name not in named and not first - NEAR_LINES <= line < end + NEAR_LINES:
            kept += [(start, first)] * (first > start or not kept)
            dropped.add(name)
            start = end
    return Abridgement((*kept, (start, len(lines))), frozenset(dropped))


def methods_in(lines: Sequence[str]) -> Iterator[tuple[str, Lines]]:
    """With their comments and the blank lines above. Found by indentation, which is quick and survives a lost brace."""
    at = done = 0
    while at < len(lines):
        if _OPENS_BODY.search(lines[at].strip()[-200:]) and not lines[at].lstrip().startswith(_COMMENT_LINE):
            first = _start_of_heading(lines, at, done)
            code = [text for text in lines[first : at + 1] if not text.lstrip().startswith((*_COMMENT_LINE, "@"))]
            name = _METHOD.search(heading := "".join(code))
            if name and name[1] not in _NO_METHOD and not {"=", "new"} & {*heading.split()}:
                opening = next(text for text in code if text.strip())
                if (end := _end_of_body(lines, at, opening[: len(opening) - len(opening.lstrip())])) is not None:
                    text = "".join(lines[first:end])
                    if text.count("/*") == text.count("*/") and text.count('"""') % 2 == 0:
                        yield name[1], (first, end)
                    at, done = end - 1, end
        at += 1


def _start_of_heading(lines: Sequence[str], at: int, done: int) -> int:
    for first in range(at, max(done, at - _LONGEST_HEADING), -1):
        above = lines[first - 1].strip()
        if not above.startswith(_COMMENT_LINE) and above.partition("//")[0].rstrip().endswith((";", "{", "}")):
            return first
    return max(done, at - _LONGEST_HEADING)


def _end_of_body(lines: Sequence[str], at: int, indent: str) -> int | None:
    for number in range(at + 1, len(lines)):
        text = lines[number]
        if text.strip() and not text.startswith((indent + " ", indent + "\t", "//")):
            return number + 1 if text.rstrip() == indent + "}" else None
    return None
