"""Fits the chance that a guessed body is right, by logistic regression, and prints `ranking.WEIGHTS`.

    python -m benchmarks.implement.fit

It learns from the corpus's validation project, where the author's body is right and any other wrong, and from
tuning.toml, where a body is right if it passes its check. Only bodies that compile count, as only they are offered.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.implement.tasks import passes, read_tasks
from limner.engine.budget import Budget
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.implement.house_style import essence
from limner.engine.implement.implementer import DOUBTFUL, LEAST_CHANCE, Implementer
from limner.engine.implement.ranking import WEIGHTS, Ranked, Ranking, chance_of
from limner.engine.implement.sources import PROJECT, SECOND_OPINION
from limner.engine.implement.stub import Stub
from limner.engine.java.text import apply_edits
from limner.engine.settings import Settings
from limner.engine.snippet.checker import Suggestion
from limner.engine.training.evaluation._implement import open_project
from limner.engine.training.evaluation._implement_cases import CONSTRUCTORS, Case, fetch_projects, sample_cases

_BODIES = 3
_FOLDS = 5
_ASKED_ONE_IN = 3
_MORE_CONSTRUCTORS = 3  # times their share, which is too small to learn from


class Example(NamedTuple):
    signals: Mapping[str, float]
    is_right: bool
    code: str


def guesses(implementer: Implementer, stub: Stub) -> Iterator[tuple[Ranked, Suggestion]]:
    """The likeliest that compile. The language model is slow, and is asked for some of the doubtful only."""
    tools, budget = implementer.tools, Budget()
    ranking = Ranking(stub, tools.resources.model(CodeModel.open))
    for round_ in (PROJECT, SECOND_OPINION):
        for source in implementer.sources:
            if source.round == round_:
                ranking.add(source.name, source.propose(stub, tools, budget))
        ranked = ranking.ranked()[:_BODIES]
        made = [(one, tools.checker.check(stub.place, one.code, stub.asked, budget)) for one in ranked]
        compiled = [(one, suggestion) for one, suggestion in made if suggestion and one.signals]
        if stub.place.start % _ASKED_ONE_IN or not (compiled and DOUBTFUL <= compiled[0][0].chance < LEAST_CHANCE):
            break
    return iter(compiled)


def from_project(implementer: Implementer, cases: Sequence[Case]) -> Iterator[list[Example]]:
    for case in cases:
        if stub := Stub.at(*case.stubbed(), implementer.tools.checker):
            wanted, found = essence(stub, case.body), guesses(implementer, stub)
            yield [Example(one.signals, essence(stub, made.code) == wanted, made.code) for one, made in found]


def from_tasks(implementer: Implementer, folder: Path) -> Iterator[list[Example]]:
    tasks, found = read_tasks(), []
    for task in tasks:
        stub = Stub.at(*task.stubbed(folder), implementer.tools.checker)
        assert stub, task
        found.append([(one, apply_edits(stub.file.text, made.edits)) for one, made in guesses(implementer, stub)])
    verdicts = iter(passes([(task, source) for task, bodies in zip(tasks, found) for _, source in bodies]))
    return ([Example(one.signals, next(verdicts), one.code) for one, _ in bodies] for bodies in found)


def fit(methods: Sequence[list[Example]]) -> dict[str, float]:
    examples, names = [one for method in methods for one in method], DictVectorizer()
    signals = names.fit_transform([one.signals for one in examples]).toarray()
    model = LogisticRegression(C=2, fit_intercept=False, max_iter=1000).fit(signals, [one.is_right for one in examples])
    return WEIGHTS | dict(zip(names.feature_names_, model.coef_[0].round(2).tolist()))


def print_calibration(methods: Sequence[list[Example]]) -> None:
    """Of each method's likeliest body, by weights that were fitted on the other methods."""
    firsts = []
    for fold, held_out in enumerate(folds := np.array_split(np.arange(len(methods)), _FOLDS)):
        weights = fit([methods[at] for other in (*folds[:fold], *folds[fold + 1 :]) for at in other])
        scored = ([(chance_of(one.signals, weights), one.is_right) for one in methods[at]] for at in held_out)
        firsts += [max(bodies, key=lambda body: body[0]) for bodies in scored if bodies]
    for low, high in ((0, 0.2), (0.2, 0.5), (0.5, 0.75), (0.75, 1.01)):
        right = [is_right for chance, is_right in firsts if low <= chance < high]
        print(f"Chance {low} to {min(1, high)}: {sum(right)} of {len(right)} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=800, help="of the validation project")
    count = parser.parse_args().cases
    (root,) = fetch_projects("validation")
    constructors = [case for case in sample_cases(root, _MORE_CONSTRUCTORS * count) if case.kind == CONSTRUCTORS]
    with closing(open_project(root, Settings())) as engine:
        methods = list(from_project(engine.implementer, sorted({*sample_cases(root, count), *constructors})))
    with tempfile.TemporaryDirectory() as scratch, closing(open_project(Path(scratch), Settings())) as engine:
        methods += from_tasks(engine.implementer, Path(scratch).resolve())
    print(fit(methods))
    print_calibration(methods)


if __name__ == "__main__":
    main()
