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

from benchmarks.remembering import Remembering
from limner.engine.budget import Budget
from limner.engine.complete.completer import CERTAIN
from limner.engine.complete.cursor import LineContext
from limner.engine.complete.extent import chosen
from limner.engine.complete.guesser import LineGuesser, Parts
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
    "The model alone": Parts(workspace=False, types=False),
}


class Outcome(NamedTuple):
    """`steps` are those of the model for the suggestion that is shown unasked."""

    is_exact: bool
    is_shown: bool
    is_on_the_way: bool
    steps: int


def outcome(case: Case, context: LineContext, parts: Parts, model: Remembering | None) -> Outcome:
    """A keystroke and a request, on one line."""
    guesser, mixer = LineGuesser(context, shipped_scorer("ranker"), parts), shipped_scorer("mixer")
    stops, guess, steps = (
        guesser.stops(case.typed, Budget()),
        next(guesser.without_model(case.typed, Budget()), None),
        0,
    )
    shown = chosen(stops.stops, case.typed)
    if model and not shown:
        model.steps = 0
        shown, steps = chosen(guesser.mixed_stops(model, mixer, case.typed, Budget()).stops, case.typed), model.steps
    if model and not (guess and guess.probability >= CERTAIN):
        guess = guesser.with_model(model, mixer, case.typed, Budget()) or guess
    is_exact = guess is not None and case.is_completed_by(guess.text)
    return Outcome(is_exact, shown is not None, shown is not None and case.goes_on_with(shown.text), steps)


def print_table(rows: dict[str, list[Outcome]]) -> None:
    print("| Parts | Exact | Shown | Precision | Model steps a keystroke |\n|---|---|---|---|---|")
    for name, outcomes in rows.items():
        exact, shown, right, steps = map(mean, zip(*outcomes))
        print(f"| {name} | {exact:.2f} | {shown:.2f} | {right / (shown or 1):.2f} | {steps:.1f} |")
    print(f"cases={len(outcomes)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=60, help="cases a project")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="empty: only the rows without it")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    model = Remembering(OnnxModel(install_model(args.model, lambda *_: None), args.threads)) if args.model else None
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
