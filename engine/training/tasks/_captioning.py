"""What every code-to-comment task shares: the choice of architecture, batches, the loss and the exported graphs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from limner.engine.comment.summary.inputs import KINDS
from limner.engine.comment.summary.lexicon import END, PAD, START
from limner.engine.decoding.vocabulary import Vocabularies
from limner.engine.errors import LimnerError
from limner.engine.models.captioner import Captioner
from limner.engine.models.encoder_decoder import EncoderDecoder, RecurrentConfig
from limner.engine.models.review import ReviewConfig, ReviewNetwork
from limner.engine.models.transformer import Transformer, TransformerConfig
from limner.engine.training.soap import Soap
from limner.engine.training.task import Batch, Config, Example, GraphSpec, Loss, Preset, Task, pad

ARCHITECTURES: dict[str, tuple[Any, Any]] = {
    "encoder-decoder": (EncoderDecoder, RecurrentConfig),
    "review": (ReviewNetwork, ReviewConfig),
    "transformer": (Transformer, TransformerConfig),
}


class _Method(nn.Module):
    """One method of a model, as a module that can be traced."""

    def __init__(self, model: nn.Module, method: str) -> None:
        super().__init__()
        self.model, self.method = model, method

    def forward(self, *inputs: Tensor) -> Any:
        return getattr(self.model, self.method)(*inputs)


class CaptioningTask(Task):
    """Examples have a `source`, equally many `features` for each source word, and a `target` that ends in END.

    Those with facts also have `mentions`, one for each source word.
    """

    architecture: str
    data_settings: Sequence[str] = ()  # the keys of a configuration that are not the model's

    def feature_count(self, vocabularies: Vocabularies) -> int:
        return 0

    def model(self, vocabularies: Vocabularies, config: Config) -> nn.Module:
        model, settings = ARCHITECTURES[self.architecture]
        words = vocabularies["words"]
        sizes = {key: value for key, value in config.items() if key not in self.data_settings}
        written = len(vocabularies.get("written", words))
        fields = {**sizes, "known": len(words), "written": written}
        fields |= {"features": self.feature_count(vocabularies), "facts": KINDS in vocabularies}
        try:
            return model(msgspec.convert(fields, settings))
        except msgspec.ValidationError as error:
            raise LimnerError(f"A setting of {self.name} has a wrong value: {error}.") from error

    def collate(self, examples: Sequence[Example], random: np.random.Generator, training: bool) -> Batch:
        batch = {name: pad([example[name] for example in examples], PAD) for name in examples[0]}
        return {**batch, "features": batch["features"].view(*batch["source"].shape, -1)}

    def loss(self, model: Captioner, batch: Batch) -> Loss:
        loss, likelihoods = model(batch["source"], batch["features"], batch["target"], batch.get("mentions"))
        # Validation leaves out smoothing and the discriminative loss, so that all models are measured alike.
        return Loss(loss * len(likelihoods) if model.training else -likelihoods.sum(), len(likelihoods))

    def optimiser(self, model: nn.Module, preset: Preset) -> torch.optim.Optimizer:
        if self.architecture != "transformer":
            return Soap(model.parameters(), preset.learning_rate, preset.weight_decay)
        return torch.optim.Adam(model.parameters(), preset.learning_rate, betas=(0.9, 0.98), eps=1e-9, fused=True)

    def schedule(self, step: int, progress: float, preset: Preset) -> float:
        if self.architecture != "transformer":
            return super().schedule(step, progress, preset)
        share = (step + 1) / max(1, preset.warmup_steps)
        return float(min(share, share**-0.5))

    def graphs(self, model: Captioner) -> dict[str, GraphSpec]:
        source = torch.tensor([[START, END, START, END, END]])
        reading = {"source": source, "features": torch.zeros(1, 5, 2, dtype=torch.long)}
        prefix = torch.full((3, 2), START)
        with torch.no_grad():
            encoded, memory, state, *mentions = model.encode(*reading.values())
            _, state = model.step(prefix[:, :1], source, encoded, memory, state.expand(3, -1, -1))
        stepping = {"prefix": prefix, "source": source, "encoded": encoded, "memory": memory, "state": state}
        along = {name: {1: f"{name}_length"} for name in ("source", "features", "encoded", "memory")}
        along["features"][2] = "slots"
        outputs = ["encoded", "memory", "state", *["mentions"] * len(mentions)]
        beams = {name: {0: "beam", 1: f"{name}_length"} for name in ("prefix", "state", "chances", "next_state")}
        encoder = GraphSpec(_Method(model, "encode"), reading, outputs, along | {"mentions": {1: "source_length"}})
        step = GraphSpec(_Method(model, "step"), stepping, ["chances", "next_state"], along | beams)
        graphs = {"encoder": encoder, "step": step}
        if isinstance(model, ReviewNetwork):
            graphs["explain"] = replace(encoder, module=_Method(model, "explain"), outputs=["attention", "words"])
        return graphs
