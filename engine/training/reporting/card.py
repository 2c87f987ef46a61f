"""The model card: what a model learnt from, for how long, on what, and how well."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import msgspec

from limner.engine.decoding.folder import MANIFEST, Manifest, ModelFolder
from limner.engine.storage import write_atomically
from limner.engine.training.reporting.results import Table
from limner.engine.training.safe_writes import explained_writes


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n")
    write_atomically(folder / "README.md", _render(manifest).encode())


def add_figures(folder: ModelFolder, tables: Iterable[Table]) -> None:
    """A table replaces an earlier one of the same title."""
    card = folder.manifest.card
    by_title = {table["title"]: table for table in card.get("figures", [])}
    card["figures"] = list((by_title | {table.title: asdict(table) for table in tables}).values())
    with explained_writes(folder.path):
        write_manifest(folder.path, folder.manifest)


def markdown(table: Table) -> str:
    rows = [table.columns, ["---"] * len(table.columns), *table.cells()]
    lines = ["| " + " | ".join(cell.replace("|", r"\|").replace("\n", " ") for cell in row) + " |" for row in rows]
    return "\n\n".join(filter(None, [f"## {table.title}", "\n".join(lines), table.note]))


def _render(manifest: Manifest) -> str:
    card = manifest.card
    sizes = ", ".join(f"{name} {value}" for name, value in manifest.config.items())
    facts = Table("Training", ["Fact", "Value"], [*card.get("training", {}).items(), ("Configuration", sizes)])
    tables = [facts, *(Table(**table) for table in card.get("figures", []))]
    return "\n\n".join([f"# Model card: {manifest.name}", card["summary"], *map(markdown, tables)]) + "\n"
