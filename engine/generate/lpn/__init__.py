"""The Latent Predictor Network as a writer and judge of Java."""
