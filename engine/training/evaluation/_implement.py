"""How often `implement` speaks, and how often its first body is the author's, on projects that it has not seen."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.facade import Engine
from limner.engine.implement.house_style import essence
from limner.engine.implement.implementer import Implementer
from limner.engine.implement.stub import Stub
from limner.engine.settings import Settings
from limner.engine.training.evaluation._implement_cases import KINDS, Case, sample_cases
from limner.engine.training.reporting.results import Request, Table, silent

CASES = 300
_SECONDS = 120  # so that a busy machine changes no figure


class Outcome(NamedTuple):
    """`code` is the first body, if any, and `sources` are those that proposed it."""

    case: Case
    seconds: float
    code: str = ""
    is_right: bool = False
    sources: frozenset[str] = frozenset()


def measure(roots: Sequence[Path], request: Request) -> Iterator[Table]:
    return tables(list(outcomes(roots, request)), roots)


def outcomes(roots: Sequence[Path], request: Request) -> Iterator[Outcome]:
    for root in roots:
        cases = sample_cases(root, max(1, (request.limit or CASES) // len(roots)), request.seed)
        with closing(open_project(root, Settings(models=str(request.models or ""), threads=request.threads))) as engine:
            for done, case in enumerate(cases):
                request.progress(f"lpn: implementing methods of {root.name}", done / len(cases))
                yield _attempt(engine.implementer, case)


def open_project(root: Path, settings: Settings) -> Engine:
    engine = Engine([root], settings)
    engine.load(Budget(), silent, ("generate",))
    engine.language_model.load(silent)
    return engine


def tables(found: Sequence[Outcome], roots: Sequence[Path]) -> Iterator[Table]:
    groups = {"All": found} | {kind: [one for one in found if one.case.kind == kind] for kind in KINDS}
    rows: list[list[str | float]] = []
    for name, group in groups.items():
        spoken, right = sum(bool(one.code) for one in group), sum(one.is_right for one in group)
        if group:
            rows.append([name, len(group), spoken / len(group), right / len(group), right / max(1, spoken)])
    note = (
        f"Methods and constructors of any length from {', '.join(root.name for root in roots)}. The author's body "
        "counts up to local names, `this.` and the order of plain stores. The editor's deadline is lifted."
    )
    heads = ["The author's body", "Cases", "Speaks", "First is the author's", "Of those spoken"]
    yield Table("Implement on held-out projects", heads, rows, note)
    right_ones = [one.sources for one in found if one.is_right]
    counts: list[list[str | int]] = [
        [name, sum(name in by for by in right_ones), right_ones.count(frozenset({name}))]
        for name in sorted(frozenset().union(*right_ones))
    ]
    yield Table("Sources of the right first bodies", ["Source", "Cases", "Alone"], counts, "")


def _attempt(implementer: Implementer, case: Case) -> Outcome:
    file, offset = case.stubbed()
    start = time.perf_counter()
    bodies = implementer.suggest(file, offset, Budget(_SECONDS))
    seconds = time.perf_counter() - start
    stub = Stub.at(file, offset, implementer.tools.checker)
    if not (stub and bodies.suggestions):
        return Outcome(case, seconds)
    code = bodies.suggestions[0].code
    return Outcome(case, seconds, code, essence(stub, code) == essence(stub, case.body), bodies.ranked[0].sources)
