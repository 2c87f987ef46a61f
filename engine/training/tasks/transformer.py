"""The encoder-decoder Transformer, on the review network's data."""

from __future__ import annotations

from limner.engine.training.task import Config, Preset
from limner.engine.training.tasks._comments import CommentTask


def _config(words: int, size: int, feed_forward: int, layers: int, heads: int = 4, dropout: float = 0.0) -> Config:
    sizes = {"words": words, "embedding": size, "hidden": size, "feed_forward": feed_forward, "layers": layers}
    return {**sizes, "heads": heads, "copying": True, "label_smoothing": 0.1, "dropout": dropout}


class TransformerTask(CommentTask):
    name = architecture = "transformer"
    summary = (
        "An encoder-decoder Transformer (Vaswani et al., 2017) that writes the first sentence of a doc comment, from "
        "the same input as the review network and with the same copying."
    )
    presets = {  # noqa: RUF012
        "smoke": Preset(
            _config(300, 32, 32, 1),
            batch_size=16,
            learning_rate=0.01,
            steps=30,
            warmup_steps=5,
            validations=2,
            average=2,
        ),
        "cpu": Preset(
            _config(4000, 128, 256, 2),  # too few passes to need dropout
            batch_size=48,
            learning_rate=0.003,
            cpu_minutes=4,
            warmup_steps=150,
            validations=20,
            validation_batches=4,
            patience=10,
            average=4,
            cpu_bf16=True,
        ),
        "gpu": Preset(
            _config(6000, 192, 768, 4, heads=6, dropout=0.15),
            batch_size=512,
            learning_rate=0.0015,
            epochs=30,
            minutes=3.5,
            warmup_steps=600,
            validations=20,
            patience=6,
            average=5,
        ),
    }


TASK = TransformerTask()
