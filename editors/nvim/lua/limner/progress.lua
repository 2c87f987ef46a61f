-- Work that the user has asked for and can cancel: a download, or the writer. Neovim shows neither by itself.
local server = require("limner.server")

local M = {}

---@type table<string, integer> the client's id, by token
local running = {}

--- For the data of an `LspProgress` event.
function M.receive(data)
  local client, token, report = vim.lsp.get_client_by_id(data.client_id), data.params.token, data.params.value
  if not client or client.name ~= "limner" then
    return
  elseif report.kind == "begin" and report.cancellable then
    running[token] = client.id
  end
  if running[token] and report.kind == "end" then
    running[token] = nil
    vim.api.nvim_echo({ { "" } }, false, {})
  elseif running[token] and report.message then
    local share = (report.percentage or 0) > 0 and (" %d%%"):format(report.percentage) or ""
    local line = ("Limner: %s%s (:Limner cancel)"):format(report.message, share)
    -- A longer line would wait for a key.
    vim.api.nvim_echo({ { vim.fn.strcharpart(line, 0, vim.v.echospace) } }, false, {})
  end
end

function M.cancel()
  if not next(running) then
    return server.say("There is nothing to cancel.")
  end
  for token, id in pairs(running) do
    local client = vim.lsp.get_client_by_id(id)
    if client then
      client:notify("window/workDoneProgress/cancel", { token = token })
    else
      running[token] = nil
    end
  end
end

return M
