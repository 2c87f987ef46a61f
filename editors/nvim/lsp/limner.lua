local project = require("limner.project")

---@type vim.lsp.Config
return {
  cmd = { project.executable(), "serve" },
  filetypes = { "java" },
  capabilities = {
    experimental = { limnerStatus = true },
    -- Edits then carry the buffer's version, and are refused once the text has changed. Neovim does not ask by itself.
    workspace = { workspaceEdit = { documentChanges = true } },
  },
  handlers = { ["limner/status"] = require("limner.status").receive },

  root_dir = function(buffer, start)
    -- Given no folder, Neovim tries `root_markers`, which only the user sets.
    start(not vim.lsp.config.limner.root_markers and project.root(vim.api.nvim_buf_get_name(buffer)) or nil)
  end,

  -- Neovim sends `settings` only after the start, when the server would already be loading with the defaults.
  before_init = function(params, config)
    params.initializationOptions = params.initializationOptions or (config.settings or {}).limner
  end,
}
