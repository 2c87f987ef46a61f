"""Running batches of files on several processes, with results in order."""

from __future__ import annotations

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from limner.engine.errors import LimnerError

T = TypeVar("T")
BATCH_FILES = 100


def batches(files: Sequence[str]) -> list[Sequence[str]]:
    return [files[start : start + BATCH_FILES] for start in range(0, len(files), BATCH_FILES)]


def run_in_order(tasks: Sequence[Callable[[], T]], jobs: int) -> Generator[T, None, None]:
    """One job runs here. With more, tasks must be picklable; only a few are ahead at a time, to bound memory."""
    jobs = min(jobs, len(tasks))
    if jobs <= 1:
        yield from (task() for task in tasks)
        return
    # Not fork: the progress bar has a thread running.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _leave_interrupts_to_parent)
    try:
        yield from _results((pool.submit(task) for task in tasks), ahead=4 * jobs)
    except BrokenProcessPool as error:
        raise LimnerError(
            "A worker died, perhaps for lack of memory. Run the command again with fewer --jobs; it resumes."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _results(submitted: Iterable[Future[T]], ahead: int) -> Iterator[T]:
    running: deque[Future[T]] = deque()
    for future in submitted:
        running.append(future)
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
