"""The GED and the LPN at work on abstracted hints: they judge code, and reword what the composer cannot read."""
