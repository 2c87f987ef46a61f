"""The review network that writes Javadoc summaries."""

from __future__ import annotations

from limner.engine.training.task import Preset
from limner.engine.training.tasks._comments import CommentTask

_MODEL = {"copying": True, "reviewer": "output", "tied_reviewers": True, "discriminative_weight": 2.0}


class ReviewTask(CommentTask):
    name = architecture = "review"
    summary = (
        "A review network (Yang et al., 2016) that writes the first sentence of a doc comment. It reads a declaration, "
        "the facts about it, and the three most similar documented ones of the same project, and can copy words from "
        "all of them. Its discriminative head predicts which facts a person would mention."
    )
    presets = {  # noqa: RUF012
        "smoke": Preset(
            {**_MODEL, "words": 300, "embedding": 24, "hidden": 32, "attention": 8, "review_steps": 2},
            batch_size=16,
            learning_rate=0.01,
            steps=30,
            warmup_steps=3,
            validations=2,
        ),
        "cpu": Preset(
            {**_MODEL, "words": 4000, "embedding": 128, "hidden": 192, "attention": 32, "review_steps": 4},
            batch_size=96,
            learning_rate=0.004,
            cpu_minutes=14,
            warmup_steps=50,
            weight_decay=0.1,
            validations=6,
            validation_batches=16,
            cpu_bf16=True,
        ),
        "long": Preset(
            {**_MODEL, "words": 2500, "embedding": 96, "hidden": 128, "attention": 32, "review_steps": 4},
            batch_size=128,
            learning_rate=0.004,
            epochs=5,
            warmup_steps=50,
            weight_decay=0.1,
            validations=20,
            validation_batches=24,
            patience=8,  # the loss levels off until the learning rate falls
        ),
        "gpu": Preset(
            {
                **_MODEL,
                "words": 6000,
                "embedding": 192,
                "hidden": 384,
                "attention": 128,
                "review_steps": 8,
                "dropout": 0.25,
            },
            batch_size=512,
            learning_rate=0.003,
            epochs=20,
            minutes=3.5,
            weight_decay=0.1,
        ),
    }


TASK = ReviewTask()
