"""From a method without a body to ranked bodies that compile."""
