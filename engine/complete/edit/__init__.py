"""From lexemes to text that fits the file."""
