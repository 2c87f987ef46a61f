"""Trains the toy task, under torchrun or alone, and saves its last weights."""

import sys
from dataclasses import replace

import torch

from limner.engine.training import pipeline
from limner.engine.training.machine import open_machine
from tests.engine.training.toy import ToyTask, counting


class PlainDescent(ToyTask):
    """Adam hides a wrong scale of the gradient; this does not."""

    def optimiser(self, model, preset):
        return torch.optim.SGD(model.parameters(), preset.learning_rate)


def last_weights():
    task = PlainDescent()
    preset = replace(task.presets["smoke"], config={"width": 8, "dropout": 0.0}, steps=10, clip_norm=1e9)
    job = pipeline.Job(task, preset, restart=True)
    with open_machine("cpu") as machine:
        # 65 examples in batches of 8 leave a batch of one, of which the second process has no share.
        trainer = pipeline.train(job, pipeline.prepare(job, counting(65), machine=machine), machine)
    return machine, trainer.state.snapshots[-1]


if __name__ == "__main__":
    machine, weights = last_weights()
    torch.save(weights, f"{sys.argv[1]}/{machine.rank}-of-{machine.processes}.pt")
