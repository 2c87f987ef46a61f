"""Training the GED and the LPN on abstracted hints."""
