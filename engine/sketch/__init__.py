"""Sketches: their grammar, abstraction from code, labels and concretisation."""
