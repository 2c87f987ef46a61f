"""A language model's tokenizer, with the bytes of each token for healing and constraints."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from limner.engine.lm.errors import DamagedError

_FILL_MARKS = [
    ("<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>"),
    ("<fim_prefix>", "<fim_suffix>", "<fim_middle>"),
    ("<｜fim▁begin｜>", "<｜fim▁hole｜>", "<｜fim▁end｜>"),  # noqa: RUF001
]
_BYTE_TOKEN = re.compile(r"<0x([0-9A-F]{2})>")
# Byte-level BPE prints a visible byte as itself, and the others as the code points from 256 up.
_HIDDEN_BYTES = [*range(33), *range(127, 161), 173]
_UNHIDE = {256 + number: byte for number, byte in enumerate(_HIDDEN_BYTES)}


class Tokens:
    def __init__(self, path: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # The library raises nothing narrower.
            raise DamagedError(f"Cannot read the tokenizer {path}: {error}") from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # A marker's spelling inside the user's code is text.
        self._tokenizer.encode_special_tokens = True
        added = self._tokenizer.get_added_tokens_decoder()
        marks = {token.content: number for number, token in added.items()}
        #: Each marker's token, by its spelling.
        self.marks = marks
        #: The markers before the prefix, the suffix and the middle, where the model fills in the middle.
        self.fill_marks = next(([marks[m] for m in trio] for trio in _FILL_MARKS if marks.keys() >= set(trio)), None)
        bare = self._tokenizer.encode("a", add_special_tokens=False).ids
        framed = self._tokenizer.encode("a").ids
        #: What the model expects before any text.
        self.opening = framed[: framed.index(bare[0])]
        byte_level = self._tokenizer.token_to_id("Ġ") is not None
        #: The bytes of each token; none for a marker.
        self.pieces = [
            b"" if number in added else _bytes_of(self._tokenizer.id_to_token(number) or "", byte_level)
            for number in range(self._tokenizer.get_vocab_size())
        ]
        self._by_piece = np.array(sorted(range(len(self.pieces)), key=self.pieces.__getitem__), np.int32)
        self._sorted = [self.pieces[number] for number in self._by_piece.tolist()]
        self._adds_space = self.decode(bare) != "a"

    def encode(self, text: str) -> list[int]:
        """Tokens that spell `text` and nothing more, so that encoded parts can be joined."""
        text = text.encode(errors="replace").decode()
        if not self._adds_space:
            return self._tokenizer.encode(text, add_special_tokens=False).ids
        # SentencePiece puts a space before a text: let it fall before a line end, and drop both.
        tokens = self._tokenizer.encode("\n" + text, add_special_tokens=False).ids
        return tokens[next(at for at, token in enumerate(tokens) if b"\n" in self.pieces[token]) + 1 :]

    def decode(self, tokens: list[int] | tuple[int, ...]) -> str:
        return b"".join(self.pieces[token] for token in tokens).decode(errors="replace")

    def can_lengthen(self, start: bytes) -> bool:
        """Whether some token begins with `start` and goes on."""
        at = bisect_right(self._sorted, start)
        return at < len(self._sorted) and self._sorted[at].startswith(start)

    def agreeing_with(self, start: bytes) -> np.ndarray:
        """The tokens that can come first in a text that begins with `start`."""
        longer = self._by_piece[bisect_left(self._sorted, start) : bisect_left(self._sorted, start + b"\xff")]
        places = ((bisect_left(self._sorted, start[:size]), start[:size]) for size in range(1, len(start)))
        shorter = [self._by_piece[at] for at, piece in places if self._sorted[at : at + 1] == [piece]]
        return np.concatenate([longer, np.array(shorter, np.int32)])


def _bytes_of(token: str, byte_level: bool) -> bytes:
    if byte_level:
        return token.translate(_UNHIDE).encode("latin-1", "replace")
    byte = _BYTE_TOKEN.fullmatch(token)
    return bytes.fromhex(byte[1]) if byte else token.replace("▁", " ").encode()
