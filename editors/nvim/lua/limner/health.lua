-- `:checkhealth limner`
local server = require("limner.server")
local status = require("limner.status")

local M = {}

local health = vim.health
local VERSION_MS = 20000

local function check_editor()
  if not vim.lsp.inline_completion then
    health.warn("Ghost text needs Neovim 0.12.", "Map <Plug>(limner-complete) to get the rest of the line on request.")
  elseif vim.g.limner_accept_key or vim.fn.hasmapto("<Plug>(limner-accept)", "i") == 1 then
    health.ok("A key accepts ghost text.")
  else
    health.info('To accept ghost text with Tab, set vim.g.limner_accept_key = "<Tab>".')
  end
  if not server.is_enabled() then
    health.warn("Limner is not enabled.", 'Call vim.lsp.enable("limner").')
  end
end

local function check_executable()
  local cmd, problem = vim.lsp.config.limner.cmd, server.missing_executable()
  if problem then
    health.error(problem)
  elseif type(cmd) == "table" and cmd[2] == "serve" then
    local run = vim.system({ cmd[1], "--version" }, { text = true }):wait(VERSION_MS)
    if run.code == 0 then
      health.ok(("%s: %s"):format(vim.trim(run.stdout), vim.fn.exepath(cmd[1])))
    else
      health.error(("`%s --version` fails: %s"):format(cmd[1], vim.trim(run.stderr or "")), "Install Limner again.")
    end
  end
end

local function check_server(client)
  local now = status.of(client)
  local report = now.state == "fault" and health.error or health.ok
  report(table.concat(status.describe(client), "\n"))
  for _, problem in ipairs(now.problems) do
    health.warn(problem)
  end
end

function M.check()
  health.start("Limner")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("Limner needs Neovim 0.11 or later.")
  end
  check_editor()
  check_executable()
  health.start("Limner: servers")
  vim.iter(server.clients()):each(check_server)
  if #server.clients() == 0 then
    health.info("None is running. One starts with the first Java file.")
  end
  health.info("`limner doctor` in a project tries each part, and says how to mend what fails.")
end

return M
