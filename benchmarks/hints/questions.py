"""Ask model-written questions in an empty method, and fit the weights of the `question` source.

    python -m benchmarks.hints.questions --fit

An action is a hit if it calls one of the methods that the question lists. With `--fit`, each fifth of the questions is
judged by weights that were fitted on the rest, and only that source answers.
"""

from __future__ import annotations

import argparse
import re
import tomllib
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.hints.run import hinted_files, print_figures
from benchmarks.hints.tasks import Task
from limner.engine.budget import Budget
from limner.engine.generate.cookbook.index import Entry
from limner.engine.generate.documented.answers import Signals, with_lead
from limner.engine.generate.documented.shelf import Shelf
from limner.engine.generate.generator import LEAST_CHANCE
from limner.engine.generate.hint.comment import hint_at
from limner.engine.generate.sources import question
from limner.engine.java.types import CONSTRUCTOR, Method
from limner.server.commands._arguments import add_engine_options

_FOLDS = 5
Rows = list[tuple[Signals, bool]]


def is_hit(code: str, names: str) -> bool:
    return bool(re.search(rf"(?:\.|::|new )(?:{'|'.join(names.split())})\b", code))


def figures(hits: list[list[bool]]) -> dict[str, float]:
    return {
        "questions": len(hits),
        "offered": sum(map(bool, hits)) / len(hits),
        "hit@1": sum(any(each[:1]) for each in hits) / len(hits),
        "hit@3": sum(any(each[:3]) for each in hits) / len(hits),
        "precision": sum(any(each[:1]) for each in hits) / max(1, sum(map(bool, hits))),
    }


def led(rows: Rows, weights: Signals) -> Rows:
    return list(zip(with_lead([own for own, _ in rows], weights), (hit for _, hit in rows)))


def fitted(groups: list[Rows]) -> Signals:
    """In rounds, since an answer's lead depends on the weights."""
    weights = Signals(*[0.0] * len(Signals._fields))
    for _ in range(3):
        signals, hits = zip(*(row for rows in groups for row in led(rows, weights)))
        model = LogisticRegression(C=10, fit_intercept=False, max_iter=2000).fit(np.array(signals, float), hits)
        weights = Signals(*model.coef_[0])
    return weights


def report_fit(groups: list[Rows]) -> None:
    hits = []
    for fold in range(_FOLDS):
        weights = fitted([rows for number, rows in enumerate(groups) if number % _FOLDS != fold])
        for rows in (led(rows, weights) for rows in groups[fold::_FOLDS]):
            chances = sorted(((1 / (1 + np.exp(-np.dot(own, weights))), hit) for own, hit in rows), reverse=True)
            hits.append([hit for chance, hit in chances if chance >= LEAST_CHANCE])
    print_figures(figures(hits))
    print("WEIGHTS = Signals(" + ", ".join(f"{n}={w:.2f}" for n, w in zip(Signals._fields, fitted(groups))) + ")")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth question")
    add_engine_options(parser)
    args = parser.parse_args()
    asked = list(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items())[:: args.every]
    groups, hits = [], []
    for (generator, file, offset), (title, names) in zip(
        hinted_files([Task(title, "void run()") for title, _ in asked], args), asked
    ):
        shelf = generator.resources.shared(Shelf)
        shelf.manuals(shelf.of_jdk, seconds=600)
        comment = hint_at(file, offset, invoked=True)
        if not args.fit:
            codes = [one.code for one in generator.suggest(file, offset, Budget()).suggestions]
            hits.append([is_hit(code, names) for code in codes])
            if not any(hits[-1][:1]):
                print(f"{title}:", *(codes[0].split() if codes else ["nothing offered"]))
        elif request := comment and generator.request_for(file, comment):
            groups.append([(one.signals, is_hit(_calls(one.what), names)) for one in question.found(request)])
    report_fit(groups) if args.fit else print_figures(figures(hits))


def _calls(what: Entry | Method) -> str:
    if isinstance(what, Entry):
        return what.recipe.body
    return f"new {what.owner.rpartition('.')[2]}" if what.name == CONSTRUCTOR else f".{what.name}"


if __name__ == "__main__":
    main()
