import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from limner.engine.decoding.folder import ModelFolder
from limner.engine.decoding.vocabulary import Vocabulary
from limner.engine.errors import LimnerError
from limner.engine.training import pipeline
from limner.engine.training.export import export_model, load_model
from limner.engine.training.reporting.card import add_figures
from limner.engine.training.reporting.results import Table
from limner.engine.training.safe_writes import replaced_folder
from tests.engine.training.toy import Reader, ToyTask, counting

pytestmark = pytest.mark.usefixtures("own_cache")

TASK = ToyTask()
SMOKE = TASK.presets["smoke"]
KNOWN = {"tokens": Vocabulary(map(str, range(100)))}


@pytest.fixture
def folder(tmp_path):
    return export_model(tmp_path / "models" / "toy", TASK, TASK.model(KNOWN, SMOKE.config), KNOWN, SMOKE.config)


@pytest.mark.parametrize(("storage", "error"), [("int8", 0.02), ("float16", 0.002)])
def test_the_graph_computes_what_torch_does(tmp_path, storage, error):
    torch.manual_seed(0)
    model = TASK.model(KNOWN, SMOKE.config)
    folder = export_model(tmp_path / "toy", TASK, model, KNOWN, SMOKE.config, storage)
    loaded = load_model(TASK, folder)
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), atol=error, rtol=0)
    tokens = torch.arange(7)[None]
    (logits,) = folder.graph("read")(tokens=tokens.numpy())
    np.testing.assert_allclose(logits, Reader(loaded)(tokens).detach(), atol=1e-4)
    assert "output.weight" not in folder.weights()
    assert b".py" not in (folder.path / "read.onnx").read_bytes()


def test_a_vocabulary_grows_and_the_old_weights_stay(tmp_path):
    base = pipeline.train_and_export(pipeline.Job(TASK, SMOKE), counting(), tmp_path / "base")
    job = pipeline.Job(TASK, replace(SMOKE, steps=1, learning_rate=1e-9), base)
    grown = pipeline.train_and_export(job, counting(prefix="new"), tmp_path / "grown")
    old, new = base.vocabularies["tokens"].tokens, grown.vocabularies["tokens"].tokens
    assert (new[:21], len(new)) == (old, 41)
    np.testing.assert_allclose(grown.weights()["embedding.weight"][:21], base.weights()["embedding.weight"], atol=1e-6)
    assert "a model trained on 65 runs of w" in (grown.path / "README.md").read_text()


def test_figures_reach_the_card_and_replace_their_forerunners(folder):
    for score in (0.25, 0.5):
        add_figures(ModelFolder(folder.path), [Table("Scores", ["Model", "Score"], [["a|b", score]])])
    card = (folder.path / "README.md").read_text()
    assert r"| a\|b | 0.500 |" in card
    assert "0.250" not in card


@pytest.mark.parametrize("name", ["model.json", "weights.npz", "vocabularies.gz", "read.onnx"])
@pytest.mark.parametrize("harm", ["cut", "removed"])
def test_a_damaged_folder_is_named(folder, name, harm):
    path = folder.path / name
    path.write_bytes(path.read_bytes()[:50]) if harm == "cut" else path.unlink()
    with pytest.raises(LimnerError, match=f"damaged.*{name}.*Train it again"):
        opened = ModelFolder.open("toy", folder.path.parent)
        opened.graph("read"), opened.vocabularies


def test_a_newer_folder_asks_for_a_newer_limner(folder):
    (folder.path / "model.json").write_text(json.dumps({"format": 2, "config": "another shape"}))
    with pytest.raises(LimnerError, match=r"format 2.*Upgrade"):
        ModelFolder(folder.path)


def test_a_failed_export_keeps_the_earlier_model(folder):
    with pytest.raises(LimnerError, match="Free some space"), replaced_folder(folder.path):
        raise OSError(28, "No space left on device")
    assert ModelFolder(folder.path).weights()
    assert [path.name for path in folder.path.parent.iterdir()] == ["toy"]


def test_a_folder_of_other_files_is_not_replaced(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / "Notes.txt").write_text("mine")
    with pytest.raises(LimnerError, match="other than a model"):
        pipeline.train_and_export(pipeline.Job(TASK, SMOKE), counting(), tmp_path)
