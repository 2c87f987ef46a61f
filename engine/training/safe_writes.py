"""Writing training's outputs so that a failure loses nothing that was there before."""

from __future__ import annotations

import errno
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from limner.engine.errors import LimnerError


@contextmanager
def explained_writes(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Free some space" if full else "Make it writable or choose another place"
        raise LimnerError(
            f"Cannot write {target}: {error.strerror or error}. {remedy}, then run the same command again. "
            "Earlier checkpoints and models are untouched."
        ) from error


@contextmanager
def replaced_folder(target: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `target` once it is complete."""
    target = target.resolve()
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex}.partial")
    previous = partial.with_suffix(".previous")
    with explained_writes(target):
        try:
            partial.mkdir(parents=True)
            yield partial
            if target.exists():
                target.rename(previous)
            partial.rename(target)
            shutil.rmtree(previous, ignore_errors=True)
        finally:
            if previous.exists() and not target.exists():
                previous.rename(target)
            shutil.rmtree(partial, ignore_errors=True)
