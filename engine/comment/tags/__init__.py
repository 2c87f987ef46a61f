"""A comment's block tags."""
