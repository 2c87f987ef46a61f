"""A folder for the JDK's tools to write in. Their own messages would not tell a full disk from a broken JDK."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from limner.engine.errors import LimnerError
from limner.engine.limits import MEGABYTE
from limner.engine.storage import cache_path


@contextmanager
def scratch_folder(megabytes: int) -> Iterator[Path]:
    """In the temporary folder, or else in the cache."""
    refusals = []
    for parent in (None, cache_path().absolute()):
        with ExitStack() as stack:
            try:
                if parent:
                    parent.mkdir(parents=True, exist_ok=True)
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="limner-", dir=parent)))
                if shutil.disk_usage(folder).free < megabytes * MEGABYTE:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                with tempfile.TemporaryFile(dir=folder) as probe:  # A quota shows only when writing.
                    probe.write(bytes(MEGABYTE))
            except OSError as error:
                refusals.append(f"{parent or tempfile.tempdir or 'any temporary folder'} ({error.strerror})")
                continue
            yield folder
            return
    advice = "Free some space, or set TMPDIR or LIMNER_CACHE to another folder."
    raise LimnerError(f"Cannot write {megabytes} MB to {' or to '.join(refusals)}. {advice}")
