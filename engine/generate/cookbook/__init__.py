"""Finding recipes by a hint's words, and using one as a step of a longer hint."""
