"""What several sources work out from the members of a stub's class."""
