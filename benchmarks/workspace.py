"""What indexing costs on a project and on a tenth of it: python benchmarks/workspace.py [FOLDER]

The default is Spring, which `limner corpus` unpacks. Each row is a new process; times are CPU seconds.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from limner.engine.java.classes.jdk import find_jdk, jdk_classes
from limner.engine.java.syntax import JavaFile
from limner.engine.storage import cache_path
from limner.engine.workspace import Workspace

PROBE = "class Probe {{ int {name}() {{ return {value}; }} }}"


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure_jdk() -> str:
    return f"{seconds(lambda: jdk_classes(find_jdk()).find('java.lang.String')) * 1000:.0f} ms"


def measure(folder: Path) -> str:
    memory = psutil.Process().memory_info
    before = memory().rss
    workspace = Workspace([folder], find_jdk())
    load = seconds(workspace.load)
    files = workspace.files()
    path = files[len(files) // 2].with_name("Probe.java")
    first = seconds(lambda: workspace.resolver(JavaFile("class Probe {}", path)))
    grown = (memory().rss - before) >> 20

    def edit(name: str, value: int) -> float:
        workspace.update(path, PROBE.format(name=name, value=value))
        return seconds(lambda: workspace.types(path).named("List"))

    body = statistics.median(edit("size", number) for number in range(21))
    signature = statistics.median(edit(f"size{number}", 0) for number in range(21))
    rescan = statistics.median(seconds(workspace.refresh) for _ in range(5))
    lines = sum(workspace.read(each).count("\n") for each in files)
    times = " | ".join(f"{each * 1000:.1f} ms" for each in (first, body, signature, rescan))
    return f"{len(files):,} | {lines:,} | {load:.2f} s | {grown} MB | {times}"


def copy_tenth(folder: Path, to: Path) -> Path:
    for path in sorted(folder.rglob("*.java"))[::10]:
        (copy := to / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return to


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=cache_path("corpus", "sources", "libspring-java"))
    folder = parser.parse_args().folder
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder; name one, or run `limner corpus` first")
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        os.environ["LIMNER_CACHE"] = f"{scratch}/cache"
        print(
            "JDK signatures:", ", ".join(f"{start} {pool.submit(measure_jdk).result()}" for start in ("cold", "warm"))
        )
        print("| Project | Files | Lines | Load | Memory | First lookup | Body edit | Signature edit | Rescan |")
        for name, each in {"a tenth": copy_tenth(folder, Path(scratch, "tenth")), "whole": folder}.items():
            for start in ("cold", "warm"):
                print(f"| {name}, {start} | {pool.submit(measure, each).result()} |", flush=True)


if __name__ == "__main__":
    main()
