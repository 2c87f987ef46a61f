"""Modules from `pom.xml`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_FOLDER_DEPTH
from limner.engine.workspace.builds.advice import maven_tool, not_built, not_downloaded, other_languages
from limner.engine.workspace.builds.maven.mediation import mediate
from limner.engine.workspace.builds.maven.poms import Pom, Poms
from limner.engine.workspace.builds.model import BuildModule, below, release_number
from limner.engine.workspace.builds.parsing import read_xml

_COMPILER = "maven-compiler-plugin"
_OTHER_COMPILERS = {"kotlin-maven-plugin", "gmavenplus-plugin", "scala-maven-plugin"}
_PROJECT_ROOTS = ("src/main/java", "src/gen/java")
# Plug-ins that generate sources, by a word of their names, each with where its configuration names the folder.
_GENERATORS = {
    **dict.fromkeys(
        ["apt", "processor", "protobuf", "antlr4", "avro", "jaxb2", "jsonschema2pojo", "javacc", "templating"],
        ("outputDirectory", "defaultOutputDirectory", "generateDirectory"),
    ),
    "querydsl": ("targetFolder",),
    "jaxb": ("generateDirectory",),
    "cxf": ("sourceRoot",),
    "jaxws": ("sourceDestDir",),
    "jooq": ("generator/target/directory",),
    **dict.fromkeys(["openapi-generator", "swagger-codegen"], ("output",)),
}


def maven_module(path: Path, poms: Poms) -> BuildModule | None:
    """None when the POM cannot be read; `poms.problems` then says why."""
    if not (pom := poms.at(path)):
        return None
    tool, watch = maven_tool(path.parent), poms.repository.watch
    module = BuildModule(
        path.parent,
        roots=_roots(pom, "sourceDirectory", "src/main/java", "add-source"),
        test_roots=_roots(pom, "testSourceDirectory", "src/test/java", "add-test-source"),
        release=release_number(_compiler_option(pom, "release") or _compiler_option(pom, "source")),
        encoding=_compiler_option(pom, "encoding", "project.build.sourceEncoding") or None,
        is_preview=_compiler_option(pom, "enablePreview") == "true" or _passes_preview(pom),
        output_name=pom.value("project.build.directory"),
        command=tool.running(),
    )
    poms.managed(pom)
    absent = list(pom.absent)
    if pom.packaging != "pom":  # a parent's dependencies are there for its children
        module.main, module.test, missing = mediate(pom, poms)
        absent += missing
        generated = _add_generated_roots(pom, module)
        module.classes = list(filter(watch.exists, _compiled(pom, "main", "outputDirectory", "classes")))
        module.test_classes = list(filter(watch.exists, _compiled(pom, "test", "testOutputDirectory", "test-classes")))
        module.missing += not_built(module, tool, generated, watch)
    module.missing[:0] = [not_downloaded(wanted, tool, poms.repository) for wanted in absent]
    return module


def _roots(pom: Pom, element: str, default: str, goal: str) -> list[Path]:
    names = [pom.first(f"build/{element}") or default]
    for execution in pom.elements("build/plugins/plugin[artifactId='build-helper-maven-plugin']/executions/execution"):
        if goal in map(pom.text, execution.findall("goals/goal")):
            names += map(pom.text, execution.findall("configuration/sources/*"))
    return [below(pom.path.parent, name) for name in names]


def _plugins(pom: Pom) -> set[str]:
    return set(map(pom.text, pom.elements("build/plugins/plugin/artifactId")))


def _configurations(pom: Pom, plugin: str) -> Iterator[tuple[Element, bool]]:
    """Each with whether it is for test code."""
    for section in ("plugins", "pluginManagement/plugins"):
        for element in pom.elements(f"build/{section}/plugin"):
            if pom.text(element, "artifactId") == plugin:
                for owner in (element, *element.findall("executions/execution")):
                    is_for_tests = any("test" in pom.text(goal).lower() for goal in owner.findall("goals/goal"))
                    yield from ((each, is_for_tests) for each in owner.findall("configuration"))


def _add_generated_roots(pom: Pom, module: BuildModule) -> list[Path]:
    """Gives the folders in which the plug-ins that generate sources may write, if there are any."""
    folders = [module.output]
    generators = {
        plugin: paths
        for plugin in sorted(_plugins(pom))
        for word, paths in _GENERATORS.items()
        if f"-{word}-" in f"-{plugin}"
    }
    for plugin, paths in (generators | {_COMPILER: ("generatedSourcesDirectory",)}).items():
        for configuration, is_for_tests in _configurations(pom, plugin):
            names = [name for name in (pom.text(configuration, path) for path in paths) if name and "${" not in name]
            if "output" in paths:  # These write a whole project there.
                inside = pom.text(configuration, "configOptions/sourceFolder")
                names = [f"{name}/{each}" for name in names for each in ([inside] if inside else _PROJECT_ROOTS)]
            folders += (roots := [below(module.folder, name) for name in names])
            (module.test_roots if is_for_tests else module.roots).extend(roots)
    return folders if generators else []


def _compiled(pom: Pom, source_set: str, element: str, default: str) -> list[Path]:
    """Java's classes are in the same folder, and may be stale, so it counts only where there is another language."""
    if not (other_languages(pom.path.parent, source_set) or _plugins(pom) & _OTHER_COMPILERS):
        return []
    name = pom.first(f"build/{element}") or f"{pom.value('project.build.directory')}/{default}"
    return [below(pom.path.parent, name)]


def _passes_preview(pom: Pom) -> bool:
    elements = (element for configuration, _ in _configurations(pom, _COMPILER) for element in configuration.iter())
    return any("--enable-preview" in pom.text(element) for element in elements)


def _compiler_option(pom: Pom, name: str, property_name: str = "") -> str:
    paths = [
        f"build/{section}plugins/plugin[artifactId='{_COMPILER}']/{execution}configuration/{name}"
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
