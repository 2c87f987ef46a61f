"""Compile what was offered for a task, and run the task's check on it.

The code runs in a temporary folder, with your rights. On Linux it has no network; elsewhere no host name resolves.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.hints.tasks import Task, jar_paths
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk
from limner.engine.storage import cache_path, write_atomically

_WITHOUT_NETWORK = ["unshare", "--map-root-user", "--net"]
_TOO_SLOW = "fails: never ends"


def judge(attempts: Sequence[tuple[Task, str]], jdk: Jdk) -> list[str]:
    """For each source of a task: `passes`, `fails: why` or `broken: why`. One JVM serves until an attempt spoils it."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        models = {model: scratch / str(number) for number, model in enumerate({task.model for task, _ in attempts})}
        checks = {task.checker() + task.signature: number for number, (task, _) in enumerate(attempts)}
        folders = []
        for number, (task, source) in enumerate(attempts):
            folders.append(folder := models[task.model] / str(checks[task.checker() + task.signature]) / str(number))
            folder.mkdir(parents=True)
            (models[task.model] / "Model.java").write_text(task.model, "utf-8")
            (folder.parent / "Check.java").write_text(task.checker(), "utf-8")
            (folder / "Task.java").write_text(source, "utf-8")
        (home := scratch / "home").mkdir()
        (scratch / "hosts").touch()
        properties = {"user.home": home, "java.io.tmpdir": home, "jdk.net.hosts.file": scratch / "hosts"}
        command = [*_isolation(), str(jdk.java), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m"]
        command += [f"-D{key}={value}" for key, value in properties.items()]
        if jars := jar_paths(dict.fromkeys(name for task, _ in attempts for name in task.jars)):
            command += ["-cp", os.pathsep.join(map(str, jars))]
        command.append(str(Path(__file__).resolve().with_name("Harness.java")))
        while waiting := [folder for folder in folders if not (folder / "verdict").exists()]:
            done = subprocess.run([*command, *waiting], cwd=home, stdin=subprocess.DEVNULL, capture_output=True)
            if not (waiting[0] / "verdict").exists():
                raise LimnerError(f"The harness did not start: {done.stderr.decode(errors='replace')}")
        return [(folder / "verdict").read_text("utf-8") for folder in folders]


def judge_once(attempts: Sequence[tuple[Task, str]], jdk: Jdk) -> list[str]:
    """Running code is slow, so verdicts are kept in the cache; but not a time-out, which a busy machine can cause."""
    path = cache_path("benchmarks", "hint-verdicts-v2.json")

    def kept() -> dict[str, str]:
        return json.loads(path.read_bytes()) if path.exists() else {}

    texts = (f"{jdk.version}{task.model}{task.check}{source}" for task, source in attempts)
    keys, known = [hashlib.sha256(text.encode()).hexdigest()[:20] for text in texts], kept()
    if new := {key: attempt for key, attempt in zip(keys, attempts) if key not in known}:
        known |= zip(new, judge(list(new.values()), jdk))
        write_atomically(path, json.dumps(kept() | {k: v for k, v in known.items() if v != _TOO_SLOW}).encode())
    return [known[key] for key in keys]


def _isolation() -> list[str]:
    works = shutil.which("unshare") and not subprocess.run([*_WITHOUT_NETWORK, "true"], capture_output=True).returncode
    return _WITHOUT_NETWORK if works else []
