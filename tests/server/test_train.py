"""`limner train` and `limner eval`, from records to a model that serves."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from limner.engine.generate.sketching.sketch_model import SketchModel
from limner.engine.sketch.grammar import from_json
from limner.engine.sketch.labels import Labels
from limner.engine.training import pipeline, plugins
from limner.engine.training.corpus.records import write_records
from limner.server.cli import main

READING = ["java.io.FileReader.new(java.io.File)", {"while": ["java.io.Reader.read()"], "do": []}]
SORTING = ["java.util.ArrayList.new()", "java.util.List.sort(java.util.Comparator)"]
BILLING = ["shop.Till.open()", "shop.Till.charge(long)"]
SMOKE = ["--preset", "smoke", "--steps", "40"]


def write_corpus(folder, **sketches):
    records = [{"kind": "method", "sketch": s, "program": s, "keywords": [word]} for word, s in sketches.items()]
    for split in ("train", "validation", "test"):
        write_records(folder, "sketches", split, "shop", records * 4)
    return str(folder)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", load=READING, order=SORTING)


def best(models, **labels):
    return SketchModel.open(models).predict(Labels(**labels), 1)[0][0]


def test_a_model_learns_and_then_learns_a_new_api(corpus, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert main(["train", "ged", *SMOKE, "--corpus", corpus, "--out", str(first), "--eval"]) == 0
    assert best(first, calls=("read",)) == from_json(READING)
    assert best(first, types=("ArrayList",)) == from_json(SORTING)
    assert "| 100% | GED | 1.000 |" in (first / "ged" / "README.md").read_text()

    own = write_corpus(tmp_path / "own", bill=BILLING, load=READING)
    assert main(["train", "ged", *SMOKE, "--corpus", own, "--from", str(first), "--out", str(second)]) == 0
    assert best(second, calls=("charge",)) == from_json(BILLING)
    assert "sort" in SketchModel.open(second).known.calls


def test_shards_train_without_the_corpus_or_the_parser(corpus, tmp_path):
    shards, models = str(tmp_path / "shards"), tmp_path / "models"
    assert main(["train", "ged", *SMOKE, "--corpus", corpus, "--prepare", shards]) == 0
    shutil.rmtree(corpus)
    result = run_without("tree_sitter", "train", "ged", *SMOKE, "--shards", shards, "--out", str(models))
    assert result.returncode == 0, result.stderr
    assert best(models, calls=("sort",)) == from_json(SORTING)


def test_a_comparison_never_resumes_a_longer_run(corpus):
    task = plugins.load("tasks", "ged").TASK
    data = pipeline.corpus_data(Path(corpus), task.miner)
    steps = []
    for budget, exact in [(6, False), (2, False), (2, True)]:
        job = pipeline.Job(task, pipeline.with_budget(task.presets["smoke"], steps=budget), exact_budget=exact)
        steps.append(pipeline.train(job, pipeline.prepare(job, data)).state.step)
    assert steps == [6, 6, 2]


def test_the_report_holds_tables_and_pictures(corpus, tmp_path):
    models, report = str(tmp_path / "models"), tmp_path / "report"
    main(["train", "ged", *SMOKE, "--corpus", corpus, "--out", models])
    assert main(["eval", "ged", "--corpus", corpus, "--models", models, "--report", str(report)]) == 0
    page = (report / "index.html").read_text()
    assert "<td>Nearest neighbour</td>" in page
    assert page.count("data:image/png") == 2
    assert (report / "ged-latent-space.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "gde"], "Choose from: "),
        (["train", "ged"], "Run `limner corpus FOLDER` first"),
        (["train", "ged", "--minutes", "0"], "positive number"),
        (["train", "ged", "--from", "nowhere"], "--from takes"),
        (["train", "ged", "--shards", "nowhere"], "Cannot read the shards"),
        (["eval", "ged"], "Run `limner corpus` first"),
    ],
)
def test_bad_input_says_what_to_do(arguments, message, capsys):
    assert main(arguments) == 1
    assert message in capsys.readouterr().err


def test_a_missing_extra_says_how_to_install_it():
    result = run_without("torch", "train", "ged")
    assert result.returncode == 1
    assert "pip install '.[train]'" in result.stderr


def run_without(module, *arguments):
    script = f"import sys; sys.modules[{module!r}] = None; from limner.server.cli import main; sys.exit(main())"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
