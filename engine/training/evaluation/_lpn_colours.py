"""Code coloured by the predictor that wrote it, for the report."""

from __future__ import annotations

import html
from collections.abc import Sequence

from limner.engine.training.reporting.results import Markup

_COLOURS = (
    "#ffd6a5",
    "#caffbf",
    "#9bf6ff",
    "#bdb2ff",
    "#ffc6ff",
    "#fdffb6",
    "#ffadad",
    "#a0c4ff",
    "#b9fbc0",
    "#e2cfc4",
)


def coloured(segments: Sequence[tuple[str, int | None]], fields: Sequence[str]) -> str:
    spans = (html.escape(text) if field is None else _span(text, field, fields) for text, field in segments)
    return f'<pre style="white-space:pre-wrap">{"".join(spans)}</pre>'


def predictor_markup(title: str, blocks: Sequence[str], fields: Sequence[str]) -> Markup:
    legend = " ".join(_span(name, field, fields) for field, name in enumerate(fields))
    note = "The likeliest segmentation of each output. Coloured text is copied from that field; the rest is generated."
    return Markup(title, f"<p>{legend}</p>{''.join(blocks)}", note)


def _span(text: str, field: int, fields: Sequence[str]) -> str:
    style = f"background:{_COLOURS[field]};color:#000"
    return f'<span style="{style}" title="{html.escape(fields[field])}">{html.escape(text)}</span>'
