"""Words without their endings, and without filler.

The GED was trained on `stem` and the review network on `rough_stem`: a change to either needs new weights.
"""

from __future__ import annotations

from functools import lru_cache

import snowballstemmer

from limner.engine.english.identifiers import ABBREVIATIONS
from limner.engine.english.words import split_words

STOP_WORDS = frozenset(
    """a an the of to in into on at by for from with as is are was be been it its this that these those and or
    my our your their some given specified please i we you will should can which s do does has have then so
    using use via here there""".split()  # noqa: SIM905
)


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


@lru_cache(maxsize=20_000)
def rough_stem(word: str) -> str:
    """A key that a word shares with its inflections and its abbreviation, but not with what is derived from it.

    `stem` joins "active" and "activate", or "use" and "useful", which suits a search and not the check of a claim.
    """
    word = ABBREVIATIONS.get(word, word)
    for suffix, left in (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", "")):
        if word.endswith(suffix) and len(word) - len(suffix) + len(left) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(suffix) + left
            break
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        return word[:-1]
    return word


def keywords_of(text: str) -> list[str]:
    """The stemmed words of identifiers or prose, in order, without filler."""
    return [stem(word) for word in split_words(text) if word not in STOP_WORDS]
