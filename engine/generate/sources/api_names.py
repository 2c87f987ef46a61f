"""The method names of the JDK, the classpath and the workspace, found by their words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from limner.engine.english.stems import keywords_of

Table = Mapping[str, Sequence[str]]


class WordTables:
    """Keeps each table's words for as long as the workspace keeps the table."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Table, dict[str, list[str]]]] = {}

    def names(self, tables: Sequence[Table]) -> ApiNames:
        self._known = {id(table): self._known.get(id(table)) or (table, _by_word(table)) for table in tables}
        return ApiNames(list(self._known.values()))


class ApiNames:
    def __init__(self, tables: Sequence[tuple[Table, Mapping[str, list[str]]]]) -> None:
        self._tables = tables

    def methods(self) -> set[str]:
        return {name for table, _ in self._tables for name in table}

    def has_word(self, word: str) -> bool:
        return any(word in words for _, words in self._tables)

    def with_words(self, wanted: Iterable[str]) -> set[str]:
        return {name for word in wanted for _, words in self._tables for name in words.get(word, ())}

    def owners(self, method: str) -> list[str]:
        return [owner for table, _ in self._tables for owner in table.get(method, ())]


def _by_word(table: Table) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in table:
        for word in set(keywords_of(name)):
            names[word].append(name)
    return dict(names)
