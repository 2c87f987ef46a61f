"""Code actions: code for a hint, a body for an empty method, Javadoc, and the writer's."""

from __future__ import annotations

import re
from collections.abc import Callable
from concurrent.futures import Future
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, apply_edits
from limner.server.documents import Document
from limner.server.lanes import Lane
from limner.server.session import Session
from limner.server.typed_hint import with_hint, without_hint
from limner.server.writing import Writing

if TYPE_CHECKING:
    from limner.engine.facade import Engine
    from limner.engine.generate.generator import Answer, Suggestion
    from limner.engine.generate.hint.comment import HintComment

GENERATE, IMPLEMENT, JAVADOC, TEST = ACTION_KINDS = tuple(
    f"refactor.rewrite.limner.{name}" for name in ("generate", "implement", "javadoc", "test")
)
_JAVADOC_TITLE = "Write Javadoc"
_SLASHES = re.compile("(?<!/)///")
# An editor asks for actions at every keystroke, and a hint that is still being typed is not worth a search.
_TYPING_SECONDS = 0.4


@attrs.define
class TypedHint:
    text_document: types.TextDocumentIdentifier
    position: types.Position
    hint: str
    writer: bool = False


@attrs.define
class _Place:
    uri: str
    version: int
    offset: int


class Actions:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.writing = Writing(session)
        self._searches = Lane("actions")
        self._quick = Lane("quick actions")
        self._remembered: tuple[object, Answer] | None = None
        self._warmed: object = None

    def offer(self, document: Document, params: types.CodeActionParams) -> Future[Any] | None:
        """Unasked, only a `///` hint is searched for, and Javadoc is written when it is chosen."""
        switches, only = self._session.switches, params.context.only
        has_writer = bool(self._session.settings.writer.model) and switches.implement
        kinds = {
            kind
            for kind, is_on in zip(ACTION_KINDS, (switches.generate, switches.implement, switches.javadoc, has_writer))
            if is_on and (not only or any(f"{kind}.".startswith(f"{asked}.".lstrip(".")) for asked in only))
        }
        invoked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
        offset = _offset_of_interest(document, params.range)
        line = document.text[document.source.line_start(offset) : document.source.line_end(offset)]
        if "///" not in line and not (invoked and "//" in line):
            kinds.discard(GENERATE)
        if not invoked:
            kinds -= {IMPLEMENT, TEST}
        else:
            self.writing.stop_reading()
        if not (kinds and document.is_writable):
            return None

        @self._session.quietly
        def code(budget: Budget) -> list[types.CodeAction]:
            engine = self._session.engine(budget)
            written: list[types.CodeAction] = []
            try:
                if GENERATE in kinds and (comment := _hint_at(document.file, offset, invoked)):
                    written = self.writing.actions(document, GENERATE, offset) if engine.jdk else []
                    found, reason = self._for_hint(engine, document, comment, budget)
                    # A plain comment is often no hint, and the user may have come for another server's actions.
                    is_meant = "///" in line or kinds == {GENERATE}
                    if invoked and is_meant and not (found or written):
                        self._session.editor.warn(self._why_not(engine, document.file, reason))
                    if found or is_meant:
                        return [self._action(document, GENERATE, each.title, each.edits) for each in found] + written
                if IMPLEMENT in kinds and engine.jdk and _is_in_stub(document.file, offset):
                    written = self.writing.actions(document, IMPLEMENT, offset)
                    found, sure = _implement(
                        engine, document.file, offset, budget, kinds == {IMPLEMENT} and not written
                    )
                    own = [self._action(document, IMPLEMENT, each.title, each.edits) for each in found]
                    return [*own[:sure], *written, *own[sure:]]
            except LimnerError as error:
                if invoked:
                    self._session.editor.warn(str(error))
            return written

        @self._session.quietly
        def javadoc(budget: Budget) -> list[types.CodeAction]:
            engine = self._session.engine(budget)
            return self._javadoc(engine, document, offset, budget, invoked) if JAVADOC in kinds else []

        def work(budget: Budget) -> list[types.CodeAction]:
            tests = self.writing.test_actions(document, TEST, offset) if TEST in kinds else []
            return [*(code(budget) or ()), *(javadoc(budget) or ()), *tests]

        lane = self._searches if invoked or GENERATE in kinds else self._quick
        delay = _TYPING_SECONDS if not invoked and GENERATE in kinds else 0.0
        if invoked:
            self._searches.drop(lambda key: key == (document.uri, "automatic"))
        else:
            self._drop((document.uri, "automatic"))
        key = document.uri, "invoked" if invoked else "automatic"
        give_up = 2 * limits.ACTION_SECONDS, None
        return lane.submit(work, limits.ACTION_SECONDS, key=key, delay=delay, give_up=give_up)

    def resolve(self, action: types.CodeAction) -> Future[Any] | types.CodeAction:
        if action.edit and self._is_outdated(action.edit):
            # Neovim skips its own check for version 0, and would answer an error by applying the edit that it has.
            self._session.editor.warn("The text has changed. Ask for the action again.")
            return attrs.evolve(action, edit=None)
        if not action.edit and self.writing.owns(action):
            return self.writing.resolve(action)
        if action.edit or action.kind != JAVADOC:
            return action
        place = self._session.editor.connection.structure(action.data, _Place)
        document = self._session.documents.get(place.uri)
        if not document or document.version != place.version:
            raise JsonRpcContentModified("The text has changed. Ask for the action again.")
        near, offset = document.at(place.offset)

        def work(budget: Budget) -> types.CodeAction:
            written = self._javadoc(self._session.engine(budget), near, offset, budget, invoked=True)
            return written[0] if written else action

        return self._quick.submit(work, limits.ACTION_SECONDS)

    def candidates(self, typed: TypedHint) -> Future[Any]:
        document = self._session.documents.get(typed.text_document.uri)
        if not document or document.is_too_large or not document.is_writable:
            raise LimnerError("Limner writes code only into an open Java file that can be edited.")
        if not typed.hint.strip().strip("/"):
            raise LimnerError("The hint is empty.")
        if not self._session.switches.generate:
            raise LimnerError("Generation is paused or switched off.")
        document = document.near(typed.position.line)

        def records(suggest: Callable[[JavaFile, HintComment], list[Suggestion]]) -> list[dict[str, Any]]:
            hint = with_hint(document.file, document.offset(typed.position), typed.hint)
            hinted = JavaFile(apply_edits(document.text, [hint]), document.path)
            offset = hint.start + hint.text.index("///")
            if not (comment := _hint_at(hinted, offset, True)):
                raise LimnerError("Put the cursor inside the body of a method, constructor, initialiser or lambda.")
            found = suggest(hinted, comment)
            edits = [without_hint(hinted.text, hint, each.edits) for each in found]
            return [
                {"title": each.title, "code": each.code, "edit": self._session.editor.workspace_edit(document, change)}
                for each, change in zip(found, edits)
            ]

        def work(budget: Budget) -> list[dict[str, Any]]:
            def suggest(hinted: JavaFile, comment: HintComment) -> list[Suggestion]:
                found, reason = _suggest(engine := self._session.engine(budget), hinted, comment, budget)
                if not (found or self.writing.name):
                    self._session.editor.warn(self._why_not(engine, hinted, reason))
                return found

            return records(suggest)

        if typed.writer:
            return self.writing.candidates(document, records)
        return self._searches.submit(work, limits.ACTION_SECONDS, key=(document.uri, "invoked"))

    def prepare_for(self, document: Document) -> None:
        """javac takes a second or two to start, so it starts as soon as a buffer holds a hint."""

        def work(budget: Budget) -> None:
            engine = self._session.engine(budget)
            if not engine.jdk or (engine.compiler.pid, document.uri) == self._warmed:
                return
            if any(_hint_at(document.file, found.start(), False) for found in _SLASHES.finditer(document.text)):
                engine.warm_compiler(document.file)
                self._warmed = engine.compiler.pid, document.uri

        if self._session.switches.generate and "///" in document.text and not document.is_too_large:
            self._searches.submit(work, key=(document.uri, "warm"), delay=_TYPING_SECONDS, background=True)

    def forget(self, uri: str) -> None:
        self._drop(*((uri, purpose) for purpose in ("invoked", "automatic", "warm")))
        self.writing.forget(uri)

    def _why_not(self, engine: Engine, file: JavaFile, reason: str) -> str:
        obstacle = engine.obstacle(file)
        return f"No code compiles here. {obstacle}" if obstacle else self.writing.with_option(reason)

    def _is_outdated(self, edit: types.WorkspaceEdit) -> bool:
        named = [change.text_document for change in edit.document_changes or () if hasattr(change, "text_document")]
        return any(getattr(self._session.documents.get(it.uri), "version", None) != it.version for it in named)

    def _drop(self, *keys: object) -> None:
        for lane in (self._searches, self._quick):
            lane.drop(lambda key: key in keys)

    def _for_hint(self, engine: Engine, document: Document, comment: HintComment, budget: Budget) -> Answer:
        """Moving along a hint's line, and then asking, costs one search."""
        place = document, comment, engine.workspace.types(document.path)
        if self._remembered and self._remembered[0] == place:
            return self._remembered[1]
        answer = _suggest(engine, document.file, comment, budget)
        if answer.suggestions and not budget.spent():
            self._remembered = place, answer
        return answer

    def _javadoc(
        self, engine: Engine, document: Document, offset: int, budget: Budget, invoked: bool
    ) -> list[types.CodeAction]:
        if invoked:
            edit = engine.commenter.insert(document.file, offset, budget)
            return [self._action(document, JAVADOC, _JAVADOC_TITLE, [edit])] if edit else []
        resolvable = self._session.editor.capability("textDocument.codeAction.resolveSupport.properties") or ()
        if "edit" in resolvable and engine.commenter.can_insert(document.file, offset, budget):
            place = attrs.asdict(_Place(document.uri, document.version, document.whole_offset(offset)))
            return [types.CodeAction(_JAVADOC_TITLE, kind=JAVADOC, data=place)]
        return []

    def _action(self, document: Document, kind: str, title: str, edits: list[Edit]) -> types.CodeAction:
        return types.CodeAction(title, kind=kind, edit=self._session.editor.workspace_edit(document, edits))


