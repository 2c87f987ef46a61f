"""Bodies by analogy with the likest methods of the same class."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.implement.members.analogy import by_analogy, resemblance
from limner.engine.implement.sources import PROJECT, Candidate, Tools
from limner.engine.implement.stub import Stub

ROUND = PROJECT
_MOST_MODELS = 12
_LEAST_RESEMBLANCE = 0.15


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    alike = [(resemblance(stub.fields, other), other) for other in stub.siblings]
    for share, other in sorted(alike, key=lambda pair: -pair[0])[:_MOST_MODELS]:
        if share > _LEAST_RESEMBLANCE:
            yield from by_analogy(stub, other, share)
