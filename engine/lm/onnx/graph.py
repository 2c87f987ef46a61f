"""Build the 8-bit ONNX graph of a Llama or Qwen2 checkpoint.

Inputs: `embedded` [1, new, hidden]; `last` and `total`, the cache's length afterwards less one and whole; `first`,
the first new position whose logits are wanted; `past.N` [1, kv heads, capacity, head], keys at even N, values at odd.
Outputs: `logits` [1, new - first, vocabulary] and `present.N`, which the caller binds to the memory of `past.N`.

The hidden state is kept in a randomly rotated basis, which changes no logit but spreads its outliers over all
dimensions. A normalised state is then close to Gaussian, so one fixed scale turns it into bytes, and the products that
read it are plain integer ones: twice as fast as those with a scale for each block, which the other products need.
No scale depends on another position, so a token's logits do not depend on what else is in its run.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from limner.engine.cache import file_checksum
from limner.engine.lm.onnx.checkpoint import Checkpoint, LlamaConfig, read_config
from limner.engine.lm.onnx.model import FORMAT, LONGEST_CONTEXT, Manifest
from limner.engine.lm.tokens import Tokens

BLOCK = 64
# Bytes cover this many standard deviations of a normalised state: for a Gaussian, the range with the least error.
_RANGE = 3.9
_PAGE = 4096
_CONTRIB = "com.microsoft"


def build_graph(
    source: Path, target: Path, advance: Callable[[float], None] = lambda share: None, bits: int = 8
) -> None:
    """Write everything that `OnnxModel` needs into the folder `target`. With 4 `bits`, the head still has 8."""
    config, checkpoint = read_config(source), Checkpoint(source)
    Tokens(source / "tokenizer.json")
    target.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    basis = np.linalg.qr(np.random.default_rng(0).standard_normal((config.hidden_size,) * 2))[0].astype(np.float32)
    # The table stays outside the graph, on disk, where it takes no memory.
    slabs = checkpoint.slabs("model.embed_tokens.weight")
    np.save(target / "embeddings.npy", np.concatenate([(rows @ basis).astype(np.float16) for rows in slabs]))
    with (target / "weights.bin").open("wb") as weights:
        graph = _Graph(config, checkpoint, basis, weights, bits)
        hidden = "embedded"
        for layer in range(config.num_hidden_layers):
            hidden = graph.layer(layer, hidden)
            advance((layer + 1) / (config.num_hidden_layers + 1))
        graph.head(hidden)
    (target / "model.onnx").write_bytes(graph.serialised())
    checksums = {path.name: file_checksum(path) for path in target.iterdir() if path.name != "manifest.json"}
    (target / "manifest.json").write_bytes(msgspec.json.encode(Manifest(FORMAT, config, checksums)))


def quantise(matrix: np.ndarray, block: int) -> tuple[np.ndarray, np.ndarray]:
    """Bytes [rows, blocks, block] around 128, and a scale for each block."""
    blocks = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % block))).reshape(len(matrix), -1, block)
    scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
    blocks /= scales[..., None]
    blocks += 128.5
    return blocks.astype(np.uint8), scales.astype(np.float32)


def quantise_to_nibbles(matrix: np.ndarray, block: int) -> tuple[np.ndarray, np.ndarray]:
    """Two weights a byte, around 8. A scale has a sign, so that a block's largest weight gets the level -8."""
    blocks = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % block))).reshape(len(matrix), -1, block)
    largest = np.take_along_axis(blocks, np.abs(blocks).argmax(axis=2)[..., None], 2)
    scales = np.where(largest == 0, 1, largest / -8).astype(np.float32)
    levels = np.minimum(blocks / scales + 8.5, 15).astype(np.uint8)
    return levels[..., ::2] | levels[..., 1::2] << 4, scales[..., 0]


