"""Where shipped and derived data live, and how files are written."""

from __future__ import annotations

import os
import shutil
import uuid
from importlib.resources import files
from pathlib import Path

from platformdirs import user_cache_path


def shipped(*parts: str) -> Path:
    """A path inside the package's `data` folder."""
    return Path(str(files("limner.data")), *parts)


def cache_path(*parts: str) -> Path:
    """A path inside the user's cache folder, which `LIMNER_CACHE` overrides. Nothing is created."""
    return Path(os.environ.get("LIMNER_CACHE") or user_cache_path("limner", appauthor=False), *parts)


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, never a part. An existing file keeps its mode, a link its target."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
