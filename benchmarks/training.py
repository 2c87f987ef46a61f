"""Each model's training throughput, and the share of a step that goes to loading data.

python benchmarks/training.py [MODEL...] [--preset cpu] [--seconds 20] [--threads 1]

Needs the manifest's corpus (`limner corpus`). Loading counts reading shards, bucketing, collating and the copy to the
device.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import torch

from limner.engine.training import pipeline, plugins
from limner.engine.training.corpus.records import records_folder
from limner.engine.training.loop import Trainer
from limner.engine.training.machine import open_machine
from limner.server.commands.train import SHIPPED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", default=SHIPPED)
    parser.add_argument("--preset", default="cpu")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--device", default="auto")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    with open_machine(args.device) as machine:
        print(f"{machine.describe()}, preset {args.preset}")
        print(f"{'model':12} {'parameters':>10} {'shards MB':>9} {'examples/s':>10} {'ms/step':>8} {'loading':>8}")
        for name in args.models:
            task = plugins.load("tasks", name).TASK
            preset = pipeline.with_budget(task.presets[args.preset], minutes=args.seconds / 60)
            preset = replace(preset, validations=1, validation_batches=1)
            shards = pipeline.prepare(pipeline.Job(task, preset), pipeline.corpus_data(records_folder(), task.miner))
            model = task.model(shards.vocabularies, preset.config)
            with tempfile.TemporaryDirectory() as run:
                trainer = Trainer(task, preset, model, shards, Path(run), machine)
                trainer.train()
            state = trainer.state
            parameters = sum(weight.numel() for weight in model.parameters())
            megabytes = sum(path.stat().st_size for path in shards.folder.iterdir()) / 1e6
            print(
                f"{name:12} {parameters:10,} {megabytes:9.1f} {state.examples / state.seconds:10.0f} "
                f"{1000 * state.seconds / state.step:8.0f} {state.loading_seconds / state.seconds:8.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
