"""Each thing that `Connection` adds to pygls, beside pygls's own server. If pygls comes to do one, drop Limner's."""

import io
import json
import re
import threading
from concurrent.futures import Future

import pytest
from pygls.io_ import StdoutWriter, run
from pygls.lsp.server import LanguageServer

from limner.server.connection import Connection

HOVER = "textDocument/hover"
HERE = {"textDocument": {"uri": "file:///A.java"}, "position": {"line": 0, "character": 0}}


def framed(body, header=b"Content-Length: "):
    return b"%b%d\r\n\r\n%b" % (header, len(body), body)


def message(method, params=None, header=b"Content-Length: ", **fields):
    return framed(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode(), header)


START = message("initialize", {"capabilities": {}}, id="start")


def answers_in(output):
    """The id and the error code of each answer, but for the life cycle's."""
    sent = [json.loads(body) for body in re.split(rb"Content-Length:.*?\r\n\r\n", output.getvalue(), flags=re.S)[1:]]
    answers = [(one["id"], one.get("error", {}).get("code")) for one in sent if "method" not in one]
    return [answer for answer in answers if answer[0] not in ("start", "stop")]


def from_pygls(stream):
    server, output = LanguageServer("plain", "0"), io.BytesIO()
    server.feature(HOVER)(lambda params: None)
    server.protocol.set_writer(StdoutWriter(output))
    run(threading.Event(), io.BytesIO(stream), server.protocol)
    return answers_in(output)


def from_limner(stream, handlers=()):
    connection = Connection(output := io.BytesIO())
    connection.handle(dict.fromkeys(["initialize", "shutdown", HOVER], lambda params: None) | dict(handlers))
    connection.serve(io.BytesIO(stream))
    return answers_in(output)


@pytest.mark.parametrize(
    ("stream", "plain", "right"),
    [
        (START + message(HOVER, HERE, id=1), [(1, None)], [(1, None)]),
        (START + message(HOVER, {}, id=1), [], [(1, -32602)]),
        (START + framed(b"{"), [], [(None, -32700)]),
        (START + framed(b"[]"), [], [(None, -32600)]),
        (START + message(HOVER, HERE, b"content-length:", id=1), [], [(1, None)]),
        (message(HOVER, HERE, id=1), [(1, None)], [(1, -32002)]),
        (START + message("shutdown", id="stop") + message(HOVER, HERE, id=1), [], [(1, -32600)]),
        (message("initialize", {"capabilities": {"general": {"markdown": {}}}}, id=1), [], [(1, None)]),
    ],
    ids=["sound", "bad params", "bad JSON", "batch", "header's case", "too early", "too late", "odd capability"],
)
def test_what_pygls_gets_wrong(stream, plain, right):
    assert (from_pygls(stream), from_limner(stream)) == (plain, right)


@pytest.mark.parametrize("ending", [message("$/cancelRequest", {"id": 1}), message("shutdown", id="stop")])
def test_a_slow_request_is_cancelled_and_answered_once(ending):
    slow = Future()
    assert from_limner(START + message(HOVER, HERE, id=1) + ending * 2, {HOVER: lambda _: slow}) == [(1, -32800)]
    assert slow.cancelled()


def test_a_request_starts_before_the_notification_that_follows_it():
    order = []
    handlers = {HOVER: lambda _: order.append("ask"), "textDocument/didClose": lambda _: order.append("tell")}
    from_limner(START + (message(HOVER, HERE, id=1) + message("textDocument/didClose", HERE)) * 50, handlers)
    assert order == ["ask", "tell"] * 50
