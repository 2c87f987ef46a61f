"""The key/value cache: one live sequence, and the branches that it left."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    size = min(len(first), len(second))
    if first[:size] == second[:size]:
        return size
    return next((at for at in range(size) if first[at] != second[at]), size)


class _Branch(NamedTuple):
    """`rows` belong to `tokens[start:]`."""

    tokens: list[int]
    start: int
    rows: np.ndarray


class KeyValueCache:
    """The graph writes into `rows` in place. What a rewind cuts off is kept, up to `spare` tokens in all.

    That one rule serves a beam's hypotheses, a backspace, and a return to the previous file.
    """

    def __init__(self, tensors: int, heads: int, capacity: int, head_size: int, spare: int) -> None:
        self.rows = np.zeros((tensors, 1, heads, capacity, head_size), np.float32)
        self.tokens: list[int] = []
        self._spare = spare
        self._branches: list[_Branch] = []

    def seek(self, wanted: list[int]) -> int:
        """Make the live sequence the longest known start of `wanted`, and return its length."""
        known = shared_length(self.tokens, wanted)
        left = None
        if known < len(self.tokens) <= known + self._spare:
            left = _Branch(self.tokens, known, self.rows[..., known : len(self.tokens), :].copy())
        while known < len(wanted) and (branch := self._continuing(wanted, known)):
            end = shared_length(branch.tokens, wanted)
            self.rows[..., known:end, :] = branch.rows[..., known - branch.start : end - branch.start, :]
            known = end
            if end == len(branch.tokens):
                self._branches = [other for other in self._branches if other is not branch]
        self.tokens = wanted[:known]
        if left:
            self._keep(left)
        return known

    def _continuing(self, wanted: list[int], known: int) -> _Branch | None:
        for branch in reversed(self._branches):
            covers = branch.start <= known < len(branch.tokens) and branch.tokens[known] == wanted[known]
            if covers and branch.tokens[:known] == wanted[:known]:
                return branch
        return None

    def _keep(self, branch: _Branch) -> None:
        self._branches.append(branch)
        while sum(len(kept.tokens) - kept.start for kept in self._branches) > self._spare:
            del self._branches[0]
