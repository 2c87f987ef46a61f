"""How long a warm hover takes through the server.

    python -m benchmarks.cost.hover PROJECT... --old "OLD/.venv/bin/limner serve"

Each case is a method without a doc comment, in a file of its own. The file is opened and left alone for `--pause`, and
then the name is hovered once, so no answer is a repeat. The first few cases only warm the servers. With `--old`, the
servers take each case in turn, and a case counts only if both describe it.
"""

from __future__ import annotations

import argparse
import random
import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.cost.probes import Stopwatch, own_cache, report
from limner.engine.comment.declarations import members, modifiers_of
from limner.engine.java.syntax import JavaFile, doc_comment
from tests.support.lsp import LIMNER, Buffer, Client

_WARMING = 5

Case = tuple[Path, str, int]


def cases(project: Path, seed: int) -> Iterator[Case]:
    """A file, its text, and the offset of a method's name."""
    chance, paths = random.Random(seed), sorted(project.rglob("*.java"))
    for path in chance.sample(paths, len(paths)):
        file = JavaFile(path.read_text(errors="replace"), path)
        methods = [node for node, _ in members(file) if node.type == "method_declaration" and not doc_comment(node)]
        names = [node.child_by_field_name("name") for node in methods if "@Override" not in modifiers_of(node)]
        if names and (name := chance.choice(names)):
            yield path, file.text, file.start(name)


def hover_seconds(client: Client, case: Case, pause: float) -> float | None:
    """None if the server has nothing to say."""
    path, text, offset = case
    with Buffer(client, path.as_uri(), text, offset) as buffer:
        time.sleep(pause)
        elapsed = Stopwatch()
        return elapsed() if buffer.hover() else None


def hover_in(project: Path, commands: dict[str, list[str]], args: argparse.Namespace) -> Iterator[dict[str, float]]:
    with ExitStack() as stack:
        clients = {}
        for name, command in commands.items():
            environment = stack.enter_context(own_cache())
            client = stack.enter_context(Client(project, command, environment=environment, stderr=subprocess.DEVNULL))
            clients[name] = client.initialize({"model": ""}).ready()
        for number, case in enumerate(islice(cases(project, args.seed), _WARMING + args.count)):
            order = sorted(clients, reverse=number % 2 == 1)
            timed = {name: took for name in order if (took := hover_seconds(clients[name], case, args.pause))}
            if number >= _WARMING and len(timed) == len(clients):
                yield timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--old", type=shlex.split, metavar="COMMAND", help="starts a server to compare with")
    parser.add_argument("--count", type=int, default=40, help="hovers a project")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pause", type=float, default=0.5, metavar="SECONDS")
    args = parser.parse_args()
    commands = {"new": [*LIMNER, "serve"]} | ({"old": args.old} if args.old else {})
    timings = [timed for project in args.projects for timed in hover_in(project.resolve(), commands, args)]
    if not timings:
        parser.exit(1, "No hover was answered.\n")
    figures = {name: 1000 * np.percentile([timed[name] for timed in timings], (50, 95)) for name in commands}
    for name, (median, slow) in figures.items():
        report(name, hovers=len(timings), p50_ms=median, p95_ms=slow)
    if args.old:
        median, slow = figures["new"] / figures["old"]
        report("new over old", p50=median, p95=slow)


if __name__ == "__main__":
    main()
