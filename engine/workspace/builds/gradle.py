"""Modules from Gradle builds."""

from __future__ import annotations

from pathlib import Path

from limner.engine.workspace.builds.gradle_build import SETTINGS, GradleBuild, first_file, script_in
from limner.engine.workspace.builds.gradle_project import Declared, GradleProject
from limner.engine.workspace.builds.model import BuildModule, Dependency, Reach
from limner.engine.workspace.builds.poms import Managed, Poms
from limner.engine.workspace.builds.transitive import resolve


class GradleModules:
    def __init__(self, poms: Poms) -> None:
        self._poms = poms
        self._builds: dict[Path, GradleBuild] = {}
        self._projects: dict[Path, GradleProject] = {}

    @property
    def problems(self) -> list[str]:
        return [problem for build in self._builds.values() for problem in build.problems]

    def build_of(self, folder: Path) -> GradleBuild:
        root = next((each for each in (folder, *folder.parents) if first_file(each, SETTINGS)), folder)
        if root not in self._builds:
            self._builds[root] = GradleBuild(root)
        return self._builds[root]

    def is_project(self, folder: Path) -> bool:
        return bool(script_in(folder)) or any(folder in build.projects.values() for build in self._builds.values())

    def module(self, folder: Path) -> BuildModule:
        build = next((b for b in self._builds.values() if folder in b.projects.values()), None) or self.build_of(folder)
        project = self._project(folder, build)
        module = project.module
        module.roots.append(folder / "src/main/java")
        module.test_roots.append(folder / "src/test/java")
        module.main = self._reach(project, build, [project.api, project.implementation])
        module.test = self._reach(project, build, [project.api, project.implementation, project.test])
        return module

    def _project(self, folder: Path, build: GradleBuild) -> GradleProject:
        if folder not in self._projects:
            self._projects[folder] = GradleProject(folder, build)
        return self._projects[folder]

    def _reach(self, project: GradleProject, build: GradleBuild, configurations: list[Declared]) -> Reach:
        """Of another project, only its `api` dependencies are passed on."""
        used = {project.module.folder: project}
        for declared in configurations:  # grows as projects are found
            for folder in declared.projects:
                if folder not in used:
                    used[folder] = self._project(folder, build)
                    configurations.append(used[folder].api)
        problems = project.module.problems
        managed = self._managed(list(used.values()), build, problems)
        artifacts = [_versioned(artifact, managed) for declared in configurations for artifact in declared.artifacts]
        reach = resolve(artifacts, managed, self._poms, project.module.folder / "build.gradle", problems)
        reach.jars += [jar for declared in configurations for jar in declared.jars]
        reach.modules += list(used)[1:]
        reach.test_modules += [folder for declared in configurations for folder in declared.test_projects]
        return reach

    def _managed(self, projects: list[GradleProject], build: GradleBuild, problems: list[str]) -> Managed:
        managed: Managed = {}
        platforms = [self._project(folder, build) for project in projects for folder in project.platform_projects]
        for project in (*projects, *platforms):
            managed = {artifact.key: artifact for artifact in project.constraints.artifacts} | managed
            for wanted in map(self._poms.repository.settled, project.platforms):
                if bom := self._poms.published(wanted):
                    managed = self._poms.managed(bom) | managed
                else:
                    problems.append(self._poms.missing(wanted, "the BOM "))
        return managed


def _versioned(artifact: Dependency, managed: Managed) -> Dependency:
    return artifact if artifact.version else artifact._replace(version=managed.get(artifact.key, artifact).version)
