-- The functions that a configuration may call. See `:help limner-api`.
local inline = require("limner.inline")

return {
  accept = inline.accept,
  accept_word = inline.accept_word,
  accept_line = inline.accept_line,
  next = inline.next,
  previous = inline.previous,
  complete = inline.complete,
  status = require("limner.status").line,
}
