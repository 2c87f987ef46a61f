"""A small sentence encoder, which finds recipes that a hint asks for in other words. Hints work without it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from limner.engine.cache import read_entry, write_entry
from limner.engine.decoding.graph import Graph
from limner.engine.decoding.hub import Progress, download
from limner.engine.errors import LimnerError
from limner.engine.storage import cache_path, write_atomically

MODEL = "Xenova/all-MiniLM-L6-v2"
_FORMAT = 1
_GRAPH, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_MOST_TOKENS = 64
_BATCH = 32


def _folder() -> Path:
    return cache_path(f"sentence-encoder-v{_FORMAT}")


def is_encoder_installed() -> bool:
    return all((_folder() / name).is_file() for name in (_GRAPH, _TOKENIZER))


def install_encoder(progress: Progress) -> None:
    """A sound copy is kept, and a damaged one replaced."""
    was_installed = is_encoder_installed()
    try:
        SentenceEncoder()
    except LimnerError:
        source = download(MODEL, [_GRAPH, _TOKENIZER], progress, afresh=was_installed)
        try:
            for name in (_TOKENIZER, _GRAPH):
                write_atomically(_folder() / name, (source / name).read_bytes())
        except OSError as error:
            raise LimnerError(f"Cannot write the sentence encoder to {_folder()}: {error}") from error


class SentenceEncoder:
    def __init__(self, threads: int = 1) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(_folder() / _TOKENIZER))
            self._graph = Graph(_folder() / _GRAPH, {}, threads)
        except Exception as error:  # Neither library has an exception class of its own for a bad file.
            raise LimnerError(f"The sentence encoder in {_folder()} is damaged; run `limner setup`.") from error
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()

    def knows(self, word: str) -> bool:
        """Whether it is among the common English words that the encoder has whole."""
        return self._tokenizer.token_to_id(word) is not None

    def words(self) -> list[str]:
        """All that it `knows`, and the pieces of other words."""
        return list(self._tokenizer.get_vocab())

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors, [texts, width]. Texts of one length share a batch, so that none is padded."""
        tokens = [self._tokenizer.encode(text.encode(errors="replace").decode()).ids for text in texts]
        vectors: dict[int, np.ndarray] = {}
        for length in set(map(len, tokens)):
            places = [place for place, ids in enumerate(tokens) if len(ids) == length]
            for start in range(0, len(places), _BATCH):
                batch = places[start : start + _BATCH]
                ids = np.array([tokens[place] for place in batch], np.int64)
                states = self._graph(input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=np.zeros_like(ids))
                vectors.update(zip(batch, states[0].mean(axis=1)))
        stacked = np.stack([vectors[place] for place in range(len(texts))])
        return stacked / np.linalg.norm(stacked, axis=1, keepdims=True)

    def encode_once(self, texts: Sequence[str], kind: str = "phrases") -> np.ndarray:
        """For the cookbook's phrases, which take seconds: the last answer of each `kind` is kept in the cache."""
        version = hashlib.sha256(repr(texts).encode()).hexdigest()
        packed = read_entry(kind, _folder(), version, bytes)
        if packed is None:
            packed = self.encode(texts).astype("<f2").tobytes()
            write_entry(kind, _folder(), version, packed)
        return np.frombuffer(packed, "<f2").reshape(len(texts), -1).astype(np.float32)


class Paraphrases:
    """How near a hint is, in meaning, to each of several groups of phrases."""

    def __init__(self, encoder: SentenceEncoder, groups: Sequence[Sequence[str]]) -> None:
        self.encoder = encoder
        self._phrases = encoder.encode_once([phrase for group in groups for phrase in group])
        self._starts = np.cumsum([0, *map(len, groups)])[:-1]
        centres = np.add.reduceat(self._phrases, self._starts)
        self._centres = centres / np.linalg.norm(centres, axis=1, keepdims=True)

    def nearness(self, hint: np.ndarray) -> np.ndarray:
        """The mean of two cosines for each group: of its nearest phrase, and of its centre."""
        return (np.maximum.reduceat(self._phrases @ hint, self._starts) + self._centres @ hint) / 2
