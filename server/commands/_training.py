"""The options and the progress log that `limner train` and `limner eval` share."""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from limner.server.terminal import progress_bar

_LOG_SECONDS = 30


def add_corpus_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--corpus", metavar="DIR", help="own, manifest or a folder (default: own if you have built it, else manifest)"
    )


def corpus_folder(argument: str | None) -> Path:
    from limner.engine.training.corpus.records import records_folder

    if argument is None:
        return records_folder(own=records_folder(own=True).exists())
    return records_folder(own=argument == "own") if argument in ("own", "manifest") else Path(argument)


def natural(argument: str) -> int:
    if not argument.isdecimal() or len(argument) > 9:
        raise argparse.ArgumentTypeError(f"{argument!r} is not a whole number below one billion")
    return int(argument)


@contextmanager
def logged_progress() -> Iterator[Callable[[str, float | None], None]]:
    """A bar on a terminal, and a line now and then in a log."""
    logged = time.monotonic()

    def log(message: str, share: float | None) -> None:
        nonlocal logged
        if time.monotonic() - logged >= _LOG_SECONDS:
            logged = time.monotonic()
            print(message if share is None else f"{share:4.0%} {message}", file=sys.stderr, flush=True)

    with progress_bar() as bar:
        yield bar if sys.stderr.isatty() else log
