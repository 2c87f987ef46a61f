import contextlib
import json
import subprocess
import sys

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.lsp import AUTOMATIC, Client, RequestError

NOTHING = {
    "features": dict.fromkeys(
        ["inlineCompletion", "listCompletion", "generate", "implement", "hover", "javadoc"], False
    )
}
HERE = {"textDocument": {"uri": "file:///nowhere/A.java"}, "position": {"line": 0, "character": 0}}


def error_code(client, method, params=None):
    with pytest.raises(RequestError) as raised:
        client.request(method, params)
    return raised.value.code


def test_the_life_cycle(tmp_path):
    with Client(tmp_path) as client:
        assert error_code(client, "textDocument/hover", HERE) == -32002
        assert error_code(client, "initialize", []) == -32602
        client.initialize(NOTHING, {"general": {"positionEncodings": ["utf-8"]}, "fromTheFuture": {"kind": 99}})
        assert client.capabilities["positionEncoding"] == "utf-16"
        assert error_code(client, "initialize", {}) == -32600
        assert client.request("shutdown") is None
        assert error_code(client, "textDocument/hover", HERE) == -32600
        client.notify("exit")
        assert client.process.wait(30) == 0


def test_exit_without_shutdown_is_a_failure(tmp_path):
    with Client(tmp_path) as client:
        client.notify("exit")
        assert client.process.wait(30) == 1


def test_the_server_ends_with_the_editor_though_stdin_stays_open(tmp_path):
    editor = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with Client(tmp_path) as client:
        client.initialize(NOTHING, processId=editor.pid)
        editor.kill()
        assert client.process.wait(30) == 1
    editor.wait()


@pytest.mark.parametrize("ending", ["stdin closes", "killed"])
def test_the_compiler_starts_for_a_hint_and_ends_with_the_server(tmp_path, ending):
    def helpers():
        with contextlib.suppress(psutil.Error):
            return [child for child in psutil.Process(client.process.pid).children() if "Main" in child.cmdline()]

    with Client(tmp_path) as client:
        client.initialize({"features": {**NOTHING["features"], "generate": True}})
        client.open("class Task {\n    void run() {\n        /// read a file$0\n    }\n}\n")
        [helper] = client.until(helpers)
        client.process.kill() if ending == "killed" else client.process.stdin.close()
        client.process.wait(30)
    with contextlib.suppress(psutil.NoSuchProcess):
        client.until(lambda: helper.status() == psutil.STATUS_ZOMBIE)
    assert not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE


def test_nothing_but_lsp_reaches_stdout(tmp_path):
    noisy = """if True:
        import os
        from limner.server import cli, session
        status = session.Session.status
        session.Session.status = lambda self: print("noise", flush=True) or os.write(1, b"noise") and status(self)
        cli.main(["serve", "--stdio"])"""
    with (tmp_path / "log").open("wb") as log, Client(tmp_path, [sys.executable, "-c", noisy], stderr=log) as client:
        assert client.initialize(NOTHING).command("limner.status")["version"]
    assert "noise\nnoise" in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("textDocument/definition", HERE, -32601),
        ("$/unheardOf", None, -32601),
        ("textDocument/didOpen", {}, -32601),
        ("textDocument/hover", None, -32602),
        ("textDocument/hover", {**HERE, "position": {"line": -1, "character": 0}}, -32602),
        ("textDocument/inlineCompletion", HERE, -32602),
        ("codeAction/resolve", {"title": "", "kind": "refactor.rewrite.limner.javadoc", "data": 1}, -32602),
        ("workspace/executeCommand", {"command": "limner.nothing"}, -32602),
        ("workspace/executeCommand", {"command": "limner.candidates"}, -32602),
        ("workspace/executeCommand", {"command": "limner.candidates", "arguments": [HERE]}, -32602),
        ("workspace/executeCommand", {"command": "limner.pause", "arguments": ["false"]}, -32602),
    ],
)
def test_a_wrong_request_gets_its_error(client, method, params, code):
    assert error_code(client, method, params) == code


@pytest.mark.parametrize(
    ("body", "code"),
    [(b"{", -32700), (b"", -32700), (b"[" * 100_000, -32700), (b"[]", -32600), (b'{"id": {}, "method": "a"}', -32600)],
    ids=["cut short", "empty", "deep", "batch", "bad id"],
)
def test_a_wrong_message_gets_an_error_without_an_id(client, body, code):
    client.write(body)
    assert client.request("textDocument/hover", HERE) is None
    assert [error["code"] for error in client.received[None]] == [code]


def test_headers_may_differ_in_case_and_ids_may_be_strings(client):
    answer = client.waiting["é"] = type(client.send("$/probe"))()
    body = json.dumps({"id": "é", "method": "textDocument/hover", "params": HERE}, ensure_ascii=False).encode()
    client.process.stdin.write(b"content-type: x\r\ncontent-length:%d\r\n\r\n%b" % (len(body), body))
    client.process.stdin.flush()
    assert answer.result(60) is None


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2**40) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["textDocument", "uri", "position", "line", "character", "id", "changes"]), inner
        )
    ),
    max_leaves=6,
)
REQUESTS = ["textDocument/hover", "textDocument/completion", "textDocument/codeAction", "codeAction/resolve"]
NOTIFICATIONS = ["textDocument/didOpen", "textDocument/didChange", "$/cancelRequest", "workspace/didChangeWatchedFiles"]


@given(request=st.sampled_from(REQUESTS), notification=st.sampled_from(NOTIFICATIONS), params=JSON)
def test_any_parameters_are_survived_and_answered(shared_client, request, notification, params):
    shared_client.notify(notification, params)
    error = shared_client.send(request, params).exception(60)
    assert error is None or error.code == -32602


def test_every_request_of_a_typing_burst_gets_one_answer(client):
    answers = []
    with client.open("class Task {\n    void run(String name) {\n        $0\n    }\n}\n") as buffer:
        for number, letter in enumerate("String shortened = name.substri"):
            buffer.type(letter)
            answers += [buffer.ask_inline(AUTOMATIC), buffer.ask_actions(AUTOMATIC)]
            answers += [client.send(f"textDocument/{method}", buffer.here) for method in ("hover", "completion")]
            for answer in answers[-4:] if number % 2 else ():
                client.notify("$/cancelRequest", {"id": answer.id})
                client.notify("$/cancelRequest", {"id": answer.id})
        errors = [answer.exception(60) for answer in answers]
    assert {error.code for error in errors if error} <= {-32800}
    assert errors[-4:] == [None] * 4
    assert not client.violations
