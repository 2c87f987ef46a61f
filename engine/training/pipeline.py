"""Records to shards to a trained model to its folder."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import filelock
import msgspec
import torch

from limner.engine.decoding.folder import ModelFolder, checksum
from limner.engine.errors import LimnerError
from limner.engine.storage import cache_path
from limner.engine.training.corpus.records import EXTRA, read_contents, read_header, read_records, record_files
from limner.engine.training.export import check_replaceable, export_model, load_model
from limner.engine.training.loop import Trainer
from limner.engine.training.machine import Machine
from limner.engine.training.reporting.results import Progress, silent
from limner.engine.training.safe_writes import explained_writes
from limner.engine.training.shards import INDEX, Shards, write_shards
from limner.engine.training.task import Preset, Records, Task

ONE_CPU = Machine(torch.device("cpu"))
_UNLIMITED: dict[str, Any] = dict.fromkeys(["steps", "epochs", "minutes", "cpu_minutes"])


@dataclass(frozen=True)
class Data:
    records: Records
    description: str  # for the model card
    version: str = ""  # changes when the records do


@dataclass(frozen=True)
class Job:
    task: Task
    preset: Preset
    base: ModelFolder | None = None  # the model to start from; its configuration replaces the preset's
    seed: int = 0
    restart: bool = False  # ignore cached shards and this job's checkpoint
    exact_budget: bool = False  # for comparisons: never go on from a run that had another budget

    @property
    def config(self) -> dict[str, Any]:
        return self.base.config if self.base else self.preset.config


def corpus_data(corpus: Path, miner: str) -> Data:
    files = [path for split in ("train", "validation") for path in record_files(corpus, miner, split).values()]
    if not record_files(corpus, miner, "train"):
        raise LimnerError(f"The corpus in {corpus} has no {miner} to train on. Run `limner corpus FOLDER` first.")
    members = read_contents(corpus)
    mined = record_files(corpus, miner, "train")
    projects = [name for name, path in mined.items() if name != EXTRA and read_header(path).records]
    named = [f"{name} {members[name].version}".strip() if name in members else name for name in projects]
    version = _digest([checksum(path.read_bytes()) for path in files])
    return Data(partial(read_records, corpus, miner), f"the {miner} of {', '.join(named) or 'the corpus'}", version)


def with_budget(preset: Preset, **limits: float | None) -> Preset:
    """Any of `steps`, `epochs`, `minutes` and `cpu_minutes` that is given replaces all of the preset's own."""
    if all(limit is None for limit in limits.values()):
        return preset
    return with_settings(preset, _UNLIMITED | limits)


def with_settings(preset: Preset, settings: Mapping[str, Any]) -> Preset:
    """Each key names a field of the preset or an entry of its configuration."""
    fields = asdict(preset)
    for name, value in settings.items():
        if name in preset.config:
            fields["config"][name] = _like(preset.config[name], name, value)
        elif name in fields and name != "config":
            fields[name] = value
        else:
            known = ", ".join(sorted({*preset.config, *fields} - {"config"}))
            raise LimnerError(f"There is no setting '{name}'. Choose from: {known}.")
    try:
        return msgspec.convert(fields, Preset)
    except msgspec.ValidationError as error:
        raise LimnerError(f"A setting has a wrong value: {error}.") from error


def _like(default: Any, name: str, value: Any) -> Any:
    numeric = isinstance(default, int | float) and not isinstance(default, bool)
    try:
        value = value if default is None else msgspec.convert(value, type(default))
    except msgspec.ValidationError as error:
        raise LimnerError(f"The setting '{name}' has a wrong value: {error}.") from error
    if numeric and value < 0:
        raise LimnerError(f"The setting '{name}' cannot be negative.")
    return value


def prepare(job: Job, data: Data, folder: Path | None = None, machine: Machine = ONE_CPU) -> Shards:
    """The shards of `data`, cached unless `folder` is given."""
    task, base = job.task, job.base
    key = _digest(task.version, job.config, data.description, data.version, base and base.manifest.checksums)
    target = folder or cache_path("shards", f"{task.name}-{key}")
    with explained_writes(target):
        cache_path("shards").mkdir(parents=True, exist_ok=True)
        # Under torchrun, one process on each machine writes them while the others wait.
        with filelock.FileLock(cache_path("shards", f"{task.name}-{key}.lock")):
            fresh = folder is not None or (job.restart and machine.processes == 1)
            if not fresh and (target / INDEX).exists():
                return Shards(target)
            known = base.vocabularies if base else None
            return write_shards(target, task, job.config, data.records, data.description, known)


