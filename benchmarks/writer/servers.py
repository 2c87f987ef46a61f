"""The real llama-server and ollama, each on a free port of the loopback, with a SmolLM2 checkpoint's weights."""

from __future__ import annotations

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import urllib3

from benchmarks.completion.gguf_file import write_gguf
from limner.engine.errors import LimnerError
from limner.engine.storage import cache_path

_STARTING_SECONDS = 300


def gguf_of(checkpoint: Path, name: str) -> Path:
    weights = cache_path("benchmarks", f"{name}-chat-Q8_0.gguf")
    if not weights.exists():
        weights.parent.mkdir(parents=True, exist_ok=True)
        write_gguf(checkpoint, partial := weights.with_suffix(".partial"))
        partial.rename(weights)
    return weights


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def llama_server(program: str, weights: Path, threads: int, *more: str) -> Iterator[str]:
    """Gives its URL."""
    port = free_port()
    options = f"-t {threads} -tb {threads} -c 2048 -np 1 --host 127.0.0.1 --port {port} --offline".split()
    with _running([program, "-m", str(weights), *options, *more], {}, f"http://127.0.0.1:{port}", "/health") as url:
        yield url


@contextmanager
def ollama(program: str, weights: Path, name: str, threads: int = 1) -> Iterator[str]:
    """Gives its URL. It has a home of its own, with this one model."""
    with tempfile.TemporaryDirectory() as home:
        host = f"127.0.0.1:{free_port()}"
        own = {"HOME": home, "OLLAMA_MODELS": home, "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
        with _running([program, "serve"], own, f"http://{host}", "/api/version") as url:
            (recipe := Path(home, "Modelfile")).write_text(f"FROM {weights}\nPARAMETER num_thread {threads}\n")
            subprocess.run(
                [program, "create", name, "-f", recipe], env=os.environ | own, check=True, capture_output=True
            )
            yield url


@contextmanager
def _running(command: Sequence[str], environment: dict[str, str], url: str, health: str) -> Iterator[str]:
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, env=os.environ | environment, stdout=silent, stderr=silent) as server:
        try:
            deadline = time.monotonic() + _STARTING_SECONDS
            while not _is_healthy(url + health):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise LimnerError(f"{command[0]} did not start.")
                time.sleep(0.1)
            yield url
        finally:
            server.terminate()


def _is_healthy(url: str) -> bool:
    with suppress(urllib3.exceptions.HTTPError):
        return urllib3.request("GET", url, retries=False).status == 200
    return False
