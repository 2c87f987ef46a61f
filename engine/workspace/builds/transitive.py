"""From declared dependencies to a compile classpath, by way of the POMs on disk."""

from __future__ import annotations

import os
from collections import deque
from itertools import islice
from pathlib import Path

from limner.engine.workspace.builds.model import Dependency, Reach, below
from limner.engine.workspace.builds.poms import Managed, Poms
from limner.engine.workspace.builds.repository import version_order

_MOST_FOLDERS = 2_000
_WITH_CLASSES = frozenset({"jar", "test-jar", "bundle", "ejb", "ejb-client", "maven-plugin"})


def resolve(
    declared: list[Dependency],
    managed: Managed,
    poms: Poms,
    build_file: Path,
    problems: list[str],
    scopes: tuple[str, ...] = ("compile",),
) -> Reach:
    """The nearest version wins, or in Gradle the highest. Indirect dependencies are followed in `scopes`."""
    winners: Managed = {}
    while True:  # A higher version has dependencies of its own. Versions only rise, so this ends.
        reach, missing, outbidding = _walk(declared, managed, poms, build_file, scopes, winners)
        if not outbidding:
            problems += map(poms.missing, missing)
            return reach
        winners |= {each.key: each for each in sorted(outbidding, key=lambda each: version_order(each.version))}


def _walk(
    declared: list[Dependency],
    managed: Managed,
    poms: Poms,
    build_file: Path,
    scopes: tuple[str, ...],
    winners: Managed,
) -> tuple[Reach, list[Dependency], list[Dependency]]:
    """Breadth first. Also gives what is not on disk, and for Gradle the versions on disk that beat those taken."""
    is_gradle = build_file.suffix != ".xml"
    reach = Reach()
    missing: list[Dependency] = []
    outbidding: list[Dependency] = []
    taken: Managed = {}
    pending = deque(declared)
    while pending:
        wanted = pending.popleft()
        if first := taken.get(wanted.key):
            if is_gradle and wanted.version != first.version and poms.repository.jar(wanted):
                outbidding += [wanted] if version_order(wanted.version) > version_order(first.version) else []
            continue
        taken[wanted.key] = wanted = wanted._replace(version=winners.get(wanted.key, wanted).version)
        if pom := poms.own(wanted, build_file):
            (reach.test_modules if wanted.classifier == "tests" else reach.modules).append(pom.path.parent)
        elif wanted.system_path:
            reach.jars.append(below(build_file.parent, wanted.system_path))
            continue
        else:
            taken[wanted.key] = wanted = poms.repository.settled(wanted, or_newer=is_gradle)
            pom = poms.published(wanted)
            moved = next(pom.elements("distributionManagement/relocation"), None) if pom else None
            if pom and moved is not None:
                group, artifact, version = (new or old for new, old in zip(pom.dependency(moved)[:3], wanted[:3]))
                if (group, artifact) != (wanted.group, wanted.artifact):
                    pending.appendleft(wanted._replace(group=group, artifact=artifact, version=version))
                    continue
            if wanted.type in _WITH_CLASSES and (jar := poms.repository.jar(wanted)):
                reach.jars.append(jar)
            elif not pom or (wanted.type in _WITH_CLASSES and pom.packaging != "pom"):
                missing.append(wanted)
        for dependency in poms.dependencies(pom) if pom else ():
            if dependency.scope in scopes and not dependency.is_optional and not _is_excluded(dependency, wanted):
                rule = managed.get(dependency.key, dependency)
                exclusions = dependency.exclusions | rule.exclusions | wanted.exclusions
                pending.append(dependency._replace(version=rule.version or dependency.version, exclusions=exclusions))
    return reach, missing, outbidding


def jars_in(folder: Path) -> list[Path]:
    """Those below `folder`, without the jars of sources and Javadoc."""
    folders = islice(os.walk(folder), _MOST_FOLDERS)
    return sorted(Path(parent, name) for parent, _, names in folders for name in names if holds_classes(name))


def holds_classes(name: str) -> bool:
    return name.endswith(".jar") and not name.endswith(("-sources.jar", "-javadoc.jar"))


def _is_excluded(dependency: Dependency, by: Dependency) -> bool:
    return any(
        group in ("*", dependency.group) and artifact in ("*", dependency.artifact) for group, artifact in by.exclusions
    )
