"""Queueing jobs, and putting back those whose worker has died."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from itertools import count

from celery import current_app
from django.db import DatabaseError, IntegrityError, close_old_connections, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.jobs.models import Job, State
from annotation.projects.models import Project

RUN_JOB_TASK = "ortolan.run_job"
HELP_TASK = "ortolan.help_with_job"
SWEEP_SECONDS = 1
SILENCE_OF_THE_DEAD = timedelta(seconds=30)
RING_AGAIN_AFTER = timedelta(seconds=15)
MOST_ATTEMPTS = 3

# What other apps want looked at regularly. Every worker calls them, so they must only queue jobs.
EVERY_MINUTE: list[Callable[[], None]] = []

logger = logging.getLogger(__name__)


@transaction.atomic
def enqueue(project: Project, kind: str) -> Job:
    """Queues the job with the caller's transaction. Requests made while one waits collapse into it."""
    # The lock keeps a worker from claiming the waiting job before the caller's changes are visible.
    job, created = Job.objects.select_for_update().get_or_create(
        project=project, kind=kind, state=State.QUEUED
    )
    if created:
        transaction.on_commit(lambda: ring(job.pk))
    return job


def current_job(project: Project, kind: str) -> Job | None:
    """The running job, or else the waiting one, or else the last."""
    jobs = project.jobs.filter(kind=kind)
    return jobs.filter(state=State.RUNNING).first() or jobs.order_by("id").last()


def ring(job_id: int, task: str = RUN_JOB_TASK) -> bool:
    """Tells the workers about a job. If the broker is down, a sweep finds the job later."""
    try:
        current_app.send_task(task, [job_id], ignore_result=True)
    except Exception as error:  # Each transport has errors of its own, and none may fail the request.
        logger.warning("The broker did not take job %s, which waits for the next sweep: %s", job_id, error)
        return False
    return True


def put_back(abandoned: QuerySet[Job]) -> None:
    """Queues running jobs again, unless a newer one waits or they keep killing their workers."""
    for job in abandoned.filter(state=State.RUNNING):
        unchanged = abandoned.filter(pk=job.pk, state=State.RUNNING, attempt=job.attempt)
        if job.attempt >= MOST_ATTEMPTS:
            error = f"The worker stopped {job.attempt} times in this job. It may have run out of memory."
            unchanged.update(state=State.FAILED, error=error, finished_at=timezone.now())
            continue
        try:
            with transaction.atomic():
                unchanged.update(state=State.QUEUED, progress=0, step="", rung_at=None)
        except IntegrityError:
            unchanged.delete()


def put_back_silent() -> None:
    put_back(Job.objects.filter(heartbeat_at__lt=timezone.now() - SILENCE_OF_THE_DEAD))


def sweep() -> None:
    put_back_silent()
    now = timezone.now()
    waiting = Job.objects.filter(Q(rung_at=None) | Q(rung_at__lt=now - RING_AGAIN_AFTER), state=State.QUEUED)
    for job_id in list(waiting.values_list("pk", flat=True)):
        if not ring(job_id):
            return
        Job.objects.filter(pk=job_id).update(rung_at=now)


def start_sweeping() -> None:
    def keep_sweeping() -> None:
        for turn in count():
            try:
                close_old_connections()
                for chore in EVERY_MINUTE if turn % (60 // SWEEP_SECONDS) == 0 else ():
                    chore()
                sweep()
            except DatabaseError as error:
                logger.warning("Could not look for waiting jobs: %s", error)
            time.sleep(SWEEP_SECONDS)

    threading.Thread(target=keep_sweeping, name="sweep", daemon=True).start()
