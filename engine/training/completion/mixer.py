"""Examples for the mixer: the model's view of each token of a line, recorded once, beside the workspace's."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from pathlib import Path

import numpy as np

from limner.engine.budget import Budget
from limner.engine.complete.guesser import LineGuesser, Parts
from limner.engine.complete.mixer import Mixture
from limner.engine.complete.prompt import Prompt
from limner.engine.complete.ranker.weights import Scorer
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.search import best_of
from limner.engine.storage import write_atomically
from limner.engine.training.completion.cases import Case, Project, line_case, sample_files, statement_case, statements
from limner.engine.training.completion.network import Choice

_KEPT = 160
_RUN = 6


class Way(Enum):
    """How a line comes to be completed."""

    KEYSTROKE = auto()
    REQUEST = auto()
    EMPTY_LINE = auto()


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


def neighbouring_cases(project: Project, files: int) -> Iterator[Case]:
    """Runs of statements, which share most of a prompt, and from every other file a line of any kind."""
    rng = random.Random(1)
    usable = ((file, found) for file in sample_files(project.workspace, rng) if (found := statements(file)))
    for number, (file, found) in enumerate(islice(usable, files)):
        first = rng.randrange(max(1, len(found) - _RUN // 2))
        run = [node for node in found[first : first + _RUN] if node.start_byte < found[first].start_byte + 900]
        yield from (statement_case(file, node, rng) for node in run)
        others = (line_case(file, rng) for _ in range(100 * (number % 2)))
        yield from islice((case for case in others if case and 0 < file.start(run[-1]) - len(case.before) < 300), 1)


def mixer_lines(
    project: Project, files: int, recorder: Recorder, ranker: Scorer, ways: list[Way]
) -> Iterator[list[Choice]]:
    """The decisions along each line, in each of the `ways`, which share the costly start of the prompt."""
    for case in neighbouring_cases(project, files):
        guesser = LineGuesser(project.context(case), ranker, Parts())
        for way in ways:
            variant = case._replace(cut=0) if way is Way.EMPTY_LINE else case
            prompt = guesser.prompt(recorder.model, variant.typed, invoked=way is Way.REQUEST)
            # Any scorer will do here: only the signals are wanted.
            mixture = Mixture(recorder.model.tokens, guesser.predictor, ranker, variant.typed, prompt.healed)
            yield list(_choices(mixture, recorder, prompt, variant.line[variant.cut :]))


def _choices(mixture: Mixture, recorder: Recorder, prompt: Prompt, rest: str) -> Iterator[Choice]:
    answer = recorder.model.tokens.encode(prompt.healed.decode(errors="ignore") + rest + "\n" * (rest[-1] not in ";{"))
    for at, logits in enumerate(recorder.logits(prompt, answer)):
        step = mixture.step(tuple(answer[:at]), logits)
        text = mixture.text(tuple(answer[: at + 1]))[len(mixture.text(tuple(answer[:at]))) :]
        right = (n for n, token in enumerate(step.tokens) if token == answer[at] or (text and step.texts[n] == text))
        yield Choice(*step[2:], next(right, len(step.tokens)))
