"""Code compression (Ling et al., 2016, section 6): frequent strings become single symbols.

Symbols 0 to 255 are bytes, so any text can be written; the rest are learned units. A sequence of symbols is held as a
string with one code point for each symbol, which makes finding a word in it a plain substring search.
"""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

END = 0  # also fed to the decoder before the first symbol
BYTES = 256
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+| +|[^\0]")
_LONGEST_UNIT = 32  # pieces
_SAMPLE = 150_000  # pieces; more text changes few units
_RAREST = 6


def pieces_of(text: str) -> list[str]:
    """Camel-case words, numbers, runs of spaces and single other characters. A unit is made of whole pieces."""
    return _PIECE.findall(text)


class Compression:
    def __init__(self, units: Sequence[str] = ()) -> None:
        self.units = list(units)
        self.texts = [b"", *(bytes([byte]) for byte in range(1, BYTES)), *(_utf8(unit) for unit in units)]
        self._trie: dict[Any, Any] = {}
        for symbol, unit in enumerate(units, BYTES):
            node = self._trie
            for piece in pieces_of(unit):
                node = node.setdefault(piece, {})
            node[None] = chr(symbol)

    def __len__(self) -> int:
        return len(self.texts)

    def encode(self, text: str) -> str:
        """The longest unit at each piece, from the left."""
        pieces, symbols, at = pieces_of(text), [], 0
        while at < len(pieces):
            node, found, end = self._trie, None, at + 1
            for ahead in range(at, len(pieces)):
                if pieces[ahead] not in node:
                    break
                node = node[pieces[ahead]]
                if None in node:
                    found, end = node[None], ahead + 1
            symbols.append(found or _utf8(pieces[at]).decode("latin-1"))
            at = end
        return "".join(symbols)

    def decode(self, symbols: str) -> str:
        return b"".join(self.texts[ord(symbol)] for symbol in symbols).decode(errors="replace")


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def learn_units(texts: Iterable[str], most: int, alone: Collection[str] = ()) -> list[str]:
    """Repeatedly replace the string `v` with the largest `(len(v) - 1) * count(v)` by a new symbol.

    A piece in `alone` may become a unit but never part of a longer one, where no pointer could reach it.
    """
    if not most:
        return []
    codes: dict[str, str] = {}
    lines, size = [], 0
    for text in texts:
        lines.append("".join(codes.setdefault(piece, chr(len(codes) + 1)) for piece in pieces_of(text)))
        size += len(lines[-1])
        if size > max(_SAMPLE, 200 * most):
            break
    corpus = "\0".join(lines)
    piece_of = {code: piece for piece, code in codes.items()}
    length = {code: len(_utf8(piece)) for code, piece in piece_of.items()}
    barriers = {"\0", *(codes[piece] for piece in alone if piece in codes)}

    # Replacing one string never makes another worth more, so a stale gain is an upper bound and few need recounting.
    heap = [(-(sum(map(length.__getitem__, run)) - 1) * count, run, run, 0) for run, count in _runs(corpus, barriers)]
    heapq.heapify(heap)
    rules: list[tuple[str, str]] = []
    units: list[str] = []
    while heap and len(units) < most:
        _, run, form, applied = heapq.heappop(heap)
        for old, new in rules[applied:]:
            form = form.replace(old, new)
        saved = sum(map(length.__getitem__, form)) - 1
        count = corpus.count(form) if saved else 0
        if count < _RAREST:
            continue
        if heap and saved * count < -heap[0][0]:
            heapq.heappush(heap, (-saved * count, run, form, len(rules)))
            continue
        units.append("".join(map(piece_of.__getitem__, run)))
        symbol = form if len(form) == 1 else chr(len(length) + 1)
        length[symbol] = 1
        if symbol != form:
            rules.append((form, symbol))
            corpus = corpus.replace(form, symbol)
    return units


def _runs(corpus: str, barriers: set[str]) -> Iterable[tuple[str, int]]:
    """Frequent runs of pieces with their counts. Only a frequent run can grow into a longer frequent one."""
    yield from ((code, count) for code, count in Counter(corpus).items() if count >= _RAREST and code != "\0")
    corpus += "\0"
    starts = [at for at, code in enumerate(corpus) if code not in barriers]
    for size in range(2, _LONGEST_UNIT + 1):
        starts = [at for at in starts if corpus[at + size - 1] not in barriers]
        runs = [corpus[at : at + size] for at in starts]
        frequent = {run: count for run, count in Counter(runs).items() if count >= _RAREST}
        starts = [at for at, run in zip(starts, runs) if run in frequent]
        yield from frequent.items()
