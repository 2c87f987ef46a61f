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
    buffered: float = 0.0  # such a sketch reads or writes through a buffer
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
        bias=-6.02, covered=2.04, literally=0.54, known_left=-1.24, unknown_left=-1.45, qualifiers_left=-0.07,
        weakest=0.51, verb_left=-0.32, literals=0.95, members=-2.09, flipped=-0.55, opposed=-2.70, narrower=-2.07,
        length=0.29, clauses_left=-1.06, agreement=1.70, echoed=-0.06, unsaid=-0.80, pairs=2.27, nearness=7.86,
        spelled=0.24, unasked=-1.12, size=0.09, cost=-1.62, ignored=-1.28, named_unused=-1.97, guessed=-1.08,
        bare=-0.83, own_api=0.43, unasked_calls=0.19, sketch_surprise=-0.07, code_surprise=-0.04,
    ),
    slope=0.44, behind=-0.38, intercept=0.16,
)  # fmt: skip
WITHOUT_ENCODER = Weights(
    MatchSignals(
        bias=-3.00, literally=3.48, known_left=-1.27, unknown_left=-1.38, qualifiers_left=0.26, weakest=0.34,
        verb_left=-0.37, literals=0.52, members=-2.07, flipped=-0.58, opposed=-2.56, narrower=-2.07, length=0.64,
        clauses_left=-1.10, agreement=2.15, echoed=0.84, unsaid=-1.40, pairs=2.95, spelled=0.34, unasked=-0.94,
        size=0.29, cost=-1.70, ignored=-1.33, named_unused=-2.32, guessed=-1.08, bare=-0.99, own_api=0.21,
        unasked_calls=0.21, sketch_surprise=-0.07, code_surprise=-0.04,
    ),
    slope=0.48, behind=-0.41, intercept=0.11,
)  # fmt: skip
# Every match for a labelled hint has all its labels, so the simplest that fits wins, and a buffer breaks a tie.
# These are set by judgement.
FOR_LABELS = Weights(
    MatchSignals(
        bias=8, covered=4, cost=-1, ignored=-1, bare=-1, own_api=-1, unasked_calls=-0.5, sketch_surprise=-0.06
    )._replace(buffered=0.1, code_surprise=-0.05),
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
