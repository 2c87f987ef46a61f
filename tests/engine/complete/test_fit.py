import numpy as np
import torch

from limner.engine.complete.ranker.weights import Scorer, shipped_scorer
from limner.engine.lm.download import install_model
from limner.engine.lm.onnx.model import OnnxModel
from limner.engine.training.completion.__main__ import threshold
from limner.engine.training.completion.cases import Project
from limner.engine.training.completion.mixer import Recorder, Way, mixer_lines
from limner.engine.training.completion.network import Batch, Shape, fit, load_lines, save_lines
from limner.engine.training.completion.ranker import common_symbols, ranker_lines
from tests.engine.complete.typist import quiet, repeated
from tests.support import write_files

FILES = {f"H{n}.java": repeated(f"System.out.println(name.substring({n}));", name=f"H{n}") for n in range(4)}


def test_a_fitted_network_learns_and_is_served_as_it_was_fitted(tmp_path):
    save_lines(tmp_path / "lines", ranker_lines(Project(write_files(tmp_path, FILES)), 12))
    choices = [choice for line in load_lines(tmp_path / "lines") for choice in line]
    network = fit(choices, choices, common_symbols([choices]), Shape(16, 8, 60))
    network.save(tmp_path / "ranker.npz", 0.5)
    scorer = Scorer(tmp_path / "ranker.npz")
    with torch.no_grad():
        expected = network(Batch(choices, network.symbols)).numpy()
    served = [scorer(*choice[:4]) for choice in choices]
    assert all(np.allclose(scores, row[: len(scores)], atol=0.05) for scores, row in zip(served, expected))
    assert np.mean([scores.argmax() == choice.right for scores, choice in zip(served, choices)]) > 0.7


def test_a_second_fit_of_the_mixer_needs_no_model_time(tmp_path, tiny_model):
    model, project = OnnxModel(install_model(str(tiny_model), quiet), 1), Project(write_files(tmp_path, FILES))

    def rights():
        lines = mixer_lines(project, 1, Recorder(model, tmp_path / "recorded"), shipped_scorer("ranker"), list(Way))
        return [choice.right for line in lines for choice in line], model.runs

    first = rights()
    assert first[0] and rights() == first


def test_the_threshold_is_the_lowest_that_keeps_the_precision():
    outcomes = [(0.9, True)] * 8 + [(0.7, False), (0.6, True), (0.4, False), (0.3, False)]
    assert threshold(outcomes, 0.84) == 0.6
