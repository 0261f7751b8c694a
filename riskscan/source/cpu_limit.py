"""Stopping a parser or a pattern that stalls."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

_POLL_SECONDS = 0.05


class OutOfTime(BaseException):
    """Not an `Exception`, so that no handler inside the interrupted library swallows it."""


def cpu_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise `OutOfTime` in the block once the process has spent that much CPU time on it."""
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        return _by_signal(seconds)
    return _by_watchdog(seconds)


@contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    def expire(number: int, frame: object) -> None:
        raise OutOfTime

    previous = signal.signal(signal.SIGVTALRM, expire)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@contextmanager
def _by_watchdog(seconds: float) -> Iterator[None]:
    """For Windows and other threads. Unlike a signal, it waits for a running regular expression to end."""
    import ctypes

    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread = ctypes.c_ulong(threading.get_ident())
    deadline = time.process_time() + seconds
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
            if time.process_time() > deadline:
                interrupt(thread, ctypes.py_object(OutOfTime))
                return

    watchdog = threading.Thread(target=watch, daemon=True)
    watchdog.start()
    try:
        yield
    finally:
        finished.set()
        watchdog.join()
