-- A suggestion at the cursor, and taking it whole or in parts.
local M = {}

---@class limner.Suggestion
---@field text string with "\n" for line ends, whatever the file has
---@field covered string the closers after the cursor that `text` holds too, and replaces
---@field command lsp.Command? adds the imports

local LETTERS = "%w_$\128-\255"

--- A buffer's lines hold no "\r", so Neovim would show and insert it as ^M.
function M.with_plain_line_ends(text)
  return (text:gsub("\r\n?", "\n"))
end

--- The server's items start at the cursor, and end on its line.
---@return limner.Suggestion
function M.from_lsp(client, item)
  local line, column = vim.api.nvim_get_current_line(), vim.api.nvim_win_get_cursor(0)[2]
  local last = vim.str_byteindex(line, client.offset_encoding, item.range["end"].character, false)
  local text = M.with_plain_line_ends(item.insertText)
  return { text = text, covered = line:sub(column + 1, last), command = item.command }
end

function M.to_lsp(client, suggestion)
  local start = vim.lsp.util.make_position_params(0, client.offset_encoding).position
  local last = start.character + vim.str_utfindex(suggestion.covered, client.offset_encoding)
  local range = { start = start, ["end"] = { line = start.line, character = last } }
  return { insertText = suggestion.text, range = range, command = suggestion.command }
end

function M.insert(client, suggestion)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local lines = vim.split(suggestion.text, "\n")
  vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #suggestion.covered, lines)
  vim.api.nvim_win_set_cursor(0, { row + #lines - 1, (#lines == 1 and column or 0) + #lines[#lines] })
  if suggestion.command then
    client:exec_cmd(suggestion.command, { bufnr = vim.api.nvim_get_current_buf() })
  end
end

--- A name, a number or a run of signs, with the white space before it.
function M.first_word(text)
  return text:match("^%s*[" .. LETTERS .. "]+") or text:match("^%s*[^%s" .. LETTERS .. "]*")
end

--- The rest of this line or, at its end, the next line that has code.
function M.first_line(text)
  return text:match("^%s*[^\n]*")
end

--- How many of the `covered` closers come before `rest`, so that stopping there doubles none and loses none.
local function closers_passed(covered, rest)
  local unpaired = rest:gsub("%b()", ""):gsub("%b[]", ""):gsub("%b{}", "")
  local passed = #covered
  for at = #unpaired, 1, -1 do
    if passed > 0 and unpaired:byte(at) == covered:byte(passed) then
      passed = passed - 1
    end
  end
  return passed
end

--- The command goes with the last part, so that it runs once, and never for code that was left out.
---@param head string a start of the suggestion's text
---@return limner.Suggestion first, limner.Suggestion? rest
function M.split(suggestion, head)
  local text, covered = suggestion.text:sub(#head + 1), suggestion.covered
  if not text:find("%S") then
    return suggestion
  end
  local passed = closers_passed(covered, text)
  return { text = head, covered = covered:sub(1, passed) },
    { text = text, covered = covered:sub(passed + 1), command = suggestion.command }
end

return M
