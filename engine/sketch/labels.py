"""Labels: the calls, types and keywords that describe a sketch."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import snowballstemmer

from limner.engine.java.types import CONSTRUCTOR, PRIMITIVES
from limner.engine.java.words import split_words
from limner.engine.sketch.grammar import Sketch, Try, calls_of, steps_of

STOP_WORDS = frozenset(
    """a an the of to in into on at by for from with as is are was be been it its this that these those and or
    my our your their some given specified please i we you will should can which s do does has have then so
    using use via here there""".split()  # noqa: SIM905
)


class Labels(NamedTuple):
    """Method names (`readLine`), simple class names (`FileReader`) and stemmed words (`read`), each sorted."""

    calls: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def keywords_of(text: str) -> list[str]:
    """The stemmed words of identifiers or prose, in order, without filler."""
    return [stem(word) for word in split_words(text) if word not in STOP_WORDS]


def labels_of(sketch: Sketch, keywords: Iterable[str] = ()) -> Labels:
    """The sketch's own labels, plus `keywords` from the name and Javadoc of the method that it came from."""
    calls = calls_of(sketch)
    names = {call.name for call in calls} - {CONSTRUCTOR}
    qualified = {name for call in calls for name in (call.owner, *call.params)}
    qualified.update(c.exception for step in steps_of(sketch) if isinstance(step, Try) for c in step.catches)
    types = {name.rstrip("[]").rpartition(".")[2] for name in qualified} - PRIMITIVES.keys()
    words = {word for name in names | types for word in keywords_of(name)}
    return Labels(tuple(sorted(names)), tuple(sorted(types)), tuple(sorted(words.union(keywords))))
