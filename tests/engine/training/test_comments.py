import gzip
from dataclasses import replace
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest

from limner.engine.comment.declarations import Declaration, Parameter
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.summary.bleu import Grams
from limner.engine.comment.summary.mentions import is_mentioned
from limner.engine.comment.summary.network import Network
from limner.engine.decoding.folder import ModelFolder
from limner.engine.errors import LimnerError
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile
from limner.engine.training import pipeline, plugins
from limner.engine.training.corpus.records import write_records
from limner.engine.training.evaluation import _habeas
from limner.engine.training.evaluation._summaries import held_out_pairs, summary_for
from limner.engine.training.miners import comments
from limner.engine.training.reporting.results import Request

PROJECT = SimpleNamespace(name="shop", permissive=True, resolver=lambda file: Resolver(file, TypeIndex([])))
NOUNS = [first + second for first in ("bl", "cr", "dr", "fl", "gr", "pl") for second in ("ob", "ug", "im", "ap", "et")]


ACCESSORS = "class Shop {/** Gets the @ in stock. */ int get#() {} /** Sets the @ to sell. */ void set#(int n) {}}"


def mined(nouns, template=ACCESSORS):
    files = (JavaFile(template.replace("@", noun).replace("#", noun.title())) for noun in nouns)
    return list(comments.finish([record for file in files for record in comments.mine(file, PROJECT)], PROJECT))


def test_a_declaration_is_never_its_own_neighbour():
    records = mined(NOUNS[:3])
    assert len(records) == 6
    for record in records:
        assert record["neighbours"]
        assert record["declaration"] not in [neighbour[0] for neighbour in record["neighbours"]]


def test_a_declaration_s_own_comment_is_not_among_its_facts():
    template = """class Shop {
        /** Sells the @ at a loss. */ int sell(int n) { return sell(n - 1); }
        /** Buys the @ cheaply. */ void buy() { buy(1); }
        /** Buys the @ wholesale. */ void buy(int n) { this.count += n; } }"""
    recursive, delegating, working = (str(record["facts"]) for record in mined(["tea"], template))
    assert "sell" in recursive and "loss" not in recursive
    assert "wholesale" in delegating and "cheaply" not in delegating
    assert "count" in working and "wholesale" not in working


@pytest.mark.parametrize(
    ("fact", "sentence", "mentioned"),
    [
        ("adds the given item to the basket", "Puts an item into the basket", True),
        ("adds the given item to the basket", "Adds an item", False),
        ("removes the given item", "Deletes it", True),
        ("sets `dirty` to `true`", "Sets the item", False),
    ],
)
def test_a_fact_is_mentioned_if_its_news_is(fact, sentence, mentioned):
    own = Declaration("method", "addOrRemove", "Shop", (), "void", (Parameter("Item", "item"),))
    assert is_mentioned(Fact(Kind.CHANGES, fact, (0, 0)), own, sentence) == mentioned


def test_the_head_learns_which_fact_authors_mention(tmp_path):
    template = """class Shop {
        /** Sets the @ to 0. */ void a#() { this.dirty = true; this.@ = 0; }
        /** Sets the @ to 1. */ void b#() { this.@ = 1; this.dirty = true; } }"""
    corpus, models = tmp_path / "corpus", tmp_path / "models"
    write_records(corpus, "comments", "train", "shop", mined(NOUNS[:26], template))
    write_records(corpus, "comments", "test", "other", mined(NOUNS[26:], template))
    task = plugins.load("tasks", "review").TASK
    job = pipeline.Job(task, replace(task.presets["smoke"], steps=60))
    network = Network(pipeline.train_and_export(job, pipeline.corpus_data(corpus, "comments"), models))
    for pair in held_out_pairs(Request(corpus)):
        chances = summary_for(pair, network).chances()
        assert len(chances) == 2 and all((chance < 0.5) == ("dirty" in fact.text) for fact, chance in chances.items())

    _, choices = plugins.load("evaluation", "review").evaluate(Request(corpus, models))
    assert [row[1] for row in choices.rows if "head" in row[0] or "first" in row[0]] == [0.5, 1]


def test_a_model_that_read_no_facts_goes_on_without_them(tmp_path):
    task, records = plugins.load("tasks", "review").TASK, mined(NOUNS[:4], ACCESSORS.replace("() {}", "() {return @;}"))
    old = [{key: value for key, value in record.items() if key != "facts"} for record in records]
    preset = replace(task.presets["smoke"], steps=2)
    base = pipeline.train_and_export(pipeline.Job(task, preset), pipeline.Data(lambda _: old, "old"), tmp_path / "a")
    job, data = pipeline.Job(task, preset, base), pipeline.Data(lambda _: records, "new")
    network, pair = Network(pipeline.train_and_export(job, data, tmp_path)), msgspec.convert(records[0], comments.Pair)
    summary = summary_for(pair, network)
    assert pair.facts.found and not summary.chances()
    assert summary.source == summary_for(msgspec.convert(old[0], comments.Pair), Network(base)).source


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
    [table] = _habeas.compare(tmp_path, Request(tmp_path, cpu_minutes=0.002, limit=2), ["language-model"])
    ours, published = table.rows
    assert ours[1] < 0 <= ours[2] <= ours[3] <= ours[6] == 1  # three words are always among the best five
    assert published[1:3] == [-5.34, 0.234]


def test_the_paper_s_benchmark_gives_equal_passes_and_scores_new_comments_apart(tmp_path, monkeypatch):
    known, new = b"$class pool\tholds idle things\n", b"$class pool\tthings things idle\n"
    for split, lines in (("train", known * 8), ("dev", known), ("test", known * 2 + new)):
        (tmp_path / f"{split}.tsv.gz").write_bytes(gzip.compress(lines))
    monkeypatch.setattr(_habeas, "PASSES", 3)
    every, unseen = _habeas.compare(tmp_path, Request(tmp_path), _habeas.COMPARED)
    assert [row[-1] for row in every.rows[::2]] == ["3, 3.0 passes over the data"] * 3
    assert "1 of 3" in unseen.note
    assert all(apart[1] < together[1] for together, apart in zip(every.rows[::2], unseen.rows, strict=True))


def test_a_missing_benchmark_names_its_file(tmp_path):
    with pytest.raises(LimnerError, match=r"train\.tsv\.gz"):
        next(_habeas.compare(tmp_path, Request(tmp_path), ["review"]))


def test_bleu():
    wanted = Grams(["Returns", "the", "`maxIdle`", "time"])
    assert Grams(["returns", "the", "max", "idle", "time"]).bleu(wanted) == pytest.approx(100)
    assert Grams(["nothing", "shared"]).bleu(wanted) == Grams([]).bleu(wanted) == 0
    expected = 100 * (2 / 3 * 2 / 3 * 1 / 2) ** 0.25 * np.exp(1 - 5 / 3)
    assert Grams(["returns", "the", "size"]).bleu(wanted) == pytest.approx(expected)
