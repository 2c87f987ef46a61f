-- Where the server and the project are.
local M = {}

local BUILD_FILES =
  { "pom.xml", "settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts", ".classpath" }

local function holds(folder, name)
  return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
end

--- `limner` on the PATH, or else where install.py in this plug-in's checkout, pipx or uv has put it.
---@return string
function M.executable()
  local checkout = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h:h")
  local places = {
    "limner",
    checkout .. "/.venv/bin/limner",
    checkout .. "/.venv/Scripts/limner",
    vim.fs.normalize("~/.local/bin/limner"),
  }
  return vim.iter(places):find(function(path)
    return vim.fn.executable(path) == 1
  end) or "limner"
end

--- The outermost build around a file, so that its modules share one server; else its repository; else nothing.
---@param file string
---@return string?
function M.root(file)
  if file == "" then
    return nil
  end
  local build
  for folder in vim.fs.parents(file) do
    if folder == vim.fs.normalize("~") then
      break -- A repository of dotfiles is no reason to index a whole home.
    end
    local is_build = vim.iter(BUILD_FILES):any(function(name)
      return holds(folder, name)
    end)
    build = is_build and folder or build
    if holds(folder, ".git") then
      return build or folder
    end
  end
  return build
end

return M
