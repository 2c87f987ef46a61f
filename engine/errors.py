"""The error that users see."""


class LimnerError(Exception):
    """A fault that the user can mend. The message names the cause and, where there is one, the remedy."""
