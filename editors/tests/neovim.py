"""A real Neovim with the plug-in, driven by keys."""

import os
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pynvim

PLUGIN = Path(__file__).parents[1] / "nvim"
STOCK = "src/main/java/shop/Stock.java"
PATIENCE_SECONDS = int(os.environ.get("PATIENCE_SECONDS", 300))

# Messages and choices would wait for a key, so they are recorded for the test to read and answer.
_RECORDERS = """
messages = {}
vim.notify = function(message) table.insert(messages, message) end
vim.ui.select = function(items, options, choose)
  choice = { labels = vim.tbl_map(options.format_item, items), pick = function(n) choose(items[n], n) end }
end
"""
_IS_LOADED = """
local client = vim.lsp.get_clients({ name = "limner", bufnr = 0 })[1]
return client and require("limner.status").of(client).ready
"""
_GHOST_TEXT = """
local space = vim.api.nvim_get_namespaces()["nvim.lsp.inline_completion"]
local mark = vim.api.nvim_buf_get_extmarks(0, space, 0, -1, { details = true })[1]
return mark and vim.iter({ mark[4].virt_text, unpack(mark[4].virt_lines or {}) }):map(function(chunks)
  return vim.iter(chunks):map(function(chunk) return chunk[1] end):join("")
end):join("\\n")
"""
_FLOAT_TEXT = """
for _, window in ipairs(vim.api.nvim_list_wins()) do
  if vim.api.nvim_win_get_config(window).relative ~= "" then
    return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), "\\n")
  end
end
"""


class Neovim:
    def __init__(self, api, home):
        self.api = api
        self.lua = api.exec_lua
        self.keys = api.input
        self._log = home / "STATE/nvim/lsp.log"

    def until(self, holds, again=None):
        """Polls. On a busy machine the server gives a slow request up, so `again` repeats it, as a user would."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := holds()):
            assert time.monotonic() < deadline, self._describe()
            time.sleep(0.05)
            if again and self.is_idle() and not holds():
                again()
                time.sleep(0.5)
        return found

    def is_idle(self):
        return self.lua("return vim.iter(vim.lsp.get_clients()):all(function(c) return not next(c.requests) end)")

    def _describe(self):
        log = self._log.read_text()[-2000:] if self._log.exists() else ""
        return "\n".join([self.text(), self.floating_text(), *self.choices(), self.messages(), log])

    def open(self, path):
        self.keys("<Esc>")
        self.api.command(f"edit! {self.api.funcs.fnameescape(str(path))}")
        self.lua("messages, choice = {}, nil")

    def wait_until_loaded(self):
        self.until(lambda: self.lua(_IS_LOADED))

    def go_to(self, text, below=0):
        row = self.api.funcs.search(rf"\V{text}", "cw")
        assert row, text
        if below:
            self.api.current.window.cursor = row + below, 0

    def state(self):
        return self.lua("return require('limner').status()")

    def text(self):
        return "\n".join(self.api.current.buffer) + "\n"

    def ghost_text(self):
        return self.lua(_GHOST_TEXT)

    def floating_text(self):
        return self.lua(_FLOAT_TEXT) or ""

    def messages(self):
        return "\n".join(self.lua("return messages"))

    def choices(self):
        return self.lua("return choice and choice.labels") or []

    def choose(self, index):
        self.lua("choice.pick(...)", index + 1)


@contextmanager
def neovim(home, configuration):
    """`configuration` is what the user's init.lua holds after the line that loads the plug-in."""
    init = home / "init.lua"
    folders = "".join(f"vim.env.XDG_{kind}_HOME = [[{home / kind}]]\n" for kind in ("CONFIG", "DATA", "STATE", "CACHE"))
    init.write_text(f"{folders}{_RECORDERS}vim.opt.runtimepath:append([[{PLUGIN}]])\n{configuration}")
    command = [os.environ.get("NVIM_BINARY", "nvim"), "--clean", "--embed", "--headless", "-n", "-u", str(init)]
    api = pynvim.attach("child", argv=command)
    try:
        yield Neovim(api, home)
    finally:
        api.input("<Esc>")
        with suppress(EOFError):
            api.quit()
        api.close()
