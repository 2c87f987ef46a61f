"""What the cookbook, API search and the GED share: from a hint to sketches, and from their programs to candidates."""
