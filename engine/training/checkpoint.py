"""Everything that a run needs in order to go on after it was stopped."""

from __future__ import annotations

import io
import math
import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import torch

from limner.engine.errors import LimnerError
from limner.engine.storage import write_atomically
from limner.engine.training.safe_writes import explained_writes

FORMAT = 1
FILE = "checkpoint.pt"
Weights: TypeAlias = dict[str, torch.Tensor]


@dataclass
class State:
    step: int = 0
    examples: int = 0
    position: tuple[int, int, int] = (0, 0, 0)
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    loading_seconds: float = 0.0
    recent_loss: float = 0.0  # the training loss, summed over the steps since the last validation
    curve: list[tuple[int, float, float]] = field(default_factory=list)  # step, training loss, validation loss
    validated_at: float = 0.0  # the share of the budget spent by the last validation
    best_loss: float = math.inf
    since_best: int = 0
    best: Weights = field(default_factory=dict)
    snapshots: list[Weights] = field(default_factory=list)
    weights: Weights = field(default_factory=dict)
    optimiser: dict[str, Any] = field(default_factory=dict)


def save(run: Path, state: State) -> None:
    buffer = io.BytesIO()
    torch.save({"format": FORMAT, "state": vars(state)}, buffer)
    with explained_writes(run / FILE):
        write_atomically(run / FILE, buffer.getvalue())


def load(run: Path) -> State | None:
    if not (run / FILE).exists():
        return None
    try:
        stored = torch.load(run / FILE, map_location="cpu", weights_only=True)
        if stored["format"] != FORMAT:
            raise ValueError(f"it has format {stored['format']}")
        return State(**stored["state"])
    except (OSError, EOFError, RuntimeError, LookupError, TypeError, ValueError, pickle.UnpicklingError) as error:
        raise LimnerError(
            f"The checkpoint {run / FILE} is damaged or from another version of Limner. Pass --restart to begin again."
        ) from error


def average(snapshots: list[Weights]) -> Weights:
    return {
        name: torch.stack([weights[name] for weights in snapshots]).mean(0) if last.is_floating_point() else last
        for name, last in snapshots[-1].items()
    }
