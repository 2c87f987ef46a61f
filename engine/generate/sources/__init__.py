"""The sources of code for a hint."""
