"""The two networks' tasks on abstracted pairs. A record has a `wording`, or an `outline` and a `sketch`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from limner.engine.decoding.lpn import lexicon
from limner.engine.decoding.vocabulary import Vocabularies, Vocabulary
from limner.engine.generate.learnt import inputs
from limner.engine.generate.learnt.slots import SLOTS
from limner.engine.models.lpn import rounded
from limner.engine.training.task import Batch, Config, Example, Preset, Record, pad
from limner.engine.training.tasks._sketches import SketchTask
from limner.engine.training.tasks.lpn import PredictorTask

_RAREST = 3
_SHOWN = 0.85  # the share of a hint's keywords that the GED sees in training
_DATA = (
    "It learnt from abstracted pairs: model-written wordings over three model-written classes, with the code that the "
    "composer gives their plain wording, and a few comments mined from the projects named below. Each validation hint "
    "has a wording that training never saw. Rebuild it with `python -m limner.engine.training.hints`."
)


def _with_smoke(preset: Preset) -> dict[str, Preset]:
    return {"cpu": preset, "smoke": replace(preset, cpu_minutes=None, steps=4, validations=1, validation_batches=1)}


class HintGedTask(SketchTask):
    version = 1

    def __init__(self) -> None:
        summary = "A Gaussian encoder-decoder that gives the structure of the code for a hint whose names are slots. "
        super().__init__(inputs.GED, summary + _DATA)
        data = {"nodes": 200, "keywords": 6000, "min_count": _RAREST, "max_nodes": 40, "frequent": 400}
        sizes = {"embedding": 48, "latent": 64, "hidden": 96, "dropout": 0.2, "pointer": True, "recipe_weight": 1}
        budget = Preset(data | sizes, 128, 0.008, cpu_minutes=1.2, warmup_steps=30, weight_decay=0.1, validations=16)
        self.presets = _with_smoke(budget)

    def _trees(self, records: Iterable[Record], config: Config) -> Iterator[tuple[Record, tuple[str, ...]]]:
        coded = (record for record in records if "sketch" in record)
        worded = (each | {"kind": "hint", "keywords": inputs.keywords(each["pieces"], each["goal"])} for each in coded)
        return super()._trees(worded, config)

    def collate(self, examples: Sequence[Example], random: np.random.Generator, training: bool) -> Batch:
        """The labels are the hint's alone, never the sketch's own."""
        words = [example["words"] for example in examples]
        shown = [row[random.random(len(row)) < _SHOWN] for row in words] if training else words
        return super().collate(examples, random, training) | {"labels": pad(shown)}


class HintLpnTask(PredictorTask):
    name = inputs.LPN
    summary = (
        "A Latent Predictor Network that reads a hint whose names are slots, and writes either its plain wording or "
        "the outline of its code, pointing at the slots. " + _DATA
    )
    presets: ClassVar[dict[str, Preset]] = _with_smoke(  # type: ignore[misc]
        Preset(
            {"fields": inputs.FIELDS, "size": 64, "letter_size": 16, "decoder_size": 128, "dropout": 0.05},
            64,
            0.008,
            cpu_minutes=14,
            warmup_steps=40,
            validations=28,
            validation_batches=16,
            patience=5,
            storage="float16",
        )
    )

    def read(self, records: Iterable[Record], config: Config) -> Iterator[lexicon.Example]:
        for record in records:
            output: inputs.Output = "wording" if "wording" in record else "code"
            words = inputs.source(record["pieces"], record["goal"], output)
            yield lexicon.Example(words, inputs.joined(record["wording" if output == "wording" else "outline"]))

    def vocabularies(self, records: Iterable[Record], config: Config) -> Vocabularies:
        """`known` are the words of the hints that it learnt to reword, and `dropped` those that one may lose."""
        read, written, known, dropped = (Counter[str]() for _ in range(4))
        for record in records:
            texts = [text for text, _ in record["pieces"]]
            read.update(word.text.lower() for word in next(self.read([record], config)).words)
            written.update(record.get("wording") or record.get("outline", ()))
            if "wording" in record:
                known.update(texts)
                dropped.update(set(texts).difference(record["wording"]))
        counts = {"words": read, "units": written, "known": known, "dropped": dropped}
        made = {name: Vocabulary.of(count, len(count), _RAREST) for name, count in counts.items()}
        return made | {"units": Vocabulary(word.capitalize() for word in (*SLOTS, *made["units"].tokens))}

    def length(self, example: Example) -> int:
        return rounded(len(example["source"]) // 3)
