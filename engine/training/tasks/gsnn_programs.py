"""Both of the sketch paper's baselines at once."""

from limner.engine.training.tasks._sketches import SketchTask

TASK = SketchTask(
    "gsnn_programs", "A baseline: the GSNN, trained on programs with their variables.", tree="program", gsnn=True
)
