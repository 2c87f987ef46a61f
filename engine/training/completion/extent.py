"""Fit how much of a guess is shown, by typing bodies and noting where each guess would have been right."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from limner.engine.budget import Budget
from limner.engine.complete.blocks import further
from limner.engine.complete.cursor import LineContext, Surroundings, cursor_at
from limner.engine.complete.extent import Costs, Stop, StopSignals, chosen, ends_well, is_promising, signals
from limner.engine.complete.guesser import LineGuesser, Parts
from limner.engine.complete.ranker.weights import Scorer
from limner.engine.lm.protocol import LanguageModel
from limner.engine.training.completion.cases import Project
from limner.engine.training.completion.typist import Body, bodies
from limner.engine.training.plugins import import_with_extra

_ACCEPTING = 2.0  # a key and a glance


class Request(NamedTuple):
    """At `done` characters of a body: the stops of the workspace alone and with the model, and which are right."""

    done: int
    typed: str
    alone: list[tuple[Stop, bool]]
    mixed: list[tuple[Stop, bool]]


class Typed(NamedTuple):
    text: str
    requests: list[Request]


class Tally(NamedTuple):
    characters: int
    saved: int
    right: int
    wrong: int
    several_lines: int

    @property
    def precision(self) -> float:
        return self.right / max(1, self.right + self.wrong)

    def __str__(self) -> str:
        saved, each = self.saved / self.characters, self.saved / max(1, self.right)
        return (
            f"saved={saved:.3f} precision={self.precision:.3f} per_accept={each:.1f} several_lines={self.several_lines}"
        )


def typed_bodies(
    project: Project, count: int, ranker: Scorer, mixer: Scorer, model: LanguageModel | None
) -> Iterator[Typed]:
    for body in islice(bodies(project.workspace, 5, shortest=3), count):
        yield Typed(body.text, list(_requests(project, body, ranker, mixer, model)))


def _requests(
    project: Project, body: Body, ranker: Scorer, mixer: Scorer, model: LanguageModel | None
) -> Iterator[Request]:
    known: dict[Surroundings, LineGuesser] = {}

    def guesser_at(around: Surroundings) -> LineGuesser:
        if around not in known:
            context = LineContext(around, project.workspace.resolver, project.index.views(around.path))
            known[around] = LineGuesser(context, ranker, Parts())
        return known[around]

    for start, letters in body.places():
        before, after = body.around(start)
        before += body.text[start : start + letters]
        cursor = cursor_at(before + after, len(before), body.path)
        guesser, typed = guesser_at(cursor.around), cursor.typed
        ways = [alone := guesser.stops(typed, Budget())]
        is_open = is_promising(alone.stops) and not chosen(alone.stops, typed)
        ways.append(guesser.mixed_stops(model, mixer, typed, Budget()) if model and is_open else alone)
        judged = []
        for stops, is_whole in ways:
            more = (
                further(stops[-1], typed, cursor.around, guesser_at, Budget()) if is_whole and not cursor.rest else ()
            )
            usable = (stop for stop in (*stops, *more) if ends_well(stop.text, typed))
            judged.append([(stop, body.goes_on_with(start + letters, stop.text)) for stop in usable])
        yield Request(start + letters, typed, *judged)


def fit_weights(typed: Sequence[Typed]) -> StopSignals:
    cases = [
        (signals(stop, request.typed), is_right)
        for body in typed
        for request in body.requests
        for stop, is_right in dict.fromkeys(request.alone + request.mixed)
    ]
    regression = import_with_extra("sklearn.linear_model").LogisticRegression(fit_intercept=False)
    fitted = regression.fit(np.array([row for row, _ in cases], float), [is_right for _, is_right in cases])
    return StopSignals(*fitted.coef_[0].round(2).tolist())


def fit_costs(typed: Sequence[Typed], weights: StopSignals, precision: float) -> Costs:
    """Of those that keep the `precision`, the ones that spare the most keys."""
    options = [Costs(_ACCEPTING, *pair) for pair in product((2, 3, 4, 6, 8, 12, 16), (0.25, 0.5, 1, 1.5, 2, 3))]
    tallies = {costs: tally(typed, weights, costs) for costs in options}
    return max(options, key=lambda c: (min(tallies[c].precision, precision), tallies[c].saved - tallies[c].right))


def tally(typed: Sequence[Typed], weights: StopSignals, costs: Costs, *, with_model: bool = True) -> Tally:
    """The typist accepts every right suggestion. A wrong one counts once while it is typed through."""
    saved = right = wrong = several = 0
    for text, requests in typed:
        reached, refused = 0, ""
        for request in requests:
            done = typed_size(text[: request.done])
            if done < reached or (refused.startswith(text[: request.done]) and len(refused) > request.done):
                continue
            options = (dict(each) for each in (request.alone, request.mixed)[: 1 + with_model])
            shown = ((stop, each) for each in options if (stop := chosen([*each], request.typed, weights, costs)))
            stop, verdicts = next(shown, (None, {}))
            if stop and verdicts[stop]:
                reached, saved, right = done + typed_size(stop.text), saved + typed_size(stop.text), right + 1
                several += "\n" in stop.text
            elif stop:
                refused, wrong = text[: request.done] + stop.text, wrong + 1
    return Tally(sum(typed_size(body.text) for body in typed), saved, right, wrong, several)


def typed_size(text: str) -> int:
    """The editor writes the white space and the closing braces."""
    return len("".join(text.split()).replace("}", ""))
