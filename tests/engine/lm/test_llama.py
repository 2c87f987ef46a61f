import itertools
import os
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, processors

from limner.engine.budget import Budget, CancelledError
from limner.engine.errors import LimnerError
from limner.engine.lm.onnx.graph import build_graph
from limner.engine.lm.onnx.model import OnnxModel
from limner.engine.lm.search import best_of, log_softmax, search
from limner.engine.lm.tokens import Tokens
from tests.engine.lm.tiny_llama import FILL_MARKS, JAVA, write_checkpoint, write_tokenizer

LLAMA3_ROPE = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}


def built(source, target):
    build_graph(source, target)
    return OnnxModel(target, threads=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("llama")
    build_graph(write_checkpoint(root / "source"), root / "built")
    return root / "built"


@pytest.fixture(scope="module")
def model(folder):
    return OnnxModel(folder, threads=1)


def reference_logits(source, tokens):
    import torch
    from transformers import AutoModelForCausalLM

    with torch.no_grad():
        return (
            AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)(torch.tensor([tokens])).logits[0].numpy()
        )


@pytest.mark.parametrize(
    ("kind", "changes"),
    [("llama", {}), ("qwen2", {}), ("llama", {"rope_scaling": LLAMA3_ROPE})],
    ids=["llama", "qwen2", "llama3"],
)
def test_logits_are_those_of_transformers(tmp_path, kind, changes):
    source = write_checkpoint(tmp_path / "source", kind, **changes)
    model = built(source, tmp_path / "built")
    tokens = model.tokens.encode(JAVA * 2)
    expected = reference_logits(source, tokens)
    whole = model.logits(tokens, len(tokens), Budget())
    stepped = np.concatenate([model.logits(tokens[:end], 1, Budget()) for end in range(1, len(tokens) + 1)])
    assert np.abs(whole - expected).mean() < 0.04 * expected.std()
    # To the last bit, or speculation could change a close call.
    assert np.array_equal(whole, stepped)


def test_sharded_bfloat16_weights_are_read(tmp_path):
    import torch
    from transformers import AutoModelForCausalLM

    original = AutoModelForCausalLM.from_pretrained(write_checkpoint(tmp_path / "wide"), dtype=torch.bfloat16)
    original.save_pretrained(source := tmp_path / "narrow", max_shard_size="60KB")
    write_tokenizer(source)
    assert len(list(source.glob("*.safetensors"))) > 1
    model = built(source, tmp_path / "built")
    expected = reference_logits(source, tokens := model.tokens.encode(JAVA))
    assert np.abs(model.logits(tokens, len(tokens), Budget()) - expected).mean() < 0.04 * expected.std()


@pytest.mark.skipif(not os.environ.get("LIMNER_TEST_MODEL"), reason="set LIMNER_TEST_MODEL to a hub name or a folder")
def test_a_real_model_agrees_with_transformers(tmp_path):
    from limner.engine.lm.download import fetch_checkpoint

    source = fetch_checkpoint(os.environ["LIMNER_TEST_MODEL"], lambda message, share: None)
    model = built(source, tmp_path)
    tokens = model.tokens.encode(JAVA + JAVA.replace("Name", "Title").replace("names", "titles") + OnnxModel.__doc__)
    expected, actual = reference_logits(source, tokens), model.logits(tokens, len(tokens), Budget())
    agreement = (expected.argmax(1) == actual.argmax(1)).mean()
    pairs = zip(map(log_softmax, expected), map(log_softmax, actual))
    divergence = np.mean([(np.exp(wanted) * (wanted - got)).sum() for wanted, got in pairs])
    print(f"tokens={len(tokens)} same_top_token={agreement:.3f} divergence={divergence:.4f}")
    assert agreement > 0.9 and divergence < 0.02


@given(st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=7), min_size=1, max_size=8))
def test_the_cache_never_changes_an_answer(folder, model, sequences):
    fresh = OnnxModel(folder, threads=1, capacity=8)
    for tokens in sequences:
        expected = fresh.logits(tokens, len(tokens), Budget())[-1]
        assert np.allclose(model.logits(tokens, 1, Budget())[0], expected, atol=0.05)


def test_a_keystroke_and_a_return_to_a_file_read_only_what_is_new(folder):
    model = OnnxModel(folder, threads=1)
    first, second, unknown = list(range(1, 101)), list(range(101, 201)), []
    for tokens in (first, second, [*first, 7], [*first, 7, 8], [*second, 9]):
        unknown.append(len(tokens) - model.known(tokens))
        model.logits(tokens, 1, Budget())
    assert unknown == [100, 100, 1, 1, 1]
    assert model.runs == 4 + 4 + 1 + 1 + 1


