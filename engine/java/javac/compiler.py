"""javac's verdict on candidate edits."""

from __future__ import annotations

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk
from limner.engine.java.javac.focus import focused_text
from limner.engine.java.javac.process import HelperLostError, HelperProcess, OutOfTimeError
from limner.engine.java.javac.releases import newest_feature
from limner.engine.java.lombok import member_edits, with_members
from limner.engine.java.lombok.config import Configs
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, apply_edits

_OLDEST_RELEASE = 8
_COMMENT = r"//[^\r\n]*+|/\*.*?\*/"
_TRIVIA = re.compile(rf"(?:\s++|{_COMMENT})*+", re.DOTALL)
_FALLS_OFF_THE_END = ("missing.ret.stmt", "completes.normally")


class CompileOptions(NamedTuple):
    source_roots: Sequence[Path] = ()
    classpath: Sequence[Path] = ()
    release: int | None = None
    encoding: str | None = None
    stub_roots: Sequence[tuple[Path, Path]] = ()  # a source root, and the folder of its copies with Lombok's members
    strays: Sequence[tuple[str, Path]] = ()  # top-level classes that are not where their names say, with their files
    jdk: Jdk | None = None  # where the module needs another than the usual one
    is_preview: bool = False
    platform: Path | None = None  # a jar on the classpath that stands in for the JDK's classes, as Android's does


class Verdict(NamedTuple):
    ok: bool
    errors: tuple[str, ...] = ()


class _Fault(NamedTuple):
    code: str
    position: int
    start: int
    end: int
    message: str

    def identity(self, position: int) -> tuple[str, int, str]:
        # An unknown method's message quotes its arguments, and the edit may be inside one.
        return self.code, position, "" if "cant.resolve" in self.code else self.message


class _JavacFailedError(Exception):
    pass


