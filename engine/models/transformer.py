"""The encoder-decoder Transformer (Vaswani et al., 2017), with layer normalisation after each residual sum."""

from __future__ import annotations

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from limner.engine.comment.summary.lexicon import PAD
from limner.engine.models.attention import MultiHeadAttention
from limner.engine.models.captioner import Captioner, CaptionerConfig


@dataclass(frozen=True, kw_only=True)
class TransformerConfig(CaptionerConfig):
    """`embedding` and `hidden` are both the paper's d_model."""

    embedding: int = 128
    hidden: int = 128
    feed_forward: int = 512
    heads: int = 4
    layers: int = 2
    label_smoothing: float = 0.1

    def __post_init__(self) -> None:
        if self.embedding != self.hidden or self.heads < 1 or self.hidden % self.heads or self.hidden % 2:
            raise ValueError("embedding and hidden must be equal, even and a multiple of heads")


def sinusoids(ids: Tensor, size: int) -> Tensor:
    """The position of each id [batch, length], as sines and cosines of geometrically spaced wavelengths."""
    positions = torch.ones_like(ids[:1], dtype=torch.float32).cumsum(1) - 1
    angles = positions[:, :, None] * torch.exp(torch.arange(0, size, 2, device=ids.device) * (-math.log(10_000) / size))
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(2)


class Residual(nn.Module):
    """`LayerNorm(x + Dropout(Sublayer(x)))`"""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(config.hidden)

    def forward(self, vectors: Tensor, change: Tensor) -> Tensor:
        return self.norm(vectors + self.dropout(change))


class EncoderLayer(nn.Module):
    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        size, inner = config.hidden, config.feed_forward
        self.attention = MultiHeadAttention(size, config.heads)
        self.feed_forward = nn.Sequential(nn.Linear(size, inner), nn.ReLU(), nn.Linear(inner, size))
        self.after_attention = Residual(config)
        self.after_feed_forward = Residual(config)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        vectors = self.after_attention(vectors, self.attention(vectors, self.attention.keys_values(vectors), mask))
        return self.after_feed_forward(vectors, self.feed_forward(vectors))


class DecoderLayer(nn.Module):
    """An encoder layer's two sublayers, with attention to the source between them."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.own = EncoderLayer(config)
        self.source_attention = MultiHeadAttention(config.hidden, config.heads)
        self.after_source_attention = Residual(config)

    def forward(
        self, vectors: Tensor, written: Tensor, causal: Tensor | None, memory: Tensor, mask: Tensor | None
    ) -> Tensor:
        """`written` and `memory` are the keys and values of the words so far and of the source."""
        vectors = self.own.after_attention(vectors, self.own.attention(vectors, written, causal))
        vectors = self.after_source_attention(vectors, self.source_attention(vectors, memory, mask))
        return self.own.after_feed_forward(vectors, self.own.feed_forward(vectors))


class Transformer(Captioner):
    """Its state is the key/value cache [beam, 1 + steps, layers * 2 hidden]; row 0 only keeps it from being empty."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__(config, tied=True)
        self.size = config.hidden
        self.encoder = nn.ModuleList(EncoderLayer(config) for _ in range(config.layers))
        self.decoder = nn.ModuleList(DecoderLayer(config) for _ in range(config.layers))

    def read(self, source: Tensor, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        encoded, mask = self._embed(source, features), (source != PAD)[:, None]
        for layer in self.encoder:
            encoded = layer(encoded, mask)
        memory = torch.cat([layer.source_attention.keys_values(encoded) for layer in self._decoder_layers()], -1)
        return encoded, memory, torch.zeros_like(memory[:, :1])

    def decode(self, prefix: Tensor, source: Tensor, memory: Tensor, state: Tensor) -> Tensor:
        vectors, mask, steps = self._embed(prefix), (source != PAD)[:, None], prefix.shape[1]
        causal = torch.ones(1, steps, steps, dtype=torch.bool, device=prefix.device).tril()
        for layer, remembered in zip(self._decoder_layers(), memory.split(2 * self.size, -1)):
            vectors = layer(vectors, layer.own.attention.keys_values(vectors), causal, remembered, mask)
        return vectors

    def advance(self, prefix: Tensor, memory: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        vectors, caches = self._embed(prefix)[:, -1:], []
        by_layer = zip(self._decoder_layers(), memory.split(2 * self.size, -1), state.split(2 * self.size, -1))
        for layer, remembered, cache in by_layer:
            caches.append(torch.cat([cache, layer.own.attention.keys_values(vectors)], 1))
            vectors = layer(vectors, caches[-1][:, 1:], None, remembered, None)
        return vectors, torch.cat(caches, -1)

    def _embed(self, ids: Tensor, features: Tensor | None = None) -> Tensor:
        return self.dropout(self.embeddings(ids, features) + sinusoids(ids, self.size))

    def _decoder_layers(self) -> list[DecoderLayer]:
        return [layer for layer in self.decoder if isinstance(layer, DecoderLayer)]
