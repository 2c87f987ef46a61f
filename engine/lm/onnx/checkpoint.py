"""Read a Llama or Qwen2 checkpoint (config.json and safetensors files) without torch."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from limner.engine.errors import LimnerError
from limner.engine.lm.errors import DamagedError

ARCHITECTURES = {"llama": "LlamaForCausalLM", "qwen2": "Qwen2ForCausalLM"}
_DTYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_SLAB = 2048


class LlamaConfig(msgspec.Struct, frozen=True):
    """The fields of config.json that shape the network, under their names there."""

    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    head_dim: int
    max_position_embeddings: int
    rms_norm_eps: float
    rope: dict[str, Any]

    def frequencies(self) -> np.ndarray:
        """The angle a position adds to each rotated pair of a head."""
        angles = self.rope["rope_theta"] ** (-np.arange(0, self.head_dim, 2) / self.head_dim)
        kind = self.rope.get("rope_type") or self.rope.get("type") or "default"
        if kind == "default":
            return angles
        if kind == "linear":
            return angles / self.rope["factor"]
        if kind == "llama3":
            low, high = self.rope["low_freq_factor"], self.rope["high_freq_factor"]
            turns = self.rope["original_max_position_embeddings"] * angles / (2 * math.pi)
            kept = np.clip((turns - low) / (high - low), 0, 1)
            return angles * (kept + (1 - kept) / self.rope["factor"])
        raise LimnerError(f"The model scales its rotary positions by '{kind}', which Limner does not support.")


def read_config(folder: Path) -> LlamaConfig:
    path = folder / "config.json"
    try:
        raw = json.loads(path.read_bytes())
        if raw.get("model_type") not in ARCHITECTURES:
            name = (raw.get("architectures") or [raw.get("model_type", "unnamed")])[0]
            raise LimnerError(
                f"The model's architecture is {name}; Limner runs {' and '.join(ARCHITECTURES.values())}."
            )
        if raw.get("hidden_act", "silu") != "silu":
            raise LimnerError(f"The model's activation is {raw['hidden_act']}; Limner supports silu.")
        heads = raw["num_attention_heads"]
        rope = {"rope_theta": raw.get("rope_theta") or 10000.0}
        rope |= raw.get("rope_parameters") or raw.get("rope_scaling") or {}
        defaults = {"num_key_value_heads": heads, "head_dim": raw["hidden_size"] // heads, "rms_norm_eps": 1e-6}
        given = {key: value for key, value in raw.items() if value is not None}
        config = msgspec.convert(defaults | given | {"rope": rope}, LlamaConfig)
        config.frequencies()
    except (OSError, ValueError, KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise DamagedError(f"Cannot read the model's configuration {path}: {error!r}") from error
    return config


class Checkpoint:
    """A folder's safetensors files, read a tensor at a time. The safetensors package would need torch for bf16."""

    def __init__(self, folder: Path) -> None:
        self._entries: dict[str, tuple[Path, int, dict[str, Any]]] = {}
        for path in sorted(folder.glob("*.safetensors")):
            try:
                self._read_header(path)
            except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
                raise DamagedError(f"The weights in {path} are damaged: {error}") from error
        if not self._entries:
            raise LimnerError(f"{folder} holds no .safetensors weights.")

    def _read_header(self, path: Path) -> None:
        size = path.stat().st_size
        with path.open("rb") as stream:
            length = int.from_bytes(stream.read(8), "little")
            if length > size:
                raise ValueError("the header is longer than the file")
            header = json.loads(stream.read(length))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            if 8 + length + entry["data_offsets"][1] > size:
                raise ValueError("the file is cut short")
            self._entries[name] = (path, 8 + length + entry["data_offsets"][0], entry)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> np.ndarray:
        """The tensor as float32."""
        return self._rows(name, 0, self.shape(name)[0])

    def shape(self, name: str) -> list[int]:
        if name not in self._entries:
            raise LimnerError(f"The model's weights lack {name}.")
        return self._entries[name][2]["shape"]

    def slabs(self, name: str) -> Iterator[np.ndarray]:
        """A matrix as float32, some rows at a time: a vocabulary's table is a good part of a whole model."""
        count = self.shape(name)[0]
        return (self._rows(name, first, min(_SLAB, count - first)) for first in range(0, count, _SLAB))

    def _rows(self, name: str, first: int, count: int) -> np.ndarray:
        path, start, entry = self._entries[name]
        if entry["dtype"] not in _DTYPES:
            raise LimnerError(f"{name} is stored as {entry['dtype']}; Limner reads {', '.join(_DTYPES)} weights.")
        stored, width = np.dtype(_DTYPES[entry["dtype"]]), math.prod(entry["shape"][1:])
        values = np.fromfile(path, stored, count * width, offset=start + first * width * stored.itemsize)
        if entry["dtype"] == "BF16":
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False).reshape(count, *entry["shape"][1:])
