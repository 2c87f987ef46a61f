"""Ask for code on each task's hint, then compile the first three actions and run the task's check on them.

    python benchmarks/hints/run.py benchmarks/hints/tuning.toml

The generated code runs in a temporary folder, but with your rights.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk, find_jdk
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.limits import ACTION_SECONDS
from limner.engine.sketch.cookbook import shipped_recipes
from limner.server.commands.common import add_engine_options, open_engine

ACTIONS = 3
# The types that a signature may name without their package.
SIGNATURE_TYPES = """
    java.io.File java.io.InputStream java.io.OutputStream java.io.Reader java.math.BigDecimal java.net.URI
    java.nio.file.Path java.time.DayOfWeek java.time.Duration java.time.Instant java.time.LocalDate
    java.time.LocalDateTime java.util.Date java.util.List java.util.Map java.util.Properties java.util.Set
    java.util.UUID java.util.concurrent.Callable org.w3c.dom.Document
"""
# The packages that checks and solutions see whole.
OPEN_PACKAGES = """
    java.io java.math java.net java.nio java.nio.charset java.nio.file java.security java.text java.time
    java.time.format java.time.temporal java.util java.util.concurrent java.util.regex java.util.stream java.util.zip
    javax.xml.parsers
"""
OPEN_IMPORTS = tuple(f"{package}.*" for package in OPEN_PACKAGES.split())


class Task(NamedTuple):
    hint: str
    signature: str
    solution: str
    check: str

    def with_hint(self) -> str:
        """What the developer has typed: the hint, and only the imports that the signature needs."""
        return _java_class("Task", self._imports(), f"static {self.signature}", f"/// {self.hint}")

    def with_solution(self) -> str:
        imports = [*OPEN_IMPORTS, *self._imports()]
        return _java_class("Task", imports, f"static {self.signature} throws Exception", self.solution)

    def checker(self) -> str:
        imports = [*OPEN_IMPORTS, "static demo.Task.run"]
        return _java_class("Check", imports, "public static boolean check(Path dir) throws Exception", self.check)

    def _imports(self) -> list[str]:
        words = re.findall(r"[\w.]+", self.signature)
        return [name for name in SIGNATURE_TYPES.split() if name.rpartition(".")[2] in words]


class Offer(NamedTuple):
    """`source` is the whole file once `code` has been accepted."""

    code: str
    source: str


def _java_class(name: str, imports: Sequence[str], header: str, body: str) -> str:
    lines = ["package demo;", "", *(f"import {imported};" for imported in imports), ""]
    return "\n".join([*lines, f"public class {name} {{", f"    {header} {{", f"        {body}", "    }", "}", ""])


def read_tasks(path: Path) -> list[Task]:
    return [Task(*map(task.get, Task._fields)) for task in tomllib.loads(path.read_text("utf-8"))["task"]]


def ask(tasks: Sequence[Task], args: argparse.Namespace) -> Iterator[tuple[list[Offer], float]]:
    """Each task's offers, and the seconds from the edit to the checked actions on a warm engine."""
    warm_up = Task("list the lines in a file", "List<String> run(Path file)", "", "")
    with tempfile.TemporaryDirectory() as scratch, open_engine(Path(scratch), args, "generate") as engine:
        engine.generator.without = args.without
        path = Path(scratch, "demo", "Task.java").resolve()
        for task in [warm_up, *tasks]:
            text, start = task.with_hint(), time.perf_counter()
            engine.workspace.update(path, text)
            offset = text.index("/// ") + len("/// ")
            try:
                found = engine.generator.suggest(JavaFile(text, path), offset, Budget(ACTION_SECONDS), True)[0]
            except LimnerError as error:
                print(f"{task.hint}: {error}", file=sys.stderr)
                found = []
            seconds = time.perf_counter() - start
            if task is not warm_up:
                yield [Offer(each.code, apply_edits(text, each.edits)) for each in found[:ACTIONS]], seconds


