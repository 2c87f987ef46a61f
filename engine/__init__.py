"""Plain data in, plain data out; knows nothing of LSP."""
