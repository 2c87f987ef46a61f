"""The helper process that keeps javac warm: building it, talking to it, and telling when it is stuck."""

from __future__ import annotations

import contextlib
import hashlib
import io
import logging
import os
import struct
import subprocess
import sys
import threading
import time
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from importlib.resources import files
from pathlib import Path
from queue import SimpleQueue
from typing import IO

import psutil

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk
from limner.engine.java.classes.scratch import scratch_folder
from limner.engine.storage import cache_path, write_atomically

_log = logging.getLogger(__name__)

_SOURCES = Path(str(files("limner.engine.java.javac")), "helper")
_EXPORTS = [
    f"--add-exports=jdk.compiler/com.sun.tools.javac.{package}=ALL-UNNAMED"
    for package in ("api", "code", "comp", "main", "model", "tree", "util")
]
# Quick to start and silent when idle. The JVM's own messages go to stderr, since stdout carries the replies.
_JVM = [
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:+ErrorFileToStderr",
    "-XX:-CreateCoredumpOnCrash",
    "-Xlog:disable",
    "-Xshare:auto",
]
# These can load agents, or override the heap's size.
_JVM_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH")
_INT = struct.Struct(">i")
_POLL_SECONDS = 0.02


class HelperLostError(Exception):
    """The helper died, or was killed for hanging."""


class OutOfTimeError(Exception):
    """The budget ended first. The helper goes on, so what it loads meanwhile serves the next request."""


class HelperProcess:
    """Answers messages in order. The pipes are served by a thread of their own, so that no caller blocks on them."""

    def __init__(self, jdk: Jdk) -> None:
        self.jdk = jdk
        self._process: subprocess.Popen[bytes] | None = None
        self._outbox: SimpleQueue[tuple[Sequence[str], Future[list[str]]] | None] = SimpleQueue()
        self._last_words: deque[str] = deque(maxlen=3)
        self._busy_since: float | None = None
        self._cpu_seconds, self._cpu_changed = 0.0, 0.0
        self._state = threading.Lock()
        self.alive = True
        threading.Thread(target=self._exchange, name="javac", daemon=True).start()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and self.alive else None

    def send(self, message: Sequence[str]) -> Future[list[str]]:
        reply: Future[list[str]] = Future()
        with self._state:
            if self.alive:
                self._outbox.put((message, reply))
            else:
                reply.set_exception(HelperLostError("it has stopped"))
        return reply

    def ask(self, message: Sequence[str], budget: Budget) -> list[str]:
        if budget.spent():
            raise OutOfTimeError
        reply = self.send(message)
        while True:
            with contextlib.suppress(TimeoutError):
                return reply.result(_POLL_SECONDS)
            if self._is_stalled():
                self._stop_as_hung()
            elif budget.spent():
                raise OutOfTimeError

    def stop(self) -> None:
        with self._state:
            self.alive = False
            self._outbox.put(None)
        if self._process:
            self._process.kill()
            self._process.wait()

    def _stop_as_hung(self) -> None:
        self._last_words.append("it hung")
        self.stop()

    def _is_stalled(self) -> bool:
        """On one message for a while, without computing."""
        since, now = self._busy_since, time.monotonic()
        if since is None or not self._process:
            return False
        try:
            used = sum(psutil.Process(self._process.pid).cpu_times()[:2])
        except psutil.Error:
            return False
        if used != self._cpu_seconds:
            self._cpu_seconds, self._cpu_changed = used, now
        return now - max(since, self._cpu_changed) > limits.COMPILER_STALLED_SECONDS

    @contextlib.contextmanager
    def _timed(self) -> Iterator[None]:
        """A timer, since a javac that loops would hold a core long after its caller has stopped waiting."""
        timer = threading.Timer(limits.COMPILER_HUNG_SECONDS, self._stop_as_hung)
        timer.daemon = True
        timer.start()
        self._busy_since = time.monotonic()
        try:
            yield
        finally:
            self._busy_since = None
            timer.cancel()

    def _exchange(self) -> None:
        fault: Exception | None = None
        reply = None
        with contextlib.ExitStack() as resources:
            try:
                process = resources.enter_context(self._start(_helper_jar(self.jdk, resources)))
                assert process.stdin and process.stdout
                while self.alive and (item := self._outbox.get()):
                    message, reply = item
                    with self._timed():
                        process.stdin.write(_encoded(message))
                        process.stdin.flush()
                        answer = _read_message(process.stdout)
                    reply.set_result(answer)
            except LimnerError as error:
                fault = error
            except (OSError, EOFError) as error:
                _log.info("The compiler helper ended: %s", error)
            self.stop()
            fault = fault or HelperLostError("; ".join(self._last_words) or "it ended without a word")
            waiting = [reply] if reply and not reply.done() else []
            while not self._outbox.empty():
                waiting += [item[1]] if (item := self._outbox.get()) else []
            for reply in waiting:
                reply.set_exception(fault)
            # Closing a pipe to a dead process fails if it holds unsent bytes.
            with contextlib.suppress(OSError):
                resources.close()

    def _start(self, jar: Path) -> subprocess.Popen[bytes]:
        memory = [f"-Xmx{limits.COMPILER_HEAP_MEGABYTES}m", "-Xms32m", "-Xmn16m", "-XX:ReservedCodeCacheSize=32m"]
        memory += ["-XX:MinHeapFreeRatio=20", "-XX:MaxHeapFreeRatio=50"]
        program = [f"-Dlimner.maxFileBytes={limits.MAX_FILE_BYTES}", "-cp", str(jar), "Main"]
        self._process = process = _java(self.jdk, *memory, *_EXPORTS, *program, str(limits.COMPILER_IDLE_SECONDS))
        threading.Thread(target=self._watch, args=(process,), name="javac log", daemon=True).start()
        return process

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stderr
        with contextlib.suppress(OSError, ValueError):
            for line in process.stderr:
                text = line.decode(errors="replace").rstrip()
                _log.debug("javac: %s", text)
                if not text.startswith("\t"):
                    self._last_words.append(text)
        self.stop()


