"""The types' veto over a whole answer.

Within a statement it is completion's. Before each statement, the file is resolved afresh with the answer so far, so
that its locals, loop variables and lambda parameters have their types.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from limner.engine.java.lexer import CLOSERS, LEXEME, NEWLINE, OPENERS, is_comment
from limner.engine.java.resolve.half_typed import Reader, Reading
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.resolve.visible_names import Names, Symbol
from limner.engine.java.syntax import JavaFile
from limner.engine.snippet.place import Place

_CLASS_NAME = re.compile(r"(?<![\w$.])[A-Z][\w$]*")
# What lets a block that is still open parse.
_BLOCK_ENDS = {"try": "} finally {}", "do": "} while (true)"}


class _Statement(NamedTuple):
    """`above` is the answer before it, and `closers` would end what that leaves open."""

    above: str
    closers: str
    lexemes: list[re.Match[str]]


class _Names(Names):
    """`snippet/` will add the import that a class lacks, so that class's members can be judged."""

    def symbol(self, name: str) -> Symbol | None:
        if canonical := self.import_for(name):
            self.resolver.assume_import(canonical)
        return super().symbol(name)


class TypeGuide:
    def __init__(self, place: Place, resolver_for: Callable[[JavaFile], Resolver]) -> None:
        self._place, self._resolver_for = place, resolver_for
        self._at_place = Names(place.resolver, place.start)
        self._readers: dict[str, Reader] = {}
        self._readings: dict[tuple[str, ...], Reading] = {}

    def ruled_out(self, text: str) -> int | None:
        """The offset of the last name in the last statement that is no member, variable or method."""
        statement = next((one for one in reversed(list(_statements(text))) if one.lexemes), None)
        if statement is None:
            return None
        reader, fault = self._reader(statement), None
        reading, key = Reading(), tuple[str, ...]([statement.above])
        for before, found in zip([statement.lexemes[0], *statement.lexemes], statement.lexemes):
            is_partial = found.end() == len(text)
            if reader.vetoes(reading, found[0], is_partial=is_partial):
                is_own_fault = reading.receiver is not None or (found[0] == "." and reading.may_stand)
                fault = (found if is_own_fault else before).start()
            if not is_partial:
                if (key := (*key, found[0])) not in self._readings:
                    self._readings[key] = reader.advance(reading, found[0])
                reading = self._readings[key]
        return fault

    def _reader(self, statement: _Statement) -> Reader:
        if statement.above not in self._readers:
            place = self._place
            head = place.file.text[: place.start] + statement.above + " "
            file = JavaFile(f"{head} {statement.closers}{place.file.text[place.end :]}", place.file.path)
            resolver = self._resolver_for(file)
            lacking = map(self._at_place.import_for, set(_CLASS_NAME.findall(statement.above)))
            for canonical in (*place.missing_imports, *filter(None, lacking)):
                resolver.assume_import(canonical)
            self._readers[statement.above] = Reader(_Names(resolver, len(head)))
        return self._readers[statement.above]


def _statements(text: str) -> Iterator[_Statement]:
    """A block's header is one, and so is what follows the block of a lambda."""
    ends: list[str] = []  # of the open brackets. That of a block starts with a semicolon, for the statement inside.
    statement, last = _Statement("", "", []), ""
    for found in LEXEME.finditer(text):
        lexeme = found[0]
        if lexeme == NEWLINE or is_comment(lexeme):
            continue
        statement.lexemes.append(found)
        inner = ends[-1] if ends else ";"
        is_block = lexeme == "{" and last not in ("]", "=") and inner != "}"
        if is_block:
            ends.append(";" + _BLOCK_ENDS.get(last, "}"))
        elif lexeme in OPENERS:
            ends.append(OPENERS[lexeme])
        elif lexeme in CLOSERS and ends:
            ends.pop()
        if is_block or (lexeme in (";", "}") and inner.startswith(";")):
            yield statement
            statement = _Statement(text[: found.end()], "".join(reversed(ends)) + ";", [])
        last = lexeme
    yield statement
