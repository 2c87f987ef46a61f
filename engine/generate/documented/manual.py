"""One archive's documented methods, searched by their words. It takes about 200 bytes a method."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Container, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from limner.engine.cache import read_entry, stamp_of, write_entry
from limner.engine.english.stems import keywords_of
from limner.engine.generate.documented.summaries import Documented, documented_in

_CACHE, _FORMAT = "manuals", "1"
# How much a word says of a method, in tenths, by where it stands.
_IN_NAME, _IN_CLASS, _IN_SUMMARY = 20, 12, 10
_MOST_READ = 3000
_USUAL_LENGTH = 10
_EVERYDAY = tuple(f"java.{name}." for name in ("lang", "util", "io", "nio.file", "time", "math", "text", "net"))
_EVERYDAY_BONUS = 1.3


class _Saved(NamedTuple):
    lines: bytes  # a method each
    postings: dict[str, bytes]  # for each word, its methods' numbers with its weight in the lowest byte


class Manual:
    def __init__(self, archive: Path) -> None:
        """Slow, unless the cache has it. An archive that cannot be read is empty."""
        try:
            version = f"{_FORMAT} {stamp_of(archive)}"
            if (saved := read_entry(_CACHE, archive, version, _Saved)) is None:
                write_entry(_CACHE, archive, version, saved := _indexed(archive))
        except (OSError, BadZipFile, RuntimeError, EOFError):
            saved = _Saved(b"", {})
        self._lines, self._postings = saved
        self._starts = np.flatnonzero(np.frombuffer(b"\n" + self._lines, np.uint8) == ord("\n"))

    def search(
        self, words: list[Mapping[str, float]], most: int, owners: Container[str] | None = None
    ) -> list[Documented]:
        """Best first. Each word is given as the stems that can stand for it, and how well."""
        scores = np.zeros(size := len(self._starts))
        for synonyms in words:
            best = np.zeros(size)
            for word, likeness in synonyms.items():
                packed = np.frombuffer(self._postings.get(word, b""), "<u4")
                rarity = math.log(1 + size / (1 + len(packed)))
                best[packed >> 8] = np.maximum(best[packed >> 8], likeness * rarity * (packed & 255))
            scores += best
        found = map(self._method, np.argsort(-scores, kind="stable")[: min(_MOST_READ, np.count_nonzero(scores))])
        return list(islice((method for method in found if owners is None or method.owner in owners), most))

    def _method(self, number: int) -> Documented:
        owner, name, count, summary = self._lines[self._starts[number] : self._starts[number + 1] - 1].split(b" ", 3)
        return Documented(owner.decode(), name.decode(), int(count), summary.decode())


def is_everyday(owner: str) -> bool:
    return owner.startswith(_EVERYDAY) and owner.count(".") <= 3 and not owner.startswith("java.lang.invoke")


def _indexed(archive: Path) -> _Saved:
    lines, seen, postings = list[str](), set[tuple[str, ...]](), defaultdict(list)
    for method in documented_in(archive):
        summary = keywords_of(method.summary)
        # Overloads for each primitive type say much the same.
        if (key := (method.owner, method.name, str(method.parameters), *summary[:2])) in seen:
            continue
        seen.add(key)
        weights = dict.fromkeys(summary, _IN_SUMMARY * min(1.0, (_USUAL_LENGTH / (len(summary) or 1)) ** 0.3))
        for name, weight in ((method.owner.rpartition(".")[2], _IN_CLASS), (method.name, _IN_NAME)):
            words = keywords_of(name)
            weights |= {word: max(weights.get(word, 0), weight / len(words) ** 0.3) for word in words}
        for word, share in weights.items():
            postings[word].append(
                len(lines) << 8 | round(share * (_EVERYDAY_BONUS if is_everyday(method.owner) else 1))
            )
        lines.append(" ".join(map(str, method)) + "\n")
    return _Saved("".join(lines).encode(), {word: np.array(at, "<u4").tobytes() for word, at in postings.items()})
