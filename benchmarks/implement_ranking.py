"""Fits the weights of `implement`'s ranking by logistic regression, and prints them.

It reads only projects that the LPN was not trained on and that `limner eval` does not measure: the corpus's validation
project, and the JDK. Sketches and the language model are too slow to ask here, so their weights are kept.

    python benchmarks/implement_ranking.py [--cases 400] [--models DIR]
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from limner.engine.budget import Budget
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.implement.ranking import WEIGHTS, Signals, rank
from limner.engine.implement.sources.gathering import from_lpn, from_project, usable
from limner.engine.implement.stub import Stub, with_numbered_locals
from limner.engine.training.corpus.catalogue import open_projects
from limner.engine.training.corpus.project import Project, source_files
from limner.engine.training.evaluation._implement_cases import cases_in
from limner.engine.workspace import Workspace

Labelled = tuple[np.ndarray, np.ndarray]  # one method's candidates: their signals, and which is the author's


def labelled(project: Project, count: int, model: CodeModel) -> Iterator[Labelled]:
    files = [path for path in source_files(project) if project.permissive or "java.base/java/" in path.as_posix()]
    cases = cases_in(Random(0).sample(files, min(len(files), count)))
    for case in Random(0).sample(cases, min(len(cases), count)):
        file, offset = case.stubbed()
        if stub := Stub.at(file, offset):
            resolver = project.resolver(file)
            found = [*from_lpn(stub, model, Budget()), *from_project(stub, resolver, Folder(case.path), Budget())]
            if ranked := rank(stub, usable(stub, resolver, found), model):
                right = [with_numbered_locals(one.body) == with_numbered_locals(case.body) for one in ranked]
                yield np.array([one.signals for one in ranked]), np.array(right)


class Folder(Workspace):
    """Just the files beside one file, which spares indexing the JDK's sources."""

    def __init__(self, path: Path) -> None:
        super().__init__([], None)
        self._beside = sorted(path.parent.glob("*.java"))

    def files(self) -> list[Path]:
        return self._beside


def fit(methods: list[Labelled]) -> Signals:
    signals, right = (np.concatenate(column) for column in zip(*methods))
    weights = LogisticRegression(C=1, fit_intercept=False, max_iter=1000).fit(signals, right).coef_[0]
    return Signals(*np.where(signals.any(0), weights, WEIGHTS).round(2).tolist())


def top_three(methods: list[Labelled], weights: Signals) -> float:
    return float(np.mean([right[np.argsort(-signals @ weights)[:3]].any() for signals, right in methods]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=400, help="from each project")
    parser.add_argument("--models", type=Path)
    args = parser.parse_args()
    model = CodeModel.open(args.models)
    projects = [one for one in open_projects().values() if "validation" in one.files or not one.permissive]
    methods = [method for project in projects for method in labelled(project, args.cases, model)]
    held_out = (top_three(methods[::2], fit(methods[1::2])) + top_three(methods[1::2], fit(methods[::2]))) / 2
    print(fit(methods))
    print(f"Top three of {len(methods)}, before javac: {top_three(methods, WEIGHTS):.3f} now, {held_out:.3f} refitted")


if __name__ == "__main__":
    main()
