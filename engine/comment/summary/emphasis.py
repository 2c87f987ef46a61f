"""Which facts of a body lead its comment, and which are told at all, by how likely a person is to mention each."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.facts.fact import Fact, Facts, Kind
from limner.engine.comment.summary.steps import sequence
from limner.engine.comment.summary.wording import Wording
from limner.engine.english.identifiers import PLAIN_VERBS

# Chosen on the corpus's validation project.
_LEAST_TO_LEAD = 0.2
_SHARE_OF_THE_BEST = 0.4
_MOST_TOLD = 3
_LONGEST_ASIDES = 200

Chances = Callable[[], Mapping[Fact, float]]  # a call, so that the network runs only where there is a choice


class Emphasis(NamedTuple):
    """`asides` are sentences for the acts that `wording` was not given."""

    wording: Wording
    asides: tuple[str, ...] = ()


def leading(own: Declaration, facts: Facts, chances: Chances) -> Emphasis | None:
    """A first sentence of the likely acts alone, for a command whose acts all happen, one after the other."""
    acts = facts.of(Kind.CHANGES, Kind.CALLS)
    is_straight = facts.whole and not facts.of(Kind.SKIPS, Kind.PURPOSE) and all(act.condition == "" for act in acts)
    if own.kind != "method" or own.returns != "void" or own.is_test or len(acts) < 2 or not is_straight:
        return None
    scores = [chances().get(act, 0.0) for act in acts]
    least = max(_LEAST_TO_LEAD, _SHARE_OF_THE_BEST * max(scores))
    likely = [place for place, score in enumerate(scores) if score >= least]
    if not likely:
        return None
    before, main, after = acts[: likely[0]], acts[likely[0] : likely[-1] + 1], acts[likely[-1] + 1 :]
    wording = Wording(own, Facts(_without(facts, before + after), whole=True))
    # The order is said, since "adds it to the list" and "clears the list" mean something else the other way round.
    sides = (("Before that, it", before), ("It then", after))
    asides = tuple(f"{opening} {sequence(side)}" for opening, side in sides if side)
    is_brief = max(len(main), len(before + after)) <= _MOST_TOLD and len("".join(asides)) <= _LONGEST_ASIDES
    is_named = all(act.kind == Kind.CHANGES and not act.text.startswith(("assigns", "updates")) for act in main)
    return Emphasis(wording, asides) if asides and is_brief and is_named and wording.lead else None


def can_wait(own: Declaration, facts: Facts, lead: str, chances: Chances) -> bool:
    """Whether the lead quotes an API's inner workings that a person would keep out of the first sentence."""
    is_api = own.kind == "method" and not {"public", "protected"}.isdisjoint(own.modifiers)
    if not is_api or "`" not in lead or lead.partition(" ")[0].lower() not in PLAIN_VERBS:
        return False
    work = facts.of(Kind.CHANGES, Kind.CALLS, Kind.RETURNS, Kind.TRUE_IF)
    return max((chances().get(fact, 1.0) for fact in work), default=1.0) < _LEAST_TO_LEAD


def sifted(own: Declaration, facts: Facts, chances: Chances) -> Emphasis | None:
    """Of more changes than a comment has room for, the likeliest and not the first."""
    changes = [fact for fact in facts.of(Kind.CHANGES) if fact.condition == ""]
    if own.kind != "method" or own.is_test or len(changes) <= _MOST_TOLD:
        return None
    tellable = [fact for fact in changes if _is_told_alone(own, fact)]
    if len(tellable) <= _MOST_TOLD or not chances():
        return None
    tellable.sort(key=lambda fact: -chances().get(fact, 0.0))
    return Emphasis(Wording(own, Facts(_without(facts, tellable[_MOST_TOLD:]), whole=False)))


def _is_told_alone(own: Declaration, fact: Fact) -> bool:
    wording = Wording(own, Facts((fact,)))
    return wording.finish(wording.plain) != (wording.plain, [])


def _without(facts: Facts, dropped: Collection[Fact]) -> tuple[Fact, ...]:
    return tuple(fact for fact in facts.found if fact not in dropped)
