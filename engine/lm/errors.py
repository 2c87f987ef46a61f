from limner.engine.errors import LimnerError


class DamagedError(LimnerError):
    """A model's file is cut short or garbled, so a fresh copy may help."""
