import numpy as np
import pytest
import torch
from torch import nn

from limner.engine.comment.summary.lexicon import END, PAD, RESERVED, START
from limner.engine.comment.summary.network import Network
from limner.engine.decoding.vocabulary import Vocabulary
from limner.engine.errors import LimnerError
from limner.engine.models.attention import AdditiveAttention, MultiHeadAttention
from limner.engine.models.captioner import copy_signals
from limner.engine.models.review import margin_loss
from limner.engine.training.evaluation._habeas import HabeasTask
from limner.engine.training.export import export_model, load_model
from limner.engine.training.task import pad

WORDS = {"words": Vocabulary([*RESERVED, *"abcdefgh"])}
SIZES = {"embedding": 8, "hidden": 8, "dropout": 0.0}
RECURRENT = {**SIZES, "attention": 4}
VARIANTS = {
    "language model": ("attentive", {**SIZES, "encoder": "none", "attention": 0}),
    "plain": ("attentive", {**SIZES, "encoder": "forward", "attention": 0}),
    "bidirectional": ("attentive", {**SIZES, "attention": 0}),
    "attentive": ("attentive", RECURRENT),
    "review, output, tied, copying": ("review", {**RECURRENT, "review_steps": 2, "copying": True}),
    "review, input, untied": ("review", {**RECURRENT, "review_steps": 2, "reviewer": "input", "tied_reviewers": False}),
    "transformer": ("transformer", {**SIZES, "feed_forward": 8, "heads": 2, "label_smoothing": 0.0, "copying": True}),
}
SOURCES = [[4, 5, 6, 7, 8, 9], [9, 4], [5, 5, 6]]
TARGETS = [[6, 7, END], [4, 10, 11, 9, 5, END], [END]]


def build(entrant, config):
    torch.manual_seed(0)
    return HabeasTask(entrant).model(WORDS, config).eval()


def run(model, sources, targets):
    source = pad(sources, PAD)
    return model(source, torch.zeros(*source.shape, 1, dtype=torch.long), pad(targets, PAD))


@pytest.mark.parametrize("variant", VARIANTS)
def test_padding_changes_nothing(variant):
    model = build(*VARIANTS[variant])
    apart = torch.cat([run(model, [source], [target])[1] for source, target in zip(SOURCES, TARGETS)])
    torch.testing.assert_close(run(model, SOURCES, TARGETS)[1], apart)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_exported_steps_give_the_module_s_likelihoods(variant, tmp_path):
    entrant, config = VARIANTS[variant]
    folder = export_model(tmp_path / "model", HabeasTask(entrant), build(entrant, config), WORDS, config)
    model = load_model(HabeasTask(entrant), folder)
    reading = Network(folder).read(["a", "b", "unseen", "c", "a", "h", "b"])
    comments = [["b"], ["a", "b", "g", "c", "a"], ["unseen" if config.get("copying") else "d", "c"]]
    source = reading.inputs["source"].tolist()
    expected = [float(run(model, source, [[*reading.lexicon.encode(c), END]])[1].sum()) for c in comments]
    assert reading.log_likelihoods(comments)[:, -1] == pytest.approx(expected, abs=1e-3)
    assert np.exp(reading.step(np.array([[START]]), reading.start)[0]).sum() == pytest.approx(1)


def test_samples_follow_the_model_s_chances_and_repeat(tmp_path):
    entrant, config = VARIANTS["attentive"]
    folder = export_model(tmp_path / "model", HabeasTask(entrant), build(entrant, config), WORDS, config)
    reading = Network(folder).read(["a", "b"])
    drawn = reading.samples(4000, 2, 1.0)
    assert len(drawn) == 4000 and max(map(len, drawn)) == 2 and drawn == reading.samples(4000, 2, 1.0)
    expected = np.exp(reading.log_likelihoods([[], ["a"]])[:, -1])
    assert [drawn.count([]) / 4000, drawn.count(["a"]) / 4000] == pytest.approx(expected, abs=0.012)


@pytest.mark.parametrize(
    ("entrant", "setting"),
    [("review", {"reviewer": "both"}), ("review", {"review_steps": 0}), ("transformer", {"heads": 3})],
)
def test_an_impossible_setting_is_refused(entrant, setting):
    with pytest.raises(LimnerError, match=r"review|heads"):
        build(entrant, {**SIZES, **setting})


