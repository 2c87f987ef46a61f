"""What the statements of one Gradle project declare."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from limner.engine.workspace.builds.gradle.build import GradleBuild
from limner.engine.workspace.builds.gradle.platforms import javafx_artifacts
from limner.engine.workspace.builds.gradle.script import Statement, strings_in
from limner.engine.workspace.builds.model import BuildModule, Dependency, below, holds_classes, jars_in, release_number
from limner.engine.workspace.builds.parsing import expand

_CONFIGURATION = re.compile(
    r"""(?:add ?\( ?)?["']?(\w*?)"""
    r"""(implementation|api|compileOnlyApi|compileOnly|providedCompile|provided|compile|optional)\b["']?,? ?(.+)""",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(r"(?:(?:def|val|var|const|final|private|String) )*([\w.]+)(?: ?: ?String)? ?\+?= ?(.+)")
_EXTRA = re.compile(
    r"""(?:\w+\.)*(?:extra|ext) ?\[["']([\w.]+)["']\] ?= ?(.+)|(?:\w+\.)*set ?\(["']([\w.]+)["'], ?(.+)\)"""
)
_DELEGATE = re.compile(r"val (\w+)(?: ?: ?String)? by extra ?\((.+)\)")
_ENTRY = re.compile(r"""(?:mapOf)?[(\[ ]*(["']?)(\w+)\1 ?(?:[:=]|to )(.+)""")
_TERM = re.compile(r""""((?:\$\{[^{}]*\}|[^"])*)"|'([^']*)'|(?<![\w.])([\w.]++)(?!\()""")
_ARGUMENT = re.compile(r"""(?:"(?:\$\{[^{}]*\}|[^"])*+"|'[^']*'|[^,])++""")
_REFERENCE = re.compile(r"\$\{([\w.]+)\}|\$(\w+(?:\.\w+)*)")
_RELEASE = re.compile(r"\b(release|sourceCompatibility|languageVersion|jvmToolchain)\b[ =(]*(?:\.set ?\( ?)?(.+)")
_ANDROID_LEVEL = re.compile(r"(?:android\.)?compileSdk(?:Version)?\b[ =(]*(.*)")
_PROCESSOR_OUTPUT = re.compile(r"(?:eneratedSourceOutputDirectory|GeneratedSourcesDirectory|querydslSourcesDir)\b(.+)")
_COMPUTED = "is known only to a running build. Add its jars to the `classpath` setting."
_SPRING_BOOT = "org.springframework.boot"


@dataclass
class Declared:
    """One configuration's dependencies."""

    artifacts: list[Dependency] = field(default_factory=list)
    projects: list[Path] = field(default_factory=list)
    test_projects: list[Path] = field(default_factory=list)
    jars: list[Path] = field(default_factory=list)


class GradleProject:
    def __init__(self, folder: Path, build: GradleBuild) -> None:
        self.module = BuildModule(folder)
        self.api, self.implementation, self.test = Declared(), Declared(), Declared()
        self.platforms: list[Dependency] = []
        self.platform_projects: list[Path] = []
        self.constraints = Declared()
        self.android_level: str | None = None  # empty where only the build can compute it
        self.generated: list[Path] = []
        self.build = build
        self._javafx: dict[str, str] = {}
        self._values = build.properties(folder) | build.catalog.versions
        self._values |= {"rootDir": str(build.root), "projectDir": str(folder), "buildDir": str(folder / "build")}
        self.group = self._values.get("group", "")
        self._releases: dict[str, int] = {}
        self._headed: dict[int, Declared] = {}  # a statement -> the list that it last added an artifact to
        for statement, applies in build.statements_for(folder):
            text = statement.text
            self._define(text, statement)
            self._note_spring_boot(text)
            if applies and "buildscript" not in statement.within:
                self._configure(text, statement)
        modules, version = (self._javafx.get(name, "") for name in ("modules", "version"))
        self.implementation.artifacts += javafx_artifacts(modules.split("|"), "" if "$" in version else version)
        by_priority = map(self._releases.get, ("release", "sourceCompatibility", "languageVersion", "jvmToolchain"))
        self.module.release = next(filter(None, by_priority), None)

    def _define(self, text: str, statement: Statement) -> None:
        match = _EXTRA.fullmatch(text) or _DELEGATE.fullmatch(text) or _ASSIGNMENT.fullmatch(text)
        if not match or "dependencies" in statement.within[:-1] or {"javafx", "compileSdk"} & set(statement.within):
            return
        name, value = filter(None, match.groups())
        if value.startswith(("[", "listOf")) and not self._named(value):
            self._values[name] = "|".join(map(self._evaluate, _ARGUMENT.findall(value)))
        elif value.startswith(("[", "mapOf")):
            self._values |= {f"{name}.{key}": entry for key, entry in self._named(value).items()}
        elif evaluated := self._evaluate(value):
            self._values[name] = evaluated

    def _evaluate(self, expression: str) -> str:
        """Strings, variables and their sums. An unknown variable stays as `$name`."""
        terms = (
            double or single or (word if word[:1].isdigit() or not word else f"${{{word}}}")
            for double, single, word in _TERM.findall(expression)
        )
        return expand("".join(terms), _REFERENCE, self._values)

    def _note_spring_boot(self, text: str) -> None:
        """Its plug-in manages versions without the script naming the BOM."""
        if not text.startswith(("alias", "id")):
            return
        alias = re.match(r"alias ?\( ?([\w.]+)", text)
        plugin, version = self.build.catalog.plugins.get(alias[1], ("", "")) if alias else ("", "")
        if named := re.match(r"""id ?\(? ?["']([\w.]+)["'] ?\)?[ .]version ?\(? ?("[^"]*"|'[^']*'|\w+)""", text):
            plugin, version = named[1], self._evaluate(named[2])
        if plugin == _SPRING_BOOT:
            self.platforms.append(Dependency(_SPRING_BOOT, "spring-boot-dependencies", version))

    def _configure(self, text: str, statement: Statement) -> None:
        if text.startswith("mavenBom"):
            self.platforms += self._artifacts(text.removeprefix("mavenBom"))
        elif (declared := self._headed.get(statement.parent)) and "dependencies" in statement.within[:-1]:
            self._exclude(text, declared)
        elif "dependencies" in statement.within and (match := _CONFIGURATION.match(text)):
            self._depend(match[1], match[2].lower(), match[3], statement)
        elif "--enable-preview" in text:
            self.module.is_preview |= "jvmArgs" not in text
        elif text == "android" and not statement.within:  # A plug-in of the build's own may set `compileSdk`.
            self._note_android("")
        elif match := _ANDROID_LEVEL.match(text):
            self._note_android(match[1])
        elif statement.within[-1:] == ("compileSdk",):
            self._note_android(text.partition("(")[2])
        elif statement.within[-1:] == ("javafx",) and (match := re.match(r"(version|modules)\b(.+)", text)):
            self._javafx[match[1]] = "|".join(self._listed(match[2]))
        elif (match := re.match(r"group\b(.+)", text)) and all("project" in each for each in statement.within):
            self.group = self._evaluate(match[1])
        elif match := _PROCESSOR_OUTPUT.search(text):
            self.module.roots += self._folders(match[1])
        elif text.startswith("outputDir") and re.search("(?i)openApi|GenerateTask|swagger", " ".join(statement.within)):
            self.generated += (folders := self._folders(text.removeprefix("outputDir")))
            self.module.roots += [each / "src/main/java" for each in folders]
        elif match := _RELEASE.search(text):
            argument = re.sub(r"JavaVersion\.(VERSION_|toVersion)|JavaLanguageVersion\.of", "", match[2])
            if release := release_number(self._evaluate(argument).rpartition("VERSION_")[2].rstrip("}")):
                self._releases[match[1]] = release
        elif match := re.search(r"options\*?\.encoding ?=(.+)", text):
            encoding = self._evaluate(match[1])
            self.module.encoding = self.module.encoding if "$" in encoding else encoding
        elif re.search(r"srcDirs?\b", text, re.IGNORECASE):
            where = " ".join((*statement.within, re.split("(?i)srcDir", text)[0]))
            if "sourceSets" in where and "resources" not in where:
                roots = self.module.roots if re.search(r"\bmain\b", where) else self.module.test_roots
                roots += (folders := self._folders(re.split("(?i)srcDirs?", text)[1]))
                self.generated += [each for each in folders if each.is_relative_to(self.module.output)]

    def _note_android(self, expression: str) -> None:
        level = self._evaluate(expression).removeprefix("android-")
        self.android_level = level if level.isdecimal() else self.android_level or ""

    def _depend(self, source_set: str, kind: str, arguments: str, statement: Statement) -> None:
        declared = self.api if kind in ("api", "compile", "compileonlyapi") else self.implementation
        if source_set not in ("", "debug", "release"):
            declared = self.test
        if "constraints" in statement.within:
            declared = self.constraints
        is_platform = re.search(r"\b(enforcedPlatform|platform) ?\(", arguments)
        folders = [
            self.build.project_at(path) for path in re.findall(r"\bproject ?\([^\"')]*[\"']([^\"']+)", arguments)
        ]
        folders += filter(None, map(self.build.project_for, re.findall(r"\bprojects\.[\w.]+", arguments)))
        if folders:
            with_tests = re.search(r"testFixtures|sourceSets\.test|configuration ?[:=] ?.test", arguments)
            (self.platform_projects if is_platform else declared.projects).extend(folders)
            declared.test_projects += folders if with_tests else []
        elif "fileTree" in arguments:
            trees = [path for path in self._paths(arguments) if "*" not in str(path)]
            declared.jars += jars_in(trees[0]) if trees else []
        elif re.search(r"\bfiles ?\(", arguments):
            declared.jars += [path for path in self._paths(arguments) if holds_classes(path.name)]
        elif is_platform:
            self.platforms += self._artifacts(arguments[is_platform.end() :])
        elif artifacts := self._artifacts(arguments.replace("testFixtures", "")):
            if "testFixtures" in arguments:
                declared.artifacts += [each._replace(classifier="test-fixtures") for each in artifacts]
            declared.artifacts += artifacts
            self._headed = {statement.number: declared}
        elif not re.search(r"\b(gradle\w+|localGroovy|kotlin|sourceSets|configurations)\b", arguments):
            self.module.problems.append(f"the dependency `{statement.text[:100]}` {_COMPUTED}")

    def _artifacts(self, arguments: str) -> list[Dependency]:
        named = self._named(arguments)
        if "group" in named and "name" in named:
            notations = [":".join(named.get(key, "") for key in ("group", "name", "version", "classifier"))]
        else:
            notations = [
                notation
                for argument in _ARGUMENT.findall(arguments)
                for notation in self.build.catalog.libraries.get(argument.strip("() "))
                or self._evaluate(argument).split("|")
            ]
        found = []
        for notation in notations:
            group, artifact, version, classifier, *_ = [*notation.partition("@")[0].split(":"), "", "", ""]
            if artifact and "$" not in group + artifact:
                found.append(Dependency(group, artifact, "" if "$" in version else version.rstrip("!"), "", classifier))
        return found

    def _exclude(self, text: str, declared: Declared) -> None:
        named = self._named(text.removeprefix("exclude"))
        if text.startswith("exclude") and named.keys() & {"group", "module"}:
            rule = (named.get("group", "*"), named.get("module", "*"))
        elif re.fullmatch(r"(isT|t)ransitive ?=? ?false", text):
            rule = ("*", "*")
        else:
            return
        last = declared.artifacts[-1]
        declared.artifacts[-1] = last._replace(exclusions=last.exclusions | {rule})

    def _paths(self, text: str) -> list[Path]:
        names = (expand(name, _REFERENCE, self._values) for name in strings_in(text))
        return [below(self.module.folder, name) for name in names if "$" not in name]

    def _listed(self, arguments: str) -> list[str]:
        """The values after `=`, `+=` or `.set`, or in brackets."""
        values = map(self._evaluate, _ARGUMENT.findall(re.sub(r"^(\(\))?\.\w+", "", arguments)))
        return [item for value in values for item in value.split("|") if item]

    def _folders(self, arguments: str) -> list[Path]:
        return [below(self.module.folder, name) for name in self._listed(arguments) if "$" not in name]

    def _named(self, arguments: str) -> dict[str, str]:
        entries = filter(None, map(_ENTRY.match, _ARGUMENT.findall(arguments)))
        return {entry[2]: self._evaluate(entry[3]) for entry in entries}
