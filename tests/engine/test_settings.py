import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.settings import Features, Settings, read_settings

DEFAULTS = msgspec.to_builtins(Settings())
DEFAULTS |= {f"{group}.{name}": it for group in ("features", "writer") for name, it in DEFAULTS.pop(group).items()}
KEYS = [*DEFAULTS, "writer"]


@pytest.mark.parametrize(
    "given",
    [
        {"threads": 4, "features": {"hover": False}},
        {"limner": {"threads": 4, "features": {"hover": False}, "classpath": [], "jdk": None}},
        {"limner.threads": 4, "limner.features.hover": False, "limner.trace.server": "off"},
        {"threads": 4, "features.hover": False, "server": {"path": "limner"}},
    ],
)
def test_every_spelling_reads_alike(given):
    assert read_settings(given) == (Settings(threads=4, features=Features(hover=False)), [])


@pytest.mark.parametrize("given", [None, {}, [], {"limner": []}, {"features": []}])
def test_nothing_means_the_defaults(given):
    assert read_settings(given) == (Settings(), [])


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("threads", 0, "threads cannot be 0"),
        ("threads", True, "threads cannot be true"),
        ("classpath", "a.jar", "classpath cannot be 'a.jar'"),
        ("jdk", "a\0b", "jdk cannot be"),
        ("features.hover", "no", "features.hover cannot be 'no'"),
        ("features", 1, "features cannot be 1"),
        ("writer.url", "http://localhost:7001", "needs writer.model"),
        ("writer.allowRemote", "yes", "writer.allowRemote cannot be 'yes'"),
        ("thread", 2, "did you mean threads?"),
    ],
)
def test_a_wrong_value_is_named_and_the_rest_apply(key, value, words):
    settings, [problem] = read_settings({key: value, "inlineDeadlineMs": 100})
    assert settings == Settings(inline_deadline_ms=100)
    assert problem.key == key and words in str(problem)


def test_paths_start_from_the_workspace_but_a_hub_name_is_no_path(tmp_path):
    (tmp_path / "own/model").mkdir(parents=True)
    settings, _ = read_settings({"classpath": ["lib/a.jar"], "jdk": "~/jdk", "model": "./own/model"}, tmp_path)
    assert settings.classpath == (str(tmp_path / "lib/a.jar"),)
    assert (settings.jdk, settings.model) == (str(Path.home() / "jdk"), str(tmp_path / "own/model"))
    assert read_settings({"model": "own/model"}, tmp_path)[0].model == "own/model"
    assert read_settings({"writer": {"model": "./own/model"}}, tmp_path)[0].writer.model == settings.model


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text("a\0\ud800/~.", max_size=3),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from([*KEYS, "limner", "features", "", "."]), inner),
        max_leaves=8,
    )
)
def test_any_json_gives_valid_settings(given):
    settings, _ = read_settings(given)
    assert msgspec.convert(msgspec.to_builtins(settings), Settings) == settings


def test_the_manual_lists_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    rows = dict(re.findall(r"^\| `([\w.]+)` \| `(.*?)` \|", manual.partition("\n## ")[0], re.MULTILINE))
    assert rows == {key: msgspec.json.encode(value).decode() for key, value in DEFAULTS.items()}
