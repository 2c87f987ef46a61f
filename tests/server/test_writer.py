"""The writer over the wire, with a scripted model."""

import copy
import json
import subprocess
import sys
import threading

import pytest

from limner.server.cli import main
from tests.engine.writer.conftest import JUNIT
from tests.support import write_files
from tests.support.chat_server import ChatServer
from tests.support.lsp import CAPABILITIES, Client, edited, edits_in

HINTED = "class Task {\n    int run(String name) {\n        /// %s$0\n    }\n}\n"
ODD = HINTED % "the wobbliness of the name"
SHAPE = "package art;\n\npublic class Shape {\n    public int sides() {\n        return $03;\n    }\n}\n"


@pytest.fixture(scope="module")
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture(scope="module")
def editor(tmp_path_factory, server):
    root = write_files(tmp_path_factory.mktemp("art"), {"src/main/java/art/Shape.java": SHAPE.replace("$0", "")})
    capabilities = copy.deepcopy(CAPABILITIES)
    capabilities["workspace"]["workspaceEdit"]["resourceOperations"] = ["create"]
    switches = dict.fromkeys(("inlineCompletion", "listCompletion", "hover", "javadoc"), False)
    settings = {"writer": {"model": "big/coder", "url": server.url}, "classpath": [str(JUNIT)], "features": switches}
    with Client(root) as running:
        yield running.initialize({"model": "", "threads": 1, **settings}, capabilities).ready()


@pytest.fixture
def client(editor, server):
    editor.received.clear()
    server.will()
    return editor


def listed(buffer):
    return buffer.ask_actions().result(120)


def test_its_action_is_listed_last_without_asking_the_model_and_resolves_to_an_edit(client, server):
    with client.open(HINTED % "the length of the name") as buffer:
        *sure, action = client.until(lambda: (found := listed(buffer))[1:] and found)
        assert all(each["edit"] for each in sure) and not server.requests
        assert (action["title"], action["kind"], action.get("edit")) == ("Write with coder", sure[0]["kind"], None)
        server.will("Here you are:\n```java\nreturn name.chars().sum();\n```")
        text = edited(buffer.text, edits_in(client.request("codeAction/resolve", action)["edit"]))
    assert text == (HINTED % "").replace("/// $0", "return name.chars().sum();")
    status = client.command("limner.status")["writer"]
    assert (status["model"], status["url"], status["remote"]) == ("big/coder", f"{server.url}/v1", False)


def test_a_stub_and_a_typed_hint_get_it_too(client, server):
    server.will(*[" return name.length() * 7;"] * 2)
    with client.open(HINTED.replace("/// %s", "")) as buffer:
        assert "* 7;" in buffer.actions("implement")[-1]
        [candidate] = client.command("limner.candidates", {**buffer.here, "hint": "wobble", "writer": True})
        assert "* 7;" in edited(buffer.text, edits_in(candidate["edit"]))


@pytest.mark.parametrize(("script", "words"), [([" return name;"] * 3, "incompatible"), ([(503, "", {})], "loading")])
def test_a_failure_resolves_without_an_edit_and_with_one_message(client, server, script, words):
    server.will(*script)
    with client.open(ODD) as buffer:
        [action] = listed(buffer)
        assert "edit" not in client.request("codeAction/resolve", action)
    [warning] = client.warnings()
    assert words in warning


@pytest.mark.parametrize("how", ["progress", "request", "typing"])
def test_it_shows_progress_holds_up_nothing_and_can_be_stopped(client, server, how):
    server.will(never := threading.Event(), " return 7;")
    with client.open(ODD) as buffer:
        [action] = listed(buffer)
        answer = client.send("codeAction/resolve", action)
        begun = client.until(lambda: client.received["$/progress"])[0]
        assert begun["value"]["cancellable"] and "coder" in begun["value"]["message"]
        assert listed(buffer) == [action] and client.until(lambda: server.requests) and not answer.done()
        if how == "request":
            client.notify("$/cancelRequest", {"id": answer.id})
            assert answer.exception(60).code == -32800
        else:
            cancel = "window/workDoneProgress/cancel", {"token": begun["token"]}
            buffer.replace(0, 0, "\n") if how == "typing" else client.notify(*cancel)
            assert "edit" not in answer.result(60)
        client.until(lambda: client.received["$/progress"][-1]["value"]["kind"] == "end")
    assert bool(client.warnings()) == (how == "typing")
    never.set()


def test_the_model_reads_ahead_once_while_a_hint_is_typed(client, server):
    with client.open(HINTED % "") as buffer:
        for letter in "wobble":
            buffer.type(letter)
        [request] = client.until(lambda: server.requests)
    assert request["max_tokens"] == 1 and "int run(String name)" in server.prompt()


@pytest.mark.skipif(not JUNIT.exists(), reason="needs Debian's junit4")
def test_a_test_class_is_created(client, server):
    server.will(" assertEquals(3, new Shape().sides());\n}")
    with client.open(SHAPE, (client.root / "src/main/java/art/Shape.java").as_uri()) as buffer:
        [action] = listed(buffer)
        created, filled = client.request("codeAction/resolve", action)["edit"]["documentChanges"]
    assert action["title"] == "Write a test for this method with coder"
    assert created == {"kind": "create", "uri": (client.root / "src/test/java/art/ShapeTest.java").as_uri()}
    assert "        assertEquals(3, new Shape().sides());\n    }\n}\n" in edited("", filled["edits"])


def test_the_command_line_asks_it(server, capsys):
    server.will(" return 6 * 7;")
    options = ["--model", "", "--writer", "coder", "--writer-url", server.url, "--json"]
    assert main(["generate", "the answer", "--signature", "int run()", *options]) == 0
    assert json.loads(capsys.readouterr().out)[0]["code"] == "return 6 * 7;"


def test_without_a_writer_the_option_is_mentioned_once_and_nothing_of_it_is_imported():
    program = """if True:
        import io, sys
        from limner.server.language_server import LanguageServer
        from limner.engine.facade import Engine
        server = LanguageServer(io.BytesIO())
        writing = server._actions.writing
        assert not writing.name and Engine([], server._session.settings).status(())["writer"] is None
        assert ["writer.model" in writing.with_option("No.") for _ in range(2)] == [True, False]
        print([name for name in sys.modules if any(it in name for it in ("engine.writer", "urllib3", "jinja2"))])"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
