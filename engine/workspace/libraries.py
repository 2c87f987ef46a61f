"""The JDKs and the jars, each opened once and shared by every module that uses it."""

from __future__ import annotations

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jars import FolderClasses, JarClasses, class_files, jar_classes
from limner.engine.java.classes.jdk import Jdk, jdk_classes
from limner.engine.java.classes.method_tables import MethodTable, library_table
from limner.engine.java.types import OBJECT, ClassProvider
from limner.engine.workspace.layout import Module, abridged
from limner.engine.workspace.scan import stamp


@dataclass
class _Opened:
    fingerprint: object
    classes: ClassProvider | None
    problem: str = ""
    methods: MethodTable | None = None


class Libraries:
    def __init__(self, jdks: Sequence[Jdk]) -> None:
        """The usual JDK comes first."""
        self._jdks = [*jdks[:1], *sorted(jdks[1:], key=attrgetter("version"))]
        self._opened: dict[Path, _Opened] = {}
        self._lock = threading.Lock()

    def open(self, jar: Path) -> JarClasses | FolderClasses | None:
        """None for a missing or damaged jar, which `problems` then names."""
        classes = self._open(jar, lambda: jar_classes(jar))
        return classes if isinstance(classes, JarClasses | FolderClasses) else None

    def open_jdk(self, jdk: Jdk | None = None) -> ClassProvider | None:
        chosen = jdk or next(iter(self._jdks), None)
        return self._open(_image(chosen), lambda: jdk_classes(chosen)) if chosen else None

    def equipped(self, module: Module) -> Module:
        """With the usual JDK if that can read its jars and knows its release, or else the oldest that does."""
        platform = module.platform and self.open(module.platform)
        module = module._replace(platform=module.platform if platform and OBJECT.name in platform.names() else None)
        if not self._jdks:
            return module
        newest = max(jdk.version for jdk in self._jdks)
        releases = (classes.release for classes in filter(None, map(self.open, module.classpath)))
        needed = max([min(module.release or 0, newest), *(release for release in releases if release <= newest)])
        fitting = [jdk for jdk in self._jdks if jdk.version >= needed]
        previewing = [jdk for jdk in fitting if module.is_preview and module.release in (None, jdk.version)]
        jdk = (previewing or fitting)[0]
        # The newer JDK may be newer than the user's, so it offers no more than the jars are known to need.
        release = module.release or (None if jdk is self._jdks[0] else needed)
        return module._replace(jdk=jdk, release=release and min(release, jdk.version), is_preview=bool(previewing))

    def index(self, module: Module) -> TypeIndex:
        jdk = None if module.platform else self.open_jdk(module.jdk)
        return TypeIndex([classes for classes in (jdk, *map(self.open, module.classpath)) if classes])

    def tabulate_methods(self, budget: Budget, progress: Callable[[str, float | None], None]) -> None:
        pending = [opened for opened in self._opened.copy().values() if opened.methods is None]
        for done, opened in enumerate(pending):
            if opened.classes and not budget.spent():
                progress("Listing the methods of libraries", done / len(pending))
                opened.methods = library_table(opened.classes, budget)

    def method_tables(self, module: Module) -> list[MethodTable]:
        image = [_image(module.jdk)] if module.jdk and not module.platform else []
        libraries = (self._opened.get(path) for path in (*module.classpath, *image))
        return [opened.methods for opened in libraries if opened and opened.methods is not None]

    def changed(self) -> list[Path]:
        return [path for path, opened in self._opened.copy().items() if _fingerprint(path) != opened.fingerprint]

    def forget_changed(self) -> bool:
        changed = self.changed()
        for path in changed:
            self._opened.pop(path, None)
        return bool(changed)

    def forget_all_but(self, jars: list[Path]) -> None:
        for path in self._opened.copy().keys() - {*map(_image, self._jdks), *jars}:
            self._opened.pop(path, None)

    def problems(self) -> Iterator[str]:
        newest = max((jdk.version for jdk in self._jdks), default=None)
        too_new = defaultdict(list)
        for path, opened in self._opened.copy().items():
            if opened.problem:
                yield opened.problem
            elif newest and isinstance(opened.classes, JarClasses | FolderClasses) and opened.classes.release > newest:
                too_new[opened.classes.release].append(path.name)
        for release, names in too_new.items():
            advice = f"Install JDK {release} or later, or point the `jdk` setting at one."
            yield f"{abridged(names)}: compiled for Java {release}, but the newest JDK in use is {newest}. {advice}"

    def _open(self, path: Path, read: Callable[[], ClassProvider]) -> ClassProvider | None:
        with self._lock:
            if not (opened := self._opened.get(path)):
                before = _fingerprint(path)
                try:
                    opened = _Opened(before, read())
                except LimnerError as error:
                    opened = _Opened(before, None, str(error))
                self._opened[path] = opened
            return opened.classes


def _image(jdk: Jdk) -> Path:
    return jdk.home / "lib/modules"


def _fingerprint(path: Path) -> object:
    return hash(frozenset((name, stamp(name)) for name in class_files(path))) if os.path.isdir(path) else stamp(path)
