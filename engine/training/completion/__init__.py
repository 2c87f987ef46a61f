"""Fit the two small networks of completion: `python -m limner.engine.training.completion`."""