class _Graph:
    def __init__(
        self, config: LlamaConfig, checkpoint: Checkpoint, basis: np.ndarray, weights: BinaryIO, bits: int
    ) -> None:
        self._bits = bits
        self._config, self._checkpoint, self._basis, self._weights = config, checkpoint, basis, weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        angles = np.outer(np.arange(min(config.max_position_embeddings, LONGEST_CONTEXT) + 1), config.frequencies())
        self._rotations = [self._constant(turn(angles).astype(np.float32)) for turn in (np.cos, np.sin)]
        self._step = self._constant(np.array(_RANGE / 127, np.float32))
        self._zero = self._constant(np.array(128, np.uint8))
        self._ones = self._constant(np.ones(config.hidden_size, np.float32))

    def layer(self, number: int, hidden: str) -> str:
        at = f"model.layers.{number}."
        packed = self._read(
            self._normalise(hidden), at + "input_layernorm", *(f"{at}self_attn.{part}_proj" for part in "qkv")
        )
        caches = (2 * number, 2 * number + 1)
        attended = self._node(
            "GroupQueryAttention",
            [packed, "", "", *(f"past.{n}" for n in caches), "last", "total", *self._rotations],
            also=[f"present.{n}" for n in caches],
            domain=_CONTRIB,
            num_heads=self._config.num_attention_heads,
            kv_num_heads=self._config.num_key_value_heads,
            do_rotary=1,
        )
        if number == self._config.num_hidden_layers - 1:
            # Past the last attention, positions no longer affect each other.
            hidden, attended = self._wanted(hidden), self._wanted(attended)
        hidden = self._write(hidden, attended, at + "self_attn.o_proj")
        normal, gain = self._normalise(hidden), at + "post_attention_layernorm"
        gate, up = (self._read(normal, gain, f"{at}mlp.{part}_proj") for part in ("gate", "up"))
        silu = self._node("QuickGelu", [gate], domain=_CONTRIB, alpha=1.0)
        return self._write(hidden, self._node("Mul", [silu, up]), at + "mlp.down_proj")

    def head(self, hidden: str) -> None:
        table = "lm_head" if "lm_head.weight" in self._checkpoint else "model.embed_tokens"
        self._bits = 8
        self._read(self._normalise(hidden), "model.norm", table)
        self._nodes[-1].output[0] = "logits"

    def serialised(self) -> bytes:
        config, value = self._config, helper.make_tensor_value_info
        caches = range(2 * config.num_hidden_layers)
        shape: list[int | str] = [1, config.num_key_value_heads, "capacity", config.head_dim]
        inputs = [
            value("embedded", TensorProto.FLOAT, [1, "new", config.hidden_size]),
            value("last", TensorProto.INT32, [1]),
            value("total", TensorProto.INT32, [1]),
            value("first", TensorProto.INT64, [1]),
            *(value(f"past.{n}", TensorProto.FLOAT, shape) for n in caches),
        ]
        outputs = [
            value("logits", TensorProto.FLOAT, [1, "wanted", "vocabulary"]),
            *(value(f"present.{n}", TensorProto.FLOAT, shape) for n in caches),
        ]
        graph = helper.make_graph(self._nodes, "llama", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 21), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=10).SerializeToString()

    def _wanted(self, rows: str) -> str:
        end, axis = (self._constant(np.array([number], np.int64)) for number in (LONGEST_CONTEXT, 1))
        return self._node("Slice", [rows, "first", end, axis])

    def _normalise(self, hidden: str) -> str:
        """As bytes, and without the norm's gain, which `_read` applies."""
        normal = self._node(
            "SimplifiedLayerNormalization", [hidden, self._ones], axis=-1, epsilon=self._config.rms_norm_eps
        )
        return self._node("QuantizeLinear", [normal, self._step, self._zero]) if self._bits == 8 else normal

    def _read(self, normal: str, gain: str, *names: str) -> str:
        """One product for the layers `names`, their outputs side by side."""
        turn = self._checkpoint[gain + ".weight"][:, None] * self._basis
        slabs = (rows @ turn for name in names for rows in self._checkpoint.slabs(name + ".weight"))
        biases = [self._checkpoint[name + ".bias"] for name in names if name + ".bias" in self._checkpoint]
        bias = [self._constant(np.concatenate(biases))] if biases else []
        if self._bits != 8:
            return self._by_blocks(normal, np.concatenate(list(slabs)), bias)
        values, scales = map(np.concatenate, zip(*(quantise(rows, len(turn)) for rows in slabs)))
        inputs = [normal, self._constant(values[:, 0].T), self._step, self._constant(scales[:, 0]), *[self._zero] * 2]
        return self._node("MatMulIntegerToFloat", inputs + bias, domain=_CONTRIB)

    def _write(self, hidden: str, rows: str, name: str) -> str:
        """`hidden` plus the layer's output."""
        matrix = self._basis.T @ self._checkpoint[name + ".weight"]
        has_bias = name + ".bias" in self._checkpoint
        bias = [self._constant(self._checkpoint[name + ".bias"] @ self._basis)] if has_bias else []
        return self._node("Add", [hidden, self._by_blocks(rows, matrix, bias)])

    def _by_blocks(self, rows: str, matrix: np.ndarray, bias: list[str]) -> str:
        block = BLOCK * self._bits // 8
        packed = (quantise if self._bits == 8 else quantise_to_nibbles)(matrix, block)
        inputs = [rows, *map(self._constant, packed), *(["", "", *bias] if bias else [])]
        shape = {"N": len(matrix), "K": matrix.shape[1], "bits": self._bits, "block_size": block}
        return self._node("MatMulNBits", inputs, None, domain=_CONTRIB, accuracy_level=4, **shape)

    def _node(self, kind: str, inputs: list[str], also: list[str] | None = None, **attributes: Any) -> str:
        name = f"{kind}.{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name, *(also or [])], **attributes))
        return name

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant.{len(self._constants)}"
        if values.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(values, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        kind = helper.np_dtype_to_tensor_dtype(values.dtype)
        tensor = TensorProto(name=name, dims=values.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        for key, value in {"location": "weights.bin", "offset": self._weights.tell(), "length": values.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(values.tobytes())
        self._constants.append(tensor)
        return name
