import gzip
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from limner.engine.comment.summary.bleu import Grams
from limner.engine.comment.summary.network import Network
from limner.engine.decoding.folder import ModelFolder
from limner.engine.errors import LimnerError
from limner.engine.java.syntax import JavaFile
from limner.engine.training import pipeline, plugins
from limner.engine.training.corpus.records import write_records
from limner.engine.training.evaluation import _habeas
from limner.engine.training.evaluation._summaries import held_out_pairs
from limner.engine.training.miners import comments
from limner.engine.training.reporting.results import Request

PROJECT = SimpleNamespace(name="shop", permissive=True)
NOUNS = [first + second for first in ("bl", "cr", "dr", "fl", "gr", "pl") for second in ("ob", "ug", "im", "ap", "et")]


def mined(nouns):
    template = "class Shop {/** Gets the @ in stock. */ int get#() {} /** Sets the @ to sell. */ void set#(int n) {}}"
    files = (JavaFile(template.replace("@", noun).replace("#", noun.title())) for noun in nouns)
    return list(comments.finish([record for file in files for record in comments.mine(file, PROJECT)], PROJECT))


def test_a_declaration_is_never_its_own_neighbour():
    records = mined(NOUNS[:3])
    assert len(records) == 6
    for record in records:
        assert record["neighbours"]
        assert record["declaration"] not in [neighbour[0] for neighbour in record["neighbours"]]


def test_text_under_another_licence_is_not_mined():
    file = JavaFile("/** A small shop. */ class Shop {}")
    assert list(comments.mine(file, PROJECT))
    assert not list(comments.mine(file, SimpleNamespace(name="jdk", permissive=False)))


@pytest.mark.parametrize("name", ["review", "transformer"])
def test_a_trained_model_copies_words_that_it_never_saw(name, tmp_path):
    corpus, models = tmp_path / "corpus", tmp_path / "models"
    write_records(corpus, "comments", "train", "shop", mined(NOUNS[:26]))
    write_records(corpus, "comments", "test", "other", mined(NOUNS[26:]))
    task = plugins.load("tasks", name).TASK
    preset = replace(task.presets["smoke"], steps=60, config={**task.presets["smoke"].config, "words": 16})
    pipeline.train_and_export(pipeline.Job(task, preset), pipeline.corpus_data(corpus, "comments"), models)
    assert NOUNS[-1] not in Network(ModelFolder.open(name, models)).vocabulary

    table, *pictures = plugins.load("evaluation", name).evaluate(Request(corpus, models, limit=4, pictures=True))
    assert next(row[1] for row in table.rows if row[0].endswith("beam of 4")) > 90
    assert [picture.name for picture in pictures] == (["review-steps"] if name == "review" else [])


def test_an_empty_corpus_says_what_to_do(tmp_path):
    with pytest.raises(LimnerError, match="limner corpus"):
        held_out_pairs(Request(tmp_path))


def test_character_savings_count_the_letters_left_to_type():
    rivals = np.array(["return", "read", "set"])[:, None].view(np.uint32)
    # Best once "retr" is typed; second after "ret"; third after "r"; fourth at once.
    assert _habeas.characters_saved("retrieve", rivals).tolist() == [4, 5, 7, 8, 8]
    assert _habeas.characters_saved("re", rivals).tolist() == [0, 0, 1, 2, 2]
    assert _habeas.characters_saved("returning", rivals[:0]).tolist() == [9] * 5


def test_the_paper_s_benchmark_prints_the_published_figures_alongside(tmp_path):
    for split in ("train", "dev", "test"):
        (tmp_path / f"{split}.tsv.gz").write_bytes(gzip.compress(b"$class pool\tholds idle things\n" * 8))
    table = _habeas.compare(tmp_path, Request(tmp_path, cpu_minutes=0.002, limit=2), ["language-model"])
    ours, published = table.rows
    assert ours[1] < 0 <= ours[2] <= ours[3] <= ours[6] == 1  # three words are always among the best five
    assert published[1:3] == [-5.34, 0.234]


def test_a_missing_benchmark_names_its_file(tmp_path):
    with pytest.raises(LimnerError, match=r"train\.tsv\.gz"):
        _habeas.compare(tmp_path, Request(tmp_path), ["review"])


def test_bleu():
    wanted = Grams(["Returns", "the", "`maxIdle`", "time"])
    assert Grams(["returns", "the", "max", "idle", "time"]).bleu(wanted) == pytest.approx(100)
    assert Grams(["nothing", "shared"]).bleu(wanted) == Grams([]).bleu(wanted) == 0
    expected = 100 * (2 / 3 * 2 / 3 * 1 / 2) ** 0.25 * np.exp(1 - 5 / 3)
    assert Grams(["returns", "the", "size"]).bleu(wanted) == pytest.approx(expected)
