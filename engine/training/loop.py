"""The loop that trains every task. Completion's two small scorers have their own, in `completion/network.py`."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import astuple
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.parallel import DistributedDataParallel

from limner.engine.errors import LimnerError
from limner.engine.training import checkpoint
from limner.engine.training.checkpoint import State, Weights
from limner.engine.training.machine import Machine
from limner.engine.training.plugins import import_with_extra
from limner.engine.training.reporting.results import Progress, silent
from limner.engine.training.safe_writes import explained_writes
from limner.engine.training.shards import Position, Shards
from limner.engine.training.task import Batch, Example, Loss, Preset, Task

CHECKPOINT_SECONDS = 120
_LOG_STEPS = 10


class _Objective(nn.Module):
    """DistributedDataParallel only sees what passes through one `forward`."""

    def __init__(self, task: Task, model: nn.Module) -> None:
        super().__init__()
        self.task, self.model = task, model

    def forward(self, batch: Batch) -> Loss:
        return self.task.loss(self.model, batch)


class Trainer:
    """Every step's batch and chance follow from the seed and the step's number, so a resumed run repeats them."""

    def __init__(
        self, task: Task, preset: Preset, model: nn.Module, shards: Shards, run: Path, machine: Machine, seed: int = 0
    ) -> None:
        self.task, self.preset, self.shards = task, preset, shards
        self.run, self.machine, self.seed = run, machine, seed
        self.model = model.to(machine.device)
        self.bf16 = machine.uses_bf16(preset.cpu_bf16)
        self.optimiser = task.optimiser(self.model, preset)
        self._rates = [group["lr"] for group in self.optimiser.param_groups]
        self.state: State = machine.leaders(checkpoint.load(run) if machine.leads else None) or State()
        if self.state.step:
            self.model.load_state_dict(self.state.weights)
            self.optimiser.load_state_dict(self.state.optimiser)
        self._objective: nn.Module = _Objective(task, self.model)
        if machine.processes > 1:
            self._objective = DistributedDataParallel(self._objective, find_unused_parameters=True)

    @property
    def spent(self) -> float:
        """The share of the budget that is gone."""
        preset, state = self.preset, self.state
        limits = (preset.steps, preset.epochs, preset.minutes, preset.cpu_minutes)
        epochs = state.examples / self.shards.index.examples["train"]
        used = (state.step, epochs, state.seconds / 60, state.cpu_seconds / 60)
        return min(1.0, max(part / limit for part, limit in zip(used, limits) if limit))

    @property
    def stopped_early(self) -> bool:
        return self.state.since_best >= self.preset.patience

    def train(self, progress: Progress = silent) -> None:
        """Runs to the end of the budget and leaves the weights that validate best in the model."""
        state, preset, leads = self.state, self.preset, self.machine.leads
        # Tiny gradients would otherwise send the CPU down its slow path for denormal numbers.
        torch.set_flush_denormal(True)
        with explained_writes(self.run):
            writer = import_with_extra("torch.utils.tensorboard").SummaryWriter
            board = writer(self.run, purge_step=state.step + 1) if leads else None
        started, cpu_started = time.monotonic() - state.seconds, time.process_time() - state.cpu_seconds
        saved = time.monotonic()
        batches = self._batches()
        state.validated_at = min(state.validated_at, self.spent)  # the budget may have been raised since
        try:
            while self.spent < 1 and not self.stopped_early:
                loss = self._step(batches)
                clocks = time.monotonic() - started, time.process_time() - cpu_started
                state.seconds, state.cpu_seconds = self.machine.leaders(clocks)
                due = int(self.spent * preset.validations) > int(state.validated_at * preset.validations)
                if due:
                    self._take_stock()
                if board and due:
                    board.add_scalar("loss/validation", state.curve[-1][2], state.step)
                if board and state.step % _LOG_STEPS == 0:
                    board.add_scalar("loss/training", loss, state.step)
                    board.add_scalar("learning rate", self.optimiser.param_groups[0]["lr"], state.step)
                if leads and (due or time.monotonic() - saved > CHECKPOINT_SECONDS):
                    state.weights, state.optimiser = self.model.state_dict(), self.optimiser.state_dict()
                    checkpoint.save(self.run, state)
                    saved = time.monotonic()
                validation = f", validation {state.curve[-1][2]:.3f}" if state.curve else ""
                progress(f"{self.task.name}: step {state.step}, loss {loss:.3f}{validation}", self.spent)
        except torch.OutOfMemoryError as error:
            raise LimnerError(
                f"{self.machine.describe()} is out of memory. Pass a lower --set batch_size=N."
            ) from error
        finally:
            torch.set_flush_denormal(False)
            if board:
                with explained_writes(self.run):
                    board.close()
        self._keep_best()

    def _batches(self) -> Iterator[tuple[list[Example], Position]]:
        start = Position(*self.state.position)
        while True:
            yield from self.shards.batches("train", self.preset.batch_size, self.preset.batch_tokens, self.seed, start)
            start = Position(start.epoch + 1)

    def _step(self, batches: Iterator[tuple[list[Example], Position]]) -> float:
        state, machine = self.state, self.machine
        began = time.monotonic()
        examples, position = next(batches)
        random = np.random.default_rng([self.seed, state.step, machine.rank])
        share = examples[machine.rank :: machine.processes]
        # A process with no share of a short batch must still join the exchange of gradients; it does so with zeros.
        weight = 1.0 if share else 0.0
        batch = self._on_device(self.task.collate(share or examples[:1], random, True))
        state.loading_seconds += time.monotonic() - began

        factor = self.task.schedule(state.step, self.spent, self.preset)
        for group, rate in zip(self.optimiser.param_groups, self._rates):
            group["lr"] = rate * factor
        machine.seed(int(random.integers(2**62)))
        self.model.train()
        with machine.precision(self.bf16):
            total, terms = self._objective(batch)
        sums = torch.stack([total.detach().float(), torch.as_tensor(terms, device=machine.device).float()])
        all_total, all_terms = machine.add_up(sums * weight).tolist()
        self.optimiser.zero_grad()
        # DistributedDataParallel averages gradients over the processes, and the mean is over all terms.
        (total * (weight * machine.processes / max(1.0, all_terms))).backward()
        norm = nn.utils.clip_grad_norm_(self.model.parameters(), self.preset.clip_norm)
        if not math.isfinite(norm):
            raise LimnerError(f"Training diverged at step {state.step + 1}. Lower it with --set learning_rate=RATE.")
        self.optimiser.step()

        loss = float(all_total / max(1.0, all_terms))
        state.step, state.examples, state.position = state.step + 1, state.examples + len(examples), astuple(position)
        state.recent_loss += loss
        return loss

    def _on_device(self, batch: Batch) -> Batch:
        device = self.machine.device
        return {name: part.to(device) if isinstance(part, torch.Tensor) else part for name, part in batch.items()}

    @torch.no_grad()
    def validate(self) -> float:
        """The mean loss on the same batches, with the same chance, every time."""
        self.model.eval()
        self.machine.seed(0)
        random = np.random.default_rng(0)
        total = terms = 0.0
        batches = self.shards.batches("validation", self.preset.batch_size, self.preset.batch_tokens, 0, Position())
        for examples, _ in islice(batches, self.preset.validation_batches):
            with self.machine.precision(self.bf16):
                loss = self.task.loss(self.model, self._on_device(self.task.collate(examples, random, False)))
            total, terms = total + float(loss.total), terms + float(loss.terms)
        return float(self.machine.leaders(total / max(1.0, terms)))

    def _take_stock(self) -> None:
        state = self.state
        loss, weights = self.validate(), self._snapshot()
        steps = state.step - (state.curve[-1][0] if state.curve else 0)
        state.curve.append((state.step, state.recent_loss / steps, loss))
        state.recent_loss, state.validated_at = 0.0, self.spent
        state.snapshots = [*state.snapshots, weights][-self.preset.average :]
        state.since_best += 1
        if loss < state.best_loss or not state.best:
            state.best_loss, state.best, state.since_best = loss, weights, 0

    def _snapshot(self) -> Weights:
        return {name: tensor.detach().to("cpu", copy=True) for name, tensor in self.model.state_dict().items()}

    def _keep_best(self) -> None:
        state = self.state
        if len(state.snapshots) > 1:
            averaged = checkpoint.average(state.snapshots)
            self.model.load_state_dict(averaged)
            if (loss := self.validate()) < state.best_loss:
                state.best_loss, state.best = loss, averaged
        self.model.load_state_dict(state.best or self._snapshot())
        self.model.eval()
