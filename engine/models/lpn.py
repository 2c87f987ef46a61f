"""The Latent Predictor Network (Ling et al., ACL 2016).

The decoder's state depends only on the symbols written so far, not on which predictor wrote them. So one pass of the
LSTM serves every segmentation, and attention and the predictors run over all positions at once.

Shapes: B outputs, T symbols in each, S input words, U distinct words in the batch, F fields, V symbols in all.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from limner.engine.decoding.lpn.compression import BYTES
from limner.engine.decoding.lpn.lattice import Lattice
from limner.engine.decoding.lpn.lexicon import LETTERS, MARKS, Target
from limner.engine.models.attention import MASKED, AdditiveAttention
from limner.engine.models.precision import Lstm, without_autocast

_POINTER_LIMIT = 15.0  # keeps exp() finite in the softmax that runs within each field


@dataclass(frozen=True)
class LpnConfig:
    fields: int
    words: int
    symbols: int
    size: int = 128  # of a word, a symbol and a place in the memory
    letter_size: int = 32
    attention_size: int = 32
    decoder_size: int = 256
    dropout: float = 0.0
    copies: bool = True  # without, this is the paper's attentive sequence baseline


class Batch(NamedTuple):
    letters: Tensor  # [U, 2, LETTERS]
    spelled: Tensor  # [B, S], into `letters`
    source: Tensor  # [B, S, 3]: word, field (0 pads), mark
    lattice: Lattice


def batch_of(letters: Sequence[np.ndarray], sources: Sequence[np.ndarray], targets: Sequence[Target]) -> Batch:
    """Sizes are rounded up, because the CPU's kernels are compiled anew for each shape."""
    lengths = np.array([len(source) for source in sources])
    real = np.arange(rounded(lengths.max())) < lengths[:, None]
    flat = np.concatenate(letters).reshape(-1, 2 * LETTERS)
    _, first, inverse = np.unique(flat.view(f"V{2 * LETTERS}").ravel(), return_index=True, return_inverse=True)
    spelled, source = np.zeros(real.shape, np.int64), np.zeros((*real.shape, 3), np.int64)
    spelled[real], source[real] = inverse, np.concatenate(sources)
    distinct = np.resize(flat[first], (rounded(len(first)), 2, LETTERS)).astype(np.int64)
    lattice = Lattice(targets, rounded(max(len(target.symbols) for target in targets)))
    return Batch(torch.from_numpy(distinct), torch.from_numpy(spelled), torch.from_numpy(source), lattice)


