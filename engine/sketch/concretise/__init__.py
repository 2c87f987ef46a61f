"""From a sketch to a program, by type-directed search over what a place offers."""
