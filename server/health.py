"""What `limner doctor` and `limner setup` find out. Each check uses the real part."""

from __future__ import annotations

import importlib
import platform
import tempfile
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.facade import Engine
from limner.engine.java.javac.compiler import CompileOptions
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit
from limner.engine.storage import cache_path
from limner.engine.workspace import Workspace
from limner.server import version
from limner.server.terminal import console


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


class Finding(NamedTuple):
    subject: str
    level: Level
    detail: str

    def failed(self, detail: str) -> Finding:
        return Finding(self.subject, Level.FAULT, detail)


def examine(engine: Engine) -> list[Finding]:
    """The engine has loaded every feature."""
    features = engine.status()["features"]
    return [
        Finding("Limner", Level.OK, f"{version()} on Python {platform.python_version()}"),
        check_jdk(engine),
        *check_compiler(engine),
        check_language_model(engine),
        check_encoder(engine),
        *check_writer(engine),
        *(
            Finding(subject, Level.FAULT if problem else Level.OK, problem or "the models load")
            for subject, problem in [
                ("Hints", features["generate"]["problem"]),
                ("Javadoc", features["comment"]["problem"]),
            ]
        ),
        _check_cache(),
        *_check_project(engine),
    ]


def check_installation() -> list[Finding]:
    """The faults that leave nothing else worth examining."""
    try:
        importlib.import_module("limner.engine.decoding.graph")
    except LimnerError as error:
        return [Finding("Installation", Level.FAULT, str(error))]
    return []


def check_jdk(engine: Engine) -> Finding:
    if not engine.jdk:
        return Finding("JDK", Level.FAULT, engine.fault("jdk") or "")
    return Finding("JDK", Level.OK, f"{engine.jdk.version} at {engine.jdk.home}")


def check_compiler(engine: Engine) -> Iterator[Finding]:
    if not engine.jdk:
        return
    works = Finding("Compiler", Level.OK, "accepts good code and rejects bad")
    file = JavaFile("class Check { int run() { } }")
    at = file.text.index("}")
    try:
        candidates = [[Edit(at, at, "return 1;")], [Edit(at, at, 'return "";')]]
        good, bad = engine.compiler.check(file, candidates, CompileOptions(), Budget(limits.COMPILER_HUNG_SECONDS))
    except LimnerError as error:
        yield works.failed(str(error))
    else:
        reason = "; ".join(good.errors) or "it accepted a type error"
        yield works if good.ok and not bad.ok else works.failed(f"{reason}. Try another JDK, with the jdk setting.")


def check_language_model(engine: Engine) -> Finding:
    status = engine.status(["complete"])
    problem, name = status["features"]["complete"]["problem"], engine.settings.model
    if problem:
        return Finding("Language model", Level.FAULT if status["model"]["installed"] else Level.WARNING, problem)
    return Finding("Language model", Level.OK, name or "none, as the model setting is empty")


def check_encoder(engine: Engine) -> Finding:
    from limner.engine.english import encoder  # which needs ONNX Runtime

    if encoder.is_encoder_installed():
        return Finding("Hint encoder", Level.OK, encoder.MODEL)
    level = Level.WARNING if engine.settings.model else Level.OK
    return Finding("Hint encoder", level, "not downloaded, so hints understand fewer wordings: run `limner setup`")


def check_writer(engine: Engine) -> Iterator[Finding]:
    """Nothing without a writer. Its model is asked for a word, and is sent no code."""
    if not engine.settings.writer.model or not engine.jdk:
        return
    name, url = engine.settings.writer.model, engine.status(())["writer"]["url"]
    works = Finding("Writer", Level.OK, f"{name} answers at {url}" if url else f"{name} loads. Name it in writer.model")
    try:
        engine.writer.greet(Budget(limits.WRITER_SECONDS))
    except LimnerError as error:
        yield works.failed(str(error))
    else:
        yield works


def _check_cache() -> Finding:
    folder = cache_path()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(bytes(limits.MEGABYTE))
    except OSError as error:
        advice = "Every start will be slow. Free some space, or set LIMNER_CACHE to another folder."
        return Finding("Cache", Level.WARNING, f"Cannot write to {folder} ({error.strerror}). {advice}")
    return Finding("Cache", Level.OK, str(folder))


def _check_project(engine: Engine) -> Iterator[Finding]:
    workspace = engine.workspace
    if fault := engine.fault("workspace"):
        yield Finding("Project", Level.FAULT, fault)
    files = workspace.files()
    for folder in workspace.folders:
        inside = [path for path in files if path.is_relative_to(folder)]
        yield Finding("Project", Level.OK, f"{folder}: {_summary(workspace, inside)}")
    problems = (*workspace.problems(), *workspace.unknown_imports())
    yield from (Finding("Project", Level.WARNING, problem) for problem in problems)


def _summary(workspace: Workspace, files: list[Path]) -> str:
    modules = [workspace.module_of(path) for path in {path.parent: path for path in files}.values()]
    modules = modules or [workspace.module_of(None)]
    jars = len({jar for module in modules for jar in module.classpath})
    facts = [f"{len(files)} Java file{'s' * (len(files) != 1)}", f"{jars} {'library' if jars == 1 else 'libraries'}"]
    if releases := sorted({module.release for module in modules if module.release}):
        facts.append(f"Java {' and '.join(map(str, releases))}")
    spares = {module.jdk for module in modules if module.jdk and module.jdk != workspace.jdk}
    return ", ".join([*facts, *sorted(f"checked with the JDK {jdk.version} at {jdk.home}" for jdk in spares)])


def print_findings(findings: Sequence[Finding]) -> int:
    """Gives the exit status: 1 if there is a fault."""
    styles = {Level.OK: "green", Level.WARNING: "yellow", Level.FAULT: "bold red"}
    for subject, level, detail in findings:
        console().print(Text.assemble((f"{level:8}", styles[level]), (f"{subject:16}", "bold"), detail))
    return int(any(finding.level == Level.FAULT for finding in findings))
