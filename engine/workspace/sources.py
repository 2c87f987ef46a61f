"""The current outline of every file, and a type index for each source root that is asked about."""

from __future__ import annotations

import os
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.method_tables import MethodTable, source_table
from limner.engine.java.classes.source_classes import SourceClasses
from limner.engine.java.declarations import Outline
from limner.engine.workspace.layout import Layout, Module
from limner.engine.workspace.libraries import Libraries
from limner.engine.workspace.roots import is_conventional, root_of

_KEPT_VIEWS = 6


@dataclass
class _View:
    module: Module
    libraries: TypeIndex
    classes: SourceClasses
    index: TypeIndex
    methods: MethodTable | None = None


class Sources:
    """Not thread-safe. An outline equal to the last one changes nothing, so editing a body rebuilds nothing."""

    def __init__(self, layout: Layout, libraries: Libraries) -> None:
        self.layout = layout
        self._libraries = libraries
        self._roots: dict[Path, Path] = {}
        self._outlines: dict[Path, dict[Path, Outline]] = {}  # by root, then by file
        self._packaged: dict[Path, int] = {}  # how many of a root's files declare a package
        self._declaring: dict[str, list[Path]] = {}
        self._strays: dict[Path, list[str]] = {}  # a file -> its top-level classes that javac would not look for there
        self._modules: dict[Path, Module] = {}
        self._views: OrderedDict[Path, _View] = OrderedDict()

    def reset(self, layout: Layout) -> None:
        self.layout = layout
        self._modules.clear()
        self._views.clear()

    def outline(self, path: Path) -> Outline | None:
        return self._outlines[self._roots[path]][path] if path in self._roots else None

    def put(self, path: Path, outline: Outline | None) -> None:
        old = self.outline(path)
        if old == outline:
            return
        old_root = self._roots.get(path)
        root = root_of(path, outline.package) if outline else None
        touched = [each for each in (old_root, root) if each]
        were_shared = list(map(self._is_shared, touched))
        if old and old_root:
            self._remove(path, old_root, old)
        if outline and root:
            self._add(path, root, outline)
        if were_shared != list(map(self._is_shared, touched)):
            self._modules.clear()
        for viewer, view in list(self._views.items()):
            if set(touched) == {viewer}:
                view.classes.replace(path, outline)
                view.index, view.methods = TypeIndex([view.classes], view.libraries), None
            elif any(each in view.module.source_roots for each in touched):
                view.module = view.module._replace(source_roots=())  # out of date, but its libraries are still good

    def module(self, root: Path) -> Module:
        if root not in self._modules:
            module = self.layout.module(root, list(filter(self._is_shared, self._outlines)))
            self._modules[root] = self._libraries.equipped(module)
        return self._modules[root]

    def types(self, root: Path) -> TypeIndex:
        return self._view(root).index

    def method_table(self, root: Path) -> MethodTable:
        view = self._view(root)
        if view.methods is None:
            view.methods = source_table(self._visible(view.module).values())
        return view.methods

    def main_root(self) -> Path | None:
        """The largest root of main code."""
        return max(
            self._outlines, key=lambda root: (not self.layout.is_test(root), len(self._outlines[root])), default=None
        )

    def by_root(self) -> dict[Path, dict[Path, Outline]]:
        return {root: dict(outlines) for root, outlines in self._outlines.items()}

    def imports(self, package: str) -> bool:
        outlines = (outline for files in self._outlines.values() for outline in files.values())
        return any(entry.name.startswith(package) for outline in outlines for entry in outline.imports)

    def declaring(self, class_name: str) -> list[Path]:
        return self._declaring.get(class_name, [])

    def strays(self, module: Module) -> tuple[tuple[str, Path], ...]:
        """The top-level classes that the module sees in a file of another name or folder, each with that file."""
        ranks = {root: rank for rank, root in enumerate(module.source_roots)}

        def nearest(name: str) -> Path:
            return min(self._declaring[name], key=lambda path: (ranks.get(self._roots[path], len(ranks)), path))

        seen = ((name, path) for path, names in self._strays.items() if self._roots[path] in ranks for name in names)
        return tuple(sorted((name, path) for name, path in seen if nearest(name) == path))

    def _view(self, root: Path) -> _View:
        module = self.module(root)
        if root not in self._views or self._views[root].module != module:
            alike = (view for view in self._views.values() if _libraries_of(view.module) == _libraries_of(module))
            libraries = next((view.libraries for view in alike), None) or self._libraries.index(module)
            classes = SourceClasses(self._visible(module), (), libraries)
            self._views[root] = _View(module, libraries, classes, TypeIndex([classes], libraries))
        self._views.move_to_end(root)
        if len(self._views) > _KEPT_VIEWS:
            self._views.popitem(last=False)
        return self._views[root]

    def _visible(self, module: Module) -> dict[Hashable, Outline]:
        """Of two classes with one name the later wins, so the nearest root comes last."""
        files = (self._outlines.get(root, {}) for root in reversed(module.source_roots))
        return {path: outline for outlines in files for path, outline in outlines.items()}

    def _is_shared(self, root: Path) -> bool:
        """Loose files without a package are seen only from their own folder."""
        return root in self._outlines and (bool(self._packaged[root]) or is_conventional(root))

    def _add(self, path: Path, root: Path, outline: Outline) -> None:
        self._roots[path] = root
        self._outlines.setdefault(root, {})[path] = outline
        self._packaged[root] = self._packaged.get(root, 0) + bool(outline.package)
        for name in {declared.name for declared in outline.classes}:
            self._declaring.setdefault(name, []).append(path)
        expected = str(path)[len(str(root)) :].lstrip(os.sep).removesuffix(".java").replace(os.sep, ".")
        if strays := [each.name for each in outline.classes if each.outer is None and each.name != expected]:
            self._strays[path] = strays

    def _remove(self, path: Path, root: Path, outline: Outline) -> None:
        del self._roots[path], self._outlines[root][path]
        self._strays.pop(path, None)
        self._packaged[root] -= bool(outline.package)
        if not self._outlines[root]:
            del self._outlines[root], self._packaged[root]
        for name in {declared.name for declared in outline.classes}:
            self._declaring[name].remove(path)
            if not self._declaring[name]:
                del self._declaring[name]


def _libraries_of(module: Module) -> Hashable:
    return module.classpath, module.platform, module.jdk
