"""Reading a hint, and tying its words to what is at hand."""
