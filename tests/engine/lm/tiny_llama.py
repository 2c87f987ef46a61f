"""Tiny random checkpoints in the hub's layout."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

JAVA = """class Shop {
    private final List<String> names = new ArrayList<>();
    String getName(int index) {
        System.out.println(names.get(index).trim());
        return names.get(index);
    }
}
"""
FILL_MARKS = ["<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>"]


def write_tokenizer(folder, marks=()):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        special_tokens=["<|endoftext|>", *marks], initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator([JAVA], trainer)
    tokenizer.save(str(folder / "tokenizer.json"))
    return tokenizer.get_vocab_size()


def write_checkpoint(folder, kind="llama", marks=(), **changes):
    """Llama ties its embeddings; Qwen2 has a head of its own and biases. The MLP's width is no whole block."""
    folder.mkdir(parents=True, exist_ok=True)
    size, is_qwen, rng = write_tokenizer(folder, marks), kind == "qwen2", np.random.default_rng(0)
    config = {
        "model_type": kind,
        "architectures": [f"{kind.title()}ForCausalLM"],
        "hidden_size": 64,
        "intermediate_size": 96,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": 512,
        "rms_norm_eps": 1e-5,
        "rope_theta": 5000.0,
        "vocab_size": size,
        "tie_word_embeddings": not is_qwen,
    }
    (folder / "config.json").write_text(json.dumps(config | changes))
    shapes = {"model.embed_tokens.weight": (size, 64), "model.norm.weight": (64,)}
    shapes |= {"lm_head.weight": (size, 64)} if is_qwen else {}
    for layer in ("model.layers.0.", "model.layers.1."):
        shapes |= {f"{layer}{name}_layernorm.weight": (64,) for name in ("input", "post_attention")}
        shapes |= {f"{layer}mlp.{name}_proj.weight": (96, 64) for name in ("gate", "up")}
        shapes[f"{layer}mlp.down_proj.weight"] = (64, 96)
        for name, rows in {"q": 64, "k": 32, "v": 32, "o": 64}.items():
            shapes[f"{layer}self_attn.{name}_proj.weight"] = (rows, 64)
            shapes |= {f"{layer}self_attn.{name}_proj.bias": (rows,)} if is_qwen and name != "o" else {}
    tensors = {name: rng.normal("norm" in name, 0.15, shape).astype(np.float32) for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return folder
