"""Fit the chance that code from the cookbook, API search or the GED is right.

    python -m benchmarks.hints.fit benchmarks/hints/tuning*.toml

First the score: among a task's matches and silence, which scores 0, those that pass should be likeliest, and silence
where none does. Then a logistic regression turns the score into a chance. It prints the weights for
`engine/generate/sketching/ranking.py`, with cross-validated figures. It needs the sentence encoder; the weights for
use without one are fitted on the signals that do not come from it.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.hints.judging import judge_once
from benchmarks.hints.run import hinted_files
from benchmarks.hints.tasks import Task, read_tasks
from limner.engine.budget import Budget
from limner.engine.generate.generator import LEAST_CHANCE
from limner.engine.generate.hint.comment import hint_at
from limner.engine.generate.hint.parse import parse_hint
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sketching.ranking import MatchSignals
from limner.engine.generate.sources import api, cookbook, ged
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.snippet.safety import has_only_asked_effects
from limner.server.commands._arguments import add_engine_options

_MOST_JUDGED = {cookbook: 4, api: 2, ged: 2}
_HOPELESS = 0.001
_FOLDS = 5
_RUNNER_UP = 0.25  # how much a match that is not its source's best counts towards the chance
_PULL = 0.5
# What the weights are pulled towards, and how far each may stray. Tasks have few fields to guess among, and few calls
# of the user's own, so those weights stay near what judgement gives them.
_PRIOR = MatchSignals(
    bias=-8, covered=4, literally=1, known_left=-1, unknown_left=-0.5, qualifiers_left=-1, members=-2, flipped=-1,
    opposed=-2, clauses_left=-1, agreement=1.5, unsaid=-1, pairs=1, nearness=7, spelled=1, cost=-1.5, ignored=-1,
    named_unused=-1, guessed=-1, bare=-1, own_api=1, unasked_calls=-0.5, sketch_surprise=-0.05,
    code_surprise=-0.05, unasked=-1, narrower=-1.5,
)  # fmt: skip
_SCALE = MatchSignals(*[1.0] * len(_PRIOR))._replace(
    bias=5, covered=2, nearness=3, cost=0.5, ignored=0.5, guessed=0.3, sketch_surprise=0.05, code_surprise=0.05
)


class Attempt(NamedTuple):
    source: str
    code: str
    signals: Sequence[float]
    verdict: str = ""


class Group(NamedTuple):
    """One task's attempts: their signals, which of them pass, and their sources."""

    signals: np.ndarray
    passes: np.ndarray
    sources: np.ndarray


def attempts(tasks: Sequence[Task], args: argparse.Namespace) -> Iterator[list[Attempt]]:
    """For each task, what today's weights rank highest."""
    for generator, file, offset in hinted_files(tasks, args):
        comment = hint_at(file, offset, invoked=True)
        request = generator.request_for(file, comment) if comment else None
        assert request is not None
        matcher = Matcher(request)
        yield [
            Attempt(source.__name__.rpartition(".")[2], code, match.signals)
            for source, most in _MOST_JUDGED.items()
            for code, match, chance in matcher.drafts(source.matches(matcher, request, Budget()), Budget())[:most]
            if not match.missing and chance >= _HOPELESS and has_only_asked_effects(code, request.hint.text)
        ]


def judged(tasks: Sequence[Task], args: argparse.Namespace) -> list[list[Attempt]]:
    """Without those that do not compile, which are never offered."""
    tried = list(attempts(tasks, args))
    sources = [
        (task, replace(task, solution=one.code).with_solution()) for task, row in zip(tasks, tried) for one in row
    ]
    verdicts = iter(judge_once(sources, find_jdk(args.jdk and Path(args.jdk))))
    rows = [[attempt._replace(verdict=next(verdicts)) for attempt in row] for row in tried]
    return [[attempt for attempt in row if not attempt.verdict.startswith("broken")] for row in rows]