def rounded(size: int) -> int:
    """Up to one of four sizes between two powers of two."""
    step = 1 << max(2, int(size).bit_length() - 3)
    return int(-(-size // step) * step)


class CharactersToWord(nn.Module):
    """C2W: a word's vector from the last states of two LSTMs that read its letters in opposite directions."""

    def __init__(self, config: LpnConfig) -> None:
        super().__init__()
        self.letter = nn.Embedding(BYTES, config.letter_size // 2)
        self.forwards = Lstm(config.letter_size // 2, config.letter_size, batch_first=True)
        self.backwards = Lstm(config.letter_size // 2, config.letter_size, batch_first=True)
        self.combine = nn.Linear(2 * config.letter_size, config.size)

    def forward(self, letters: Tensor) -> Tensor:
        ends = self.forwards(self.letter(letters[:, 0]))[0][:, -1]
        starts = self.backwards(self.letter(letters[:, 1]))[0][:, -1]
        return self.combine(torch.cat([ends, starts], -1))  # [U, size]


class Encoder(nn.Module):
    """Every word of every field, projected to one size and range so that one attention can weigh them all."""

    def __init__(self, config: LpnConfig) -> None:
        super().__init__()
        size = config.size
        self.c2w = CharactersToWord(config)
        self.word = _embedding(config.words + 1, size, 0.3)
        self.field = _embedding(config.fields + 1, size, 0.3)
        self.mark = _embedding(MARKS, size, 0.3)
        self.forwards = Lstm(size, size // 2, batch_first=True)
        self.backwards = Lstm(size, size // 2, batch_first=True)
        self.project = nn.Linear(size, size)
        self.dropout = config.dropout

    def forward(self, letters: Tensor, spelled: Tensor, source: Tensor) -> Tensor:
        words, fields, marks = source[..., 0], source[..., 1], source[..., 2]
        if self.training and self.dropout:
            words = words * (torch.rand(words.shape, device=words.device) > self.dropout / 2)
        vectors = functional.embedding(spelled, self.c2w(letters)) + self.word(words)
        vectors = _drop(vectors + self.field(fields) + self.mark(marks), self.dropout, self.training)  # [B, S, size]
        # Packed sequences leave the fused LSTM kernel. Reversing each row by hand keeps the padding last instead.
        real = (fields > 0).long()
        places = torch.ones_like(real).cumsum(1) - 1
        mirror = torch.where(real > 0, real.sum(1, keepdim=True) - 1 - places, places)
        after = _reorder(self.backwards(_reorder(vectors, mirror))[0], mirror)
        return torch.tanh(self.project(torch.cat([self.forwards(vectors)[0], after], -1)) + vectors)


class LatentPredictorNetwork(nn.Module):
    def __init__(self, config: LpnConfig) -> None:
        super().__init__()
        size = config.size
        self.config = config
        self.encoder = Encoder(config)
        self.summary = nn.Linear(size, size)
        self.symbol = _embedding(config.symbols, size, size**-0.5)
        self.decoder = Lstm(size, config.decoder_size, batch_first=True)
        self.attention = AdditiveAttention(config.decoder_size, size, config.attention_size)
        self.mix = nn.Linear(config.decoder_size + size, size)
        self.symbol_bias = nn.Parameter(torch.zeros(config.symbols))
        if config.copies:
            self.echo = nn.Linear(size, size, bias=False)
            self.predictor = nn.Linear(size, 1 + config.fields)
            self.pointer = nn.Linear(size, size + 2)

    def encode(self, letters: Tensor, spelled: Tensor, source: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The memory [B, S, size], its attention keys, its summary [B, 1, size] and each word's field [B, S, F]."""
        memory = self.encoder(letters, spelled, source)
        fields = (source[..., 1:2] == torch.arange(1, self.config.fields + 1, device=source.device)).float()
        # A long field counts for no more than a singular one.
        shares = (fields / fields.sum(1, keepdim=True).clamp(min=1)).sum(-1) / self.config.fields
        return memory, self.attention.keys(memory), self.summary(shares[:, None] @ memory), fields

    def decode(
        self,
        encoded: Sequence[Tensor],
        previous: Tensor,
        echo: Tensor,
        written: Tensor,
        state: tuple[Tensor, Tensor] | None = None,
    ) -> tuple[Tensor, Tensor, tuple[Tensor, Tensor]]:
        """`log P(r | h) P(s | r, h)` for every symbol [B, T, V] and for every word [B, T, S], and the next state.

        `echo` [B, T, S] marks the words that the output ends with, and `written` those that it holds anywhere. Both
        follow from the symbols alone. `encoded` may have one row for the whole batch.
        """
        memory, keys, summary, fields = encoded
        dropout = self.config.dropout
        inputs = self.symbol(previous) * self.config.size**0.5 / 2 + summary
        if self.config.copies:
            inputs = inputs + self.echo(echo / echo.sum(-1, keepdim=True).clamp(min=1) @ memory)
        hidden, state = self.decoder(_drop(inputs, dropout, self.training), state)  # [B, T, decoder]

        real = fields.sum(-1, keepdim=True) > 0  # [B, S, 1]
        weights = self.attention.scores(hidden, keys[:, :, None], real).transpose(1, 2).softmax(-1)  # [B, T, S]
        mixed = self.mix(torch.cat([hidden, (weights @ memory).to(hidden.dtype)], -1))
        mixed = _drop(2 * torch.tanh(mixed), dropout, self.training)  # [B, T, size]
        symbols = functional.linear(mixed, self.symbol.weight, self.symbol_bias).float().log_softmax(-1)
        assert state is not None
        if not self.config.copies:
            return symbols, echo * 0 + MASKED, state
        generate, copy = self._predictors(mixed, memory, fields, echo, written)
        return symbols + generate, copy, state

    def _predictors(
        self, mixed: Tensor, memory: Tensor, fields: Tensor, echo: Tensor, written: Tensor
    ) -> tuple[Tensor, Tensor]:
        """One predictor generates symbols, and each field has one that points at a word of it.

        A singular field has one word, so its pointer is certain: it copies the field.
        """
        absent = functional.pad((fields.sum(1, keepdim=True) == 0).float(), (1, 0))
        choice = (self.predictor(mixed).float() + MASKED * absent).log_softmax(-1)  # [B, T, 1 + F]
        query = self.pointer(mixed)
        scores = (query[..., 2:] @ memory.transpose(1, 2)).float() * self.config.size**-0.5  # [B, T, S]
        follows = functional.pad(echo[..., :-1], (1, 0))
        scores = scores + query[..., :1] * follows + query[..., 1:2] * written
        with without_autocast():
            scores = _POINTER_LIMIT * torch.tanh(scores / _POINTER_LIMIT)
            totals = (scores.exp() @ fields + absent[..., 1:]).log()  # [B, T, F]
            return choice[..., :1], scores + (choice[..., 1:] - totals) @ fields.transpose(1, 2)

    def forward(self, batch: Batch) -> Tensor:
        """[B]: `log P(y | x)`, summed over every sequence of predictors and segments."""
        lattice, device = batch.lattice, self.symbol_bias.device
        encoded = self.encode(batch.letters.to(device), batch.spelled.to(device), batch.source.to(device))
        echo = torch.from_numpy(lattice.echo(batch.source.shape[1])).to(device)
        previous = torch.from_numpy(lattice.previous()).to(device)
        symbols, copies, _ = self.decode(encoded, previous, echo, echo.cumsum(1).clamp(max=1))
        generated = symbols.gather(2, torch.from_numpy(lattice.symbols).to(device)[..., None])[..., 0]
        return marginal(lattice, generated, copies[lattice.rows, lattice.starts, lattice.words])


def marginal(lattice: Lattice, generated: Tensor, copied: Tensor) -> Tensor:
    """Forward-backward runs outside autograd: the derivative by an edge's weight is the edge's posterior."""
    found = lattice.posteriors(generated.detach().cpu().numpy(), copied.detach().cpu().numpy())
    total, of_symbols, of_copies = (torch.from_numpy(array).to(generated) for array in found)
    rows = torch.from_numpy(lattice.rows).to(generated.device)
    slope = (of_symbols * (generated - generated.detach())).sum(1)
    return total + slope.index_add(0, rows, of_copies * (copied - copied.detach()))


class EncoderGraph(nn.Module):
    """The exported encoder, for one input."""

    def __init__(self, network: LatentPredictorNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, letters: Tensor, source: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        spelled = torch.ones_like(source[:, 0]).cumsum(0) - 1
        return self.network.encode(letters, spelled[None], source[None])


class StepGraph(nn.Module):
    """The exported decoder. Search gives it one symbol at a time, and scoring whole outputs."""

    def __init__(self, network: LatentPredictorNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        memory: Tensor,
        keys: Tensor,
        summary: Tensor,
        fields: Tensor,
        previous: Tensor,
        echo: Tensor,
        written: Tensor,
        hidden: Tensor,
        cell: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        encoded = (memory, keys, summary, fields)
        symbols, copies, state = self.network.decode(encoded, previous, echo, written, (hidden[None], cell[None]))
        return symbols, copies, state[0][0], state[1][0]


def _embedding(count: int, size: int, spread: float) -> nn.Embedding:
    embedding = nn.Embedding(count, size)
    nn.init.normal_(embedding.weight, std=spread)
    return embedding


def _reorder(vectors: Tensor, places: Tensor) -> Tensor:
    return vectors.gather(1, places[..., None].expand(-1, -1, vectors.shape[-1]))


def _drop(vectors: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout with one mask for a whole sequence. Drawing one for each position costs as much as a layer."""
    if not training or not rate:
        return vectors
    return vectors * functional.dropout(torch.ones_like(vectors[:, :1]), rate)
