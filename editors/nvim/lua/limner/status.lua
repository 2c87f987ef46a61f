-- What each server last said about itself.
local server = require("limner.server")

local M = {}

---@type table<integer, table> by client id
local latest = {}

local function mention_model_once(model)
  local mark = vim.fs.joinpath(vim.fn.stdpath("state"), "limner-model-offered")
  if model.installed == false and model.name ~= "" and not vim.uv.fs_stat(mark) then
    pcall(vim.fn.writefile, {}, mark)
    server.say(":Limner download fetches a language model, for better completions.")
  end
end

--- The handler of `limner/status`.
function M.receive(_, status, context)
  local previous = latest[context.client_id] or {}
  latest[context.client_id] = status
  if status.state == "fault" and status.problem ~= previous.problem then
    server.say(status.problem, vim.log.levels.WARN)
  elseif status.state == "ready" and previous.state ~= "ready" and status.features.complete then
    mention_model_once(status.model)
  end
  vim.api.nvim_exec_autocmds("User", { pattern = "LimnerStatus", modeline = false, data = status })
  vim.cmd("redrawstatus!")
end

---@param client vim.lsp.Client
function M.of(client)
  return latest[client.id] or { state = "loading", problems = {} }
end

--- For a status line: "Limner: ready", or nothing in a buffer without Limner.
function M.line()
  local client = server.clients(0)[1]
  return client and "Limner: " .. M.of(client).state or ""
end

---@return string[]
function M.describe(client)
  local status = M.of(client)
  local lines = { ("%s, in %s"):format(status.state, client.root_dir or "files without a project") }
  if type(status.activity) == "string" then
    table.insert(lines, status.activity)
  end
  if type(status.jdk) == "table" then
    table.insert(lines, ("JDK %d: %s"):format(status.jdk.version, status.jdk.home))
  end
  if status.model and status.model.name ~= "" then
    local advice = status.model.installed == false and " (not downloaded: run :Limner download)" or ""
    table.insert(lines, "Language model: " .. status.model.name .. advice)
  end
  if type(status.writer) == "table" then
    local place = type(status.writer.url) == "string" and " at " .. status.writer.url or ""
    local warning = status.writer.remote and " (your code leaves this machine)" or ""
    table.insert(lines, "Writer: " .. status.writer.model .. place .. warning)
  end
  return lines
end

return M
