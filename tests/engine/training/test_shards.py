import pytest

from limner.engine.errors import LimnerError
from limner.engine.training import shards as shards_module
from limner.engine.training.shards import Position, Shards, write_shards
from tests.engine.training.toy import ToyTask, counting

pytestmark = pytest.mark.usefixtures("own_cache")

TASK = ToyTask()


@pytest.fixture
def shards(tmp_path, monkeypatch):
    monkeypatch.setattr(shards_module, "SHARD_EXAMPLES", 200)
    return write_shards(tmp_path / "shards", TASK, {}, counting(500).records, "runs")


def plain(examples):
    return [(list(example["source"]), list(example["target"])) for example in examples]


def test_an_epoch_holds_every_example_once_in_batches_of_like_length(shards):
    batches = [examples for examples, _ in shards.batches("train", 8, 60, 0, Position())]
    written = TASK.examples(counting(500).records("train"), shards.vocabularies, {}, True)
    assert sorted(row for batch in batches for row in plain(batch)) == sorted(plain(written))
    assert len(shards.index.files["train"]) == 3
    for batch in batches:
        lengths = [len(example["source"]) for example in batch]
        assert max(lengths) - min(lengths) <= 1
        assert max(lengths) * len(batch) <= 60


def test_reading_goes_on_from_any_position(shards):
    whole = [(plain(batch), position) for batch, position in shards.batches("train", 32, None, 1, Position(2))]
    for done, (_, position) in enumerate(whole, 1):
        assert [(plain(b), p) for b, p in shards.batches("train", 32, None, 1, position)] == whole[done:]


def test_a_corpus_without_validation_records_lends_some(tmp_path):
    def records(split):
        return counting(100).records(split) if split == "train" else []

    assert write_shards(tmp_path / "s", TASK, {}, records, "runs").index.examples == {"train": 95, "validation": 5}


def test_an_empty_corpus_says_what_to_run(tmp_path):
    with pytest.raises(LimnerError, match="limner corpus"):
        write_shards(tmp_path / "s", TASK, {}, lambda split: [], "nothing")


def test_a_damaged_shard_is_named(shards):
    (shards.folder / "train-0001.npz").write_bytes(b"PK")
    with pytest.raises(LimnerError, match=r"train-0001\.npz is damaged"):
        list(Shards(shards.folder).batches("train", 8, None, 0, Position()))
