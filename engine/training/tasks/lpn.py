"""Training the Latent Predictor Network on method bodies."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import ClassVar

import numpy as np
import torch

from limner.engine.decoding.lpn import lexicon
from limner.engine.decoding.lpn.compression import BYTES
from limner.engine.decoding.lpn.lexicon import LETTERS, Lexicon, Target, letters_of
from limner.engine.decoding.vocabulary import Vocabularies, Vocabulary
from limner.engine.generate.lpn.fields import FIELD_NAMES, Fields, words_of
from limner.engine.models.lpn import EncoderGraph, LatentPredictorNetwork, LpnConfig, StepGraph, batch_of, rounded
from limner.engine.training.miners.bodies import is_accessor
from limner.engine.training.soap import Soap
from limner.engine.training.task import Batch, Config, Example, GraphSpec, Loss, Preset, Record, Task

_LEXICON_EXAMPLES = 30_000
_TEST = re.compile(r"test[A-Z_]")
_ASSERTION = re.compile(r"\bassert(?:Equals|True|False|That|Null|NotNull|Same)\w*\(")


class PredictorTask(Task):
    """Fields to code, for any data. A record is `{"words": [[text, field, mark], ...], "code": text}`."""

    name = "lpn"
    miner = "bodies"
    summary = "A Latent Predictor Network."

    def read(self, records: Iterable[Record], config: Config) -> Iterator[lexicon.Example]:
        for record in records:
            yield lexicon.Example([lexicon.Word(*word) for word in record["words"]], record["code"])

    def vocabularies(self, records: Iterable[Record], config: Config) -> Vocabularies:
        every = list(records)
        sample = [every[at] for at in np.random.default_rng(0).permutation(len(every))[:_LEXICON_EXAMPLES]]
        known = Lexicon.learn(list(self.read(sample, config)), config["words"], config["units"])
        return {"words": Vocabulary(known.words), "units": Vocabulary(known.compression.units)}

    def examples(
        self, records: Iterable[Record], vocabularies: Vocabularies, config: Config, training: bool
    ) -> Iterator[Example]:
        known = Lexicon(vocabularies["words"].tokens, vocabularies["units"].tokens)
        for words, code in self.read(records, config):
            symbols, copies = known.target(words if config.get("copies", True) else (), code)
            yield {
                "letters": letters_of(words).view("<i4").ravel().tolist(),  # four to a number
                "source": known.source(words).ravel().tolist(),
                "symbols": symbols.tolist(),
                "copies": copies.ravel().tolist(),
            }

    def length(self, example: Example) -> int:
        # Rounded, so that a small data set is not cut into the same batches in every pass.
        return rounded(len(example["symbols"]))

    def model(self, vocabularies: Vocabularies, config: Config) -> LatentPredictorNetwork:
        sizes = {field.name: config[field.name] for field in fields(LpnConfig) if field.name in config}
        sizes |= {"words": len(vocabularies["words"]), "symbols": BYTES + len(vocabularies["units"])}
        return LatentPredictorNetwork(LpnConfig(**sizes))

    def collate(self, examples: Sequence[Example], random: np.random.Generator, training: bool) -> Batch:
        letters = [example["letters"].astype("<i4").view(np.uint8) for example in examples]
        sources = [example["source"].reshape(-1, 3) for example in examples]
        targets = [Target(example["symbols"], example["copies"].reshape(-1, 3)) for example in examples]
        return {"batch": batch_of(letters, sources, targets)}

    def loss(self, model: LatentPredictorNetwork, batch: Batch) -> Loss:
        return Loss(-model(batch["batch"]).sum(), int(batch["batch"].lattice.lengths.sum()))

    def optimiser(self, model: torch.nn.Module, preset: Preset) -> torch.optim.Optimizer:
        return Soap(model.parameters(), preset.learning_rate, preset.weight_decay)

    def graphs(self, model: LatentPredictorNetwork) -> dict[str, GraphSpec]:
        words, rows, steps = 5, 2, 3
        source = {"letters": torch.ones(words, 2, LETTERS).long(), "source": torch.ones(words, 3).long()}
        names = ["memory", "keys", "summary", "fields"]
        by_word = {name: {1: "words"} for name in ("memory", "keys", "fields")}
        with torch.no_grad():
            encoded = dict(zip(names, EncoderGraph(model)(*source.values())))
        step = {
            "previous": torch.ones(rows, steps).long(),
            "echo": torch.zeros(rows, steps, words),
            "written": torch.zeros(rows, steps, words),
            "hidden": torch.zeros(rows, model.config.decoder_size),
            "cell": torch.zeros(rows, model.config.decoder_size),
        }
        axes = {name: {0: "rows"} for name in ("hidden", "cell", "next_hidden", "next_cell")}
        axes |= {name: {0: "rows", 1: "steps"} for name in ("previous", "symbols")}
        axes |= {name: {0: "rows", 1: "steps", 2: "words"} for name in ("echo", "written", "copies")}
        outputs = ["symbols", "copies", "next_hidden", "next_cell"]
        return {
            "encoder": GraphSpec(EncoderGraph(model), source, names, by_word | {name: {0: "words"} for name in source}),
            "step": GraphSpec(StepGraph(model), encoded | step, outputs, by_word | axes),
        }


def _config(words: int, units: int, size: int, decoder_size: int, dropout: float, accessors: float) -> Config:
    sizes = {"size": size, "decoder_size": decoder_size, "dropout": dropout}
    return {"fields": len(FIELD_NAMES), "words": words, "units": units, **sizes, "accessors": accessors}


class BodyTask(PredictorTask):
    summary = (
        "A Latent Predictor Network (Ling et al., 2016) that writes a short Java method body from the method's name, "
        "return type, parameters and Javadoc summary and its class's fields. It learnt from permissively licensed "
        "projects and from the model-written cookbook."
    )
    presets: ClassVar[dict[str, Preset]] = {  # type: ignore[misc]
        "smoke": Preset(_config(200, 60, 32, 32, 0.0, 1.0), 16, 0.01, steps=30, warmup_steps=5, validations=2),
        "cpu": Preset(
            _config(4000, 1500, 128, 256, 0.05, 0.3),
            48,
            0.004,
            cpu_minutes=15,
            batch_tokens=1600,
            validation_batches=40,
            patience=10,
            cpu_bf16=True,
            storage="float16",
        ),
        "gpu": Preset(_config(12_000, 3000, 256, 512, 0.2, 1.0), 256, 0.002, minutes=3.5, warmup_steps=500),
    }

    def read(self, records: Iterable[Record], config: Config) -> Iterator[lexicon.Example]:
        for record in records:
            # Getters and setters are a third of all short methods, and a few teach as much as all.
            if is_accessor(record["body"]) and zlib.crc32(record["body"].encode()) % 100 >= 100 * config["accessors"]:
                continue
            if _TEST.match(record["name"]) or _ASSERTION.search(record["body"]):
                continue  # nothing in a test's declaration says what its body holds
            yield lexicon.Example(words_of(Fields(*(record[name] for name in Fields._fields))), record["body"])


TASK = BodyTask()
