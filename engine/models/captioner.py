"""What the code-to-comment models share: embeddings, the output layer with copying, and their interface.

One id space serves source and target. Ids below `written` can be generated, ids below `known` have an embedding, and
the rest name the unknown words of one example, which can only be copied.
"""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from limner.engine.comment.summary.lexicon import PAD, START, UNKNOWN
from limner.engine.models.attention import MASKED

SIGNALS = 5
UNMENTIONED, MENTIONED = 1, 2  # the labels of a source position at which a fact begins; any other has PAD


@dataclass(frozen=True, kw_only=True)
class CaptionerConfig:
    known: int
    written: int
    features: int = 0  # how many distinct values the source's feature ids take
    embedding: int = 50
    hidden: int = 256
    copying: bool = False
    dropout: float = 0.1
    label_smoothing: float = 0.0


class Embeddings(nn.Module):
    """Words, plus the sum of the features of each source word."""

    def __init__(self, config: CaptionerConfig) -> None:
        super().__init__()
        self.scale = config.embedding**0.5
        self.words = nn.Embedding(config.known, config.embedding)
        nn.init.normal_(self.words.weight, std=0.5 / self.scale)
        self.features = nn.Linear(config.features, config.embedding, bias=False) if config.features else None

    def forward(self, ids: Tensor, features: Tensor | None = None) -> Tensor:
        """ids [batch, length], features [batch, length, slots] -> [batch, length, embedding]"""
        vectors = self.words(torch.where(ids < self.words.num_embeddings, ids, UNKNOWN)) * self.scale
        if self.features is None or features is None:
            return vectors
        present = vectors.new_zeros(ids.shape[0], ids.shape[1], self.features.in_features).scatter(2, features, 1.0)
        return vectors + 4 * self.features(present)


def zipf(words: int) -> Tensor:
    """Scores to start from for a vocabulary in order of frequency, which a short run would take long to learn."""
    return -torch.arange(2.0, words + 2).log()


def copy_signals(prefix: Tensor, source: Tensor, steps: slice) -> Tensor:
    """How each source word stands to the words written so far: [batch, steps, source, SIGNALS].

    It is the last word; it follows the last one, two or three words; it has been written. With these a pointer copies
    a run of words, and avoids repeats, from the first minutes of training.
    """
    same = (prefix[:, :, None] == source[:, None, :]).float()
    one = nn.functional.pad(same, (1, 0))[:, :, :-1]
    two = one * nn.functional.pad(one, (1, 0, 1, 0))[:, :-1, :-1]
    three = one * nn.functional.pad(two, (1, 0, 1, 0))[:, :-1, :-1]
    used = same.cumsum(1).clamp(max=1)
    return torch.stack([signal[:, steps] for signal in (same, one, two, three, used)], -1)


class Pointer(nn.Module):
    """Scores each source position by a dot product and by its copy signals."""

    def __init__(self, hidden: int, size: int) -> None:
        super().__init__()
        self.size = size
        self.query = nn.Linear(hidden, size + SIGNALS)
        self.keys = nn.Linear(hidden, size + SIGNALS)

    def forward(self, states: Tensor, keys: Tensor, signals: Tensor, source: Tensor) -> Tensor:
        query, size = self.query(states), self.size
        scores = (query[..., :size] @ keys[..., :size].transpose(1, 2)).float() * size**-0.5
        weights = query[:, :, None, size:].float() + keys[:, None, :, size:].float()
        return (scores + 2 * (signals * weights).sum(-1)).masked_fill(source[:, None] == PAD, MASKED)


