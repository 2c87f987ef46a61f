-- Ghost text, and the rest of the line on request.
local server = require("limner.server")

local M = {}

local ghost_text = vim.lsp.inline_completion -- From Neovim 0.12.
local METHOD, INVOKED, AUTOMATIC = "textDocument/inlineCompletion", 1, 2
local CATCH_UP_MS = 2000
local FORMER_MAPPING = "<Plug>(limner-former-mapping)"

local function at_cursor(client, trigger)
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { triggerKind = trigger }
  return params
end

local function insert(client, item)
  local buffer, cursor = vim.api.nvim_get_current_buf(), vim.api.nvim_win_get_cursor(0)
  vim.lsp.util.apply_text_edits({ { range = item.range, newText = item.insertText } }, buffer, client.offset_encoding)
  vim.api.nvim_win_set_cursor(0, { cursor[1], cursor[2] + #item.insertText })
  if item.command then
    client:exec_cmd(item.command, { bufnr = buffer })
  end
end

--- Neovim keeps an item while the user types on, and would then insert all of it in front of what was typed since.
--- The server remembers its suggestion, and at once fits what is left of it to the line as it is now.
local function unless_outdated(item)
  local client = vim.lsp.get_client_by_id(item.client_id)
  if not (client and client.name == "limner" and item.range) then
    return item
  end
  local row, start = item.range:to_extmark()
  local cursor = vim.api.nvim_win_get_cursor(0)
  if cursor[1] ~= row + 1 or cursor[2] < start then
    return nil
  elseif cursor[2] == start then
    return item
  end
  if vim.startswith(item.insert_text, vim.api.nvim_get_current_line():sub(start + 1, cursor[2])) then
    local answer = client:request_sync(METHOD, at_cursor(client, AUTOMATIC), CATCH_UP_MS, vim.api.nvim_get_current_buf())
    local rest = answer and answer.result and answer.result[1]
    if rest then
      insert(client, rest)
    end
  end
end

--- Accepts the ghost text. Safe in an expression mapping.
---@return boolean whether there was any
function M.accept()
  return ghost_text ~= nil and ghost_text.get({ on_accept = unless_outdated })
end

--- Asks for the best guess, however unsure, and inserts it unless the user has gone on meanwhile.
function M.complete()
  local client = server.needed(0)[1]
  if not client then
    return
  end
  local function place()
    return { vim.api.nvim_get_current_buf(), vim.b.changedtick, vim.api.nvim_win_get_cursor(0) }
  end
  local asked_at = place()
  server.request(client, METHOD, at_cursor(client, INVOKED), function(items)
    if not vim.deep_equal(place(), asked_at) then
      return
    elseif items and items[1] then
      insert(client, items[1])
    else
      server.say("No guess for this line.")
    end
  end)
end

--- Without ghost text, the key does what it did before.
local function map_accept_key(buffer, key)
  local description = "Accept Limner's ghost text"
  local former = vim.fn.maparg(key, "i", false, true)
  if former.desc == description then
    return
  elseif next(former) then
    local renamed = { lhs = FORMER_MAPPING, lhsraw = vim.keycode(FORMER_MAPPING), buffer = 1 }
    former.lhsrawalt = nil
    vim.fn.mapset("i", false, vim.tbl_extend("force", former, renamed))
  end
  vim.keymap.set("i", key, function()
    return M.accept() and "" or next(former) and FORMER_MAPPING or key
  end, { buffer = buffer, expr = true, desc = description })
end

function M.attach(buffer)
  if not ghost_text then
    return
  end
  if vim.g.limner_ghost_text ~= false and vim.g.limner_ghost_text ~= 0 then
    ghost_text.enable(true, { bufnr = buffer })
  end
  if vim.g.limner_accept_key then
    vim.api.nvim_buf_call(buffer, function()
      map_accept_key(buffer, vim.g.limner_accept_key)
    end)
  end
end

return M
