"""Each feature over the wire."""

import re

import pytest

from limner.engine.java.classes.jdk import installed_jdks
from tests.support.lsp import AUTOMATIC, CAPABILITIES, INVOKED, Client, RequestError, edited, edits_in

HINT = "/// call:readString"
TASK = f"import java.nio.file.Path;\n\nclass Task {{\n    String run(Path file) {{\n        {HINT}$0\n    }}\n}}\n"
UNDOCUMENTED = "class Task {\n    int tw$0ice(int n) {\n        return 2 * n;\n    }\n}\n"
REPEATS = "".join(
    f"    void m{n}(String name) {{\n        System.out.println(name.trim());\n    }}\n" for n in range(4)
)
UNFINISHED = "/* \U0001f60b */ System.out.println($0);"
TYPING = f"class Task {{\n{REPEATS}    void m(String name) {{\n        {UNFINISHED}\n    }}\n}}\n"


def completed(buffer):
    return buffer.text.replace("println()", "println(name.trim())")


def test_ghost_text_and_the_menu_complete_the_line(client):
    with client.open(TYPING) as buffer:
        wanted = completed(buffer)
        assert buffer.inline() == wanted
        buffer.type("na")
        assert buffer.inline(AUTOMATIC) == wanted
        item = client.until(buffer.menu)[0]
        assert item["label"].startswith("name.trim(")
        assert edited(buffer.text, [item["textEdit"]]) == wanted


def test_an_accepted_suggestion_gets_its_import_once(client):
    uses = "".join(f"    void m{n}() {{\n        Object id = UUID.randomUUID();\n    }}\n" for n in range(4))
    other = client.open(f"import java.util.UUID;\nclass Other {{\n{uses}}}$0", (client.root / "Other.java").as_uri())
    with other, client.open("class Task {\n    void m() {\n        Object id = $0\n    }\n}\n") as buffer:
        item, *_alternatives = buffer.ask_inline().result(60)
        buffer.type(item["insertText"])
        client.command(item["command"]["command"], *item["command"]["arguments"])
        [applied] = client.received["workspace/applyEdit"]
        result = edited(buffer.text, edits_in(applied["edit"]))
        assert result == "import java.util.UUID;\n\n" + buffer.text
        buffer.replace(0, len(buffer.text), result)
        client.command(item["command"]["command"], *item["command"]["arguments"])
        assert len(client.received["workspace/applyEdit"]) == 1


def test_a_hint_gets_the_same_actions_asked_or_not_but_a_plain_comment_only_when_asked(client):
    with client.open(TASK) as buffer:
        unasked = buffer.actions("generate", AUTOMATIC)
        assert "return Files.readString(file" in unasked[0]
        assert buffer.actions("generate") == unasked
    with client.open(TASK.replace("///", "// TODO")) as buffer:
        assert buffer.actions("generate", AUTOMATIC) == []
        assert "Files.readString(file" in buffer.actions("generate")[0]


@pytest.mark.parametrize(
    ("only", "offered"),
    [("refactor", True), ("refactor.rewrite.limner.generate", True), ("refactor.re", False), ("source", False)],
)
def test_only_the_kinds_asked_for_are_offered(client, only, offered):
    with client.open(TASK) as buffer:
        assert bool(buffer.ask_actions(only=[only]).result(60)) == offered


def test_an_unknown_label_is_explained_only_when_asked(client):
    with client.open(TASK.replace("readString", "readStrng")) as buffer:
        assert buffer.actions("generate", AUTOMATIC) == [] and client.warnings() == []
        assert buffer.actions("generate") == []
    assert "readString" in client.warnings()[0]


def test_syntax_too_new_for_the_jdk_is_explained_or_given_to_a_newer_one(client, jdk):
    with client.open(f'void main() {{\n    Path file = Path.of("a");\n    {HINT}$0\n}}\n') as buffer:
        if max(found.version for found in [jdk, *installed_jdks()]) < 25:
            assert buffer.actions("generate") == [] and "needs Java 25" in client.warnings()[0]
        else:
            result = client.until(lambda: buffer.actions("generate"))[0]
            assert "Files.readString(file" in result and "import" not in result
    with client.open(TASK) as buffer:
        assert client.until(lambda: buffer.actions("generate"))


def test_candidates_for_a_typed_hint(client):
    with client.open(TASK) as buffer:
        wanted = buffer.actions("generate")
    with client.open(TASK.replace(HINT, "")) as buffer:
        found = client.command("limner.candidates", {**buffer.here, "hint": "call:readString"})
        assert [edited(buffer.text, edits_in(candidate["edit"])) for candidate in found] == wanted
        assert client.command("limner.candidates", {**buffer.here, "hint": "frobnicate the zorblax"}) == []
        assert "zorblax" in client.warnings()[-1]
        buffer.cursor = 0
        with pytest.raises(RequestError, match="inside the body"):
            client.command("limner.candidates", {**buffer.here, "hint": "call:readString"})


