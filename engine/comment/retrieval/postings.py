"""An inverted index over the documented declarations of some files, held in a few flat arrays."""

from __future__ import annotations

import math
from array import array
from collections.abc import Collection, Mapping, Sequence
from typing import Generic, TypeVar

import msgspec
import numpy as np

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.decoding.beam import best_indices

Key = TypeVar("Key")
_LONGEST_LIST = 3000  # a commoner term says little, and reading its list would slow down with the project's size


class Segment(msgspec.Struct, frozen=True, array_like=True):
    """One file's documented declarations, packed. `terms` and `counts` are arrays of 32-bit numbers."""

    declarations: list[bytes]
    terms: bytes
    counts: bytes

    @classmethod
    def of(cls, declarations: Sequence[Declaration]) -> Segment:
        terms = [Profile(declaration).terms() for declaration in declarations]
        flat = array("I", (term for some in terms for term in some))
        packed = [msgspec.msgpack.encode(declaration) for declaration in declarations]
        return cls(packed, flat.tobytes(), array("I", map(len, terms)).tobytes())

    def declaration(self, place: int) -> Declaration:
        return msgspec.msgpack.decode(self.declarations[place], type=Declaration)


class Postings(Generic[Key]):
    """Immutable, so threads may share it."""

    def __init__(self, segments: Mapping[Key, Segment]) -> None:
        self.segments = {key: segment for key, segment in segments.items() if segment.declarations}
        self._keys = list(self.segments)
        self._starts = np.cumsum([0, *(len(segment.declarations) for segment in self.segments.values())])
        terms = np.frombuffer(b"".join(segment.terms for segment in self.segments.values()), np.uint32)
        counts = np.frombuffer(b"".join(segment.counts for segment in self.segments.values()), np.uint32)
        order = np.argsort(terms, kind="stable")
        self._terms = terms[order]
        self._rows = np.repeat(np.arange(len(counts), dtype=np.int32), counts)[order]
        self._scales = (counts + 10.0) ** -0.3

    def __len__(self) -> int:
        return int(self._starts[-1])

    def search(self, terms: Mapping[int, float], count: int, skip: Collection[Key] = ()) -> list[tuple[Key, int]]:
        """The files and places of the declarations that share the most, and the rarest, terms."""
        wanted = np.fromiter(terms, np.uint32, len(terms))
        starts, ends = (self._terms.searchsorted(wanted, side).tolist() for side in ("left", "right"))
        scores = np.zeros(len(self))
        for weight, start, end in zip(terms.values(), starts, ends):
            if 0 < end - start <= _LONGEST_LIST:
                scores[self._rows[start:end]] += weight * math.log(1 + len(self) / (end - start))
        matched = np.flatnonzero(scores)
        rows = matched[best_indices(scores[matched] * self._scales[matched], 4 * count)]
        files = self._starts.searchsorted(rows, "right") - 1
        found = zip(files.tolist(), (rows - self._starts[files]).tolist())
        return [(self._keys[file], place) for file, place in found if self._keys[file] not in skip][:count]
