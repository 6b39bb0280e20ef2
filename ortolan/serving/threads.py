"""The web server's threads: where they run, and how enough stay free while some requests wait for a job."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

THREADS = 8
MOST_WAITING = 32
# In /proc's line on a thread, counted from after its name.
PRESENT_CORE_FIELD = 36


def keep_to_this_core() -> None:
    """Holds for this thread and those that it starts, and so not for the worker and its processes.

    Python runs one thread at a time anyway. Passing its lock between cores took 40% of a busy server's time.
    """
    # Only Linux has both, and some sandboxes allow neither.
    if sys.platform != "linux":
        return
    with suppress(OSError):
        after_name = Path("/proc/thread-self/stat").read_text().rpartition(")")[2]
        os.sched_setaffinity(0, [int(after_name.split()[PRESENT_CORE_FIELD])])


class Dispatcher(Protocol):
    def set_thread_count(self, count: int) -> None: ...


class StandIns:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._lock = threading.Lock()
        self._waiting = 0

    def _count(self, change: int) -> bool:
        with self._lock:
            if self._waiting + change > MOST_WAITING:
                return False
            self._waiting += change
            self._dispatcher.set_thread_count(THREADS + self._waiting)
            return True

    @contextmanager
    def for_this_thread(self) -> Iterator[bool]:
        has_one = self._count(1)
        try:
            yield has_one
        finally:
            if has_one:
                self._count(-1)
