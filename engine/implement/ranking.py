"""One ranking for bodies from every source."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from limner.engine.english.words import split_words
from limner.engine.generate.lpn.methods import TOKEN
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.implement.stub import Candidate, Stub

_KEYWORDS = frozenset({"return", "this", "new", "if", "else", "final", "get", "set", "is"})


class Signals(NamedTuple):
    """All that the ranking knows of a body. For a source, the highest confidence with which it proposed the body."""

    bias: float
    likelihood: float  # the LPN's log-probability, squashed, since one unknown name costs it tens of nats
    likelihood_gap: float  # to the likeliest candidate, squashed too
    likelihood_per_token: float
    length: float
    unused_parameters: float
    name_covered: float  # the share of the method's name that the body repeats
    body_explained: float  # the share of the body's words that the name, parameters or Javadoc hold
    duplicate: float  # another method of the class has this very body
    sources: float
    votes: float
    lpn: float
    field: float
    delegation: float
    sibling: float
    namesake: float
    javadoc: float
    sketch: float
    language_model: float

    def score(self) -> float:
        """The log-odds that this is the body that the author would write."""
        return sum(signal * weight for signal, weight in zip(self, WEIGHTS))


SOURCES = Signals._fields[Signals._fields.index("lpn") :]
# Fitted by `benchmarks/implement_ranking.py`, but for the last two, which are set by judgement.
WEIGHTS = Signals(
    bias=-4.92,
    likelihood=0.63,
    likelihood_gap=-0.31,
    likelihood_per_token=-0.15,
    length=0.04,
    unused_parameters=-0.15,
    name_covered=0.02,
    body_explained=0.73,
    duplicate=-0.49,
    sources=-1.11,
    votes=1.75,
    lpn=2.23,
    field=1.85,
    delegation=3.05,
    sibling=3.91,
    namesake=4.65,
    javadoc=1.14,
    sketch=2.0,
    language_model=3.0,
)


class Ranked(NamedTuple):
    body: str
    signals: Signals


def rank(stub: Stub, candidates: Sequence[Candidate], model: CodeModel | None) -> list[Ranked]:
    """Best first. Bodies that differ only in local names or a `this.` are one, and their sources agree on it."""
    groups: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        groups.setdefault(stub.essence(candidate.body), []).append(candidate)
    bodies = [_wording(stub, group) for group in groups.values()]
    scores = model.score(stub.fields, bodies) if model and bodies else [-2.0 * len(body) ** 0.5 for body in bodies]
    existing = {sibling.body for sibling in stub.siblings}
    named = set(split_words(stub.fields.name)) - _KEYWORDS
    told = set(
        split_words(" ".join([stub.fields.name, stub.fields.returns, *stub.fields.parameters, stub.doc_comment]))
    )
    ranked = []
    for body, group, score in zip(bodies, groups.values(), scores):
        tokens, words = TOKEN.findall(body), set(split_words(body)) - _KEYWORDS
        confidences = [
            max((one.confidence for one in group if one.source == source), default=0.0) for source in SOURCES
        ]
        signals = Signals(
            1.0,
            -math.log1p(-min(0.0, score)),
            -math.log1p(max(scores) - score),
            max(-4.0, score / len(tokens)),
            math.log(len(tokens)),
            len(set(stub.parameters).difference(tokens)) / max(1, len(stub.parameters)),
            len(named & words) / max(1, len(named)),
            len(words & told) / max(1, len(words)),
            float(body in existing),
            sum(map(bool, confidences)),
            math.log(len(group)),
            *confidences,
        )
        ranked.append(Ranked(body, signals))
    return sorted(ranked, key=lambda one: -one.signals.score())


def _wording(stub: Stub, group: Sequence[Candidate]) -> str:
    """A sibling's wording is the author's own; any other is brought into the class's style."""
    own = [candidate for candidate in group if candidate.source == "sibling" and candidate.confidence > 0.5]
    best = max(own or group, key=lambda candidate: candidate.confidence)
    return best.body if own or best.source == "sketch" else stub.in_house_style(best.body)
