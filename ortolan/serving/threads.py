"""Keeps the web server's number of free threads up while some requests wait for a job."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

THREADS = 8
MOST_WAITING = 32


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
