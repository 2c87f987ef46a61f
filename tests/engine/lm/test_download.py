import shutil

import huggingface_hub
import pytest

from limner.engine.errors import LimnerError
from limner.engine.lm.download import built_folder, install_model, is_installed
from limner.engine.lm.slot import ModelSlot
from tests.engine.complete.typist import quiet
from tests.engine.lm.tiny_llama import write_checkpoint

NAME = "owner/model"


class Hub:
    """Stands in for the hub's client, whose cache is `folder`."""

    def __init__(self, source, folder):
        self.source, self.folder, self.fault, self.asked = source, folder, None, []
        folder.mkdir()

    def __call__(self, name, revision, allow_patterns, tqdm_class, force_download):
        self.asked += allow_patterns
        if self.fault:
            raise self.fault
        for path in (path for pattern in allow_patterns for path in self.source.glob(pattern)):
            if force_download or not (self.folder / path.name).exists():
                tqdm_class(total=path.stat().st_size, unit="B").update(path.stat().st_size // 2)
                shutil.copy(path, self.folder)
        return str(self.folder)


@pytest.fixture
def hub(tmp_path, tiny_model, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", fake := Hub(tiny_model, tmp_path / "hub"))
    return fake


def loaded(name=NAME):
    (slot := ModelSlot(name, threads=1)).load(quiet)
    return slot


def test_setup_downloads_once_with_progress_and_loading_never_does(hub):
    slot, reports = loaded(), []
    assert slot.state == "unavailable" and hub.asked == []
    install_model(NAME, lambda *report: reports.append(report))
    assert {message.split()[0] for message, share in reports if share} == {"Downloading", "Building"}
    hub.fault = ConnectionError()
    install_model(NAME, quiet)
    slot.load(quiet)
    assert (slot.state, slot.problem) == ("ready", None)


def test_offline_says_so(hub):
    hub.fault = ConnectionError("no route to host")
    with pytest.raises(LimnerError, match=r"owner/model.*no route to host"):
        install_model(NAME, quiet)


@pytest.mark.parametrize("stage", ["Downloading", "Building"])
def test_an_interrupted_setup_leaves_no_model_and_the_next_finishes(hub, stage):
    def interrupt(message, share):
        if message.startswith(stage) and share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install_model(NAME, interrupt)
    assert not is_installed(NAME)
    install_model(NAME, quiet)
    assert loaded().state == "ready"


def test_a_download_that_was_cut_short_is_fetched_again(hub):
    (hub.folder / "model.safetensors").write_bytes((hub.source / "model.safetensors").read_bytes()[:5000])
    install_model(NAME, quiet)
    assert loaded().state == "ready"


@pytest.mark.parametrize("name", ["weights.bin", "model.onnx", "tokenizer.json", "embeddings.npy", "manifest.json"])
def test_a_damaged_model_is_reported_and_setup_mends_it(hub, name):
    path = install_model(NAME, quiet) / name
    path.write_bytes(b"\x01" + path.read_bytes()[1:-1] + b"\x02")
    slot = loaded()
    assert slot.model is None and "damaged" in slot.problem and "limner setup" in slot.problem
    install_model(NAME, quiet)
    assert loaded().state == "ready"


def test_an_unsupported_model_is_named_before_its_weights_are_fetched(hub, tmp_path):
    hub.source = write_checkpoint(tmp_path / "other", model_type="gpt2", architectures=["GPT2LMHeadModel"])
    with pytest.raises(LimnerError, match="GPT2LMHeadModel"):
        install_model(NAME, quiet)
    assert hub.asked == ["config.json"]
    assert "GPT2LMHeadModel" in loaded(str(hub.source)).problem


def test_a_folder_needs_no_setup_and_is_rebuilt_when_it_changes(hub, tmp_path):
    name = str(write_checkpoint(tmp_path / "own"))
    assert loaded(name).state == "ready" and hub.asked == []
    before = built_folder(name)
    write_checkpoint(tmp_path / "own", "qwen2")
    assert loaded(name).state == "ready" and built_folder(name) != before


@pytest.mark.parametrize("name", ["/no/such/folder", "two words", "a/b/c"])
def test_a_name_that_is_nothing_says_so(hub, name):
    with pytest.raises(LimnerError, match="neither a folder nor"):
        install_model(name, quiet)
    assert "neither a folder nor" in loaded(name).problem
