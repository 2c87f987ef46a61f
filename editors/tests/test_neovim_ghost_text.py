"""Several lines, parts and alternatives in Neovim, with a scripted server."""

import sys
import time

import pytest

from editors.tests import scripted_server
from editors.tests.neovim import STOCK, neovim

BEST, SECOND, THIRD = scripted_server.ITEMS["for ", ""]
CONFIGURATION = f"""
for key, name in pairs({{ w = "accept-word", l = "accept-line", n = "next", p = "previous", c = "complete" }}) do
  vim.keymap.set("i", "<M-" .. key .. ">", "<Plug>(limner-" .. name .. ")")
end
vim.g.limner_accept_key = "<Tab>"
vim.lsp.config("limner", {{ cmd = {{ [[{sys.executable}]], [[{scripted_server.__file__}]] }} }})
vim.lsp.enable("limner")
"""
both_line_ends = pytest.mark.parametrize("editor", ["unix", "dos"], indirect=True)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with neovim(tmp_path_factory.mktemp("home"), CONFIGURATION) as editor:
        if not editor.api.funcs.has("nvim-0.12"):
            pytest.skip("Ghost text needs Neovim 0.12")
        yield editor


@pytest.fixture
def editor(running, project, request):
    running.open(project / STOCK)
    running.api.command(f"setlocal fileformat={getattr(request, 'param', 'unix')}")
    running.until(lambda: running.lua("return #vim.lsp.get_clients({ bufnr = 0 }) > 0"))
    running.lua("vim.v.errmsg = ''")  # Neovim's own Java plug-in leaves one.
    running.go_to("void remove", below=1)
    running.keys("i        ")
    yield running
    assert not running.api.vvars["errmsg"]


@pytest.fixture
def reaches(editor, project):
    """Waits for `code` in the buffer, with `|` for the cursor, and for the ghost text."""

    def wait(code, ghost_text=None, imports=False):
        wanted = (project / STOCK).read_text().replace("{\n\n", f"{{\n        {code}\n", 1)
        wanted = wanted.replace("import", "import java.util.List;\nimport", int(imports))
        editor.until(lambda: (with_cursor(editor), editor.ghost_text()) == (wanted, ghost_text))

    return wait


def with_cursor(editor):
    lines, (row, column) = editor.lua("return { vim.fn.getline(1, '$'), vim.api.nvim_win_get_cursor(0) }")
    line = lines[row - 1].encode()
    lines[row - 1] = (line[:column] + b"|" + line[column:]).decode()
    return "\n".join(lines) + "\n"


def let_neovim_ask(editor):
    """It does so 200 ms after the cursor has moved."""
    time.sleep(0.4)
    editor.until(editor.is_idle)


@both_line_ends
@pytest.mark.parametrize("keys", ["<Tab>", "<M-c>"])
def test_several_lines_leave_the_cursor_at_their_end(editor, reaches, keys):
    editor.keys("for ")
    reaches("for |", BEST)
    editor.keys(keys)
    reaches(f"for {BEST}|", imports=True)


@both_line_ends
def test_the_rest_stays_after_a_word_or_a_line_and_the_import_comes_last(editor, reaches):
    editor.keys("for ")
    reaches("for |", BEST)
    for keys, end in ("<M-w><M-w><M-w>", "clé"), ("<M-l>", "{"), ("<M-w>", "clear"), ("(c<M-l>", ";"):
        editor.keys(keys)
        cut = BEST.index(end) + len(end)
        reaches(f"for {BEST[:cut]}|", BEST[cut:])
    let_neovim_ask(editor)
    reaches(f"for {BEST[:cut]}|", BEST[cut:])
    editor.keys("<M-l>")
    let_neovim_ask(editor)
    reaches(f"for {BEST}|", imports=True)


@pytest.mark.parametrize(("keys", "code"), [("x", "for (x|"), ("<Esc>a", "for (|")])
def test_other_text_or_leaving_ends_the_rest(editor, reaches, keys, code):
    editor.keys("for ")
    reaches("for |", BEST)
    editor.keys("<M-w>")
    reaches("for (|", BEST[1:])
    editor.keys(keys)
    let_neovim_ask(editor)
    reaches(code)


def test_no_word_doubles_or_loses_a_closer(editor, reaches):
    editor.keys('log("🛒", )<Left>')
    reaches('log("🛒", |)', "size(item)).flush();")
    editor.keys("<M-w><M-w><M-w>")
    reaches('log("🛒", size(item|)', ").flush();")  # Neovim hides the closer that is there already.
    editor.keys("<M-w>")
    reaches('log("🛒", size(item)).|', "flush();")
    editor.keys("<Tab>")
    reaches('log("🛒", size(item)).flush();|')


@both_line_ends
def test_alternatives_go_round_from_the_one_that_shows(editor, reaches):
    editor.keys("for ")
    reaches("for |", BEST)
    for keys, shown in ("<M-n>", f"{SECOND} (2/3)"), ("<M-n><M-n>", f"{BEST} (1/3)"), ("<M-p>", f"{THIRD} (3/3)"):
        editor.keys(keys)
        reaches("for |", shown)
    editor.keys("<M-p>(i")
    let_neovim_ask(editor)
    reaches("for (i|", SECOND[2:])
    editor.keys("<Tab>")
    reaches(f"for {SECOND}|")


def test_alternatives_start_with_the_best_and_outlast_neovims_own_request(editor, reaches):
    editor.keys("for <M-n>")
    reaches("for |", f"{BEST} (1/3)")


def test_it_says_why_there_is_no_alternative(editor):
    editor.keys("x<M-n>")
    editor.until(lambda: "No guess" in editor.messages())
    editor.lua("vim.lsp.inline_completion.enable(false, { bufnr = 0 })")
    editor.keys("<M-n>")
    editor.until(lambda: "which is off" in editor.messages())
