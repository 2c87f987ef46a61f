"""Effective POMs: parents, active profiles, properties and managed versions."""

from __future__ import annotations

import os
from collections import ChainMap
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_NESTING
from limner.engine.workspace.builds.maven.settings import REFERENCE, Settings, top_folder
from limner.engine.workspace.builds.model import Dependency, Key, below, shared_depth
from limner.engine.workspace.builds.parsing import expand, read_xml
from limner.engine.workspace.builds.repository import Repository
from limner.engine.workspace.builds.watch import Watch

Managed = dict[Key, Dependency]


class Pom:
    """`levels` are the project and then its parents, each after its active profiles. The first to speak wins."""

    def __init__(self, path: Path, levels: list[list[Element]], settings: Settings, absent: list[Dependency]) -> None:
        self.path, self._levels = path, levels
        self.absent = absent  # parents and BOMs that are not on disk
        self.sections = [section for level in levels for section in level]
        own = {
            element.tag: (element.text or "").strip()
            for section in reversed(self.sections)
            for element in section.findall("properties/*")
        }
        model = dict.fromkeys(("basedir", "project.basedir"), str(path.parent))
        for name in ("groupId", "artifactId", "version"):
            inherited = levels[0][-1].findtext(f"parent/{name}", "").strip()
            value = levels[0][-1].findtext(name, "").strip() or inherited
            model |= {f"project.{name}": value, f"pom.{name}": value}
            model |= {f"project.parent.{name}": inherited, f"parent.{name}": inherited}
        # Options outrank the properties of the project that is built, and not those of a library.
        ranked = (settings.overrides, own) if path.suffix == ".xml" else (own, settings.overrides)
        self.properties = ChainMap(model, *ranked, settings.system)
        model["project.build.directory"] = str(below(path.parent, self.first("build/directory") or "target"))
        self.version = self.value("project.version")
        self.packaging = self.text(levels[0][-1], "packaging") or "jar"

    def value(self, name: str) -> str:
        return expand(self.properties.get(name, ""), REFERENCE, self.properties)

    def text(self, element: Element, path: str = ".") -> str:
        return expand(element.findtext(path, "").strip(), REFERENCE, self.properties)

    def elements(self, path: str) -> Iterator[Element]:
        return (element for section in self.sections for element in section.findall(path))

    def first(self, *paths: str) -> str:
        """The first value at one of `paths` that is complete."""
        values = (self.text(element) for path in paths for element in self.elements(path))
        return next((value for value in values if value and "${" not in value), "")

    @cached_property
    def declared(self) -> list[Dependency]:
        return list(self.dependencies_at("dependencies/dependency").values())

    @cached_property
    def relocation(self) -> Dependency | None:
        moved = self._levels[0][-1].find("distributionManagement/relocation")
        return None if moved is None else self.dependency(moved)

    def dependencies_at(self, path: str) -> Managed:
        """In Maven's order: a profile's follow the project's or replace them, and a parent's come last."""
        found: Managed = {}
        for level in self._levels:
            elements = (element for section in reversed(level) for element in section.findall(path))
            own = {dependency.key: dependency for dependency in map(self.dependency, elements)}
            found |= own | found
        return found

    def dependency(self, element: Element) -> Dependency:
        kind = self.text(element, "type") or "jar"
        return Dependency(
            group=self.text(element, "groupId"),
            artifact=self.text(element, "artifactId"),
            version=self.text(element, "version"),
            scope=self.text(element, "scope"),
            classifier=self.text(element, "classifier") or ("tests" if kind == "test-jar" else ""),
            type=kind,
            is_optional=self.text(element, "optional") == "true",
            exclusions=frozenset(
                (self.text(each, "groupId"), self.text(each, "artifactId"))
                for each in element.findall("exclusions/exclusion")
            ),
            system_path=self.text(element, "systemPath"),
        )


