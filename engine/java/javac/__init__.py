"""javac, kept warm in a helper process, as the judge of edits."""
