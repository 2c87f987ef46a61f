"""The ranking signals of one concrete program for one query."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from limner.engine.english.opposites import opposed
from limner.engine.english.stems import keywords_of
from limner.engine.english.wording import Wording
from limner.engine.generate.sketching.inputs import words_of_type
from limner.engine.generate.sketching.query import Query
from limner.engine.generate.sketching.ranking import MatchSignals
from limner.engine.java.generics import components
from limner.engine.java.types import CONSTRUCTOR, VOID, Type
from limner.engine.sketch.concretise.context import Concrete, Context, Offer
from limner.engine.sketch.program import Invoke, Let, Reference, Text, Var, inside

_SPOKEN_BY_VALUE = 0.8
_VAGUE_CALLS = (CONSTRUCTOR, "of", "getInstance", "valueOf", "newInstance")


class Description(NamedTuple):
    """The keywords of each phrase that describes some code, and how surely each word does."""

    phrases: Sequence[Sequence[str]]
    strengths: Mapping[str, float]


def describe_calls(concrete: Concrete) -> Description:
    """For code that comes with no phrases, the names of its calls are one."""
    spelled = names_used(concrete) | {node for node in inside(concrete.program.body) if isinstance(node, str)}
    named = [word for call in calls_in(concrete) for word in keywords_of(spoken_name(call))]
    phrase = [word for word in named if word != "get"] or named
    return Description([list(dict.fromkeys(phrase))], dict.fromkeys(keywords_of(" ".join(spelled)), 1.0))


def signals_for(
    concrete: Concrete, description: Description, query: Query, context: Context, wording: Wording
) -> MatchSignals:
    words, phrases = query.words, description.phrases
    spoken = words_of_type(context.wanted).union(*(offer.spoken for offer in concrete.used)) - {"void"}
    by_values = dict.fromkeys(spoken, _SPOKEN_BY_VALUE)
    said = by_values | dict.fromkeys(words, 1.0)
    shares = [(wording.covered(words, by_values | dict.fromkeys(p, 1.0)), wording.covered(p, said)) for p in phrases]
    explained = {word: max(by_values.get(word, 0.0), description.strengths.get(word, 0.0)) for word in words}
    adjacent = set(pairwise(query.labels.keywords))
    described = {word for phrase in phrases for word in phrase}
    built_in = [o for o in context.offers if o not in concrete.used and _is_built_in(o, concrete, described)]
    regret = context.regret([*concrete.used, *built_in])
    counts = Counter(word for phrase in phrases for word in phrase)
    usual = [word for word, count in counts.items() if 2 * count >= len(phrases)]
    calls = len(calls_in(concrete))
    return MatchSignals(
        unsaid=1 - wording.covered(usual, said) if usual else 0.0,
        spelled=1 - unasked_calls(concrete, query) / calls if calls else 0.0,
        size=math.log1p(calls),
        covered=wording.covered(words, explained),
        echoed=max(echoed for _, echoed in shares),
        agreement=max(2 * a * b / (a + b) if a + b else 0.0 for a, b in shares),
        pairs=len(adjacent.intersection(pair for phrase in phrases for pair in pairwise(phrase)))
        / (len(adjacent) or 1),
        opposed=float(opposed(words, described)),
        cost=concrete.cost - sum(offer.regret for offer in built_in),
        regret=regret,
        missing=sum(isinstance(statement, Let) and bool(statement.note) for statement in concrete.program.body),
        unfinished=float(context.wanted not in (VOID, concrete.program.result)),
        labelled=float(query.hint.has_labels),
    )


def unasked_calls(concrete: Concrete, query: Query) -> int:
    """A word of the hint asks for a call once."""
    asked = query.words.union(*map(keywords_of, (*query.labels.calls, *query.labels.types)))
    names = [spoken_name(call) for call in calls_in(concrete)]
    return len(names) - sum(not asked.isdisjoint(keywords_of(name)) for name in set(names))


def calls_in(concrete: Concrete) -> list[Invoke | Reference]:
    return [node for node in inside(concrete.program.body) if isinstance(node, (Invoke, Reference))]


def spoken_name(call: Invoke | Reference) -> str:
    """A constructor or a bare factory is asked for by the name of its class."""
    return call.target.simple_name if call.name in _VAGUE_CALLS and isinstance(call.target, Type) else call.name


def names_used(concrete: Concrete) -> set[str]:
    """Of methods and classes."""
    names: set[str] = set()
    for node in inside(concrete.program.body):
        if isinstance(node, (Invoke, Reference)):
            names.update((node.name, node.method.owner.rpartition(".")[2] if node.method else ""))
        elif isinstance(node, (Type, Var)):
            names.update(part.simple_name for part in components(node if isinstance(node, Type) else node.type))
    return names


def _is_built_in(offer: Offer, concrete: Concrete, described: set[str]) -> bool:
    """Whether the code has a literal of the hint already, or is described by the word for it."""
    if not isinstance(offer.value, Text):
        return False
    spelling = offer.value.parts[0]
    is_written = any(node == spelling for node in inside(concrete.program.body) if isinstance(node, str))
    return is_written or bool(offer.spoken and offer.spoken <= described)
