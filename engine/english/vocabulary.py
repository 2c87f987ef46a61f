"""Which words are English, from `data/vocabulary.txt`. `training/vocabulary.py` makes that list."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from limner.engine.english.identifiers import ABBREVIATIONS
from limner.engine.storage import shipped

_PREFIX = re.compile(r"un|re|de|sub|pre|non|in(?=.{5})")
_ENDINGS = (("s", ""), ("ies", "y"), *((end, left) for end in ("ed", "er", "ers", "or", "able") for left in ("", "e")))
_SHORTEST_ROOT = 4
_SHORTEST_COMPOUND = 7


@cache
def _listed() -> frozenset[str]:
    return frozenset(shipped("vocabulary.txt").read_text(encoding="utf-8").split()).difference(ABBREVIATIONS)


@lru_cache(maxsize=20_000)
def is_english_word(word: str) -> bool:
    """Listed, or made from listed words as "subtask", "appender" and "barcode" are."""
    listed = _listed()
    roots = [word.removesuffix(end) + left for end, left in _ENDINGS if word.endswith(end)]
    roots += [root[prefix.end() :] for root in (word, *roots) if (prefix := _PREFIX.match(root))]
    if word in listed or any(len(root) >= _SHORTEST_ROOT and root in listed for root in roots):
        return True
    halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 2))
    return len(word) >= _SHORTEST_COMPOUND and any(map(listed.issuperset, halves))
