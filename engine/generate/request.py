"""What a source of candidates is given, and what it gives back."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from limner.engine.english.encoder import SentenceEncoder, is_encoder_installed
from limner.engine.errors import LimnerError
from limner.engine.generate.hint.parse import Hint
from limner.engine.snippet.place import Place
from limner.engine.workspace import Workspace

_Made = TypeVar("_Made")


class Candidate(NamedTuple):
    """`code` is as `SnippetChecker` takes it. `chance` is calibrated: of those with 0.8, four in five are right.

    `unexplained` has the hint's words, as typed, that the code does not account for.
    """

    code: str
    source: str
    chance: float
    unexplained: tuple[str, ...] = ()


def not_understood(source: str, words: Iterable[str]) -> Candidate:
    """For a source that has no code, to say which words stood in its way."""
    return Candidate("", source, 0.0, tuple(words))


class Resources:
    """What outlives a request, shared by all sources."""

    def __init__(self, workspace: Workspace, models: Path | None = None, threads: int = 1) -> None:
        self.workspace = workspace
        self.models = models
        self.threads = threads
        self.encoder: SentenceEncoder | None = None
        self.problems: list[str] = []
        self._made: dict[object, Any] = {}
        self._lock = threading.RLock()

    def shared(self, make: Callable[[Resources], _Made]) -> _Made:
        """What `make` gave when it was first asked for."""
        with self._lock:
            if make not in self._made:
                self._made[make] = make(self)
            return self._made[make]

    def model(self, open_model: Callable[[Path | None, int], _Made]) -> _Made | None:
        """Opened once, from the models folder. One that does not load is reported, and sources do without it."""
        with self._lock:
            if open_model not in self._made:
                self._made[open_model] = self._opened(lambda: open_model(self.models, self.threads))
            return self._made[open_model]

    def load_encoder(self) -> None:
        """Once `limner setup` has fetched it."""
        if is_encoder_installed():
            self.encoder = self._opened(lambda: SentenceEncoder(self.threads))

    def _opened(self, make: Callable[[], _Made]) -> _Made | None:
        try:
            return make()
        except LimnerError as error:
            self.problems.append(str(error))
            return None


class Request:
    """One hint at one place. `without` names the sources and models that are left out, to measure what each adds."""

    def __init__(self, place: Place, hint: Hint, resources: Resources, without: Iterable[str] = ()) -> None:
        self.place = place
        self.hint = hint
        self.resources = resources
        self.without = frozenset(without)
        self._derived: dict[object, Any] = {}

    def derived(self, make: Callable[[Request], _Made]) -> _Made:
        """What `make` gave when it was first asked for, so that sources share their work on the request."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]
