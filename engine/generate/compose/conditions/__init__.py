"""Rules for phrases that are true or false."""
