"""`limner train`: from a corpus to a model folder."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from limner.engine.errors import LimnerError
from limner.server.commands._arguments import Subparsers, add_command
from limner.server.commands._training import add_corpus_option, corpus_folder, logged_progress, natural
from limner.server.commands.evaluate import evaluate
from limner.server.terminal import console

if TYPE_CHECKING:
    from limner.engine.training.machine import Machine
    from limner.engine.training.pipeline import Job

SHIPPED = ("ged", "lpn", "review", "transformer")
PRESETS = ("smoke", "cpu", "long", "gpu")


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "train",
        run,
        "train a model and export it; the same command resumes a run that was stopped",
        "limner corpus ~/code/shop && limner train ged",
        "limner train all --corpus manifest --preset gpu --eval --out data/models",
        "torchrun --nproc-per-node 2 --no-python limner train ged",
    )
    parser.add_argument("model", metavar="MODEL", help=f"{', '.join(SHIPPED)}, one of their baselines, or all")
    parser.add_argument("--preset", choices=PRESETS, default="cpu", help="sizes and budget (cpu)")
    add_corpus_option(parser)
    parser.add_argument(
        "--from",
        dest="base",
        metavar="START",
        help="shipped, scratch or a folder of models (default: shipped for your own corpus, else scratch)",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="writes DIR/MODEL (default: in your data folder)")
    parser.add_argument("--eval", action="store_true", help="then evaluate, and put the figures in the model card")
    budget = parser.add_argument_group("budget", "Any of these replaces the preset's; the first to run out ends it.")
    budget.add_argument("--steps", type=int, metavar="N", help="updates of the weights")
    budget.add_argument("--epochs", type=float, metavar="N", help="passes over the data")
    budget.add_argument("--minutes", type=float, metavar="N", help="time by the clock")
    budget.add_argument("--cpu-minutes", type=float, metavar="N", help="processor time: fair on a busy machine")
    parser.add_argument(
        "--device", choices=("auto", "cuda", "mps", "cpu"), default="auto", help="auto: the first present"
    )
    parser.add_argument("--threads", type=natural, metavar="N", help="default: PyTorch's choice")
    parser.add_argument("--seed", type=natural, default=0, metavar="N", help="for the first weights and the batches")
    parser.add_argument(
        "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="change a preset's value"
    )
    parser.add_argument("--restart", action="store_true", help="ignore the cached shards and the checkpoint")
    shards = parser.add_mutually_exclusive_group()
    shards.add_argument("--prepare", type=Path, metavar="DIR", help="only write the shards, to DIR/MODEL")
    shards.add_argument("--shards", type=Path, metavar="DIR", help="train from DIR/MODEL; needs no corpus")


def _setting(argument: str) -> tuple[str, Any]:
    name, equals, value = argument.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{argument!r} is not NAME=VALUE")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def run(args: argparse.Namespace) -> None:
    from limner.engine.training import plugins

    torch = plugins.import_with_extra("torch")
    from limner.engine.training.machine import open_machine

    if args.threads:
        torch.set_num_threads(args.threads)
    jobs = [_job(name, args) for name in (SHIPPED if args.model == "all" else [args.model])]
    if args.eval and args.model != "all" and args.model not in plugins.names("evaluation"):
        raise LimnerError(f"{args.model} is a baseline. `limner eval MODEL --cpu-minutes N` trains and measures those.")
    with open_machine(args.device) as machine:
        trained = [_train(job, args, machine) for job in jobs]
    if args.eval and machine.leads and not args.prepare:
        from limner.engine.training.reporting.results import Request

        for folder in trained:
            evaluate(folder.name, Request(corpus_folder(args.corpus), folder.parent), card=True)


def _job(name: str, args: argparse.Namespace) -> Job:
    from limner.engine.decoding.folder import ModelFolder
    from limner.engine.storage import shipped
    from limner.engine.training import pipeline, plugins
    from limner.engine.training.corpus.records import read_contents

    task = plugins.load("tasks", name).TASK
    start = args.base
    if start is None:
        own = not args.shards and any(member.own for member in read_contents(corpus_folder(args.corpus)).values())
        start = "shipped" if own and args.preset != "smoke" and shipped("models", name).exists() else "scratch"
    base = None
    if start != "scratch":
        if start != "shipped" and not Path(start, name).exists():
            raise LimnerError(f"There is no model in {Path(start, name)}. --from takes shipped, scratch or a folder.")
        base = ModelFolder.open(name, None if start == "shipped" else Path(start))
    if (preset := task.presets.get(args.preset)) is None:
        raise LimnerError(f"{name} has no preset {args.preset}. Choose from: {', '.join(task.presets)}.")
    if base and (fixed := [key for key, _ in args.set if key in preset.config]):
        raise LimnerError(f"'{fixed[0]}' belongs to the model that training starts from. Add --from scratch.")
    preset = pipeline.with_settings(task.tuning(preset) if base else preset, dict(args.set))
    limits = {limit: getattr(args, limit) for limit in ("steps", "epochs", "minutes", "cpu_minutes")}
    return pipeline.Job(task, pipeline.with_budget(preset, **limits), base, args.seed, args.restart)


def _train(job: Job, args: argparse.Namespace, machine: Machine) -> Path:
    from platformdirs import user_data_path

    from limner.engine.training import pipeline
    from limner.engine.training.export import check_replaceable
    from limner.engine.training.shards import Shards

    def say(message: str) -> None:
        if machine.leads:
            console().print(message)

    name = job.task.name
    models = (args.out or user_data_path("limner", appauthor=False) / "models").resolve()
    check_replaceable(models / name)
    with logged_progress() as progress:
        if args.shards:
            shards = Shards(args.shards / name)
        else:
            progress(f"{name}: preparing shards", None)
            data = pipeline.corpus_data(corpus_folder(args.corpus), job.task.miner)
            shards = pipeline.prepare(job, data, args.prepare and args.prepare / name, machine)
        say(f"{name}: {shards.index.examples['train']:,} examples from {shards.index.source}, in {shards.folder}")
        if args.prepare:
            return shards.folder
        say(f"Training from {job.base.path if job.base else 'scratch'} on {machine.describe()}")
        say(f"Checkpoint and TensorBoard log: {pipeline.run_folder(job, shards)}")
        trainer = pipeline.train(job, shards, machine, progress if machine.leads else lambda message, share: None)
    if machine.leads:
        pipeline.export(job, trainer, models)
    say(f"Wrote {models / name} after {trainer.state.step:,} steps; validation loss {trainer.state.best_loss:.4f}")
    say(f"To use it, set `limner.models` (or pass --models) to {models}")
    return models / name
