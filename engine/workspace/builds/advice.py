"""What the user can do about something that a build names and the disk lacks."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from limner.engine.workspace.builds.model import BuildModule, Dependency, Missing
from limner.engine.workspace.builds.repository import Repository
from limner.engine.workspace.builds.watch import Watch

_BY_HAND = "add the jar to the `classpath` setting"
_LANGUAGES = ("Kotlin", "Groovy", "Scala")


class Tool(NamedTuple):
    """`command` is how the user starts it."""

    command: str
    is_maven: bool
    compile: str
    compile_tests: str

    def running(self, with_tests: bool = False) -> str:
        return f"`{self.command} {self.compile_tests if with_tests else self.compile}`"


def maven_tool(folder: Path) -> Tool:
    return Tool(_wrapper(folder, "mvnw") or "mvn", True, "compile", "test-compile")


def gradle_tool(folder: Path, is_android: bool) -> Tool:
    tasks = ("assembleDebug", "test assembleAndroidTest") if is_android else ("classes", "testClasses")
    return Tool(_wrapper(folder, "gradlew") or "gradle", False, *tasks)


def not_downloaded(wanted: Dependency, tool: Tool, repository: Repository, for_tests: bool = True) -> Missing:
    run = tool.running(for_tests or tool.compile != "assembleDebug")
    store = repository.maven if tool.is_maven else repository.gradle
    if "${" in str(wanted):
        advice = (
            f"Only a running build knows that property. Give it as -Dname=value in .mvn/maven.config, or {_BY_HAND}."
        )
    elif tool.is_maven and repository.has_failed(wanted):
        retry = f"`{tool.command} -U {tool.compile_tests}`"
        advice = (
            f"Maven's last download failed. Check the coordinates and your access to the repository, then run {retry}."
        )
    elif wanted.version.endswith("-SNAPSHOT"):
        publish = "`mvn install`" if tool.is_maven else "`publishToMavenLocal`"
        advice = f"For a snapshot of another project of yours, run {publish} there. Otherwise run {run}."
    elif not os.path.isdir(store):
        variable = "-Dmaven.repo.local in MAVEN_OPTS" if tool.is_maven else "GRADLE_USER_HOME"
        advice = f"{store} does not exist. Run {run} on this machine, or name the build's folder with {variable}."
    else:
        advice = f"Run {run}, which downloads dependencies. For one that this leaves out, {_BY_HAND}."
    return Missing(str(wanted), advice)


def not_built(module: BuildModule, tool: Tool, generated: list[Path], watch: Watch) -> list[Missing]:
    """What the module's own build makes, and has not made yet. `generated` is where its generators may write."""
    lacking = [] if module.classes else [f"the compiled {name}" for name in other_languages(module.folder, "main")]
    lacking += ["the generated sources"] if generated and not any(map(watch.exists, generated)) else []
    return [Missing(f"{what} of {module.folder.name}", f"Run {tool.running()}.") for what in lacking]


def other_languages(folder: Path, source_set: str) -> list[str]:
    return [name for name in _LANGUAGES if os.path.isdir(folder / "src" / source_set / name.lower())]


def _wrapper(folder: Path, name: str) -> str | None:
    is_there = any(os.path.isfile(each / name) for each in (folder, *folder.parents))
    return os.path.join(".", name) if is_there else None
