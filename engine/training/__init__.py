"""The corpus, data sets, the training loop, export and evaluation."""
