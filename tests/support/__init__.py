"""Helpers that tests share."""

from tests.support.cursor import at_cursor, split_cursor, write_files
from tests.support.javac import javac_errors

__all__ = ["at_cursor", "javac_errors", "split_cursor", "write_files"]
