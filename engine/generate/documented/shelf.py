"""The manuals that a place can use. Each is read in the background when it is first wanted."""

from __future__ import annotations

import glob
import posixpath
import threading
from collections import OrderedDict
from functools import cache, cached_property
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from limner.engine.generate.documented.manual import Manual
from limner.engine.generate.documented.summaries import is_public_source
from limner.engine.generate.request import Resources
from limner.engine.java.classes.jdk import find_jdk, installed_jdks
from limner.engine.snippet.place import Place

_MOST_LIBRARIES = 8
_MOST_KEPT = 12
_PATIENCE_SECONDS = 1.5


class Shelf:
    def __init__(self, resources: Resources) -> None:
        self._workspace = resources.workspace
        self._manuals: OrderedDict[Path, Manual] = OrderedDict()
        self._reader: threading.Thread | None = None
        self._sources_of = cache(_sources_of)

    @cached_property
    def of_jdk(self) -> list[Path]:
        """Some JDKs come without sources. Another's will do, since a method is looked up before it is offered."""
        jdks = [self._workspace.jdk or find_jdk(), *installed_jdks()]
        return [path for jdk in jdks if (path := jdk.home / "lib" / "src.zip").is_file()][:1]

    def of_libraries(self, place: Place) -> list[Path]:
        """Those that the file imports come first, and then those that the project does."""
        found = filter(None, map(self._sources_of, self._workspace.module_of(place.file.path).classpath))
        packages, imports = dict(found), [entry.name for entry in place.resolver.outline.imports]
        near = [path for path, package in packages.items() if any(name.startswith(package) for name in imports)]
        others = [path for path in packages if path not in near]
        if len(packages) > _MOST_LIBRARIES:
            others = [path for path in others if self._workspace.imports(packages[path])]
        return [*near, *others][:_MOST_LIBRARIES]

    def manuals(self, archives: list[Path], seconds: float = _PATIENCE_SECONDS) -> list[Manual]:
        """Those that are ready in time. Only the request that starts the reading waits for it."""
        missing = [path for path in archives if path not in self._manuals]
        if missing and not (self._reader and self._reader.is_alive()):
            self._reader = threading.Thread(target=self._read, args=(missing,), name="limner-manuals", daemon=True)
            self._reader.start()
            self._reader.join(seconds)
        return [manual for path in archives if (manual := self._manuals.get(path))]

    def _read(self, archives: list[Path]) -> None:
        for path in archives:
            self._manuals[path] = Manual(path)
            if len(self._manuals) > _MOST_KEPT:
                self._manuals.popitem(last=False)


def _sources_of(jar: Path) -> tuple[Path, str] | None:
    """The sources jar and its package. Maven keeps it beside the jar, and Gradle in a folder beside the jar's."""
    name = f"{jar.stem}-sources.jar"
    beside = jar.parent.parent.glob(f"*/{glob.escape(name)}") if "files-2.1" in jar.parts else ()
    for path in (jar.parent / name, *beside):
        try:
            with ZipFile(path) as files:
                folders = [posixpath.dirname(name) for name in files.namelist() if is_public_source(name)]
            return path, posixpath.commonpath(folders).replace("/", ".")
        except (OSError, BadZipFile, ValueError):
            continue
    return None
