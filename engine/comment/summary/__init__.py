"""A comment's first sentence."""
