"""From words and code to the numbers that the network reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from limner.engine.decoding.lpn.compression import END, Compression, learn_units, pieces_of

LETTERS = 8  # read from each end of a word
MARKS = 32
_OFTEN_COPIED = 0.15


class Word(NamedTuple):
    """`field` counts from 0. A singular field is one word, however long. `mark` is any fact about it, below `MARKS`."""

    text: str
    field: int
    mark: int = 0


class Example(NamedTuple):
    words: Sequence[Word]
    code: str


class Target(NamedTuple):
    """An output as symbols, `END` included, and each place where a word spells a part of it."""

    symbols: np.ndarray  # [T]
    copies: np.ndarray  # [N, 3]: start, end, word


class Lexicon:
    """The frequent input words, which have a vector beside the one built from their letters, and the output symbols."""

    def __init__(self, words: Sequence[str], units: Sequence[str]) -> None:
        self.words = list(words)
        self.compression = Compression(units)
        self._ids = {word: number for number, word in enumerate(words, 1)}
        self.spell = lru_cache(1 << 16)(self.compression.encode)

    @classmethod
    def learn(cls, examples: Sequence[Example], words: int, units: int) -> Lexicon:
        counts = Counter(text for example in examples for text in {word.text.lower() for word in example.words})
        frequent = [text for text, count in counts.most_common(words) if count > 2]
        alone = _often_copied(examples[:20_000])
        return cls(frequent, learn_units((example.code for example in examples), units, alone))

    def source(self, words: Sequence[Word]) -> np.ndarray:
        """[S, 3]: each word's id (0 if rare), field (from 1; 0 pads) and mark."""
        return np.array([(self._ids.get(text.lower(), 0), field + 1, mark) for text, field, mark in words], np.int16)

    def target(self, words: Sequence[Word], code: str) -> Target:
        symbols, copies = self.compression.encode(code), []
        for number, word in enumerate(words):
            spelling = self.spell(word.text)
            start = symbols.find(spelling) if spelling else -1
            while start >= 0:
                copies.append((start, start + len(spelling), number))
                start = symbols.find(spelling, start + 1)
        return Target(np.array([*map(ord, symbols), END], np.int32), np.array(copies, np.int32).reshape(-1, 3))


def letters_of(words: Sequence[Word]) -> np.ndarray:
    """[S, 2, LETTERS]: each word's end read forwards and its start read backwards, padded in front."""
    return np.frombuffer(b"".join(_ends(word.text) for word in words), np.uint8).reshape(-1, 2, LETTERS)


@lru_cache(1 << 16)
def _ends(text: str) -> bytes:
    data = text.encode(errors="replace")
    return data[-LETTERS:].rjust(LETTERS, b"\0") + data[:LETTERS][::-1].rjust(LETTERS, b"\0")


def _often_copied(examples: Sequence[Example]) -> set[str]:
    """The pieces of code that often stand in an input word too. Punctuation alone is not worth a pointer."""
    seen: Counter[str] = Counter()
    copied: Counter[str] = Counter()
    for words, code in examples:
        reachable = {word.text for word in words if word.text in code and (len(word.text) > 1 or word.text.isalnum())}
        offered = {piece for text in reachable for piece in pieces_of(text)}
        pieces = pieces_of(code)
        seen.update(pieces)
        copied.update(piece for piece in pieces if piece in offered)
    return {piece for piece, count in copied.items() if count >= _OFTEN_COPIED * seen[piece] and piece.strip()}
