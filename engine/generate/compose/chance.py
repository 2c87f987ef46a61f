"""How likely each reading of a hint is to be the one that was meant."""

from __future__ import annotations

import math
from collections.abc import Sequence

from limner.engine.generate.compose.values import Value


def chances(programs: Sequence[Value]) -> list[float]:
    odds = [math.exp(1.6 * (3.0 - program.cost)) for program in programs]
    best = max(odds, default=0.0)
    return [own / (1 + own) * (own / best) ** 0.5 for own in odds]
