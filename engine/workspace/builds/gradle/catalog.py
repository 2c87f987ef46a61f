"""Gradle's version catalogs, such as `gradle/libs.versions.toml`."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path
from typing import Any

from limner.engine.errors import LimnerError
from limner.engine.workspace.builds.parsing import read_text


class Catalog:
    """Keys are spelled as a script spells them: `libs.commons.lang3`, `libs.bundles.jackson`, `libs.versions.java`."""

    def __init__(self) -> None:
        self.libraries: dict[str, list[str]] = {}  # `group:artifact:version`
        self.plugins: dict[str, tuple[str, str]] = {}
        self.versions: dict[str, str] = {}

    def read(self, name: str, path: Path) -> None:
        try:
            document = tomllib.loads(read_text(path))
        except (ValueError, RecursionError) as error:
            raise LimnerError(f"{path} is not a version catalog: {error}") from error
        for alias, entry in _table(document, "versions").items():
            self.versions[f"{name}.versions.{alias}"] = self._version(name, entry)
        for alias, entry in _table(document, "libraries").items():
            if isinstance(entry, dict):
                module = entry.get("module") or f"{entry.get('group')}:{entry.get('name')}"
                entry = f"{module}:{self._version(name, entry.get('version'))}"
            self.libraries[f"{name}.{alias}"] = [str(entry)]
        for alias, members in _table(document, "bundles").items():
            keys = [f"{name}.{_dotted(str(member))}" for member in members] if isinstance(members, list) else []
            self.libraries[f"{name}.bundles.{alias}"] = [
                self.libraries[key][0] for key in keys if self.libraries.get(key)
            ]
        for alias, entry in _table(document, "plugins").items():
            if isinstance(entry, dict):
                entry = f"{entry.get('id')}:{self._version(name, entry.get('version'))}"
            plugin, _, version = str(entry).partition(":")
            self.plugins[f"{name}.plugins.{alias}"] = plugin, version

    def _version(self, name: str, entry: object) -> str:
        if isinstance(entry, dict):
            if "ref" in entry:
                return self.versions.get(f"{name}.versions.{_dotted(str(entry['ref']))}", "")
            entry = entry.get("prefer") or entry.get("strictly") or entry.get("require")
        return entry if isinstance(entry, str) else ""


def _table(document: dict[str, Any], name: str) -> dict[str, Any]:
    table = document.get(name)
    return {_dotted(alias): entry for alias, entry in table.items()} if isinstance(table, dict) else {}


def _dotted(alias: str) -> str:
    return re.sub("[-_]", ".", alias)
