"""The sketches that the GED predicts from the hint's labels and words."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.generate.request import Candidate, Request, Resources
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sketching.ranking import Match
from limner.engine.generate.sketching.sketch_model import SketchModel

COST = 300
_SKETCHES = 16
_MOST_WORDS = 6


def load(resources: Resources) -> None:
    resources.model(SketchModel.open)
    resources.model(CodeModel.open)


def matches(matcher: Matcher, request: Request, budget: Budget) -> Iterator[Match]:
    """It does not know the project's classes, so it is not asked about a hint that names their members."""
    query, account = matcher.query, matcher.query.account
    is_short = len(account.unexplained(matcher.at_best)) <= _MOST_WORDS and account.joints <= 1
    is_asked = query.hint.has_labels or (query.words and is_short and account.is_plain and not account.members)
    if is_asked and not matcher.is_answered and (model := request.resources.model(SketchModel.open)):
        predicted = model.within(matcher.context.index).predict(query.labels, _SKETCHES, budget, with_every_call=True)
        yield from matcher.from_sketches([sketch for sketch, _ in predicted], budget)


def propose(request: Request, budget: Budget) -> Iterator[Candidate]:
    matcher = request.derived(Matcher)
    return matcher.candidates(matches(matcher, request, budget), "ged", budget)
