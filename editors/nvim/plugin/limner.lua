if vim.g.loaded_limner or vim.fn.has("nvim-0.11") == 0 then
  return
end
vim.g.loaded_limner = true

vim.api.nvim_create_user_command("Limner", function(command)
  require("limner.commands").run(command.args)
end, {
  nargs = "*",
  desc = "Control Limner, or generate code from a hint",
  complete = function(word, line)
    return require("limner.commands").names(word, line)
  end,
})

for name, description in pairs({
  accept = "Accept Limner's ghost text",
  accept_word = "Accept the next word of Limner's ghost text",
  accept_line = "Accept the next line of Limner's ghost text",
  next = "Show Limner's next alternative",
  previous = "Show Limner's previous alternative",
  complete = "Insert Limner's best guess",
}) do
  vim.keymap.set("i", ("<Plug>(limner-%s)"):format((name:gsub("_", "-"))), function()
    require("limner")[name]()
  end, { desc = description })
end

-- Autocommands, since a user's own `on_attach` would replace one in the configuration.
local group = vim.api.nvim_create_augroup("limner", {})

vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "limner" then
      require("limner.inline").attach(client, event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd("LspProgress", {
  group = group,
  callback = function(event)
    require("limner.progress").receive(event.data)
  end,
})

-- Neovim itself reports a missing executable only in its log.
vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = "java",
  callback = vim.schedule_wrap(function()
    local server = require("limner.server")
    local problem = server.is_enabled() and server.missing_executable()
    if problem then
      vim.notify_once("Limner: " .. problem, vim.log.levels.WARN)
    end
  end),
})
