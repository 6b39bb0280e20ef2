"""A process for the jobs of the worker inside the server.

Computing in a thread of the web process would hold the interpreter lock against every save.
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


def lower_priority() -> None:
    """A job may wait, and a save should not. Windows has no such call."""
    if hasattr(os, "nice"):
        os.nice(10)


def _prepare_for_jobs() -> None:
    lower_priority()
    prepare()


def _call(function: str, *arguments: int) -> None:
    close_old_connections()
    import_string(function)(*arguments)


class ChildProcess:
    """Starts with the first job and stays, so that later jobs find their libraries loaded."""

    def __init__(self) -> None:
        self.pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.pool:
            self.pool.shutdown()

    def call(self, function: str, *arguments: int) -> bool:
        """Returns False if the process died in the job."""
        if self.pool is None:
            self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare_for_jobs)
        try:
            self.pool.submit(_call, function, *arguments).result()
        except BrokenProcessPool:
            self.pool = None
            return False
        return True