def test_only_the_user_who_asks_on_a_marked_hint_is_told_what_was_not_understood(client):
    def told(comment, trigger):
        with client.open(TASK.replace(HINT, comment)) as buffer:
            assert buffer.actions("generate", trigger) == []
        return any(comment.split()[-1] in warning for warning in client.warnings())

    assert told("/// flibber the snorkle", INVOKED)
    assert not told("/// flibber the wumpus", AUTOMATIC) and not told("// flibber the gruffle", INVOKED)


def test_an_empty_method_gets_a_body(client):
    with client.open(
        "class Task {\n    private String name;\n\n    String getName() {\n        $0\n    }\n}\n"
    ) as buffer:
        assert re.search(r"return (this\.)?name;", buffer.actions("implement")[0])


def test_a_missing_body_is_explained_only_to_one_who_asked_for_nothing_else(client):
    def is_explained():
        return any("quibble" in warning for warning in client.warnings())

    with client.open(
        "class Task {\n    /** Returns the quibble. */\n    int rate() {\n        $0\n    }\n}\n"
    ) as buffer:
        buffer.ask_actions().result(60)
        assert not is_explained()
        assert not buffer.ask_actions(only=["refactor.rewrite.limner.implement"]).result(60)
        assert client.until(is_explained)


def test_hover_and_javadoc(client):
    with client.open(UNDOCUMENTED) as buffer:
        assert "generated" in client.until(buffer.hover).lower()
        [documented] = buffer.actions("javadoc")
        assert "@param n " in documented
        assert buffer.actions("javadoc", AUTOMATIC) == [documented]
        [lazy] = buffer.ask_actions(AUTOMATIC).result(60)
        eager = client.request("codeAction/resolve", lazy)
        assert client.request("codeAction/resolve", eager) == eager
        assert "edit" not in lazy
        buffer.replace(0, len(buffer.text), documented)
        buffer.cursor = documented.index("twice(")
        assert buffer.hover() is None and buffer.actions("javadoc") == []
        with pytest.raises(RequestError) as raised:
            client.request("codeAction/resolve", lazy)
        assert raised.value.code == -32801
        assert "edit" in eager and "edit" not in client.request("codeAction/resolve", eager)


@pytest.mark.parametrize(
    "uri", ["untitled:Untitled-1", "file://", "file:///c%3A/My%20Code/Task.java", "file:///no/such/Task.java"]
)
def test_a_buffer_without_a_file_gets_every_feature(client, uri):
    with client.open(TASK, uri) as buffer:
        assert "Files.readString(file" in buffer.actions("generate")[0]
    with client.open(TYPING, uri) as buffer:
        assert buffer.inline() == completed(buffer)
    with client.open(UNDOCUMENTED, uri) as buffer:
        assert client.until(buffer.hover)


def test_a_library_class_gets_hovers_and_no_edits(client):
    with client.open(UNDOCUMENTED, "jdt://contents/lib.jar/lib/Task.class?=shop/%3Clib(Task.class") as buffer:
        assert client.until(buffer.hover)
        assert buffer.actions("javadoc") == [] and buffer.inline() is None


def test_a_huge_buffer_is_skipped_and_said_so_once(client):
    with client.open(UNDOCUMENTED + "// padding\n" * 300_000) as buffer:
        assert buffer.hover() is None
        buffer.type("x")
        assert buffer.inline() is None
        assert client.warnings() == ["Limner: Task.java is over 2 MB, so it is skipped."]
        buffer.replace(len(UNDOCUMENTED) - 1, len(buffer.text), "")
        buffer.cursor = buffer.text.index("twx")
        assert client.until(buffer.hover)


def test_a_paused_server_answers_nothing(client):
    with client.open(TYPING) as buffer:
        assert client.command("limner.pause", True)["state"] == "paused"
        assert (buffer.ask_inline().result(60), buffer.menu(), buffer.hover()) == ([], [], None)
        assert client.command("limner.pause", False)["state"] != "paused"
        assert buffer.inline() == completed(buffer)


def test_settings_change_while_running_and_a_missing_jdk_spares_the_rest(tmp_path):
    settings = {"model": "", "jdk": "nowhere", "threads": "many", "features": {"hover": False}}
    with Client(tmp_path) as client:
        client.initialize(settings, {**CAPABILITIES, "experimental": {"limnerStatus": True}}).ready()
        assert "threads" in client.warnings()[0]
        status = client.until(lambda: [pushed for pushed in client.received["limner/status"] if pushed["ready"]])[0]
        assert status["state"] == "fault" and "nowhere" in status["problem"]
        with client.open(UNDOCUMENTED) as buffer:
            assert buffer.hover() is None and buffer.actions("javadoc")
        with client.open(TASK) as buffer:
            assert buffer.actions("generate") == [] and "nowhere" in client.warnings()[-1]
            client.notify("workspace/didChangeConfiguration", {"settings": {"java": {"home": "another server's"}}})
            assert client.command("limner.status")["jdk"] is None
            client.answers["workspace/configuration"] = [{"model": ""}]
            client.notify("workspace/didChangeConfiguration", {"settings": None})
            client.until(lambda: client.command("limner.status")["jdk"])
            client.ready()
            assert client.until(lambda: buffer.actions("generate"))
