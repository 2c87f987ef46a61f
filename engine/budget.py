"""How long a piece of work may run, and whether anyone still wants it."""

from __future__ import annotations

import math
import threading
import time


class CancelledError(Exception):
    """Nobody wants the answer any more."""


class Budget:
    """A deadline and a cancel flag. Past the deadline, work returns its best so far; once cancelled, it raises."""

    def __init__(self, seconds: float = math.inf, cancelled: threading.Event | None = None) -> None:
        self._deadline = time.monotonic() + seconds
        self.cancelled = cancelled or threading.Event()

    @property
    def remaining(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def spent(self) -> bool:
        """Whether the deadline has passed. Raises `CancelledError` once cancelled, so one poll serves both."""
        if self.cancelled.is_set():
            raise CancelledError
        return time.monotonic() >= self._deadline

    def within(self, seconds: float) -> Budget:
        """A share of this budget, with the same cancel flag."""
        return Budget(min(seconds, self.remaining), self.cancelled)
