"""What only a GPU would otherwise show."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from limner.engine.generate.lpn.model import Fields
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile
from limner.engine.models.precision import Lstm
from limner.engine.training import plugins
from limner.engine.training.miners import comments
from tests.engine.training.meta_device import META, MetaWithValues

SHOP = "class Shop {/** Gets the size in stock. */ int getSize() { return size; } /** Sets it. */ void set(int n) {}}"
SKETCH = ["java.io.FileReader.new(java.io.File)", {"while": ["java.io.Reader.read()"], "do": []}]


def records_for(miner):
    project = SimpleNamespace(name="shop", permissive=True, resolver=lambda file: Resolver(file, TypeIndex([])))
    if miner == "comments":
        mined = comments.finish(list(comments.mine(JavaFile(SHOP), project)), project)
        return [{**record, "project": "shop"} for record in mined]
    if miner == "bodies":
        return [{**Fields("echo", "int", [f"int {n}"])._asdict(), "body": f"return {n}+1;"} for n in ("a", "size")]
    return [{"kind": "method", "sketch": sketch, "keywords": ["read"]} for sketch in (SKETCH, SKETCH[:1])]


def model_and_batch(name, **changes):
    task = plugins.load("tasks", name).TASK
    records, config = records_for(task.miner) * 4, {**task.presets["smoke"].config | changes, "dropout": 0.1}
    vocabularies = task.vocabularies(records, config)
    examples = list(task.examples(records, vocabularies, config, True))[:6]
    arrays = [{field: np.array(values, np.int64) for field, values in example.items()} for example in examples]
    return task, task.model(vocabularies, config), task.collate(arrays, np.random.default_rng(0), True)


@pytest.mark.parametrize(
    ("name", "changes"),
    [*((name, {}) for name in plugins.names("tasks")), ("ged", {"parts": True, "history": True, "sampled": 0.5})],
)
def test_every_loss_runs_off_the_cpu(name, changes):
    task, model, batch = model_and_batch(name, **changes)
    assert all(isinstance(module, Lstm) for module in model.modules() if isinstance(module, torch.nn.RNNBase))
    with MetaWithValues():
        model.to(META).train()
        batch = {key: part.to(META) if isinstance(part, torch.Tensor) else part for key, part in batch.items()}
        total = task.loss(model, batch).total
        total.backward()
        assert total.device == META and total.cpu().isfinite()
        assert {weight.grad.device for weight in model.parameters() if weight.grad is not None} == {META}


def test_the_stand_in_refuses_a_tensor_made_without_a_device():
    with MetaWithValues(), pytest.raises(AssertionError, match="mixes devices"):
        torch.ones(2).to(META) * torch.arange(2)


def test_an_lstm_never_runs_under_a_gpus_autocast(monkeypatch):
    seen = []
    monkeypatch.setattr(torch.nn.LSTM, "forward", lambda *_: seen.append(torch.is_autocast_enabled("cuda")))
    torch.set_autocast_enabled("cuda", True)
    try:
        Lstm(2, 2)(torch.ones(1, 2))
        assert seen == [False] and torch.is_autocast_enabled("cuda")
    finally:
        torch.set_autocast_enabled("cuda", False)
