"""Miners turn Java files into training records. Every public module of this package that defines `mine` is one.

    mine(file: JavaFile, project: Project) -> Iterator[dict]    the records of one file; they must be JSON
    finish(records: list[dict], project) -> Iterable[dict]      optional: one project's records of one split, together
    extra() -> Iterable[dict]                                   optional: records from elsewhere, for the train split
    VERSION: int                                                optional: raise it when old records no longer serve

A miner that keeps text for Limner to emit must yield nothing where `project.permissive` is false.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Sequence
from importlib import import_module

from limner.engine.errors import LimnerError


def find_miners(only: Sequence[str] = ()) -> list[str]:
    """The module names of the miners asked for, or of all. Only those are imported."""

    def is_miner(name: str) -> bool:
        return hasattr(import_module(f"{__name__}.{name}"), "mine")

    modules = sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))
    for name in only:
        if name not in modules or not is_miner(name):
            raise LimnerError(f"There is no miner named {name!r}. Choose from: {', '.join(filter(is_miner, modules))}.")
    return [f"{__name__}.{name}" for name in dict.fromkeys(only) or filter(is_miner, modules)]
