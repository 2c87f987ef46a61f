"""Write a Llama checkpoint with a byte-level tokenizer as a Q8_0 file for llama.cpp."""

from __future__ import annotations

import json
from pathlib import Path

import gguf
import numpy as np

from limner.engine.lm.onnx.checkpoint import Checkpoint, read_config

_LAYER_TENSORS = ["input_layernorm", "post_attention_layernorm", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"]
_LAYER_TENSORS += [f"self_attn.{part}_proj" for part in "qkvo"]


def write_gguf(source: Path, target: Path) -> None:
    config, checkpoint = read_config(source), Checkpoint(source)
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(len(checkpoint["model.layers.0.mlp.up_proj.weight"]))
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    _add_tokenizer(writer, json.loads((source / "tokenizer.json").read_bytes()), source / "tokenizer_config.json")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    layers = [f"model.layers.{n}.{name}" for n in range(config.num_hidden_layers) for name in _LAYER_TENSORS]
    for name in ["model.embed_tokens", "model.norm", *layers]:
        tensor, known_as = checkpoint[f"{name}.weight"], f"{names.get_name(name)}.weight"
        if name.endswith(("q_proj", "k_proj")):
            # llama.cpp rotates neighbouring dimensions; the checkpoint rotates a head's two halves.
            tensor = tensor.reshape(-1, 2, config.head_dim // 2, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 1:
            writer.add_tensor(known_as, tensor)
        else:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(known_as, gguf.quantize(np.ascontiguousarray(tensor), kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict, settings: Path) -> None:
    vocabulary, markers = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types(
        [gguf.TokenType.CONTROL if number in markers else gguf.TokenType.NORMAL for number in range(len(vocabulary))]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    config = json.loads(settings.read_bytes()) if settings.exists() else {}
    writer.add_bos_token_id(vocabulary.get(config.get("bos_token"), 0))
    writer.add_eos_token_id(vocabulary.get(config.get("eos_token"), 0))
    if "chat_template" in config:
        writer.add_chat_template(config["chat_template"])
    writer.add_add_bos_token(False)
