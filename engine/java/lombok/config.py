"""`lombok.config`. A file applies to all the folders below it, and a nearer one overrides it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from limner.engine.limits import MAX_BUILD_FILE_BYTES

Config = Mapping[str, str]  # keys in lower case, without `lombok.`

FILE_NAME = "lombok.config"
SEPARATOR = "|"  # between the items of a list
_STOP = "config.stopbubbling"
_LINE = re.compile(r"clear\s+(\S+)|import\s+(.+)|([\w.]+)\s*([+-]?=)\s*(.*)")
# The others change no signature.
_MODELLED = ("accessors.", "builder.classname", "fielddefaults.", "fieldnameconstants.", "getter.noisprefix", "log.")


class Configs:
    """Reads each file once, so make a new one to see changes."""

    def __init__(self) -> None:
        self._found: dict[str, Config] = {}

    def at(self, folder: str) -> Config:
        unread = []
        while folder not in self._found and folder not in unread:
            unread.append(folder)
            folder = os.path.dirname(folder)
        config = self._found.get(folder, {})
        for folder in reversed(unread):
            self._found[folder] = config = _overridden(config, os.path.join(folder, FILE_NAME))
        return config


def config_for(source: Path | None) -> Config:
    return Configs().at(os.path.dirname(os.path.abspath(source))) if source else {}


def _overridden(above: Config, path: str) -> Config:
    lines = list(_instructions(path, set()))
    if not lines:
        return above
    config = {} if any(key == _STOP and value.lower() == "true" for key, _, value in lines) else dict(above)
    for key, operator, value in lines:
        if operator == "clear":
            config.pop(key, None)
        elif operator == "=":
            config[key] = value.lower() if value.lower() in ("true", "false") else value
        else:
            others = [item for item in config[key].split(SEPARATOR) if item != value] if key in config else []
            config[key] = SEPARATOR.join([*others, value] if operator == "+=" else others)
    return {key: value for key, value in config.items() if key.startswith(_MODELLED)}


def _instructions(path: str, seen: set[str]) -> Iterator[tuple[str, str, str]]:
    """Each key, operator and value, those of imported files included."""
    try:
        if not os.path.isfile(path) or os.path.realpath(path) in seen or os.path.getsize(path) > MAX_BUILD_FILE_BYTES:
            return
        seen.add(os.path.realpath(path))
        text = Path(path).read_text("utf-8-sig", "replace")
    except (OSError, ValueError):
        return
    for match in filter(None, (_LINE.fullmatch(line.strip()) for line in text.splitlines())):
        cleared, imported, key, operator, value = match.groups()
        if imported:
            yield from _instructions(os.path.join(os.path.dirname(path), os.path.expanduser(imported)), seen)
        else:
            yield (cleared or key).lower().removeprefix("lombok."), operator or "clear", value or ""
