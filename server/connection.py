"""JSON-RPC over a pair of streams, with the guarantee that every request gets exactly one answer.

pygls dispatches, cancels, answers and sends. This adds what it lacks, as tests/server/test_connection.py shows: it
leaves a malformed message unanswered, reads only one spelling of the header, and knows no life cycle.
"""

from __future__ import annotations

import asyncio
import json
import logging
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from typing import Any, BinaryIO

from cattrs import transform_error
from lsprotocol import types
from pygls import exceptions
from pygls.io_ import StdoutWriter
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCProtocol,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    default_converter,
)
from pygls.server import JsonRPCServer

from limner.engine import limits
from limner.engine.errors import LimnerError

Handler = Callable[[Any], Any]
_log = logging.getLogger(__name__)
_VERSION = JsonRPCProtocol.VERSION
# Read as plain JSON, so that one capability from a later version of LSP cannot make the whole request invalid.
_UNTYPED = (types.INITIALIZE, types.INITIALIZED, types.SHUTDOWN, types.EXIT)
# On null, Neovim keeps the old ghost text on screen.
_NOTHING: dict[str, object] = {types.TEXT_DOCUMENT_INLINE_COMPLETION: []}
# It logs each late cancellation as a fault, which editors show. `pygls.server` still logs each real one.
logging.getLogger("pygls.protocol.json_rpc").setLevel(logging.CRITICAL)


class Connection:
    """Handlers run on the event loop, so they must be quick. A slow one returns a `Future` of its answer."""

    def __init__(self, output: BinaryIO) -> None:
        self._converter = default_converter()
        self._server = JsonRPCServer(JsonRPCProtocol, lambda: self._converter)
        self._writer = StdoutWriter(output)
        self._server.protocol.set_writer(self._writer)
        self.notify, self.send_request = self._server.protocol.notify, self._server.protocol.send_request
        self._is_initialized = self.is_shut_down = False
        self._unanswered: set[Future[Any]] = set()

    def handle(self, handlers: Mapping[str, Handler]) -> None:
        for method, handler in handlers.items():
            is_request = types.METHOD_TO_TYPES[method][1] is not None
            self._server.feature(method)((self._answering if is_request else self._listening)(method, handler))

    def serve(self, incoming: BinaryIO) -> None:
        """Until the stream ends."""

        async def read() -> None:
            bodies, loop = _bodies(incoming), asyncio.get_running_loop()
            # One at a time, so that a request starts before the edit that follows it is applied.
            while (body := await loop.run_in_executor(self._server.thread_pool, next, bodies, None)) is not None:
                self._receive(body)

        asyncio.run(read())

    def structure(self, value: Any, kind: Any) -> Any:
        if kind is bool and not isinstance(value, bool):  # cattrs would take "false" for true.
            raise exceptions.JsonRpcInvalidParams("Invalid parameters: expected true or false")
        try:
            return self._converter.structure(value, kind)
        except Exception as error:
            faults = transform_error(error, format_exception=lambda fault, _: f"{type(fault).__name__} ({fault})")
            raise exceptions.JsonRpcInvalidParams(f"Invalid parameters: {'; '.join(faults)}") from error

    def _receive(self, body: bytes) -> None:
        """Parameters stay plain JSON until their handler runs, where pygls answers for what is wrong with them."""
        try:
            message = json.loads(body.decode(errors="replace"))
        except (ValueError, RecursionError):
            return self._refuse(None, exceptions.JsonRpcParseError())
        message = message if isinstance(message, dict) else {}
        number, method, params = _id_in(message), message.get("method"), message.get("params")
        dispatch: Callable[[Any], None] = self._server.protocol.handle_message
        if "method" not in message and message.get("error"):
            dispatch(types.ResponseErrorMessage(id=number, error=types.ResponseError(0, str(message["error"]))))
        elif "method" not in message and ("result" in message or "error" in message):
            dispatch(JsonRPCResponseMessage(number or "", _VERSION, message.get("result")))
        elif not isinstance(method, str) or ("id" in message and number is None):
            self._refuse(number, exceptions.JsonRpcInvalidRequest())
        elif number is not None:
            dispatch(JsonRPCRequestMessage(number, method, _VERSION, params))
        elif method != types.CANCEL_REQUEST:
            dispatch(JsonRPCNotification(method, _VERSION, params))
        elif (cancelled := _id_in(params)) is not None:
            dispatch(JsonRPCNotification(method, _VERSION, types.CancelParams(cancelled)))

    def _listening(self, method: str, handler: Handler) -> Handler:
        def listen(params: Any) -> None:
            if self._server.protocol.msg_id is not None:
                raise exceptions.JsonRpcMethodNotFound.of(method)
            try:
                if method == types.EXIT or (self._is_initialized and not self.is_shut_down):
                    handler(self._typed(method, params))
            except Exception:
                _log.exception("Cannot handle %s", method)

        return listen

    def _answering(self, method: str, handler: Handler) -> Handler:
        async def answer(params: Any) -> Any:
            try:
                self._admit(method)
                result = handler(self._typed(method, params))
                self._is_initialized = True
                if isinstance(result, Future):
                    self._unanswered.add(result)
                    result.add_done_callback(self._unanswered.discard)
                    result = await asyncio.wrap_future(result)
            except exceptions.JsonRpcException:
                raise
            except LimnerError as error:
                raise exceptions.JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from error
            except Exception as error:
                _log.exception("Cannot answer %s", method)
                raise exceptions.JsonRpcInternalError(f"{type(error).__name__}: {error}") from error
            return _NOTHING.get(method) if result is None else result

        return answer

    def _admit(self, method: str) -> None:
        if self.is_shut_down or (self._is_initialized and method == types.INITIALIZE):
            raise exceptions.JsonRpcInvalidRequest(f"Too late for {method}")
        if not self._is_initialized and method != types.INITIALIZE:
            raise exceptions.JsonRpcServerNotInitialized
        if method == types.SHUTDOWN:
            self.is_shut_down = True
            for waiting in self._unanswered.copy():
                waiting.cancel()

    def _typed(self, method: str, params: Any) -> Any:
        kind = types.METHOD_TO_TYPES[method][2]
        return params if method in _UNTYPED or not kind else self.structure(params, kind)

    def _refuse(self, number: int | str | None, error: exceptions.JsonRpcException) -> None:
        """For a message that is not a request, which pygls has no way to answer."""
        body = json.dumps({"jsonrpc": _VERSION, "id": number, "error": {"code": error.code, "message": error.message}})
        self._writer.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())


def _id_in(fields: Any) -> int | str | None:
    number = fields.get("id") if isinstance(fields, dict) else None
    return number if isinstance(number, int | str) and not isinstance(number, bool) else None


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
