"""One module for each model that `limner train` knows, holding its `TASK`."""
