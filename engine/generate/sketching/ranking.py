"""All that is known of how a program matches a hint, in one record, and from that the chance that it is right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from limner.engine import scoring
from limner.engine.sketch.concretise.context import Concrete


class MatchSignals(NamedTuple):
    """Shares are weighted by how rare each word is."""

    bias: float = 1.0
    covered: float = 0.0  # the share of the hint's words that the code accounts for, synonyms included
    literally: float = 0.0  # the same without synonyms
    known_left: float = 0.0  # unexplained words that describe other recipes
    unknown_left: float = 0.0  # unexplained words that no recipe has
    qualifiers_left: float = 0.0  # unexplained words such as "only", "if" and "last"
    weakest: float = 0.0  # how well its least explained word is
    verb_left: float = 0.0  # its first word is unexplained
    literals: float = 0.0  # its numbers and quoted texts
    members: float = 0.0  # words that name a member of the project's classes which the code does not use
    flipped: float = 0.0  # the share of its descriptions that take away what the hint keeps, or the reverse
    opposed: float = 0.0  # the hint says one of two opposites, and the description the other
    narrower: float = 0.0  # the share of its descriptions with a detail, such as "trailing", that the hint lacks
    length: float = 0.0  # the logarithm of the number of the hint's words
    clauses_left: float = 0.0  # how many more clauses the hint has than any description
    agreement: float = 0.0  # the harmonic mean of the shares that the hint and its best description have in common
    echoed: float = 0.0  # the share of its best description that the hint says
    unsaid: float = 0.0  # the share of the words that most of its descriptions have which the hint lacks
    pairs: float = 0.0  # the share of the hint's adjacent words that are adjacent in a description
    nearness: float = 0.0  # in meaning, by the sentence encoder
    spelled: float = 0.0  # the share of the code's calls whose names the hint says
    unasked: float = 0.0  # calls that people mostly have a word for, and the hint has none
    size: float = 0.0  # the logarithm of the number of calls
    cost: float = 0.0  # of concretisation
    ignored: float = 0.0  # the regret for unused values and an unread result, over that of its source's best match
    named_unused: float = 0.0  # variables that the hint names and the code does not use
    guessed: float = 0.0  # variables that the code uses and the hint does not name, though there are others like them
    bare: float = 0.0  # from a sketch alone, on the JDK
    own_api: float = 0.0  # from a sketch alone, on the user's own code or libraries
    unasked_calls: float = 0.0  # calls of such a sketch that nothing in the hint points to
    sketch_surprise: float = 0.0  # minus the GED's log probability
    code_surprise: float = 0.0  # the LPN's, over that of the likeliest program with the same calls


class Match(NamedTuple):
    """`unexplained` words lower the chance. `missing` counts the values that are left for the user to supply."""

    concrete: Concrete
    signals: MatchSignals
    unexplained: tuple[str, ...] = ()
    missing: int = 0


class Weights(NamedTuple):
    """The score orders a source's matches. With how far it is `behind` the best, it gives the log-odds."""

    signals: MatchSignals
    slope: float
    behind: float
    intercept: float


# `benchmarks/hints/fit.py` fits these on the tuning tasks: one set for use with the sentence encoder, one without.
WITH_ENCODER = Weights(
    MatchSignals(
        bias=-5.20, covered=3.43, literally=0.98, known_left=-0.92, unknown_left=-1.23, qualifiers_left=0.06,
        weakest=0.27, verb_left=0.21, literals=0.55, members=-2.05, flipped=-0.40, opposed=-2.71, narrower=-1.47,
        length=-0.66, clauses_left=-0.67, agreement=1.51, echoed=-0.31, unsaid=-0.36, pairs=1.69, nearness=5.62,
        spelled=0.63, unasked=-0.73, size=0.34, cost=-1.50, ignored=-1.76, named_unused=-1.64, guessed=-1.08,
        bare=-0.66, own_api=0.78, unasked_calls=-0.04, sketch_surprise=-0.05, code_surprise=-0.08,
    ),
    slope=0.36, behind=-0.44, intercept=-0.11,
)  # fmt: skip
WITHOUT_ENCODER = Weights(
    MatchSignals(
        bias=-2.18, literally=4.21, known_left=-1.02, unknown_left=-1.21, qualifiers_left=0.18, weakest=0.36,
        verb_left=0.02, literals=0.35, members=-2.05, flipped=-0.40, opposed=-2.56, narrower=-1.42, length=-0.48,
        clauses_left=-0.65, agreement=1.83, echoed=0.40, unsaid=-0.76, pairs=2.18, spelled=0.70, unasked=-0.74,
        size=0.42, cost=-1.55, ignored=-1.74, named_unused=-1.90, guessed=-1.07, bare=-0.81, own_api=0.57,
        unasked_calls=-0.02, sketch_surprise=-0.05, code_surprise=-0.08,
    ),
    slope=0.38, behind=-0.45, intercept=-0.15,
)  # fmt: skip
# Every match for a labelled hint has all its labels, so the simplest that fits wins. These are set by judgement.
FOR_LABELS = Weights(
    MatchSignals(
        bias=8, covered=4, cost=-1, ignored=-1, bare=-1, own_api=-1, unasked_calls=-0.5, sketch_surprise=-0.06
    )._replace(code_surprise=-0.05),
    slope=0.05,
    behind=-0.2,
    intercept=0.8,
)


def ranked(matches: Sequence[Match], weights: Weights) -> list[tuple[Match, float]]:
    """Best first, each with its chance."""
    scored = sorted(((scoring.score(m.signals, weights.signals), m) for m in matches), key=lambda pair: -pair[0])
    return [
        (match, scoring.chance(weights.slope * own + weights.behind * (scored[0][0] - own) + weights.intercept))
        for own, match in scored
    ]
