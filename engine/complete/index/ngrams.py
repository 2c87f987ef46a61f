"""A suffix index over lexemes, in flat arrays: 16 bytes a lexeme, and a look-up whose cost does not grow with it."""

from __future__ import annotations

import io
import mmap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from limner.engine.java.lexer import identity

FORMAT = 3
#: How many lexemes before a place are compared with those before the cursor. Every file is padded by as many.
WINDOW = 24
PADDING = 0
# A place's key holds these many bits of each of the lexemes before it, nearest first. So the places that share
# the last one, two, ... six lexemes with the cursor are nested ranges of the sorted keys.
_BITS = (20, 12, 8, 8, 8, 8)
_SHIFTS = [64 - sum(_BITS[: order + 1]) for order in range(len(_BITS))]
_SAMPLE = 32


def identities(lexemes: list[str], spellings: dict[int, str]) -> np.ndarray:
    """The number of each lexeme. `spellings` learns the way back."""
    numbers = {lexeme: identity(lexeme) for lexeme in set(lexemes)}
    spellings.update({number: lexeme for lexeme, number in numbers.items()})
    return np.fromiter(map(numbers.__getitem__, lexemes), np.uint32, len(lexemes))


class Ngrams(NamedTuple):
    """Immutable; a change of files makes a new one."""

    lexemes: np.ndarray  # of every file, in order
    starts: np.ndarray  # of each file in `lexemes`, and the end of the last
    keys: np.ndarray  # sorted
    places: np.ndarray  # in `lexemes`, of each key
    known: np.ndarray  # the distinct lexemes, sorted
    counts: np.ndarray  # of each distinct lexeme
    text_ends: np.ndarray  # of each distinct lexeme's spelling in `text`, after a leading zero
    text: np.ndarray

    @staticmethod
    def build(files: Iterable[np.ndarray], spellings: Mapping[int, str]) -> Ngrams:
        padding = np.full(WINDOW, PADDING, np.uint32)
        parts = [part for file in files for part in (padding, file)]
        lexemes = np.concatenate([*parts, padding])
        starts = np.cumsum([0, *map(len, parts)], dtype=np.int32)[::2]
        keys = np.zeros(len(lexemes), np.uint64)
        for back, bits in enumerate(_BITS, 1):
            keys <<= np.uint64(bits)
            keys[back:] |= lexemes[:-back] & np.uint32((1 << bits) - 1)
        places = np.argsort(keys).astype(np.int32)
        keys.sort()
        known, counts = np.unique(lexemes, return_counts=True)
        spelled = [spellings.get(number, "").encode(errors="replace") for number in known.tolist()]
        text_ends = np.cumsum([0, *map(len, spelled)], dtype=np.int64)
        text = np.frombuffer(b"".join(spelled), np.uint8)
        return Ngrams(lexemes, starts, keys, places, known, counts.astype(np.int32), text_ends, text)

    def file(self, number: int) -> np.ndarray:
        return self.lexemes[self.starts[number] + WINDOW : self.starts[number + 1]]

    def files_at(self, places: np.ndarray) -> np.ndarray:
        return self.starts.searchsorted(places, "right") - 1

    def after(self, context: list[int]) -> np.ndarray:
        """A sample of the places that follow the last one, two, ... lexemes of `context`, which is nearest first."""
        key, bounds = 0, []
        for number, bits, shift in zip(context, _BITS, _SHIFTS):
            key |= (number & ((1 << bits) - 1)) << shift
            bounds += [max(key - 1, 0), key | ((1 << shift) - 1)]
        edges = self.keys.searchsorted(np.array(bounds, np.uint64), "right").tolist()
        rows: set[int] = set()
        for low, high in zip(edges[::2], edges[1::2]):
            rows.update(range(low, high, (high - low) // _SAMPLE + 1))
        return self.places[sorted(rows)]

    def spelling(self, number: int) -> str:
        """Empty for a lexeme that is not here."""
        at = self._row(number)
        return "" if at is None else self.text[self.text_ends[at] : self.text_ends[at + 1]].tobytes().decode()

    def spellings(self) -> dict[int, str]:
        text, ends = self.text.tobytes(), self.text_ends.tolist()
        return {number: text[a:b].decode() for number, a, b in zip(self.known.tolist(), ends, ends[1:])}

    def count(self, number: int) -> int:
        at = self._row(number)
        return 0 if at is None else int(self.counts[at])

    def _row(self, number: int) -> int | None:
        at = int(self.known.searchsorted(np.uint32(number)))
        return at if at < len(self.known) and self.known[at] == number else None


def pack(arrays: Iterable[np.ndarray]) -> bytes:
    """Flat arrays as .npy records, each aligned so that `unpack` can map it."""
    stream = io.BytesIO()
    for array in arrays:
        np.lib.format.write_array(stream, array, (1, 0))
        stream.write(bytes(-stream.tell() % np.lib.format.ARRAY_ALIGN))
    return stream.getvalue()


def unpack(path: Path) -> list[np.ndarray]:
    """Views of a mapped file: only the pages that look-ups touch take memory."""
    arrays = []
    with path.open("rb") as stream:
        mapped = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        while stream.tell() < len(mapped):
            np.lib.format.read_magic(stream)
            (size,), _, kind = np.lib.format.read_array_header_1_0(stream)
            arrays.append(np.frombuffer(mapped, kind, size, stream.tell()))
            stream.seek(arrays[-1].nbytes + -arrays[-1].nbytes % np.lib.format.ARRAY_ALIGN, io.SEEK_CUR)
    return arrays
