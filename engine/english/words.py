"""The words inside identifiers and prose."""

from __future__ import annotations

import regex

_WORD = regex.compile(r"(?:\p{Lu}\p{M}*)+(?!\p{Ll}|\p{M})|[\p{Lu}\p{Lt}]?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+|\d+")


def split_words(text: str) -> list[str]:
    """Lower-case words of any script, split at camel case and digits: `parseHTTPDate2` gives parse, http, date, 2."""
    return [word.lower() for word in _WORD.findall(text)]
