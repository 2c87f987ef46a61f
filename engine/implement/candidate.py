"""A body as a source proposes it."""

from __future__ import annotations

from typing import NamedTuple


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
