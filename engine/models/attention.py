"""Additive attention (Bahdanau, Cho and Bengio, 2015) and multi-head attention (Vaswani et al., 2017)."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

# Finite, so that a row with nothing to attend to gives no NaN.
MASKED = -1e9


class AdditiveAttention(nn.Module):
    """`score(query, memory_i) = v . tanh(W query + U memory_i)`. `keys` is `U memory`, computed once for all steps."""

    def __init__(self, query_size: int, memory_size: int, hidden_size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, hidden_size, bias=False)
        self.keys = nn.Linear(memory_size, hidden_size)
        self.score = nn.Parameter(torch.randn(hidden_size) * hidden_size**-0.5)

    def scores(self, query: Tensor, keys: Tensor, mask: Tensor | None = None) -> Tensor:
        """query [batch, query], keys [batch, length, hidden], mask [batch, length] (true: real) -> [batch, length]"""
        scores = (torch.tanh(keys + self.query(query)[:, None]) @ self.score[:, None])[..., 0].float()
        return scores if mask is None else scores.masked_fill(~mask, MASKED)

    def forward(self, query: Tensor, keys: Tensor, memory: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The weighted sum of `memory` [batch, memory] and the weights [batch, length]."""
        weights = self.scores(query, keys, mask).softmax(-1)
        return (weights[:, None] @ memory)[:, 0], weights


class MultiHeadAttention(nn.Module):
    """Scaled dot-product attention. `keys_values` is apart from `forward` so that a decoder can cache its result."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.head_size = size // heads
        self.query = nn.Linear(size, size)
        self.keys_values = nn.Linear(size, 2 * size)
        self.output = nn.Linear(size, size)

    def forward(self, query: Tensor, keys_values: Tensor, mask: Tensor | None = None) -> Tensor:
        """query [batch, steps, size], keys_values [batch, length, 2 size], mask [batch, steps, length] or broadcast"""
        keys, values = keys_values.chunk(2, -1)
        mixed = functional.scaled_dot_product_attention(
            self._by_head(self.query(query)),
            self._by_head(keys),
            self._by_head(values),
            attn_mask=None if mask is None else mask[:, None],
        )
        return self.output(mixed.transpose(1, 2).flatten(2))

    def _by_head(self, vectors: Tensor) -> Tensor:
        return vectors.reshape(vectors.shape[0], -1, self.heads, self.head_size).transpose(1, 2)
