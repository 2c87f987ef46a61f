"""From a declaration to its Javadoc."""
