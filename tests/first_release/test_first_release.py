"""What users typed and stored with release 8ad319c still works. That release wrote the fixtures: never renew them."""

import json
import zipfile
from pathlib import Path

import msgspec
import pytest

from limner.engine.decoding.folder import ModelFolder
from limner.engine.settings import read_settings
from limner.engine.training import checkpoint, plugins
from limner.engine.training.corpus.manifest import read_manifest
from limner.engine.training.export import load_model
from limner.server.cli import build_parser, main
from tests.support.lsp import Client, edited, edits_in

HERE = Path(__file__).parent
SURFACE = json.loads((HERE / "surface.json").read_text())
STATUS_FIELDS = {"ready", "state", "activity", "problem", "problems", "version", "jdk", "model", "features"}
COMMANDS = {f"limner.{name}" for name in ("status", "pause", "downloadModel", "candidates", "addImports")}


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(HERE / "stored.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def holds(now, then):
    return all(holds(now[key], value) for key, value in then.items()) if isinstance(then, dict) else now == then


def test_every_flag_is_accepted():
    parser = build_parser()
    assert all(callable(parser.parse_args(line.split()).run) for line in SURFACE["command lines"])


@pytest.mark.parametrize(("given", "expected"), [(SURFACE["settings"], "settings"), ({}, "default settings")])
def test_settings_keep_their_meanings_and_defaults(given, expected):
    settings, problems = read_settings(given)
    assert not problems
    assert holds(json.loads(msgspec.json.encode(settings)), SURFACE[expected])


def test_a_manifest_opens(stored):
    manifest = read_manifest(stored / "corpus.toml")
    assert [(one.name, one.split, one.exclude) for one in manifest.packages] == [("shop", "train", ("old/",))]
    assert manifest.jdk.split == "validation"


@pytest.mark.parametrize("name", SURFACE["trainings"])
def test_records_and_a_model_folder_start_a_new_run(stored, name, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(stored / "cache"))
    inputs = ["--corpus", str(stored / "corpus"), "--from", str(stored / "models")]
    assert main(["train", name, "--preset", "smoke", *inputs, "--prepare", str(stored / "new")]) == 0
    folder = ModelFolder.open(name, stored / "models")
    weights = load_model(plugins.load("tasks", name).TASK, folder, folder.vocabularies).state_dict()
    assert all((weights[key].numpy() == value).all() for key, value in folder.weights().items())


@pytest.mark.parametrize("name", SURFACE["trainings"])
def test_shards_train_and_a_checkpoint_resumes(stored, name, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(stored / "cache"))
    [old_run] = (stored / "cache" / "runs").iterdir()
    old_curve, steps = checkpoint.load(old_run).curve, 32 if name == "ged" else 2
    places = ["--shards", str(stored / "shards"), "--out", str(stored / "new")]
    assert main([*SURFACE["trainings"][name].split(), "--steps", str(steps), *places]) == 0
    curve = [tuple(point) for point in ModelFolder.open(name, stored / "new").manifest.card["curve"]]
    assert curve[-1][0] == steps
    if name == "ged":
        assert curve[: len(old_curve)] == old_curve and checkpoint.load(old_run).step == steps


def test_the_server_takes_its_commands_and_serves_its_model_folders(stored):
    (root := stored / "project").mkdir()
    settings = {"model": "", "models": str(stored / "models"), "threads": 1, "inlineDeadlineMs": 10_000}
    with Client(root) as client:
        client.initialize({"limner": settings}).ready()
        assert set(client.capabilities["executeCommandProvider"]["commands"]) >= COMMANDS
        status = client.command("limner.status")
        assert status.keys() >= STATUS_FIELDS and status["problem"] is None and "installed" in status["model"]
        assert not [problem for problem in status["problems"] if "models" in problem]
        assert [client.command("limner.pause", on)["state"] for on in (True, False)] == ["paused", "ready"]
        with client.open("class Task {\n    String run(String name) {\n        $0\n    }\n}\n") as buffer:
            first, *_ = client.until(lambda: client.command("limner.candidates", {**buffer.here, "hint": "call:trim"}))
            assert first["title"] and "trim()" in first["code"]
            assert "trim()" in edited(buffer.text, edits_in(first["edit"]))
        with client.open("class Task {\n    int age;\n    int $0getAge() { return age; }\n}\n") as buffer:
            assert "age" in client.until(buffer.hover)
        assert not [warning for warning in client.warnings() if "failed" in warning]
