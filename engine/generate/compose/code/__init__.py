"""Typed building blocks of Java. Each gives None where the types do not allow it."""
