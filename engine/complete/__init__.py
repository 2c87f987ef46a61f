"""From the cursor to the rest of the line."""
