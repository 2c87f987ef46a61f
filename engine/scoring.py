"""The one linear scorer. A feature keeps what it knows of a candidate in a record, and its weights in another."""

from __future__ import annotations

import math
from collections.abc import Iterable


def score(signals: Iterable[float], weights: Iterable[float]) -> float:
    return sum(signal * weight for signal, weight in zip(signals, weights, strict=True))


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
