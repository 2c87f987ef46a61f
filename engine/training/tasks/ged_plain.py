"""The GED without the pointer, as published."""

from limner.engine.training.tasks._sketches import SketchTask

TASK = SketchTask("ged_plain", "A baseline: the GED without the pointer from labels to calls.")
