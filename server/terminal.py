"""What the command line prints: text, code, warnings and progress. rich is imported only once it is needed."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


@cache
def console(stderr: bool = False) -> Console:
    """Markup is off, so that `[i]` in Java stays text. Style with `style=` or `rich.text.Text`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_code(code: str, language: str = "java") -> None:
    """Highlighted on a terminal, and untouched anywhere else."""
    if not sys.stdout.isatty():
        print(code, end="" if code.endswith("\n") else "\n")
        return
    from rich.syntax import Syntax

    text = Syntax(code, language, theme="ansi_dark", background_color="default").highlight(code)
    text.rstrip()
    console().print(text)


def warn(message: str) -> None:
    console(stderr=True).print(f"limner: {message}", style="yellow")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float | None], None]]:
    """Gives `report(message, share)`; a share of None is unknown. The bar shows on stderr, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda message, share: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        # A bar that has had a total cannot lose it again, so known and unknown shares each have their own.
        known, unknown = bar.add_task("", total=1.0, visible=False), bar.add_task("", total=None, visible=False)

        def report(message: str, share: float | None) -> None:
            bar.update(known, description=message, completed=share or 0.0, visible=share is not None)
            bar.update(unknown, description=message, visible=share is None)

        yield report
