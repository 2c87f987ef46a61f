"""What each part adds to completion: python -m benchmarks.completion.parts [FOLDER...]

The default projects are the corpus's test split, which no weight was fitted on. Nothing here is timed.
The table so far is printed after every ten cases of each project.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget
from limner.engine.complete.cursor import LineContext
from limner.engine.complete.guesser import CERTAIN, LineGuesser, Parts
from limner.engine.complete.ranker.weights import shipped_scorer
from limner.engine.lm.download import install_model
from limner.engine.lm.onnx.model import OnnxModel
from limner.engine.settings import DEFAULT_MODEL
from limner.engine.training.completion.cases import Case, Project, corpus_project, statement_cases

WITHOUT_MODEL = {"Without the model": Parts(), "Without the model and types": Parts(types=False)}
WITH_MODEL = {
    "Everything": Parts(),
    "Without speculation": Parts(speculation=False),
    "Without types": Parts(types=False),
    "Without the workspace": Parts(workspace=False),
    "Without the prompt's notes": Parts(notes=False),
    "Without the prompt's notes and outline": Parts(outline=False, notes=False),
    "The model alone": Parts(workspace=False, types=False, outline=False, notes=False),
}


class RememberingModel(OnnxModel):
    """The rows of the table mostly ask for the same logits. `steps` counts the requests, computed or not."""

    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(folder, threads)
        self.remembered: dict[tuple[int, ...], np.ndarray] = {}
        self.steps = 0

    def logits(self, tokens: list[int], count: int, budget: Budget) -> np.ndarray:
        self.steps += 1
        texts = [tuple(tokens[:end]) for end in range(len(tokens) - count + 1, len(tokens) + 1)]
        if missing := [text for text in texts if text not in self.remembered]:
            count = len(tokens) - len(missing[0]) + 1
            self.remembered.update(zip(texts[-count:], super().logits(tokens, count, budget)))
        return np.stack([self.remembered[text] for text in texts])


class Outcome(NamedTuple):
    is_exact: bool
    is_shown: bool
    steps: int


def outcome(case: Case, context: LineContext, parts: Parts, model: RememberingModel | None) -> Outcome:
    """A keystroke, and a request if that shows nothing."""
    ranker, mixer = shipped_scorer("ranker"), shipped_scorer("mixer")
    guesser = LineGuesser(context, ranker, parts)
    guess = guesser.without_model(case.typed, Budget(), invoked=True)
    is_shown, steps = guess is not None and guess.probability >= ranker.threshold, 0
    if model and not (guess and guess.probability >= CERTAIN):
        model.steps = 0
        shown = guesser.with_model(model, mixer, case.typed, Budget(), invoked=False)
        is_shown, steps = shown is not None, model.steps
        guess = shown or guesser.with_model(model, mixer, case.typed, Budget(), invoked=True) or guess
    return Outcome(guess is not None and case.is_completed_by(guess.text), is_shown, steps)


def print_table(rows: dict[str, list[Outcome]]) -> None:
    print("| Parts | Exact | Shown | Precision | Model steps a shown line |\n|---|---|---|---|---|")
    for name, outcomes in rows.items():
        shown = [it for it in outcomes if it.is_shown] or [Outcome(False, False, 0)]
        shares = (
            mean(it.is_exact for it in outcomes),
            mean(it.is_shown for it in outcomes),
            mean(it.is_exact for it in shown),
        )
        print(f"| {name} | {' | '.join(f'{share:.2f}' for share in shares)} | {mean(it.steps for it in shown):.1f} |")
    print(f"cases={len(outcomes)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=60, help="cases a project")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="empty: only the rows without it")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    model = RememberingModel(install_model(args.model, lambda *_: None), args.threads) if args.model else None
    projects = list(map(Project, args.projects)) or list(map(corpus_project, ["commons-io", "jakarta-jmeter"]))
    samples = [statement_cases(project.workspace, args.count, seed=3) for project in projects]
    rows: dict[str, list[Outcome]] = defaultdict(list)
    for first in range(0, max(map(len, samples)), 10):
        for project, cases in zip(projects, samples):
            for case in cases[first : first + 10]:
                context = project.context(case)
                for name, parts in WITH_MODEL.items() if model else ():
                    rows[name].append(outcome(case, context, parts, model))
                for name, parts in WITHOUT_MODEL.items():
                    rows[name].append(outcome(case, context, parts, None))
                if model:
                    model.remembered.clear()
        print_table(rows)


if __name__ == "__main__":
    main()
