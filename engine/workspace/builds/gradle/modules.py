"""Modules from Gradle builds."""

from __future__ import annotations

from pathlib import Path

from limner.engine.workspace.builds.advice import Tool, gradle_tool, not_built, not_downloaded
from limner.engine.workspace.builds.gradle.build import SETTINGS, GradleBuild, first_file, script_in
from limner.engine.workspace.builds.gradle.conflicts import Conflicts
from limner.engine.workspace.builds.gradle.platforms import android_jar
from limner.engine.workspace.builds.gradle.project import Declared, GradleProject
from limner.engine.workspace.builds.maven.poms import Managed, Poms
from limner.engine.workspace.builds.model import BuildModule, Dependency, Reach

_ANDROID_RELEASE = 8  # unless the script says otherwise
_KOTLIN = Dependency("org.jetbrains.kotlin", "kotlin-stdlib")  # which its plug-in adds
_LANGUAGES = ("kotlin", "groovy", "scala")
# Where Android's plug-in has put compiled Kotlin, and the class `R`, over the years.
_ANDROID_KOTLIN = ("tmp/kotlin-classes/*[dD]ebug", "intermediates/built_in_kotlinc/*[dD]ebug/*/classes")
_ANDROID_R = (
    "intermediates/compile*_r_class_jar/*[dD]ebug/R.jar",
    "intermediates/compile*_r_class_jar/*[dD]ebug/*/R.jar",
)


class GradleModules:
    def __init__(self, poms: Poms) -> None:
        self._poms, self._watch = poms, poms.repository.watch
        self._builds: dict[Path, GradleBuild] = {}
        self._projects: dict[Path, GradleProject] = {}
        self._substitutes: dict[Path, dict[tuple[str, str], Path]] = {}
        self._conflicts = {is_android: Conflicts(poms, is_android) for is_android in (False, True)}

    @property
    def problems(self) -> list[str]:
        return [problem for build in self._builds.values() for problem in build.problems]

    def build_of(self, folder: Path) -> GradleBuild:
        pending = [root := next((each for each in (folder, *folder.parents) if first_file(each, SETTINGS)), folder)]
        for each in pending:  # grows as included builds are found
            if each not in self._builds:
                self._builds[each] = GradleBuild(each, self._watch)
                pending += self._builds[each].included
        return self._builds[root]

    def is_project(self, folder: Path) -> bool:
        return bool(script_in(folder)) or any(folder in build.projects.values() for build in self._builds.values())

    def module(self, folder: Path) -> BuildModule:
        project = self._project(folder)
        module, is_android = project.module, project.android_level is not None
        tool = gradle_tool(folder, is_android)
        module.command = tool.running()
        module.roots.append(folder / "src/main/java")
        module.test_roots.append(folder / "src/test/java")
        module.classes, module.test_classes = (
            self._watch.matches(module.output, *(f"classes/{language}/{source_set}" for language in _LANGUAGES))
            for source_set in ("main", "test")
        )
        module.classes += self._watch.matches(module.output, *_ANDROID_KOTLIN) if is_android else []
        module.missing += not_built(module, tool, project.generated, self._watch)
        module.main = self._reach(project, tool, [project.api, project.implementation])
        module.test = self._reach(project, tool, [project.api, project.implementation, project.test])
        if any("kotlin" in str(each.relative_to(module.output)) for each in (*module.classes, *module.test_classes)):
            self._add_kotlin(module)
        if project.android_level is not None:
            self._add_android(module, project.android_level, project.build.root)
        return module

    def _add_kotlin(self, module: BuildModule) -> None:
        if jar := self._poms.repository.jar(self._poms.repository.settled(_KOTLIN)):
            for reach in (module.main, module.test):
                reach.jars += [] if any(each.match("kotlin-stdlib-[0-9]*") for each in reach.jars) else [jar]

    def _add_android(self, module: BuildModule, level: str, root: Path) -> None:
        module.platform, missing = android_jar(level, root, self._watch)
        module.missing += [missing] if missing else []
        module.classes += self._watch.matches(module.output, *_ANDROID_R)
        module.release = module.release or _ANDROID_RELEASE

    def _project(self, folder: Path, build: GradleBuild | None = None) -> GradleProject:
        if folder not in self._projects:
            listing = (each for each in self._builds.values() if folder in each.projects.values())
            self._projects[folder] = GradleProject(folder, next(listing, None) or build or self.build_of(folder))
        return self._projects[folder]

    def _included_projects(self, build: GradleBuild) -> dict[tuple[str, str], Path]:
        """By the group and name for which each stands in. Builds that are included together see each other."""
        if build.root not in self._substitutes:
            found: dict[tuple[str, str], Path] = {}
            includers = [build, *(each for each in self._builds.values() if build.root in each.included)]
            for includer in includers:  # grows as included builds are found
                for root, rules in includer.included.items():
                    other = self._builds[root]
                    includers += [] if other in includers else [other]
                    named = {(self._project(at).group, other.name_of(path)): at for path, at in other.projects.items()}
                    found = ({name: other.project_at(path) for name, path in rules.items()} or named) | found
            self._substitutes[build.root] = found
        return self._substitutes[build.root]

    def _reach(self, project: GradleProject, tool: Tool, configurations: list[Declared]) -> Reach:
        """Of another project, only its `api` dependencies are passed on."""
        module, for_tests = project.module, any(each is project.test for each in configurations)
        used, included = {module.folder: project}, self._included_projects(project.build)
        conflicts = self._conflicts[project.android_level is not None]
        substituted: list[Path] = []
        while True:  # An included project has dependencies of its own, which may be on other included projects.
            configurations.append(Declared(projects=substituted))
            for declared in configurations:  # grows as projects are found
                for folder in declared.projects:
                    if folder not in used:
                        used[folder] = self._project(folder, project.build)
                        configurations.append(used[folder].api)
            managed, missing = self._managed(list(used.values()))
            artifacts = [_versioned(each, managed) for declared in configurations for each in declared.artifacts]
            reach, absent = conflicts.resolve(artifacts, managed, module.folder, included)
            if not (substituted := [each for each in reach.modules if each not in used and each in included.values()]):
                break
        for wanted in (*missing, *absent):
            if all(str(wanted) != each.what for each in module.missing):
                module.missing.append(not_downloaded(wanted, tool, self._poms.repository, for_tests))
        reach.jars += [jar for declared in configurations for jar in declared.jars]
        reach.modules = [folder for folder in dict.fromkeys([*used, *reach.modules]) if folder != module.folder]
        reach.test_modules += [folder for declared in configurations for folder in declared.test_projects]
        return reach

    def _managed(self, projects: list[GradleProject]) -> tuple[Managed, list[Dependency]]:
        """Also gives the BOMs that are not on disk."""
        managed: Managed = {}
        missing = []
        platforms = [self._project(folder, each.build) for each in projects for folder in each.platform_projects]
        for project in (*projects, *platforms):
            managed = {artifact.key: artifact for artifact in project.constraints.artifacts} | managed
            for wanted in map(self._poms.repository.settled, project.platforms):
                if bom := self._poms.published(wanted):
                    managed = self._poms.managed(bom) | managed
                else:
                    missing.append(wanted)
        return managed, missing


def _versioned(artifact: Dependency, managed: Managed) -> Dependency:
    return artifact if artifact.version else artifact._replace(version=managed.get(artifact.key, artifact).version)
