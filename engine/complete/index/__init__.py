"""What followed the same lexemes elsewhere in the workspace."""
