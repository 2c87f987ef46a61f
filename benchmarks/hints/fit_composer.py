"""Fit the chance that a reading of the composer is right.

    python -m benchmarks.hints.fit_composer benchmarks/hints/tuning*.toml --projects FOLDER...

A task's readings are judged by its check. The grammar has been tuned on those tasks, so they hold few mistakes; the
comments in the projects supply those. A reading of a comment counts as right if it has most of the words of the
author's statement. It prints the weights for `engine/generate/compose/chance.py`, with cross-validated figures.
"""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.hints.judging import judge_once
from benchmarks.hints.run import hinted_files
from benchmarks.hints.tasks import Task, read_tasks
from limner.engine.budget import Budget
from limner.engine.generate.compose.chance import ReadingSignals, signals
from limner.engine.generate.generator import LEAST_CHANCE, Generator
from limner.engine.generate.hint.comment import hint_at
from limner.engine.generate.hint.parse import HintError
from limner.engine.generate.learnt.surprise import surprises
from limner.engine.generate.sources.compose import composition
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.syntax import JavaFile, text_of
from limner.engine.training.miners.hints import described
from limner.server.commands._arguments import add_engine_options, open_engine

_MOST_READINGS = 3
_MOST_COMMENTS = 150  # of a project
_SHARED_WORDS = 0.6
_FOLDS = 5
_RUNNER_UP = 0.3  # how much a reading that is not the cheapest counts
_PULL = 1.0
_ABLATIONS = {
    "With both models": [],
    "Without the GED": ["structure_surprise"],
    "Without the LPN": ["outline_surprise"],
    "Without either": ["structure_surprise", "outline_surprise"],
}


class Attempt(NamedTuple):
    hint: str
    code: str
    signals: Sequence[float]
    rank: int
    is_right: bool = False
    is_comment: bool = False


def readings(generator: Generator, file: JavaFile, offset: int) -> list[Attempt]:
    """Those that compile, since no other is offered."""
    comment = hint_at(file, offset, invoked=True)
    try:
        request = comment and generator.request_for(file, comment)
    except HintError:
        return []
    if not request or request.hint.has_labels:
        return []
    found, hint = composition(request, Budget()), request.hint.text
    codes = [program.code for program in found.programs[:_MOST_READINGS]]
    rows = zip(codes, signals(found, surprises(request, codes)))
    kept = [(code, row) for code, row in rows if generator.checker.check(request.place, code, hint, Budget())]
    return [Attempt(hint, code, row, rank) for rank, (code, row) in enumerate(kept)]


def of_tasks(tasks: Sequence[Task], args: argparse.Namespace) -> Iterator[list[Attempt]]:
    tried = [readings(*place) for place in hinted_files(tasks, args)]
    sources = [
        (task, replace(task, solution=one.code).with_solution()) for task, row in zip(tasks, tried) for one in row
    ]
    verdicts = iter(judge_once(sources, find_jdk(args.jdk and Path(args.jdk))))
    for row in tried:
        yield [one._replace(is_right=next(verdicts) == "passes") for one in row]


def of_comments(project: Path, args: argparse.Namespace) -> Iterator[list[Attempt]]:
    with open_engine(project, args, "generate") as engine:
        files = (JavaFile(engine.workspace.read(path), path) for path in sorted(project.resolve().rglob("*.java")))
        cases = [(file, comment, code) for file in files for _, comment, code in list(described(file))[:2]]
        for file, comment, statement in cases[:: max(1, len(cases) // _MOST_COMMENTS)]:
            cut = JavaFile(file.text[: file.end(comment)] + file.text[file.end(statement) :], file.path)
            found = readings(engine.generator, cut, file.end(comment) - 1)
            yield [one._replace(is_right=_is_alike(one.code, text_of(statement)), is_comment=True) for one in found]


def _is_alike(ours: str, theirs: str) -> bool:
    one, other = (
        set(re.findall(r"\w+", re.sub(r"\b(?:[a-z]\w*\.){2,}(?=[A-Z])|\bfinal ", "", code))) for code in (ours, theirs)
    )
    return 2 * len(one & other) >= _SHARED_WORDS * (len(one) + len(other))


def fitted(attempts: Sequence[Attempt], used: np.ndarray) -> np.ndarray:
    """A logistic regression in which no signal but the bias can speak for a reading."""
    rows = np.array([one.signals for one in attempts]) * used
    right = np.array([one.is_right for one in attempts])
    importance = np.array([_RUNNER_UP if one.rank else 1 for one in attempts])
    pull = _PULL * (np.arange(len(used)) > 0) * rows.std(axis=0) ** 2

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        misfit = importance @ (np.logaddexp(0, scores) - right * scores)
        return misfit + pull @ weights**2, (importance * (expit(scores) - right)) @ rows + 2 * pull * weights

    bounds = [(None, None), *[(None, 0)] * (len(used) - 1)]
    return minimize(loss, np.zeros(len(used)), jac=True, bounds=bounds, method="L-BFGS-B").x


def report(title: str, groups: list[list[Attempt]], used: np.ndarray) -> None:
    firsts = []
    for fold in range(_FOLDS):
        weights = fitted([one for place, row in enumerate(groups) if place % _FOLDS != fold for one in row], used)
        for row in groups[fold::_FOLDS]:
            chances = expit(np.array([one.signals for one in row]) @ weights)
            best = row[chances.argmax()]
            firsts.append((chances.max(), best.is_right, best.is_comment))
    chances, right, is_comment = np.array(firsts).T
    weights = fitted([one for row in groups for one in row], used)
    print(f"{title}: log loss {-np.log(np.where(right, chances, 1 - chances)).mean():.3f}")
    print(", ".join(f"{name}={weight:.2f}" for name, weight in zip(ReadingSignals._fields, weights)))
    for low, high in ((0, LEAST_CHANCE), (LEAST_CHANCE, 0.7), (0.7, 0.85), (0.85, 1)):
        within = (low <= chances) & (chances <= high)
        counts = (
            f"{int(right[within & (is_comment == kind)].sum())} of {(within & (is_comment == kind)).sum()}"
            for kind in (0, 1)
        )
        print("chance {}-{}: right for {} tasks and {} comments".format(low, high, *counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--projects", type=Path, nargs="+", default=[], help="none that a figure is measured on")
    parser.add_argument("--keep", type=Path, help="a JSON file of the judged readings; read if it exists, else written")
    add_engine_options(parser)
    args = parser.parse_args()
    if args.keep and args.keep.exists():
        groups = [[Attempt(*fields) for fields in row] for row in json.loads(args.keep.read_bytes())]
    else:
        groups = list(filter(None, of_tasks([task for path in args.tasks for task in read_tasks(path)], args)))
        groups += [row for project in args.projects for row in of_comments(project, args) if row]
        if args.keep:
            args.keep.write_text(json.dumps(groups), "utf-8")
    for title, left_out in _ABLATIONS.items():
        report(title, groups, ~np.isin(ReadingSignals._fields, left_out))


if __name__ == "__main__":
    main()
