"""The state of a running server: settings, buffers, and an engine that is kept in step with both."""

from __future__ import annotations

import gc
import logging
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from limner.engine import limits
from limner.engine.budget import Budget, CancelledError
from limner.engine.errors import LimnerError
from limner.engine.java.abridging import Excerpted
from limner.engine.settings import Features, Settings, read_settings
from limner.server import memory, version
from limner.server.documents import Document
from limner.server.editor import Editor
from limner.server.lanes import Lane, Work

if TYPE_CHECKING:
    from limner.engine.facade import Engine

STATUS_NOTIFICATION = "limner/status"
_log = logging.getLogger(__name__)
_SETTLE_SECONDS = 0.3
_RESCAN_SECONDS = 5.0
_TIDY_SECONDS = 1.0
_ALL_OFF = Features(*[False] * len(Features.__struct_fields__))


class Session:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.folders: list[Path] = []
        self.settings = Settings()
        self.documents: dict[str, Document] = {}
        self.is_paused = False
        self.editor_watches_files = False
        self._version = version()
        self._engine: Future[Engine] = Future()
        self._built_for: object = None
        self._has_dropped_engine = False
        self._loading = Budget()
        self._activity: str | None = None
        self._told: set[str] = set()
        self._published: dict[str, Any] = {}
        self._changed_on_disk: set[Path] = set()
        self._next_rescan = 0.0
        self._lock = threading.RLock()
        self._index = Lane("index")

    @property
    def switches(self) -> Features:
        return _ALL_OFF if self.is_paused else self.settings.features

    def engine(self, budget: Budget) -> Engine:
        """For workers. It is made after `initialize` has been answered, and again when the settings need it."""
        while True:
            budget.spent()
            try:
                return self._engine.result(0.02)
            except TimeoutError:
                continue

    def configure(self, given: object) -> None:
        self.settings, problems = read_settings(given, next(iter(self.folders), None))
        for problem in problems:
            self.warn_once(str(problem))

    def warn_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self.editor.warn(message)

    def quietly(self, work: Work) -> Work:
        """For what editors ask all the time: a fault is told once, and not as an error at every keystroke."""

        def guarded(budget: Budget) -> Any:
            try:
                return work(budget)
            except CancelledError:
                raise
            except LimnerError as error:
                self.warn_once(str(error))
            except Exception as error:
                _log.exception("A request failed")
                self.warn_once(f"A request failed with {type(error).__name__}. The server's log has the details.")
            return None

        return guarded

    def start(self) -> None:
        """Loads what the settings and folders ask for. The engine is kept unless they need another."""
        needs = [*self.folders], msgspec.structs.replace(self.settings, inline_deadline_ms=0, features=_ALL_OFF)
        if needs != self._built_for:
            self.close()
            self._has_dropped_engine = self._built_for is not None
            self._built_for, self._engine, self._loading = needs, Future(), Budget()
            arguments = self._engine, [*self.folders], self.settings
            self._index.submit(lambda _: self._build(*arguments))
        engine, budget = self._engine, self._loading
        self._index.submit(lambda _: self._load(engine.result(), budget))

    def close(self) -> None:
        self._loading.cancelled.set()
        self._engine.add_done_callback(lambda built: None if built.exception() else built.result().close())

    def put(self, document: Document, near: Document) -> None:
        """`near` is what requests at the last change will work on."""
        if document.is_too_large:
            name = document.path.name if document.path else document.uri
            self.warn_once(f"{name} is over {limits.MAX_FILE_BYTES // limits.MEGABYTE} MB, so it is skipped.")
        with self._lock:
            self.documents[document.uri] = document
            excerpt = None if near is document else Excerpted(near.lineage, near.file)
            self._tell_workspace(document.path, document.text, excerpt)

    def is_latest(self, document: Document) -> bool:
        """Whether it is the open buffer, or an excerpt of that."""
        latest = self.documents.get(document.uri)
        return latest is not None and latest.source is document.whole

    def remove(self, uri: str) -> None:
        with self._lock:
            if document := self.documents.pop(uri, None):
                self._tell_workspace(document.path, None)

    def files_changed(self, paths: Iterable[Path]) -> None:
        """Gathered for a moment, since a branch switch comes as many notices."""
        with self._lock:
            self._changed_on_disk.update(paths)
        self._index.submit(self._refresh, key="refresh", delay=_SETTLE_SECONDS)

    def user_is_active(self) -> None:
        """What the editor does not watch is looked at now and then, but never while nobody works."""
        if not self.is_paused and time.monotonic() > self._next_rescan:
            self._next_rescan = float("inf")
            self._index.submit(self._rescan, delay=_SETTLE_SECONDS)
        self._index.submit(lambda _: memory.release_unused(), key="tidy", delay=_TIDY_SECONDS, background=True)

    def status(self) -> dict[str, Any]:
        built = self._engine
        status: dict[str, Any] = {"ready": False, "problem": None, "problems": [], "jdk": None, "features": {}}
        if built.done() and (error := built.exception()):
            status.update(problem=f"Cannot start: {error}", problems=[f"Cannot start: {error}"])
        elif built.done():
            from limner.engine.facade import features_in_use

            status = built.result().status(features_in_use(self.settings))
        status.setdefault("writer", None)
        status.setdefault("model", {"name": self.settings.model, "installed": None})
        state = "fault" if status["problem"] else "ready" if status["ready"] else "loading"
        activity = None if status["ready"] else self._activity
        return {
            **status,
            "state": "paused" if self.is_paused else state,
            "activity": activity,
            "version": self._version,
        }

    def publish_status(self) -> None:
        if self.editor.capability("experimental.limnerStatus") and (status := self.status()) != self._published:
            self._published = status
            self.editor.connection.notify(STATUS_NOTIFICATION, status)

    def _tell_workspace(self, path: Path | None, text: str | None, excerpt: Excerpted | None = None) -> None:
        if path and self._engine.done() and not self._engine.exception():
            self._engine.result().workspace.update(path, text, excerpt)

    def _build(self, built: Future[Engine], folders: list[Path], settings: Settings) -> None:
        try:
            from limner.engine.facade import Engine

            engine = Engine(folders, settings)
        except Exception as error:
            _log.exception("Cannot start")
            built.set_exception(error)
            self.publish_status()
            return
        with self._lock:
            for document in self.documents.values():
                if document.path:
                    engine.workspace.update(document.path, document.text)
            built.set_result(engine)

    def _load(self, engine: Engine, budget: Budget) -> None:
        from limner.engine.facade import features_in_use

        def report(message: str, share: float | None) -> None:
            show(message, share)
            if message != self._activity:
                self._activity = message
                self.publish_status()

        self._next_rescan = float("inf")
        with self.editor.progress() as show:
            engine.load(budget, report, features_in_use(self.settings))
        # The indexes are many objects that live on. Left in its care, the collector would pause requests to walk them.
        if self._has_dropped_engine:
            self._has_dropped_engine = False
            gc.unfreeze()
            gc.collect()
        gc.freeze()
        memory.release_unused()
        self._next_rescan = time.monotonic() + _RESCAN_SECONDS
        status = self.status()
        for problem in status["problems"]:
            _log.info("%s", problem)
        if status["problem"] and not self.editor.capability("experimental.limnerStatus"):
            self.warn_once(status["problem"])
        self.publish_status()

    def _refresh(self, budget: Budget) -> None:
        engine = self.engine(budget)
        with self._lock:
            paths, self._changed_on_disk = self._changed_on_disk, set()
        engine.workspace.refresh(paths)
        self.publish_status()

    def _rescan(self, budget: Budget) -> None:
        start = time.monotonic()
        try:
            workspace = self.engine(budget).workspace
            (workspace.refresh_unwatched if self.editor_watches_files else workspace.refresh)()
            self.publish_status()
        finally:
            # At most a twentieth of the time goes on looking, however large the project.
            self._next_rescan = time.monotonic() + max(_RESCAN_SECONDS, 20 * (time.monotonic() - start))
