"""The sources of bodies."""
