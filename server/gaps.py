"""Works out the code for the gap at the cursor while the user pauses, so that ghost text can show it."""

from __future__ import annotations

from concurrent.futures import Future

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.gaps import Filling, Gap, for_body, for_comment, gap_ahead, gap_at
from limner.server.documents import Document
from limner.server.lanes import Lane
from limner.server.session import Session

_TYPING_SECONDS = 0.4


class Gaps:
    """For the reading thread only."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lane = Lane("gaps")
        self._latest: tuple[str, Gap, Future[Filling | None]] | None = None

    def pause_at(self, document: Document, offset: int) -> None:
        if gap := gap_ahead(document.source, offset):
            self._work_on(document, gap, _TYPING_SECONDS)
        elif not self.at(document, offset) and self._latest and not self._latest[2].done():
            self._latest = None
            self._lane.drop()

    def at(self, document: Document, offset: int) -> tuple[Gap, Future[Filling | None]] | None:
        """One who has begun to type the line gets only what is ready."""
        source = document.source
        if not (gap := gap_at(source, offset)):
            return None
        if source.text[source.line_start(offset) : offset].strip():
            known = self._known(document, gap)
            return (gap, known) if known and known.done() else None
        return (gap, found) if (found := self._work_on(document, gap, 0)) else None

    def _known(self, document: Document, gap: Gap) -> Future[Filling | None] | None:
        return self._latest[2] if self._latest and self._latest[:2] == (document.uri, gap) else None

    def _work_on(self, document: Document, gap: Gap, delay: float) -> Future[Filling | None] | None:
        switches = self._session.switches
        if not (switches.generate if gap.is_under_comment else switches.implement):
            return None

        @self._session.quietly
        def work(budget: Budget) -> Filling | None:
            engine = self._session.engine(budget)
            if not engine.jdk:
                return None
            engine.load_early("generate", budget.within(0.5 * budget.remaining))
            if gap.is_under_comment:
                return for_comment(engine.generator, gap, document.path, budget)
            return for_body(engine.implementer, gap, document.path, budget)

        if not (found := self._known(document, gap)):
            found = self._lane.submit(work, limits.ACTION_SECONDS, key="gap", delay=delay)
            self._latest = document.uri, gap, found
        return found
