"""Writes `stored.zip` and `surface.json`. Run it with release 8ad319c installed, and never with later code."""

import argparse
import json
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

import msgspec

from limner.engine.settings import read_settings
from limner.engine.training import plugins
from limner.server.cli import build_parser, main

HERE = Path(__file__).resolve().parent
NOUNS = ["name", "title", "label", "street", "city", "colour", "owner", "note"]
METHODS = """
    /** Returns the trimmed @ of the shop. */
    String get#(String @) { return @.trim().toLowerCase(); }
"""
SIZES = {
    "ged": {"embedding": 8, "latent": 8, "hidden": 8},
    "lpn": {"size": 8, "decoder_size": 8, "letter_size": 4, "attention_size": 4},
    "review": {"embedding": 8, "hidden": 8, "attention": 4, "review_steps": 1},
}
SETTINGS = {
    "jdk": "/opt/jdk",
    "classpath": ["/lib/billing.jar"],
    "model": "",
    "models": "/models",
    "threads": 3,
    "inlineDeadlineMs": 10_000,
    "features": dict.fromkeys(
        ["inlineCompletion", "listCompletion", "generate", "implement", "hover", "javadoc"], False
    ),
}
MANIFEST = """format = 1

[[package]]
name = "shop"
version = "1.0"
sha256 = "%s"
licence = "MIT"
split = "train"
exclude = ["old/"]

[jdk]
licence = "GPL-2.0-only"
split = "validation"
""" % ("0" * 64)


def command_lines():
    """Each command with each of its flags, and with each of a flag's choices."""
    [commands] = [action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction)]
    for name, parser in commands.choices.items():
        start = [name, *(sample(action) for action in parser._actions if not action.option_strings)]
        yield start
        for action in parser._actions:
            for flag in set(action.option_strings) - {"-h", "--help"}:
                values = [[]] if action.nargs == 0 else [[value] for value in action.choices or [sample(action)]]
                yield from ([*start, flag, *value] for value in values)


def sample(action):
    return {"FILE:LINE:COLUMN": "A.java:1:1", "FILE:LINE": "A.java:1", "NAME=VALUE": "a=1"}.get(action.metavar, "1")


def write_stored(root):
    os.environ["LIMNER_CACHE"] = str(root / "cache")
    (root / "shop").mkdir()
    for noun in NOUNS:
        methods = "".join(METHODS.replace("@", noun + other).replace("#", noun.title() + other) for other in "ABC")
        (root / "shop" / f"{noun.title()}.java").write_text(f"class {noun.title()} {{{methods}}}\n")
    assert main(["corpus", str(root / "shop"), "--out", str(root / "corpus")]) == 0
    for recipes in (root / "corpus").rglob("_extra.*"):
        recipes.unlink()
    trainings = {}
    for name, sizes in SIZES.items():
        known = plugins.load("tasks", name).TASK.presets["smoke"].config
        sets = [part for key, value in sizes.items() if key in known for part in ("--set", f"{key}={value}")]
        train = trainings[name] = ["train", name, "--preset", "smoke", "--from", "scratch", *sets]
        assert main([*train, "--corpus", str(root / "corpus"), "--prepare", str(root / "shards")]) == 0
        assert main([*train, "--steps", "30", "--shards", str(root / "shards"), "--out", str(root / "models")]) == 0
    (root / "corpus.toml").write_text(MANIFEST)
    [checkpoint] = (root / "cache" / "runs").glob("ged-*/checkpoint.pt")
    kept = [
        checkpoint,
        root / "corpus.toml",
        *(path for top in ("corpus", "shards", "models") for path in (root / top).rglob("*")),
    ]
    with zipfile.ZipFile(HERE / "stored.zip", "w", zipfile.ZIP_LZMA) as archive:
        for path in filter(Path.is_file, sorted(kept)):
            archive.write(path, path.relative_to(root))
    return trainings


if __name__ == "__main__":
    lines = sorted(command_lines())
    for line in lines:
        build_parser().parse_args(line)
    settings, problems = read_settings(SETTINGS)
    assert not problems and json.loads(msgspec.json.encode(settings)) == SETTINGS
    scratch = Path(tempfile.mkdtemp())
    try:
        surface = {
            "command lines": [" ".join(line) for line in lines],
            "trainings": {name: " ".join(line) for name, line in write_stored(scratch).items()},
            "settings": SETTINGS,
            "default settings": msgspec.to_builtins(read_settings({})[0]),
        }
    finally:
        shutil.rmtree(scratch)
    (HERE / "surface.json").write_text(json.dumps(surface, indent=2) + "\n")
