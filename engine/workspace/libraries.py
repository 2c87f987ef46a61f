"""The JDK and the jars, each opened once and shared by every module that uses it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jars import jar_classes
from limner.engine.java.classes.jdk import Jdk, jdk_classes
from limner.engine.java.classes.method_tables import MethodTable, library_table
from limner.engine.java.types import ClassProvider
from limner.engine.workspace.scan import Stamp, stamp


@dataclass
class _Opened:
    stamp: Stamp | None
    classes: ClassProvider | None
    problem: str = ""
    methods: MethodTable | None = None


class Libraries:
    def __init__(self, jdk: Jdk | None) -> None:
        self._jdk = jdk
        self._image = [jdk.home / "lib/modules"] if jdk else []
        self._opened: dict[Path, _Opened] = {}
        self._lock = threading.Lock()

    def open(self, jar: Path) -> ClassProvider | None:
        """None for a missing or damaged jar, which `problems` then names."""
        return self._open(jar, lambda: jar_classes(jar))

    def open_jdk(self) -> ClassProvider | None:
        jdk = self._jdk
        return self._open(self._image[0], lambda: jdk_classes(jdk)) if jdk else None

    def index(self, classpath: tuple[Path, ...]) -> TypeIndex:
        return TypeIndex([classes for classes in (self.open_jdk(), *map(self.open, classpath)) if classes])

    def tabulate_methods(self, budget: Budget, progress: Callable[[str, float | None], None]) -> None:
        pending = [opened for opened in self._opened.copy().values() if opened.methods is None]
        for done, opened in enumerate(pending):
            if opened.classes and not budget.spent():
                progress("Listing the methods of libraries", done / len(pending))
                opened.methods = library_table(opened.classes, budget)

    def method_tables(self, classpath: tuple[Path, ...]) -> list[MethodTable]:
        libraries = (self._opened.get(path) for path in (*classpath, *self._image))
        return [opened.methods for opened in libraries if opened and opened.methods is not None]

    def forget_changed(self) -> bool:
        changed = [path for path, opened in self._opened.copy().items() if stamp(path) != opened.stamp]
        for path in changed:
            self._opened.pop(path, None)
        return bool(changed)

    def forget_all_but(self, jars: list[Path]) -> None:
        for path in self._opened.copy().keys() - {*self._image, *jars}:
            self._opened.pop(path, None)

    def problems(self) -> list[str]:
        return [opened.problem for opened in self._opened.copy().values() if opened.problem]

    def _open(self, path: Path, read: Callable[[], ClassProvider]) -> ClassProvider | None:
        with self._lock:
            if not (opened := self._opened.get(path)):
                before = stamp(path)
                try:
                    opened = _Opened(before, read())
                except LimnerError as error:
                    opened = _Opened(before, None, str(error))
                self._opened[path] = opened
            return opened.classes
