"""Fit the ranking's weights, so that code which passes a task's check comes first.

    python -m benchmarks.hints.fit benchmarks/hints/tuning*.toml

It prints the two sets of weights for `engine/generate/ranking.py`, each with its cross-validated figures.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks.hints.run import Task, judge, read_tasks
from limner.engine.budget import Budget
from limner.engine.generate.hint.parse import HintError
from limner.engine.generate.sketching.drafting import draft
from limner.engine.generate.sketching.ranking import Signals, score
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.snippet.place import hint_at, place_at
from limner.engine.storage import cache_path, write_atomically
from limner.server.commands.common import add_engine_options, open_engine

_MOST_JUDGED = 6
_FOLDS = 5
_PULL = 0.15
# What the weights are pulled towards. The tasks name no API of the user's own, so that weight stays as it is here.
_PRIOR = Signals(5, 1.5, 1.5, -2, 0.7, -0.4, 0.5, 8, -1.5, -1, 0, 0, 0, -2, -2, 0, -0.5, -0.08, -0.05)
_SCALE = Signals(2, 1, 1, 1.5, 1, 0.5, 1, 3, 1, 0.4, 0.4, 1, 1, 1, 1, 0.001, 0.4, 0.05, 0.05, 0.001)


class Attempt(NamedTuple):
    code: str
    source: str
    signals: Signals


def attempts(tasks: Sequence[Task], args: argparse.Namespace) -> Iterator[list[Attempt]]:
    """For each task, the candidates that today's weights rank highest, checked by nothing yet."""
    with tempfile.TemporaryDirectory() as scratch, open_engine(Path(scratch), args, "generate") as engine:
        for task in tasks:
            file = JavaFile(text := task.with_hint(), Path(scratch, "demo", "Task.java").resolve())
            comment = hint_at(file, text.index("/// "), invoked=True)
            assert comment is not None
            site = place_at(engine.workspace.resolver(file), comment.start, comment.end)
            try:
                candidates = engine.generator.candidates(site, engine.generator.request(site, comment.text), Budget())
            except HintError:
                candidates = []
            found: dict[object, Attempt] = {}
            for candidate in sorted(candidates, key=lambda each: -score(each.signals)):
                if len(found) < _MOST_JUDGED and (made := draft(site, candidate.concrete.program, 0)):
                    found.setdefault(
                        made.substance, Attempt(made.code, apply_edits(text, made.edits), candidate.signals)
                    )
            yield list(found.values())


def verdicts(pairs: Sequence[tuple[Task, str]]) -> list[str]:
    """Running code is the slow part, so verdicts are kept in the cache."""
    path = cache_path("benchmarks", "hint-verdicts-v1.json")
    known = json.loads(path.read_bytes()) if path.exists() else {}
    keys = [hashlib.sha256(f"{task.check}{source}".encode()).hexdigest()[:20] for task, source in pairs]
    new = {key: pair for key, pair in zip(keys, pairs) if key not in known}
    known.update(zip(new, judge(list(new.values()), find_jdk())))
    write_atomically(path, json.dumps(known).encode())
    return [known[key] for key in keys]


def fit(groups: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Each group is one task's signals and which of its candidates pass. Maximises the likelihood of passing."""
    prior, scale = np.array(_PRIOR, float), np.array(_SCALE, float)

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = _PULL * steps @ steps * 5, 10 * _PULL * steps
        for signals, passes in groups:
            scores = signals @ (prior + scale * steps)
            every, passing = logsumexp(scores), logsumexp(scores[passes])
            total += every - passing
            slope = slope + scale * (
                (np.exp(scores - every) - passes * np.exp(np.minimum(scores - passing, 0))) @ signals
            )
        return total, slope

    return prior + scale * minimize(loss, np.zeros(len(prior)), jac=True).x


def report(name: str, groups: list[tuple[np.ndarray, np.ndarray]], tasks: int) -> None:
    ranks = []
    for fold in range(_FOLDS):
        weights = fit([group for place, group in enumerate(groups) if place % _FOLDS != fold])
        ranks += [passes[np.argsort(-signals @ weights)].argmax() for signals, passes in groups[fold::_FOLDS]]
    print(f"{name} = Signals({', '.join(f'{key}={value:.2f}' for key, value in zip(Signals._fields, fit(groups)))})")
    shares = {f"pass@{k}": sum(rank < k for rank in ranks) / tasks for k in (1, 3, _MOST_JUDGED)}
    print(f"tasks={tasks}", *(f"{key}={value:.3f}" for key, value in shares.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--dump", type=Path, help="write every candidate with its signals and verdict, as JSON")
    add_engine_options(parser)
    args = parser.parse_args()
    tasks = [task for path in args.tasks for task in read_tasks(path)]
    tried = list(attempts(tasks, args))
    judged = iter(verdicts([(task, attempt.source) for task, each in zip(tasks, tried) for attempt in each]))
    rows = [[(attempt, next(judged)) for attempt in each] for each in tried]
    if args.dump:
        table = [
            [task.hint, task.signature, [[a.code, a.signals, v] for a, v in row]] for task, row in zip(tasks, rows)
        ]
        args.dump.write_text(json.dumps(table), encoding="utf-8")
    english = [row for row in rows if not (row and row[0][0].signals.labelled)]
    compiled = [
        [(a.signals, verdict == "passes") for a, verdict in row if not verdict.startswith("broken")] for row in english
    ]
    groups = [tuple(map(np.array, zip(*row))) for row in compiled if any(passes for _, passes in row)]
    report("WEIGHTS", groups, len(english))
    deaf = np.array(Signals._fields) != "nearness"
    report("PLAIN_WEIGHTS", [(signals * deaf, passes) for signals, passes in groups], len(english))


if __name__ == "__main__":
    main()
