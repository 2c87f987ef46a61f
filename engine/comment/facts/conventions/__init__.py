"""What annotations, frameworks and naming conventions say of a declaration."""