def test_gradients_agree_with_finite_differences():
    model = build(*VARIANTS["review, output, tied, copying"])
    run(model, SOURCES, TARGETS)[0].backward()
    for weight in (model.decoder.from_state.weight, model.decoder.from_word.weight, model.reviewer.units[0].gates.bias):
        step = 0.01 * weight.grad / weight.grad.norm()
        with torch.no_grad():
            weight += step
            above = run(model, SOURCES, TARGETS)[0]
            weight -= 2 * step
            below = run(model, SOURCES, TARGETS)[0]
            weight += step
        assert float(above - below) / 0.02 == pytest.approx(float(weight.grad.norm()), rel=0.05)


class Identity(nn.Module):
    """The paper's construction: as many review steps as source words, and step t gives h_t (times `scale`)."""

    def __init__(self, scale):
        super().__init__()
        self.scale = scale

    def forward(self, encoded, context, mask):
        return self.scale * encoded, None


def reduced_review_network(baseline, scale):
    review = build("review", {**RECURRENT, "discriminative_weight": 0.0})
    own = review.state_dict()
    review.load_state_dict({k: v for k, v in baseline.state_dict().items() if v.shape == own[k].shape}, strict=False)
    review.reviewer = Identity(scale)
    review.review_vector.weight.data = torch.cat([torch.zeros(8, 8), torch.eye(8)], 1)  # r = c
    return review


def test_the_attentive_encoder_decoder_is_a_special_case():
    attentive = build("attentive", RECURRENT)
    expected = run(attentive, SOURCES[:1], TARGETS[1:2])[1]
    torch.testing.assert_close(run(reduced_review_network(attentive, 1), SOURCES[:1], TARGETS[1:2])[1], expected)
    assert not torch.allclose(run(reduced_review_network(attentive, 0), SOURCES[:1], TARGETS[1:2])[1], expected)


def test_the_encoder_decoder_without_attention_is_a_special_case():
    plain = build(*VARIANTS["bidirectional"])
    review = reduced_review_network(plain, 0)
    review.decoder.from_state.weight.data[:, 8:] = plain.decoder.from_state.weight
    torch.testing.assert_close(run(review, SOURCES, TARGETS)[1], run(plain, SOURCES, TARGETS)[1])


def test_untied_reviewers_each_have_their_own_weights():
    model = build(*VARIANTS["review, input, untied"])
    run(model, SOURCES, TARGETS)[0].backward()
    first, second = (unit.gates.weight.grad for unit in model.reviewer.units)
    assert first.any() and second.any() and not torch.equal(first, second)
    assert len(build(*VARIANTS["review, output, tied, copying"]).reviewer.units) == 1


def test_the_margin_loss_is_the_mean_over_pairs():
    scores = torch.randn(2, 8, generator=torch.Generator().manual_seed(0))
    pairs = [
        [max(0, 1 - (row[j] - row[i])) for j in present for i in range(8) if i not in present]
        for row, present in zip(scores.tolist(), ({4, 6}, {5}))
    ]
    loss = margin_loss(scores, torch.tensor([[4, 6, 4, END], [5, 20, END, PAD]]))
    assert float(loss) == pytest.approx(np.mean([np.mean(row) for row in pairs]))


def test_copy_signals_point_at_the_word_that_goes_on_with_a_run():
    signals = copy_signals(torch.tensor([[START, 4, 5]]), torch.tensor([[5, 7, 4, 5, 6]]), slice(-1, None))[0, 0]
    assert signals.T.tolist() == [[1, 0, 0, 1, 0], [0, 1, 0, 0, 1], [0, 0, 0, 0, 1], [0] * 5, [1, 0, 1, 1, 0]]


def test_additive_attention_follows_its_formula_and_skips_padding():
    attention, query, memory = AdditiveAttention(3, 5, 4), torch.randn(1, 3), torch.randn(1, 3, 5)
    result, weights = attention(query, attention.keys(memory), memory, torch.tensor([[True, True, False]]))
    scores = [attention.score @ torch.tanh(attention.query(query[0]) + attention.keys(row)) for row in memory[0, :2]]
    torch.testing.assert_close(weights[0], torch.cat([torch.stack(scores).softmax(0), torch.zeros(1)]))
    torch.testing.assert_close(result[0], weights[0] @ memory[0])


def test_multi_head_attention_agrees_with_torch():
    ours, theirs = MultiHeadAttention(8, 2), nn.MultiheadAttention(8, 2, batch_first=True)
    theirs.in_proj_weight.data = torch.cat([ours.query.weight, ours.keys_values.weight])
    theirs.in_proj_bias.data = torch.cat([ours.query.bias, ours.keys_values.bias])
    theirs.out_proj.load_state_dict(ours.output.state_dict())
    query, memory = torch.randn(2, 3, 8), torch.randn(2, 5, 8)
    torch.testing.assert_close(ours(query, ours.keys_values(memory)), theirs(query, memory, memory)[0])
