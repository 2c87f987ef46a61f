-- Ghost text that Neovim has not asked for: alternatives, and the rest of a partly accepted suggestion.
--
-- Neovim shows only the answers to its own automatic requests, and has no function that takes an item. So the plug-in
-- stands between those requests and the server, and answers them itself while it keeps a suggestion.
local server = require("limner.server")
local suggestions = require("limner.suggestion")

local M = {}

local METHOD, INVOKED, AUTOMATIC = "textDocument/inlineCompletion", 1, 2
local CATCH_UP_MS = 2000

local answer_neovim -- The handler of its latest request.
local served -- The server's latest text for Neovim, and its place.
local kept -- The plug-in's suggestions, which of them shows, and their place.
local invoked -- The latest request that the user made.
local own_params -- These tell the plug-in's requests from Neovim's.

local function place()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local buffer, line = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_line()
  return { buffer = buffer, row = row, before = line:sub(1, column), after = line:sub(column + 1) }
end

local function is_here(state)
  return state and vim.deep_equal(state.place, place())
end

local function is_awaited(client)
  return is_here(invoked) and invoked.client == client and (client.requests[invoked.id] or {}).type == "pending"
end

local function at_cursor(client, trigger)
  own_params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  own_params.context = { triggerKind = trigger }
  return own_params
end

--- What is left of the kept suggestion. It lasts while the user types just what it says.
local function left_of_kept()
  if not kept then
    return
  end
  local now, was, chosen = place(), kept.place, kept.choices[kept.index]
  local whole = was.before .. chosen.text
  local is_same_gap = now.buffer == was.buffer and now.row == was.row and now.after == was.after
  if is_same_gap and #was.before <= #now.before and #now.before < #whole and vim.startswith(whole, now.before) then
    return vim.tbl_extend("force", chosen, { text = whole:sub(#now.before + 1) })
  end
  kept = nil
end

---@return boolean whether a suggestion is kept here
local function show_kept(client)
  local left = left_of_kept()
  if left and answer_neovim then
    local choices = is_here(kept) and kept.choices or { left }
    local items = vim.tbl_map(function(choice)
      return suggestions.to_lsp(client, choice)
    end, choices)
    -- The handler fails if ghost text was switched off since. Neovim's next request brings a new one.
    if pcall(answer_neovim, nil, items, { client_id = client.id }) and #items > 1 then
      vim.lsp.inline_completion.select({ count = kept.index - 1 }) -- This also shows "(2/3)".
    end
  end
  return left ~= nil
end

--- Shows `rest` at the cursor, at once and whatever the server would say there. Without one, nothing is kept.
function M.keep(client, rest)
  served, kept = nil, rest and { place = place(), choices = { rest }, index = 1 }
  show_kept(client)
end

--- `text` is what is left of a suggestion that the user has typed into, perhaps with closers that a plug-in added.
--- The server remembers its suggestion, and at once fits it to the line as it is now.
---@return limner.Suggestion?
function M.catch_up(client, text)
  local left = left_of_kept()
  if left and left.text == text then
    return left
  end
  local answer = client:request_sync(METHOD, at_cursor(client, AUTOMATIC), CATCH_UP_MS, vim.api.nvim_get_current_buf())
  local item = answer and answer.result and answer.result[1]
  return item and suggestions.from_lsp(client, item)
end

--- Asks for the best guesses, however unsure, and passes them on unless the user has gone on meanwhile.
---@param on_guesses fun(guesses: limner.Suggestion[])
function M.invoke(client, on_guesses)
  if is_awaited(client) then
    invoked.on_guesses = on_guesses
    return
  end
  local request, tick = { client = client, place = place(), on_guesses = on_guesses }, vim.b.changedtick
  invoked = request
  request.id = server.request(client, METHOD, at_cursor(client, INVOKED), function(items)
    if not is_here(request) or vim.b.changedtick ~= tick then
      return
    elseif items and items[1] then
      request.on_guesses(vim.tbl_map(function(item)
        return suggestions.from_lsp(client, item)
      end, items))
    else
      server.say("No guess for this line.")
    end
  end)
end

--- Moves `step` places through the alternatives, and first asks for them if need be.
function M.cycle(client, step)
  local function move(from)
    kept.index = (from + step - 1) % #kept.choices + 1
    show_kept(client)
  end
  if is_here(kept) and kept.are_alternatives then
    return move(kept.index)
  end
  M.invoke(client, function(guesses)
    local showing = left_of_kept() or is_here(served) and served or {}
    local from = vim.iter(ipairs(guesses)):find(function(_, guess)
      return guess.text == showing.text
    end)
    kept = { place = place(), choices = guesses, are_alternatives = true }
    move(from or (step > 0 and 0 or 1))
  end)
end

vim.api.nvim_create_autocmd("InsertEnter", {
  group = vim.api.nvim_create_augroup("limner.ghost", {}),
  callback = function()
    answer_neovim, served, kept = nil, nil, nil
  end,
})

local intercepted = setmetatable({}, { __mode = "k" })

function M.intercept(client)
  if intercepted[client] then
    return
  end
  intercepted[client] = true
  local send = client.request
  function client.request(self, method, params, handler, ...)
    if method ~= METHOD or params == own_params or params.context.triggerKind ~= AUTOMATIC or not handler then
      return send(self, method, params, handler, ...)
    end
    answer_neovim = handler
    -- The server would drop the user's request for a newer one.
    if show_kept(client) or is_awaited(client) then
      return true
    end
    local asked_at = place()
    return send(self, method, params, function(failure, items, context)
      if left_of_kept() then
        return
      end
      for _, item in ipairs(items or {}) do
        item.insertText = suggestions.with_plain_line_ends(item.insertText)
      end
      served = items and items[1] and { place = asked_at, text = items[1].insertText }
      handler(failure, items, context)
    end, ...)
  end
end

return M
