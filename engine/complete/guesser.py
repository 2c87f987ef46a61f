"""The guesses for one line, from the workspace alone or together with the language model."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.complete.cursor import LineContext
from limner.engine.complete.mixer import Mixture
from limner.engine.complete.prompt import Prompt, Prompter, notes_on
from limner.engine.complete.ranker.predictor import Guess, Predictor, split_line
from limner.engine.complete.ranker.signals import Observer
from limner.engine.complete.ranker.weights import Scorer
from limner.engine.java.lexer import LEXEME, is_name
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.search import search

# From this probability the workspace answers alone: the model would seldom disagree, and takes far longer.
CERTAIN = 0.8
_BEAM = 3


class Parts(NamedTuple):
    """The parts of completion that are in use. Each can be left out, to measure what it adds."""

    workspace: bool = True
    types: bool = True
    outline: bool = True
    notes: bool = True
    speculation: bool = True


class LineGuesser:
    def __init__(self, context: LineContext, ranker: Scorer, parts: Parts) -> None:
        self.context, self._ranker, self._parts = context, ranker, parts
        self._prompter: Prompter | None = None

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(Observer(self.context, use_types=self._parts.types), self._ranker)

    def prompter(self, model: LanguageModel) -> Prompter:
        if self._prompter is None:
            self._prompter = Prompter.for_model(self.context, model, plain=not self._parts.outline)
        return self._prompter

    def prompt(self, model: LanguageModel, typed: str, invoked: bool) -> Prompt:
        """Notes change with every lexeme, and reading them anew is more than a keystroke can wait for."""
        notes = notes_on(self.predictor.observer, split_line(typed)[0]) if invoked and self._parts.notes else []
        return self.prompter(model).prompt(typed, notes)

    def without_model(self, typed: str, budget: Budget, invoked: bool) -> Guess | None:
        """The best guess if `invoked`, and otherwise only a confident one."""
        guesses = self.predictor.guesses(typed, budget, floor=0 if invoked else self._ranker.threshold)
        return next(guesses, None) if self._parts.workspace else None

    def with_model(
        self, model: LanguageModel, mixer: Scorer, typed: str, budget: Budget, invoked: bool
    ) -> Guess | None:
        prompt, parts = self.prompt(model, typed, invoked), self._parts
        drafts = parts.workspace and parts.speculation
        guide = Mixture(model.tokens, self.predictor, mixer if parts.workspace else None, typed, prompt.healed, drafts)
        floor = -math.inf if invoked else math.log(mixer.threshold)
        for found in search(model, prompt.tokens, guide, budget, _BEAM, floor):
            if "\ufffd" not in (text := guide.text(found.tokens)):
                return Guess(text, math.exp(found.log_probability))
        return None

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
