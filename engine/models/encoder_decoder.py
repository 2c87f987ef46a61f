"""Recurrent encoder-decoders: the review network's baselines, and the parts that it shares with them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn

from limner.engine.comment.summary.lexicon import PAD
from limner.engine.models.attention import AdditiveAttention
from limner.engine.models.captioner import Captioner, CaptionerConfig
from limner.engine.models.precision import Lstm


@dataclass(frozen=True, kw_only=True)
class RecurrentConfig(CaptionerConfig):
    encoder: Literal["none", "forward", "bidirectional"] = "bidirectional"  # none: a language model
    attention: int = 64  # the size of the additive attention's hidden layer; 0: no attention


def lstm_update(gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """An LSTM unit's hidden and cell state, given the affine map of its inputs [batch, 4 hidden]."""
    opened, candidate = gates.float().split([3 * cell.shape[-1], cell.shape[-1]], -1)
    write, keep, show = opened.sigmoid().chunk(3, -1)
    cell = keep * cell + write * candidate.tanh()
    return show * cell.tanh(), cell


class Encoder(nn.Module):
    """One LSTM for each direction. Reversing the rows by hand skips padding and still uses the fused CPU kernel."""

    def __init__(self, config: RecurrentConfig) -> None:
        super().__init__()
        both = config.encoder == "bidirectional"
        size = config.hidden // 2 if both else config.hidden
        self.forwards = Lstm(config.embedding, size, batch_first=True)
        self.backwards = Lstm(config.embedding, size, batch_first=True) if both else None
        for name, parameter in self.named_parameters():
            if "bias_hh" in name:
                nn.init.constant_(parameter[size : 2 * size], 1.0)  # the forget gate starts open

    def forward(self, vectors: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The states H [batch, source, hidden] and the context vector c [batch, hidden]."""
        real = mask.long()
        last = real.sum(1, keepdim=True) - 1
        states = self.forwards(vectors)[0]
        context = _pick(states, last)[:, 0]
        if self.backwards is None:
            return states, context
        mirror = (last + 1 - real.cumsum(1)) * real
        reverse = _pick(self.backwards(_pick(vectors, mirror))[0], mirror)
        return torch.cat([states, reverse], -1), torch.cat([context, reverse[:, 0]], -1)


def _pick(vectors: Tensor, positions: Tensor) -> Tensor:
    return vectors.gather(1, positions[:, :, None].expand(-1, -1, vectors.shape[-1]))


class _LateGradient(torch.autograd.Function):
    """Passes `gates` on. Each step adds `input @ weight.T` to its rows of them, so their gradient gives the weight's.

    One product for all steps takes half the time of one for each step.
    """

    @staticmethod
    def forward(context: Any, gates: Tensor, weight: Tensor, inputs: list[Tensor]) -> Tensor:
        context.inputs = inputs
        return gates.view_as(gates)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        (gradient,) = gradients
        return gradient, gradient.T @ torch.cat(context.inputs).to(gradient.dtype), None


class Decoder(nn.Module):
    """`s_t = LSTM([att(memory, s_t-1); y_t-1], s_t-1)`. A state is hidden and cell, stacked: [batch, 2, hidden]."""

    def __init__(self, config: RecurrentConfig) -> None:
        super().__init__()
        hidden = config.hidden
        self.sizes = [hidden, config.attention]
        self.attention = AdditiveAttention(hidden, hidden, config.attention) if config.attention else None
        self.from_word = nn.Linear(config.embedding, 4 * hidden)
        self.from_state = nn.Linear(2 * hidden if config.attention else hidden, 4 * hidden, bias=False)
        nn.init.constant_(self.from_word.bias[hidden : 2 * hidden], 1.0)

    def prepare(self, vectors: Tensor) -> Tensor:
        """The memory: each vector with its attention key."""
        if self.attention is None:
            return vectors
        keys = self.attention.keys(vectors)
        return torch.cat([vectors.to(keys.dtype), keys], -1)

    def forward(self, words: Tensor, lengths: Tensor, memory: Tensor, mask: Tensor | None, state: Tensor) -> Tensor:
        """words [batch, steps, embedding] -> [batch, steps, hidden]. Rows leave the batch as they end."""
        packed = nn.utils.rnn.pack_padded_sequence(words, lengths.cpu(), batch_first=True, enforce_sorted=False)
        order = packed.sorted_indices
        hidden, cell = state[order].float().unbind(1)
        attended = self._unpack(memory[order], None if mask is None else mask[order])
        inputs: list[Tensor] = []
        outputs = []
        from_words = _LateGradient.apply(self.from_word(packed.data), self.from_state.weight, inputs)
        weight = self.from_state.weight.detach().to(from_words.dtype)
        for gates in from_words.split(packed.batch_sizes.tolist()):
            if (live := len(gates)) < len(hidden):
                hidden, cell, attended = hidden[:live], cell[:live], [part[:live] for part in attended]
            joined = self._with_attention(hidden, attended)
            hidden, cell = lstm_update(gates + nn.functional.linear(joined, weight), cell)
            inputs.append(joined.detach())
            outputs.append(hidden)
        packed = packed._replace(data=torch.cat(outputs))
        return nn.utils.rnn.pad_packed_sequence(packed, batch_first=True, total_length=words.shape[1])[0]

    def advance(self, word: Tensor, memory: Tensor, state: Tensor) -> Tensor:
        joined = self._with_attention(state[:, 0], self._unpack(memory, None))
        return torch.stack(lstm_update(self.from_word(word) + self.from_state(joined), state[:, 1]), 1)

    def _unpack(self, memory: Tensor, mask: Tensor | None) -> list[Tensor]:
        if self.attention is None:
            return []
        vectors, keys = (part.contiguous() for part in memory.split(self.sizes, -1))
        return [keys, vectors] if mask is None else [keys, vectors, mask]

    def _with_attention(self, hidden: Tensor, attended: list[Tensor]) -> Tensor:
        return hidden if self.attention is None else torch.cat([self.attention(hidden, *attended)[0], hidden], -1)


class EncoderDecoder(Captioner):
    """By its configuration a language model, or a plain, bidirectional or attentive (Bahdanau) encoder-decoder."""

    def __init__(self, config: RecurrentConfig) -> None:
        super().__init__(config, tied=config.copying)
        self.hidden = config.hidden
        self.encoder = None if config.encoder == "none" else Encoder(config)
        self.decoder = Decoder(config)

    def read(self, source: Tensor, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        if self.encoder is None:
            encoded = torch.zeros_like(source[:, :1, None], dtype=torch.float32).expand(-1, -1, self.hidden)
            context = encoded[:, 0]
        else:
            encoded, context = self.encoder(self.embeddings(source, features), source != PAD)
        vectors, first = self.hand_over(encoded, context, source != PAD)
        return encoded, self.decoder.prepare(vectors), torch.stack([first, first], 1)

    def hand_over(self, encoded: Tensor, context: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """What the decoder attends to, and the vector that it starts from."""
        return encoded, context

    def memory_mask(self, source: Tensor) -> Tensor | None:
        return source != PAD

    def decode(self, prefix: Tensor, source: Tensor, memory: Tensor, state: Tensor) -> Tensor:
        words = self.dropout(self.embeddings(prefix))
        return self.decoder(words, (prefix != PAD).sum(1), memory, self.memory_mask(source), state)

    def advance(self, prefix: Tensor, memory: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        state = self.decoder.advance(self.embeddings(prefix[:, -1]), memory, state)
        return state[:, :1], state
