"""The parts of a model that stay in 32 bits under autocast."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn

_ACCELERATORS = ("cuda", "mps")


@contextmanager
def without_autocast(devices: tuple[str, ...] = ("cpu", *_ACCELERATORS)) -> Iterator[None]:
    with ExitStack() as stack:
        for device in filter(torch.is_autocast_enabled, devices):
            stack.enter_context(torch.autocast(device, enabled=False))
        yield


class Lstm(nn.LSTM):
    """Autocast may give cuDNN float16 even when bfloat16 is asked for, and small gradients would then vanish.

    With this, nothing trains in float16, so the loss needs no scaling.
    """

    def forward(self, inputs: Tensor, state: Any = None) -> Any:  # type: ignore[override]
        with without_autocast(_ACCELERATORS):
            return super().forward(inputs if inputs.is_cpu else inputs.float(), state)