def run_folder(job: Job, shards: Shards) -> Path:
    """Named after all that decides the result but the budget, so the same command resumes and another starts anew."""
    settings = asdict(job.preset) | ({} if job.exact_budget else _UNLIMITED) | {"storage": None}
    key = _digest(shards.identity, settings, job.seed, job.base and job.base.manifest.checksums)
    return cache_path("runs", f"{job.task.name}-{key}")


def train(job: Job, shards: Shards, machine: Machine = ONE_CPU, progress: Progress = silent) -> Trainer:
    """Trains or resumes. The result's `model` has the best weights."""
    task = job.task
    _check_fit(job, shards)
    run = run_folder(job, shards)
    torch.manual_seed(job.seed)
    known = shards.vocabularies
    model = load_model(task, job.base, known) if job.base else task.model(known, job.config)
    with explained_writes(run):
        run.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(run.with_suffix(".lock")).acquire(timeout=0) if machine.leads else nullcontext()
        except filelock.Timeout as error:
            raise LimnerError(f"Another process is training in {run}. Wait for it, or pass another --seed.") from error
        with lock:
            if job.restart and machine.leads:
                shutil.rmtree(run, ignore_errors=True)
            trainer = Trainer(task, job.preset, model, shards, run, machine, job.seed)
            trainer.train(progress)
    return trainer


def export(job: Job, trainer: Trainer, models: Path) -> ModelFolder:
    state, shards = trainer.state, trainer.shards
    examples = shards.index.examples
    facts = {
        "Data": f"{shards.index.source}: {examples['train']:,} examples, and {examples['validation']:,} to validate",
        "Vocabularies": ", ".join(f"{name} {len(known):,}" for name, known in shards.vocabularies.items()),
        "Parameters": f"{sum(weight.numel() for weight in trainer.model.parameters()):,}",
        "Started from": "random weights",
        "Steps": f"{state.step:,}, {state.examples / examples['train']:.1f} passes over the data"
        + (", stopped early" if trainer.stopped_early else ""),
        "Optimisation": f"batches of {job.preset.batch_size}, learning rate {job.preset.learning_rate:g}",
        "Time": f"{state.cpu_seconds / 60:.1f} CPU minutes, in {state.seconds / 60:.1f} minutes",
        "Hardware": f"{trainer.machine.describe()}, {'bfloat16' if trainer.bf16 else 'float32'}",
        "Validation loss": f"{state.best_loss:.4f}",
        "Weights stored as": job.preset.storage,
    }
    if job.base:
        earlier = job.base.manifest.card.get("training", {})
        effort = "; ".join(f"{name.lower()} {earlier.get(name)}" for name in ("Steps", "Time", "Hardware"))
        facts["Started from"] = f"a model trained on {earlier.get('Data')} ({effort})"
    card = {"training": facts, "curve": state.curve}
    target = models / job.task.name
    return export_model(target, job.task, trainer.model, shards.vocabularies, job.config, job.preset.storage, card)


def train_and_export(job: Job, data: Data, models: Path, progress: Progress = silent) -> ModelFolder:
    """All three stages on the CPU, into `models/NAME`."""
    check_replaceable(models / job.task.name)
    return export(job, train(job, prepare(job, data), progress=progress), models)


def _check_fit(job: Job, shards: Shards) -> None:
    index, task = shards.index, job.task
    extends_base = job.base is None or all(
        name in shards.vocabularies and shards.vocabularies[name].tokens[: len(known)] == known.tokens
        for name, known in job.base.vocabularies.items()
    )
    same_config = _digest(index.config) == _digest(job.config)
    if (index.task, index.task_version) != (task.name, task.version) or not same_config or not extends_base:
        raise LimnerError(
            f"The shards in {shards.folder} were prepared for another model, preset or starting point. "
            "Prepare them again with the options that you train with."
        )


def _digest(*parts: object) -> str:
    return checksum(msgspec.json.encode(parts, order="sorted"))[:12]
