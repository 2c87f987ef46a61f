"""Ghost text, menu items, and the imports that follow an accepted suggestion."""

from __future__ import annotations

import hashlib
import re
from concurrent.futures import Future, wait
from typing import Any

import attrs
from lsprotocol import types

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.gaps import Filling
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, apply_edits
from limner.server.documents import Document, Excerpt
from limner.server.gaps import Gaps
from limner.server.lanes import Lane
from limner.server.session import Session

ADD_IMPORTS = "limner.addImports"
_PAUSE_SECONDS = 0.15
_PREFILL_SECONDS = 10.0
_MOST_SUGGESTIONS, _ALTERNATIVES_SECONDS = 3, 0.1
_POLL_SECONDS = 0.02
# The search gets this much of the deadline, so that its last step of the model still ends in time.
_SEARCH_SHARE = 0.85


@attrs.define
class PendingImports:
    """Valid for as long as the text before `guarded` is what it was."""

    uri: str
    edits: list[tuple[int, int, str]]
    guarded: int
    digest: str


class Completions:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._model = Lane("inline")
        self._menu = Lane("menu")
        self._gaps = Gaps(session)
        self._latest_uri = ""

    def inline(self, document: Document, params: types.InlineCompletionParams) -> Future[Any] | None:
        if not (self._session.switches.inline_completion and document.is_writable):
            return None
        invoked = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
        offset, selected = document.offset(params.position), _selected(document, params)
        gap, filling = (not selected and self._gaps.at(document, offset)) or (None, None)
        deadline = self._session.settings.inline_deadline_ms / 1000
        seconds, latest = (
            (limits.INVOKED_COMPLETION_SECONDS, 2 * limits.INVOKED_COMPLETION_SECONDS)
            if invoked
            else (_SEARCH_SHARE * deadline, deadline)
        )
        # No editor asks again by itself, and one who has written a comment is waiting for its code.
        patience = limits.GAP_SECONDS if gap and filling and (invoked or gap.is_under_comment) else 0.0

        @self._session.quietly
        def work(budget: Budget) -> list[types.InlineCompletionItem]:
            waiting = budget.within(patience)
            while filling and not filling.done() and not waiting.spent():
                wait([filling], _POLL_SECONDS)
            found = _filled(document, offset, filling) or self._guess(
                document, offset, selected, budget.within(seconds), invoked
            )
            found = _filled(document, offset, filling) or found
            others = self._alternatives(document, offset, budget) if found and invoked and not selected else []
            return list({item.insert_text: item for item in [found, *others] if item}.values())[:_MOST_SUGGESTIONS]

        self._latest_uri = document.uri
        answer = self._model.submit(work, seconds + patience, key="inline", give_up=(latest + patience, None))
        self.pause_at(document, offset)
        return answer

    def _guess(
        self, document: Document, offset: int, selected: Edit | None, budget: Budget, invoked: bool
    ) -> types.InlineCompletionItem | None:
        """An editor shows only what goes on from the menu's selected item, so that counts as typed."""
        completer = self._session.engine(budget).completer
        if selected is None:
            found = completer.inline(document.file, offset, budget, invoked)
            return found and _inline_item(document, found.edit, found.imports)
        file, end = JavaFile(apply_edits(document.text, [selected]), document.path), selected.start + len(selected.text)
        if not (found := completer.inline(file, end, budget, invoked)):
            return None
        edit = Edit(selected.start, selected.end + found.edit.end - end, selected.text + found.edit.text)
        return _inline_item(document, edit, found.imports)

    def _alternatives(self, document: Document, offset: int, budget: Budget) -> list[types.InlineCompletionItem]:
        completer = self._session.engine(budget).completer
        found = completer.alternatives(document.file, offset, budget.within(_ALTERNATIVES_SECONDS))
        return [_inline_item(document, each.edit, each.imports) for each in found]

    def menu(self, document: Document, params: types.CompletionParams) -> Future[Any] | None:
        switches = self._session.switches
        if not ((switches.list_completion or switches.javadoc) and document.is_writable):
            return None
        offset = document.offset(params.position)

        @self._session.quietly
        def work(budget: Budget) -> types.CompletionList:
            engine, file = self._session.engine(budget), document.file
            if _is_in_doc_comment(document, offset):
                words = engine.commenter.next_words(file, offset, budget) if switches.javadoc else []
                found: list[tuple[Edit, list[Edit]]] = [(edit, []) for edit in words]
            else:
                items = engine.completer.items(file, offset) if switches.list_completion else []
                found = [(item.edit, item.imports) for item in items]
            return types.CompletionList(True, [_menu_item(document, rank, *item) for rank, item in enumerate(found)])

        # Neovim shows no menu until every server has answered.
        nothing_yet = limits.MENU_GIVE_UP_SECONDS, types.CompletionList(True, [])
        return self._menu.submit(work, limits.MENU_SECONDS, key="menu", give_up=nothing_yet)

    def pause_at(self, document: Document, offset: int) -> None:
        """If the user now stops typing, the model reads ahead."""

        @self._session.quietly
        def work(budget: Budget) -> None:
            if self._session.is_latest(document):
                self._session.engine(budget).completer.prefill(document.file, offset, budget)

        if self._session.switches.inline_completion and document.is_writable:
            self._model.submit(work, _PREFILL_SECONDS, key="prefill", delay=_PAUSE_SECONDS, background=True)
            self._gaps.pause_at(document, offset)

    def forget(self, uri: str) -> None:
        """What is being worked out for this document is for an old text."""
        if uri == self._latest_uri:
            self._model.drop()

    def add_imports(self, pending: PendingImports) -> None:
        document = self._session.documents.get(pending.uri)
        if document and _digest(document.text[: pending.guarded]) == pending.digest:
            # Without a version, since the user is already typing on.
            edit = types.WorkspaceEdit(changes={document.uri: document.text_edits(Edit(*it) for it in pending.edits)})
            params = types.ApplyWorkspaceEditParams(edit, label="Add imports")
            self._session.editor.connection.send_request(types.WORKSPACE_APPLY_EDIT, params)


