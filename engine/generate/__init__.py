"""From a hint to ranked snippets that compile."""
