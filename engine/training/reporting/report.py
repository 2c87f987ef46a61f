"""Every model's tables, learning curve and pictures as one HTML page."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from limner.engine.decoding.folder import ModelFolder
from limner.engine.errors import LimnerError
from limner.engine.storage import write_atomically
from limner.engine.training.reporting.results import Markup, Picture, Section, Table
from limner.engine.training.safe_writes import explained_writes

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Limner's models</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color: #222; }
h2 { border-bottom: 2px solid #222; margin-top: 3rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { border-bottom: 1px solid #ddd; padding: .2rem .8rem; text-align: left; }
section { overflow-x: auto; }
img { max-width: 100%; }
.note { color: #555; font-size: .9rem; }
</style>
<h1>Limner's models</h1>
"""


def write_report(folder: Path, sections: Mapping[str, Sequence[Section]], models: Path | None) -> Path:
    """The page stands alone. Its pictures are saved beside it as well, for use elsewhere."""
    parts = [_HEAD]
    with explained_writes(folder):
        for name, own in sections.items():
            parts.append(f"<h2>{escape(name)}</h2>")
            parts += [_render(section, folder) for section in [*own, *_training(name, models)]]
        write_atomically(folder / "index.html", "\n".join(parts).encode(errors="replace"))
    return folder / "index.html"


def _training(name: str, models: Path | None) -> list[Section]:
    try:
        card = ModelFolder.open(name, models).manifest.card
    except LimnerError:  # an evaluation need not be named after one model
        return []
    sections: list[Section] = [Table("Training", ["Fact", "Value"], list(card.get("training", {}).items()))]
    if card.get("curve"):
        steps, training, validation = zip(*card["curve"])
        figure = Figure(figsize=(6, 3), layout="constrained")
        axes = figure.subplots()
        axes.plot(steps, training, marker=".", label="training")
        axes.plot(steps, validation, marker=".", label="validation")
        axes.set(xlabel="step", ylabel="loss")
        axes.legend(frameon=False)
        sections.append(Picture(f"{name}-learning-curve", "Learning curve", figure))
    return sections


def _render(section: Section, folder: Path) -> str:
    match section:
        case Table():
            rows = [_row("th", section.columns), *(_row("td", row) for row in section.cells())]
            body = f"<table>{''.join(rows)}</table>"
        case Picture():
            image = io.BytesIO()
            section.figure.savefig(image, format="png", dpi=110)
            write_atomically(folder / f"{section.name}.png", image.getvalue())
            source = base64.b64encode(image.getvalue()).decode()
            body = f'<img alt="{escape(section.title)}" src="data:image/png;base64,{source}">'
        case Markup():
            body = section.html
    return f'<section><h3>{escape(section.title)}</h3>{body}<p class="note">{escape(section.note)}</p></section>'


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
