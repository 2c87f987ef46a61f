"""The review network (Yang, Yuan, Wu, Salakhutdinov and Cohen, 2016).

A reviewer attends to the encoder's states for a fixed number of steps. Each step gives a thought vector, and the
decoder attends to those. The discriminative head predicts from them the comment's words, as in the paper, and which of
the source's facts it mentions.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

from limner.engine.comment.summary.lexicon import PAD, RESERVED
from limner.engine.models.attention import AdditiveAttention
from limner.engine.models.captioner import MENTIONED, zipf
from limner.engine.models.encoder_decoder import EncoderDecoder, RecurrentConfig, lstm_update

_MENTION_WEIGHT = 0.5


@dataclass(frozen=True, kw_only=True)
class ReviewConfig(RecurrentConfig):
    review_steps: int = 8
    reviewer: Literal["input", "output"] = "output"
    tied_reviewers: bool = True
    discriminative_weight: float = 10.0  # lambda
    facts: bool = False  # whether the source has facts, for the head to score

    def __post_init__(self) -> None:
        if self.review_steps < 1 or self.attention < 1 or self.encoder == "none":
            raise ValueError("a review network needs an encoder, attention and at least one review step")


class AttentiveInputUnit(nn.Module):
    """`f_t = LSTM(att(H, f_t-1), f_t-1)`"""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.gates = nn.Linear(2 * hidden, 4 * hidden)

    def forward(self, attended: Tensor, thought: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        return lstm_update(self.gates(torch.cat([attended, thought], -1)), cell)


class AttentiveOutputUnit(nn.Module):
    """`f_t = LSTM(0, f_t-1) + W att(H, f_t-1)`"""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.gates = nn.Linear(hidden, 4 * hidden)
        self.attended = nn.Linear(hidden, hidden, bias=False)
        nn.init.eye_(self.attended.weight)

    def forward(self, attended: Tensor, thought: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        hidden, cell = lstm_update(self.gates(thought), cell)
        return hidden + self.attended(attended), cell


class Reviewer(nn.Module):
    def __init__(self, config: ReviewConfig) -> None:
        super().__init__()
        unit = AttentiveInputUnit if config.reviewer == "input" else AttentiveOutputUnit
        self.steps = config.review_steps
        self.attention = AdditiveAttention(config.hidden, config.hidden, config.attention)
        self.units = nn.ModuleList(unit(config.hidden) for _ in range(1 if config.tied_reviewers else self.steps))

    def forward(self, encoded: Tensor, context: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The thought vectors F [batch, review steps, hidden] and their attention [batch, review steps, source]."""
        keys = self.attention.keys(encoded)
        thought = cell = context.float()
        thoughts, weights = [], []
        for step in range(self.steps):
            attended, attention = self.attention(thought, keys, encoded, mask)
            thought, cell = self.units[step % len(self.units)](attended, thought, cell)
            thoughts.append(thought)
            weights.append(attention)
        return torch.stack(thoughts, 1), torch.stack(weights, 1)


class FactScorer(nn.Module):
    """Each review step scores each source position, and the highest score counts, as it does for a word."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.size = hidden // 4
        self.thoughts = nn.Linear(hidden, self.size)
        self.facts = nn.Linear(hidden, self.size + 1)

    def forward(self, encoded: Tensor, thoughts: Tensor) -> Tensor:
        """The log-odds that the comment mentions the fact that begins at each position: [batch, source]."""
        keys = self.facts(encoded)
        scores = (self.thoughts(thoughts) @ keys[..., 1:].transpose(1, 2)).float() * self.size**-0.5
        return scores.amax(1) + keys[..., 0].float()


def margin_loss(scores: Tensor, target: Tensor) -> Tensor:
    """The mean of `max(0, 1 - (s_j - s_i))` over the words j that occur in the target and the words i that do not."""
    counted = (target >= len(RESERVED)) & (target < scores.shape[1])
    occurs = torch.zeros_like(scores, dtype=torch.bool).scatter(1, target * counted, counted)
    rows, words = occurs.nonzero(as_tuple=True)
    absent = (1 + scores).masked_fill(occurs, -torch.inf)
    margins = (absent.index_select(0, rows) - scores[rows, words][:, None]).relu().sum(1)
    present = occurs.sum(1)
    return (margins / (present * (scores.shape[1] - present))[rows]).sum() / len(scores)


class ReviewNetwork(EncoderDecoder):
    def __init__(self, config: ReviewConfig) -> None:
        super().__init__(config)
        self.discriminative_weight = config.discriminative_weight
        self.reviewer = Reviewer(config)
        self.review_vector = nn.Linear(2 * config.hidden, config.hidden, bias=False)
        # Word scores go through a layer of the embeddings' size, which is far cheaper than a second full output layer.
        self.to_embedding = nn.Linear(config.hidden, config.embedding)
        self.to_words = None if self.tied else nn.Linear(config.embedding, config.written)
        self.fact_scorer = FactScorer(config.hidden) if config.facts else None
        if self.to_words is not None:
            self.to_words.bias.data = zipf(self.written)
        # At first the decoder starts from the context vector alone, as it does without a reviewer.
        self.review_vector.weight.data = nn.functional.pad(torch.eye(config.hidden), (config.hidden, 0))

    def hand_over(self, encoded: Tensor, context: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        thoughts, _ = self.reviewer(encoded, context, mask)
        return thoughts, self.review_vector(torch.cat([thoughts[:, -1], context], -1))

    def memory_mask(self, source: Tensor) -> Tensor | None:
        return None

    def word_scores(self, thoughts: Tensor) -> Tensor:
        """How much each review step expects each word in the comment: [batch, review steps, written]."""
        if self.to_words is None:
            return nn.functional.linear(self.to_embedding(thoughts), self.embeddings.words.weight[: self.written])
        return self.to_words(self.to_embedding(thoughts))

    def extra_loss(self, encoded: Tensor, memory: Tensor, target: Tensor, mentions: Tensor | None) -> Tensor | float:
        thoughts = memory[..., : self.hidden]
        loss: Tensor | float = 0.0
        if self.discriminative_weight:
            loss = self.discriminative_weight * margin_loss(self.word_scores(thoughts).amax(1).float(), target)
        if self.fact_scorer is not None and mentions is not None:
            scores, is_fact = self.fact_scorer(encoded, thoughts), mentions != PAD
            surprises = nn.functional.softplus(torch.where(mentions == MENTIONED, -scores, scores))
            loss = loss + _MENTION_WEIGHT * (surprises * is_fact).sum() / is_fact.sum().clamp(min=1)
        return loss

    def extra_outputs(self, encoded: Tensor, memory: Tensor) -> list[Tensor]:
        return [] if self.fact_scorer is None else [self.fact_scorer(encoded, memory[..., : self.hidden]).sigmoid()]

    def explain(self, source: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Each review step's attention over the source, and its word scores."""
        assert self.encoder is not None
        mask = torch.ones_like(source, dtype=torch.bool)
        thoughts, attention = self.reviewer(*self.encoder(self.embeddings(source, features), mask), mask)
        return attention, self.word_scores(thoughts)
