"""Rules for phrases that do something."""
