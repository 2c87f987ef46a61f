-- The subcommands of `:Limner`.
local progress = require("limner.progress")
local server = require("limner.server")
local status = require("limner.status")

local M = {}

local function choose_candidate(client, place, hint, by_writer)
  local buffer = vim.uri_to_bufnr(place.textDocument.uri)
  local tick = vim.b[buffer].changedtick
  local asked = vim.tbl_extend("error", place, { hint = hint, writer = by_writer })
  server.execute(client, "limner.candidates", { asked }, function(candidates)
    local writer = status.of(client).writer
    if by_writer and #candidates == 0 then
      return -- The server has said why.
    elseif not by_writer and type(writer) == "table" and type(writer.problem) ~= "string" then
      table.insert(candidates, { code = "Write with " .. vim.fs.basename(writer.model) })
    elseif #candidates == 0 then
      return server.say("Nothing that compiles here matches that hint. Try other words, or name a call or a type.")
    end
    vim.ui.select(candidates, {
      prompt = "Limner: " .. hint,
      kind = "limner",
      format_item = function(candidate)
        return (candidate.code:gsub("%s+", " "))
      end,
    }, function(chosen)
      if chosen and vim.b[buffer].changedtick ~= tick then
        server.say("The file has changed. Ask again.", vim.log.levels.WARN)
      elseif chosen and not chosen.edit then
        choose_candidate(client, place, hint, true)
      elseif chosen then
        vim.lsp.util.apply_workspace_edit(chosen.edit, client.offset_encoding)
      end
    end)
  end)
end

local function pausing(is_paused)
  return function()
    for _, client in ipairs(server.needed()) do
      server.execute(client, "limner.pause", { is_paused }, function(now)
        server.say(now.state)
      end)
    end
  end
end

local function action(name)
  return function()
    if server.needed(0)[1] then
      vim.lsp.buf.code_action({ context = { only = { "refactor.rewrite.limner." .. name } }, apply = true })
    end
  end
end

local subcommands = {
  pause = pausing(true),
  resume = pausing(false),
  javadoc = action("javadoc"),
  implement = action("implement"),
  test = action("test"),
  cancel = progress.cancel,
  restart = server.restart,
}

function subcommands.status()
  for _, client in ipairs(server.needed()) do
    server.say(table.concat(vim.list_extend(status.describe(client), status.of(client).problems), "\n"))
  end
end

function subcommands.generate(hint)
  local client = server.needed(0)[1]
  if not client then
    return
  end
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  if hint ~= "" then
    return choose_candidate(client, place, hint)
  end
  vim.ui.input({ prompt = "Hint: " }, function(typed)
    if typed and typed:find("%S") then
      choose_candidate(client, place, typed)
    end
  end)
end

--- Every server is asked, so that each loads the model. A lock in the cache lets only one of them fetch it.
function subcommands.download()
  for _, client in ipairs(server.needed()) do
    client:request("workspace/executeCommand", { command = "limner.downloadModel" }, function(failure, now)
      local outcome = now and "The language model is ready." or "The download was cancelled."
      server.say(failure and failure.message or outcome, failure and vim.log.levels.ERROR)
    end)
  end
end

function subcommands.log()
  vim.cmd("tabedit + " .. vim.fn.fnameescape(require("vim.lsp.log").get_filename()))
end

--- The subcommands that can follow what is on the command line.
function M.names(word, line)
  if line:find("Limner%s+%S+%s") then
    return {}
  end
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, word)
  end, vim.tbl_keys(subcommands))
  table.sort(names)
  return names
end

function M.run(arguments)
  local name, rest = arguments:match("^%s*(%S*)%s*(.*)")
  local subcommand = subcommands[name == "" and "status" or name]
  if not subcommand then
    local known = table.concat(M.names("", ""), ", ")
    return server.say(("There is no command `%s`. Known: %s."):format(name, known), vim.log.levels.ERROR)
  end
  subcommand(rest)
end

return M
