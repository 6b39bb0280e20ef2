"""A request that waits for jobs, without taking a thread from the requests that do not."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from django.conf import settings
from django.db import connection

from annotation.jobs.models import Job

POLL_SECONDS = 0.25

# Set by Ortolan's web server. It stands another thread in for this one, or gives False if too many wait.
stand_in: Callable[[], AbstractContextManager[bool]] = lambda: nullcontext(True)  # noqa: E731


def wait_for(outstanding: Callable[[], list[Job]]) -> list[Job]:
    """Asks until nothing is outstanding, a job has failed, or patience ends. Returns the last answer."""
    jobs = outstanding()
    if not jobs:
        return jobs
    deadline = time.monotonic() + settings.PATIENCE_SECONDS
    with stand_in() as may_wait:
        while may_wait and jobs and all(job.is_pending for job in jobs) and time.monotonic() < deadline:
            if not connection.in_atomic_block:
                # Connections are scarcer than threads.
                connection.close()
            time.sleep(POLL_SECONDS)
            jobs = outstanding()
    return jobs
