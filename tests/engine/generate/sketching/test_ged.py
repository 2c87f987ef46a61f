import math
import threading
from collections import Counter

import numpy as np
import pytest
import torch

from limner.engine.budget import Budget, CancelledError
from limner.engine.generate.sketching.sketch_model import SketchModel
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.source_classes import SourceClasses
from limner.engine.java.declarations import outline
from limner.engine.java.syntax import JavaFile
from limner.engine.models.ged import Paths
from limner.engine.sketch import paths
from limner.engine.sketch.grammar import Call, Lambda, calls_of, from_json
from limner.engine.sketch.labels import Labels
from limner.engine.training import plugins
from limner.engine.training.export import export_model, load_model

OPEN, READ = "java.io.FileReader.new(java.io.File)", "java.io.Reader.read()"
TREES = [
    [OPEN, {"while": [READ], "do": [READ]}, READ],
    [{"try": [OPEN, {"lambda": [READ]}], "catch": [["java.io.IOException", [READ]]]}],
    [{"if": [READ], "then": [OPEN], "else": []}],
    [READ],
]
RECORDS = [{"kind": "method", "sketch": tree, "keywords": ["load"]} for tree in TREES]
LABELS = Labels(("read",), ("FileReader", "Unheard"), ("load",))
MAX_NODES = 6


def random_model(name, folder):
    task = plugins.load("tasks", name).TASK
    config = task.presets["smoke"].config
    known = task.vocabularies(RECORDS, config)
    torch.manual_seed(0)
    exported = export_model(folder, task, task.model(known, config), known, config | {"max_nodes": MAX_NODES})
    return task, SketchModel(exported)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return random_model("ged", tmp_path_factory.mktemp("ged"))[1]


def every_sketch(tokens):
    stack = [((), paths.ROOT)]
    while stack:
        nodes, place = stack.pop()
        if place is None:
            yield paths.from_nodes(nodes)
        elif len(nodes) < MAX_NODES:
            allowed = [token for token in tokens if paths.kind_of(token) in paths.GRAMMAR[place.slot]]
            stack += [((*nodes, token), paths.fill(place, paths.kind_of(token), len(nodes))) for token in allowed]


@pytest.mark.parametrize("name", ["ged", "ged_plain", "gsnn"])
def test_the_export_scores_as_the_training_pass_does(name, tmp_path):
    task, served = random_model(name, tmp_path)
    known = served.folder.vocabularies
    examples = list(task.examples(RECORDS, known, task.presets["smoke"].config, False))
    batch = task.collate(examples, np.random.default_rng(0), False)
    walk = Paths(*(batch[field] for field in Paths._fields))
    expected, _ = load_model(task, served.folder)(batch["labels"], batch["nodes"], walk, noise=False)
    for tree, shown, row in zip(TREES, batch["labels"].tolist(), expected.detach(), strict=True):
        labels = paths.from_label_tokens(known["labels"].decode(shown))
        assert served.score(labels, [from_json(tree)]) == pytest.approx([float(row.sum())], abs=1e-3)


@pytest.mark.parametrize("with_every_call", [False, True])
def test_a_wide_beam_finds_what_brute_force_finds(model, with_every_call):
    every = list(every_sketch(model.folder.vocabularies["nodes"].tokens))
    sketches = [sketch for sketch in every if not with_every_call or Call(READ) in calls_of(sketch)]
    ranked = sorted(zip(sketches, model.score(LABELS, sketches)), key=lambda pair: -pair[1])[:25]
    found = model.predict(LABELS, 25, width=5000, with_every_call=with_every_call)
    assert len(every) > 100
    assert not with_every_call or len(every) > len(sketches) > 50
    assert [sketch for sketch, _ in found] == [sketch for sketch, _ in ranked]
    assert [score for _, score in found] == pytest.approx([score for _, score in ranked], abs=1e-4)


def test_samples_are_grammatical_seeded_and_favour_likely_sketches(model):
    labels = Labels(("read",), ("Reader",))
    drawn = model.sample(labels, 300, seed=1)
    assert drawn[:5] == model.sample(labels, 100, seed=1)[:5]
    counts = Counter(sketch for sketch, _ in drawn)
    assert len(counts) > 1
    assert all(map(math.isfinite, model.score(LABELS, list(counts))))
    assert counts.most_common(1)[0][0] == model.predict(labels, 1)[0][0] == (Call(READ),)


def test_what_the_model_cannot_write_has_no_probability(model):
    assert model.score(LABELS, [(), (Call("a.B.c()"),), (Lambda(()),)]) == [-math.inf] * 3
    assert model.score(LABELS, []) == []


def test_a_librarys_calls_are_written_only_where_its_classes_are(tmp_path):
    task, blank = plugins.load("tasks", "ged").TASK, "org.lib.Texts.isBlank(java.lang.String)"
    config = task.presets["smoke"].config | {"max_nodes": MAX_NODES}
    known = task.vocabularies([*RECORDS, {"kind": "chain", "sketch": [blank], "keywords": []}], config)
    torch.manual_seed(0)
    model = SketchModel(export_model(tmp_path, task, task.model(known, config), known, config))
    library = SourceClasses({"Texts.java": outline(JavaFile("package org.lib; public class Texts {}"))}, [])
    labels, sketches = Labels(("isBlank",)), [(Call(blank),), (Call(READ),)]

    assert model.within(TypeIndex([library])).predict(labels, 5)[0][0] == sketches[0]
    without = model.within(TypeIndex([]))
    found = without.predict(labels, 20)
    assert found and all(Call(blank) not in calls_of(sketch) for sketch, _ in found)
    assert without.score(labels, sketches)[0] == -math.inf
    assert without.score(labels, sketches)[1] > model.score(labels, sketches)[1] + 1


def test_unknown_labels_leave_the_prior(model):
    assert not model.latent(Labels(("unheard",))).any()
    assert model.predict(Labels(), 3)
    assert model.known.calls == ("read",)


def test_the_search_keeps_to_its_budget(model):
    assert model.predict(LABELS, 5, Budget(0)) == []
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(CancelledError):
        model.predict(LABELS, 5, Budget(cancelled=cancelled))


def test_parts_and_history_are_served_as_they_were_trained(tmp_path):
    task = plugins.load("tasks", "ged").TASK
    config = task.presets["smoke"].config | {"parts": True, "history": True, "sampled": 0.5}
    known = task.vocabularies(RECORDS, config)
    torch.manual_seed(0)
    trained = task.model(known, config).eval()
    torch.nn.init.normal_(trained.parts, std=0.2)
    batch = task.collate(list(task.examples(RECORDS, known, config, False)), np.random.default_rng(0), False)
    walk = Paths(*(batch[field] for field in Paths._fields))
    expected = trained(batch["labels"], batch["nodes"], walk, noise=False)[0].detach()
    served = SketchModel(export_model(tmp_path, task, trained, known, config))
    for tree, shown, row in zip(TREES, batch["labels"].tolist(), expected, strict=True):
        labels = paths.from_label_tokens(known["labels"].decode(shown))
        assert served.score(labels, [from_json(tree)]) == pytest.approx([float(row.sum())], abs=2e-2)
