"""The method names of the JDK, the classpath and the workspace, found by their words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from limner.engine.english.stems import keywords_of
from limner.engine.generate.request import Resources

Table = Mapping[str, Sequence[str]]


def api_names(resources: Resources, path: Path | None) -> ApiNames:
    return resources.shared(_WordTables).names(path)


class _WordTables:
    """Keeps each table's words for as long as the workspace keeps the table."""

    def __init__(self, resources: Resources) -> None:
        self._workspace = resources.workspace
        self._known: dict[int, tuple[Table, dict[str, list[str]]]] = {}

    def names(self, path: Path | None) -> ApiNames:
        tables = self._workspace.method_tables(path)
        self._known = {id(table): self._known.get(id(table)) or (table, _by_word(table)) for table in tables}
        return ApiNames(list(self._known.values()))


class ApiNames:
    def __init__(self, tables: Sequence[tuple[Table, Mapping[str, list[str]]]]) -> None:
        self._tables = tables

    def methods(self) -> set[str]:
        return {name for table, _ in self._tables for name in table}

    def has_word(self, word: str) -> bool:
        return any(word in words for _, words in self._tables)

    def with_words(self, wanted: Iterable[str]) -> list[str]:
        return sorted({name for word in wanted for _, words in self._tables for name in words.get(word, ())})

    def is_own(self, owner: str, method: str) -> bool:
        """Whether the project's sources declare it."""
        return owner in self._tables[0][0].get(method, ())

    def owners(self, method: str) -> list[str]:
        return [owner for table, _ in self._tables for owner in table.get(method, ())]


def _by_word(table: Table) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in table:
        for word in set(keywords_of(name)):
            names[word].append(name)
    return dict(names)
