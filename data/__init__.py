"""Trained models, their cards, the corpus manifest and the cookbook."""
