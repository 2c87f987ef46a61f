"""How often `implement` offers the author's own body, on projects that no model was trained on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.facade import Engine
from limner.engine.generate.lpn.methods import compact
from limner.engine.implement.implementer import Implementer
from limner.engine.implement.ranking import SOURCES
from limner.engine.implement.stub import with_numbered_locals
from limner.engine.settings import Settings
from limner.engine.snippet.checker import MOST_SUGGESTIONS
from limner.engine.training.corpus.origins import java_files
from limner.engine.training.evaluation._implement_cases import Case, cases_in
from limner.engine.training.miners.bodies import is_accessor
from limner.engine.training.results import Request, Table, silent

CASES = 200
_SECONDS = 60  # so that a busy machine changes no figure
_MODELS = frozenset({"lpn", "sketch", "language_model"})
_MIXES = {
    "All sources": frozenset(SOURCES),
    "LPN, sketches and language model": _MODELS,
    "LPN": frozenset({"lpn"}),
    "The project's own code": frozenset(SOURCES) - _MODELS,
}


class Outcome(NamedTuple):
    """`places` has, for each mix of sources, where the author's body stands among the suggestions."""

    accessor: bool
    places: dict[str, int | None]
    proposed_by: frozenset[str]


def measure(roots: Sequence[Path], request: Request) -> Iterator[Table]:
    request.progress("lpn: finding documented methods", None)
    cases = cases_in(root / file for root in roots for file in java_files(root))
    cases = Random(request.seed).sample(cases, min(len(cases), request.limit or CASES))
    outcomes: list[Outcome] = []
    for root in roots:
        settings = Settings(models=str(request.models or ""), threads=request.threads)
        with closing(Engine([root], settings)) as engine:
            engine.load(Budget(), silent, ("generate", "complete"))
            has_model = engine.language_model.is_installed
            for case in sorted(case for case in cases if case.path.is_relative_to(root)):
                request.progress(f"lpn: implementing methods of {root.name}", len(outcomes) / len(cases))
                file, _ = case.stubbed()
                engine.workspace.update(case.path, file.text)  # or the completer could read the answer from the disk
                outcomes.append(_attempt(engine.implementer, case))
                engine.workspace.update(case.path, None)

    groups = {
        "All": outcomes,
        "Getters and setters": [outcome for outcome in outcomes if outcome.accessor],
        "Others": [outcome for outcome in outcomes if not outcome.accessor],
    }
    rows: list[list[str | float]] = [
        [mix, name, len(group), *(_share(group, mix, top) for top in (1, MOST_SUGGESTIONS))]
        for mix in _MIXES
        for name, group in groups.items()
        if group
    ]
    note = (
        f"Documented methods of up to three statements from {', '.join(root.name for root in roots)}. A hit is the "
        "author's body, token for token but for local names, after the compiler check. The language model is "
        f"{'' if has_model else 'not '}installed. The editor's deadline is lifted."
    )
    yield Table("Implement on held-out projects", ["Sources", "Methods", "Cases", "First", "Top three"], rows, note)
    proposers = [outcome.proposed_by for outcome in outcomes]
    counts: list[list[str | int]] = [
        [name, sum(name in by for by in proposers), proposers.count(frozenset({name}))] for name in SOURCES
    ]
    note = "Before the ranking and the check. Sketches and the language model are asked only when the rest are unsure."
    yield Table("Sources that proposed the author's body", ["Source", "Cases", "Alone"], counts, note)


def _attempt(implementer: Implementer, case: Case) -> Outcome:
    wanted = with_numbered_locals(case.body)
    proposals = implementer.propose(*case.stubbed(), Budget(_SECONDS))
    places: dict[str, int | None] = dict.fromkeys(_MIXES)
    if proposals is None:
        return Outcome(is_accessor(case.body), places, frozenset())
    essence = proposals.stub.essence
    right = frozenset(one.source for one in proposals.candidates if essence(one.body) == essence(case.body))
    for mix, sources in _MIXES.items():
        if right & sources:
            some = proposals._replace(candidates=[one for one in proposals.candidates if one.source in sources])
            offered = [with_numbered_locals(compact(one.code)) for one in implementer.choose(some, Budget(_SECONDS))]
            places[mix] = offered.index(wanted) if wanted in offered else None
    return Outcome(is_accessor(case.body), places, right)


def _share(outcomes: Sequence[Outcome], mix: str, top: int) -> float:
    return sum((place := outcome.places[mix]) is not None and place < top for outcome in outcomes) / len(outcomes)
