"""The sources of bodies. Each module here is one, and is named as the source is. It has:

- `ROUND`, one of those below. A round is held only if the earlier ones left no body that is sure.
- `propose(stub, tools, budget) -> Iterable[Candidate]`.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.generate.request import Resources
from limner.engine.implement.candidate import Candidate
from limner.engine.implement.stub import Stub
from limner.engine.lm.slot import ModelSlot
from limner.engine.snippet.checker import SnippetChecker

RULES, PROJECT, HINTS, SECOND_OPINION = range(4)


class Tools(NamedTuple):
    """`resources` has the workspace, and the models that hints use too."""

    checker: SnippetChecker
    resources: Resources
    language_model: ModelSlot | None = None


class Source(NamedTuple):
    round: int
    name: str
    propose: Callable[[Stub, Tools, Budget], Iterable[Candidate]]


def all_sources() -> list[Source]:
    modules = {name: importlib.import_module(f"{__name__}.{name}") for _, name, _ in pkgutil.iter_modules(__path__)}
    return sorted(Source(module.ROUND, name, module.propose) for name, module in modules.items())
