"""What the completion index costs on a project and on a tenth of it: python -m benchmarks.completion.scale [FOLDER]

The default is Spring, from the corpus. Times are CPU time, and the cache starts empty.
"""

from __future__ import annotations

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from limner.engine.budget import Budget
from limner.engine.complete.guesser import LineGuesser, Parts
from limner.engine.complete.index.project import ProjectIndex
from limner.engine.complete.ranker.weights import shipped_scorer
from limner.engine.java.lexer import LEXEME
from limner.engine.training.completion.cases import Project, statement_cases
from limner.engine.training.corpus.origins import source_folder


def load_seconds(project: Project) -> float:
    project.index, start = ProjectIndex(project.workspace), time.process_time()
    project.index.load(Budget(), lambda *_: None)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", nargs="?", type=Path, default=source_folder("libspring-java"))
    project = Project(parser.parse_args().project)
    files = project.workspace.files()
    cases = statement_cases(project.workspace, 40, seed=5)
    print("| Files | Lexemes | Index | First build | Restart | One forecast |\n|---|---|---|---|---|---|")
    for kept in (files[::10], files):
        project.workspace.files = kept.copy
        with tempfile.TemporaryDirectory() as cache:
            os.environ["LIMNER_CACHE"] = cache
            first, again, forecasts = load_seconds(project), load_seconds(project), []
            size = sum(path.stat().st_size for path in Path(cache).rglob("*.ngrams")) >> 20
            for case in cases:
                observer = LineGuesser(project.context(case), shipped_scorer("ranker"), Parts()).predictor.observer
                line = tuple(LEXEME.findall(case.typed))
                observer.signals(line)
                start = time.process_time()
                observer.signals(line)
                forecasts.append(1000 * (time.process_time() - start))
        cells = (
            len(kept),
            project.index.size,
            f"{size} MB",
            f"{first:.1f} s",
            f"{again:.2f} s",
            f"{median(forecasts):.2f} ms",
        )
        print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