def _java(jdk: Jdk, *arguments: str) -> subprocess.Popen[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _JVM_VARIABLES}
    if sys.platform == "linux" and sys.getfilesystemencoding() == "utf-8":
        # In the C locale, or in one that is not installed, a JVM cannot open a path with an accent.
        environment["LC_ALL"] = "C.UTF-8"
    try:
        return subprocess.Popen(
            [jdk.java, *_JVM, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=jdk.home,  # Windows cannot move a folder that a process is in.
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise LimnerError(f"Cannot run {jdk.java}: {error.strerror}. Point the jdk setting at a JDK.") from error


def _helper_jar(jdk: Jdk, resources: contextlib.ExitStack) -> Path:
    """Compiled by the JDK that will run it. A damaged copy is rebuilt, and an unusable cache bypassed."""
    sources = sorted(_SOURCES.glob("*.java"))
    digest = hashlib.sha256(b"".join([os.fsencode(jdk.home), *map(Path.read_bytes, sources)])).hexdigest()[:16]
    jar = cache_path("compiler", f"helper-{jdk.version}-{digest}.jar").absolute()
    with contextlib.suppress(OSError, EOFError, zipfile.BadZipFile, zlib.error), zipfile.ZipFile(jar) as archive:
        if archive.testzip() is None and "Main.class" in archive.namelist():
            return jar
    content = _compiled(jdk, sources)
    try:
        write_atomically(jar, content)
    except OSError:
        jar = resources.enter_context(scratch_folder(1)) / jar.name
        jar.write_bytes(content)
    return jar


def _compiled(jdk: Jdk, sources: list[Path]) -> bytes:
    with scratch_folder(1) as folder:
        classes = str(folder)
        javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-proc:none", "-cp", classes, "-d", classes]
        process = _java(jdk, *javac, *_EXPORTS, *map(str, sources))
        said = b"".join(process.communicate()).decode(errors="replace")
        if process.returncode:
            _log.error("%s", said)
            reason = next(iter(said.splitlines()), "no reason given")
            raise LimnerError(f"The JDK at {jdk.home} cannot compile ({reason}). Point the jdk setting at a full JDK.")
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for path in sorted(folder.iterdir()):
                archive.writestr(path.name, path.read_bytes())
    return content.getvalue()


def _encoded(message: Sequence[str]) -> bytes:
    fields = [field.encode("utf-16-be", "surrogatepass") for field in message]
    return _INT.pack(len(fields)) + b"".join(_INT.pack(len(field)) + field for field in fields)


def _read_message(stream: IO[bytes]) -> list[str]:
    def exactly(count: int) -> bytes:
        data = stream.read(count) if 0 <= count <= 4 * limits.MAX_FILE_BYTES else b""
        if len(data) != count:
            raise EOFError("its reply was cut short")
        return data

    def number() -> int:
        return int(_INT.unpack(exactly(_INT.size))[0])

    return [exactly(number()).decode("utf-16-be", "replace") for _ in range(number())]
