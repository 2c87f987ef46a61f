"""The Latent Predictor Network without PyTorch: its inputs, its lattice, and search over its exported graphs."""
