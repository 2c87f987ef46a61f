"""Modules and their dependencies, read from Maven's, Gradle's and Eclipse's files. No build is run."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from limner.engine.workspace.builds.eclipse import eclipse_modules
from limner.engine.workspace.builds.gradle.build import SCRIPTS, SETTINGS, first_file, script_in
from limner.engine.workspace.builds.gradle.modules import GradleModules
from limner.engine.workspace.builds.maven.module import maven_module, reactor
from limner.engine.workspace.builds.maven.poms import Poms
from limner.engine.workspace.builds.model import BuildModule
from limner.engine.workspace.builds.watch import Watch


@dataclass
class Builds:
    modules: dict[Path, BuildModule] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    watch: Watch = field(default_factory=Watch)


def read_builds(build_files: Iterable[Path], java_version: int) -> Builds:
    """The modules of these files, and the modules that those use. In one folder Maven beats Gradle, then Eclipse."""
    files = sorted(build_files)
    own_poms = [path for path in files if path.name == "pom.xml"]
    poms = Poms(min(own_poms or files, key=lambda path: len(path.parts)).parent, java_version, reactor(own_poms))
    repository = poms.repository
    gradle = GradleModules(poms)
    builds = Builds(watch=repository.watch)
    folders = [path.parent for path in files if path.name == "pom.xml" or path == script_in(path.parent)]
    for path in files:
        if path.name in SETTINGS:
            folders += gradle.build_of(path.parent).projects.values()
    tried = set()
    for folder in folders:  # grows as modules are found
        if folder in tried:
            continue
        tried.add(folder)
        module = maven_module(folder / "pom.xml", poms) if os.path.isfile(folder / "pom.xml") else None
        if module := module or (gradle.module(folder) if gradle.is_project(folder) else None):
            builds.modules[folder] = module
            folders += [*module.main.modules, *module.test.modules, *module.test.test_modules]
    classpaths = [path for path in files if path.name == ".classpath" and path.parent not in builds.modules]
    builds.modules |= {each.folder: each for each in eclipse_modules(classpaths, repository.maven, builds.problems)}
    builds.problems += [*poms.problems, *gradle.problems]
    return builds


def enclosing_build_file(folder: Path) -> Path | None:
    """That of the project whose `src` folder holds `folder`."""
    projects = (each.parent for each in (folder, *folder.parents) if each.name == "src")
    return next(filter(None, (first_file(each, ("pom.xml", *SCRIPTS, ".classpath")) for each in projects)), None)
