"""The writer: a larger language model, whose code is repaired until javac accepts it."""
