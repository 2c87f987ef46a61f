"""The device that trains, and the other processes under `torchrun`."""

from __future__ import annotations

import ctypes
import os
import platform
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import distributed

from limner.engine.errors import LimnerError


@dataclass(frozen=True)
class Machine:
    device: torch.device
    rank: int = 0
    processes: int = 1

    @property
    def leads(self) -> bool:
        """Only the leading process writes files."""
        return self.rank == 0

    def uses_bf16(self, on_cpu: bool) -> bool:
        if self.device.type == "cpu":
            return on_cpu and torch.cpu._is_avx512_bf16_supported()
        if self.device.type == "mps":
            return torch.backends.mps.is_macos_or_newer(14, 0)
        return torch.cuda.is_bf16_supported(including_emulation=False)

    def precision(self, bf16: bool) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16) if bf16 else nullcontext()

    def seed(self, seed: int) -> None:
        if self.device.type == "cpu":
            torch.default_generator.manual_seed(seed)  # a hundred times faster than seeding every kind of device
        else:
            torch.manual_seed(seed)

    def add_up(self, value: torch.Tensor) -> torch.Tensor:
        if self.processes > 1:
            distributed.all_reduce(value)
        return value

    def leaders(self, value: Any) -> Any:
        """The leading process's `value`, in every process."""
        values = [value]
        if self.processes > 1:
            distributed.broadcast_object_list(values)
        return values[0]

    def describe(self) -> str:
        if self.device.type == "cuda":
            name = torch.cuda.get_device_name(self.device)
        elif self.device.type == "mps":
            name = f"Apple GPU ({platform.machine()})"
        else:
            name = f"CPU ({_processor()}), {torch.get_num_threads()} thread(s)"
        return name if self.processes == 1 else f"{self.processes} x {name}"


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*:\s*(.+)", details.read_text()) if details.exists() else None
    return found[1].strip() if found else platform.processor() or platform.machine()


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the system, so every step would fault its tensors' pages in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for option in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(option, 1 << 30)


def choose_device(wanted: str) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    available = [kind for kind, there in present.items() if there]
    kind = available[0] if wanted == "auto" else wanted
    if kind not in available:
        raise LimnerError(
            f"PyTorch {torch.__version__} finds no {kind} device. Install a build and a driver for it, "
            f"or pass --device with one of: {', '.join(available)}."
        )
    if kind != "cuda":
        return torch.device(kind)
    number = int(os.environ.get("LOCAL_RANK", 0))
    if number >= torch.cuda.device_count():
        raise LimnerError(f"This machine has {torch.cuda.device_count()} GPU(s). Lower torchrun's --nproc-per-node.")
    torch.cuda.set_device(number)
    return torch.device("cuda", number)


@contextmanager
def open_machine(wanted: str = "auto") -> Iterator[Machine]:
    """Joins the other processes when `torchrun` started this one."""
    device = choose_device(wanted)
    _keep_freed_memory()
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Machine(device)
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Machine(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
