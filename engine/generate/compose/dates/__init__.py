"""Rules for the calendar, for zones and for dates as text."""
