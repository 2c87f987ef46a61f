"""What a body does, read from its syntax tree."""