class Copier(nn.Module):
    """Reads the source once, then scores each position as the next word (Gu et al., 2016)."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.sizes = [hidden, hidden // 4 + SIGNALS, hidden // 4 + SIGNALS]
        self.reader = Pointer(hidden, hidden // 4)
        self.pointer = Pointer(hidden, hidden // 4)
        self.mix = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, hidden))
        self.norm = nn.LayerNorm(hidden)

    def prepare(self, encoded: Tensor) -> Tensor:
        return torch.cat([encoded, self.reader.keys(encoded), self.pointer.keys(encoded)], -1)

    def forward(self, states: Tensor, prepared: Tensor, signals: Tensor, source: Tensor) -> tuple[Tensor, Tensor]:
        encoded, reader_keys, pointer_keys = prepared.split(self.sizes, -1)
        read = self.reader(states, reader_keys, signals, source).softmax(-1) @ encoded
        states = self.norm(states + self.mix(torch.cat([states, read], -1)))
        return states, self.pointer(states, pointer_keys, signals, source)


class Captioner(nn.Module):
    """A model of P(comment | code). Subclasses give `read`, `decode` and `advance`.

    Each softmax is over the `written` words and then, with copying, over the source positions.
    """

    def __init__(self, config: CaptionerConfig, tied: bool) -> None:
        super().__init__()
        self.written = config.written
        self.label_smoothing = config.label_smoothing
        self.embeddings = Embeddings(config)
        self.dropout = nn.Dropout(config.dropout)
        self.copier = Copier(config.hidden) if config.copying else None
        self.tied = tied
        self.output: nn.Module = nn.Identity()
        if not tied or config.hidden != config.embedding:
            self.output = nn.Linear(config.hidden, config.embedding if tied else config.written, bias=False)
        self.output_bias = nn.Parameter(torch.zeros(config.written) if config.copying else zipf(config.written))

    def read(self, source: Tensor, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The encoder's states [batch, source, hidden], what the decoder attends to, and the decoder's first state."""
        raise NotImplementedError

    def decode(self, prefix: Tensor, source: Tensor, memory: Tensor, state: Tensor) -> Tensor:
        """The decoder's output after each word of `prefix`: [batch, steps, hidden]."""
        raise NotImplementedError

    def advance(self, prefix: Tensor, memory: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The decoder's output after the last word of `prefix` [beam, 1, hidden], and its next state."""
        raise NotImplementedError

    def extra_loss(self, encoded: Tensor, memory: Tensor, target: Tensor, mentions: Tensor | None) -> Tensor | float:
        return 0.0

    def extra_outputs(self, encoded: Tensor, memory: Tensor) -> list[Tensor]:
        return []

    def forward(
        self, source: Tensor, features: Tensor, target: Tensor, mentions: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The training loss, and the log-likelihood of each word of `target`, which ends in END and then padding."""
        encoded, memory, state = self.read(source, features)
        real = target != PAD
        prefix = nn.functional.pad(target[:, :-1], (1, 0), value=START) * real
        states, words = self.dropout(self.decode(prefix, source, memory, state)), target[real]
        if self.copier is None:
            scores = self._word_scores(states[real]).log_softmax(-1)
            likelihood = scores.gather(1, words[:, None])[:, 0]
        else:
            signals = copy_signals(prefix, source, slice(None))
            states, copies = self.copier(states, self.copier.prepare(encoded), signals, source)
            scores = torch.cat([self._word_scores(states[real]), copies[real]], -1).log_softmax(-1)
            likelihood = self._generated_or_copied(scores, words, (source[:, None] == target[:, :, None])[real])
        loss = -likelihood.mean()
        if self.label_smoothing:
            loss = torch.lerp(loss, -scores[:, : self.written].mean(), self.label_smoothing)
        return loss + self.extra_loss(encoded, memory, target, mentions), likelihood.detach()

    def encode(self, source: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        """For one source without padding: `encoded`, `memory` and `state`, as `step` takes them, then any others."""
        encoded, memory, state = self.read(source, features)
        prepared = encoded if self.copier is None else self.copier.prepare(encoded)
        return prepared, memory, state, *self.extra_outputs(encoded, memory)

    def step(
        self, prefix: Tensor, source: Tensor, encoded: Tensor, memory: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Probabilities of what follows each prefix [beam, written (+ source)], and the next state."""
        states, state = self.advance(prefix, memory.expand(prefix.shape[0], -1, -1), state)
        if self.copier is None:
            return self._word_scores(states[:, 0]).softmax(-1), state
        states, copies = self.copier(states, encoded, copy_signals(prefix, source, slice(-1, None)), source)
        return torch.cat([self._word_scores(states[:, 0]), copies[:, 0]], -1).softmax(-1), state

    def _word_scores(self, states: Tensor) -> Tensor:
        scores = self.output(states)
        if self.tied:
            scores = nn.functional.linear(scores, self.embeddings.words.weight[: self.written])
        return scores.float() + self.output_bias

    def _generated_or_copied(self, scores: Tensor, words: Tensor, matches: Tensor) -> Tensor:
        writable = words < self.written
        generated = scores.gather(1, torch.where(writable, words, UNKNOWN)[:, None])
        generated = generated.masked_fill((~writable & matches.any(-1))[:, None], MASKED)
        return torch.cat([generated, scores[:, self.written :].masked_fill(~matches, MASKED)], -1).logsumexp(-1)
