"""What names and expressions mean: scopes, overloads, inference, and half-typed statements."""
