"""Mix the language model with the workspace, token by token, and let the types veto.

The workspace predicts lexemes and the model predicts tokens. They meet in the text: the workspace's probability of
a token is that of the line going on with the token's characters.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from limner.engine.complete.ranker.parallels import Line
from limner.engine.complete.ranker.predictor import LONGEST_SUGGESTION, Forecast, Predictor, split_line
from limner.engine.complete.ranker.weights import OTHER, Scorer
from limner.engine.java.lexer import NEWLINE, is_open, is_word
from limner.engine.lm.search import Path, best_of, log_softmax
from limner.engine.lm.tokens import Tokens

_FROM_MODEL, _FROM_WORKSPACE = 10, 4
_UNLIKELY = -9.0
_FLOOR = 1e-4
# One more token in a step costs about a fifth of a step, so a draft pays while it is at least that likely.
_WORTH_DRAFTING = 0.2
_LONGEST_DRAFT = 12
PER_TOKEN = 15


class Step(NamedTuple):
    """What the mixer scores. `texts` are what the `tokens` add; a last row stands for every other token."""

    tokens: list[int]
    texts: list[str]
    lexemes: list[str]
    rows: np.ndarray
    overall: np.ndarray
    recent: tuple[str, ...]


class _Option(NamedTuple):
    token: int
    text: str
    model: float
    workspace: float
    is_novel: bool
    lexeme: str
    is_pending: bool


class Mixture:
    """A `Guide` to the rest of one line. Without a `mixer` the model's own probabilities count."""

    def __init__(
        self, tokens: Tokens, predictor: Predictor, mixer: Scorer | None, typed: str, healed: bytes, drafts: bool = True
    ) -> None:
        self._tokens, self._predictor, self._mixer, self._drafts = tokens, predictor, mixer, drafts
        self._typed, self._healed = typed, healed
        self._start, self._prefix = split_line(typed)
        #: After each run of tokens that the search has asked about: what could be added, and how likely each is.
        self.weighed: dict[Path, list[tuple[str, float]]] = {}

    def text(self, written: Path) -> str:
        """What the tokens add after the cursor, up to the first line end. A marker is a line end."""
        data = b"".join(self._tokens.pieces[token] or b"\n" for token in written)[len(self._healed) :]
        text, end, _ = data.decode(errors="replace").replace("\r", NEWLINE).partition(NEWLINE)
        return text + end

    def finished(self, written: Path) -> bool:
        text = self.text(written)
        line, pending = split_line(self._typed + text)
        return bool(text) and not pending and self._predictor.is_finished(line)

    def choices(self, written: Path, logits: np.ndarray) -> list[tuple[int, float]]:
        if len(written) > 2 * LONGEST_SUGGESTION:
            return []
        step = self.step(written, logits)
        scores = self._mixer(*step[2:]) if self._mixer else step.rows[:, 0] * -_UNLIKELY
        self.weighed[written] = list(zip(step.texts, np.exp(scores).tolist()))
        return list(zip(step.tokens, scores.tolist()))

    def draft(self, written: Path) -> list[int]:
        if not self._drafts:
            return []
        text = self._typed + self.text(written)
        following = tuple(self._likeliest(*split_line(text), _WORTH_DRAFTING))
        ahead = self._predictor.spell(text, following) if following else ""
        # The last token needs no logits, unless the line goes on after it.
        tokens = self._tokens.encode(self._owed(written).decode(errors="ignore") + ahead)
        return (tokens[:-1] if ahead.endswith((";", "{", NEWLINE)) else tokens)[:_LONGEST_DRAFT]

    def step(self, written: Path, logits: np.ndarray) -> Step:
        so_far, owed = self.text(written), self._owed(written)
        line, pending = split_line(self._typed + so_far)
        allowed = self._tokens.agreeing_with(owed) if owed else None
        scores = log_softmax(logits if allowed is None else logits[allowed])
        best = best_of(scores, _FROM_MODEL)
        best = best[scores[best] > _UNLIKELY]
        model = dict(zip((best if allowed is None else allowed[best]).tolist(), np.exp(scores[best]).tolist()))
        shift = float(logits[next(iter(model))] - scores[best[0]]) if model else float(logits.max() - scores.max())
        proposed = self._proposals(so_far, owed) if self._mixer else []
        model |= {token: math.exp(min(0.0, logits[token] - shift)) for token in proposed if token not in model}

        before, was_novel = self._mass(line, pending, len(line), so_far)
        options: dict[str, _Option] = {}
        for token, probability in model.items():
            text = self.text((*written, token))[len(so_far) :]
            key = text or f"\0{token}"
            if key in options:
                options[key] = options[key]._replace(model=options[key].model + probability)
            elif option := self._option(token, so_far, text, probability, len(line), before):
                options[key] = option
        kept = list(options.values())
        vetoed = sum(model.values()) - sum(option.model for option in kept)
        rows = [_row(option, kept, pending, option.token in proposed[:1]) for option in kept]
        rest = max(1 - sum(model.values()), 1e-6)
        unclaimed = max(1 - sum(row[5] for row in rows), 0)
        rows.append([*_both(rest), *_both(unclaimed), *_both(unclaimed), *[0] * (PER_TOKEN - 7), 1])
        top = np.max(rows, 0)
        overall = [top[1], top[5], rest, unclaimed, vetoed, was_novel, is_open(pending), bool(owed), not written]
        recent = ("", "", *line, *filter(None, [pending]))[-2:]
        described = [option.lexeme for option in kept] + [OTHER]
        tokens, texts = [option.token for option in kept], [option.text for option in kept]
        return Step(tokens, texts, described, np.array(rows, np.float32), np.array(overall, np.float32), recent)

    def _owed(self, written: Path) -> bytes:
        """The part of the healed text that is still to be written again."""
        return self._healed[sum(len(self._tokens.pieces[token]) for token in written) :]

    def _option(self, token: int, so_far: str, text: str, model: float, known: int, before: float) -> _Option | None:
        line, pending = split_line(self._typed + so_far + text)
        vetoes = self._predictor.observer.vetoes
        for at in range(known, len(line)):
            is_broken = line[at][:2] == "//" or is_open(line[at])
            if is_broken or vetoes(line[:at], line[at]) or (at > known and self._ends(line[:at], line[at])):
                return None
        if "/*" in text or (pending and vetoes(line, pending, is_partial=True)):
            return None
        mass, is_novel = self._mass(line, pending, known, so_far + text) if self._mixer else (1.0, False)
        last = pending or (line[-1] if line else "")
        return _Option(token, text, model, min(1.0, mass / before), is_novel, last, bool(pending))

    def _ends(self, line: Line, following: str) -> bool:
        return following != NEWLINE and self._predictor.is_finished(line)

    def _mass(self, line: Line, pending: str, known: int, added: str) -> tuple[float, bool]:
        """The workspace's probability of the line past its first `known` lexemes, and whether it left the list."""
        if not self._mixer:
            return 1.0, False
        mass, is_novel = 1.0, False
        for at in range(known, len(line)):
            if mass < _FLOOR and at > known + 1:
                return mass, is_novel
            if line[at] == NEWLINE and self._predictor.is_finished(line[:at]):
                return mass, is_novel
            forecast = self._forecast(line[:at])
            is_novel = line[at] not in forecast.listed
            mass *= forecast.by_chance(line[at]) if is_novel else forecast.listed[line[at]]
        if pending:
            forecast = self._forecast(line)
            listed = forecast.starting(pending)
            return mass * (listed + forecast.by_chance(pending)), not listed
        if added.endswith(" "):
            # Tokenizers join a space to whatever follows it, except a digit.
            forecast = self._forecast(line)
            mass *= sum(p for x, p in forecast.listed.items() if x[0].isdigit()) + forecast.by_chance("2")
        return mass, is_novel

    def _forecast(self, line: Line) -> Forecast:
        return self._predictor.forecast(line, self._prefix if line == self._start else "")

    def _likeliest(self, line: Line, pending: str, least: float) -> Iterator[str]:
        """The workspace's greedy continuation while it stays that likely, from the lexeme that `pending` starts."""
        probability = 1.0
        for _ in range(_LONGEST_DRAFT):
            forecast = self._forecast(line)
            lexeme = next((lexeme for lexeme in forecast.listed if lexeme.startswith(pending)), None)
            if lexeme is None and pending:
                lexeme = pending
            elif lexeme is None or (probability := probability * forecast.share(lexeme, pending)) < least:
                return
            yield lexeme
            line, pending = (*line, lexeme), ""
            if self._predictor.is_finished(line):
                return

    def _proposals(self, so_far: str, owed: bytes) -> list[int]:
        """The first tokens of the workspace's likeliest continuations."""
        text = self._typed + so_far
        line, pending = split_line(text)
        forecast = self._forecast(line)
        heads: dict[Line, float] = {
            (lexeme,): forecast.share(lexeme, pending) for lexeme in forecast.listed if lexeme.startswith(pending)
        }
        if pending and not is_open(pending) and (ends := heads.pop((pending,), float(not heads))) > 0.01:
            heads |= {(pending, x): ends * p for x, p in self._forecast((*line, pending)).listed.items()}
        proposals = []
        for head in sorted(heads, key=lambda head: -heads[head])[:_FROM_WORKSPACE]:
            if heads[head] < 0.02:
                break
            # One token may cover a run of punctuation.
            if not is_word(head[-1]) and heads[head] > 0.2 and not self._predictor.is_finished((*line, *head)):
                for lexeme in self._likeliest((*line, *head), "", 0.4):
                    if is_word(lexeme) or len(head) > 4:
                        break
                    head += (lexeme,)
            ahead = owed.decode(errors="ignore") + self._predictor.spell(text, head)
            proposals += self._tokens.encode(ahead)[:1]
        pieces = self._tokens.pieces
        return [t for t in dict.fromkeys(proposals) if pieces[t].startswith(owed) or owed.startswith(pieces[t])]


def _row(option: _Option, options: list[_Option], pending: str, is_proposed: bool) -> list[float]:
    # A tokenizer takes the longest token that fits, so `(` does not get the probability of `()`.
    longer = [other for other in options if other.text != option.text and other.text.startswith(option.text)]
    nearest = [x for x in longer if not any(x is not y and x.text.startswith(y.text) for y in longer)]
    own = max(option.workspace - sum(other.workspace for other in nearest if not other.is_novel), 0)
    return [
        *_both(option.model),
        *_both(option.workspace),
        *_both(own),
        option.is_novel,
        option.is_pending,
        not option.text,
        bool(pending) and option.is_pending and option.lexeme == pending + option.text,
        option.text.startswith(" "),
        is_proposed,
        option is options[0],
        min(len(option.text), 10) / 5,
        0,
    ]


def _both(probability: float) -> tuple[float, float]:
    """Scaled logarithm and plain value: one resolves the small probabilities, the other the large."""
    return math.log(probability + 1e-6) / -_UNLIKELY, probability
