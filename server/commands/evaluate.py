"""`limner eval`: the models' figures on held-out code."""

from __future__ import annotations

import argparse
import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from limner.engine.errors import LimnerError
from limner.server.commands._arguments import Subparsers, add_command
from limner.server.commands._training import add_corpus_option, corpus_folder, logged_progress, natural
from limner.server.terminal import console, warn

if TYPE_CHECKING:
    from limner.engine.training.reporting.results import Request, Section, Table


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "eval",
        run,
        "measure the models on held-out code, beside baselines and published figures",
        "limner eval ged",
        "limner eval ged --models my-models --corpus own",
        "limner eval --report report",
    )
    parser.add_argument("model", nargs="?", metavar="MODEL", help="default: all of them")
    add_corpus_option(parser)
    parser.add_argument("--models", type=Path, metavar="DIR", help="models that you trained (default: the shipped)")
    parser.add_argument("--papers", type=Path, metavar="DIR", help="also run the papers' benchmarks, found in DIR")
    parser.add_argument(
        "--cpu-minutes", type=float, metavar="N", help="train each method and baseline for this long, and compare them"
    )
    parser.add_argument("--limit", type=natural, metavar="N", help="at most this many test cases")
    parser.add_argument("--seed", type=natural, default=0, metavar="N", help="chooses the test cases")
    parser.add_argument("--threads", type=natural, default=1, metavar="N", help="threads that a model computes on (1)")
    parser.add_argument("--report", type=Path, metavar="DIR", help="write DIR/index.html, with pictures")
    parser.add_argument("--card", action="store_true", help="put the tables in the model's card")


def run(args: argparse.Namespace) -> int:
    from limner.engine.training import plugins
    from limner.engine.training.reporting.results import Request

    if args.cpu_minutes is not None and not 0 < args.cpu_minutes < math.inf:
        raise LimnerError("--cpu-minutes needs a positive number.")
    report = plugins.import_with_extra("limner.engine.training.reporting.report") if args.report else None
    request = Request(
        corpus_folder(args.corpus),
        args.models,
        args.papers,
        args.cpu_minutes,
        args.limit or None,
        args.seed,
        args.threads or 1,
        pictures=report is not None,
    )
    names = [args.model] if args.model else plugins.names("evaluation")
    sections = {}
    for name in names:
        try:
            sections[name] = evaluate(name, request, args.card)
        except LimnerError as error:
            if args.model:
                raise
            warn(f"{name}: {error}")
    if report and sections:
        console().print(f"Wrote {report.write_report(args.report, sections, args.models)}")
    return int(len(sections) < len(names))


def evaluate(name: str, request: Request, card: bool) -> list[Section]:
    """Prints each table as it arrives."""
    from limner.engine.decoding.folder import ModelFolder
    from limner.engine.training import plugins
    from limner.engine.training.reporting.card import add_figures
    from limner.engine.training.reporting.results import Table

    sections = []
    with logged_progress() as progress:
        for section in plugins.load("evaluation", name).evaluate(replace(request, progress=progress)):
            sections.append(section)
            if isinstance(section, Table):
                _print_table(section)
    if card and (request.models is None or (request.models / name).exists()):
        add_figures(ModelFolder.open(name, request.models), (s for s in sections if isinstance(s, Table)))
    return sections


def _print_table(table: Table) -> None:
    rows = [list(table.columns), *table.cells()]
    widths = [max(map(len, column)) for column in zip(*rows)]
    console().print(table.title, style="bold")
    for row in rows:
        console().print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())
    console().print(f"{table.note}\n" if table.note else "")
