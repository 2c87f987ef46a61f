"""Words that rule each other out: opposites, units, and the two ends of an exchange."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set

from limner.engine.english.stems import rough_stem, stem

# A text that takes one side contradicts a text that takes another.
_OPPOSITES = (
    "min minimum minimal smallest lowest least shortest earliest oldest"
    " / max maximum maximal largest highest biggest greatest longest latest newest",
    "ascending increasing / descending decreasing",
    "first leading start begin left prefix / last trailing end right suffix",
    "upper uppercase capital / lower lowercase",
    "encode encrypt escape / decode decrypt unescape",
    "compress zip gzip deflate pack / decompress unzip gunzip inflate unpack",
    "serialize / deserialize",
    "read load / write save",
    "add plus next later tomorrow / subtract minus previous ago yesterday earlier",
    "before earlier / after",
    "remove drop delete discard / keep retain",
    "key / value",
    "even / odd",
    "ceiling up / floor down",
    "union / intersection",
    "any / every",
    "positive / negative",
    "big / little",
    "enable / disable",
    "enqueue / dequeue",
    "increment / decrement",
    "upload / download",
    "nanosecond nanos / microsecond micros / millisecond millis ms / seconds / minute / hour / day / week / month"
    " / year",
)
# One piece of code often has both sides of these, so they only tell two declarations apart.
_COUNTERPARTS = (
    "add append insert put register attach / remove removal delete unregister deregister detach clear",
    "start begin / stop finish",
    "prepend head / append tail",
    "open / close",
    "top / bottom",
    "width / height",
    "row / column",
    "reader readable / writer writable",
    "input inbound incoming / output outbound outgoing",
    "activate / deactivate passivate",
    "active / idle inactive",
    "connect / disconnect",
    "lock / unlock",
    "acquire borrow / release",
    "push / pop",
    "send / receive",
    "import / export",
    "show / hide",
    "include / exclude",
    "greater larger above / less smaller below",
    "success succeed / failure fail",
    "valid / invalid",
    "parent / child children",
    "request / response",
    "client / server",
    "local / remote",
    "absolute / relative",
    "sync synchronous / async asynchronous",
)


def _sides(rows: tuple[str, ...], key: Callable[[str], str]) -> list[list[frozenset[str]]]:
    return [[frozenset(map(key, side.split())) for side in row.split("/")] for row in rows]


_OPPOSITE_STEMS = _sides(_OPPOSITES, stem)
_CONTRASTS = _sides(_OPPOSITES + _COUNTERPARTS, rough_stem)


def opposed(said: Set[str], described: Set[str]) -> bool:
    """Whether both sets of stems take a side among some opposites or units, and never the same one."""
    for sides in _OPPOSITE_STEMS:
        ours, theirs = ({side for side in sides if not side.isdisjoint(words)} for words in (said, described))
        if ours and theirs and ours.isdisjoint(theirs):
            return True
    return False


def contrasts(word: str) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """For each contrast that a rough stem is part of, the rough stems on its side and those on the others."""
    for sides in _CONTRASTS:
        for side in sides:
            if word in side:
                yield side, frozenset().union(*sides) - side
