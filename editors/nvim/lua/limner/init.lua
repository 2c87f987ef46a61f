-- The functions that a configuration may call. See `:help limner-api`.
local inline = require("limner.inline")

return {
  accept = inline.accept,
  complete = inline.complete,
  status = require("limner.status").line,
}
