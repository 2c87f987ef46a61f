"""The Gaussian encoder-decoder of Murali, Qi, Chaudhuri and Jermaine (ICLR 2018): labels -> Z -> a sketch.

Two things are added to the paper's model. Its softmax has two levels, structure first and then the call, so only
calls pay for the large one. And with `pointer`, each label raises the calls that carry it, by an amount that depends
on whether the sketch has used that label yet.

Shapes: B sketches, L labels, T nodes in a sketch, N places, V the node vocabulary, H hidden, Z latent.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from limner.engine.decoding.vocabulary import Vocabulary
from limner.engine.sketch.paths import CHILD, LABEL_KINDS, STRUCTURE, node_labels

KINDS = len(LABEL_KINDS)
LEAF = len(STRUCTURE)  # the first level's class for calls and exceptions, and the id of the first of them
_LABELS_OF_A_NODE = 16
_FIRST_RAISE = 3.0  # before any training, an unused label makes its calls twenty times as likely


@dataclass(frozen=True)
class GedConfig:
    embedding: int = 64
    latent: int = 32
    hidden: int = 128
    dropout: float = 0.0
    pointer: bool = False
    gsnn: bool = False  # the paper's baseline: a plain Gaussian encoder, with a KL term


class Evidence(NamedTuple):
    features: Tensor  # [B, L, Z] f(x), zero at padding
    kinds: Tensor  # [B, L, 3] one-hot, zero at padding
    mean: Tensor  # [B, Z]
    variance: Tensor  # [B, Z]


class Paths(NamedTuple):
    """A batch's nodes, ordered by their depth on their production paths, and child edges first at each depth."""

    previous: Tensor  # [nodes] the id of the node before each on its path
    parents: Tensor  # [nodes] where that node is in the level above; at the root, the sketch's row
    levels: list[list[int]]  # for each depth, how many nodes hang on a child edge and how many on a sibling edge
    order: Tensor  # [nodes] where each node, taken sketch by sketch, is in this order


class Encoder(nn.Module):
    def __init__(self, config: GedConfig, labels: Vocabulary) -> None:
        super().__init__()
        # W1 onehot(x) + b1 is a row of one table; the kinds own different rows.
        self.first = nn.Embedding(len(labels), config.embedding)
        nn.init.normal_(self.first.weight, std=0.3)
        self.second = nn.ModuleList(nn.Linear(config.embedding, config.latent) for _ in LABEL_KINDS)
        self.log_sigma = None if config.gsnn else nn.Parameter(torch.full((KINDS,), -2.0))
        self.gaussian = nn.Linear(KINDS * config.latent, 2 * config.latent) if config.gsnn else None
        self.latent = config.latent
        self.kinds: Tensor
        kinds = [[token.startswith(f"{kind}:") for kind in LABEL_KINDS] for token in labels.tokens]
        self.register_buffer("kinds", torch.tensor(kinds, dtype=torch.float32))

    def forward(self, labels: Tensor) -> Evidence:
        flat = labels.flatten()
        kinds = self.kinds[flat]
        features = kinds.new_zeros(flat.shape[0], self.latent)
        for kind, second in enumerate(self.second):
            rows = kinds[:, kind].nonzero()[:, 0]
            features[rows] = torch.tanh(second(self.first(flat[rows]))).float()
        features, kinds = features.view(*labels.shape, self.latent), kinds.view(*labels.shape, KINDS)

        if self.gaussian is not None:
            pooled = kinds.transpose(1, 2) @ features / kinds.sum(1).clamp(min=1)[..., None]
            mean, log_variance = self.gaussian(pooled.flatten(1)).float().chunk(2, -1)
            return Evidence(features, kinds, mean, (log_variance - 4).exp())
        # With n = sum 1/sigma^2 and s = sum f(x)/sigma^2, P(Z|X) = Normal(s/(1+n), I/(1+n)).
        assert self.log_sigma is not None
        precisions = (kinds * torch.exp(-2 * self.log_sigma)).sum(-1, keepdim=True)
        variance = 1 / (1 + precisions.sum(1))
        mean = (features * precisions).sum(1) * variance
        return Evidence(features, kinds, mean, variance.expand_as(mean))


