import numpy as np
import torch

from limner.engine.complete.extent import Costs, Stop, StopSignals
from limner.engine.complete.ranker.weights import Scorer, shipped_scorer
from limner.engine.lm.download import install_model
from limner.engine.lm.onnx.model import OnnxModel
from limner.engine.training.completion.cases import Project
from limner.engine.training.completion.extent import Request, Typed, tally
from limner.engine.training.completion.mixer import Recorder, mixer_lines
from limner.engine.training.completion.network import Batch, Shape, fit, load_lines, save_lines
from limner.engine.training.completion.ranker import common_symbols, ranker_lines
from limner.engine.training.completion.typist import Body
from tests.engine.complete.typist import quiet, repeated
from tests.support import write_files

FILES = {f"H{n}.java": repeated(f"System.out.println(name.substring({n}));", name=f"H{n}") for n in range(4)}


def test_a_fitted_network_learns_and_is_served_as_it_was_fitted(tmp_path):
    save_lines(tmp_path / "lines", ranker_lines(Project(write_files(tmp_path, FILES)), 12))
    choices = [choice for line in load_lines(tmp_path / "lines") for choice in line]
    network = fit(choices, choices, common_symbols([choices]), Shape(16, 8, 60))
    network.save(tmp_path / "ranker.npz")
    scorer = Scorer(tmp_path / "ranker.npz")
    with torch.no_grad():
        expected = network(Batch(choices, network.symbols)).numpy()
    served = [scorer(*choice[:4]) for choice in choices]
    assert all(np.allclose(scores, row[: len(scores)], atol=0.05) for scores, row in zip(served, expected))
    assert np.mean([scores.argmax() == choice.right for scores, choice in zip(served, choices)]) > 0.7


def test_a_second_fit_of_the_mixer_needs_no_model_time(tmp_path, tiny_model):
    model, project = OnnxModel(install_model(str(tiny_model), quiet), 1), Project(write_files(tmp_path, FILES))

    def rights():
        lines = mixer_lines(project, 1, Recorder(model, tmp_path / "recorded"), shipped_scorer("ranker"))
        return [choice.right for line in lines for choice in line], model.runs

    first = rights()
    assert first[0] and rights() == first


def test_a_body_is_typed_line_by_line_with_its_braces_closed():
    body = Body(None, "void f() {\n  ", "if (a) {\n    b();\n  }", "\n}")
    assert [(case.before[11:], case.line, case.after) for case in body.lines()] == [
        ("  ", "if (a) {", "\n}"),
        ("  if (a) {\n    ", "b();", "\n  }\n}"),
        ("  if (a) {\n    b();\n  ", "}", "\n  }\n}"),
        ("  if (a) {\n    b();\n  }\n  ", "}", "\n}"),
    ]


def test_the_tally_skips_what_was_accepted_and_counts_a_wrong_guess_once():
    def request(done, text, is_right):
        return Request(done, "", [], [(Stop(text, 0.99), is_right)])

    asked = [request(0, "return", True), request(2, "turn", True), request(7, "names", False), request(9, "mes", False)]
    found = tally([Typed("return name;", asked)], StopSignals(0, 1, 0, 0, 0, 0, 0, 0), Costs(1, 4, 1))
    assert found == (len("returnname;"), len("return"), 1, 1, 0)
