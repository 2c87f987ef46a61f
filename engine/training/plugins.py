"""Finding tasks and evaluations by the names of their modules."""

from __future__ import annotations

import importlib
import pkgutil
from typing import Any

from limner.engine.errors import LimnerError

_TRAIN_EXTRA = {"torch", "tensorboard", "matplotlib", "sklearn", "onnxscript"}


def import_with_extra(module: str) -> Any:
    """Imports a module that needs the `train` extra, and says how to install it when it is missing."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if (missing := (error.name or "").partition(".")[0]) not in _TRAIN_EXTRA:
            raise
        raise LimnerError(
            f"This needs {missing}, from the `train` extra. In Limner's checkout, run: pip install '.[train]'"
        ) from error


def names(package: str) -> list[str]:
    """The public modules of `tasks` or `evaluation`. Helpers that live there start with an underscore."""
    path = importlib.import_module(f"limner.engine.training.{package}").__path__
    return sorted(module.name for module in pkgutil.iter_modules(path) if not module.name.startswith("_"))


def load(package: str, name: str) -> Any:
    if name not in names(package):
        raise LimnerError(f"There is no model '{name}'. Choose from: {', '.join(names(package))}.")
    return import_with_extra(f"limner.engine.training.{package}.{name}")