class Ged(nn.Module):
    def __init__(self, config: GedConfig, nodes: Vocabulary, labels: Vocabulary) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config, labels)
        self.lift = nn.Linear(config.latent, config.hidden)
        self.embedding = nn.Embedding(len(nodes), config.embedding)  # for input and output alike
        nn.init.normal_(self.embedding.weight, std=config.embedding**-0.5)
        self.node_bias = nn.Parameter(torch.zeros(len(nodes)))
        self.child = nn.GRUCell(config.embedding, config.hidden)
        self.sibling = nn.GRUCell(config.embedding, config.hidden)
        unused_labels = config.latent + 2 * KINDS if config.pointer else 0
        self.readout = nn.Sequential(
            nn.Linear(config.hidden + config.latent + unused_labels, config.hidden),
            nn.GELU(),
            nn.Dropout(config.dropout),
        )
        self.structure = nn.Linear(config.hidden, LEAF + 1)
        self.leaf = nn.Linear(config.hidden, config.embedding)
        self.point = nn.Linear(config.hidden, 2 * (config.latent + KINDS)) if config.pointer else None

        carried = [labels.encode(node_labels(node))[:_LABELS_OF_A_NODE] for node in nodes.tokens]
        self.node_labels: Tensor  # [V, 16], padded with 0
        self.register_buffer(
            "node_labels", torch.tensor([row + [0] * (_LABELS_OF_A_NODE - len(row)) for row in carried])
        )

    @cached_property
    def _carriers(self) -> Tensor:
        """[labels, V]: whether a node carries a label."""
        table = self.node_bias.new_zeros(self.encoder.first.num_embeddings, len(self.node_bias))
        table.scatter_(0, self.node_labels.T, 1.0)
        table[0] = 0
        return table

    def forward(self, labels: Tensor, nodes: Tensor, paths: Paths, noise: bool) -> tuple[Tensor, Evidence]:
        """The log probability of each of `nodes` [B, T] given one Z, and 0 where they are padded with -1."""
        evidence = self.encoder(labels)
        latent = evidence.mean
        if noise:
            latent = latent + evidence.variance.sqrt() * torch.randn_like(latent)
        real, leaves = nodes >= 0, nodes >= LEAF
        nodes = nodes.clamp(min=0)
        carries = self._carriers[labels[:, None, :], nodes[:, :, None]]  # [B, T, L]
        used = (carries.cumsum(1) - carries).clamp(max=1)
        hidden, raises = self._read(self._walk(latent, paths), latent, evidence, used, real)

        nodes = nodes[real]
        scores = -functional.cross_entropy(self.structure(hidden), nodes.clamp(max=LEAF), reduction="none")
        logits = self._leaf_logits(hidden[nodes >= LEAF])
        if raises is not None:
            # Each leaf's labels as one ragged list, so that padding costs nothing.
            own = labels[:, None, :].expand_as(raises)[leaves]
            counts = (own > 0).sum(1)
            weights = raises[leaves][own > 0].float()
            starts = counts.cumsum(0) - counts
            raised = functional.embedding_bag(
                own[own > 0], self._carriers, starts, mode="sum", per_sample_weights=weights
            )
            logits = raised.add_(logits)
        leaf = -functional.cross_entropy(logits, nodes[nodes >= LEAF], reduction="none")
        return _spread(scores, real) + _spread(leaf, leaves), evidence

    def step(
        self,
        state: Tensor,
        previous: Tensor,
        edge: Tensor,
        latent: Tensor,
        evidence: Evidence,
        used: Tensor,
        carriers: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """For N places under one Z: their states [N, H], and the log probabilities [N, V] of what fills them."""
        inputs = self._embed(previous)
        state = torch.where((edge == CHILD)[:, None], self.child(inputs, state), self.sibling(inputs, state))
        hidden, raises = self._read(state, latent, evidence, used[None], None)
        structure = self.structure(hidden).log_softmax(-1)
        logits = self._leaf_logits(hidden)
        if raises is not None:
            logits = logits + raises[0] @ carriers
        return state, torch.cat([structure[:, :LEAF], structure[:, LEAF:] + logits[:, LEAF:].log_softmax(-1)], 1)

    def first_state(self, latent: Tensor) -> Tensor:
        return torch.tanh(self.lift(latent))

    def _embed(self, nodes: Tensor) -> Tensor:
        return self.embedding(nodes) * self.config.embedding**0.5

    def _walk(self, latent: Tensor, paths: Paths) -> Tensor:
        """[nodes, H]: the state at the end of each node's production path. Paths share the work on their prefixes."""
        sizes = [size for level in paths.levels for size in level]
        inputs, parents = iter(self._embed(paths.previous).split(sizes)), iter(paths.parents.split(sizes))
        levels = [self.first_state(latent)]
        for _ in paths.levels:
            edges = zip((self.child, self.sibling), inputs, parents)
            levels.append(torch.cat([cell(x, levels[-1].index_select(0, above)) for cell, x, above in edges if len(x)]))
        return torch.cat(levels[1:]).index_select(0, paths.order)

    def _read(
        self, states: Tensor, latent: Tensor, evidence: Evidence, used: Tensor, real: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        """What the heads read [N, H], and each label's raise [B, T, L], given the labels `used` so far [B, T, L].

        The N states are those of the `real` places of [B, T], or of all the places when B is 1.
        """
        context = [latent[:, None].expand(-1, used.shape[1], -1)]
        unused = 1 - used
        if self.point is not None:
            left = unused @ evidence.kinds
            summary = unused / (1 + left.sum(-1, keepdim=True)).sqrt() @ evidence.features
            context += [summary, left.log1p(), (used @ evidence.kinds).log1p()]
        hidden = self.readout(torch.cat([states, *(part[0] if real is None else part[real] for part in context)], -1))
        if self.point is None:
            return hidden, None
        queries = self.point(hidden)
        if_unused, if_used = (queries[None] if real is None else _spread(queries, real)).chunk(2, -1)
        keys = torch.cat([evidence.features * self.config.latent**-0.5, evidence.kinds], -1).transpose(1, 2)
        return hidden, unused * (if_unused @ keys + _FIRST_RAISE) + used * (if_used @ keys)

    def _leaf_logits(self, hidden: Tensor) -> Tensor:
        no_structure = torch.where(torch.arange(len(self.node_bias), device=hidden.device) < LEAF, -1e4, 0.0)
        return functional.linear(self.leaf(hidden), self.embedding.weight, self.node_bias + no_structure)


def _spread(values: Tensor, places: Tensor) -> Tensor:
    """[B, T, ...] with `values` at the true `places`, and zero elsewhere."""
    return values.new_zeros(*places.shape, *values.shape[1:]).index_put((places,), values)


class EncoderGraph(nn.Module):
    """`noise` [1, Z] is zero for the posterior's mean, and standard normal for a sample."""

    def __init__(self, ged: Ged) -> None:
        super().__init__()
        self.ged = ged

    def forward(self, labels: Tensor, noise: Tensor) -> tuple[Tensor, ...]:
        evidence = self.ged.encoder(labels)
        latent = evidence.mean + evidence.variance.sqrt() * noise
        return latent, self.ged.first_state(latent), evidence.features, evidence.kinds


class StepGraph(nn.Module):
    def __init__(self, ged: Ged) -> None:
        super().__init__()
        self.ged = ged

    def forward(
        self,
        state: Tensor,
        previous: Tensor,
        edge: Tensor,
        latent: Tensor,
        features: Tensor,
        kinds: Tensor,
        used: Tensor,
        carriers: Tensor,
    ) -> tuple[Tensor, Tensor]:
        return self.ged.step(state, previous, edge, latent, Evidence(features, kinds, latent, latent), used, carriers)
