"""Rules for phrases that filter, order, group or add up many values."""
