"""Worker threads. Each kind of request has a lane of its own, so that none waits behind a slower kind."""

from __future__ import annotations

import contextlib
import logging
import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, field
from typing import Any

from limner.engine.budget import Budget, CancelledError

Work = Callable[[Budget], Any]
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Job:
    work: Work
    budget: Budget
    key: Hashable
    start: float
    is_background: bool
    idle_delay: float
    # Never marked as running, so that it can be cancelled, and so answered, at any time.
    answer: Future[Any] = field(default_factory=Future)

    def settle(self, result: Any = None, error: Exception | None = None) -> None:
        with contextlib.suppress(InvalidStateError):
            self.answer.set_exception(error) if error else self.answer.set_result(result)


class Lane:
    """Runs one job at a time, and sleeps when it has none. A job that is answered early finds its budget cancelled."""

    def __init__(self, name: str) -> None:
        self._jobs: list[_Job] = []
        self._idle_since = 0.0
        self._changed = threading.Condition()
        threading.Thread(target=self._run, name=name, daemon=True).start()

    def submit(
        self,
        work: Work,
        seconds: float = math.inf,
        *,
        key: Hashable = None,
        delay: float = 0.0,
        give_up: tuple[float, Any] | None = None,
        background: bool = False,
    ) -> Future[Any]:
        """The budget of `seconds` starts now. The newest job wins: older ones with the same `key` answer None.

        `give_up` is a time and the answer to give then, should the work overrun. Background work yields to any other,
        starts only once the lane has been idle for its `delay`, and has its faults logged, as nobody waits for it.
        """
        job = _Job(
            work, Budget(seconds + delay), key, time.monotonic() + delay, background, delay if background else 0.0
        )
        with self._changed:
            replaced = [
                other
                for other in self._jobs
                if (key is not None and other.key == key) or (other.is_background and not background)
            ]
            self._jobs.append(job)
            self._changed.notify()
        job.answer.add_done_callback(lambda _: self._finish(job))
        for other in replaced:
            other.settle()
        if give_up:
            timer = threading.Timer(give_up[0], job.settle, [give_up[1]])
            timer.daemon = True
            timer.start()
            job.answer.add_done_callback(lambda _: timer.cancel())
        return job.answer

    def drop(self, wanted: Callable[[Any], bool] = lambda key: True) -> None:
        """Answers None for the jobs whose key is `wanted`."""
        with self._changed:
            jobs = [job for job in self._jobs if wanted(job.key)]
        for job in jobs:
            job.settle()

    def _finish(self, job: _Job) -> None:
        job.budget.cancelled.set()
        with self._changed:
            self._jobs.remove(job)

    def _next(self) -> _Job:
        with self._changed:
            while True:
                waiting = [job for job in self._jobs if not job.answer.done()]
                job = min(waiting, key=lambda job: (job.is_background, job.start), default=None)
                timeout = max(job.start, self._idle_since + job.idle_delay) - time.monotonic() if job else None
                if job and timeout is not None and timeout <= 0:
                    return job
                self._changed.wait(timeout)

    def _run(self) -> None:
        while True:
            self._do(self._next())
            self._idle_since = time.monotonic()

    def _do(self, job: _Job) -> None:
        try:
            job.settle(job.work(job.budget))
        except CancelledError:
            job.settle()
        except Exception as error:
            if job.is_background:
                _log.exception("Background work failed")
            job.settle(error=error)
