"""The torch twin of `Scorer`, its examples, and its fit."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from torch import nn

from limner.engine.complete.ranker.weights import FORMAT, Symbols
from limner.engine.storage import write_atomically


class Choice(NamedTuple):
    """One decision: the arguments of a `Scorer`, and which candidate was right."""

    lexemes: list[str]
    rows: np.ndarray
    overall: np.ndarray
    recent: tuple[str, ...]
    right: int


class Shape(NamedTuple):
    wide: int
    narrow: int
    epochs: int
    #: What the first signals' direct weights start at, the others at zero. Without it they start at random.
    prior: tuple[float, ...] = ()


def save_lines(path: Path, lines: Iterable[list[Choice]]) -> None:
    def packed(choice: Choice) -> tuple:
        return choice.lexemes, *(array.astype(np.float16).tobytes() for array in choice[1:3]), *choice[3:]

    write_atomically(path, msgspec.msgpack.encode([list(map(packed, line)) for line in lines]))


def load_lines(path: Path) -> list[list[Choice]]:
    def unpacked(lexemes: list[str], rows: bytes, overall: bytes, recent: list[str], right: int) -> Choice:
        table = np.frombuffer(rows, np.float16).reshape(len(lexemes), -1)
        return Choice(lexemes, table, np.frombuffer(overall, np.float16), tuple(recent), right)

    return [[unpacked(*choice) for choice in line] for line in msgspec.msgpack.decode(path.read_bytes())]


class Network(nn.Module):
    def __init__(self, symbols: Symbols, example: Choice, shape: Shape) -> None:
        super().__init__()
        self.symbols, count = symbols, len(symbols.symbols)
        self.rows = nn.Linear(example.rows.shape[1], shape.wide, bias=False)
        self.overall = nn.Linear(len(example.overall), shape.wide)
        self.lexemes = nn.Embedding(count, shape.wide)
        self.recent = nn.Embedding(count * len(example.recent), shape.wide)
        self.hidden = nn.Linear(shape.wide, shape.narrow)
        self.score = nn.Linear(shape.narrow, 1, bias=False)
        self.direct = nn.Linear(example.rows.shape[1], 1, bias=False)
        for table in (self.lexemes, self.recent):
            nn.init.normal_(table.weight, std=0.02)
        if shape.prior:
            self.direct.weight.data.zero_()[0, : len(shape.prior)] = torch.tensor(shape.prior)

    def forward(self, batch: Batch) -> torch.Tensor:
        """[choices, most candidates] log-probabilities."""
        rows = batch.rows.float()
        shared = self.overall(batch.overall.float()) + self.recent(batch.recent).sum(1)  # [choices, wide]
        own = self.rows(rows) + self.lexemes(batch.lexemes)  # [candidates of all choices, wide]
        hidden = self.hidden((own + shared.index_select(0, batch.choice)).relu()).relu()
        scores = torch.full((len(shared), int(batch.place.max()) + 1), -torch.inf)
        scores[batch.choice, batch.place] = (self.score(hidden) + self.direct(rows))[:, 0]
        return scores.log_softmax(1)

    def save(self, path: Path) -> None:
        weights = {name: tensor.numpy().astype(np.float16) for name, tensor in self.state_dict().items()}
        stream = io.BytesIO()
        np.savez_compressed(stream, format=FORMAT, symbols=self.symbols.symbols, **weights)
        write_atomically(path, stream.getvalue())


class Batch:
    def __init__(self, choices: Sequence[Choice], symbols: Symbols) -> None:
        sizes = [len(choice.lexemes) for choice in choices]
        recent = torch.tensor([symbols.numbers(choice.recent) for choice in choices])
        self.rows = torch.from_numpy(np.concatenate([choice.rows for choice in choices]))
        self.overall = torch.from_numpy(np.stack([choice.overall for choice in choices]))
        self.lexemes = torch.tensor(symbols.numbers([lexeme for choice in choices for lexeme in choice.lexemes]))
        self.recent = recent + torch.arange(recent.shape[1]) * len(symbols.symbols)
        self.choice = torch.from_numpy(np.repeat(np.arange(len(choices)), sizes))
        self.place = torch.from_numpy(np.concatenate([np.arange(size) for size in sizes]))
        self.right = torch.tensor([choice.right for choice in choices])


def fit(train: Sequence[Choice], held_out: Sequence[Choice], symbols: Symbols, shape: Shape) -> Network:
    """Ends by scaling the scores so that their probabilities hold on `held_out`."""
    torch.manual_seed(0)
    network, order = Network(symbols, train[0], shape), torch.randperm(len(train))
    batches = [Batch([train[at] for at in part.tolist()], symbols) for part in order.split(128)]
    check = Batch(held_out, symbols)
    tables = [network.lexemes.weight, network.recent.weight]
    others = [weight for weight in network.parameters() if all(weight is not table for table in tables)]
    groups = [{"params": others, "weight_decay": 0.02}, {"params": tables, "weight_decay": 0.5}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=shape.epochs * len(batches))
    for epoch in range(shape.epochs):
        for at in torch.randperm(len(batches)).tolist():
            optimiser.zero_grad()
            nn.functional.nll_loss(network(batches[at]), batches[at].right).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            scores = network(check)
        loss, right = nn.functional.nll_loss(scores, check.right), (scores.argmax(1) == check.right).float().mean()
        print(f"epoch {epoch + 1}: held-out loss {loss:.4f}, accuracy {right:.4f}", flush=True)
    scale = min(
        np.linspace(0.7, 1.2, 26).tolist(), key=lambda s: float(nn.functional.cross_entropy(scores * s, check.right))
    )
    network.score.weight.data *= scale
    network.direct.weight.data *= scale
    return network
