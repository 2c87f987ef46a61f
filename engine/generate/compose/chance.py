"""How likely each reading of a hint is to be the one that was meant.

`python -m benchmarks.hints.fit_composer` prints the weights.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from limner.engine import scoring
from limner.engine.generate.compose.composer import Composition
from limner.engine.generate.compose.values import Value

_LOOSE = frozenset({"synonym", "meaning", "half a name", "part of a name", "by its type", "loose noun", "other number"})
_GUESSED = frozenset({"guessed property", "unnamed argument", "far-fetched", "unquoted text", "unread result"})
_FEWEST_WORDS = 5  # an order is not doubted for being shorter
_UNSAID = frozenset({"subject", "owner", "hop", "property", "lookup", "field"})


class ReadingSignals(NamedTuple):
    bias: float
    cost: float
    cost_per_word: float
    loose_links: float
    guesses: float
    unsaid: float
    brevity: float  # a plain comment of a few words is mostly a heading
    behind: float  # the cheapest reading with a result of the same type
    rival: float  # how near the next such reading is
    named_unused: float  # variables that the hint names, and the code does not
    structure_surprise: float  # the GED's, for each word
    outline_surprise: float  # the LPN's


# Neither model's surprise improves the fit, so serving does not work them out.
WEIGHTS = ReadingSignals(4.0, 0, -3.84, -0.49, -1.99, -0.31, -4.49, -1.46, -0.91, -0.58, 0, 0)
_NEARLY_TIED = 0.12


def signals(found: Composition, surprises: Sequence[tuple[float, float]] = ()) -> list[ReadingSignals]:
    """`surprises` are of the first readings; a reading without them counts as ordinary."""
    words, rows = max(len(found.tokens), 1 if found.is_plain_comment else _FEWEST_WORDS), []
    for place, program in enumerate(found.programs):
        others = [other.cost for other in found.programs if other is not program and _kind(other) == _kind(program)]
        gap = min(others, default=math.inf) - program.cost
        structure, outline = surprises[place] if place < len(surprises) else (0.0, 0.0)
        loose, guessed, unsaid = (sum(map(kind.__contains__, program.assumed)) for kind in (_LOOSE, _GUESSED, _UNSAID))
        rows.append(
            ReadingSignals(
                1,
                program.cost,
                program.cost / words,
                loose,
                guessed,
                unsaid,
                1 / words,
                float(gap < 0 or (gap == 0 and place > 0)) + max(0, -gap),
                math.exp(-3 * abs(gap)),
                len(found.named - program.uses),
                math.log1p(structure),
                math.log1p(outline),
            )
        )
    return rows


def _kind(program: Value) -> object:
    """Where later lines want a type that is not plain, javac chooses between results of different types."""
    return program.topic.type if program.topic and "open type" in program.assumed else None


def chances(found: Composition) -> list[float]:
    """A reading that is well behind is of use only where the first is wrong, so it gets a share of that chance."""
    rows = signals(found)
    own = [scoring.chance(scoring.score(row, WEIGHTS)) for row in rows]
    return [chance * (1 - own[0] if row.behind > 1 + _NEARLY_TIED else 1) for chance, row in zip(own, rows)]
