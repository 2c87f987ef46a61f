"""The guesses for one line, from the workspace alone or together with the language model."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.complete.cursor import LineContext
from limner.engine.complete.extent import Stop
from limner.engine.complete.mixer import Mixture
from limner.engine.complete.prompt import Prompt, Prompter
from limner.engine.complete.ranker.predictor import Guess, Predictor, split_line
from limner.engine.complete.ranker.signals import Observer
from limner.engine.complete.ranker.weights import Scorer
from limner.engine.java.lexer import LEXEME, is_name
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.search import search

#: Nothing less likely is ever worth showing unasked.
FLOOR = 0.5
_BEAM = 3


class Parts(NamedTuple):
    """The parts of completion that are in use. Each can be left out, to measure what it adds."""

    workspace: bool = True
    types: bool = True
    speculation: bool = True


class Stops(NamedTuple):
    """Shortest first. If it `is_whole`, the last ends the line."""

    stops: list[Stop]
    is_whole: bool


class LineGuesser:
    def __init__(self, context: LineContext, ranker: Scorer, parts: Parts) -> None:
        self.context, self._ranker, self._parts = context, ranker, parts
        self._prompter: Prompter | None = None

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(Observer(self.context, use_types=self._parts.types), self._ranker)

    def prompter(self, model: LanguageModel) -> Prompter:
        if self._prompter is None:
            self._prompter = Prompter.for_model(self.context, model)
        return self._prompter

    def without_model(self, typed: str, budget: Budget) -> Iterator[Guess]:
        """Whole lines, likeliest first."""
        return self.predictor.guesses(typed, budget) if self._parts.workspace else iter(())

    def with_model(self, model: LanguageModel, mixer: Scorer, typed: str, budget: Budget) -> Guess | None:
        prompt, guide = self._guided(model, mixer, typed)
        for found in search(model, prompt.tokens, guide, budget, _BEAM):
            if "\ufffd" not in (text := guide.text(found.tokens)):
                return Guess(text, math.exp(found.log_probability))
        return None

    def stops(self, typed: str, budget: Budget) -> Stops:
        return Stops(*self.predictor.stops(typed, budget, FLOOR)) if self._parts.workspace else Stops([], False)

    def mixed_stops(self, model: LanguageModel, mixer: Scorer, typed: str, budget: Budget) -> Stops:
        """Along the greedy line. A token may end inside a lexeme, or cover several."""
        prompt, guide = self._guided(model, mixer, typed)
        whole = next(search(model, prompt.tokens, guide, budget, 1, math.log(FLOOR)), None)
        found: dict[str, float] = {}
        text, probability = "", 1.0
        for options in guide.weighed.values():
            added, chance = max(options, key=lambda option: option[1], default=("", 0.0))
            for size in range(len(added) + 1):
                if share := _share_ending(typed + text, added[:size], options):
                    found.setdefault(text + added[:size], probability * share)
            text, probability = text + added, probability * chance
        stops = [Stop(text, chance, True) for text, chance in found.items() if chance >= FLOOR and "\ufffd" not in text]
        stops = [stop for stop in stops if stop.text.strip() and not stop.text[-1].isspace()]
        return Stops(stops, bool(whole and stops and stops[-1].text == guide.text(whole.tokens)))

    def _guided(self, model: LanguageModel, mixer: Scorer, typed: str) -> tuple[Prompt, Mixture]:
        prompt, parts = self.prompter(model).prompt(typed), self._parts
        drafts, weights = parts.workspace and parts.speculation, mixer if parts.workspace else None
        return prompt, Mixture(model.tokens, self.predictor, weights, typed, prompt.healed, drafts)

    def imports_for(self, typed: str, text: str) -> list[str]:
        """The classes that `text` names, or finishes naming, and that the file does not import yet."""
        lexemes = list(LEXEME.finditer(typed + text))
        named = [
            match[0]
            for at, match in enumerate(lexemes)
            if match.end() > len(typed) and is_name(match[0]) and (at == 0 or lexemes[at - 1][0] not in (".", "class"))
        ]
        with self.context.lock:
            return [name for name in map(self.context.names.import_for, dict.fromkeys(named)) if name]


def _share_ending(text: str, added: str, options: list[tuple[str, float]]) -> float:
    """Of the next tokens, the share that start with `added` and end a lexeme there."""
    if not (pending := split_line(text + added)[1]):
        return math.fsum(chance for other, chance in options if other.startswith(added)) if added else 0.0
    longer = (option for option in options if option[0].startswith(added) and option[0] != added)
    return math.fsum(chance for other, chance in longer if LEXEME.findall(pending + other[len(added) :])[0] == pending)
