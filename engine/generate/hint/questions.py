"""A question about how to do something, as the order to do it."""

from __future__ import annotations

import re

_JAVA = r"java(?:[ ]?(?:se[ ]?)?\d[\d.]*)?"
_WAY = r"(?:way|method|approach|function|means|idiom|api)"
_OPENING = re.compile(
    rf"""^(?:(?:in\ )?{_JAVA}\s*[:,-]\s*|{_JAVA}\ (?=how|what))?(?:
        how\ (?:(?:do|can|could|would|should|does|might)\ (?:i|you|we|one)|(?:best\ )?to)\ (?:go\ about\ )?
      | (?:what(?:'s|\ is)\ |is\ there\ )?(?:the\ |an?\ |any\ )?(?:(?:most\ )?[\w-]+(?:\ and\ \w+)?\ )?{_WAY}
        \ (?:in\ {_JAVA}\ )?(?:to|of(?=\ \w+ing\b)|for(?=\ \w+ing\b))[ ]
      | is\ it\ possible\ to\ | can\ i\ (?=.*\?$)
    )?""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKING = re.compile(r"(?i)^(?:\W*java\b|in java|how|what|is|can|best|easiest|simplest|fastest|\w+ way\b)")
_CLOSING = re.compile(rf"(?i),? \(?(?:in|with|using|from) {_JAVA}\)?(?=[\s?.]*$)|\s*[(\[]java[)\]]")


def as_order(text: str) -> str:
    """Any other text comes back as it is."""
    order = _CLOSING.sub("", _OPENING.sub("", text) if _ASKING.match(text) else text)
    return (order.rstrip("? ") or text) if order != text else text
