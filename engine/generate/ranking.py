"""Everything that is known about a candidate, in one record, reduced to a score in one function."""

from __future__ import annotations

from typing import Literal, NamedTuple

from limner.engine.sketch.context import Concrete

Source = Literal["cookbook", "ged", "api"]


class Signals(NamedTuple):
    source: Source
    covered: float  # the weighted share of the hint's words that the code accounts for
    echoed: float  # the share of the code's best description that the hint says
    agreement: float  # the harmonic mean of those two, for one phrasing of a recipe
    cost: float  # of concretisation
    unasked_calls: int = 0  # calls of a bare sketch that nothing in the hint points to
    sketch_likelihood: float = 0.0  # the GED's log probability
    is_own_api: bool = False  # calls the user's own code or libraries
    by_label: bool = False


class Candidate(NamedTuple):
    concrete: Concrete
    signals: Signals


# Below this, nothing is offered.
LEAST_SCORE = 2.0
# A candidate this far behind the best is not worth a line in the menu.
WIDEST_GAP = 6.0
_LEAST_LIKELIHOOD = -20.0


def score(signals: Signals) -> float:
    likelihood = max(signals.sketch_likelihood, _LEAST_LIKELIHOOD)
    if signals.by_label:
        fit = 14.0 + 4.0 * signals.covered - signals.cost - 0.35 * signals.unasked_calls
        return fit + 0.06 * likelihood + 1.0 * (signals.source == "cookbook")
    words = 7.0 * signals.covered + 2.0 * signals.echoed + 2.5 * signals.agreement
    prior = 0.0 if signals.source == "cookbook" or signals.is_own_api else -2.5 + 0.08 * likelihood
    return words + prior - signals.cost - 0.5 * signals.unasked_calls
