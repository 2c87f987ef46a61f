"""The writer's actions. Each is listed at once, and its code is written when it is chosen."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

import attrs
from lsprotocol import types

from limner.engine import limits
from limner.engine.budget import Budget, CancelledError
from limner.engine.errors import LimnerError
from limner.engine.java.syntax import JavaFile
from limner.server.documents import Document
from limner.server.lanes import Lane
from limner.server.session import Session

if TYPE_CHECKING:
    from limner.engine.decoding.hub import Progress
    from limner.engine.generate.generator import Suggestion
    from limner.engine.generate.hint.comment import HintComment
    from limner.engine.writer.testing import AddedTest
    from limner.engine.writer.writer import Outcome, Writer

    Suggest = Callable[[JavaFile, HintComment], list[Suggestion]]

SHOW_FILE = "limner.showFile"
_Made = TypeVar("_Made")
_TITLES = {
    "generate": "Write with {}",
    "implement": "Implement with {}",
    "test": "Write a test for this method with {}",
}
_OPTION = " A larger model may manage it: see the setting writer.model."
_CHANGED = "The text has changed. Ask for the action again."
_TYPING_SECONDS = 0.4
_LOADING_SECONDS = 30.0
_REPORT_SECONDS = 0.4


@attrs.define
class _Ticket:
    writer: str
    uri: str
    version: int
    offset: int


class Writing:
    """Without a writer, this starts no thread and imports nothing."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._made_lane: Lane | None = None
        self._running: tuple[str, Budget] | None = None
        self._read_for: object = None
        self._has_told_of_option = False

    @property
    def name(self) -> str:
        """The model's, for titles. Empty if there is no writer, or its address is refused."""
        settings = self._session.settings.writer
        if settings.url:
            from limner.engine.lm.server.address import describe

            if problem := describe(settings)["problem"]:
                self._session.warn_once(problem)
                return ""
        return settings.model.replace("\\", "/").rstrip("/").rpartition("/")[2]

    def with_option(self, reason: str) -> str:
        """For a hint that got nothing. The first such reason tells of the writer."""
        is_due = not (self._has_told_of_option or self._session.settings.writer.model)
        self._has_told_of_option = True
        return reason + _OPTION * is_due

    def actions(self, document: Document, kind: str, offset: int) -> list[types.CodeAction]:
        """One, or none."""
        resolvable = self._session.editor.capability("textDocument.codeAction.resolveSupport.properties") or ()
        if "edit" not in resolvable or not (name := self.name):
            return []
        ticket = attrs.asdict(_Ticket(name, document.uri, document.version, document.whole_offset(offset)))
        return [types.CodeAction(_TITLES[kind.rpartition(".")[2]].format(name), kind=kind, data=ticket)]

    def test_actions(self, document: Document, kind: str, offset: int) -> list[types.CodeAction]:
        from limner.engine.writer.testing import method_to_test

        return self.actions(document, kind, offset) if method_to_test(document.file, offset) else []

    def owns(self, action: types.CodeAction) -> bool:
        return isinstance(action.data, dict) and "writer" in action.data

    def resolve(self, action: types.CodeAction) -> Future[Any] | types.CodeAction:
        """Without an edit, and with a message, where there is no code."""
        from limner.engine.generate.hint.comment import hint_at

        editor = self._session.editor
        ticket = editor.connection.structure(action.data, _Ticket)
        document = self._session.documents.get(ticket.uri)
        if not document or document.version != ticket.version:
            editor.warn(_CHANGED)
            return action
        document, offset = document.at(ticket.offset)

        def write(writer: Writer, budget: Budget, progress: Progress) -> types.CodeAction:
            if str(action.kind).endswith(".test"):
                test = writer.test_for(document.file, offset, budget, progress)
                showing = types.Command("Show the test", command=SHOW_FILE, arguments=[test.path.as_uri()])
                return attrs.evolve(action, edit=self._adding(test), command=showing)
            if str(action.kind).endswith(".implement"):
                outcome = writer.for_stub(document.file, offset, budget, progress)
            elif comment := hint_at(document.file, offset, invoked=True):
                outcome = writer.for_hint(document.file, comment, budget, progress)
            else:
                raise LimnerError("There is no hint here.")
            return attrs.evolve(action, edit=editor.workspace_edit(document, _needed(outcome).edits))

        return self._submit(document, write, action)

    def candidates(self, document: Document, records: Callable[[Suggest], list[_Made]]) -> Future[list[_Made]]:
        """For a hint that `records` puts into a copy of the document."""

        def write(writer: Writer, budget: Budget, progress: Progress) -> list[_Made]:
            return records(lambda file, comment: [_needed(writer.for_hint(file, comment, budget, progress))])

        return self._submit(document, write, [])

    def show_file(self, uri: str) -> None:
        """An edit to another file may not bring that file into view."""
        if self._session.editor.capability("window.showDocument.support") and uri.startswith("file:"):
            params = types.ShowDocumentParams(uri, take_focus=True)
            self._session.editor.connection.send_request(types.WINDOW_SHOW_DOCUMENT, params)

    def typed_at(self, document: Document, cursor: int) -> None:
        """While a hint is typed, the model reads what surrounds it. Further keystrokes there do not disturb that."""
        if not (self._session.settings.writer.model and self._session.switches.generate):
            return
        start, end = document.source.line_start(cursor), document.source.line_end(cursor)
        is_hint = bool(document.text[start:end].partition("///")[2].strip())
        around = (document.uri, hash(document.text[:start]), hash(document.text[end:])) if is_hint else None
        if around == self._read_for:
            return
        self.stop_reading()
        self._read_for = around

        def work(budget: Budget) -> None:
            from limner.engine.generate.hint.comment import hint_at

            engine = self._session.engine(budget)
            if engine.jdk and (comment := hint_at(document.file, cursor, invoked=False)):
                engine.writer.read_ahead(document.file, comment, budget)

        if around and self.name:
            self._lane.submit(work, limits.WRITER_SECONDS, key="read", delay=_TYPING_SECONDS, background=True)

    def stop_reading(self) -> None:
        """The processor is wanted for a list of actions. What has been read stays."""
        self._read_for = None
        if self._made_lane:
            self._made_lane.drop(lambda key: key == "read")

    def forget(self, uri: str | None = None) -> None:
        """Stops the writing in a document, or in any."""
        if (running := self._running) and uri in (None, running[0]):
            running[1].cancelled.set()

    def _adding(self, test: AddedTest) -> types.WorkspaceEdit:
        editor, workspace = self._session.editor, self._session.engine(Budget()).workspace
        documents = self._session.documents.copy().values()
        if opened := next((it for it in documents if it.path and workspace.key(it.path) == test.path), None):
            if opened.text != test.text:
                raise LimnerError(_CHANGED)
            return editor.workspace_edit(opened, test.edits)
        closed = Document(test.path.as_uri(), 0, (test.text or ""), test.path)
        if test.text is not None:
            return types.WorkspaceEdit(changes={closed.uri: closed.text_edits(test.edits)})
        if "create" not in (editor.capability("workspace.workspaceEdit.resourceOperations") or ()):
            raise LimnerError(f"This editor lets no server create a file. Create {test.path}, and ask again.")
        identifier = types.OptionalVersionedTextDocumentIdentifier(uri=closed.uri)
        filling = types.TextDocumentEdit(identifier, closed.text_edits(test.edits))
        return types.WorkspaceEdit(document_changes=[types.CreateFile(closed.uri), filling])

    @property
    def _lane(self) -> Lane:
        self._made_lane = self._made_lane or Lane("writer")
        return self._made_lane

    @contextlib.contextmanager
    def _progress(self, budget: Budget) -> Iterator[Progress]:
        """A thread repeats the last report, since none shows at first, and a model can be silent for long."""
        latest: list[tuple[str, float | None]] = [("Starting", None)]
        name, ended = self.name, threading.Event()

        def repeat() -> None:
            while not ended.wait(_REPORT_SECONDS):
                doing, share = latest[0]
                show(f"{name}: {doing}", share)

        def report(doing: str, share: float | None) -> None:
            latest[0] = doing, share

        with self._session.editor.progress(cancels=budget) as show:
            (thread := threading.Thread(target=repeat, name="writer's progress", daemon=True)).start()
            try:
                yield report
            finally:
                ended.set()
                thread.join()

    def _submit(
        self, document: Document, write: Callable[[Writer, Budget, Progress], _Made], nothing: _Made
    ) -> Future[_Made]:
        """The newest request wins. An editor is always answered with `nothing` rather than null or an error."""
        editor, budget = self._session.editor, Budget(limits.WRITER_SECONDS)
        self.forget()
        self._running, self._read_for = (document.uri, budget), None

        def work(_: Budget) -> _Made:
            with contextlib.suppress(CancelledError), self._progress(budget) as report:
                try:
                    engine = self._session.engine(budget)
                    engine.load_early("generate", budget.within(_LOADING_SECONDS))
                    made = write(engine.writer, budget, report)
                    if self._session.is_latest(document):
                        return made
                except LimnerError as error:
                    editor.warn(str(error))
                    return nothing
            if document.uri in self._session.documents and not self._session.is_latest(document):
                editor.warn(_CHANGED)
            return nothing

        answer = self._lane.submit(work)
        answer.add_done_callback(lambda _: budget.cancelled.set())
        return answer


def _needed(outcome: Outcome) -> Suggestion:
    if not outcome.suggestion:
        raise LimnerError(outcome.reason)
    return outcome.suggestion
