"""Words without their endings, and without filler."""

from __future__ import annotations

from functools import lru_cache

import snowballstemmer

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


def keywords_of(text: str) -> list[str]:
    """The stemmed words of identifiers or prose, in order, without filler."""
    return [stem(word) for word in split_words(text) if word not in STOP_WORDS]