def _suggest(engine: Engine, file: JavaFile, comment: HintComment, budget: Budget) -> Answer:
    engine.load_early("generate", budget.within(0.7 * budget.remaining))
    return engine.generator.suggest_for(file, comment, budget)


def _is_in_stub(file: JavaFile, offset: int) -> bool:
    from limner.engine.implement.stub import stub_nodes

    return bool(stub_nodes(file, offset))


def _implement(
    engine: Engine, file: JavaFile, offset: int, budget: Budget, explain: bool
) -> tuple[list[Suggestion], int]:
    """The bodies, and how many of them are sure.

    Silence is explained only to one who asked for a body alone: a menu is also opened on a stub for its Javadoc.
    """
    from limner.engine.implement.implementer import is_sure

    engine.load_early("generate", budget.within(0.5 * budget.remaining))
    found = engine.implementer.suggest(file, offset, budget.within(limits.IMPLEMENT_SECONDS))
    if found.reason and explain:
        raise LimnerError(engine.obstacle(file) or found.reason)
    return found.suggestions, len(list(takewhile(is_sure, found.ranked)))


def _offset_of_interest(document: Document, selection: types.Range) -> int:
    """The cursor, or the first thing in a selection."""
    start, end = document.offset(selection.start), document.offset(selection.end)
    selected = document.text[start:end]
    return end - len(selected.lstrip()) if selected.strip() else start


def _hint_at(file: JavaFile, offset: int, invoked: bool) -> HintComment | None:
    from limner.engine.generate.hint.comment import hint_at

    return hint_at(file, offset, invoked=invoked)