class Poms:
    """Reads each POM once. The workspace's own POMs come before those in the repository."""

    def __init__(self, folder: Path, java_version: int, own: Iterable[Path] = ()) -> None:
        """The options that hold in `folder` say where the repository is."""
        self.problems: list[str] = []
        self._java_version, self._watch = java_version, Watch()
        self._settings: dict[Path | None, Settings] = {}
        self._usual = self._settings_in(folder)
        self.repository = Repository(self._usual.repository, self._watch)
        self._documents: dict[Path, Element | None] = {}
        self._poms: dict[Path, Pom | None] = {}
        self._managed: dict[Path, Managed] = {}
        self._own: dict[tuple[str, str], list[Path]] = {}
        for path in own:
            if (project := self._document(path)) is not None:
                self._own.setdefault(_name(project), []).append(path)

    def at(self, path: Path) -> Pom | None:
        if path not in self._poms:
            self._poms[path] = self._build(path)
        return self._poms[path]

    def own(self, wanted: Dependency, near: Path) -> Pom | None:
        """The workspace's module of these coordinates; of several checkouts, the one nearest to `near`."""
        paths = self._own.get((wanted.group, wanted.artifact), [])
        for pom in filter(None, map(self.at, _nearest_first(paths, near))):
            if wanted.version == pom.version or not self.repository.jar(wanted):
                return pom
        return None

    def published(self, wanted: Dependency) -> Pom | None:
        path = self.repository.pom(wanted)
        return self.at(path) if path else None

    def managed(self, pom: Pom, depth: int = 0) -> Managed:
        if pom.path not in self._managed:
            declared = pom.dependencies_at("dependencyManagement/dependencies/dependency")
            # Stored before the imports are followed, which ends any cycle.
            self._managed[pom.path] = managed = {key: d for key, d in declared.items() if d.scope != "import"}
            for wanted in (d for d in declared.values() if d.scope == "import" and depth < MAX_NESTING):
                if bom := self.own(wanted, pom.path) or self.published(wanted):
                    managed |= self.managed(bom, depth + 1) | managed
                    pom.absent += [each for each in bom.absent if each not in pom.absent]
                else:
                    pom.absent.append(wanted)
        return self._managed[pom.path]

    def dependencies(self, pom: Pom) -> list[Dependency]:
        """With the versions, scopes and exclusions that the POM manages filled in."""
        found = []
        for dependency in pom.declared:
            if rule := self.managed(pom).get(dependency.key):
                dependency = dependency._replace(
                    version=dependency.version or rule.version,
                    scope=dependency.scope or rule.scope,
                    exclusions=dependency.exclusions or rule.exclusions,
                    system_path=dependency.system_path or rule.system_path,
                )
            if "${" not in dependency.classifier:  # a native library for the platform, which only a build can name
                found.append(dependency._replace(scope=dependency.scope or "compile"))
        return found

    def passed_on(self, pom: Pom, by: Dependency | None = None) -> list[Dependency]:
        """The POM's dependencies that reach its users, less those that the dependency `by` excludes."""
        return [
            each._replace(exclusions=each.exclusions | by.exclusions) if by else each
            for each in self.dependencies(pom)
            if each.scope not in ("test", "provided") and not each.is_optional and not (by and by.excludes(each))
        ]

    def relocated(self, wanted: Dependency) -> Dependency:
        for _ in range(MAX_NESTING):
            pom = self.published(wanted)
            if not pom or not (moved := pom.relocation):
                break
            group, artifact, version = (new or old for new, old in zip(moved[:3], wanted[:3]))
            wanted, before = wanted._replace(group=group, artifact=artifact, version=version), wanted
            if wanted == before:
                break
        return wanted

    def _settings_in(self, folder: Path) -> Settings:
        if (top := top_folder(folder)) not in self._settings:
            self._settings[top] = settings = Settings(top, self._java_version, self._watch)
            self.problems += [problem for problem in settings.problems if problem not in self.problems]
        return self._settings[top]

    def _build(self, path: Path) -> Pom | None:
        settings = self._settings_in(path.parent) if path.suffix == ".xml" else self._usual
        # A library's profiles cannot be chosen by name.
        activation = settings.activation if path.suffix == ".xml" else settings.activation._replace(chosen={})
        levels: list[list[Element]] = []
        absent: list[Dependency] = []
        lineage: list[Path] = []
        current: Path | None = path
        while current and current not in lineage and len(lineage) < MAX_NESTING:
            if (project := self._document(current)) is None:
                break
            lineage.append(current)
            levels.append([*activation.active(project, path.parent), project])
            current = self._parent(project, current, absent)
        return Pom(path, levels, settings, absent) if levels else None

    def _parent(self, project: Element, path: Path, absent: list[Dependency]) -> Path | None:
        if (parent := project.find("parent")) is None:
            return None
        wanted = Dependency(*_name(parent), parent.findtext("version", "").strip())
        relative = parent.findtext("relativePath", "..").strip()
        if relative and path.suffix == ".xml":
            beside = below(path.parent, relative if relative.endswith(".xml") else f"{relative}/pom.xml")
            document = self._document(beside) if beside != path and os.path.isfile(beside) else None
            if document is not None and wanted.artifact in ("", _name(document)[1]):
                return beside
        own = _nearest_first(self._own.get(_name(parent), []), path)
        found = self.repository.pom(self.repository.settled(wanted)) or next(iter(own), None)
        if not found:
            absent.append(wanted)
        return found

    def _document(self, path: Path) -> Element | None:
        if path not in self._documents:
            self._documents[path] = None
            if path.suffix == ".xml":
                self._watch.note(path)
            try:
                if (project := read_xml(path)).tag != "project":
                    raise LimnerError(f"{path} is not a Maven project")
                self._documents[path] = project
            except LimnerError as error:
                self.problems.append(str(error))
        return self._documents[path]


def _name(element: Element) -> tuple[str, str]:
    group = element.findtext("groupId") or element.findtext("parent/groupId", "")
    return group.strip(), element.findtext("artifactId", "").strip()


def _nearest_first(paths: list[Path], near: Path) -> list[Path]:
    return sorted(paths, key=lambda path: -shared_depth(path, near))
