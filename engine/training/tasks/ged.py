"""The GED that Limner ships."""

from limner.engine.training.tasks._sketches import SketchTask

TASK = SketchTask(
    "ged",
    "Turns labels (method names, types and keywords) into sketches of Java: calls and control flow, without names or "
    "constants. It is the Gaussian encoder-decoder of Murali et al. (ICLR 2018), with a pointer from labels to calls. "
    "It learns from mined methods and call chains, and from the model-written recipes of the cookbook.",
    pointer=True,
)
