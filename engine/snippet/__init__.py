"""From any Java text to an edit that compiles at a place in a body."""
