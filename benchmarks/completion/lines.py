"""Ghost text through the server: how often it is right, and how long every request takes.

    python -m benchmarks.completion.lines PROJECT...

One statement is taken out of each of `count` files, in a copy of the project, so that no index holds an answer. After a
pause on the empty line, the statement's start arrives at once.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median, quantiles
from typing import NamedTuple

from limner.engine.java.classes.jdk import find_jdk
from limner.engine.settings import Settings
from limner.engine.training.completion.cases import Case, statement_cases
from limner.engine.workspace import Workspace
from tests.support.lsp import AUTOMATIC, INVOKED, Client


class Outcome(NamedTuple):
    """`unasked` and `asked` are the suggestions, empty if there was none. `seconds` is the time for the first."""

    case: Case
    unasked: str
    asked: str
    seconds: float


def cut_statements(root: Path, count: int, seed: int) -> list[Case]:
    workspace = Workspace([root], find_jdk())
    workspace.load()
    cases = [case for case in statement_cases(workspace, count, seed) if "$0" not in case.before + case.after]
    for case in cases:
        case.path.write_text(case.before + case.after, "utf-8", "surrogateescape")
    return cases


def measure(project: Path, args: argparse.Namespace) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(project, Path(scratch).resolve() / "project")
        cases = cut_statements(root, args.count, args.seed)
        with Client(root) as client:
            client.initialize({"model": args.model, "inlineDeadlineMs": args.deadline, "threads": args.threads}).ready()
            for case in cases:
                with client.open(f"{case.before}$0{case.after}", case.path.as_uri()) as buffer:
                    buffer.inline(INVOKED)
                    start = time.perf_counter()
                    buffer.type(case.typed)
                    unasked = buffer.ask_inline(AUTOMATIC).result(60)
                    seconds = time.perf_counter() - start
                    asked = buffer.ask_inline(INVOKED).result(60)
                yield Outcome(case, *(items[0]["insertText"] if items else "" for items in (unasked, asked)), seconds)


def main() -> None:
    defaults = Settings()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=60, help="cases a project")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--model", default=defaults.model, help="empty: without one")
    parser.add_argument("--threads", type=int, default=defaults.threads)
    parser.add_argument("--deadline", type=int, default=defaults.inline_deadline_ms, metavar="MS")
    args = parser.parse_args()
    outcomes = [outcome for project in args.projects for outcome in measure(project, args)]
    shown, times = [it for it in outcomes if it.unasked], [1000 * it.seconds for it in outcomes]
    precision = mean([it.case.goes_on_with(it.unasked) for it in shown] or [0])
    print(
        f"cases={len(outcomes)} exact={mean(it.case.is_completed_by(it.asked) for it in outcomes):.3f}",
        f"shown={len(shown) / len(outcomes):.3f} precision={precision:.3f}",
        f"median_ms={median(times):.0f} p95_ms={quantiles(times, n=20)[-1]:.0f}",
    )


if __name__ == "__main__":
    main()
