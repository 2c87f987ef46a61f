"""The writer's model, which opens on first use, serves one request at a time, and closes when idle."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.decoding.hub import Progress
from limner.engine.errors import LimnerError
from limner.engine.lm.protocol import TextModel
from limner.engine.lm.server.address import address_of
from limner.engine.settings import WriterSettings

_POLL_SECONDS = 0.02


class WriterSlot:
    def __init__(self, settings: WriterSettings, threads: int, small: str = "") -> None:
        """`small` names completion's model, which may draft for a writer in this process."""
        self.settings, self._threads, self._small = settings, threads, small
        self.model: TextModel | None = None
        self._in_use = threading.Lock()
        self._idle: threading.Timer | None = None
        self._is_closed = False

    @contextmanager
    def borrow(self, budget: Budget, progress: Progress) -> Iterator[TextModel]:
        """Raises `LimnerError` for a model that cannot be had. The next call tries again."""
        while not self._in_use.acquire(timeout=_POLL_SECONDS):
            if budget.spent():
                raise LimnerError("The writer is busy. Ask again.")
        try:
            self.model = self.model or self._open(progress)
            yield self.model
        finally:
            self._unload_after(0 if self._is_closed else limits.WRITER_IDLE_SECONDS)
            self._in_use.release()

    def close(self) -> None:
        self._is_closed = True
        self._unload_after(0)

    def _unload_after(self, seconds: float) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = timer = threading.Timer(seconds, self._unload)
        timer.daemon = True
        timer.start()

    def _unload(self) -> None:
        with self._in_use:
            if self.model and threading.current_thread() is self._idle:
                self.model.close()
                self.model = None

    def _open(self, progress: Progress) -> TextModel:
        """Each kind of model has imports that the other does not need."""
        if self.settings.url:
            from limner.engine.lm.server.model import ServedModel

            return ServedModel(self.settings.model, address_of(self.settings))
        from limner.engine.lm.writing import LocalModel

        return LocalModel.open(self.settings.model, self._threads, progress, small=self._small)
