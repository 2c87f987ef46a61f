"""The sources of candidates. Each module here is one, and is named as the source is. It has:

- `COST`, its usual milliseconds. Cheaper sources are asked first.
- `propose(request, budget) -> Iterable[Candidate]`.
- optionally `load(resources)`, which prepares what the first request would wait for.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.generate.request import Candidate, Request, Resources


class Source(NamedTuple):
    cost: float
    name: str
    propose: Callable[[Request, Budget], Iterable[Candidate]]
    load: Callable[[Resources], None]


def all_sources() -> list[Source]:
    """Cheapest first."""
    modules = {name: importlib.import_module(f"{__name__}.{name}") for _, name, _ in pkgutil.iter_modules(__path__)}
    return sorted(
        Source(module.COST, name, module.propose, getattr(module, "load", lambda _: None))
        for name, module in modules.items()
    )
