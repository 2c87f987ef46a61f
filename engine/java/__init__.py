"""Java text, syntax, scopes, types, class files, edits and the compiler check."""
