"""Modules from Eclipse's `.classpath`."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from limner.engine.errors import LimnerError
from limner.engine.workspace.builds.model import BuildModule, Reach, below, release_number
from limner.engine.workspace.builds.parsing import read_properties, read_text, read_xml

_EXECUTION_ENVIRONMENT = re.compile(r"(?:JavaSE|J2SE)-([\d.]+)")
_ENCODING = re.compile(r"^encoding/<project>=(\S+)", re.MULTILINE)


def eclipse_modules(paths: list[Path], maven_repository: Path, problems: list[str]) -> list[BuildModule]:
    projects = {_project_name(path.parent): path.parent for path in paths}
    modules: dict[Path, BuildModule] = {}
    exports: dict[Path, Reach] = {}
    for path in paths:
        try:
            modules[path.parent], exports[path.parent] = _module(path, projects, maven_repository)
        except LimnerError as error:
            problems.append(str(error))
    for module in modules.values():
        for reach in (module.main, module.test):
            for folder in reach.modules:  # grows as exported projects are found
                exported = exports.get(folder, Reach())
                reach.jars += exported.jars
                reach.modules += [each for each in exported.modules if each not in reach.modules]
    return list(modules.values())


def _module(path: Path, projects: dict[str, Path], maven_repository: Path) -> tuple[BuildModule, Reach]:
    """The module, and what it exports to those that use it."""
    folder = path.parent
    module, exported = BuildModule(folder), Reach()
    for entry in read_xml(path).findall("classpathentry"):
        kind, name = entry.get("kind"), entry.get("path", "")
        is_test = entry.find("attributes/attribute[@name='test'][@value='true']") is not None
        reaches = [module.test] if is_test else [module.main, module.test]
        reaches += [exported] if entry.get("exported") == "true" else []
        first, _, rest = name.lstrip("/").partition("/")
        project = projects.get(first, folder.parent / first)
        if kind == "src" and name.startswith("/"):
            for reach in reaches:
                reach.modules.append(project)
        elif kind == "src":
            (module.test_roots if is_test else module.roots).append(below(folder, name))
        elif kind == "lib" or (kind == "var" and first == "M2_REPO"):
            jar = below(maven_repository, rest) if kind == "var" else below(folder, name)
            if name.startswith("/") and not os.path.exists(jar) and os.path.isdir(project):
                jar = below(project, rest)
            for reach in reaches:
                reach.jars.append(jar)
        elif kind == "con" and (environment := _EXECUTION_ENVIRONMENT.search(name)):
            module.release = release_number(environment[1])
    with suppress(LimnerError):
        compiler = read_properties(folder / ".settings/org.eclipse.jdt.core.prefs")
        module.release = release_number(compiler.get("org.eclipse.jdt.core.compiler.source")) or module.release
        if encoding := _ENCODING.search(read_text(folder / ".settings/org.eclipse.core.resources.prefs")):
            module.encoding = encoding[1]
    return module, exported


def _project_name(folder: Path) -> str:
    with suppress(LimnerError):
        return read_xml(folder / ".project").findtext("name", "").strip() or folder.name
    return folder.name
