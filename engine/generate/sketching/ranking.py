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
    members: float = 0.0  # words that name a member of the project's classes which the code does not use
    flipped: float = 0.0  # the share of its descriptions that take away what the hint keeps, or the reverse
    opposed: float = 0.0  # the hint says one of two opposites, and the description the other
    narrower: float = 0.0  # the share of its descriptions with a detail, such as "trailing", that the hint lacks
    length: float = 0.0  # the logarithm of the number of the hint's words
    clauses_left: float = 0.0  # how many more clauses the hint has than any description
    agreement: float = 0.0  # the harmonic mean of the shares that the hint and its best description have in common
    unsaid: float = 0.0  # the share of the words that most of its descriptions have which the hint lacks
    pairs: float = 0.0  # the share of the hint's adjacent words that are adjacent in a description
    nearness: float = 0.0  # in meaning, by the sentence encoder
    spelled: float = 0.0  # the share of the code's calls whose names the hint says
    unasked: float = 0.0  # calls that people mostly have a word for, and the hint has none
    size: float = 0.0  # the logarithm of the number of calls
    cost: float = 0.0  # of concretisation
    ignored: float = 0.0  # the regret for unused values, over that of the rival that leaves the least
    named_unused: float = 0.0  # variables that the hint names and the code does not use
    guessed: float = 0.0  # variables that the code uses and the hint does not name, though there are others like them
    lost: float = 0.0  # the hint asks for a change, and the result goes to a local that nothing reads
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
        bias=-8,
        covered=4,
        literally=2,
        known_left=-1,
        unknown_left=-0.5,
        qualifiers_left=-1,
        members=-2,
        flipped=-1,
        opposed=-2,
        narrower=-2,
        clauses_left=-1,
        agreement=1.5,
        unsaid=-1,
        pairs=1,
        nearness=7,
        spelled=1,
        unasked=-1.5,
        size=-0.2,
        cost=-1.5,
        ignored=-1,
        named_unused=-1,
        guessed=-0.5,
        lost=-3,
        bare=-1,
        own_api=1,
        unasked_calls=-0.5,
    ),
    slope=1.0,
    behind=-0.5,
    intercept=0.0,
)
WITHOUT_ENCODER = Weights(WITH_ENCODER.signals._replace(bias=-4, nearness=0), slope=1.0, behind=-0.5, intercept=0.0)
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
