"""The writer in Neovim, with a scripted model."""

import threading

import pytest

from editors.tests.neovim import STOCK, neovim
from tests.engine.writer.conftest import JUNIT
from tests.support.chat_server import ChatServer

CONFIGURATION = """
local features = { inlineCompletion = false, listCompletion = false, hover = false, javadoc = false }
local settings = { threads = 1, features = features, classpath = { [[%s]] }, writer = { model = "coder", url = "%s" } }
vim.lsp.config("limner", { settings = { limner = settings } })
vim.lsp.enable("limner")
echoes = {}
vim.api.nvim_echo = function(chunks) table.insert(echoes, chunks[1][1]) end
"""


@pytest.fixture(scope="module")
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture(scope="module")
def running(tmp_path_factory, server):
    with neovim(tmp_path_factory.mktemp("home"), CONFIGURATION % (JUNIT, server.url)) as editor:
        yield editor


@pytest.fixture
def editor(running, project):
    running.open(project / STOCK)
    running.wait_until_loaded()
    running.go_to("sizeOfLedger", below=1)
    return running


def choose(editor, keys, label):
    def place():
        return [at for at, choice in enumerate(editor.choices()) if label in choice]

    editor.choose(editor.until(place, again=lambda: editor.keys(keys))[0])


def test_its_action_shows_progress_is_cancelled_and_then_writes(editor, server):
    server.will(never := threading.Event(), " return ledger.getNameCount();")
    choose(editor, "gra", "Implement with coder")
    editor.until(lambda: server.requests and "coder: Writing" in "".join(editor.lua("return echoes")))
    editor.keys(":Limner cancel<CR>")
    editor.until(editor.is_idle)
    never.set()
    assert not editor.api.current.buffer.options["modified"] and not editor.messages()
    choose(editor, "gra", "Implement with coder")
    editor.until(lambda: "        return ledger.getNameCount();\n" in editor.text())


def test_the_generate_command_shows_its_code_first(editor, server):
    server.will(" return ledger.getNameCount();")
    choose(editor, ":Limner generate its wobbliness<CR>", "Write with coder")
    editor.until(lambda: editor.choices() == ["return ledger.getNameCount();"])
    assert "ledger.getNameCount()" not in editor.text()
    editor.choose(0)
    assert "return ledger.getNameCount();" in editor.text()
    editor.keys(":Limner<CR>")
    editor.until(lambda: f"Writer: coder at {server.url}" in editor.messages())


@pytest.mark.skipif(not JUNIT.exists(), reason="needs Debian's junit4")
def test_the_test_command_creates_the_class_and_shows_it(editor, server, project):
    server.will(' assertEquals(0, new Stock().getCount("nail"));')
    editor.go_to("getCount")
    editor.keys(":Limner test<CR>")
    editor.until(lambda: "public void testGetCount() {" in editor.text())
    assert editor.api.current.buffer.name == str(project / "src/test/java/shop/StockTest.java")
