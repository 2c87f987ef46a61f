import os
import re
import shutil
from pathlib import Path

import pytest

from editors.tests.neovim import PLUGIN, STOCK, neovim
from tests.support import javac_errors, write_files

TYPED, REST = "Objects.requireNonNull(item, ", '"item");'
CONFIGURATION = """
vim.keymap.set("i", "<Tab>", "[my own Tab]")
vim.keymap.set("i", "<C-l>", "<Plug>(limner-complete)")
vim.g.limner_accept_key = "<Tab>"
vim.lsp.config("limner", { settings = { limner = { inlineDeadlineMs = 10000, threads = 1 } } })
vim.lsp.enable("limner")
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory, project):
    with neovim(tmp_path_factory.mktemp("home"), CONFIGURATION) as editor:
        editor.open(project / STOCK)
        editor.wait_until_loaded()
        yield editor


@pytest.fixture
def editor(running, project):
    running.open(project / STOCK)
    running.wait_until_loaded()
    return running


@pytest.fixture
def ghosting(editor):
    """In Insert mode, with `REST` showing."""
    if not editor.api.funcs.has("nvim-0.12"):
        pytest.skip("Ghost text needs Neovim 0.12")
    editor.go_to("void remove", below=1)
    editor.keys(f"i        {TYPED}")
    editor.until(lambda: editor.ghost_text() == REST, again=lambda: editor.keys("<Esc>a"))
    return editor


def with_check(project, after=""):
    return (
        (project / STOCK)
        .read_text()
        .replace("remove(String item) {\n", f"remove(String item) {{\n        {TYPED}{REST}{after}")
    )


def assert_reads_the_file(editor):
    editor.until(lambda: "import java.nio.file.Files;" in editor.text())
    text = editor.text()
    assert "///" not in text
    assert re.search(r"readOrders\(Path file\)[^}]*\n +return Files.readAllLines\(file", text)
    assert not javac_errors(text)


def test_ghost_text_is_accepted(ghosting, project):
    ghosting.keys("<Tab>")
    ghosting.until(lambda: ghosting.text() == with_check(project))
    ghosting.keys(" // on")
    ghosting.until(lambda: ghosting.text() == with_check(project, " // on"))


def test_ghost_text_is_accepted_straight_after_typing_into_it(ghosting, project):
    ghosting.keys('"i<Tab>')
    ghosting.until(lambda: ghosting.text() == with_check(project))


def test_the_accept_key_keeps_its_meaning_without_ghost_text(editor):
    editor.keys("ggO// <Tab>")
    editor.until(lambda: editor.text().startswith("// [my own Tab]\n"))


def test_the_rest_of_the_line_comes_on_request(editor, project):
    editor.go_to("void remove", below=1)
    editor.keys("i        Objects.requireNonNull()<Left><C-l>")
    editor.until(lambda: editor.text() == with_check(project), again=lambda: editor.keys("<C-l>"))


def test_a_hint_becomes_code(editor):
    editor.go_to("readOrders", below=1)
    editor.keys("i        /// read all lines of the file<Esc>")
    editor.until(editor.choices, again=lambda: editor.keys("gra"))
    editor.choose(0)
    assert_reads_the_file(editor)


def test_the_generate_command_takes_a_hint(editor):
    editor.go_to("readOrders", below=1)
    choices = editor.until(editor.choices, again=lambda: editor.keys(":Limner generate read all lines of the file<CR>"))
    assert "Files.readAllLines(file" in choices[0]
    editor.choose(0)
    assert_reads_the_file(editor)


def test_hover_describes_an_undocumented_method(editor):
    editor.go_to("getCount")
    text = editor.until(editor.floating_text, again=lambda: editor.keys("K"))
    assert "generated" in text.lower() and "count" in text.lower()


def test_the_javadoc_command_writes_a_comment(editor, project):
    editor.go_to("getCount")
    editor.until(lambda: "/**" in editor.text(), again=lambda: editor.keys(":Limner javadoc<CR>"))
    comment = re.search(r"    /\*\*.*?\*/\n(?=    public int getCount)", editor.text(), re.DOTALL)[0]
    assert "@param item" in comment
    assert editor.text().replace(comment, "") == (project / STOCK).read_text()


def test_health_and_status_describe_the_server(editor, project):
    editor.api.command("Limner")
    assert f"in {project}" in editor.messages() and ":Limner download" in editor.messages()
    editor.api.command("checkhealth limner")
    editor.until(lambda: "limner doctor" in editor.text())
    assert re.search(r"OK limner \d", editor.text()) and "JDK" in editor.text()
    editor.api.command("bwipeout")


def test_pause_resume_and_restart(editor):
    server = "return vim.lsp.get_clients({ name = 'limner', bufnr = 0 })[1].id"
    first, before = editor.lua(server), editor.state()
    for command, state in ("pause", "Limner: paused"), ("resume", before):
        editor.api.command(f"Limner {command}")
        editor.until(lambda state=state: editor.state() == state)
    editor.api.command("Limner restart")
    editor.until(editor.state)
    assert editor.lua(server) != first


def test_enabling_is_enough_and_takes_no_key(tmp_path, project):
    with neovim(tmp_path, 'vim.lsp.enable("limner")') as editor:
        editor.open(project / STOCK)
        editor.until(editor.state)
        if editor.api.funcs.has("nvim-0.12"):
            assert editor.lua("return vim.lsp.inline_completion.is_enabled({ bufnr = 0 })")
        mappings = editor.api.api.get_keymap("") + editor.api.api.get_keymap("i")
        assert all(m["lhs"].startswith("<Plug>") for m in mappings if "imner" in m.get("desc", ""))
        assert editor.api.api.buf_get_keymap(0, "i") == []


def test_a_missing_server_is_explained(tmp_path, project):
    with neovim(tmp_path, 'vim.lsp.config("limner", { cmd = { "no-limner" } }) vim.lsp.enable("limner")') as editor:
        editor.api.command(f"edit {editor.api.funcs.fnameescape(str(project / STOCK))}")
        editor.until(lambda: "Cannot run `no-limner`" in editor.messages())
        editor.api.command("Limner frobnicate")
        assert "There is no command `frobnicate`. Known: download, " in editor.messages()


def test_the_project_is_the_outermost_build_of_the_repository(tmp_path):
    write_files(tmp_path, dict.fromkeys(["a/pom.xml", "a/b/.git", "a/b/c/pom.xml", "a/b/c/d/pom.xml"], ""))
    with neovim(tmp_path, "") as editor:
        for folder, root in ("a/b/c/d/src", "a/b/c"), ("a/b/other", "a/b"), ("a/e", "a"), ("lone", None):
            found = editor.lua("return require('limner.project').root(...)", str(tmp_path / folder / "A.java"))
            assert found == (root and str(tmp_path / root))


def test_the_help_has_current_tags_and_every_subcommand(tmp_path):
    copy = shutil.copytree(PLUGIN / "doc", tmp_path / "doc")
    with neovim(tmp_path, "") as editor:
        editor.api.command(f"helptags {copy}")
        names = editor.api.funcs.getcompletion("Limner ", "cmdline")
    assert (copy / "tags").read_text() == (PLUGIN / "doc/tags").read_text()
    assert sorted(re.findall(r"^:Limner \[?(\w+)", (copy / "limner.txt").read_text(), re.MULTILINE)) == names


@pytest.mark.skipif(
    "JDTLS_PREFIX" not in os.environ, reason="set JDTLS_PREFIX to an installation of conda-forge's jdtls"
)
def test_beside_jdtls(tmp_path, project):
    prefix = Path(os.environ["JDTLS_PREFIX"])
    # Without its build file, jdtls has nothing to fetch.
    source = write_files(tmp_path / "lone", {"shop/Stock.java": (project / STOCK).read_text()})
    jdtls = f"""
    vim.lsp.config("jdtls", {{
      cmd = {{ [[{prefix}/bin/jdtls]], "-data", [[{tmp_path}/jdtls]] }},
      cmd_env = {{ CONDA_PREFIX = [[{prefix}]], JAVA_HOME = [[{prefix}/lib/jvm]] }},
      filetypes = {{ "java" }},
      root_dir = [[{source}]],
    }})
    vim.lsp.enable("jdtls")
    """
    with neovim(tmp_path, CONFIGURATION + jdtls) as editor:
        editor.open(source / "shop/Stock.java")
        editor.wait_until_loaded()
        encodings = "return vim.tbl_map(function(c) return c.offset_encoding end, vim.lsp.get_clients({ bufnr = 0 }))"
        editor.until(lambda: editor.lua(encodings) == ["utf-16", "utf-16"])

        editor.go_to("void remove", below=1)
        editor.keys('i        System.out.println("🛒 é" + getCount(item));<Esc>Fg')
        editor.until(
            lambda: (
                "int shop.Stock.getCount" in editor.floating_text() and "generated" in editor.floating_text().lower()
            ),
            again=lambda: editor.keys("<C-w>oK"),
        )
        print(editor.floating_text())

        editor.keys("<C-w>o")
        editor.go_to("int getCount")
        editor.keys("w")
        editor.until(
            lambda: {label.rpartition(" ")[2] for label in editor.choices()} == {"[jdtls]", "[limner]"},
            again=lambda: editor.keys("gra"),
        )
        print(editor.choices())

        editor.api.command("checkhealth vim.lsp")
        editor.until(lambda: "No buffers contain mixed position encodings" in editor.text())
        assert "encoding" not in editor.messages() + editor.api.funcs.execute("messages")