class Compiler:
    """Thread-safe. The helper starts on first use, ends when idle, and is replaced when it dies or hangs."""

    def __init__(self, jdk: Jdk, buffers: Callable[[], Mapping[Path, str]] = dict, spares: Sequence[Jdk] = ()) -> None:
        """`buffers` gives the editor's text of open files, which may differ from what is on disk.

        A file whose syntax is too new for `jdk` is checked by the oldest of the `spares` that knows it.
        """
        self._jdk = jdk
        self._spares = sorted((spare for spare in spares if spare.version > jdk.version), key=attrgetter("version"))
        self._buffers = buffers
        self._helper: HelperProcess | None = None
        self._baseline: tuple[str, list[_Fault]] | None = None
        self._starting = threading.Lock()
        self._turn = threading.Lock()

    @property
    def pid(self) -> int | None:
        """The helper's process id while it lives."""
        return self._helper.pid if self._helper else None

    def warm(self, file: JavaFile, options: CompileOptions) -> None:
        """Starts the helper, and has it load the classes that the file uses, without waiting for either."""
        if not self._turn.acquire(blocking=False):
            return
        try:
            jdk, options = self._suited_to(file, options)
            helper, self._baseline = self._running(jdk), None
            text, key = focused_text(_with_lombok_members(file, [])[0], [])
            helper.send(self._opening(jdk, file.path, key, options))
            helper.send(["compile", text])
        finally:
            self._turn.release()

    def obstacle(self, file: JavaFile, options: CompileOptions) -> str | None:
        """Why javac may reject whatever is put into this file."""
        jdk, options = self._suited_to(file, options)
        release, feature = options.release or jdk.version, newest_feature(file)
        if not feature or (feature.previewed if options.is_preview else feature.release) <= release:
            return None
        cause = f"the project is built for Java {release}" if release < jdk.version else f"the JDK is {jdk.version}"
        return f"This file has {feature.name}, which needs Java {feature.release}, but {cause}."

    def check(
        self, file: JavaFile, candidates: Sequence[Sequence[Edit]], options: CompileOptions, budget: Budget
    ) -> list[Verdict]:
        """One verdict for each candidate, checked in order. Those that the deadline leaves unchecked do not pass.

        A candidate passes if it adds no error to the file, leaves none in its edits, and leaves no missing return
        when it ends a body. Code that depends on a type that javac cannot find does not pass.
        """
        verdicts: list[Verdict] = []
        reason = "not checked: time ran out"
        if candidates and self._wait_for_turn(budget):
            try:
                self._check_with_retry(file, candidates, options, budget, verdicts)
            except OutOfTimeError:
                pass
            except _JavacFailedError as error:
                reason = f"not checked: javac failed on this file ({error})"
            finally:
                self._turn.release()
        return verdicts + [Verdict(False, (reason,))] * (len(candidates) - len(verdicts))

    def close(self) -> None:
        with self._starting:
            helper, self._helper = self._helper, None
        if helper:
            helper.stop()

    def _wait_for_turn(self, budget: Budget) -> bool:
        while not budget.spent():
            if self._turn.acquire(timeout=0.02):
                return True
        return False

    def _suited_to(self, file: JavaFile, options: CompileOptions) -> tuple[Jdk, CompileOptions]:
        """A release that equals the JDK's may be only a guess at the build's. An older one stands."""
        jdk = options.jdk or self._jdk
        if self._spares and not options.is_preview and (options.release or jdk.version) >= jdk.version:
            needed = feature.release if (feature := newest_feature(file)) else 0
            if needed > jdk.version and (fit := [spare for spare in self._spares if spare.version >= needed]):
                return fit[0], options._replace(release=None)
        return jdk, options

    def _running(self, jdk: Jdk) -> HelperProcess:
        with self._starting:
            if self._helper and self._helper.jdk != jdk:
                self._helper.stop()
            if not (self._helper and self._helper.alive):
                self._helper = HelperProcess(jdk)
            return self._helper

    def _check_with_retry(
        self,
        file: JavaFile,
        candidates: Sequence[Sequence[Edit]],
        options: CompileOptions,
        budget: Budget,
        verdicts: list[Verdict],
    ) -> None:
        jdk, options = self._suited_to(file, options)
        file, candidates = _with_lombok_members(file, candidates)
        text, key = focused_text(file, [edit for edits in candidates for edit in edits])
        for last_try in (False, True):
            helper = self._running(jdk)
            try:
                baseline, self._baseline = self._baseline, None
                is_kept = _answer(helper.ask(self._opening(jdk, file.path, key, options), budget)) == ["kept"]
                before = (
                    baseline[1] if is_kept and baseline and baseline[0] == text else _compile(helper, text, [], budget)
                )
                self._baseline = text, before
                for edits in candidates[len(verdicts) :]:
                    verdicts.append(_judge(helper, text, before, edits, budget))
                return
            except HelperLostError as error:
                if last_try:
                    raise LimnerError(f"The compiler in {jdk.home} stopped twice in a row: {error}") from error

    def _opening(self, jdk: Jdk, path: Path | None, key: str, options: CompileOptions) -> list[str]:
        path = (path or jdk.home / "Main.java").absolute()
        flags = []
        if options.release and options.release < jdk.version:
            flags += ["--source" if options.platform else "--release", str(max(options.release, _OLDEST_RELEASE))]
        elif options.is_preview:
            flags += ["--source", str(jdk.version), "--enable-preview"]
        if (options.release or jdk.version) > _OLDEST_RELEASE and (modules := _required_modules(path, options)):
            flags += ["--limit-modules", ",".join(modules)]
        lists = _joined(flags), _joined(options.source_roots), _joined(options.classpath)
        pairs = (_joined(chain.from_iterable(each)) for each in (options.stub_roots, options.strays))
        platform, configs = str(options.platform or ""), Configs()
        buffers = [
            field
            for other, text in self._buffers().items()
            if other != path
            for field in (str(other), _with_members(text, tuple(configs.at(str(other.parent)).items())))
        ]
        return ["open", key, str(path), options.encoding or "UTF-8", *lists, *pairs, platform, *buffers]


def _joined(items: Iterable[str | Path]) -> str:
    return "\0".join(str(item.absolute()) if isinstance(item, Path) else item for item in items)


