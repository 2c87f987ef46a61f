"""Running miners over projects. A file is parsed once for all miners, and finished work is not done again."""

from __future__ import annotations

import traceback
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from limner.engine.errors import LimnerError
from limner.engine.java.syntax import JavaFile
from limner.engine.training.corpus import records
from limner.engine.training.corpus.origins import Progress, digest, read_source
from limner.engine.training.corpus.project import NoTypesError, Project
from limner.engine.training.corpus.records import Header, Member, Split
from limner.engine.training.corpus.workers import batches, run_in_order


class Outcome(NamedTuple):
    """What one miner has for one project and split. `failure` tells of the first file skipped in this run."""

    miner: str
    project: str
    split: Split
    records: int
    skipped: int = 0
    reused: bool = False
    failure: str = ""


@dataclass
class _Yield:
    """One miner's harvest from one batch of files."""

    packed: bytes = b""
    records: int = 0
    failures: list[str] = field(default_factory=list)


class _Part(NamedTuple):
    """One split of one project, with the miners that have yet to see it and the recipe of each."""

    project: Project
    split: Split
    batches: list[Sequence[str]]
    recipes: dict[str, str]


def mine_corpus(
    projects: Mapping[str, Project],
    miners: Sequence[str],
    folder: Path,
    *,
    wanted: Collection[str] = (),
    sample: int | None = None,
    force: bool = False,
    jobs: int = 1,
    progress: Progress = lambda message, share: None,
) -> Iterator[Outcome]:
    """`miners` are module names. `sample` caps the files of each project's split. Outcomes come as they are saved."""
    records.write_contents(folder, {name: _member(project) for name, project in projects.items()})
    parts = []
    for project in projects.values():
        if wanted and project.name not in wanted:
            continue
        for split, files in project.files.items():
            chosen = sorted(sorted(files, key=digest)[:sample]) if sample and sample < len(files) else files
            part = _Part(project, split, batches(chosen), {})
            jars = [(library, [jar.name for jar in found]) for library, found in project.libraries]
            for miner in (miner for miner in miners if project.is_for(_name(miner))):
                recipe = digest(getattr(import_module(miner), "VERSION", 0), len(chosen), project.jdk.version, *jars)
                if not force and (outcome := _finished(folder, miner, part, recipe)):
                    yield outcome
                else:
                    part.recipes[miner] = recipe
            if part.recipes:
                parts.append(part)
    yield from _mine_parts(parts, folder, jobs, progress)
    for miner in miners:
        if extra := getattr(import_module(miner), "extra", None):
            progress(f"Adding other {_name(miner)}", None)
            count = records.write_records(folder, _name(miner), "train", records.EXTRA, extra())
            yield Outcome(_name(miner), records.EXTRA, "train", count)


def _name(miner: str) -> str:
    return miner.rpartition(".")[2]


def _member(project: Project) -> Member:
    origin = project.origin
    return Member(
        sources=digest(origin.identity, project.permissive, project.files),
        version=origin.version,
        licence=origin.entry.licence if origin.entry else "",
        own=project.own,
        files={split: len(files) for split, files in project.files.items()},
    )


def _finished(folder: Path, miner: str, part: _Part, recipe: str) -> Outcome | None:
    try:
        header = records.read_header(records.records_path(folder, _name(miner), part.split, part.project.name))
    except LimnerError:
        return None
    nothing_worked = header.skipped and not header.records
    if nothing_worked or (header.sources, header.recipe) != (_member(part.project).sources, recipe):
        return None
    return Outcome(_name(miner), part.project.name, part.split, header.records, header.skipped, reused=True)


def _mine_parts(parts: Sequence[_Part], folder: Path, jobs: int, progress: Progress) -> Iterator[Outcome]:
    tasks: list[Callable[[], dict[str, _Yield]]] = [
        partial(_mine_batch, part.project, batch, list(part.recipes)) for part in parts for batch in part.batches
    ]
    results = run_in_order(tasks, jobs)
    done = 0
    try:
        for part in parts:
            yields = defaultdict(list)
            for _ in part.batches:
                progress(f"Mining {part.project.name}", done / len(tasks))
                for miner, harvest in next(results).items():
                    yields[miner].append(harvest)
                done += 1
            for miner in part.recipes:
                yield _save(folder, miner, part, yields[miner])
    finally:
        results.close()


def _mine_batch(project: Project, files: Sequence[str], miners: Sequence[str]) -> dict[str, _Yield]:
    yields = {miner: _Yield() for miner in miners}
    lines: dict[str, list[bytes]] = {miner: [] for miner in miners}
    for name in files:
        path, file = project.root / name, None
        for miner in miners:
            try:
                file = file or JavaFile(read_source(path), path)
                lines[miner].append(records.encode(import_module(miner).mine(file, project)))
            except NoTypesError:
                raise
            except Exception as error:  # whatever one file provokes, it costs only that file
                place = traceback.extract_tb(error.__traceback__)[-1]
                yields[miner].failures.append(f"{path}: {error!r} at {Path(place.filename).name}:{place.lineno}")
    for miner, harvest in yields.items():
        joined = b"".join(lines[miner])
        harvest.packed, harvest.records = records.pack(joined), joined.count(b"\n")
    return yields


def _save(folder: Path, miner: str, part: _Part, yields: Sequence[_Yield]) -> Outcome:
    pieces, count = [harvest.packed for harvest in yields], sum(harvest.records for harvest in yields)
    if finish := getattr(import_module(miner), "finish", None):
        lines = records.encode(finish(records.unpack(pieces), part.project))
        pieces, count = [records.pack(lines)], lines.count(b"\n")
    failures = [failure for harvest in yields for failure in harvest.failures]
    header = Header(records.FORMAT, count, len(failures), _member(part.project).sources, part.recipes[miner])
    records.write_packed(records.records_path(folder, _name(miner), part.split, part.project.name), header, pieces)
    return Outcome(_name(miner), part.project.name, part.split, count, len(failures), failure="".join(failures[:1]))
