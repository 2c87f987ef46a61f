"""A table of token embeddings that stays on disk."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np


class Embeddings:
    """Rows are read, not mapped: a page fault maps its neighbours too, and soon the whole table would be resident."""

    def __init__(self, path: Path) -> None:
        table = np.load(path, mmap_mode="r")
        (self._count, self._width), self._type, self._start = table.shape, table.dtype, table.offset
        self._file = path.open("rb", buffering=0)
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return int(self._count)

    def of(self, tokens: Sequence[int]) -> np.ndarray:
        """[tokens, width], as float32. One caller at a time."""
        rows = np.zeros((len(tokens), self._width), self._type)
        for token, row in zip(tokens, rows):
            self._file.seek(self._start + int(token) * row.nbytes)
            self._file.readinto(row.data)
        return rows.astype(np.float32)