def _is_in_doc_comment(document: Document, offset: int) -> bool:
    """The text settles most cases, which spares a parse."""
    text, line_start = document.text, document.source.line_start(offset)
    may_be = text.rfind("/**", 0, offset) > text.rfind("*/", 0, offset) or "///" in text[line_start:offset]
    return may_be and document.file.node_at(offset - 1).type.endswith("comment")


def _selected(document: Document, params: types.InlineCompletionParams) -> Edit | None:
    item = params.context.selected_completion_info
    return Edit(document.offset(item.range.start), document.offset(item.range.end), item.text) if item else None


def _filled(document: Document, offset: int, work: Future[Filling | None] | None) -> types.InlineCompletionItem | None:
    filling = work.result() if work and work.done() else None
    rest = filling.rest(document.source, offset) if filling else ""
    return _inline_item(document, Edit(offset, offset, rest), filling.beside) if filling and rest else None


def _inline_item(document: Document, edit: Edit, imports: list[Edit]) -> types.InlineCompletionItem:
    command = None
    if imports:
        # Inline items cannot carry further edits. The imports lie before the cursor, so accepting does not move them.
        edits = [(start, end, text) for start, end, text in imports]
        # An excerpt's offsets are the whole document's only as far as its first method.
        guarded = max(end for _, end, _ in edits) if isinstance(document, Excerpt) else edit.start
        pending = PendingImports(document.uri, edits, guarded, _digest(document.text[:guarded]))
        command = types.Command("Add imports", ADD_IMPORTS, arguments=[attrs.asdict(pending)])
    return types.InlineCompletionItem(edit.text, range=document.range(edit.start, edit.end), command=command)


def _menu_item(document: Document, rank: int, edit: Edit, imports: list[Edit]) -> types.CompletionItem:
    # Editors show, and filter by, the whole word at the cursor.
    typed = re.split(r"[^\w$]", document.text[document.source.line_start(edit.start) : edit.start])[-1]
    edit = Edit(edit.start - len(typed), edit.end, typed + edit.text)
    return types.CompletionItem(
        label=edit.text.strip(),
        kind=types.CompletionItemKind.Text,
        detail="Limner",
        sort_text=f"{rank:04}",
        filter_text=edit.text,
        insert_text_format=types.InsertTextFormat.PlainText,
        text_edit=document.text_edit(edit),
        additional_text_edits=document.text_edits(imports) or None,
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]
