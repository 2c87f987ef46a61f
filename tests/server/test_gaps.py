"""Ghost text under a comment, in an empty body and beside the menu."""

import pytest

from tests.support.lsp import AUTOMATIC, edited, edits_in, position_in

GUARD = ["if (count < 0) {", '    throw new IllegalArgumentException("count is negative");', "}"]


def task(signature, *lines, newline="\n"):
    body = [f"        {line}" for line in lines]
    return newline.join(["class Task {", "    int size;", f"    {signature} {{", *body, "    }", "}", ""])


def shown(buffer):
    return buffer.client.until(lambda: buffer.inline(AUTOMATIC))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_line_under_a_comment_gets_its_block_and_keeps_it_while_typed(client, newline):
    comment, later = "// throw if count is negative", "size = count;"
    with client.open(task("void resize(int count)", f"{comment}$0", later, newline=newline)) as buffer:
        wanted = task("void resize(int count)", comment, *GUARD, later, newline=newline)
        buffer.type(f"{newline}        ")
        assert shown(buffer) == wanted
        buffer.type("if (c")
        assert buffer.inline(AUTOMATIC) == wanted
        buffer.type("x")
        assert "throw new" not in (buffer.inline(AUTOMATIC) or "")


def test_accepting_adds_the_imports_and_the_exception(client):
    with client.open(task("String load(java.nio.file.Path file)", "// read the file as a string", "$0")) as buffer:
        shown(buffer)
        [item] = buffer.ask_inline(AUTOMATIC).result(60)
        buffer.type(item["insertText"])
        client.command(item["command"]["command"], *item["command"]["arguments"])
        [applied] = client.received["workspace/applyEdit"]
        result = edited(buffer.text, edits_in(applied["edit"]))
    assert "import java.nio.file.Files;" in result and "file) throws IOException {" in result
    assert "as a string\n        return Files.readString(file" in result


@pytest.mark.parametrize(
    "lines",
    [
        ["// the vendor insists on this order", "$0", "size = count;"],
        ["// throw if count is negative", "$0", *GUARD, "size = count;"],
        ["// throw if count is negative", "", "$0", "size = count;"],
    ],
)
def test_no_block_shows_for_a_reason_for_code_that_is_there_or_further_down(client, lines):
    with client.open(task("void resize(int count)", *lines)) as buffer:
        assert (buffer.inline(AUTOMATIC) or buffer.text).count("\n") == buffer.text.count("\n")


def test_an_empty_body_gets_its_statements(client):
    text = "class Task {\n    int width;\n    int height;\n\n    Task(int width, int height) {\n        $0\n    }\n}\n"
    with client.open(text) as buffer:
        wanted = text.replace("$0", "this.width = width;\n        this.height = height;")
        assert client.until(lambda: buffer.inline(AUTOMATIC) == wanted)


def test_ghost_text_goes_on_from_the_item_that_the_menu_has_selected(client):
    calls = ["strip().length()", "trim().hashCode()"]
    others = "".join(f"    int m{n}(String name) {{\n        return name.{calls[n % 2]};\n    }}\n" for n in range(8))
    text = f"class Task {{\n{others}    int m(String name) {{\n        return name.$0\n    }}\n}}\n"
    with client.open(text) as buffer:
        span = dict.fromkeys(("start", "end"), position_in(buffer.text, buffer.cursor))
        for call in calls:
            selected = {"range": span, "text": call.partition(".")[0]}
            assert buffer.inline(selectedCompletionInfo=selected) == text.replace("$0", f"{call};")