@lru_cache(maxsize=64)
def _with_members(text: str, config: tuple[tuple[str, str], ...]) -> str:
    """Cached, as every check sends every open buffer."""
    return with_members(JavaFile(text), dict(config)).text


def _with_lombok_members(
    file: JavaFile, candidates: Sequence[Sequence[Edit]]
) -> tuple[JavaFile, Sequence[Sequence[Edit]]]:
    """Lombok's processor never runs, so what it would write is inserted, and the edits move to match."""
    members = member_edits(file)
    if not members:
        return file, candidates

    def moved(edit: Edit) -> Edit:
        start, end = (at + sum(len(new.text) for new in members if new.start < at) for at in (edit.start, edit.end))
        return Edit(start, end, edit.text)

    return JavaFile(apply_edits(file.text, members), file.path), [list(map(moved, edits)) for edits in candidates]


def _required_modules(path: Path, options: CompileOptions) -> list[str]:
    """The JDK modules that the file's module requires. Empty if it has none, or a library may bring in more."""
    root = next((root for root in options.source_roots if path.is_relative_to(root)), None)
    try:
        declaration = (root / "module-info.java").read_text(errors="replace") if root else ""
    except OSError:
        return []
    declaration = re.sub(_COMMENT, " ", declaration, flags=re.DOTALL)
    required = re.findall(r"\brequires\s+(?:(?:static|transitive)\s+)*([\w.]+)", declaration)
    is_all_jdk = declaration and all(name.startswith(("java.", "jdk.")) for name in required)
    return ["java.base", *required] if is_all_jdk else []


def _answer(reply: list[str]) -> list[str]:
    if reply[0] != "ok":
        raise _JavacFailedError(reply[1])
    return reply[1:]


def _compile(helper: HelperProcess, text: str, ranges: list[tuple[int, int]], budget: Budget) -> list[_Fault]:
    fields = iter(_answer(helper.ask(["compile", text, *(str(at) for span in ranges for at in span)], budget)))
    return [
        _Fault(code, int(position), int(start), int(end), message)
        for code, position, start, end, message in zip(*[fields] * len(_Fault._fields))
    ]


def _judge(helper: HelperProcess, text: str, before: list[_Fault], edits: Sequence[Edit], budget: Budget) -> Verdict:
    edits = sorted(edits, key=lambda edit: (edit.start, edit.end))
    edited = apply_edits(text, edits)
    ranges, growth = [], 0
    for edit in edits:
        ranges.append((edit.start + growth, edit.start + growth + len(edit.text)))
        growth += len(edit.text) - (edit.end - edit.start)
    code = [(start, end) for start, end in ranges if _after_trivia(edited, start) < end]

    def original(position: int) -> int:
        return position - sum(len(e.text) - (e.end - e.start) for e, (_, end) in zip(edits, ranges) if end <= position)

    try:
        after = _compile(helper, edited, code, budget)
    except _JavacFailedError as error:
        return Verdict(False, (f"not checked: javac failed ({error})",))
    known = Counter(fault.identity(fault.position) for fault in before)
    errors = []
    for fault in after:
        identity = fault.identity(original(fault.position))
        known[identity] -= 1
        is_inside = any(start <= fault.position < end for start, end in ranges)
        if is_inside or known[identity] < 0 or any(_is_missing_result(fault, edited, span) for span in code):
            errors.append(fault)
    # What could not be checked is usually a consequence of what javac did report.
    reported = [fault for fault in errors if not fault.code.startswith("limner.")] or errors
    return Verdict(not errors, tuple(dict.fromkeys(fault.message for fault in reported)))


def _is_missing_result(fault: _Fault, text: str, edited: tuple[int, int]) -> bool:
    """Whether the edit ends a method, lambda or switch rule, and the fault says that this gives no value."""
    closer = _after_trivia(text, edited[1])
    if not text.startswith("}", closer):
        return False
    if fault.code.endswith(_FALLS_OFF_THE_END):
        return fault.position == closer
    return fault.start <= edited[0] and closer < fault.end and "lambda" in fault.message


def _after_trivia(text: str, offset: int) -> int:
    match = _TRIVIA.match(text, offset)
    return match.end() if match else offset
