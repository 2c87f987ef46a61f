"""Type real method bodies through the server, and accept every right suggestion.

    python -m benchmarks.completion.keys PROJECT... --old "OLD/.venv/bin/limner serve"

The editor asks before each lexeme, and again two letters into a longer word. The typist pauses for a second in a
newly opened file and for `--pause` at the start of a line, and the editor closes braces. The bodies are gone from the
disk. With `--old`, the servers take each body in turn. Processor time includes background work and the compiler.
"""

from __future__ import annotations

import argparse
import shlex
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
from rapidfuzz.distance import Postfix, Prefix

from benchmarks.cost.probes import Stopwatch, cpu_seconds, report
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.settings import Settings
from limner.engine.training.completion.extent import typed_size
from limner.engine.training.completion.typist import Body, bodies
from limner.engine.workspace import Workspace
from tests.support.lsp import AUTOMATIC, LIMNER, Buffer, Client

_OPENING_PAUSE, _CLOSING_PAUSE = 1.0, 0.3


@dataclass
class Record:
    counts: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    cpu_seconds: float = 0.0

    def figures(self) -> dict[str, float]:
        counts, (median, slow) = self.counts, 1000 * np.percentile(self.seconds, (50, 95))
        return {
            "lines": counts["lines"],
            "saved": counts["saved"] / counts["characters"],
            "precision": counts["right"] / max(1, counts["right"] + counts["wrong"]),
            "per_accept": counts["saved"] / max(1, counts["right"]),
            "several_lines": counts["several lines"],
            "p50_ms": median,
            "p95_ms": slow,
            "cpu_ms_a_line": 1000 * self.cpu_seconds / counts["lines"],
        }


def become(buffer: Buffer, before: str, after: str) -> None:
    """By the smallest single edit."""
    text = before + after
    head = Prefix.similarity(buffer.text, before)
    tail = Postfix.similarity(buffer.text[head:], after)
    if text != buffer.text:
        buffer.replace(head, len(buffer.text) - tail, text[head : len(text) - tail])
    buffer.cursor = len(before)


def type_body(client: Client, body: Body, pause: float, record: Record) -> None:
    server = psutil.Process(client.process.pid)
    spent, reached, refused = cpu_seconds(server), 0, set()
    with Buffer(client, body.path.as_uri(), body.before + body.after, len(body.before)) as buffer:
        time.sleep(_OPENING_PAUSE)
        for start, letters in body.places():
            if typed_size(body.text[: start + letters]) < reached:
                continue
            before, after = body.around(start)
            become(buffer, before + body.text[start : start + letters], after)
            time.sleep(0 if letters or before.rpartition("\n")[2].strip() else pause)
            elapsed = Stopwatch()
            items = buffer.ask_inline(AUTOMATIC).result(60)
            record.seconds.append(elapsed())
            text = items[0]["insertText"] if items else ""
            if text and body.goes_on_with(start + letters, text):
                reached = typed_size(body.text[: start + letters] + text)
                record.counts.update({"right": 1, "saved": typed_size(text), "several lines": "\n" in text.strip()})
            elif text:
                refused.add(body.text[: start + letters] + text)
        time.sleep(_CLOSING_PAUSE)
    record.counts.update(characters=typed_size(body.text), lines=body.text.count("\n") + 1, wrong=len(refused))
    record.cpu_seconds += cpu_seconds(server) - spent


def type_in(
    project: Path, commands: dict[str, list[str]], records: dict[str, Record], args: argparse.Namespace
) -> None:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        root = shutil.copytree(project, Path(scratch).resolve() / "project")
        (workspace := Workspace([root], find_jdk())).load()
        chosen = list(islice(bodies(workspace, args.seed, shortest=3), args.count))
        for body in chosen:
            body.path.write_text(body.before + body.after, "utf-8", "surrogateescape")
        clients = {}
        for name, command in commands.items():
            client = stack.enter_context(Client(root, command, stderr=subprocess.DEVNULL))
            clients[name] = client.initialize({"model": args.model, "threads": args.threads}).ready()
        for number, body in enumerate(chosen):
            for name in sorted(clients, reverse=number % 2 == 1):
                type_body(clients[name], body, args.pause, records[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--old", type=shlex.split, metavar="COMMAND", help="starts a server to compare with")
    parser.add_argument("--count", type=int, default=12, help="bodies a project")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pause", type=float, default=0.5, metavar="SECONDS")
    parser.add_argument("--model", default=Settings().model, help="empty: without one")
    parser.add_argument("--threads", type=int, default=Settings().threads)
    args = parser.parse_args()
    commands = {"new": [*LIMNER, "serve"]} | ({"old": args.old} if args.old else {})
    records = {name: Record() for name in commands}
    for project in args.projects:
        type_in(project, commands, records, args)
    figures = {name: record.figures() for name, record in records.items()}
    for name, own in figures.items():
        report(name, **own)
    if args.old:
        report(
            "new over old", **{key: figures["new"][key] / figures["old"][key] for key in ("p95_ms", "cpu_ms_a_line")}
        )


if __name__ == "__main__":
    main()
