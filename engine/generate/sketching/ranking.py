"""Everything that is known about a candidate, in one record, reduced to a score in one function."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from limner.engine.sketch.concretise.context import Concrete


class MatchSignals(NamedTuple):
    """Shares are weighted by how rare each word is."""

    covered: float = 0.0  # the share of the hint's words that the code accounts for
    echoed: float = 0.0  # the share of the code's best description that the hint says
    agreement: float = 0.0  # the harmonic mean of those two, for one description
    unsaid: float = 0.0  # the share of the words that most of its descriptions have which the hint lacks
    spelled: float = 0.0  # the share of the code's calls whose names the hint says
    size: float = 0.0  # the logarithm of the number of calls
    pairs: float = 0.0  # the share of the hint's adjacent words that are adjacent in a description
    nearness: float = 0.0  # in meaning, by the sentence encoder
    opposed: float = 0.0  # the hint says one of two opposites, and the description the other
    cost: float = 0.0  # of concretisation
    regret: float = 0.0  # the part of the cost that is for variables and literals left unused
    missing: float = 0.0  # marked locals
    unfinished: float = 0.0  # the method's result is left to the user
    composed: float = 0.0  # two recipes, one after the other
    bare: float = 0.0  # from a sketch alone, on the JDK
    own_api: float = 0.0  # from a sketch alone, on the user's own code or libraries
    unasked_calls: float = 0.0  # calls of such a sketch that nothing in the hint points to
    sketch_surprise: float = 0.0  # minus the GED's log probability
    code_surprise: float = 0.0  # the LPN's, over that of the likeliest program with the same calls
    labelled: float = 0.0


class Match(NamedTuple):
    concrete: Concrete
    signals: MatchSignals


# `benchmarks/hints/fit.py` fits these on the tuning tasks: one set for use with the sentence encoder, one without.
WEIGHTS = MatchSignals(
    covered=6.46,
    echoed=1.20,
    agreement=1.71,
    unsaid=-0.63,
    spelled=1.03,
    size=-0.26,
    pairs=1.36,
    nearness=8.99,
    opposed=-1.90,
    cost=-1.77,
    regret=-0.40,
    missing=-0.33,
    unfinished=-0.24,
    composed=-1.88,
    bare=-0.86,
    unasked_calls=-0.43,
    sketch_surprise=-0.04,
    code_surprise=-0.04,
)
PLAIN_WEIGHTS = MatchSignals(
    covered=7.53,
    echoed=1.55,
    agreement=2.18,
    unsaid=-0.75,
    spelled=1.20,
    size=-0.27,
    pairs=1.90,
    opposed=-1.85,
    cost=-1.77,
    regret=-0.36,
    missing=-0.26,
    unfinished=-0.50,
    composed=-2.58,
    bare=-1.14,
    unasked_calls=-0.41,
    sketch_surprise=-0.05,
    code_surprise=-0.04,
)
# Every candidate for a labelled hint has all its labels, so the simplest that fits wins.
LABEL_WEIGHTS = MatchSignals(
    covered=4,
    cost=-1,
    unfinished=-1,
    bare=-1,
    own_api=-1,
    unasked_calls=-0.5,
    sketch_surprise=-0.06,
    code_surprise=-0.05,
)
# A candidate this far behind the best is not worth a line in the menu.
_WIDEST_GAP = 6.0
_LEAST_RELEVANCE = 0.44
# With the sentence encoder, nothing that scores lower passes a tuning task.
_LEAST_SCORE = 3.5


def score(signals: MatchSignals, weights: MatchSignals | None = None) -> float:
    weights = LABEL_WEIGHTS if signals.labelled else weights or (WEIGHTS if signals.nearness else PLAIN_WEIGHTS)
    return sum(weight * value for weight, value in zip(weights, signals))


def relevance(signals: MatchSignals) -> float:
    """From 0 to 1: whether the code is about what the hint says, however well it fits its place."""
    by_words = 0.7 * signals.covered + 0.3 * signals.agreement
    return 1.0 if signals.labelled else (by_words + signals.nearness) / 2 if signals.nearness else by_words


def worth_offering(candidates: Iterable[Match]) -> list[Match]:
    """Best first. One that leaves work to the user is offered only ahead of every finished one."""
    relevant = [candidate for candidate in candidates if _is_relevant(candidate.signals)]
    ranked = sorted(relevant, key=lambda candidate: -score(candidate.signals))
    kept: list[Match] = []
    for candidate in ranked:
        is_close = score(candidate.signals) >= score(ranked[0].signals) - _WIDEST_GAP
        if is_close and (_is_finished(candidate) or not any(map(_is_finished, kept))):
            kept.append(candidate)
    return kept


def _is_relevant(signals: MatchSignals) -> bool:
    is_far_fetched = signals.nearness and not signals.labelled and score(signals) < _LEAST_SCORE
    return relevance(signals) >= _LEAST_RELEVANCE and not is_far_fetched


def _is_finished(candidate: Match) -> bool:
    return not candidate.signals.missing and not candidate.signals.unfinished
