"""Writers that wait for SQLite are committed together.

SQLite has one writer at a time, and makes the others sleep for longer than a save takes. Here the thread
whose turn it is does the work of all who wait, and syncs the disk once. No one hears an answer before that.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import OperationalError, transaction

Result = TypeVar("Result")


@dataclass
class _Write:
    work: Callable[[], Any]
    result: Any = None
    error: BaseException | None = None
    is_answered: bool = False

    def run(self) -> None:
        try:
            self.result = self.work()
        except Exception as error:
            self.error = error


def _commit_together(writes: list[_Write]) -> None:
    """A write's own transaction becomes a savepoint, so one that fails takes no other with it."""
    try:
        with transaction.atomic():
            for write in writes:
                write.run()
                # A full disk ends the whole transaction, and with it the writes that went well.
                if transaction.get_rollback():
                    raise OperationalError(f"A shared commit was rolled back: {write.error}")
    except BaseException as error:
        for write in writes:
            write.error = error


class SharedCommits:
    def __init__(self) -> None:
        self._turn_ended = threading.Condition()
        self._waiting: list[_Write] = []
        self._is_writing = False

    def run(self, work: Callable[[], Result]) -> Result:
        """Returns or raises as `work` does, which may run in another thread."""
        write = _Write(work)
        if writes := self._wait_for_turn(write):
            self._take_turn(writes)
        if write.error:
            raise write.error
        result: Result = write.result
        return result

    def _wait_for_turn(self, write: _Write) -> list[_Write]:
        """The writes that this thread is to do. There are none if another has done this one meanwhile."""
        with self._turn_ended:
            self._waiting.append(write)
            self._turn_ended.wait_for(lambda: write.is_answered or not self._is_writing)
            if write.is_answered:
                return []
            self._is_writing = True
            writes = self._waiting
            self._waiting = []
            return writes

    def _take_turn(self, writes: list[_Write]) -> None:
        try:
            if len(writes) == 1:
                writes[0].run()
            else:
                _commit_together(writes)
        finally:
            with self._turn_ended:
                for write in writes:
                    write.is_answered = True
                self._is_writing = False
                self._turn_ended.notify_all()
