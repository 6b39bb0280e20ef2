"""What every worker and the scheduler do all the time: report, and look for jobs that no one has."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from itertools import count

from django.db import Error, close_old_connections
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.jobs import queue
from annotation.jobs.models import Duty, Job, JobState, Presence

REPORT_EVERY_SECONDS = 10

# What other apps want looked at regularly. Several processes call them, so they must only queue jobs.
EVERY_MINUTE: list[Callable[[], None]] = []

logger = logging.getLogger(__name__)


def present(duty: Duty | str) -> QuerySet[Presence]:
    return Presence.objects.filter(duty=duty, seen_at__gte=timezone.now() - queue.PRESUMED_DEAD_AFTER)


def _report_presence(duty: Duty) -> None:
    now = timezone.now()
    Presence.objects.filter(seen_at__lt=now - queue.PRESUMED_DEAD_AFTER).delete()
    Presence.objects.update_or_create(
        duty=duty, host=socket.gethostname(), process=os.getpid(), defaults={"seen_at": now}
    )


def sweep() -> None:
    queue.put_back_silent()
    now = timezone.now()
    is_due = Q(rung_at=None) | Q(rung_at__lt=now - queue.NOTIFY_AGAIN_AFTER)
    due = Job.objects.filter(is_due, state=JobState.QUEUED).order_by("id")
    for job_id in list(due.values_list("pk", flat=True)):
        job = Job.objects.filter(pk=job_id)
        # First, since a worker that has no room for the job clears it again at once.
        job.update(rung_at=now)
        if not queue.notify_workers(job_id):
            job.update(rung_at=None)
            return


def _keep_sweeping(duty: Duty) -> None:
    for second in count():
        try:
            close_old_connections()
            if second % REPORT_EVERY_SECONDS == 0:
                _report_presence(duty)
            if second % 60 == 0:
                for chore in EVERY_MINUTE:
                    chore()
            sweep()
        except Error as error:
            if second % REPORT_EVERY_SECONDS == 0:
                logger.warning("Could not look for waiting jobs: %s", " ".join(str(error).split()))
        time.sleep(1)


def start(duty: Duty) -> None:
    threading.Thread(target=_keep_sweeping, args=[duty], name="sweep", daemon=True).start()
