"""The Gaussian encoder-decoder of Murali, Qi, Chaudhuri and Jermaine (ICLR 2018): labels -> Z -> a sketch.

Its softmax has two levels, structure first and then the call, so only calls pay for the large one. `GedConfig` names
what else can be added to the paper's model.

Shapes: B sketches, L labels, T nodes in a sketch, N places, V the node vocabulary, H hidden, Z latent.
"""

from __future__ import annotations

from dataclasses import dataclass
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
_FADINGS = (0.0, 0.6, 1.0)  # of the earlier nodes' vectors, for each node further back


@dataclass(frozen=True)
class GedConfig:
    embedding: int = 64
    latent: int = 32
    hidden: int = 128
    dropout: float = 0.0
    pointer: bool = False  # each label raises the calls that carry it, by more while the sketch has not used it
    parts: bool = False  # a call's vector includes those of its labels, so a rare call learns from its relatives
    history: bool = False  # the heads also read the earlier nodes that lie off the production path
    sampled: float = 1.0  # in training, the share of the calls outside a batch that its softmax scores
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
        earlier_nodes = len(_FADINGS) * config.embedding if config.history else 0
        self.readout = nn.Sequential(
            nn.Linear(config.hidden + config.latent + unused_labels + earlier_nodes, config.hidden),
            nn.GELU(),
            nn.Dropout(config.dropout),
        )
        self.structure = nn.Linear(config.hidden, LEAF + 1)
        self.leaf = nn.Linear(config.hidden, config.embedding)
        self.point = nn.Linear(config.hidden, 2 * (config.latent + KINDS)) if config.pointer else None
        self.repeat = nn.Linear(config.hidden, len(_FADINGS)) if config.history else None
        self.parts = nn.Parameter(torch.zeros(len(labels), config.embedding)) if config.parts else None

        carried = [labels.encode(node_labels(node))[:_LABELS_OF_A_NODE] for node in nodes.tokens]
        self.node_labels: Tensor  # [V, 16], padded with 0
        self.register_buffer(
            "node_labels", torch.tensor([row + [0] * (_LABELS_OF_A_NODE - len(row)) for row in carried])
        )

    def _vectors(self) -> Tensor:
        """[V, E]"""
        if self.parts is None:
            return self.embedding.weight
        carried = self.node_labels > 0
        counts = carried.sum(1)
        parts = functional.embedding_bag(self.node_labels[carried], self.parts, counts.cumsum(0) - counts, mode="sum")
        return self.embedding.weight + parts / counts.clamp(min=1).sqrt()[:, None]

    @torch.no_grad()
    def fold_parts(self) -> None:
        """Moves the parts into the nodes' own vectors, which `step` reads. No probability changes."""
        if self.parts is not None:
            self.embedding.weight.copy_(self._vectors())
            self.parts.zero_()

    def forward(self, labels: Tensor, nodes: Tensor, paths: Paths, noise: bool) -> tuple[Tensor, Evidence]:
        """The log probability of each of `nodes` [B, T] given one Z, and 0 where they are padded with -1."""
        evidence = self.encoder(labels)
        latent = evidence.mean
        if noise:
            latent = latent + evidence.variance.sqrt() * torch.randn_like(latent)
        real, leaves = nodes >= 0, nodes >= LEAF
        nodes = nodes.clamp(min=0)
        is_carried = (self.node_labels[nodes][:, :, None] == labels[:, None, :, None]).any(-1)  # [B, T, L]
        carries = (is_carried & (labels > 0)[:, None]).float()
        used = (carries.cumsum(1) - carries).clamp(max=1)
        vectors = self._vectors()
        history = None
        if self.config.history:
            steps = torch.arange(nodes.shape[1], device=nodes.device)
            history = _faded(self._embed(nodes, vectors), steps[:, None] - steps - 1)[real]
        hidden, raises = self._read(self._walk(latent, paths, vectors), latent, evidence, used, real, history)

        nodes = nodes[real]
        scores = -functional.cross_entropy(self.structure(hidden), nodes.clamp(max=LEAF), reduction="none")
        targets = nodes[nodes >= LEAF]
        weights = self._softmax_weights(targets)
        scored = weights.nonzero()[:, 0]
        query = self._leaf_query(hidden, history)[nodes >= LEAF]
        logits = functional.linear(query, vectors[scored], self.node_bias[scored] + weights[scored].log())
        if raises is not None:
            logits = self._raised(labels[:, None, :].expand_as(raises)[leaves], raises[leaves], scored).add_(logits)
        leaf = -functional.cross_entropy(logits, torch.searchsorted(scored, targets), reduction="none")
        return _spread(scores, real) + _spread(leaf, leaves), evidence

    def _softmax_weights(self, targets: Tensor) -> Tensor:
        """[V]: how many calls each stands for in the softmax's sum, so that a sample's sum is right on average."""
        share = self.config.sampled if self.training else 1.0
        weights = torch.ones_like(self.node_bias)
        if share < 1:
            weights = ((torch.rand_like(weights) < share) / share).index_fill(0, targets, 1.0)
        weights[:LEAF] = 0
        return weights

    def _raised(self, labels: Tensor, raises: Tensor, scored: Tensor) -> Tensor:
        """[N, scored]: for each leaf, the sum of the `raises` [N, L] of those `labels` [N, L] that a call carries."""
        shown = labels > 0
        is_present = torch.zeros_like(self.encoder.kinds[:, 0], dtype=torch.long).index_fill(0, labels[shown], 1)
        rows = is_present.cumsum(0) * is_present  # the absent labels share row 0, which nobody reads
        carriers = self.node_bias.new_zeros(1 + len(is_present.nonzero()), len(scored))
        carriers.scatter_(0, rows[self.node_labels[scored]].T, 1.0)
        # Each leaf's labels as one ragged list, so that padding costs nothing.
        counts = shown.sum(1)
        return functional.embedding_bag(
            rows[labels[shown]],
            carriers,
            counts.cumsum(0) - counts,
            mode="sum",
            per_sample_weights=raises[shown].float(),
        )

    def step(
        self,
        state: Tensor,
        previous: Tensor,
        edge: Tensor,
        latent: Tensor,
        evidence: Evidence,
        used: Tensor,
        carriers: Tensor,
        written: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """For N places under one Z: their states [N, H], and the log probabilities [N, V] of what fills them.

        `written` [N, 1 + T] is the nodes so far, after one that does not count.
        """
        vectors = self.embedding.weight
        inputs, history = self._embed(previous, vectors), None
        if self.config.history:
            steps = torch.arange(written.shape[1], device=written.device)
            back = torch.where(steps > 0, steps.flip(0), -1)
            history = _faded(self._embed(written, vectors), back[None])[:, 0]
        state = torch.where((edge == CHILD)[:, None], self.child(inputs, state), self.sibling(inputs, state))
        hidden, raises = self._read(state, latent, evidence, used[None], None, history)
        structure = self.structure(hidden).log_softmax(-1)
        logits = functional.linear(self._leaf_query(hidden, history), vectors, self.node_bias)
        if raises is not None:
            logits = logits + raises[0] @ carriers
        return state, torch.cat([structure[:, :LEAF], structure[:, LEAF:] + logits[:, LEAF:].log_softmax(-1)], 1)

    def first_state(self, latent: Tensor) -> Tensor:
        return torch.tanh(self.lift(latent))

    def _embed(self, nodes: Tensor, vectors: Tensor) -> Tensor:
        return functional.embedding(nodes, vectors) * self.config.embedding**0.5

    def _walk(self, latent: Tensor, paths: Paths, vectors: Tensor) -> Tensor:
        """[nodes, H]: the state at the end of each node's production path. Paths share the work on their prefixes."""
        sizes = [size for level in paths.levels for size in level]
        inputs, parents = iter(self._embed(paths.previous, vectors).split(sizes)), iter(paths.parents.split(sizes))
        levels = [self.first_state(latent)]
        for _ in paths.levels:
            edges = zip((self.child, self.sibling), inputs, parents)
            levels.append(torch.cat([cell(x, levels[-1].index_select(0, above)) for cell, x, above in edges if len(x)]))
        return torch.cat(levels[1:]).index_select(0, paths.order)

    def _read(
        self,
        states: Tensor,
        latent: Tensor,
        evidence: Evidence,
        used: Tensor,
        real: Tensor | None,
        history: Tensor | None,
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
        read = [states, *(part[0] if real is None else part[real] for part in context)]
        hidden = self.readout(torch.cat(read if history is None else [*read, history.flatten(1)], -1))
        if self.point is None:
            return hidden, None
        queries = self.point(hidden)
        if_unused, if_used = (queries[None] if real is None else _spread(queries, real)).chunk(2, -1)
        keys = torch.cat([evidence.features * self.config.latent**-0.5, evidence.kinds], -1).transpose(1, 2)
        return hidden, unused * (if_unused @ keys + _FIRST_RAISE) + used * (if_used @ keys)

    def _leaf_query(self, hidden: Tensor, history: Tensor | None) -> Tensor:
        """[N, E]. A share of the earlier nodes' vectors asks for the same call again, or for one like it."""
        if self.repeat is None or history is None:
            return self.leaf(hidden)
        return self.leaf(hidden) + (self.repeat(hidden)[..., None] * history).sum(1) * self.config.embedding**-0.5


def _faded(embedded: Tensor, back: Tensor) -> Tensor:
    """[B, P, fadings, E]: sums of `embedded` [B, T, E]. `back` [P, T] is 0 for the latest node, and below for none."""
    weights = torch.stack([(back == 0) + (back > 0) * fading ** back.clamp(min=1) for fading in _FADINGS], 1)
    weights = weights / weights.square().sum(-1, keepdim=True).clamp(min=1).sqrt()
    return (weights.flatten(0, 1) @ embedded).unflatten(1, (back.shape[0], len(_FADINGS)))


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
        written: Tensor,
    ) -> tuple[Tensor, Tensor]:
        evidence = Evidence(features, kinds, latent, latent)
        return self.ged.step(state, previous, edge, latent, evidence, used, carriers, written)
