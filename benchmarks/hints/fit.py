"""Fit the chance that code from the cookbook, API search or the GED is right.

    python -m benchmarks.hints.fit benchmarks/hints/tuning*.toml

First the score: among a task's matches and silence, which scores 0, those that pass should be likeliest, and silence
where none does. Then a logistic regression turns the score into a chance. It prints the weights for
`engine/generate/sketching/ranking.py`, with cross-validated figures. Without the sentence encoder the signals differ
too, so `--no-encoder` is a run of its own.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from sklearn.linear_model import LogisticRegression

from benchmarks.hints.judging import judge_once
from benchmarks.hints.run import hinted_files
from benchmarks.hints.tasks import Task, read_tasks
from limner.engine.budget import Budget
from limner.engine.generate.cookbook.index import recipes_of
from limner.engine.generate.generator import LEAST_CHANCE
from limner.engine.generate.hint.parse import parse_hint
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sketching.ranking import MatchSignals
from limner.engine.generate.sources import api, cookbook, ged
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.text import apply_edits
from limner.server.commands.common import add_engine_options

_MOST_JUDGED = {cookbook: 4, api: 2, ged: 2}
_FOLDS = 5
_PULL = 0.5
# What the weights are pulled towards, and how far each may stray. Tasks have few fields to guess among, and few calls
# of the user's own, so those weights stay near what judgement gives them.
_PRIOR = MatchSignals(
    bias=-8, covered=4, literally=1, known_left=-1, unknown_left=-0.5, qualifiers_left=-1, members=-2, flipped=-1,
    opposed=-2, clauses_left=-1, agreement=1.5, unsaid=-1, pairs=1, nearness=7, spelled=1, cost=-1.5, ignored=-1,
    named_unused=-1, guessed=-1, lost=-3, bare=-1, own_api=1, unasked_calls=-0.5, sketch_surprise=-0.05,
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


def attempts(tasks: Sequence[Task], args: argparse.Namespace) -> Iterator[list[tuple[Attempt, str]]]:
    """For each task, what today's weights rank highest and javac accepts, with the file that it makes."""
    for generator, file, offset in hinted_files(tasks, args):
        request, found = generator.request_at(file, offset), []
        assert request is not None
        generator.resources.shared(recipes_of).use(None if args.no_encoder else generator.resources.encoder)
        matcher = Matcher(request)
        for source, most in _MOST_JUDGED.items():
            for code, match, _ in matcher.drafts(source.matches(matcher, request, Budget()), Budget())[:most]:
                if not match.missing and (
                    made := generator.checker.check(request.place, code, request.hint.text, Budget())
                ):
                    attempt = Attempt(source.__name__.rpartition(".")[2], made.code, match.signals)
                    found.append((attempt, apply_edits(file.text, made.edits)))
        yield found


def judged(tasks: Sequence[Task], args: argparse.Namespace) -> list[list[Attempt]]:
    tried = list(attempts(tasks, args))
    sources = [(task, source) for task, each in zip(tasks, tried) for _, source in each]
    verdicts = iter(judge_once(sources, find_jdk(args.jdk and Path(args.jdk))))
    return [[attempt._replace(verdict=next(verdicts)) for attempt, _ in each] for each in tried]


def fit_score(groups: Sequence[Group], prior: np.ndarray) -> np.ndarray:
    scale = np.array(_SCALE, float)

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = _PULL * steps @ steps, 2 * _PULL * steps
        for signals, passes, _ in groups:
            scores, right = np.append(signals @ (prior + scale * steps), 0), np.append(passes, not passes.any())
            every, passing = logsumexp(scores), logsumexp(scores[right])
            total += every - passing
            shares = np.exp(scores - every) - right * np.exp(np.minimum(scores - passing, 0))
            slope = slope + scale * (shares[:-1] @ signals)
        return total, slope

    return prior + scale * minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B").x


def standing(group: Group, weights: np.ndarray) -> np.ndarray:
    """Each attempt's score, how far it is behind the best of its source, and 1."""
    scores = group.signals @ weights
    best = np.array([scores[group.sources == source].max() for source in group.sources])
    return np.column_stack([scores, best - scores, np.ones(len(scores))])


def fit_chance(groups: Sequence[Group], weights: np.ndarray) -> np.ndarray:
    rows = np.concatenate([standing(group, weights) for group in groups])
    passes = np.concatenate([group.passes for group in groups])
    return LogisticRegression(C=10, fit_intercept=False).fit(rows, passes).coef_[0]


def report(groups: list[Group], prior: np.ndarray) -> None:
    firsts = []
    for fold in range(_FOLDS):
        rest = [group for place, group in enumerate(groups) if place % _FOLDS != fold]
        weights = fit_score(rest, prior)
        line = fit_chance(rest, weights)
        for group in groups[fold::_FOLDS]:
            chances = expit(standing(group, weights) @ line)
            firsts.append((chances.max(), group.passes[chances.argmax()]))
    weights = fit_score(groups, prior)
    print(f"MatchSignals({', '.join(f'{key}={value:.2f}' for key, value in zip(MatchSignals._fields, weights))}),")
    print("slope={:.2f}, behind={:.2f}, intercept={:.2f}".format(*fit_chance(groups, weights)))
    chances, passes = np.array(firsts).T
    print(f"Of {len(groups)} tasks with a match, {sum(group.passes.any() for group in groups)} have one that passes.")
    for low, high in ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 1), (LEAST_CHANCE, 1)):
        within = (low <= chances) & (chances <= high)
        print(f"chance {low}-{high}: {within.sum()} first matches, of which {int(passes[within].sum())} pass")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--no-encoder", action="store_true", help="fit the weights for before `limner setup`")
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
    prior = _PRIOR._replace(bias=-4, nearness=0) if args.no_encoder else _PRIOR
    report([Group(*map(np.array, zip(*row))) for row in columns], np.array(prior, float))


if __name__ == "__main__":
    main()
