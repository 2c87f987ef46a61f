"""The language server: its life cycle, and which part answers which message."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import psutil
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.settings import names_a_setting
from limner.server import version
from limner.server.actions import ACTION_KINDS, Actions, TypedHint
from limner.server.completions import ADD_IMPORTS, Completions, PendingImports
from limner.server.connection import Connection, Handler
from limner.server.documents import Document, path_of
from limner.server.editor import Editor
from limner.server.lanes import Lane
from limner.server.session import Session
from limner.server.writing import SHOW_FILE

_log = logging.getLogger(__name__)
_WATCHED = (
    "**/*.{java,jar,aar,gradle,kts}",
    "**/{pom.xml,.classpath,gradle.properties,*.versions.toml,.gitignore,lombok.config}",
)
_EDITOR_CHECK_SECONDS = 1


class LanguageServer:
    def __init__(self, output: BinaryIO) -> None:
        self._connection = Connection(output)
        self._editor = Editor(self._connection)
        self._session = session = Session(self._editor)
        self._completions = completions = Completions(session)
        self._actions = actions = Actions(session)
        self._hovers, self._downloads = Lane("hover"), Lane("download")
        self._commands: dict[str, tuple[Callable[..., Any], type | None]] = {
            "limner.status": (session.status, None),
            "limner.pause": (self._pause, bool),
            "limner.downloadModel": (lambda: self._downloads.submit(self._download_model), None),
            "limner.candidates": (actions.candidates, TypedHint),
            ADD_IMPORTS: (completions.add_imports, PendingImports),
            SHOW_FILE: (actions.writing.show_file, str),
        }
        handlers: dict[str, Handler] = {
            types.INITIALIZE: self._initialize,
            types.INITIALIZED: self._initialized,
            types.SHUTDOWN: lambda _: session.close(),
            types.EXIT: lambda _: self._exit(),
            types.TEXT_DOCUMENT_DID_OPEN: self._did_open,
            types.TEXT_DOCUMENT_DID_CHANGE: self._did_change,
            types.TEXT_DOCUMENT_DID_SAVE: self._did_save,
            types.TEXT_DOCUMENT_DID_CLOSE: self._did_close,
            types.TEXT_DOCUMENT_INLINE_COMPLETION: self._on_document(completions.inline),
            types.TEXT_DOCUMENT_COMPLETION: self._on_document(completions.menu),
            types.TEXT_DOCUMENT_CODE_ACTION: self._on_document(actions.offer),
            types.CODE_ACTION_RESOLVE: actions.resolve,
            types.TEXT_DOCUMENT_HOVER: self._on_document(self._hover),
            types.WORKSPACE_EXECUTE_COMMAND: self._execute,
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: self._did_change_configuration,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: self._did_change_files,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._did_change_folders,
            types.WINDOW_WORK_DONE_PROGRESS_CANCEL: self._editor.cancel_progress,
        }
        self._connection.handle(handlers)

    def serve(self, incoming: BinaryIO) -> NoReturn:
        try:
            self._connection.serve(incoming)
        except BaseException:
            _log.exception("The connection failed")
        self._exit()

    def _exit(self) -> NoReturn:
        try:
            self._session.close()
        finally:
            # An orderly exit would wait on native code that is still computing. Every cache write is atomic.
            os._exit(0 if self._connection.is_shut_down else 1)

    def _initialize(self, params: Any) -> types.InitializeResult:
        if not isinstance(params, dict):
            raise JsonRpcInvalidParams("initialize takes an object")
        self._editor.capabilities = params.get("capabilities")
        self._session.folders = self._folders_in(params)
        self._session.configure(params.get("initializationOptions"))
        if isinstance(pid := params.get("processId"), int) and 0 < pid < 2**31 and psutil.pid_exists(pid):
            threading.Thread(target=self._end_with, args=(pid,), name="editor watch", daemon=True).start()
        capabilities = types.ServerCapabilities(
            position_encoding=types.PositionEncodingKind.Utf16,
            text_document_sync=types.TextDocumentSyncOptions(
                open_close=True, change=types.TextDocumentSyncKind.Incremental, save=True
            ),
            inline_completion_provider=types.InlineCompletionOptions(),
            completion_provider=types.CompletionOptions(trigger_characters=["."]),
            hover_provider=True,
            code_action_provider=types.CodeActionOptions(code_action_kinds=list(ACTION_KINDS), resolve_provider=True),
            execute_command_provider=types.ExecuteCommandOptions(list(self._commands)),
            workspace=types.WorkspaceOptions(types.WorkspaceFoldersServerCapabilities(True, True)),
        )
        return types.InitializeResult(capabilities, types.ServerInfo("limner", version()))

    def _folders_in(self, params: dict[str, Any]) -> list[Path]:
        named = self._connection.structure(params.get("workspaceFolders") or [], list[types.WorkspaceFolder])
        paths = [path_of(folder.uri) for folder in named] or [path_of(str(params.get("rootUri")))]
        if not any(paths) and isinstance(params.get("rootPath"), str) and os.path.isabs(params["rootPath"]):
            return [Path(params["rootPath"])]
        return [path for path in paths if path]

    def _end_with(self, pid: int) -> None:
        """Stdin stays open after a crash if the editor has passed it on to another child."""
        try:
            editor = psutil.Process(pid)
            while editor.is_running() and editor.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_EDITOR_CHECK_SECONDS)
        except psutil.AccessDenied:
            return
        except psutil.NoSuchProcess:
            pass
        self._exit()

    def _initialized(self, _: object) -> None:
        self._session.start()
        if self._editor.capability("workspace.didChangeWatchedFiles.dynamicRegistration"):
            # A folder that is deleted or moved comes as one notice, which no pattern of files matches.
            watchers: list[dict[str, Any]] = [{"globPattern": pattern} for pattern in _WATCHED]
            watchers += [{"globPattern": "**/src/**", "kind": types.WatchKind.Create | types.WatchKind.Delete}]
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"watchers": watchers})
            self._connection.send_request(
                types.CLIENT_REGISTER_CAPABILITY, types.RegistrationParams([registration])
            ).add_done_callback(self._registered)

    def _registered(self, answer: Future[Any]) -> None:
        self._session.editor_watches_files = not answer.exception()

    def _did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if item.language_id == "java" or item.uri.endswith(".java"):
            self._take(document := Document(item.uri, item.version, item.text, path_of(item.uri)), document)

    def _did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if not (old := self._session.documents.get(params.text_document.uri)):
            return
        document = old.changed(params.text_document.version, params.content_changes)
        last = params.content_changes[-1] if params.content_changes else None
        if isinstance(last, types.TextDocumentContentChangePartial) and not document.is_too_large:
            self._take(document, near := document.near(last.range.start.line))
            cursor = min(near.offset(last.range.start) + len(last.text), len(near.text))
            self._completions.pause_at(near, cursor)
            self._actions.writing.typed_at(near, cursor)
        else:
            self._take(document, document)

    def _take(self, document: Document, near: Document) -> None:
        self._forget_work_on(document.uri)
        self._session.put(document, near)
        self._session.user_is_active()
        self._actions.prepare_for(near)

    def _did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        if not self._session.editor_watches_files and (path := path_of(params.text_document.uri)):
            self._session.files_changed([path])

    def _did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._forget_work_on(params.text_document.uri)
        self._session.remove(params.text_document.uri)

    def _forget_work_on(self, uri: str) -> None:
        self._completions.forget(uri)
        self._actions.forget(uri)
        self._hovers.drop(lambda key: key == uri)

    def _on_document(self, answer: Callable[[Document, Any], Any]) -> Callable[[Any], Any]:
        def handle(params: Any) -> Any:
            document = self._session.documents.get(params.text_document.uri)
            self._session.user_is_active()
            if not document or document.is_too_large:
                return None
            position = params.range.start if isinstance(params, types.CodeActionParams) else params.position
            return answer(document.near(position.line), params)

        return handle

    def _hover(self, document: Document, params: types.HoverParams) -> Future[Any] | None:
        @self._session.quietly
        def work(budget: Budget) -> types.Hover | None:
            found = self._session.engine(budget).commenter.hover(
                document.file, document.offset(params.position), budget
            )
            if not found:
                return None
            content = types.MarkupContent(types.MarkupKind.Markdown, found.markdown)
            return types.Hover(content, document.range(found.start, found.end))

        if not self._session.switches.hover:
            return None
        give_up = limits.HOVER_GIVE_UP_SECONDS, None
        return self._hovers.submit(work, limits.HOVER_SECONDS, key=document.uri, give_up=give_up)

    def _execute(self, params: types.ExecuteCommandParams) -> Any:
        if params.command not in self._commands:
            raise JsonRpcInvalidParams(f"There is no command {params.command}. Known: {', '.join(self._commands)}")
        run, kind = self._commands[params.command]
        if kind and len(params.arguments or ()) != 1:
            raise JsonRpcInvalidParams(f"{params.command} takes one argument")
        return run(*[self._connection.structure(value, kind) for value in params.arguments or ()] if kind else ())

    def _pause(self, paused: bool) -> dict[str, Any]:
        self._session.is_paused = paused
        for uri in self._session.documents:
            self._forget_work_on(uri)
        self._session.publish_status()
        return self._session.status()

    def _download_model(self, budget: Budget) -> dict[str, Any]:
        with self._editor.progress(cancels=budget) as report:
            engine = self._session.engine(budget)
            engine.download_writer(budget, report)
            if engine.settings.model or not engine.settings.writer.model:
                engine.download_model(budget, report)
            try:
                engine.download_encoder(budget, report)
            except LimnerError as error:
                self._editor.warn(f"{error} Hints work without it.")
        self._session.publish_status()
        return self._session.status()

    def _did_change_configuration(self, params: types.DidChangeConfigurationParams) -> None:
        given = params.settings
        if isinstance(given, dict) and "limner" in given:
            self._reconfigure(given["limner"])
        elif isinstance(given, dict) and names_a_setting(given):
            self._reconfigure(given)
        elif given is None and self._editor.capability("workspace.configuration"):
            section = types.ConfigurationParams([types.ConfigurationItem(section="limner")])
            self._connection.send_request(types.WORKSPACE_CONFIGURATION, section).add_done_callback(self._pulled)

    def _pulled(self, answer: Future[Any]) -> None:
        sections = None if answer.exception() else answer.result()
        if isinstance(sections, list) and sections and sections[0] is not None:
            self._reconfigure(sections[0])

    def _reconfigure(self, given: object) -> None:
        self._session.configure(given)
        self._session.start()

    def _did_change_files(self, params: types.DidChangeWatchedFilesParams) -> None:
        self._session.files_changed(filter(None, (path_of(change.uri) for change in params.changes)))

    def _did_change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {path_of(folder.uri) for folder in params.event.removed}
        added = filter(None, (path_of(folder.uri) for folder in params.event.added))
        self._session.folders = list(dict.fromkeys([*(f for f in self._session.folders if f not in removed), *added]))
        self._session.start()
