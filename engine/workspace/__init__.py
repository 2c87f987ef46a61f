"""Source roots, classpaths, and the index of the user's code."""

from limner.engine.workspace.workspace import Workspace

__all__ = ["Workspace"]
