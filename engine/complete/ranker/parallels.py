"""Code that the line may repeat with other names: a sibling method, or an earlier statement of this one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from tree_sitter import Node

from limner.engine.english.words import split_words
from limner.engine.java.declarations import members
from limner.engine.java.lexer import NEWLINE, WITHHELD, lex, shape, word_bits
from limner.engine.java.resolve.visible_names import Names
from limner.engine.java.syntax import CALLABLES, name_of, text_of

PATTERNS, PER_PATTERN = 4, 4
_SIBLINGS, _COMPARED = 2, 5
_LONGEST_METHOD = 2500  # bytes
_LONGEST_HISTORY = 300
_ENDS = (";", "{", "}")

Line = tuple[str, ...]


class Renaming(NamedTuple):
    """Whole lexemes, and the parts in which they differed: `getName` to `getAge` also turns `NAME` into `AGE`."""

    lexemes: tuple[tuple[str, str], ...] = ()
    parts: tuple[tuple[str, str], ...] = ()

    def with_pair(self, old: str, new: str) -> Renaming:
        ours, theirs = list(split_words(old)), list(split_words(new))
        for end in (0, -1):
            while len(ours) > 1 < len(theirs) and ours[end] == theirs[end]:
                del ours[end], theirs[end]
        parts = tuple(zip(_spellings(ours), _spellings(theirs))) if ours and theirs and ours != theirs else ()
        return Renaming(((old, new), *self.lexemes), (*parts, *self.parts))

    def applied(self, lexeme: str) -> str:
        for old, new in self.lexemes:
            if old == lexeme:
                return new
        for old, new in self.parts if _is_open_class(lexeme) else ():
            if len(old) > 1 and (lexeme.lstrip('"').startswith(old) or (old[0].isupper() and old in lexeme)):
                return lexeme.replace(old, new, 1)
        return lexeme


class Pattern(NamedTuple):
    """What is `left` of it. `likeness` says how well the code before the line matched, from 0 to 1."""

    left: Line
    renaming: Renaming
    likeness: float
    followed: int = 0

    @property
    def expected(self) -> str:
        return self.renaming.applied(self.left[0]) if self.left else ""

    def after(self, lexeme: str) -> Pattern:
        if lexeme == self.expected:
            return Pattern(self.left[1:], self.renaming, self.likeness, self.followed + 1)
        if self.left and _is_open_class(lexeme) and _is_open_class(self.left[0]):
            return Pattern(self.left[1:], self.renaming.with_pair(self.left[0], lexeme), self.likeness, self.followed)
        return NO_PATTERN

    def signals(self) -> tuple[float, ...]:
        if not self.left:
            return (0,) * PER_PATTERN
        return 1, self.likeness, math.log1p(self.followed) / 2, self.expected != self.left[0]


NO_PATTERN = Pattern((), Renaming(), 0.0)


class Parallels:
    """Two siblings, the last statement, and what followed the earlier statement that is most like the last."""

    def __init__(self, names: Names, earlier: list[str]) -> None:
        """`earlier` are the lexemes of the method, up to the line."""
        siblings = sorted(_siblings(names, earlier), key=lambda pattern: -pattern.likeness)
        patterns = [*siblings, *[NO_PATTERN] * _SIBLINGS][:_SIBLINGS] + _in_the_method(earlier[-_LONGEST_HISTORY:])
        self._known: dict[Line, list[Pattern]] = {(): patterns}

    def after(self, line: Line) -> list[Pattern]:
        known = next(size for size in range(len(line), -1, -1) if line[:size] in self._known)
        for size in range(known, len(line)):
            self._known[line[: size + 1]] = [pattern.after(line[size]) for pattern in self._known[line[:size]]]
        return self._known[line]


def _siblings(names: Names, earlier: list[str]) -> Iterator[Pattern]:
    own = names.method
    owner = next((link.inside.node for link in names.scope.chain() if link.inside), None)
    if own is None or owner is None or len(earlier) > _LONGEST_HISTORY:
        return
    topic, heading = word_bits(name_of(own)), _heading(own)
    others = [each for each in members(owner) if each.type in CALLABLES and each != own]
    others = [each for each in others if each.end_byte - each.start_byte <= _LONGEST_METHOD]

    def promise(other: Node) -> float:
        bits = word_bits(name_of(other))
        shared = (bits & topic).bit_count() / ((bits | topic).bit_count() or 1)
        nearness = 1 / (1 + abs(other.start_byte - own.start_byte) / 1500)
        return shared + 2 * Levenshtein.normalized_similarity(heading, _heading(other)) + 0.5 * nearness

    for other in sorted(others, key=promise, reverse=True)[:_COMPARED]:
        lexemes = lex(text_of(other))
        if "{" in lexemes:
            cuts = (at + 1 for at, lexeme in enumerate(lexemes) if lexeme in (*_ENDS, NEWLINE))
            cuts_in_body = [cut for cut in cuts if cut > lexemes.index("{")]
            cut = min(cuts_in_body, key=lambda cut: _distance(earlier, lexemes[:cut]))
            pattern = _pattern(lexemes[:cut], earlier, lexemes[cut:])
            yield pattern._replace(likeness=0.7 * pattern.likeness + 0.3 * promise(other) / 3.5)


def _heading(method: Node) -> bytes:
    body, text = method.child_by_field_name("body"), method.text or b""
    return text[: body.start_byte - method.start_byte] if body else text


def _in_the_method(earlier: list[str]) -> list[Pattern]:
    cuts = [at + 1 for at, lexeme in enumerate(earlier) if lexeme in (*_ENDS, NEWLINE)]
    spans = [(start, end) for start, end in pairwise(cuts)]
    if not spans:
        return [NO_PATTERN] * 2
    *others, (start, end) = spans
    last = earlier[start:end]
    likeness = _likeness(earlier[slice(*others[-1])], last) if others else 0.0
    again = Pattern(tuple(last), Renaming(), likeness)
    if not others:
        return [again, NO_PATTERN]
    first, cut = min(reversed(others), key=lambda span: _distance(earlier[slice(*span)], last))
    return [again, _pattern(earlier[first:cut], last, earlier[cut:end])]


def _pattern(theirs: Sequence[str], ours: Sequence[str], left: Sequence[str]) -> Pattern:
    renaming = Renaming()
    for change in Levenshtein.editops(theirs, ours):
        if change.tag == "replace":
            old, new = theirs[change.src_pos], ours[change.dest_pos]
            renaming = renaming.with_pair(old, new) if _is_open_class(old) and _is_open_class(new) else renaming
    offerable = (WITHHELD if lexeme.startswith('"""') else lexeme for lexeme in left)
    return Pattern(tuple(offerable), renaming, _likeness(theirs, ours))


def _distance(first: Sequence[str], second: Sequence[str]) -> int:
    """Another name counts half as much as another structure."""
    return Levenshtein.distance(first, second) + Levenshtein.distance([*map(shape, first)], [*map(shape, second)])


def _likeness(first: Sequence[str], second: Sequence[str]) -> float:
    return 1 - _distance(first, second) / (2 * max(len(first), len(second), 1))


def _is_open_class(lexeme: str) -> bool:
    """A name or a literal, of which there is no end."""
    return shape(lexeme) != lexeme


def _spellings(words: list[str]) -> tuple[str, str, str]:
    pascal = "".join(map(str.capitalize, words))
    return pascal, pascal[0].lower() + pascal[1:], "_".join(words).upper()
