"""What a model tells the training loop. A module `tasks/NAME.py` holds one `Task`, as `TASK`."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from limner.engine.decoding.vocabulary import Vocabularies

Record: TypeAlias = dict[str, Any]
Records: TypeAlias = Callable[[str], Iterable[Record]]  # "train" or "validation" -> a fresh pass over its records
Example: TypeAlias = Mapping[str, Any]  # every example has the same fields, each a flat list or array of integers
Batch: TypeAlias = dict[str, Any]  # its tensors are moved to the device; anything else is left alone
Config: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Preset:
    """Training ends with the first of `steps`, `epochs`, `minutes` and `cpu_minutes`; the learning rate follows it."""

    config: Config  # plain JSON for the task: the model's sizes and the data's limits. It is kept in the model folder.
    batch_size: int  # examples in a step, over all processes
    learning_rate: float
    steps: int | None = None
    epochs: float | None = None
    minutes: float | None = None
    cpu_minutes: float | None = None
    batch_tokens: int | None = None  # a batch of long examples shrinks to this many padded positions
    warmup_steps: int = 100
    weight_decay: float = 0.01
    clip_norm: float = 1.0
    validations: int = 10  # spread evenly over the budget
    validation_batches: int = 20
    patience: int = 4  # validations without a new best, before training stops early
    average: int = 1  # the weights at this many last validations are averaged, and kept if that validates best
    cpu_bf16: bool = False  # on CPUs that have it; pays only for large matrices
    storage: Literal["int8", "float16"] = "int8"

    def __post_init__(self) -> None:
        limits = [limit for limit in (self.steps, self.epochs, self.minutes, self.cpu_minutes) if limit is not None]
        if not limits or not all(0 < limit < math.inf for limit in limits):
            raise ValueError("the budget needs a positive number of steps, epochs or minutes")
        for name in ("batch_size", "learning_rate", "clip_norm", "validations", "validation_batches", "patience"):
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be positive")
        if self.average < 1 or self.weight_decay < 0:
            raise ValueError("average must be at least 1, and weight_decay at least 0")


class Loss(NamedTuple):
    """A sum and the number of its terms, so that the mean is right however a batch is split."""

    total: Tensor
    terms: Tensor | int


@dataclass(frozen=True)
class GraphSpec:
    """A graph to trace: `module(*inputs.values())`, where `module` holds the trained model or parts of it."""

    module: nn.Module
    inputs: dict[str, Tensor]
    outputs: list[str]
    dynamic_axes: dict[str, dict[int, str]] = field(default_factory=dict)


class Task(ABC):
    name: str  # of the module, and of the model folder
    miner: str  # whose records it learns from
    summary: str  # the first paragraph of the model card
    presets: Mapping[str, Preset]  # smoke, cpu and gpu
    version = 1  # raise it when `vocabularies` or `examples` change, so that cached shards are rebuilt

    @abstractmethod
    def vocabularies(self, records: Iterable[Record], config: Config) -> Vocabularies:
        """From the training records. When training starts from a model, these are appended to that model's."""

    @abstractmethod
    def examples(
        self, records: Iterable[Record], vocabularies: Vocabularies, config: Config, training: bool
    ) -> Iterator[Example]:
        """Any number of examples for each record. They are shuffled afterwards."""

    def length(self, example: Example) -> int:
        """Examples of like length share a batch."""
        return max(map(len, example.values()))

    @abstractmethod
    def model(self, vocabularies: Vocabularies, config: Config) -> nn.Module:
        """Fresh weights. A tensor that depends on a vocabulary must grow at its end when the vocabulary does."""

    @abstractmethod
    def collate(self, examples: Sequence[Example], random: np.random.Generator, training: bool) -> Batch:
        """Fields arrive as int64 arrays. Take all chance from `random`, so that a resumed run repeats it."""

    @abstractmethod
    def loss(self, model: Any, batch: Batch) -> Loss:
        """`model.training` is false during validation."""

    @abstractmethod
    def graphs(self, model: Any) -> dict[str, GraphSpec]:
        """What serving needs, usually an encoder and a step."""

    def finish(self, model: Any) -> None:  # noqa: B027
        """Before the export: puts the weights into the form that the graphs read."""

    def tuning(self, preset: Preset) -> Preset:
        """The preset for a run that starts from trained weights, usually on far less data."""
        return replace(preset, learning_rate=preset.learning_rate / 4, warmup_steps=20, epochs=8)

    def optimiser(self, model: nn.Module, preset: Preset) -> torch.optim.Optimizer:
        matrices = [weight for weight in model.parameters() if weight.dim() > 1]
        others = [weight for weight in model.parameters() if weight.dim() <= 1]
        groups = [{"params": matrices, "weight_decay": preset.weight_decay}, {"params": others, "weight_decay": 0.0}]
        return torch.optim.AdamW(groups, preset.learning_rate, betas=(0.9, 0.98), fused=True)

    def schedule(self, step: int, progress: float, preset: Preset) -> float:
        """The factor on the learning rate: warm-up, a plateau, then a line to zero as `progress` reaches 1."""
        return min((step + 1) / max(1, preset.warmup_steps), 1.0, (1 - progress) / 0.6)


def pad(rows: Sequence[Any], value: int = 0) -> Tensor:
    """Ragged rows as one int64 tensor [rows, longest], at least one wide."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    padded = np.full((len(rows), max(1, lengths.max())), value, np.int64)
    padded[np.arange(padded.shape[1]) < lengths[:, None]] = np.concatenate(rows)
    return torch.from_numpy(padded)
