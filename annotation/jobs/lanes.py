"""How a worker shares itself out, so that no quick job waits for a long one, and no project for another."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from annotation.jobs.child_process import ChildProcess


class Lane:
    """Runs some jobs at once, each in a process of its own. One project gets one of them at a time."""

    def __init__(self, width: int, niceness: int) -> None:
        self.width = width
        self.niceness = niceness
        self._lock = threading.Lock()
        self._occupants: set[object] = set()
        # One process is kept between jobs, since it has its libraries loaded.
        self._idle: ChildProcess | None = None

    def warm_up(self) -> None:
        """Has a process ready, for a job that someone will be waiting for."""
        with self._lock:
            if self._idle is None and not self._occupants:
                self._idle = ChildProcess(self.niceness)
                self._idle.start()

    @contextmanager
    def place_for(self, occupant: object) -> Iterator[ChildProcess | None]:
        """None if the lane is full, or has that occupant already."""
        child = None
        with self._lock:
            if occupant not in self._occupants and len(self._occupants) < self.width:
                self._occupants.add(occupant)
                child = self._idle or ChildProcess(self.niceness)
                self._idle = None
        try:
            yield child
        finally:
            if child:
                self._leave(occupant, child)

    def _leave(self, occupant: object, child: ChildProcess) -> None:
        with self._lock:
            self._occupants.remove(occupant)
            spare = self._idle
            self._idle = child
        if spare:
            spare.stop()


# The higher the niceness, the sooner a job gives way to saves and to other jobs.
IMPORTS = Lane(width=2, niceness=3)
QUICK = Lane(width=2, niceness=5)
ANALYSES = Lane(width=3, niceness=10)
# Jobs that mostly wait for a service elsewhere, perhaps for hours.
SERVICES = Lane(width=2, niceness=10)

# By the kind of job. Any other kind is an analysis.
BY_KIND: dict[str, Lane] = {}


def lane_of(kind: str) -> Lane:
    return BY_KIND.get(kind, ANALYSES)


def threads_needed() -> int:
    """One for each place, and some that turn jobs away while all places are taken."""
    return IMPORTS.width + QUICK.width + ANALYSES.width + SERVICES.width + 4
