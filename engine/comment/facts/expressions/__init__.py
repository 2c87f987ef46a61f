"""Expressions in words: values as noun phrases, and conditions as clauses."""
