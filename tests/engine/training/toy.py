"""A task small enough to train in a test: write a sequence's tokens, each plus one."""

import numpy as np
import torch
from torch import nn

from limner.engine.decoding.vocabulary import Vocabulary
from limner.engine.training.pipeline import Data
from limner.engine.training.task import GraphSpec, Loss, Preset, Task, pad


class Toy(nn.Module):
    def __init__(self, tokens, width, dropout):
        super().__init__()
        self.embedding = nn.Embedding(tokens, width)
        self.reader = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, tokens)
        self.output.weight = self.embedding.weight

    def forward(self, tokens):
        return self.output(self.dropout(self.embedding(tokens)))


class Reader(nn.Module):
    def __init__(self, toy):
        super().__init__()
        self.toy = toy

    def forward(self, tokens):
        return self.toy.output(self.toy.reader(self.toy.embedding(tokens))[0])


class ToyTask(Task):
    name, miner, summary = "toy", "toys", "Counts on."

    def __init__(self):
        self.presets = {"smoke": Preset({"width": 64, "dropout": 0.1}, 8, 0.05, steps=20, warmup_steps=2, patience=99)}

    def vocabularies(self, records, config):
        return {"tokens": Vocabulary(["<pad>", *sorted({word for record in records for word in record["words"]})])}

    def examples(self, records, vocabularies, config, training):
        for record in records:
            ids = vocabularies["tokens"].encode(record["words"])
            yield {"source": ids[:-1], "target": ids[1:]}

    def model(self, vocabularies, config):
        return Toy(len(vocabularies["tokens"]), **config)

    def collate(self, examples, random, training):
        return {name: pad([example[name] for example in examples]) for name in ("source", "target")}

    def loss(self, model, batch):
        logits = model(batch["source"]).transpose(1, 2)
        total = nn.functional.cross_entropy(logits, batch["target"], ignore_index=0, reduction="sum")
        return Loss(total, (batch["target"] > 0).sum())

    def graphs(self, model):
        inputs = {"tokens": torch.ones(1, 3, dtype=torch.long)}
        return {"read": GraphSpec(Reader(model), inputs, ["logits"], {"tokens": {1: "length"}})}


def counting(size=65, prefix="w"):
    def records(split):
        random = np.random.default_rng(len(split))
        for start, length in zip(random.integers(0, 20, size), random.integers(2, 12, size)):
            yield {"words": [f"{prefix}{number % 20}" for number in range(start, start + length)]}

    return Data(records, f"{size} runs of {prefix}")
