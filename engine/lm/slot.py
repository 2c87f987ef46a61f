"""The language model, which may be missing or loading, and which serves one request at a time."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from limner.engine.budget import Budget
from limner.engine.decoding.hub import Progress
from limner.engine.errors import LimnerError
from limner.engine.lm.download import (
    built_folder,
    check_hub_name,
    install_model,
    is_installed,
    local_folder,
)
from limner.engine.lm.errors import DamagedError
from limner.engine.lm.onnx.model import OnnxModel
from limner.engine.lm.protocol import LanguageModel

_POLL_SECONDS = 0.01
_PREFILL_CHUNK = 16
_WITHOUT = "Completion uses the workspace and types alone."


class ModelSlot:
    """The engine has one, and hands it to each feature that uses the model. A feature calls `load`, then `borrow`."""

    def __init__(self, name: str, threads: int) -> None:
        self.name, self._threads = name, threads
        self.model: LanguageModel | None = None
        self.problem: str | None = None
        self._settled = threading.Event()
        self._opening = threading.Lock()
        self._in_use = threading.Lock()
        self._waiting: set[object] = set()

    @property
    def is_installed(self) -> bool:
        return bool(self.name) and is_installed(self.name)

    @property
    def state(self) -> str:
        if not self.name:
            return "off"
        return "ready" if self.model else "unavailable" if self._settled.is_set() else "loading"

    def load(self, progress: Progress) -> None:
        """Never raises, and never downloads. A model in a local folder is built on first use."""
        try:
            with self._opening:
                if self.name and self.model is None:
                    self.model, self.problem = self._open(progress), None
        except DamagedError as error:
            self.problem = f"{error} Run `limner setup` to mend it. {_WITHOUT}"
        except (LimnerError, OSError) as error:
            self.problem = f"{error} {_WITHOUT}"
        finally:
            self._settled.set()

    def wait(self, budget: Budget) -> None:
        while self.name and not self._settled.wait(_POLL_SECONDS) and not budget.spent():
            pass

    @contextmanager
    def borrow(self, budget: Budget) -> Iterator[LanguageModel | None]:
        """None if there is no model, or if it stays busy until the deadline."""
        ticket, held = object(), False
        self._waiting.add(ticket)
        try:
            while self.model and not held and not budget.spent():
                held = self._in_use.acquire(timeout=_POLL_SECONDS)
            self._waiting.discard(ticket)
            yield self.model if held else None
        finally:
            self._waiting.discard(ticket)
            if held:
                self._in_use.release()

    def prefill(self, tokens: list[int], budget: Budget) -> None:
        """Gives way as soon as a request wants the model."""
        with self.borrow(budget) as model:
            while model and not self._waiting and (known := model.known(tokens)) < len(tokens):
                if not model.prefill(tokens[: known + _PREFILL_CHUNK], budget):
                    return

    def _open(self, progress: Progress) -> LanguageModel:
        if local_folder(self.name):
            install_model(self.name, progress)
        elif not self.is_installed:
            check_hub_name(self.name)
            raise LimnerError(f"The language model {self.name} is not downloaded: run `limner setup`.")
        progress("Loading the language model", None)
        return OnnxModel(built_folder(self.name), self._threads)
