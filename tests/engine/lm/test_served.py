import json
import socket
import threading
import traceback

import pytest

from limner.engine.budget import Budget, CancelledError
from limner.engine.errors import LimnerError
from limner.engine.lm.protocol import Brief, Steering, Turn, Written
from limner.engine.lm.server.address import KEY_VARIABLE, Address, address_of, describe
from limner.engine.lm.server.model import ServedModel
from limner.engine.lm.writer_slot import WriterSlot
from limner.engine.settings import WriterSettings
from tests.support.chat_server import ChatServer, events

BRIEF = Brief((Turn("system", "Be brief."), Turn("user", "Add."), Turn("assistant", "int f() {")), "", "", 20)


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture
def no_sockets(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("the network was touched")

    monkeypatch.setattr(socket, "socket", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def written(server, budget=None):
    return ServedModel("coder", Address(f"{server.url}/v1", False)).write(BRIEF, Steering(), budget or Budget(30))


@pytest.mark.parametrize(
    ("url", "api"),
    [
        ("http://localhost:7001", "http://localhost:7001/v1"),
        ("http://127.0.0.2:7001/v1/", "http://127.0.0.2:7001/v1"),
        ("https://[::1]/api/v2/chat/completions", "https://[::1]/api/v2"),
    ],
)
def test_a_loopback_url_needs_no_leave(no_sockets, url, api):
    assert address_of(WriterSettings("coder", url)) == (api, False)


@pytest.mark.parametrize(
    ("model", "url"),
    [
        ("coder", "https://models.invalid"),
        ("coder", "http://localhost.invalid"),
        ("coder", "http://127.0.0.1.invalid:7001"),
        ("coder", "http://192.0.2.1:7001"),
        ("coder:480b-cloud", "http://localhost:7001"),
    ],
)
def test_code_leaves_the_machine_only_with_the_second_setting(no_sockets, model, url):
    slot = WriterSlot(WriterSettings(model, url), 1)
    with pytest.raises(LimnerError, match=r"writer\.allowRemote"), slot.borrow(Budget(), print):
        pass
    allowed = describe(WriterSettings(model, url, allow_remote=True))
    assert (allowed["url"], allowed["remote"], allowed["problem"]) == (f"{url}/v1", True, None)


@pytest.mark.parametrize(
    "url",
    ["localhost:7001", "http://me:hunter2@localhost", "http://localhost/?key=hunter2", "http://localhost:99999"],
)
def test_a_wrong_url_is_refused_and_not_repeated(no_sockets, url):
    problem = describe(WriterSettings("coder", url, allow_remote=True))["problem"]
    assert "must look like" in problem and "hunter2" not in problem


def test_nothing_is_read_ahead_on_another_machine(server):
    ServedModel("coder", Address(f"{server.url}/v1", is_remote=True)).read(BRIEF, Budget(30))
    assert not server.requests


def test_the_answer_comes_without_the_opening_and_is_bounded(server):
    server.will(" return 1;", "int f() { return 1;", (200, events(" ret", "length"), {}), "x" * 1000)
    assert [written(server) for _ in range(3)] == [Written(" return 1;", True)] * 2 + [Written(" ret", False)]
    assert not written(server).is_whole
    assert server.requests[0]["max_tokens"] == 20 and server.requests[0]["messages"][-1]["role"] == "assistant"


def test_a_server_that_takes_only_standard_requests_gets_them(server):
    server.will((400, "unknown field", {}), "return 1;")
    assert written(server).text == "return 1;"
    assert server.requests[1]["messages"][-1]["role"] == "user" and "reasoning_effort" not in server.requests[1]


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ((503, '{"error": {"message": "Loading model"}}', {}), "still loading"),
        ((404, '{"error": "model \'coder\' not found"}', {}), "ollama pull coder"),
        ((401, "", {}), KEY_VARIABLE),
        ((500, "[a](command:b)", {}), r"500 \(\[a\] \(command"),
        ((200, "<html>", {}), "no chat server"),
        ((200, "data: {", {}), "broke off"),
        ((200, 'data: {"error": "out of memory"}', {}), "out of memory"),
    ],
)
def test_a_fault_of_the_server_gets_advice(server, answer, advice):
    server.will(answer)
    with pytest.raises(LimnerError, match=advice):
        written(server)


def test_a_server_that_is_down_gets_advice():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        model = ServedModel("coder", Address(f"http://127.0.0.1:{reserved.getsockname()[1]}/v1", False))
        with pytest.raises(LimnerError, match=r"does not answer\. Start it"):
            model.write(BRIEF, Steering(), Budget(30))


def test_a_silent_server_is_left_at_the_deadline_or_on_cancelling(server):
    server.will(never := threading.Event(), never)
    with pytest.raises(LimnerError, match="too slow"):
        written(server, Budget(0.05))
    threading.Timer(0.05, (budget := Budget()).cancelled.set).start()
    with pytest.raises(CancelledError):
        written(server, budget)
    never.set()


def test_neither_a_redirect_nor_a_proxy_gets_the_prompt(server, monkeypatch):
    with ChatServer() as other:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        server.will((307, "", {"Location": f"{other.url}/v1/chat/completions"}))
        with pytest.raises(LimnerError, match="307"):
            written(server)
        assert not other.requests


@pytest.mark.parametrize("key", ["opensesame", "open\nsesame"])
def test_the_key_goes_to_the_server_and_nowhere_else(server, monkeypatch, caplog, key):
    monkeypatch.setenv(KEY_VARIABLE, key)
    server.will((500, json.dumps({"error": f"bad key {key}"}), {}))
    with caplog.at_level("DEBUG"), pytest.raises(LimnerError) as raised:
        written(server)
    assert "sesame" not in caplog.text + "".join(traceback.format_exception(raised.value))
    assert [headers["Authorization"] for headers in server.headers] == [f"Bearer {key}"] * key.isalpha()
