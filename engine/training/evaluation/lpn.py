"""The Latent Predictor Network: alone, inside `implement`, and on the benchmarks of its paper."""

from __future__ import annotations

import html
from collections.abc import Iterator
from random import Random

from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.generate.lpn.fields import FIELD_NAMES, words_of
from limner.engine.generate.lpn.methods import compact
from limner.engine.generate.lpn.model import CodeModel, Fields
from limner.engine.implement.names import with_numbered_locals
from limner.engine.training.corpus.origins import source_folder
from limner.engine.training.corpus.records import read_contents, read_records, record_files
from limner.engine.training.evaluation import _implement
from limner.engine.training.evaluation._lpn_colours import coloured, predictor_markup
from limner.engine.training.miners.bodies import is_accessor
from limner.engine.training.plugins import import_with_extra
from limner.engine.training.reporting.results import Request, Section, Table

MINER = "bodies"
_CASES = 500
_SHOWN = 8


def evaluate(request: Request) -> Iterator[Section]:
    yield from _alone(request)
    members = read_contents(request.corpus)
    tested = record_files(request.corpus, MINER, "test")
    held_out = [source_folder(name) for name, member in members.items() if not member.own and name in tested]
    if roots := [root for root in held_out if root.is_dir()]:
        yield from _implement.measure(roots, request)
    if request.papers:
        papers = import_with_extra("limner.engine.training.evaluation._lpn_papers")
        for name in papers.SETTINGS:
            yield from papers.compare(request.papers, name, request)


def _alone(request: Request) -> Iterator[Section]:
    records = list(read_records(request.corpus, MINER, "test"))
    if not records:
        raise LimnerError(f"The corpus in {request.corpus} has no held-out bodies. Run `limner corpus` first.")
    records = Random(request.seed).sample(records, min(len(records), request.limit or _CASES))
    model = CodeModel.open(request.models, request.threads)
    hits: dict[str, list[tuple[bool, bool]]] = {"Getters and setters": [], "Others": []}
    shown: list[str] = []
    for done, record in enumerate(records):
        request.progress("lpn: writing bodies", done / len(records))
        fields = Fields(*(record[name] for name in Fields._fields))
        written = [code for code, _ in model.write(fields, 3, Budget())]
        right = [with_numbered_locals(compact(code)) == with_numbered_locals(record["body"]) for code in written]
        hits["Getters and setters" if is_accessor(record["body"]) else "Others"].append((any(right[:1]), any(right)))
        if request.pictures and written and fields.doc and not is_accessor(record["body"]) and len(shown) < _SHOWN:
            heading = f"{fields.returns} {fields.name}({', '.join(fields.parameters)}): {fields.doc}"
            segments = model.network.explain(words_of(fields), compact(written[0]))
            shown.append(f"<p><code>{html.escape(heading)}</code></p>{coloured(segments, FIELD_NAMES)}")
    rows = [
        [name, len(pairs), *(sum(column) / len(pairs) for column in zip(*pairs))]
        for name, pairs in hits.items()
        if pairs
    ]
    projects = ", ".join(record_files(request.corpus, MINER, "test"))
    note = f"Short bodies from {projects}, documented or not. The network's own beam, with no compiler check."
    yield Table(
        "LPN alone: the author's body, up to local names", ["Methods", "Cases", "First", "Top three"], rows, note
    )
    if shown:
        yield predictor_markup("Which predictor wrote what", shown, FIELD_NAMES)
