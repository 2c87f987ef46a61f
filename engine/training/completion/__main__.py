"""Fit the ranker, then the mixer, on corpus projects, and their thresholds on projects held out from that."""

from __future__ import annotations

import argparse
import math
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.complete.guesser import LineGuesser, Parts
from limner.engine.complete.ranker.weights import Scorer, Symbols
from limner.engine.lm.download import install_model
from limner.engine.lm.onnx.model import OnnxModel
from limner.engine.settings import DEFAULT_MODEL
from limner.engine.storage import cache_path, shipped
from limner.engine.training.completion.cases import Project, corpus_project, statement_cases
from limner.engine.training.completion.mixer import Recorder, Way, mixer_lines
from limner.engine.training.completion.network import Choice, Shape, fit, load_lines, save_lines
from limner.engine.training.completion.ranker import common_symbols, ranker_lines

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
# Of the lines shown unasked, the share that is to be right on the held-out projects.
# The mixer's is higher, since `teacher_forced` lines come out more precise than those of a real search.
RANKER_PRECISION, MIXER_PRECISION = 0.84, 0.88
# The model's time keeps the mixer's examples few. So it starts as a weighted product of the model's probability and
# the workspace's, and stops early.
MIXER = Shape(32, 16, 5, prior=(5, 0, 0, 0, 2.5))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m limner.engine.training.completion", description=__doc__)
    parser.add_argument("--only", choices=("ranker", "mixer"))
    parser.add_argument("--lines", type=int, default=300, help="lines a project for the ranker")
    parser.add_argument("--files", type=int, default=4, help="files a project for the mixer")
    parser.add_argument(
        "--work", type=Path, default=cache_path("completion-fit"), help="examples found here are reused"
    )
    parser.add_argument("--out", type=Path, default=shipped("models", "completion"))
    args = parser.parse_args()
    if args.only != "mixer":
        fit_ranker(args.lines, args.work, args.out)
    if args.only != "ranker":
        fit_mixer(args.files, args.work, args.out)


def fit_ranker(lines: int, work: Path, out: Path) -> None:
    folder, path = work / f"ranker-{lines}", out / "ranker.npz"
    train = gather(TRAIN, folder, lambda project: ranker_lines(project, lines))
    held_out = gather(HELD_OUT, folder, lambda project: ranker_lines(project, lines // 3))
    alone = gather(TRAIN, folder / "alone", lambda project: ranker_lines(project, lines // 5, alone=True))
    symbols = common_symbols([flatten([project]) for project in train])
    network = fit(flatten(train + alone), flatten(held_out), symbols, Shape(96, 48, 9))
    network.save(path, 1.0)
    ranker, outcomes = Scorer(path), []
    for project in map(corpus_project, HELD_OUT):
        for case in statement_cases(project.workspace, lines // 2, seed=2):
            guesses = LineGuesser(project.context(case), ranker, Parts()).predictor.guesses(case.typed, Budget())
            best = [(guess.probability, case.is_completed_by(guess.text)) for guess in islice(guesses, 1)]
            outcomes += best or [(0.0, False)]
    network.save(path, threshold(outcomes, RANKER_PRECISION))


def fit_mixer(files: int, work: Path, out: Path) -> None:
    model = OnnxModel(install_model(DEFAULT_MODEL, lambda message, share: None), threads=1)
    recorder, ranker = Recorder(model, work / "recorded"), Scorer(out / "ranker.npz")
    folder, path = work / f"mixer-{files}", out / "mixer.npz"
    train = gather(TRAIN[::2], folder, lambda project: mixer_lines(project, files, recorder, ranker, list(Way)))
    held_out = gather(
        HELD_OUT, folder, lambda project: mixer_lines(project, 2 * files, recorder, ranker, [Way.KEYSTROKE])
    )
    symbols = Symbols([symbol for symbol in ranker.symbols.symbols if not symbol.isidentifier()])
    network = fit(flatten(train), flatten(held_out), symbols, MIXER)
    network.save(path, 1.0)
    mixer = Scorer(path)
    network.save(
        path, threshold([teacher_forced(mixer, line) for lines in held_out for line in lines], MIXER_PRECISION)
    )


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


def teacher_forced(mixer: Scorer, line: list[Choice]) -> tuple[float, bool]:
    """The probability of the greedy line and whether it is right, without running the model again.

    Past its first wrong token the greedy line was not recorded. It is taken to be as sure there as along the right one.
    """
    scores = [mixer(*choice[:4])[:-1] for choice in line]
    if not all(map(len, scores)):
        return 0.0, False
    is_right = all(row.argmax() == choice.right for row, choice in zip(scores, line))
    return math.exp(sum(row.max() for row in scores)), is_right


def threshold(outcomes: list[tuple[float, bool]], precision: float) -> float:
    """The lowest probability from which the shown lines reach `precision`."""
    right, least, shown = 0, 1.0, 0
    for count, (probability, is_right) in enumerate(sorted(outcomes, reverse=True), 1):
        right += is_right
        if right >= precision * count:
            least, shown = probability, count
    print(f"lines={len(outcomes)} exact={right / len(outcomes):.3f} shown={shown / len(outcomes):.3f} from {least:.3f}")
    return least


if __name__ == "__main__":
    main()
