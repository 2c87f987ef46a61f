"""Examples for the mixer: the model's view of each token of a line, recorded once, beside the workspace's."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from limner.engine.budget import Budget
from limner.engine.complete.guesser import LineGuesser, Parts
from limner.engine.complete.mixer import Mixture
from limner.engine.complete.prompt import Prompt
from limner.engine.complete.ranker.weights import Scorer
from limner.engine.java.lexer import LEXEME, is_word
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.search import best_of
from limner.engine.storage import write_atomically
from limner.engine.training.completion.cases import Project
from limner.engine.training.completion.network import Choice
from limner.engine.training.completion.typist import bodies

_KEPT = 160


class Recorder:
    """Keeps the top of each teacher-forced distribution on disk, so that a new fit needs no model time."""

    def __init__(self, model: LanguageModel, folder: Path) -> None:
        self.model, self._folder = model, folder

    def logits(self, prompt: Prompt, answer: list[int]) -> np.ndarray:
        """[answer, vocabulary]; a token that was not kept gets a score below all that were."""
        path = self._folder / hashlib.sha256(repr((prompt, answer)).encode()).hexdigest()[:24]
        if not path.exists():
            write_atomically(path, self._record(prompt, answer).tobytes())
        tokens, scores = np.fromfile(path, np.float32).reshape(2, len(answer), _KEPT)
        logits = np.repeat(scores[:, -1:] - 4, len(self.model.tokens.pieces), 1)
        np.put_along_axis(logits, tokens.astype(int), scores, 1)
        return logits

    def _record(self, prompt: Prompt, answer: list[int]) -> np.ndarray:
        logits = self.model.logits(prompt.tokens + answer[:-1], len(answer), Budget())
        assert logits is not None
        owed = prompt.healed
        for row, token in zip(logits, answer):
            if owed:
                row[self.model.tokens.agreeing_with(owed)] += 100
            owed = owed[len(self.model.tokens.pieces[token]) :]
        tokens = np.stack([best_of(row, _KEPT) for row in logits])
        return np.stack([tokens, np.take_along_axis(logits, tokens, 1)]).astype(np.float32)


def mixer_lines(project: Project, count: int, recorder: Recorder, ranker: Scorer) -> Iterator[list[Choice]]:
    """The decisions along each line of `count` bodies, from its start or from a place in it."""
    rng = random.Random(1)
    for body in islice(bodies(project.workspace, 3), count):
        for case in (case for case in body.lines() if case.line != "}"):
            starts = [
                (m.start(), m.start() + 2 * (len(m[0]) > 4 and is_word(m[0]))) for m in LEXEME.finditer(case.line)
            ]
            typed = case.line[: rng.choice(rng.choice(starts[: 1 + len(starts) // 3]))]
            guesser = LineGuesser(project.context(case), ranker, Parts())
            prompt = guesser.prompter(recorder.model).prompt(typed)
            # Any scorer will do here: only the signals are wanted.
            mixture = Mixture(recorder.model.tokens, guesser.predictor, ranker, typed, prompt.healed)
            yield list(_choices(mixture, recorder, prompt, case.line[len(typed) :]))


def _choices(mixture: Mixture, recorder: Recorder, prompt: Prompt, rest: str) -> Iterator[Choice]:
    answer = recorder.model.tokens.encode(prompt.healed.decode(errors="ignore") + rest + "\n" * (rest[-1] not in ";{"))
    for at, logits in enumerate(recorder.logits(prompt, answer)):
        step = mixture.step(tuple(answer[:at]), logits)
        text = mixture.text(tuple(answer[: at + 1]))[len(mixture.text(tuple(answer[:at]))) :]
        right = (n for n, token in enumerate(step.tokens) if token == answer[at] or (text and step.texts[n] == text))
        yield Choice(*step[2:], next(right, len(step.tokens)))
