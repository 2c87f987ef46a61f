"""The sketch paper's baseline without sketches."""

from limner.engine.training.tasks._sketches import SketchTask

TASK = SketchTask("ged_programs", "A baseline: the GED, trained on programs with their variables.", tree="program")
