"""The words inside identifiers and prose."""

from __future__ import annotations

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def split_words(text: str) -> list[str]:
    """Lower-case words, split at camel case and digits: `parseHTTPDate2` gives parse, http, date, 2."""
    return [word.lower() for word in _WORD.findall(text)]
