"""What a build's reading depended on besides the workspace's build files, which is more than any editor watches."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from limner.engine.workspace.scan import stamp

T = TypeVar("T")


class Watch:
    def __init__(self) -> None:
        self._seen: dict[tuple[Callable[[str], object], str], object] = {}

    def note(self, path: Path) -> None:
        """Any change to the file, or to the list of the folder's entries, will count."""
        self._look(stamp, str(path))

    def exists(self, path: Path) -> bool:
        return self._look(os.path.exists, str(path))

    def matches(self, folder: Path, *patterns: str) -> list[Path]:
        if not self.exists(folder):
            return []
        found = (self._look(_matches, os.path.join(glob.escape(str(folder)), pattern)) for pattern in patterns)
        return [Path(name) for names in found for name in names]

    def has_changed(self) -> bool:
        return any(look(name) != was for (look, name), was in self._seen.copy().items())

    def _look(self, look: Callable[[str], T], name: str) -> T:
        self._seen.setdefault((look, name), found := look(name))
        return found


def _matches(pattern: str) -> list[str]:
    return sorted(glob.glob(pattern))
