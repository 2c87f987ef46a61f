"""JSON-RPC over a pair of streams, on pygls, with the guarantee that every request gets exactly one answer."""

from __future__ import annotations

import json
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, BinaryIO

from cattrs import transform_error
from lsprotocol import types
from pygls import exceptions
from pygls.protocol import JsonRPCProtocol, default_converter
from pygls.server import JsonRPCServer

from limner.engine import limits
from limner.engine.errors import LimnerError

_log = logging.getLogger(__name__)
# Read as plain JSON, so that one capability from a later version of LSP cannot make the whole request invalid.
_UNTYPED = (types.INITIALIZE, types.INITIALIZED, types.SHUTDOWN, types.EXIT)
# On null, Neovim keeps the old ghost text on screen.
_NOTHING: dict[str, object] = {types.TEXT_DOCUMENT_INLINE_COMPLETION: []}


class Connection(JsonRPCProtocol):
    """Handlers run on the reading thread, so they must be quick. A slow one returns a `Future` of its answer."""

    def __init__(self, server: JsonRPCServer, converter: Any) -> None:
        super().__init__(server, converter)
        self.handlers: dict[str, Callable[[Any], Any]] = {}
        self._initialized = False
        self._unanswered: dict[int | str, Future[Any]] = {}

    @classmethod
    def writing_to(cls, output: BinaryIO) -> Connection:
        connection = JsonRPCServer(cls, default_converter).protocol
        assert isinstance(connection, cls)
        connection.set_writer(_Writer(output))
        return connection

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def serve(self, incoming: BinaryIO) -> None:
        """Until the stream ends."""
        for body in _bodies(incoming):
            try:
                message = json.loads(body.decode(errors="replace"))
            except (ValueError, RecursionError):
                self._refuse(None, exceptions.JsonRpcParseError())
            else:
                self._receive(message)

    def structure(self, value: Any, kind: Any) -> Any:
        if kind is bool and not isinstance(value, bool):  # cattrs would take "false" for true.
            raise exceptions.JsonRpcInvalidParams("Invalid parameters: expected true or false")
        try:
            return self._converter.structure(value, kind)
        except Exception as error:
            faults = transform_error(error, format_exception=lambda fault, _: f"{type(fault).__name__} ({fault})")
            raise exceptions.JsonRpcInvalidParams(f"Invalid parameters: {'; '.join(faults)}") from error

    def _receive(self, message: Any) -> None:
        message = message if isinstance(message, dict) else {}
        number, method = message.get("id"), message.get("method")
        if isinstance(number, bool) or not isinstance(number, int | str):
            number = None
        if "method" not in message and ("result" in message or "error" in message):
            failure = types.ResponseError(code=0, message=str(message["error"])) if message.get("error") else None
            self._handle_response(number or "", message.get("result"), failure)
        elif not isinstance(method, str) or ("id" in message and number is None):
            self._refuse(number, exceptions.JsonRpcInvalidRequest())
        elif number is None:
            self._take_notification(method, message.get("params"))
        else:
            self._take_request(number, method, message.get("params"))

    def _take_notification(self, method: str, params: Any) -> None:
        try:
            if method == types.CANCEL_REQUEST:
                if waiting := self._unanswered.get(params["id"]):
                    waiting.cancel()
            elif method in self.handlers and (method == types.EXIT or (self._initialized and not self._shutdown)):
                self._call(method, params)
        except Exception:
            _log.exception("Cannot handle %s", method)

    def _take_request(self, number: int | str, method: str, params: Any) -> None:
        answer: Future[Any] = Future()
        try:
            if self._shutdown or (self._initialized and method == types.INITIALIZE):
                raise exceptions.JsonRpcInvalidRequest(f"Too late for {method}")
            if not self._initialized and method != types.INITIALIZE:
                raise exceptions.JsonRpcServerNotInitialized
            if method not in self.handlers or types.METHOD_TO_TYPES[method][1] is None:
                raise exceptions.JsonRpcMethodNotFound.of(method)
            if method == types.SHUTDOWN:
                self._shutdown = True
                for waiting in list(self._unanswered.values()):
                    waiting.cancel()
            result = self._call(method, params)
            self._initialized = True
        except Exception as error:
            answer.set_exception(error)
        else:
            if isinstance(result, Future):
                answer = self._unanswered[number] = result
            else:
                answer.set_result(result)
        answer.add_done_callback(lambda done: self._answer(number, method, done))

    def _call(self, method: str, params: Any) -> Any:
        kind = types.METHOD_TO_TYPES[method][2]
        return self.handlers[method](params if method in _UNTYPED or not kind else self.structure(params, kind))

    def _answer(self, number: int | str, method: str, answer: Future[Any]) -> None:
        self._unanswered.pop(number, None)
        error = exceptions.JsonRpcRequestCancelled() if answer.cancelled() else answer.exception()
        if error is None:
            result = _NOTHING.get(method) if answer.result() is None else answer.result()
            self._send_data({"jsonrpc": self.VERSION, "id": number, "result": result})
        elif isinstance(error, exceptions.JsonRpcException):
            self._refuse(number, error)
        elif isinstance(error, LimnerError):
            self._refuse(number, exceptions.JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed))
        else:
            _log.error("Cannot answer %s", method, exc_info=error)
            self._refuse(number, exceptions.JsonRpcInternalError(f"{type(error).__name__}: {error}"))

    def _refuse(self, number: int | str | None, error: exceptions.JsonRpcException) -> None:
        self._send_data(
            {"jsonrpc": self.VERSION, "id": number, "error": {"code": error.code, "message": error.message}}
        )

    def get_message_type(self, method: str) -> type[Any] | None:
        return types.METHOD_TO_TYPES.get(method, (None,))[0]


class _Writer:
    """One whole message at a time. A closed pipe is no fault: the reader sees the editor go."""

    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._lock = threading.Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            try:
                self._output.write(data)
                self._output.flush()
            except OSError as error:
                _log.info("Cannot write to the editor: %s", error)

    def close(self) -> None:
        self._output.close()


def _bodies(stream: BinaryIO) -> Iterator[bytes]:
    """A body past the limit is skipped, and comes out empty."""
    length = None
    while line := stream.readline(limits.MEGABYTE):
        # After a wrong length, the rest of that body precedes the next header on its line.
        _, found, value = line.lower().rpartition(b"content-length:")
        if found:
            length = int(value) if value.strip().isdigit() and len(value) < 20 else 0
        elif length is not None and not line.strip():
            if length <= limits.MAX_MESSAGE_BYTES:
                yield stream.read(length)
            else:
                while length and (skipped := stream.read(min(length, limits.MEGABYTE))):
                    length -= len(skipped)
                yield b""
            length = None
