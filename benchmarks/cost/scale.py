"""indexing, memory and latency on a large project and on a tenth of it, at the same places"""

from __future__ import annotations

import argparse
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil

from benchmarks.cost import probes
from tests.support.lsp import AUTOMATIC, Client

_UNDOCUMENTED = {
    "first_hover": "int countWords(String text) { return text.split(SPACE).length; }",
    "hover": "String findBeanName(Class<?> type) { return type.getSimpleName().toLowerCase(); }",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--places", type=int, default=9)


def run(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch, probes.own_cache() as environment:
        tenth = Path(scratch).resolve()
        sizes = _copy_a_tenth(args.project, tenth)
        chosen = probes.places(tenth, args.places)
        for name, root, lines in zip(("tenth", "whole"), (tenth, args.project), sizes):
            places = [place._replace(path=root / place.path.relative_to(tenth)) for place in chosen]
            clock = probes.Stopwatch()
            with probes.limner(root, environment) as client:
                slowest = _slowest_answer_while_loading(client.initialize(), places[0])
                process = psutil.Process(client.process.pid)
                cold = {"index_s": clock(), "indexed_mb": probes.megabytes(process), "slowest_meanwhile_ms": slowest}
                latencies = _latencies(client, places)
                memory = probes.memory(client)
            clock = probes.Stopwatch()
            with probes.limner(root, environment) as client:
                client.initialize().ready(600)
                probes.report(name, thousand_lines=lines // 1000, **cold, restart_s=clock(), **memory, **latencies)


def _copy_a_tenth(project: Path, target: Path) -> tuple[int, int]:
    """Whole modules, from the core outwards, so that the tenth's references resolve. Gives both counts of lines."""
    paths = [path.relative_to(project) for path in project.rglob("*.java")]
    lines = {path: (project / path).read_bytes().count(b"\n") for path in paths}
    copied, total = 0, sum(lines.values())
    for path in sorted(paths, key=lambda path: ("core" not in path.parts[0], path)):
        if copied < total / 10:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(project / path, target / path)
            copied += lines[path]
    return copied, total


def _slowest_answer_while_loading(client: Client, place: probes.Place) -> float:
    slowest = 0.0
    with place.open(client, place.receiver) as buffer:
        while not client.command("limner.status")["ready"]:
            for ask in (buffer.menu, buffer.hover, lambda: buffer.inline(AUTOMATIC)):
                clock = probes.Stopwatch()
                ask()
                slowest = max(slowest, clock())
            time.sleep(1)
    return 1000 * slowest


def _latencies(client: Client, places: list[probes.Place]) -> dict[str, float]:
    """Medians. But for `first_hint` and `first_hover`, the file has already had a request of the kind."""
    seconds = defaultdict(list)

    def timed(name: str, ask: Callable[[], object]) -> object:
        clock = probes.Stopwatch()
        answer = ask()
        seconds[name].append(clock())
        return answer

    for place in places:
        with place.open(client) as buffer:
            buffer.inline()
            buffer.type(place.receiver)
            timed("inline", lambda buffer=buffer: buffer.inline(AUTOMATIC))
            timed("menu", buffer.menu)
            for hint in probes.HINTS[:2]:
                buffer.replace(place.offset, buffer.cursor, f"/// {hint}")
                timed(
                    "hint" if hint == probes.HINTS[1] else "first_hint",
                    lambda buffer=buffer: buffer.actions("generate"),
                )
            # The project's own methods may be documented, and then a hover has nothing to write.
            buffer.replace(place.offset, buffer.cursor, place.statement)
            for name, method in _UNDOCUMENTED.items():
                end = buffer.text.rindex("}")
                buffer.replace(end, end, f"    {method}\n")
                buffer.cursor = buffer.text.index("(", end) - 1
                assert timed(name, buffer.hover), f"no hover in {place.path}"
    return {f"{name}_ms": round(1000 * median(values), 1) for name, values in seconds.items()}
