"""What each part adds to completion: python -m benchmarks.completion.parts [FOLDER...]

The default projects are the corpus's test split, which no weight or threshold was fitted on. Nothing here is timed.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.complete.download import install_model
from limner.engine.complete.line import BEAM, LineGuesser, Parts
from limner.engine.complete.site import Site
from limner.engine.complete.weights import shipped_scorer
from limner.engine.decoding.llama import LanguageModel
from limner.engine.settings import DEFAULT_MODEL
from limner.engine.training.completion.cases import Case, Project, corpus_project, statement_cases

WITHOUT_MODEL = {"Without the model": Parts(), "Without the model and types": Parts(types=False)}
WITH_MODEL = {
    "Everything": Parts(),
    "Without speculation": Parts(speculation=False),
    "Without types": Parts(types=False, notes=False),
    "Without the workspace": Parts(workspace=False),
    "Without the prompt's outline and notes": Parts(outline=False, notes=False),
    "The model alone": Parts(workspace=False, types=False, outline=False, notes=False),
}


class Outcome(NamedTuple):
    text: str
    is_exact: bool
    is_shown: bool
    runs: int


def outcome(case: Case, site: Site, parts: Parts, model: LanguageModel | None) -> Outcome:
    ranker, mixer = shipped_scorer("ranker"), shipped_scorer("mixer")
    guesser, runs = LineGuesser(site, ranker, parts), 0
    guess = next(guesser.predictor.guesses(case.typed, Budget()), None) if parts.workspace else None
    if model:
        model.prefill(guesser.prompt(model, case.typed).tokens[:-1], Budget())
        before = model.runs
        guess, runs = guesser.with_model(model, mixer, case.typed, Budget(), BEAM, 0) or guess, model.runs - before
    if guess is None:
        return Outcome("", False, False, runs)
    is_shown = guess.probability >= (mixer if model else ranker).threshold
    return Outcome(guess.text, case.is_completed_by(guess.text), is_shown, runs)


def print_table(rows: dict[str, list[Outcome]]) -> None:
    print("| Parts | Exact | Shown | Precision | Model runs a shown line |\n|---|---|---|---|---|")
    for name, outcomes in rows.items():
        shown = [it for it in outcomes if it.is_shown] or [Outcome("", False, False, 0)]
        shares = (
            mean(it.is_exact for it in outcomes),
            mean(it.is_shown for it in outcomes),
            mean(it.is_exact for it in shown),
        )
        print(f"| {name} | {' | '.join(f'{share:.2f}' for share in shares)} | {mean(it.runs for it in shown):.1f} |")
    pairs = list(zip(rows.get("Everything", ()), rows.get("Without speculation", ())))
    print(f"cases={len(outcomes)} same_without_speculation={sum(a.text == b.text for a, b in pairs)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=60, help="cases a project")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="empty: only the rows without it")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    model = LanguageModel(install_model(args.model, lambda *_: None), args.threads) if args.model else None
    projects = map(Project, args.projects) if args.projects else map(corpus_project, ["commons-io", "jakarta-jmeter"])
    rows: dict[str, list[Outcome]] = defaultdict(list)
    for project in projects:
        for case in statement_cases(project.workspace, args.count, seed=3):
            site = project.site(case)
            for name, parts in WITH_MODEL.items() if model else ():
                rows[name].append(outcome(case, site, parts, model))
            for name, parts in WITHOUT_MODEL.items():
                rows[name].append(outcome(case, site, parts, None))
        print_table(rows)


if __name__ == "__main__":
    main()
