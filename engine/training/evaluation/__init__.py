"""One module for each model that `limner eval` knows, with `evaluate(request: Request) -> Iterable[Section]`."""
