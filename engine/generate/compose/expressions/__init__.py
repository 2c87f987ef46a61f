"""Rules for phrases that give a value."""
