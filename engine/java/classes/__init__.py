"""Classes from the JDK, jars and source files, and the index that answers questions about them."""
