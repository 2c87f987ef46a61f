"""Maven's choice of a version and a scope for each dependency. It is made once, over main and test code together."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from limner.engine.workspace.builds.maven.poms import Pom, Poms
from limner.engine.workspace.builds.model import Dependency, Key, Reach, below
from limner.engine.workspace.builds.repository import fits, is_range

_WIDTH = {"system": 0, "test": 1, "provided": 2, "runtime": 3, "compile": 4}
_FOR_MAIN = ("compile", "provided", "system")


@dataclass
class _Node:
    dependency: Dependency
    module: Path | None = None
    jar: Path | None = None
    is_missing: bool = False
    children: list[_Node] = field(default_factory=list)


def mediate(pom: Pom, poms: Poms) -> tuple[Reach, Reach, list[Dependency]]:
    """What main code sees and what tests see, in Maven's order, and what is not on disk."""
    ranges: dict[Key, set[str]] = defaultdict(set)
    while (graph := _Graph(pom, poms, ranges)).is_overruled:  # Each round adds a range, so this ends.
        pass
    main, test, scopes = Reach(), Reach(), graph.scopes()
    for node in graph.in_order():
        for reach in (main, test) if scopes[node.dependency.key] in _FOR_MAIN else (test,):
            if node.module:
                (reach.test_modules if node.dependency.classifier == "tests" else reach.modules).append(node.module)
            elif node.jar:
                reach.jars.append(node.jar)
    return main, test, [node.dependency for node in graph.in_order() if node.is_missing]


class _Graph:
    """Breadth first, so the nearest version wins, unless another dependency's range rules it out."""

    def __init__(self, project: Pom, poms: Poms, ranges: dict[Key, set[str]]) -> None:
        self._project, self._poms, self._ranges = project, poms, ranges
        self._root = _Node(Dependency("", ""))
        self._winners: dict[Key, _Node] = {}
        self._edges: list[tuple[Key, Key, str, bool]] = []  # from, to, the scope, and whether the project manages it
        self._direct: dict[Key, str] = {}
        self.is_overruled = False
        pending = deque((self._root, dependency, False) for dependency in poms.dependencies(project))
        while pending:
            parent, wanted, is_managed = pending.popleft()
            wanted = poms.relocated(self._settled(wanted))
            if parent is self._root:
                self._direct.setdefault(wanted.key, wanted.scope)
            else:
                self._edges.append((parent.dependency.key, wanted.key, wanted.scope, is_managed))
            if wanted.key in self._winners or not all(fits(wanted.version, each) for each in ranges[wanted.key]):
                continue
            node, pom = self._located(wanted)
            parent.children.append(self._winners.setdefault(wanted.key, node))
            pending += ((node, *self._managed(each)) for each in (poms.passed_on(pom, wanted) if pom else ()))

    def in_order(self) -> Iterator[_Node]:
        stack = self._root.children[::-1]
        while stack:
            yield (node := stack.pop())
            stack += node.children[::-1]

    def scopes(self) -> dict[Key, str]:
        """A direct dependency keeps its scope, even if its version loses. Another gets the widest of its paths."""
        scopes, is_changing = dict(self._direct), True
        while is_changing:
            is_changing = False
            for parent, child, scope, is_managed in self._edges:
                if parent in scopes and child not in self._direct:
                    derived = scope if is_managed else _derived(scopes[parent], scope)
                    if child not in scopes or _WIDTH.get(derived, 0) > _WIDTH.get(scopes[child], 0):
                        scopes[child], is_changing = derived, True
        return scopes

    def _settled(self, wanted: Dependency) -> Dependency:
        known = self._ranges[wanted.key]
        settled = self._poms.repository.settled(wanted, within=known)
        if is_range(wanted.version) and settled != wanted and wanted.version not in known:
            known.add(wanted.version)
            winner = self._winners.get(wanted.key)
            self.is_overruled |= bool(
                winner and not winner.module and not fits(winner.dependency.version, wanted.version)
            )
        return settled

    def _managed(self, dependency: Dependency) -> tuple[Dependency, bool]:
        rule = self._poms.managed(self._project).get(dependency.key, dependency._replace(scope=""))
        managed = dependency._replace(
            version=rule.version or dependency.version,
            scope=rule.scope or dependency.scope,
            exclusions=rule.exclusions | dependency.exclusions,
            system_path=rule.system_path or dependency.system_path,
        )
        return managed, bool(rule.scope)

    def _located(self, wanted: Dependency) -> tuple[_Node, Pom | None]:
        if pom := self._poms.own(wanted, self._project.path):
            return _Node(wanted, module=pom.path.parent), pom
        if wanted.system_path:
            return _Node(wanted, jar=below(self._project.path.parent, wanted.system_path)), None
        pom = self._poms.published(wanted)
        jar = self._poms.repository.jar(wanted) if wanted.has_classes else None
        is_missing = not jar and (not pom or (wanted.has_classes and pom.packaging != "pom"))
        return _Node(wanted, jar=jar, is_missing=is_missing), pom


def _derived(parent: str, child: str) -> str:
    if child == "system" or parent == "compile":
        return child
    return "provided" if parent == "system" else parent
