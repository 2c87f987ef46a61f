"""Effective POMs: parents, active profiles, properties and managed versions."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_NESTING
from limner.engine.workspace.builds.documents import expand, read_text, read_xml
from limner.engine.workspace.builds.model import Dependency, below, release_number, shared_depth
from limner.engine.workspace.builds.repository import Repository

Managed = dict[tuple[str, str, str], Dependency]

_REFERENCE = re.compile(r"\$\{([^${}]+)\}")
_DEFINITION = re.compile(r"-D\s*([\w.-]+)=(\S+)")


class Pom:
    """`sections` are the project and its active profiles, then its parents' likewise; the first to speak wins."""

    def __init__(self, path: Path, sections: list[Element], overrides: dict[str, str], problems: list[str]) -> None:
        self.path, self.sections, self.problems = path, sections, problems
        self.properties = {
            element.tag: (element.text or "").strip()
            for section in reversed(sections)
            for element in section.findall("properties/*")
        } | overrides
        project = next(section for section in sections if section.tag == "project")
        for name in ("groupId", "artifactId", "version"):
            inherited = project.findtext(f"parent/{name}", "").strip()
            own = project.findtext(name, "").strip() or inherited
            self.properties |= {f"project.{name}": own, f"pom.{name}": own}
            self.properties |= {f"project.parent.{name}": inherited, f"parent.{name}": inherited}
        self.properties |= dict.fromkeys(("basedir", "project.basedir"), str(path.parent))
        self.properties |= {
            "project.build.directory": str(path.parent / "target"),
            "user.home": os.path.expanduser("~"),
        }
        self.version = self.value("project.version")
        self.packaging = self.text(project, "packaging") or "jar"

    def value(self, name: str) -> str:
        return expand(self.properties.get(name, ""), _REFERENCE, self.properties)

    def text(self, element: Element, path: str = ".") -> str:
        return expand(element.findtext(path, "").strip(), _REFERENCE, self.properties)

    def elements(self, path: str) -> Iterator[Element]:
        return (element for section in self.sections for element in section.findall(path))

    def first(self, *paths: str) -> str:
        """The first value at one of `paths` that is complete."""
        values = (self.text(element) for path in paths for element in self.elements(path))
        return next((value for value in values if value and "${" not in value), "")

    @cached_property
    def declared(self) -> list[Dependency]:
        return list(self.dependencies_at("dependencies/dependency").values())

    def dependencies_at(self, path: str) -> Managed:
        found: Managed = {}
        for dependency in map(self.dependency, self.elements(path)):
            found.setdefault(dependency.key, dependency)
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

    def __init__(self, repository: Repository, java_version: int, own: Iterable[Path] = ()) -> None:
        self.repository = repository
        self.problems: list[str] = []
        self._java_version = java_version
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
                else:
                    pom.problems.append(self.missing(wanted, "the BOM "))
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

    def missing(self, wanted: Dependency, kind: str = "") -> str:
        self.repository.await_arrival(wanted)
        return f"{kind}{wanted} has not been downloaded; build the project once"

    def _build(self, path: Path) -> Pom | None:
        sections: list[Element] = []
        problems: list[str] = []
        lineage: list[Path] = []
        current: Path | None = path
        while current and current not in lineage and len(lineage) < MAX_NESTING:
            if (project := self._document(current)) is None:
                break
            lineage.append(current)
            sections += [*self._active_profiles(project, path.parent), project]
            current = self._parent(project, current, problems)
        overrides = _command_line_properties(path) if path.suffix == ".xml" else {}
        return Pom(path, sections, overrides, problems) if sections else None

    def _parent(self, project: Element, path: Path, problems: list[str]) -> Path | None:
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
            problems.append(self.missing(wanted, "the parent "))
        return found

    def _active_profiles(self, project: Element, folder: Path) -> list[Element]:
        profiles = project.findall("profiles/profile")
        active = [profile for profile in profiles if self._is_activated(profile, folder)]
        default = [p for p in profiles if p.findtext("activation/activeByDefault", "").strip() == "true"]
        return (active or default)[::-1]

    def _is_activated(self, profile: Element, folder: Path) -> bool:
        conditions = [each for each in profile.findall("activation/*") if each.tag != "activeByDefault"]
        return bool(conditions) and all(self._holds(condition, folder) for condition in conditions)

    def _holds(self, condition: Element, folder: Path) -> bool:
        if condition.tag == "jdk":
            return _matches_jdk((condition.text or "").strip(), self._java_version)
        if condition.tag == "property":  # none is set, so only a negation holds
            return any((each.text or "").strip().startswith("!") for each in condition)
        if condition.tag == "file":
            names = ((each.tag, _REFERENCE.sub(".", (each.text or "").strip())) for each in condition)
            return all(os.path.exists(below(folder, name)) == (tag == "exists") for tag, name in names)
        return False

    def _document(self, path: Path) -> Element | None:
        if path not in self._documents:
            self._documents[path] = None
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


def _matches_jdk(wanted: str, version: int) -> bool:
    """The JDK counts as an update of its version, which `17)` and `17]` both exclude and `(17` includes."""
    if not wanted.startswith(("[", "(")):
        return (release_number(wanted.lstrip("!")) == version) != wanted.startswith("!")
    low, _, high = wanted.strip("[]() ").partition(",")
    return (release_number(low.strip()) or 0) <= version < (release_number(high.strip()) or version + 1)


def _command_line_properties(pom: Path) -> dict[str, str]:
    for folder in pom.parents:
        with suppress(LimnerError):
            return dict(_DEFINITION.findall(read_text(folder / ".mvn/maven.config")))
    return {}
