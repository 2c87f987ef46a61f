"""A trained model on disk.

model.json        format, sizes, checksums and what the card says
vocabularies.gz   JSON: the tokens of each vocabulary
weights.npz       every tensor once, under its PyTorch name, as float16 or as int8 with a scale for each row
NAME.onnx         graphs that refer to those tensors by name
README.md         the model card
"""

from __future__ import annotations

import gzip
import hashlib
import io
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from limner.engine.decoding.graph import Graph
from limner.engine.decoding.vocabulary import Vocabularies, Vocabulary
from limner.engine.errors import LimnerError
from limner.engine.storage import shipped

FORMAT = 1
MANIFEST = "model.json"
VOCABULARIES = "vocabularies.gz"
WEIGHTS = "weights.npz"
SCALE_SUFFIX = ":scale"


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    name: str
    config: dict[str, Any]
    graphs: dict[str, dict[str, str]]  # graph -> its initializers -> their names in the weights
    checksums: dict[str, str]
    card: dict[str, Any]


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            content = (path / MANIFEST).read_bytes()
            version = msgspec.json.decode(content, type=_Versioned).format
            if version != FORMAT:
                remedy = "Upgrade Limner" if version > FORMAT else "Train it again with `limner train`"
                raise LimnerError(f"The model in {path} has format {version}; this Limner reads {FORMAT}. {remedy}.")
            self.manifest = msgspec.json.decode(content, type=Manifest)
        except (OSError, UnicodeError, msgspec.DecodeError) as error:
            raise self._damaged(f"{MANIFEST}: {error}") from error

    @classmethod
    def open(cls, name: str, models: Path | None = None) -> ModelFolder:
        """The user's own model `models/name` if there is one, else the shipped one."""
        if models is not None and not models.is_dir():
            raise LimnerError(f"There is no models folder {models}. Name the folder that `limner train` wrote.")
        path = models / name if models is not None and (models / name).exists() else shipped("models", name)
        if not path.exists():
            raise LimnerError(f"There is no trained model '{name}'. Run `limner train {name}`.")
        folder = cls(path)
        if folder.manifest.name != name:
            raise folder._damaged(f"it holds the model '{folder.manifest.name}'")
        return folder

    @property
    def config(self) -> dict[str, Any]:
        return self.manifest.config

    @cached_property
    def vocabularies(self) -> Vocabularies:
        return decode_vocabularies(self._read(VOCABULARIES))

    def weights(self, names: Iterable[str] | None = None) -> dict[str, np.ndarray]:
        """Tensors by their PyTorch names, widened to float32."""
        with np.load(io.BytesIO(self._read(WEIGHTS)), allow_pickle=False) as stored:
            if names is None:
                names = [name for name in stored if not name.endswith(SCALE_SUFFIX)]
            return {name: _widen(stored[name], stored.get(name + SCALE_SUFFIX)) for name in names}

    def graph(self, name: str, threads: int = 1) -> Graph:
        serialised = self._read(f"{name}.onnx")
        try:
            sources = self.manifest.graphs[name]
            weights = self.weights(set(sources.values()))
            return Graph(serialised, {inner: weights[source] for inner, source in sources.items()}, threads)
        except LimnerError:
            raise
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise self._damaged(f"{name}.onnx does not load: {error}") from error

    def _read(self, name: str) -> bytes:
        try:
            content = (self.path / name).read_bytes()
        except OSError as error:
            raise self._damaged(f"{name}: {error.strerror}") from error
        if checksum(content) != self.manifest.checksums.get(name):
            raise self._damaged(f"{name} does not match its checksum")
        return content

    def _damaged(self, cause: str) -> LimnerError:
        return LimnerError(
            f"The model in {self.path} is damaged ({cause}). "
            "Train it again, remove the folder to use the shipped model, or reinstall Limner if it is the shipped one."
        )


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def encode_vocabularies(vocabularies: Vocabularies) -> bytes:
    return gzip.compress(msgspec.json.encode({name: known.tokens for name, known in vocabularies.items()}), mtime=0)


def decode_vocabularies(content: bytes) -> Vocabularies:
    return {name: Vocabulary(tokens) for name, tokens in msgspec.json.decode(gzip.decompress(content)).items()}


def _widen(values: np.ndarray, scale: np.ndarray | None) -> np.ndarray:
    if scale is not None:
        return np.multiply(values, scale, dtype=np.float32)
    return values.astype(np.float32) if values.dtype == np.float16 else values
