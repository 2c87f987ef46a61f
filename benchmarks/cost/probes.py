"""Places to work at in a real project, and what a process uses."""

from __future__ import annotations

import random
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from limner.engine.storage import cache_path
from tests.support.lsp import Buffer, Client

HINTS = ["get the current time in milliseconds", "generate a random uuid", "call:availableProcessors"]
_STATEMENT = re.compile(r"^([ \t]+)(\w+\.)\w+\(.*\);$", re.MULTILINE)
_METHOD = re.compile(r"^[ \t]+(?:private|static|protected)[\w <>\[\],]* (\w+)\(.*\{$", re.MULTILINE)


class Place(NamedTuple):
    """A file in which the call `statement` is still to be typed, at `offset`."""

    path: Path
    text: str
    offset: int
    statement: str

    def open(self, client: Client, typed: str = "") -> Buffer:
        buffer = Buffer(client, self.path.as_uri(), self.text, self.offset)
        buffer.type(typed)
        return buffer

    @property
    def receiver(self) -> str:
        return self.statement[: self.statement.index(".") + 1]

    @property
    def method_offset(self) -> int:
        """The name of a method before the statement, or else the statement."""
        return next((match.start(1) for match in _METHOD.finditer(self.text, 0, self.offset)), self.offset)


def places(project: Path, count: int) -> list[Place]:
    rng, found = random.Random(0), []
    paths = sorted(path for path in project.rglob("*.java") if "test" not in path.relative_to(project).parts)
    for path in rng.sample(paths, len(paths)):
        text = path.read_text(errors="replace")
        if len(found) < count and (statements := list(_STATEMENT.finditer(text))):
            match = rng.choice(statements)
            found.append(Place(path, text[: match.end(1)] + text[match.end() :], match.end(1), match[0].strip()))
    return found


@contextmanager
def own_cache() -> Iterator[dict[str, str]]:
    """The environment of a cache that holds what `limner setup` put into yours, but no project."""
    with tempfile.TemporaryDirectory() as cache:
        for pattern in ("language-models", "sentence-encoder-*", "classes", "methods", "compiler"):
            for folder in cache_path().glob(pattern):
                Path(cache, folder.name).symlink_to(folder)
        yield {"LIMNER_CACHE": cache}


def limner(root: Path, environment: dict[str, str]) -> Client:
    return Client(root, environment=environment, stderr=subprocess.DEVNULL)


def megabytes(process: psutil.Process) -> int:
    return process.memory_info().rss >> 20


def peak_megabytes(process: psutil.Process) -> int:
    """The kernel's own high-water mark, which no sampling would catch."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) >> 10


def memory(client: Client) -> dict[str, int]:
    server = psutil.Process(client.process.pid)
    figures = {"server_mb": megabytes(server), "server_peak_mb": peak_megabytes(server)}
    if helpers := server.children(recursive=True):
        figures |= {"helper_mb": sum(map(megabytes, helpers)), "helper_peak_mb": sum(map(peak_megabytes, helpers))}
    return figures


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(member.cpu_times()[:2]) for member in (process, *process.children(recursive=True)))


class Stopwatch:
    def __init__(self) -> None:
        self._start = time.perf_counter()

    def __call__(self) -> float:
        return time.perf_counter() - self._start


def report(name: str, **figures: float) -> None:
    print(name, *(f"{key}={round(value, 2):g}" for key, value in figures.items()), flush=True)
