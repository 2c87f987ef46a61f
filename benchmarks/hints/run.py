"""Ask for code on each task's hint, then compile the first three actions and run the task's check on them.

    python -m benchmarks.hints.run benchmarks/hints/tuning*.toml

pass@1 and pass@3 are over the tasks that can be done, precision is over all first actions, and the times are over all
requests, on a warm engine. The generated code runs in a temporary folder, but with your rights.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.hints.judging import judge_once
from benchmarks.hints.tasks import Task, read_tasks, write_project
from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.generate.generator import Answer, Generator
from limner.engine.generate.sources import all_sources
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.limits import ACTION_SECONDS
from limner.server.commands._arguments import add_engine_options, open_engine

WARM_UP = Task("list the lines in a file", "List<String> run(Path file)")
MODELS = ("lpn", "hint_ged", "hint_lpn")


class Outcome(NamedTuple):
    """`codes` and `verdicts` are of the actions, best first. `reason` says why there is none."""

    task: Task
    codes: list[str]
    verdicts: list[str]
    reason: str = ""
    seconds: float = 0.0

    @property
    def is_right(self) -> bool:
        return self.verdicts[:1] == (["passes"] if self.task.solution else [])


def hinted_files(tasks: Sequence[Task], args: argparse.Namespace) -> Iterator[tuple[Generator, JavaFile, int]]:
    """For each task: a warm generator on the task's project, its file, and the hint's offset."""
    for (model, jars), group in groupby(tasks, lambda task: (task.model, task.jars)):
        with tempfile.TemporaryDirectory() as scratch:
            path = write_project(Path(scratch), model, jars)
            with open_engine(Path(scratch), args, "generate") as engine:
                for task in [WARM_UP, *group]:
                    engine.workspace.update(path, text := task.with_hint())
                    file, offset = JavaFile(text, path), text.index("/// ") + len("/// ")
                    if task is WARM_UP:
                        engine.generator.suggest(file, offset, Budget())
                    else:
                        yield engine.generator, file, offset


def ask(tasks: Sequence[Task], args: argparse.Namespace) -> Iterator[tuple[Outcome, list[str]]]:
    """Not judged yet; with the whole file after each action."""
    for (generator, file, offset), task in zip(hinted_files(tasks, args), tasks):
        generator.without, start = args.without, time.perf_counter()
        try:
            found, reason = generator.suggest(file, offset, Budget(args.seconds))
        except LimnerError as error:
            found, reason = Answer([], str(error))
        outcome = Outcome(task, [each.code for each in found], [], reason, time.perf_counter() - start)
        yield outcome, [apply_edits(file.text, each.edits) for each in found]


def figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    doable = [outcome.verdicts for outcome in outcomes if outcome.task.solution]
    firsts = [outcome.verdicts[0] for outcome in outcomes if outcome.verdicts]
    offered = [verdict for outcome in outcomes for verdict in outcome.verdicts]
    seconds = [outcome.seconds for outcome in outcomes]

    def share(hits: list[bool]) -> float:
        return sum(hits) / max(len(hits), 1)

    return {
        "tasks": len(outcomes),
        "answered": len(firsts),
        "pass@1": share(["passes" in verdicts[:1] for verdicts in doable]),
        "pass@3": share(["passes" in verdicts for verdicts in doable]),
        "precision": share([verdict == "passes" for verdict in firsts]),
        "compiles": share([not verdict.startswith("broken") for verdict in offered]),
        **{f"p{rank}_ms": round(1000 * np.percentile(seconds, rank)) for rank in (50, 95)},
    }


def print_figures(results: dict[str, float], title: str = "") -> None:
    print(title + " ".join(f"{name}={round(value, 3):g}" for name, value in results.items()), flush=True)


def print_failure(outcome: Outcome, with_code: bool) -> None:
    print(f"{outcome.task.hint}  [{outcome.task.signature}]: {'; '.join(outcome.verdicts) or 'nothing offered'}")
    if with_code:
        lines = [f"{number}. {' '.join(code.split())}" for number, code in enumerate(outcome.codes, 1)]
        print("\n".join(f"    {line}" for line in lines or [outcome.reason]))


def outcomes_of(tasks: Sequence[Task], args: argparse.Namespace) -> list[Outcome]:
    if args.solutions:
        answers = [(Outcome(task, [task.solution], []), [task.with_solution()]) for task in tasks if task.solution]
    else:
        answers = list(ask(tasks, args))
    attempts = [(outcome.task, source) for outcome, sources in answers for source in sources]
    judged = iter(judge_once(attempts, find_jdk(args.jdk and Path(args.jdk))))
    return [outcome._replace(verdicts=[next(judged) for _ in sources]) for outcome, sources in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+", help="TOML files of [[task]] tables; see tasks.py")
    parser.add_argument("--match", default="", metavar="REGEX", help="only the tasks whose hint matches")
    parser.add_argument("--code", action="store_true", help="print what was offered for each failure, or why nothing")
    parser.add_argument("--wrong", action="store_true", help="print only the failures for which code was offered")
    parser.add_argument("--quiet", action="store_true", help="print only the figures, as befits held-out tasks")
    parser.add_argument("--solutions", action="store_true", help="judge the tasks' own solutions instead")
    parser.add_argument("--seconds", type=float, default=ACTION_SECONDS, help="the deadline of a request")
    parser.add_argument("--without", nargs="+", default=(), choices=[*(one.name for one in all_sources()), *MODELS])
    add_engine_options(parser)
    args = parser.parse_args()
    files = [(path, task) for path in args.tasks for task in read_tasks(path) if re.search(args.match, task.hint)]
    if not files:
        raise LimnerError(f"No hint matches {args.match!r}.")
    outcomes = outcomes_of([task for _, task in files], args)
    for outcome in outcomes:
        if not (args.quiet or outcome.is_right or (args.wrong and not outcome.codes)):
            print_failure(outcome, args.code)
    for path in args.tasks if len(args.tasks) > 1 else ():
        if own := [outcome for outcome in outcomes if (path, outcome.task) in files]:
            print_figures(figures(own), f"{path.stem}: ")
    print_figures(figures(outcomes))


if __name__ == "__main__":
    try:
        main()
    except (LimnerError, OSError) as error:
        sys.exit(str(error))
