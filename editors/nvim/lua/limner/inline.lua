-- Ghost text, and the best guess on request.
local ghost = require("limner.ghost")
local server = require("limner.server")
local suggestions = require("limner.suggestion")

local M = {}

local ghost_text = vim.lsp.inline_completion -- From Neovim 0.12.
local FORMER_MAPPING = "<Plug>(limner-former-mapping)"

--- Neovim keeps an item while the user types on, and would then insert all of it in front of what was typed since.
---@return limner.Suggestion?
local function up_to_date(client, item)
  local row, start, _, last = item.range:to_extmark()
  local cursor, line = vim.api.nvim_win_get_cursor(0), vim.api.nvim_get_current_line()
  local typed = line:sub(start + 1, cursor[2])
  if cursor[1] ~= row + 1 or cursor[2] < start or not vim.startswith(item.insert_text, typed) then
    return nil
  elseif typed == "" then
    return { text = item.insert_text, covered = line:sub(start + 1, last), command = item.command }
  end
  return ghost.catch_up(client, item.insert_text:sub(#typed + 1))
end

---@param head_of (fun(text: string): string)? the part to take; all of it if nil
local function accept(head_of)
  local function on_accept(item)
    local client = vim.lsp.get_client_by_id(item.client_id)
    if not (client and client.name == "limner" and item.range) then
      return item
    end
    local found = up_to_date(client, item)
    if found then
      local first, rest = suggestions.split(found, head_of and head_of(found.text) or found.text)
      suggestions.insert(client, first)
      ghost.keep(client, rest)
    end
  end
  return ghost_text ~= nil and ghost_text.get({ on_accept = on_accept })
end

--- Accepts the ghost text. Safe in an expression mapping, as are the next two.
---@return boolean whether there was any
function M.accept()
  return accept()
end

function M.accept_word()
  return accept(suggestions.first_word)
end

function M.accept_line()
  return accept(suggestions.first_line)
end

local function cycle(step)
  local client = server.needed(0)[1]
  if client and ghost_text and ghost_text.is_enabled({ bufnr = 0, client_id = client.id }) then
    ghost.cycle(client, step)
  elseif client then
    server.say("Alternatives show as ghost text, which " .. (ghost_text and "is off." or "needs Neovim 0.12."))
  end
end

function M.next()
  cycle(1)
end

function M.previous()
  cycle(-1)
end

--- Asks for the best guess, however unsure, and inserts it unless the user has gone on meanwhile.
function M.complete()
  local client = server.needed(0)[1]
  if client then
    ghost.invoke(client, function(guesses)
      suggestions.insert(client, guesses[1])
      ghost.keep(client, nil)
    end)
  end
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

function M.attach(client, buffer)
  if not ghost_text then
    return
  end
  ghost.intercept(client)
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
