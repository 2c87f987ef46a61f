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
from limner.engine.implement.stub import Stub
from limner.engine.lm.slot import ModelSlot
from limner.engine.snippet.checker import SnippetChecker

RULES, PROJECT, HINTS, SECOND_OPINION = range(4)


class Candidate(NamedTuple):
    """`code` is as `SnippetChecker` takes it, or compacted, and then it is laid out in the class's style.

    `confidence` runs from 0 to 1. It is the chance of being right, unless `ranking.WEIGHTS` has the source's name.
    `explains` is English that the code is known to do, such as the Javadoc of the method that it was copied from.
    A source with no code may give an empty one, to name the `unexplained` words that stood in its way.
    """

    code: str
    confidence: float
    explains: str = ""
    unexplained: tuple[str, ...] = ()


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
