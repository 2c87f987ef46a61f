"""From a syntax tree to a program, and on to a sketch."""
