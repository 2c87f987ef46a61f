"""Source roots, the classpath and the index of the user's code."""
