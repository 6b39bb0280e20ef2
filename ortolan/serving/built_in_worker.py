"""What `serve` runs beside the web server: a Celery worker, and the scheduler's work."""

import threading
from contextlib import suppress

from django.conf import settings
from django.db import Error

from annotation.jobs import lanes, queue, sweeping
from annotation.jobs.models import Duty, Job
from ortolan.celery import app
from ortolan.serving import housekeeping


def start_worker() -> None:
    if not settings.REDIS_URL:
        # With no other worker, whatever seems to be running was cut off with the last server.
        queue.put_back(Job.objects.all())
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=lanes.threads_needed(),
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    threading.Thread(target=worker.start, name="celery", daemon=True).start()
    sweeping.start(Duty.WORKER)
    threading.Thread(target=housekeeping.run_forever, name="housekeeping", daemon=True).start()


def stop_worker() -> None:
    """Being stopped is not held against the running job."""
    if not settings.REDIS_URL:
        with suppress(Error):
            Job.objects.update(heartbeat_at=None)