def fit_score(groups: Sequence[Group], prior: np.ndarray) -> np.ndarray:
    scale = np.array(_SCALE, float)
    # Silence is a last row of zeros in each group.
    signals = np.concatenate([np.pad(group.signals, ((0, 1), (0, 0))) for group in groups])
    right = np.concatenate([np.append(group.passes, not group.passes.any()) for group in groups])
    owner = np.repeat(np.arange(len(groups)), [len(group.passes) + 1 for group in groups])

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(signals @ (prior + scale * steps), -100, 100))
        every, passing = np.bincount(owner, odds), np.bincount(owner, odds * right)
        shares = odds / every[owner] - odds * right / passing[owner]
        return _PULL * steps @ steps + np.log(every / passing).sum(), 2 * _PULL * steps + scale * (shares @ signals)

    return prior + scale * minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B").x


def standing(group: Group, weights: np.ndarray) -> np.ndarray:
    """Each attempt's score, how far it is behind the best of its source, and 1."""
    scores = group.signals @ weights
    best = np.array([scores[group.sources == source].max() for source in group.sources])
    return np.column_stack([scores, best - scores, np.ones(len(scores))])


def fit_chance(groups: Sequence[Group], weights: np.ndarray) -> np.ndarray:
    rows = np.concatenate([standing(group, weights) for group in groups])
    passes = np.concatenate([group.passes for group in groups])
    importance = np.where(rows[:, 1] == 0, 1, _RUNNER_UP)
    return LogisticRegression(C=10, fit_intercept=False).fit(rows, passes, importance).coef_[0]


def report(name: str, groups: list[Group], prior: np.ndarray) -> None:
    firsts = []
    for fold in range(_FOLDS):
        rest = [group for place, group in enumerate(groups) if place % _FOLDS != fold]
        weights = fit_score(rest, prior)
        line = fit_chance(rest, weights)
        for group in groups[fold::_FOLDS]:
            chances = expit(standing(group, weights) @ line)
            firsts.append((chances.max(), group.passes[chances.argmax()]))
    weights = fit_score(groups, prior)
    fields = ", ".join(f"{key}={value:.2f}" for key, value in zip(MatchSignals._fields, weights))
    line = "slope={:.2f}, behind={:.2f}, intercept={:.2f}".format(*fit_chance(groups, weights))
    print(f"{name} = Weights(MatchSignals({fields}), {line})")
    chances, passes = np.array(firsts).T
    print(f"Of {len(groups)} tasks with a match, {sum(group.passes.any() for group in groups)} have one that passes.")
    for low, high in ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 1), (LEAST_CHANCE, 1)):
        within = (low <= chances) & (chances <= high)
        print(f"chance {low}-{high}: {within.sum()} first matches, of which {int(passes[within].sum())} pass")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--keep", type=Path, help="a JSON file of the judged attempts; read if it exists, else written")
    add_engine_options(parser)
    args = parser.parse_args()
    tasks = [task for path in args.tasks for task in read_tasks(path) if not parse_hint(task.hint).has_labels]
    if args.keep and args.keep.exists():
        rows = [[Attempt(*fields) for fields in row] for _, _, row in json.loads(args.keep.read_bytes())]
    else:
        rows = judged(tasks, args)
        if args.keep:
            args.keep.write_text(json.dumps([[t.hint, t.signature, row] for t, row in zip(tasks, rows)]), "utf-8")
    columns = ([(one.signals, one.verdict == "passes", one.source) for one in row] for row in rows if row)
    groups = [Group(*map(np.array, zip(*row))) for row in columns]
    report("WITH_ENCODER", groups, np.array(_PRIOR, float))
    deaf = ~np.isin(MatchSignals._fields, ["nearness", "covered"])
    plain = [group._replace(signals=group.signals * deaf) for group in groups]
    report("WITHOUT_ENCODER", plain, np.array(_PRIOR._replace(bias=-4, literally=5), float) * deaf)


if __name__ == "__main__":
    main()
