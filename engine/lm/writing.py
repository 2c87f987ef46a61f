"""Whole answers from a model in this process: token by token, with drafts, and around the names that are ruled out."""

from __future__ import annotations

import math
import pathlib
import re
from contextlib import suppress
from itertools import islice

import numpy as np

from limner.engine.budget import Budget
from limner.engine.decoding.hub import Progress
from limner.engine.errors import LimnerError
from limner.engine.lm.chat import Framing
from limner.engine.lm.download import (
    WRITER,
    Edition,
    built_folder,
    check_hub_name,
    install_model,
    is_installed,
    local_folder,
)
from limner.engine.lm.drafts import Drafter, Steps, asking, copying
from limner.engine.lm.errors import DamagedError
from limner.engine.lm.onnx.model import LONGEST_CONTEXT, OnnxModel
from limner.engine.lm.protocol import Brief, LanguageModel, Steering, Written
from limner.engine.lm.search import Path, best_of, log_softmax, search
from limner.engine.lm.tokens import Tokens

_SPARE_TOKENS = 64
_SAMPLED_FROM = 8
_MOST_DETOURS = 2
# A model drafts for one that is at least this many times its size. Else its steps cost what they save.
_SIZE_RATIO = 4
# The search for another name: its width, the tokens that it looks at in a step, and its length.
_WIDTH, _LOOKED_AT, _LONGEST_NAME = 3, 64, 8
# A name that the model finds less likely than this would compile and be wrong. javac's error is of more use.
_FLOOR = -9.0
_NAME_AND_MORE = re.compile(r"\w*(?:\s*[^\w\s]|\s+\w)")


