"""`limner corpus`: training records from Java projects."""

from __future__ import annotations

import argparse
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from limner.server.commands._arguments import Subparsers, add_command
from limner.server.terminal import console, progress_bar, warn

if TYPE_CHECKING:
    from limner.engine.training.corpus.mining import Outcome
    from limner.engine.training.corpus.project import Project

_MOST_DEFAULT_JOBS = 8  # each job holds a project's types in memory


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "corpus",
        run,
        "build training data from Java projects",
        "limner corpus",
        "limner corpus ~/work/shop ~/work/billing vendor-sources.jar",
        "limner corpus --only sketches --projects ant,netty",
    )
    add = parser.add_argument
    add("sources", nargs="*", type=Path, metavar="SOURCE", help="a project's folder or archive (default: the manifest)")
    add("--only", type=_names, action="extend", default=[], metavar="MINER", help="run only these miners")
    add("--projects", type=_names, action="extend", default=[], metavar="A,B", help="mine only these projects")
    add("--out", type=Path, metavar="DIR", help="where the records go (default: in the cache)")
    add("--jobs", type=_positive, metavar="N", help=f"processes (default: one a core, up to {_MOST_DEFAULT_JOBS})")
    add("--sample", type=_positive, metavar="N", help="mine at most N files of each project and split")
    add("--force", action="store_true", help="mine again what is already there")
    add("--jdk", type=Path, metavar="DIR", help="the JDK's home (default: the newest that has a src.zip)")
    add("--manifest", type=Path, metavar="FILE", help="a list of projects in place of the shipped one")


def run(args: argparse.Namespace) -> None:
    from limner.engine.errors import LimnerError
    from limner.engine.java.classes.jdk import find_jdk
    from limner.engine.training.corpus.catalogue import open_projects
    from limner.engine.training.corpus.manifest import read_manifest
    from limner.engine.training.corpus.mining import mine_corpus
    from limner.engine.training.corpus.records import records_folder
    from limner.engine.training.miners import find_miners

    if args.sources and args.manifest:
        raise LimnerError("Name either sources or a --manifest, not both.")
    miners = find_miners(args.only)
    folder = args.out or records_folder(own=bool(args.sources))
    folder.mkdir(parents=True, exist_ok=True)
    jobs = args.jobs or min(os.cpu_count() or 1, _MOST_DEFAULT_JOBS)
    outcomes = []
    with progress_bar() as report:
        projects = open_projects(
            args.sources,
            wanted=args.projects,
            manifest=args.manifest and read_manifest(args.manifest),
            jdk=args.jdk and find_jdk(args.jdk),
            jobs=jobs,
            progress=report,
            warn=warn,
        )
        options = {"wanted": args.projects, "sample": args.sample, "force": args.force}
        for outcome in mine_corpus(projects, miners, folder, jobs=jobs, progress=report, **options):
            outcomes.append(outcome)
            if outcome.failure:
                warn(f"{outcome.miner} skipped {outcome.skipped} of {outcome.project}'s files, first {outcome.failure}")
    _summarise({name: projects[name] for name in args.projects or projects}, outcomes, folder)


def _summarise(projects: Mapping[str, Project], outcomes: Sequence[Outcome], folder: Path) -> None:
    from rich.table import Column, Table

    miners = sorted({outcome.miner for outcome in outcomes})
    rows: dict[tuple[str, str], dict[str, int]] = {
        (name, split): {"files": len(files)}
        for name, project in projects.items()
        for split, files in project.files.items()
    }
    for outcome in outcomes:
        rows.setdefault((outcome.project, outcome.split), {})[outcome.miner] = outcome.records
    counted = ["files", *miners]
    table = Table("project", "split", *(Column(name, justify="right") for name in counted), box=None, pad_edge=False)
    for names, counts in rows.items():
        table.add_row(*names, *(f"{counts[name]:,}" if name in counts else "" for name in counted))
    table.add_row("total", "", *(f"{sum(counts.get(name, 0) for counts in rows.values()):,}" for name in counted))
    console().print(table)
    duplicates = sum(project.duplicates for project in projects.values())
    unreadable = sum(project.unreadable for project in projects.values())
    skipped = sum(outcome.skipped for outcome in outcomes)
    print(
        f"Files left out: {duplicates:,} duplicate or empty, {unreadable:,} unreadable, {skipped:,} failed in a miner."
    )
    if reused := sum(outcome.records for outcome in outcomes if outcome.reused):
        print(f"{reused:,} records were already there; --force mines them again.")
    print(f"Records are in {folder}")


def _names(argument: str) -> list[str]:
    names = [name.strip() for name in argument.split(",")]
    if not all(names):
        raise argparse.ArgumentTypeError(f"{argument!r} is not a list of names with commas between them")
    return names


def _positive(argument: str) -> int:
    if not argument.isdecimal() or int(argument) < 1:
        raise argparse.ArgumentTypeError(f"{argument!r} is not a whole number above 0")
    return int(argument)
