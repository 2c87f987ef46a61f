"""The sketch paper's baseline encoder."""

from limner.engine.training.tasks._sketches import SketchTask

TASK = SketchTask("gsnn", "A baseline: a plain Gaussian encoder with a KL term, on sketches.", gsnn=True)
