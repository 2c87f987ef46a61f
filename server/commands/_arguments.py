"""The arguments that subcommands share, their help, and the files and engine that they name."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from limner.engine.errors import LimnerError
from limner.server.terminal import progress_bar

if TYPE_CHECKING:
    from limner.engine.facade import Engine, Feature
    from limner.engine.java.syntax import JavaFile
    from limner.engine.java.text import Source
    from limner.engine.settings import Settings

    Subparsers = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Subparsers = argparse._SubParsersAction

HelpFormatter = argparse.RawDescriptionHelpFormatter
_WRITER_OPTIONS = {"writer": "writer.model", "writer-url": "writer.url", "allow-remote": "writer.allowRemote"}
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", ".classpath")


def examples_section(examples: Sequence[str]) -> str:
    return "examples:\n" + "".join(f"  {example}\n" for example in examples)


def add_command(
    subparsers: Subparsers, name: str, run: Callable[[argparse.Namespace], int | None], summary: str, *examples: str
) -> argparse.ArgumentParser:
    """`run` returns the exit status; None means 0."""
    parser = subparsers.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=examples_section(examples) if examples else None,
        formatter_class=HelpFormatter,
    )
    parser.set_defaults(run=run)
    return parser


class Location(NamedTuple):
    """Lines and columns count from 1, as editors show them."""

    path: Path
    line: int
    column: int | None

    def offset_in(self, source: Source) -> int:
        """Without a column, or past the last one, the end of the line."""
        if self.line > len(source.line_starts):
            raise LimnerError(f"{self.path} has no line {self.line}: it ends at line {len(source.line_starts)}")
        start = source.line_starts[self.line - 1]
        end = source.line_end(start)
        return end if self.column is None else min(start + self.column - 1, end)


def location(argument: str) -> Location:
    """An argparse type for `FILE:LINE[:COLUMN]`."""
    match = re.fullmatch(r"(.+?):0*([1-9]\d{0,8})(?::0*([1-9]\d{0,8}))?", argument, re.DOTALL)
    if not match:
        raise argparse.ArgumentTypeError(f"{argument!r} is not FILE:LINE or FILE:LINE:COLUMN, counted from 1")
    return Location(Path(match[1]), int(match[2]), int(match[3]) if match[3] else None)


def build_root(folder: Path) -> Path | None:
    """The outermost of the nested builds around `folder`, else its repository."""
    build = None
    for candidate in (folder, *folder.parents):
        if candidate == Path.home():
            break
        if any((candidate / name).is_file() for name in _BUILD_FILES):
            build = candidate
        if (candidate / ".git").exists():
            return build or candidate
    return build


def project_root(path: Path) -> Path:
    path = path.resolve()
    folder = path if path.is_dir() else path.parent
    above_sources = (outer.parent for outer in (folder, *folder.parents) if outer.name == "src")
    is_laid_out = any(name in folder.parts for name in ("main", "test")) and "java" in folder.parts
    return build_root(folder) or next(above_sources if is_laid_out else iter(()), folder)


def add_engine_options(parser: argparse.ArgumentParser, *only: str, writer: bool = False) -> None:
    """The settings that matter outside an editor, or `only` some of them. `open_engine` reads them."""
    options: dict[str, dict[str, Any]] = {
        "project": {"type": Path, "metavar": "DIR", "help": "the project's folder (default: found from the file)"},
        "jdk": {"metavar": "DIR", "help": "the JDK's home (default: JAVA_HOME, then the PATH)"},
        "classpath": {"action": "append", "metavar": "JAR", "help": "a jar or class folder; may be repeated"},
        "model": {"metavar": "NAME", "help": "the language model: a Hugging Face name or a folder"},
        "models": {"metavar": "DIR", "help": "a folder of models that you trained"},
        "writer": {
            "metavar": "NAME",
            "help": "a larger model for the code: a Hugging Face name, a folder, or a server's",
        },
        "writer-url": {"metavar": "URL", "help": "the Ollama, llama.cpp or OpenAI-compatible server that runs it"},
        "allow-remote": {"action": "store_true", "help": "let that server be another machine, which gets your code"},
        "threads": {"type": int, "metavar": "N", "help": "compute threads (default: 2)"},
    }
    group = parser.add_argument_group("settings")
    for name in only or [name for name in options if writer or name not in _WRITER_OPTIONS]:
        group.add_argument(f"--{name}", **options[name])


def settings_from(args: argparse.Namespace) -> Settings:
    from limner.engine.settings import read_settings

    keys = ("jdk", "classpath", "model", "models", "threads")
    given = {key: value for key in keys if (value := getattr(args, key, None)) is not None}
    given |= {key: value for name, key in _WRITER_OPTIONS.items() if (value := vars(args).get(name.replace("-", "_")))}
    for key in ("model",) if "writer.url" in given else ("model", "writer.model"):
        if os.path.isdir(given.get(key, "")):
            given[key] = os.path.abspath(given[key])
    settings, problems = read_settings(given, base=Path.cwd())
    if problems:
        raise LimnerError(problems[0].fault)
    return settings


@contextmanager
def open_engine(path: Path | None, args: argparse.Namespace, *features: Feature) -> Iterator[Engine]:
    """An engine for the project around `path` (None: no project), with the workspace and `features` loaded."""
    from limner.engine.budget import Budget
    from limner.engine.facade import Engine

    project = getattr(args, "project", None)
    for given in (path, project):
        if given and not given.exists():
            raise LimnerError(f"{given} does not exist")
    root = project.resolve() if project else path and project_root(path)
    engine = Engine([root] if root else [], settings_from(args))
    try:
        with progress_bar() as report:
            engine.load(Budget(), report, features)
        yield engine
    finally:
        engine.close()


def read_java(engine: Engine, path: Path) -> JavaFile:
    """The file on disk, in the project's encoding."""
    from limner.engine.java.syntax import JavaFile

    return JavaFile(engine.workspace.read(path.resolve()), path.resolve())
