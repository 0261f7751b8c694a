"""Spreading work over the cores, and reporting how far it has come."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from typing import TypeVar

from riskscan.errors import RiskscanError

Task = TypeVar("Task")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much is done, and how much there is."""

_MOST_WORKERS = 8
_NICENESS = 4
"""Workers give way to their parent. Otherwise it falls behind their results, and ends the work on one core."""


def no_progress(label: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def batches(items: Sequence[Task], size: int) -> list[Sequence[Task]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def in_parallel(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """`map` over processes. A single task runs here, so callers batch what is not worth a process."""
    count = min(worker_count(), len(tasks))
    if count < 2:
        yield from map(work, tasks)
        return
    import tempfile
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    scratch, done = tempfile.TemporaryDirectory(prefix="riskscan-", ignore_cleanup_errors=True), 0
    # A spawned Python imports from the folder that it starts in, which must not be the scanned repository.
    with chdir(os.path.dirname(os.__file__)):
        pool = ProcessPoolExecutor(count, initializer=_follow_parent, initargs=(scratch.name,))
        results = pool.map(work, tasks)
    try:
        for result in results:
            done += 1
            yield result
    except BrokenProcessPool:
        raise RiskscanError(
            "A worker process was stopped, perhaps for lack of memory; run riskscan again to resume."
        ) from None
    finally:
        pool.shutdown(wait=done == len(tasks), cancel_futures=True)
        scratch.cleanup()


def _follow_parent(scratch: str) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by kill -9, with no temporary file left."""
    import shutil
    import tempfile
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            shutil.rmtree(scratch, ignore_errors=True)
            os._exit(1)

    tempfile.tempdir = scratch
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
