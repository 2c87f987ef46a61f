"""Choosing the documented declarations that are most like a given one."""

from __future__ import annotations

import heapq
from collections.abc import Iterable

import msgspec

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.retrieval.adaptation import adapt
from limner.engine.comment.retrieval.similarity import Profile, similarity
from limner.engine.comment.sentences import key_of

NEIGHBOURS = 3
FROM_OTHER_FILES = 24
_FROM_OWN_FILE = 40


class Neighbour(msgspec.Struct, frozen=True, array_like=True):
    """`tokens` is its sentence with this declaration's names put in."""

    declaration: Declaration
    tokens: list[str]
    similarity: float
    same_file: bool


def candidates(own: Profile, beside: Iterable[Profile], elsewhere: Iterable[Profile]) -> list[tuple[Profile, bool]]:
    """Those of the same family, each with whether it is in the same file. Of a long file, only the nearest."""
    mine = own.declaration

    def distance(other: Profile) -> int:
        return 0 if other.name[1:] == own.name[1:] != () else abs(other.declaration.line - mine.line)

    near = heapq.nsmallest(_FROM_OWN_FILE, (p for p in beside if p.declaration.family == mine.family), key=distance)
    return [(other, True) for other in near] + [(p, False) for p in elsewhere if p.declaration.family == mine.family]


def nearest(own: Profile, beside: Iterable[Profile], elsewhere: Iterable[Profile]) -> list[Neighbour]:
    """The best few that say different things, best first."""
    scored = [(similarity(own, *found), *found) for found in candidates(own, beside, elsewhere)]
    chosen: dict[tuple[str, ...], Neighbour] = {}
    for score, other, same_file in sorted(scored, key=lambda entry: -entry[0])[: 3 * NEIGHBOURS]:
        tokens = adapt(other.declaration, own.declaration)
        chosen.setdefault(tuple(map(key_of, tokens)), Neighbour(other.declaration, tokens, round(score, 3), same_file))
        if len(chosen) == NEIGHBOURS:
            break
    return list(chosen.values())
