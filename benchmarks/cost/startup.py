"""start, memory and idle CPU, beside jdtls on a copy of the same project; each starts twice"""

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

_SETTLE_SECONDS, _IDLE_SECONDS = 4, 5


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jdtls", type=Path, help="a prefix from `micromamba create -p PREFIX -c conda-forge jdtls`")


def run(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch, probes.own_cache() as environment:
        root = Path(shutil.copytree(args.project, Path(scratch, "project")))
        places = probes.places(root, 30)
        # Limner is silent when it is unsure, so the clock needs a receiver that the project uses often.
        receivers = Counter(place.receiver for place in places)
        places.sort(key=lambda place: -receivers[place.receiver])
        for cache in ("cold", "warm"):
            clock = probes.Stopwatch()
            with probes.limner(root, environment) as client:
                figures = _start(client, places[0], clock)
                client.ready()
                figures["ready_s"] = clock()
                if cache == "warm":
                    _use_every_feature(client, places[:6])
                    figures |= _at_rest(client)
                probes.report(f"limner {cache}", **figures)
        for cache in ("cold", "warm") if args.jdtls else ():
            prefix = args.jdtls.resolve()
            command = [prefix / "bin/jdtls", "-data", Path(scratch, "data"), "-configuration", Path(scratch, "config")]
            variables = {
                "CONDA_PREFIX": str(prefix),
                "JAVA_HOME": str(prefix / "lib/jvm"),
                "PATH": f"{prefix}/bin:/usr/bin:/bin",
            }
            clock = probes.Stopwatch()
            with Client(root, command, variables, stderr=subprocess.DEVNULL) as client:
                figures = _start(client, places[0], clock)
                probes.report(f"jdtls {cache}", **figures, **(_at_rest(client) if cache == "warm" else {}))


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


def _at_rest(client: Client) -> dict[str, float]:
    process = psutil.Process(client.process.pid)
    time.sleep(_SETTLE_SECONDS)
    before = probes.cpu_seconds(process)
    time.sleep(_IDLE_SECONDS)
    idle = 100 * (probes.cpu_seconds(process) - before) / _IDLE_SECONDS
    return {
        "server_mb": probes.megabytes(process),
        "children_mb": probes.helper_megabytes(process),
        "idle_cpu_percent": idle,
    }
