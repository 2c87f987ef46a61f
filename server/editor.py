"""The editor, as the server sees it: what it can do, and how to tell it things."""

from __future__ import annotations

import logging
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from lsprotocol import types

from limner.engine.budget import Budget
from limner.engine.java.text import Edit
from limner.server.connection import Connection
from limner.server.documents import Document

_log = logging.getLogger(__name__)
_QUIET_SECONDS = 0.3
_REPORT_EVERY_SECONDS = 0.2


class Editor:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.capabilities: Any = {}
        self._cancellable: dict[int | str, Budget] = {}

    def capability(self, path: str) -> Any:
        """The value at a dotted path of the client's capabilities, or None."""
        value = self.capabilities
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def warn(self, message: str) -> None:
        _log.warning("%s", message)
        params = types.ShowMessageParams(types.MessageType.Warning, f"Limner: {message}")
        self.connection.notify(types.WINDOW_SHOW_MESSAGE, params)

    def workspace_edit(self, document: Document, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        """With the document's version where possible, so that the editor refuses it once the text has changed."""
        changes = document.text_edits(edits)
        if not self.capability("workspace.workspaceEdit.documentChanges"):
            return types.WorkspaceEdit(changes={document.uri: changes})
        identifier = types.OptionalVersionedTextDocumentIdentifier(uri=document.uri, version=document.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, changes)])

    @contextmanager
    def progress(self, cancels: Budget | None = None) -> Iterator[Callable[[str, float | None], None]]:
        """Gives `report(message, share)`. Work that ends at once shows nothing. The user may cancel `cancels`."""
        token = str(uuid.uuid4())
        if not self.capability("window.workDoneProgress"):
            yield lambda message, share: None
            return
        created = self.connection.send_request(
            types.WINDOW_WORK_DONE_PROGRESS_CREATE, types.WorkDoneProgressCreateParams(token)
        )
        due, begun = time.monotonic() + _QUIET_SECONDS, False

        def send(value: object) -> None:
            self.connection.notify(types.PROGRESS, types.ProgressParams(token, value))

        def report(message: str, share: float | None) -> None:
            nonlocal due, begun
            if time.monotonic() < due or not created.done() or created.exception():
                return
            percentage = None if share is None else round(100 * min(max(share, 0), 1))
            if begun:
                send(types.WorkDoneProgressReport(message=message, percentage=percentage))
            else:
                send(
                    types.WorkDoneProgressBegin(
                        "Limner", cancellable=bool(cancels), message=message, percentage=percentage or 0
                    )
                )
            due, begun = time.monotonic() + _REPORT_EVERY_SECONDS, True

        if cancels:
            self._cancellable[token] = cancels
        try:
            yield report
        finally:
            self._cancellable.pop(token, None)
            created.cancel()
            if begun:
                send(types.WorkDoneProgressEnd())

    def cancel_progress(self, params: types.WorkDoneProgressCancelParams) -> None:
        if budget := self._cancellable.get(params.token):
            budget.cancelled.set()
