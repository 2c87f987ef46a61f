"""From a Gradle project's dependencies to its compile classpath. Of several versions the highest wins."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from limner.engine.errors import LimnerError
from limner.engine.workspace.builds.gradle.metadata import Variant, compile_variants
from limner.engine.workspace.builds.maven.poms import Managed, Poms
from limner.engine.workspace.builds.model import Dependency, Key, Reach
from limner.engine.workspace.builds.repository import version_order


class _Component(NamedTuple):
    files: list[Path]
    dependencies: list[Dependency]
    is_missing: bool = False
    is_pointer: bool = False  # its only dependency is the module that holds its classes


class Resolved(NamedTuple):
    reach: Reach
    missing: list[Dependency]


class Conflicts:
    def __init__(self, poms: Poms, is_android: bool) -> None:
        self._poms, self._repository, self._is_android = poms, poms.repository, is_android
        self._components: dict[tuple[Key, str], _Component] = {}

    def resolve(
        self, declared: list[Dependency], managed: Managed, near: Path, projects: Mapping[tuple[str, str], Path]
    ) -> Resolved:
        """`projects` stand in for the modules of those names, and the caller follows their dependencies."""
        winners: dict[Key, str] = {}
        while True:  # A higher version has dependencies of its own. Versions only rise, so this ends.
            resolved, outbidding = self._walk(declared, managed, near, projects, winners)
            if not outbidding:
                return resolved
            winners |= {it.key: it.version for it in sorted(outbidding, key=lambda it: version_order(it.version))}

    def _walk(
        self,
        declared: list[Dependency],
        managed: Managed,
        near: Path,
        projects: Mapping[tuple[str, str], Path],
        winners: dict[Key, str],
    ) -> tuple[Resolved, list[Dependency]]:
        """Breadth first. Also gives the versions on disk that beat those taken."""
        reach, missing = resolved = Resolved(Reach(), [])
        outbidding = []
        taken: dict[Key, str] = {}
        pending = deque(declared)
        while pending:
            wanted = pending.popleft()
            if wanted.key in taken:
                if version_order(wanted.version) > version_order(taken[wanted.key]) and self._is_downloaded(wanted):
                    outbidding.append(wanted)
                continue
            wanted = wanted._replace(version=winners.get(wanted.key, wanted.version))
            taken[wanted.key] = wanted.version
            if folder := projects.get((wanted.group, wanted.artifact)):
                reach.modules.append(folder)
                continue
            if pom := self._poms.own(wanted, near):
                reach.modules.append(pom.path.parent)
                component = _Component([], [each for each in self._poms.passed_on(pom) if each.scope == "compile"])
            else:
                wanted = self._repository.settled(wanted, or_newer=self._is_downloaded)
                taken[wanted.key] = wanted.version
                component = self._component(wanted)
            reach.jars += component.files
            missing += [wanted] if component.is_missing else []
            for dependency in (each for each in component.dependencies if not wanted.excludes(each)):
                rule = managed.get(dependency.key, dependency)
                version = dependency.version if component.is_pointer else rule.version or dependency.version
                exclusions = dependency.exclusions | rule.exclusions | wanted.exclusions
                pending.append(dependency._replace(version=version, exclusions=exclusions))
        return resolved, outbidding

    def _is_downloaded(self, wanted: Dependency) -> bool:
        """Gradle fetches the metadata of every version that it considers, and the files of the winner alone."""
        component = self._component(wanted)
        return bool(self._component(component.dependencies[0]).files if component.is_pointer else component.files)

    def _component(self, wanted: Dependency) -> _Component:
        key = (wanted.key, wanted.version)
        if key not in self._components:
            self._components[key] = self._from_metadata(wanted) or self._from_pom(wanted)
        return self._components[key]

    def _from_metadata(self, wanted: Dependency) -> _Component | None:
        if wanted.classifier or not (path := self._repository.metadata(wanted)):
            return None
        try:
            options = [self._of_variant(wanted, it) for it in compile_variants(path, wanted.artifact, self._is_android)]
        except LimnerError as error:
            self._poms.problems.append(str(error))
            return None
        return min(options, key=lambda component: component.is_missing, default=None)

    def _of_variant(self, wanted: Dependency, variant: Variant) -> _Component:
        files = [self._repository.file(wanted, *names) for names in variant.file_names()]
        return _Component(list(filter(None, files)), variant.dependencies(), not all(files), bool(variant.elsewhere))

    def _from_pom(self, wanted: Dependency) -> _Component:
        if (moved := self._poms.relocated(wanted)) != wanted:
            return _Component([], [moved], is_pointer=True)
        pom, jar = self._poms.published(wanted), self._repository.jar(wanted)
        dependencies = [each for each in self._poms.passed_on(pom) if each.scope == "compile"] if pom else []
        is_missing = not jar and (not pom or (wanted.has_classes and pom.packaging != "pom"))
        return _Component([jar] if jar else [], dependencies, is_missing)
