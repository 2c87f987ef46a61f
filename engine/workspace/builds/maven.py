"""Modules from `pom.xml`."""

from __future__ import annotations

import os
from pathlib import Path

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_FOLDER_DEPTH
from limner.engine.workspace.builds.documents import read_xml
from limner.engine.workspace.builds.model import BuildModule, below, release_number
from limner.engine.workspace.builds.poms import Pom, Poms
from limner.engine.workspace.builds.transitive import resolve


def maven_module(path: Path, poms: Poms) -> BuildModule | None:
    """None when the POM cannot be read; `poms.problems` then says why."""
    if not (pom := poms.at(path)):
        return None
    module = BuildModule(
        path.parent,
        roots=_roots(pom, "sourceDirectory", "src/main/java", "add-source"),
        test_roots=_roots(pom, "testSourceDirectory", "src/test/java", "add-test-source"),
        release=release_number(_compiler_option(pom, "release") or _compiler_option(pom, "source")),
        encoding=_compiler_option(pom, "encoding", "project.build.sourceEncoding") or None,
    )
    declared, managed = poms.dependencies(pom), poms.managed(pom)
    if pom.packaging != "pom":  # a parent's dependencies are there for its children
        for_main = [dependency for dependency in declared if dependency.scope in ("compile", "provided", "system")]
        module.main = resolve(for_main, managed, poms, path, module.problems)
        module.test = resolve(declared, managed, poms, path, module.problems, ("compile", "runtime"))
    module.problems[:0] = pom.problems
    return module


def _roots(pom: Pom, element: str, default: str, goal: str) -> list[Path]:
    names = [pom.first(f"build/{element}") or default]
    for execution in pom.elements("build/plugins/plugin[artifactId='build-helper-maven-plugin']/executions/execution"):
        if goal in map(pom.text, execution.findall("goals/goal")):
            names += map(pom.text, execution.findall("configuration/sources/*"))
    return [below(pom.path.parent, name) for name in names]


def _compiler_option(pom: Pom, name: str, property_name: str = "") -> str:
    paths = [
        f"build/{section}plugins/plugin[artifactId='maven-compiler-plugin']/{execution}configuration/{name}"
        for execution in ("executions/execution[id='default-compile']/", "")
        for section in ("", "pluginManagement/")
    ]
    # Spring Boot's parent reads `java.version`, which is the best guess when that parent is not on disk.
    properties = (property_name or f"maven.compiler.{name}", "java.version" if name == "source" else "")
    return pom.first(*paths) or next((v for v in map(pom.value, properties) if v and "${" not in v), "")


def reactor(paths: list[Path]) -> list[Path]:
    """`paths` and the POMs built together with them, which may lie outside the folder that the user opened."""
    found = dict.fromkeys(paths)
    pending = [path.parent.parent / "pom.xml" for path in paths]
    while pending:
        path = pending.pop()
        if path in found or not os.path.isfile(path) or len(path.parts) > MAX_FOLDER_DEPTH:
            continue
        try:
            names = [(module.text or "").strip() for module in read_xml(path).findall(".//modules/module")]
        except LimnerError:
            continue
        found[path] = None
        pending += [path.parent.parent / "pom.xml", *(below(path.parent, name) / "pom.xml" for name in names)]
    return list(found)
