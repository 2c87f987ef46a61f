"""Run a built language model on ONNX Runtime."""

from __future__ import annotations

from pathlib import Path

import msgspec
import numpy as np

from limner.engine.budget import Budget
from limner.engine.cache import file_checksum
from limner.engine.decoding.graph import onnxruntime  # That module explains a failure to load it.
from limner.engine.lm.errors import DamagedError
from limner.engine.lm.onnx.checkpoint import LlamaConfig
from limner.engine.lm.onnx.embeddings import Embeddings
from limner.engine.lm.onnx.kv_cache import KeyValueCache
from limner.engine.lm.tokens import Tokens

FORMAT = 2
LONGEST_CONTEXT = 2048
# Tokens in one run of the graph: few enough that a cancelled request lets go soon.
_CHUNK = 32


class Manifest(msgspec.Struct):
    """Written last, so a folder that has one is whole. `checksums` tells when a file has since been damaged."""

    format: int
    config: LlamaConfig
    checksums: dict[str, int]


def read_manifest(folder: Path) -> Manifest:
    """Raises `DamagedError` unless every file is as it was built."""
    try:
        manifest = msgspec.json.decode((folder / "manifest.json").read_bytes(), type=Manifest)
        if manifest.format != FORMAT:
            raise ValueError(f"its format is {manifest.format}, not {FORMAT}")
        for name, expected in manifest.checksums.items():
            if file_checksum(folder / name) != expected:
                raise ValueError(f"{name} has changed")
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise DamagedError(f"The language model in {folder} is damaged ({error}).") from error
    return manifest


class OnnxModel:
    """A `LanguageModel` in this process. It computes only what its cache lacks."""

    def __init__(self, folder: Path, threads: int, capacity: int = 768, spare: int | None = None) -> None:
        """`spare` is how many tokens of abandoned branches the cache keeps: by default, a whole context."""
        config = read_manifest(folder).config
        self.tokens = Tokens(folder / "tokenizer.json")
        self.capacity = min(capacity, config.max_position_embeddings, LONGEST_CONTEXT)
        self.runs = 0
        try:
            self._embeddings = Embeddings(folder / "embeddings.npy")
            self._session = onnxruntime.InferenceSession(
                str(folder / "model.onnx"), _options(threads), ["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise DamagedError(f"The language model in {folder} is damaged ({error}).") from error
        spare = self.capacity if spare is None else spare
        # One row more than the capacity, for the filler in `_run`.
        self._cache = KeyValueCache(
            2 * config.num_hidden_layers, config.num_key_value_heads, self.capacity + 1, config.head_dim, spare
        )
        self._binding = self._session.io_binding()
        for number, rows in enumerate(self._cache.rows):
            place = ("cpu", 0, np.float32, rows.shape, rows.ctypes.data)
            self._binding.bind_input(f"past.{number}", *place)
            self._binding.bind_output(f"present.{number}", *place)

    def known(self, tokens: list[int]) -> int:
        return self._cache.seek(tokens)

    def prefill(self, tokens: list[int], budget: Budget) -> bool:
        return self.logits(tokens, 0, budget) is not None

    def logits(self, tokens: list[int], count: int, budget: Budget) -> np.ndarray | None:
        if len(tokens) > self.capacity:
            raise ValueError(f"{len(tokens)} tokens do not fit a context of {self.capacity}")
        first = len(tokens) - count
        done = self._cache.seek(tokens[:first])
        logits = np.empty((0, len(self._embeddings)), np.float32)
        while done < len(tokens):
            if budget.spent():
                return None
            end = done + _CHUNK if done + _CHUNK < first else len(tokens)
            logits = self._run(tokens[done:end], min(first, end) - done)
            done = end
        return logits[:, : len(self.tokens.pieces)]

    def _run(self, new: list[int], first: int) -> np.ndarray:
        # For a lone token, attention takes another kernel, whose last bits differ. Rounding to bytes magnifies that
        # until a drafted step and a plain one may choose differently. So a lone token gets a filler after it.
        fed = new if len(new) > 1 else new * 2
        total = len(self._cache.tokens) + len(fed)
        inputs = {
            "embedded": self._embeddings.of(fed)[None],
            "last": np.array([total - 1], np.int32),
            "total": np.array([total], np.int32),
            "first": np.array([first], np.int64),
        }
        for name, values in inputs.items():
            self._binding.bind_cpu_input(name, values)
        logits = np.empty((1, len(fed) - first, len(self._embeddings)), np.float32)
        self._binding.bind_output("logits", "cpu", 0, np.float32, logits.shape, logits.ctypes.data)
        self._session.run_with_iobinding(self._binding)
        self._cache.tokens = self._cache.tokens + new
        self.runs += 1
        return logits[0, : len(new) - first]


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # The graph is written with its fused operators already.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    # Workers spin between the operators of one run, and sleep as soon as it ends.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return options