class LocalModel:
    """A `TextModel`. A `small` model drafts for it."""

    def __init__(self, model: LanguageModel, framing: Framing, small: LanguageModel | None = None) -> None:
        self.model, self._framing, self.small = model, framing, small
        self.drafts = True

    @classmethod
    def open(
        cls, name: str, threads: int, progress: Progress, edition: Edition = WRITER, small: str = ""
    ) -> LocalModel:
        """Never downloads. A model in a local folder is built on first use. `small` is completion's model."""
        if local_folder(name):
            install_model(name, progress, edition)
        elif not is_installed(name, edition):
            check_hub_name(name)
            raise LimnerError(f"The writer {name} is not downloaded: run `limner setup --writer {name}`.")
        progress("Loading", None)
        try:
            model = OnnxModel(folder := built_folder(name, edition), threads, LONGEST_CONTEXT, _SPARE_TOKENS)
        except DamagedError as error:
            raise LimnerError(f"{error} Run `limner setup --writer {name}` to mend it.") from error
        return cls(model, Framing(folder, model.tokens), _fit_to_draft(small, folder, model.tokens, threads))

    def read(self, brief: Brief, budget: Budget) -> None:
        prompt = self._prompt(brief)
        if self.model.prefill(prompt, budget) and self.small:
            self.small.prefill(prompt[: self.small.capacity], budget)

    def write(self, brief: Brief, steering: Steering, budget: Budget) -> Written:
        tokens, prompt = self.model.tokens, self._prompt(brief)
        steps = Steps(self.model, prompt, self._drafter(prompt, steering, budget), budget)
        written: list[int] = []
        forks: dict[Path, float] = {}  # Other ways that the answer could have gone, with what each would lose.
        settled = detours = 0  # The first `settled` tokens are not taken back for a name.
        while len(written) < min(brief.most_tokens, self.model.capacity - len(prompt)):
            logits = steps.logits_after(written)
            if not tokens.decode(written).strip():
                logits = self._without_haste(logits, written, steering)
            token = _chosen(logits, brief, len(written))
            other_token = next(it for it in best_of(logits, 2).tolist() if it != token)
            if tokens.pieces[other_token].strip():
                forks.setdefault((*written, other_token), logits[token] - logits[other_token])
            written.append(token)
            text = tokens.decode(written)
            if not tokens.pieces[token] or steering.is_finished(text):
                if detours == _MOST_DETOURS or not forks or not steering.has_failed(text):
                    return Written(text, True)
                # A small model copies the code that it is asked to mend. It goes back to where it was least sure.
                forks[fork := min(forks, key=forks.__getitem__)] = math.inf
                written, settled, detours = list(fork), len(fork) - 1, detours + 1
                text = tokens.decode(written)
            if (start := steering.ruled_out(text)) is not None and start >= len(tokens.decode(written[:settled])):
                kept = next(size for size in range(len(written))[::-1] if len(tokens.decode(written[:size])) <= start)
                guide = _OtherName(self.model, written[:kept], start, steering)
                found = search(self.model, prompt + written[:kept], guide, budget, _WIDTH, _FLOOR)
                if other := next(found, None):
                    written[kept:] = other.tokens
                settled = kept + 1 if other else len(written)
        return Written(tokens.decode(written), False)

    def close(self) -> None:
        """Its memory goes with the last reference."""

    def _drafter(self, prompt: list[int], steering: Steering, budget: Budget) -> Drafter:
        if not self.drafts:
            return lambda written: []
        if self.small:  # The guesses would take longer to make than they could save this one.
            return asking(self.small, prompt, budget)
        return copying(prompt, [self.model.tokens.encode(f" {guess}") for guess in steering.guesses()])

    def _without_haste(self, logits: np.ndarray, written: list[int], steering: Steering) -> np.ndarray:
        decode, kept = self.model.tokens.decode, logits.copy()
        kept[[it for it in best_of(logits, _LOOKED_AT).tolist() if steering.is_hasty(decode([*written, it]))]] = -np.inf
        return kept

    def _prompt(self, brief: Brief) -> list[int]:
        return self._framing.encode(brief, self.model.capacity - min(brief.most_tokens, self.model.capacity // 2))


def _fit_to_draft(name: str, large: pathlib.Path, tokens: Tokens, threads: int) -> LanguageModel | None:
    """Its own copy of a model that is installed, far smaller, and has the same tokens, so ghost text never waits."""
    if not name or not is_installed(name):
        return None
    folder = built_folder(name)
    with suppress(DamagedError, OSError):  # Completion reports that.
        size, large_size = ((it / "weights.bin").stat().st_size for it in (folder, large))
        if size * _SIZE_RATIO <= large_size and Tokens(folder / "tokenizer.json").pieces == tokens.pieces:
            return OnnxModel(folder, threads, LONGEST_CONTEXT, _SPARE_TOKENS)
    return None


def _chosen(logits: np.ndarray, brief: Brief, position: int) -> int:
    """A sample depends on its seed and its position alone, so neither drafts nor a step back change it."""
    if not brief.temperature:
        return int(logits.argmax())
    best = best_of(logits, _SAMPLED_FROM)
    noise = np.random.default_rng((brief.seed, position)).gumbel(size=len(best))
    return int(best[np.argmax(logits[best] / brief.temperature + noise)])


class _OtherName:
    """A `Guide` to the likeliest name that can stand at `start`, with the character that ends it."""

    def __init__(self, model: LanguageModel, kept: list[int], start: int, steering: Steering) -> None:
        self._tokens, self._kept, self._start, self._steering = model.tokens, kept, start, steering

    def choices(self, written: Path, logits: np.ndarray) -> list[tuple[int, float]]:
        scores = log_softmax(logits)
        likely = (token for token in best_of(scores, _LOOKED_AT).tolist() if scores[token] > _FLOOR)
        allowed = (token for token in likely if self._tokens.pieces[token] and self._is_allowed((*written, token)))
        return [(token, float(scores[token])) for token in islice(allowed, _WIDTH * (len(written) < _LONGEST_NAME))]

    def finished(self, written: Path) -> bool:
        return bool(_NAME_AND_MORE.match(self._text(written), self._start))

    def draft(self, written: Path) -> list[int]:
        return []

    def _is_allowed(self, written: Path) -> bool:
        fault = self._steering.ruled_out(self._text(written))
        return fault is None or fault < len(self._text(()))

    def _text(self, written: Path) -> str:
        return self._tokens.decode([*self._kept, *written])