def judge(attempts: Sequence[tuple[Task, str]], jdk: Jdk) -> list[str]:
    """For each source of a task: `passes`, `fails: why` or `broken: why`. One JVM serves until an attempt spoils it."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folders = [scratch / str(number) for number in range(len(attempts))]
        for folder, (task, source) in zip(folders, attempts):
            folder.mkdir()
            (folder / "Task.java").write_text(source, "utf-8")
            (folder / "Check.java").write_text(task.checker(), "utf-8")
        # A wrong suggestion gets a home and a temporary folder of its own, and no host name resolves.
        home = scratch / "home"
        home.mkdir()
        (scratch / "hosts").touch()
        properties = {"user.home": home, "java.io.tmpdir": home, "jdk.net.hosts.file": scratch / "hosts"}
        command = [str(jdk.java), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m"]
        command += [f"-D{key}={value}" for key, value in properties.items()]
        command.append(str(Path(__file__).resolve().with_name("Harness.java")))
        while waiting := [folder for folder in folders if not (folder / "verdict").exists()]:
            done = subprocess.run([*command, *waiting], cwd=home, stdin=subprocess.DEVNULL, capture_output=True)
            if not (waiting[0] / "verdict").exists():
                raise LimnerError(f"The harness did not start: {done.stderr.decode(errors='replace')}")
        return [(folder / "verdict").read_text("utf-8") for folder in folders]


def figures(verdicts: Sequence[Sequence[str]]) -> dict[str, float]:
    """`verdicts` has a list for each task, best action first."""
    offered = [verdict for each in verdicts for verdict in each]
    return {
        "tasks": len(verdicts),
        "pass@1": sum("passes" in each[:1] for each in verdicts) / len(verdicts),
        "pass@3": sum("passes" in each for each in verdicts) / len(verdicts),
        "compiles": sum(not verdict.startswith("broken") for verdict in offered) / max(len(offered), 1),
    }


def uncovered(tasks: Sequence[Task]) -> list[bool]:
    """For each task, whether its solution makes calls that no single recipe makes all of."""

    def calls(code: str) -> set[str]:
        return {"".join(found) for found in re.findall(r"\.(\w+)\(|::(\w+)|new (\w+)", code)}

    recipes = [calls(recipe.body) for recipe in shipped_recipes()]
    return [not any(map(calls(task.solution).issubset, recipes)) for task in tasks]


def print_figures(results: dict[str, float], title: str = "") -> None:
    print(title + " ".join(f"{name}={round(value, 3):g}" for name, value in results.items()))


def print_failure(task: Task, offers: Sequence[Offer], verdicts: Sequence[str], with_code: bool) -> None:
    print(f"{task.hint}  [{task.signature}]: {'; '.join(verdicts) or 'nothing offered'}")
    for number, offer in enumerate(offers if with_code else [], 1):
        print(f"    {number}. {' '.join(offer.code.split())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, help="a TOML file of [[task]] tables")
    parser.add_argument("--match", default="", metavar="REGEX", help="only the tasks whose hint matches")
    parser.add_argument("--code", action="store_true", help="print the code that was offered for each failure")
    parser.add_argument("--quiet", action="store_true", help="print only the figures, as befits held-out tasks")
    parser.add_argument("--solutions", action="store_true", help="judge the tasks' own solutions instead")
    parser.add_argument("--without", nargs="+", default=(), choices=("cookbook", "ged", "api", "lpn"))
    add_engine_options(parser)
    args = parser.parse_args()
    tasks = [task for task in read_tasks(args.tasks) if re.search(args.match, task.hint)]
    if not tasks:
        raise LimnerError(f"No hint in {args.tasks} matches {args.match!r}.")
    if args.solutions:
        answers = [([Offer(task.solution, task.with_solution())], 0.0) for task in tasks]
    else:
        answers = list(ask(tasks, args))
    offers, seconds = zip(*answers)
    attempts = [(task, offer.source) for task, each in zip(tasks, offers) for offer in each]
    judged = iter(judge(attempts, find_jdk(args.jdk and Path(args.jdk))))
    verdicts = [[next(judged) for _ in each] for each in offers]
    for task, offered, verdict in zip(tasks, offers, verdicts):
        if not args.quiet and "passes" not in verdict[:1]:
            print_failure(task, offered, verdict, args.code)
    if beyond := [verdict for verdict, is_beyond in zip(verdicts, uncovered(tasks)) if is_beyond]:
        print_figures(figures(beyond), "No recipe covers: ")
    results = figures(verdicts)
    if not args.solutions:
        results |= {f"p{share}_ms": round(1000 * np.percentile(seconds, share)) for share in (50, 95)}
    print_figures(results)


if __name__ == "__main__":
    try:
        main()
    except (LimnerError, OSError) as error:
        sys.exit(str(error))
