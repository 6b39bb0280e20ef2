"""A process that does a worker's jobs.

Computing in a thread would hold the interpreter lock against other jobs and, inside the server, every save.
This module is the first that the child imports, so it loads nothing that needs Django set up.
"""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Self

import django
from django.db import close_old_connections
from django.utils.module_loading import import_string


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)


def prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()


def _prepare_for_jobs(niceness: int) -> None:
    # Windows has no such call.
    if hasattr(os, "nice"):
        os.nice(niceness)
    prepare()


def _call(function: str, *arguments: int) -> None:
    close_old_connections()
    import_string(function)(*arguments)


class ChildProcess:
    """Stays between calls, so that later ones find their libraries loaded."""

    def __init__(self, niceness: int = 10) -> None:
        self.niceness = niceness
        self.pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> ProcessPoolExecutor:
        if self.pool is None:
            context = multiprocessing.get_context("spawn")
            self.pool = ProcessPoolExecutor(1, context, _prepare_for_jobs, (self.niceness,))
            # A pool starts its process only for a task.
            self.pool.submit(os.getpid)
        return self.pool

    def stop(self) -> None:
        if self.pool:
            self.pool.shutdown()

    def call(self, function: str, *arguments: int) -> bool:
        """Returns False if the process died in the job."""
        try:
            self.start().submit(_call, function, *arguments).result()
        except BrokenProcessPool:
            self.pool = None
            return False
        return True
