"""start, memory and idle CPU, beside jdtls on a copy of the same project; they take turns"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.cost import probes
from tests.support.lsp import AUTOMATIC, Client

_SETTLE_SECONDS, _IDLE_SECONDS = 5, 5
_EMPTY_METHOD = "class Task {\n    int countWords(String text) {\n        $0\n    }\n}\n"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jdtls", type=Path, help="a prefix from `micromamba create -p PREFIX -c conda-forge jdtls`")
    parser.add_argument("--warm-starts", type=int, default=3, help="after the first, which fills the caches")


def run(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch, probes.own_cache() as environment:
        root = Path(shutil.copytree(args.project, Path(scratch, "project")))
        places = probes.places(root, 30)
        # Limner is silent when it is unsure, so the clock needs a receiver that the project uses often.
        receivers = Counter(place.receiver for place in places)
        places.sort(key=lambda place: -receivers[place.receiver])
        for start in range(1 + args.warm_starts):
            cache, is_last = "warm" if start else "cold", start == args.warm_starts
            clock = probes.Stopwatch()
            with probes.limner(root, environment) as client:
                figures = _start(client, places[0], clock)
                client.ready()
                figures["ready_s"] = clock()
                if is_last:
                    _use_every_feature(client, places[:6])
                probes.report(f"limner {cache}", **figures, **(_at_rest(client) if is_last else {}))
            if args.jdtls:
                clock = probes.Stopwatch()
                with _jdtls(root, args.jdtls.resolve(), Path(scratch)) as client:
                    figures = _start(client, places[0], clock)
                    probes.report(f"jdtls {cache}", **figures, **(_at_rest(client) if is_last else {}))


def _jdtls(root: Path, prefix: Path, scratch: Path) -> Client:
    command = [prefix / "bin/jdtls", "-data", scratch / "data", "-configuration", scratch / "config"]
    # jdtls asks the network for Gradle's versions. With these hosts it cannot, and does not wait for an answer.
    (hosts := scratch / "hosts").write_text("127.0.0.1 localhost\n")
    command.append(f"--jvm-arg=-Djdk.net.hosts.file={hosts}")
    variables = {"CONDA_PREFIX": str(prefix), "JAVA_HOME": f"{prefix}/lib/jvm", "PATH": f"{prefix}/bin:/usr/bin:/bin"}
    return Client(root, command, variables, stderr=subprocess.DEVNULL)


def _start(client: Client, place: probes.Place, clock: probes.Stopwatch) -> dict[str, float]:
    client.initialize()
    initialized = clock()
    with place.open(client, place.receiver) as buffer:
        while not buffer.menu():
            assert clock() < 120, f"no completion after {place.receiver}"
            time.sleep(0.05)
        return {"initialize_s": initialized, "first_completion_s": clock()}


def _use_every_feature(client: Client, places: list[probes.Place]) -> None:
    for place, hint in zip(places, 2 * probes.HINTS):
        with place.open(client, place.receiver) as buffer:
            buffer.inline(AUTOMATIC)
            buffer.inline()
            buffer.replace(place.offset, buffer.cursor, f"/// {hint}")
            buffer.actions("generate")
            buffer.cursor = place.method_offset
            buffer.hover()
            buffer.actions("javadoc")
    with client.open(_EMPTY_METHOD, places[0].path.with_name("Task.java").as_uri()) as buffer:
        buffer.actions("implement")


def _at_rest(client: Client) -> dict[str, float]:
    process = psutil.Process(client.process.pid)
    time.sleep(_SETTLE_SECONDS)
    before = probes.cpu_seconds(process)
    time.sleep(_IDLE_SECONDS)
    idle = 100 * (probes.cpu_seconds(process) - before) / _IDLE_SECONDS
    return {**probes.memory(client), "idle_cpu_percent": idle}
