"""What an evaluation is asked, and what it answers with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

Progress: TypeAlias = Callable[[str, float | None], None]


def silent(message: str, done: float | None) -> None:
    """The `Progress` of a caller that shows none."""


@dataclass(frozen=True)
class Request:
    corpus: Path
    models: Path | None = None  # the user's own models; None for the shipped ones
    papers: Path | None = None  # the folder that holds the papers' benchmarks, when those are to be run
    cpu_minutes: float | None = None  # for each model that the evaluation trains in order to compare them
    limit: int | None = None  # on the test cases
    seed: int = 0
    threads: int = 1
    pictures: bool = False  # whether a report is being written
    progress: Progress = silent


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]
    note: str = ""

    def cells(self) -> list[list[str]]:
        return [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in self.rows]


@dataclass(frozen=True)
class Picture:
    """The report shows `figure`, a `matplotlib.figure.Figure`, and also saves it as `name`.png."""

    name: str
    title: str
    figure: Any
    note: str = ""


@dataclass(frozen=True)
class Markup:
    """HTML for the report, in which the evaluation has escaped all text."""

    title: str
    html: str
    note: str = ""


Section: TypeAlias = Table | Picture | Markup
