-- Talking to the running servers, one for each project.
local M = {}

local STOP_MS = 3000

function M.say(message, level)
  vim.notify("Limner: " .. message, level or vim.log.levels.INFO)
end

function M.is_enabled()
  return not vim.lsp.is_enabled or vim.lsp.is_enabled("limner") -- Early releases of 0.11 cannot tell.
end

---@return string? what to do about it
function M.missing_executable()
  local cmd = vim.lsp.config.limner.cmd
  if type(cmd) == "table" and vim.fn.executable(cmd[1]) == 0 then
    return ("Cannot run `%s`. Run install.py in Limner's checkout, or set `cmd` (:help limner-install)."):format(cmd[1])
  end
end

---@param buffer integer? every server if nil
---@return vim.lsp.Client[]
function M.clients(buffer)
  return vim.lsp.get_clients({ name = "limner", bufnr = buffer })
end

--- As `clients`, but tells the user why there is none.
function M.needed(buffer)
  local clients = M.clients(buffer)
  if #clients == 0 then
    local advice = M.is_enabled() and "Open a Java file, or try :Limner restart." or 'Call vim.lsp.enable("limner").'
    M.say(M.missing_executable() or ("No server is running here. " .. advice), vim.log.levels.WARN)
  end
  return clients
end

--- Calls `on_result` unless the request fails, which the user is told.
---@param client vim.lsp.Client
---@return integer? the request's id
function M.request(client, method, params, on_result)
  local _, id = client:request(method, params, function(failure, result)
    if not failure then
      on_result(result)
    elseif failure.code ~= vim.lsp.protocol.ErrorCodes.ContentModified then
      M.say(failure.message, vim.log.levels.ERROR)
    end
  end)
  return id
end

function M.execute(client, command, arguments, on_result)
  M.request(client, "workspace/executeCommand", { command = command, arguments = arguments }, on_result)
end

function M.restart()
  local problem = M.missing_executable()
  if problem then
    return M.say(problem, vim.log.levels.WARN)
  end
  for _, client in ipairs(M.clients()) do
    client:stop()
    local has_ended = vim.wait(STOP_MS, function()
      return vim.lsp.get_client_by_id(client.id) == nil
    end)
    if not has_ended then
      client:stop(true)
    end
  end
  vim.lsp.enable("limner")
  vim.cmd.doautoall("nvim.lsp.enable FileType") -- Early releases of 0.11 leave out the open buffers.
end

return M
