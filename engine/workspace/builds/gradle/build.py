"""One Gradle build: its projects, its catalogs, and the statements that apply to each project."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from limner.engine.errors import LimnerError
from limner.engine.workspace.builds.gradle.catalog import Catalog
from limner.engine.workspace.builds.gradle.script import Statement, statements, strings_in
from limner.engine.workspace.builds.model import below
from limner.engine.workspace.builds.parsing import read_properties, read_text
from limner.engine.workspace.builds.watch import Watch

SETTINGS = ("settings.gradle", "settings.gradle.kts")
SCRIPTS = ("build.gradle", "build.gradle.kts")
_ROOT_FOLDER = re.compile(r"^\$\{?(?:rootDir|settingsDir|rootProject\.projectDir)\}?/")
_ONE_PROJECT = re.compile(r"project ?\( ?[\"']([^\"']+)[\"'] ?\)")
_KEYWORDS = re.compile(
    r"^(?:apply|id|alias|`|include|from|mavenBom)|projectDir|srcDir|SrcDir|encoding"
    r"|release|sourceCompatibility|languageVersion|jvmToolchain|--enable-preview|compileSdk|^android$"
    r"|^(?:group [^=]|substitute)|[oO]utputDir|SourcesDir"
)
_READ_BLOCKS = frozenset({"dependencies", "javafx", "compileSdk"})
_DEFINING_BLOCK = re.compile(r"ext|buildscript|if|else|configure|project|subprojects|allprojects")
_PLUGIN = re.compile(r"(?:id|apply ?\(? ?plugin ?[:=]) ?\(? ?[\"']([\w.-]+)[\"']|`([\w.-]+)`")


class GradleBuild:
    def __init__(self, root: Path, watch: Watch) -> None:
        self.root, self._watch = root, watch
        self.included: dict[Path, dict[tuple[str, str], str]] = {}  # a build -> module -> the project put in its place
        self._names = {":": root.name}
        self.catalog = Catalog()
        self.projects = {":": root}
        self.problems: list[str] = []
        self._scripts: dict[Path, list[Statement]] = {}
        self._conventions: dict[str, Path] = {}
        self._add_conventions(
            root, "buildSrc", "build-logic", "build-logic/*", "gradle/plugins/*", "gradle/build-logic"
        )
        watch.note(default := root / "gradle/libs.versions.toml")
        with self._reporting():
            if os.path.isfile(default):
                self.catalog.read("libs", default)
        for statement in self._script(first_file(root, SETTINGS)):
            with self._reporting():
                self._settle(statement)
        if misplaced := [path for path, folder in self.projects.items() if not os.path.isdir(folder)]:
            # Settings that compute the folders usually group them, or spell `coreApi` as `core-api`.
            near = [folder for depth in ("*/*/", "*/") for folder in glob.glob(f"{glob.escape(str(root))}/{depth}")]
            named = {_plain(folder.name): folder for folder in map(Path, near) if script_in(folder)}
            self.projects |= {
                path: named.get(_plain(path.rpartition(":")[2]), self.projects[path]) for path in misplaced
            }

    def project_at(self, path: str) -> Path:
        """The folder of `:a:b`."""
        path = ":" + path.lstrip(":")
        return self.projects.get(path) or below(self.root, "." + path.replace(":", "/"))

    def name_of(self, path: str) -> str:
        return self._names.get(path) or path.rpartition(":")[2]

    def project_for(self, accessor: str) -> Path | None:
        """The folder of `projects.coreApi`, which stands for `:core-api`."""
        wanted = accessor.lower().replace(".", ":").removeprefix("projects")
        return next((at for path, at in self.projects.items() if _plain(path) == wanted), None)

    def properties(self, folder: Path) -> dict[str, str]:
        found: dict[str, str] = {}
        for each in (self.root, folder):
            self._watch.note(each / "gradle.properties")
            with self._reporting():
                found |= read_properties(each / "gradle.properties")
        return found

    def statements_for(self, folder: Path) -> Iterator[tuple[Statement, bool]]:
        """Those of the enclosing projects first. Each comes with whether it configures this project.

        The others still matter, for the variables that they define.
        """
        enclosing = [each for each in reversed(folder.parents) if each.is_relative_to(self.root)]
        applied: set[Path] = set()
        for owner in [*(enclosing or ([self.root] if folder != self.root else [])), folder]:
            pending = [(s, self._configures(s, owner, folder)) for s in reversed(self._script(script_in(owner)))]
            while pending:
                statement, applies = entry = pending.pop()
                yield entry
                if (script := self._applied_script(statement, owner)) and script not in applied:
                    applied |= {script} if applies else set()
                    if applies or statement.text.startswith("apply"):
                        inner = self._script(script)[::-1]
                        # A script that does not configure this project is read for its variables, and no deeper.
                        inner = inner if applies else [s for s in inner if not s.text.startswith("apply")]
                        pending += [(s, self._configures(s, folder if applies else owner, folder)) for s in inner]

    def _configures(self, statement: Statement, owner: Path, folder: Path) -> bool:
        for header in (header for header in reversed(statement.within) if "roject" in header):
            if one := _ONE_PROJECT.fullmatch(header):
                return self.project_at(one[1]) == folder
            if header.startswith("configure") and (listed := _ONE_PROJECT.findall(header)) and "projects" not in header:
                return folder in map(self.project_at, listed)
            if re.match(r"(configure ?\( ?\[? ?)?allprojects", header):
                return True
            if re.match(r"subprojects|configure ?\(.*[pP]rojects", header):
                return folder != owner
        return folder == owner

    def _applied_script(self, statement: Statement, owner: Path) -> Path | None:
        if plugin := _PLUGIN.match(statement.text):
            return (
                None if re.search(r"apply ?\(?false", statement.text) else self._conventions.get(plugin[1] or plugin[2])
            )
        if re.match(r"apply ?\(? ?from", statement.text) and (names := strings_in(statement.text)):
            from_root = _ROOT_FOLDER.match(names[0]) or "rootProject" in statement.text
            path = below(self.root if from_root else owner, _ROOT_FOLDER.sub("", names[0]))
            return path if os.path.isfile(path) else None
        return None

    def _settle(self, statement: Statement) -> None:
        text, names = statement.text, strings_in(statement.text)
        if text.startswith("includeBuild") and names:
            folder = below(self.root, _ROOT_FOLDER.sub("", names[0]))
            self._add_conventions(folder, ".", "*")
            if "pluginManagement" not in statement.within and self._watch.exists(folder):
                self.included.setdefault(folder, {})
        elif text.startswith("substitute") and len(names) == 2 and ":" in names[0] and self.included:
            group, name = names[0].split(":")[:2]
            next(reversed(self.included.values()))[group, name] = names[1]
        elif re.match(r"name ?=", text) and names:  # `rootProject.` has been dropped
            self._names[":"] = names[0]
        elif re.match(r"include(Flat)?\b", text):
            for name in names:
                flat = below(self.root.parent, name) if text.startswith("includeFlat") else None
                self.projects[":" + name.lstrip(":")] = flat or self.project_at(name)
        elif (one := _ONE_PROJECT.match(text)) and ".projectDir" in text and len(names) > 1:
            self.projects[":" + one[1].lstrip(":")] = below(self.root, _ROOT_FOLDER.sub("", names[-1]))
        elif "versionCatalogs" in statement.within[-2:-1] and re.match(r"from ?\(? ?files", text) and names:
            header = statement.within[-1]
            self.catalog.read(next(iter(strings_in(header)), header), below(self.root, _ROOT_FOLDER.sub("", names[0])))

    def _add_conventions(self, folder: Path, *patterns: str) -> None:
        for pattern in patterns:
            for path in map(Path, glob.glob(f"{glob.escape(str(folder))}/{pattern}/src/main/*/*.gradle*")):
                self._conventions[path.name.removesuffix(".kts").removesuffix(".gradle")] = path

    def _script(self, path: Path | None) -> list[Statement]:
        if path and path not in self._scripts:
            self._scripts[path] = []
            self._watch.note(path)
            with self._reporting():
                self._scripts[path] = list(filter(_matters, statements(read_text(path))))
        return self._scripts[path] if path else []

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except LimnerError as error:
            self.problems.append(str(error))


def _matters(statement: Statement) -> bool:
    """Most of a script configures tasks, and shared scripts are gone through once for each project."""
    if not _READ_BLOCKS.isdisjoint(statement.within) or _KEYWORDS.search(statement.text):
        return True
    return bool(re.search(r"=|\bset ?\(|by extra", statement.text)) and all(
        map(_DEFINING_BLOCK.match, statement.within)
    )


def _plain(name: str) -> str:
    return re.sub("[-_.]", "", name.lower())


def script_in(folder: Path) -> Path | None:
    """Large builds name each script after its project."""
    return first_file(folder, (*SCRIPTS, f"{folder.name}.gradle", f"{folder.name}.gradle.kts"))


def first_file(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next(filter(os.path.isfile, (folder / name for name in names)), None)