def test_a_deadline_gives_up_and_a_cancel_raises(model):
    assert model.logits([5] * 100, 1, Budget(0)) is None
    (cancelled := threading.Event()).set()
    with pytest.raises(CancelledError):
        model.prefill([6] * 100, Budget(cancelled=cancelled))


class Fixed:
    """Writes `length` tokens out of five, and drafts by `drafter`."""

    def __init__(self, length, drafter=lambda written: []):
        self.length, self.draft = length, drafter

    def choices(self, written, logits):
        return list(enumerate(log_softmax(logits[:5]).tolist()))

    def finished(self, written):
        return len(written) == self.length


def plain_beam(model, prompt, length, width):
    beam = [((), 0.0)]
    for _ in range(length):
        grown = [
            ((*tokens, token), score + step)
            for tokens, score in beam
            for token, step in Fixed(length).choices(tokens, model.logits([*prompt, *tokens], 1, Budget())[0])
        ]
        beam = sorted(grown, key=lambda entry: -entry[1])[:width]
    return [tokens for tokens, _ in beam]


@pytest.mark.parametrize("width", [1, 2, 3, 125], ids=["greedy", "two", "three", "exhaustive"])
def test_best_first_order_finds_what_a_plain_beam_finds(model, width):
    prompt = model.tokens.encode("return names")
    found = [hypothesis.tokens for hypothesis in search(model, prompt, Fixed(3), Budget(), width)]
    assert found[:5] == plain_beam(model, prompt, 3, width)[:5]


@pytest.mark.parametrize("width", [1, 3])
def test_drafts_save_runs_and_change_no_token(model, width):
    def best(drafter):
        before = model.runs
        return next(search(model, prompt, Fixed(10, drafter), Budget(), width)).tokens, model.runs - before

    model.prefill(prompt := model.tokens.encode(JAVA), Budget())
    plain, runs = best(lambda written: [])
    right, fewer = best(lambda written: list(plain[len(written) : -1]) if written == plain[: len(written)] else [])
    assert right == plain and fewer == runs - 9
    noise = itertools.cycle([[1, 2], [4], [0, 0, 3]])
    assert best(lambda written: next(noise))[0] == plain
    assert best(lambda written: [*plain[len(written) :][:2], 4, 4])[0] == plain


def test_nothing_below_the_floor_is_explored(model):
    before = model.runs
    assert list(search(model, [1], Fixed(9), Budget(), width=3, floor=-1e-6)) == []
    assert model.runs == before + 1


@given(st.text())
def test_tokens_spell_their_text(model, text):
    text += "<|endoftext|>"
    assert model.tokens.decode(model.tokens.encode(text)) == text


@pytest.mark.parametrize("start", [b"nam", b" ", b"getName(", b"\xc3"])
def test_healing_allows_exactly_the_tokens_that_agree(model, start):
    pieces = enumerate(model.tokens.pieces)
    expected = {token for token, piece in pieces if piece and (piece.startswith(start) or start.startswith(piece))}
    assert set(model.tokens.agreeing_with(start).tolist()) == expected


def test_fill_marks_are_found(tmp_path, model):
    write_tokenizer(tmp_path, FILL_MARKS)
    assert Tokens(tmp_path / "tokenizer.json").fill_marks == [1, 2, 3]
    assert model.tokens.fill_marks is None


def test_a_sentencepiece_tokenizer_adds_no_space(tmp_path):
    pieces = ["<s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "a", "▁a"]
    tokenizer = Tokenizer(models.BPE({piece: n for n, piece in enumerate(pieces)}, [("▁", "a")], byte_fallback=True))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    tokenizer.add_special_tokens(["<s>"])
    tokenizer.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 0)])
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    tokens = Tokens(tmp_path / "tokenizer.json")
    assert tokens.opening == [0]
    assert tokens.decode(tokens.encode("a a\né")) == "a a\né"


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"model_type": "gpt2", "architectures": ["GPT2LMHeadModel"]}, "GPT2LMHeadModel"),
        ({"hidden_act": "gelu"}, "gelu"),
        ({"rope_scaling": {"rope_type": "yarn", "factor": 4}}, "yarn"),
        ({"num_hidden_layers": 3}, "model.layers.2"),
        ({"hidden_size": "wide"}, "config.json"),
    ],
)
def test_a_model_that_cannot_run_is_refused_by_name(tmp_path, changes, named):
    with pytest.raises(LimnerError, match=named):
        build_graph(write_checkpoint(tmp_path / "source", **changes), tmp_path / "built")


def test_best_of_sorts():
    assert best_of(np.array([1.0, 5, 3, 4]), 3).tolist() == [1, 3, 2]
