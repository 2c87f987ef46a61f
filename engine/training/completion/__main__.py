"""Fit the ranker, then the mixer, on corpus projects, and how much to show on projects held out from that."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import msgspec

from limner.engine.cache import file_checksum
from limner.engine.complete.ranker.weights import FORMAT, Scorer, Symbols
from limner.engine.lm.download import install_model
from limner.engine.lm.onnx.model import OnnxModel
from limner.engine.settings import DEFAULT_MODEL
from limner.engine.storage import cache_path, shipped, write_atomically
from limner.engine.training.completion.cases import Project, corpus_project
from limner.engine.training.completion.extent import Typed, fit_costs, fit_weights, tally, typed_bodies
from limner.engine.training.completion.mixer import Recorder, mixer_lines
from limner.engine.training.completion.network import Choice, Shape, fit, load_lines, save_lines
from limner.engine.training.completion.ranker import common_symbols, ranker_lines, young_lines

# Modules of a hundred to a few hundred files with their tests, like most projects that people work in.
TRAIN = [
    *(f"netty/{name}" for name in ("buffer", "codec-http", "handler", "common", "transport")),
    *(f"jetty9/jetty-{name}" for name in ("util", "client", "http", "server", "servlet")),
    *(f"libspring-java/spring-{name}" for name in ("jdbc", "tx", "expression", "aop", "messaging")),
    *(f"lucene8/{name}" for name in ("facet", "queryparser", "suggest")),
    *(f"gradle/subprojects/{name}" for name in ("logging", "messaging", "base-services")),
    "libcommons-lang3-java",
    "tomcat10/modules",
    "guava-libraries/guava",
]
HELD_OUT = ["ant", "netty/codec", "jetty9/jetty-io", "libspring-java/spring-jms", "lucene8/highlighter"]
# Of the suggestions shown unasked, the share that is to be right on the held-out projects.
PRECISION = 0.86
RANKER = Shape(160, 64, 6)
# The mixer starts as a weighted product of the model's probability and the workspace's.
MIXER = Shape(48, 24, 6, prior=(5, 0, 0, 0, 2.5))
# It sees only probabilities, and learns from two models, so that it suits others too. Each gets this share of bodies.
MODELS = {DEFAULT_MODEL: 1.0, "HuggingFaceTB/SmolLM2-360M": 0.2}
_STAGES = ("ranker", "mixer", "extent")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m limner.engine.training.completion", description=__doc__)
    parser.add_argument("--only", choices=_STAGES)
    parser.add_argument("--lines", type=int, default=600, help="lines a project for the ranker")
    parser.add_argument("--bodies", type=int, default=20, help="bodies a project for the mixer and the extent")
    parser.add_argument(
        "--work", type=Path, default=cache_path("completion-fit"), help="examples found here are reused"
    )
    parser.add_argument("--out", type=Path, default=shipped("models", "completion"))
    args = parser.parse_args()
    if args.only in (None, "ranker"):
        fit_ranker(args.lines, args.work, args.out)
    if args.only in (None, "mixer"):
        fit_mixer(args.bodies, args.work, args.out)
    if args.only in (None, "extent"):
        fit_extent(args.bodies, args.work, args.out)


def fit_ranker(lines: int, work: Path, out: Path) -> None:
    folder = work / f"ranker-{FORMAT}-{lines}"
    train = gather(TRAIN, folder, lambda project: ranker_lines(project, lines))
    held_out = gather(HELD_OUT, folder, lambda project: ranker_lines(project, lines // 3))
    young = gather(TRAIN, folder / "young", lambda project: young_lines(project, lines // 2))
    symbols = common_symbols([flatten([project]) for project in train])
    fit(flatten(train + young), flatten(held_out), symbols, RANKER).save(out / "ranker.npz")


def fit_mixer(count: int, work: Path, out: Path) -> None:
    ranker, train, held_out = Scorer(out / "ranker.npz"), [], []
    for name, share in MODELS.items():
        short = name.rpartition("/")[2]
        recorder = Recorder(_model(name), work / "recorded" / short)
        collect = partial(mixer_lines, count=round(share * count), recorder=recorder, ranker=ranker)
        folder = work / f"mixer-{_version(out / 'ranker.npz')}-{short}-{count}"
        train += gather(TRAIN[::2], folder, collect)
        held_out += gather(HELD_OUT[1:4], folder, collect)
    symbols = Symbols([symbol for symbol in ranker.symbols.symbols if not symbol.isidentifier()])
    fit(flatten(train), flatten(held_out), symbols, MIXER).save(out / "mixer.npz")


def fit_extent(count: int, work: Path, out: Path) -> None:
    ranker, mixer, model = Scorer(out / "ranker.npz"), Scorer(out / "mixer.npz"), _model(DEFAULT_MODEL)
    typed: list[Typed] = []
    for name in HELD_OUT:
        path = work / f"extent-{_version(out / 'mixer.npz')}-{count}" / name.replace("/", "-")
        if not path.exists():
            print(f"typing in {name}", flush=True)
            found = list(typed_bodies(corpus_project(name), count, ranker, mixer, model))
            write_atomically(path, msgspec.msgpack.encode(found))
        typed += msgspec.msgpack.decode(path.read_bytes(), type=list[Typed])
    weights = fit_weights(typed)
    costs = fit_costs(typed, weights, PRECISION)
    print(f"bodies={len(typed)} requests={sum(len(body.requests) for body in typed)}")
    print(f"WEIGHTS = StopSignals{tuple(weights)}\nCOSTS = Costs{tuple(costs)}")
    print(f"with the model: {tally(typed, weights, costs)}")
    print(f"without: {tally(typed, weights, costs, with_model=False)}")


def _model(name: str) -> OnnxModel:
    return OnnxModel(install_model(name, lambda message, share: None), threads=1)


def _version(path: Path) -> str:
    return f"{file_checksum(path):08x}"


def gather(
    names: list[str], folder: Path, collect: Callable[[Project], Iterable[list[Choice]]]
) -> list[list[list[Choice]]]:
    """The lines of each project."""
    paths = {name: folder / name.replace("/", "-") for name in names}
    for name, path in paths.items():
        if not path.exists():
            print(f"reading {name}", flush=True)
            save_lines(path, collect(corpus_project(name)))
    return [load_lines(path) for path in paths.values()]


def flatten(projects: Sequence[Sequence[list[Choice]]]) -> list[Choice]:
    return [choice for lines in projects for line in lines for choice in line]


if __name__ == "__main__":
    main()
