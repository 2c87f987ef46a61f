"""Rules for strings: what they are made of, their parts, and their conversions."""
