"""Time two language servers on the same hints: an old release, and this one.

    python -m benchmarks.hints.speed benchmarks/hints/tuning-shop.toml --old "OLD/.venv/bin/limner serve"

Both run at once and take each hint in turn, so that they meet the same machine. Every request counts, those that get
nothing too. The peak is the server's own; its compiler is a process apart. Linux only.
"""

from __future__ import annotations

import argparse
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.cost.probes import Stopwatch, memory, report
from benchmarks.hints.run import WARM_UP
from benchmarks.hints.tasks import Task, jar_paths, read_tasks, write_project
from tests.support.lsp import LIMNER, Buffer, Client

_GENERATE = "refactor.rewrite.limner.generate"


def timed(client: Client, path: Path, task: Task) -> tuple[float, bool]:
    """The seconds until the actions arrive, and whether there is one."""
    text = task.with_hint()
    with Buffer(client, path.as_uri(), text, text.index("/// ") + len("/// ")) as buffer:
        elapsed = Stopwatch()
        actions = buffer.ask_actions(only=[_GENERATE]).result(120)
        return elapsed(), bool(actions)


def _with_others(jars: Sequence[str], count: int) -> list[str]:
    """Filled up with the largest of Debian's, each under one of its names."""
    others = {path.resolve(): path.stem for path in sorted(Path("/usr/share/java").glob("*.jar")) if path.exists()}
    own = {path.resolve() for path in jar_paths(jars)}
    largest = sorted(others.keys() - own, key=lambda path: -path.stat().st_size)
    return [*jars, *map(others.get, largest[: max(0, count - len(jars))])]


def compare(tasks: Sequence[Task], commands: dict[str, list[str]], jars: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        root = Path(scratch).resolve()
        path, clients = write_project(root, tasks[0].model, _with_others(tasks[0].jars, jars)), {}
        for name, command in commands.items():
            clients[name] = (
                stack.enter_context(Client(root, command, stderr=subprocess.DEVNULL)).initialize().ready(600)
            )
            timed(clients[name], path, WARM_UP)
        results: dict[str, list[tuple[float, bool]]] = {name: [] for name in clients}
        for number, task in enumerate(tasks):
            for name in sorted(clients, reverse=number % 2 == 1):
                results[name].append(timed(clients[name], path, task))
        times = {name: np.percentile([seconds for seconds, _ in rows], (50, 95)) for name, rows in results.items()}
        for name, (median, slow) in times.items():
            answered = sum(is_answered for _, is_answered in results[name])
            peaks = {key: value for key, value in memory(clients[name]).items() if "peak" in key}
            report(name, tasks=len(tasks), answered=answered, p50_s=median, p95_s=slow, **peaks)
    median, slow = times["new"] / times["old"][0]
    report("new, over the old median:", p50=median, p95=slow)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, help="a TOML file of [[task]] tables; see tasks.py")
    parser.add_argument("--old", type=shlex.split, required=True, metavar="COMMAND", help="starts the old server")
    parser.add_argument("--new", type=shlex.split, default=[*LIMNER, "serve"], metavar="COMMAND")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth task")
    parser.add_argument("--jars", type=int, default=0, metavar="N", help="fill the classpath up to N jars")
    args = parser.parse_args()
    compare(read_tasks(args.tasks)[:: args.every], {"old": args.old, "new": args.new}, args.jars)


if __name__ == "__main__":
    main()
