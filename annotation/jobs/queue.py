"""Queueing jobs, and putting back those that were cut off."""

import logging
import time
from datetime import timedelta

from celery import current_app
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.jobs.models import Job, JobState
from annotation.projects.models import Project

RUN_JOB_TASK = "ortolan.run_job"
HELP_TASK = "ortolan.help_with_job"
PRESUMED_DEAD_AFTER = timedelta(seconds=30)
NOTIFY_AGAIN_AFTER = timedelta(seconds=15)
MOST_CRASHES = 3
# A frozen broker costs each caller a timeout, so after a failure it is left alone for a while.
BROKER_REST_SECONDS = 5

logger = logging.getLogger(__name__)
_broker_rests_until = 0.0


@transaction.atomic
def enqueue(project: Project, kind: str) -> Job:
    """Queues the job with the caller's transaction. Requests made while one waits collapse into it."""
    # The lock keeps a worker from claiming the waiting job before the caller's changes are visible.
    job, created = Job.objects.select_for_update().get_or_create(
        project=project, kind=kind, state=JobState.QUEUED
    )
    if created:
        transaction.on_commit(lambda: notify_workers(job.pk))
    return job


def current_job(project: Project, kind: str) -> Job | None:
    """The running job, or else the waiting one, or else the last."""
    jobs = project.jobs.filter(kind=kind)
    return jobs.filter(state=JobState.RUNNING).first() or jobs.order_by("id").last()


def notify_workers(job_id: int, task: str = RUN_JOB_TASK) -> bool:
    """Tells the workers about a job. If the broker is down, a sweep finds the job later."""
    global _broker_rests_until
    if time.monotonic() < _broker_rests_until:
        return False
    try:
        current_app.send_task(task, [job_id], ignore_result=True)
    except Exception as error:  # Each transport has errors of its own, and none may fail the request.
        _broker_rests_until = time.monotonic() + BROKER_REST_SECONDS
        logger.warning("The broker did not take job %s, which waits for a later sweep: %s", job_id, error)
        return False
    return True


def put_back(abandoned: QuerySet[Job], *, pause: timedelta | None = None) -> None:
    """Queues running jobs again, unless a newer one waits or they keep killing their workers.

    It counts as a crash unless there is a `pause`, or the heartbeat was cleared by an orderly stop.
    """
    for job in abandoned.filter(state=JobState.RUNNING):
        unchanged = abandoned.filter(pk=job.pk, state=JobState.RUNNING, attempt=job.attempt)
        has_crashed = pause is None and job.heartbeat_at is not None
        crashes = job.crashes + 1 if has_crashed else job.crashes
        now = timezone.now()
        if crashes >= MOST_CRASHES:
            error = f"The worker stopped {crashes} times in this job. It may have run out of memory."
            unchanged.update(state=JobState.FAILED, error=error, finished_at=now)
            logger.error("Job %s (%s) is given up. %s", job.pk, job.kind, error)
            continue
        logger.info("Job %s (%s) was cut off, and waits again", job.pk, job.kind)
        try:
            with transaction.atomic():
                rung_at = now + pause if pause else None
                if unchanged.update(
                    state=JobState.QUEUED, crashes=crashes, progress=0, step="", rung_at=rung_at
                ):
                    job.chunks.all().delete()
        except IntegrityError:
            unchanged.delete()


def put_back_silent() -> None:
    is_silent = Q(heartbeat_at=None) | Q(heartbeat_at__lt=timezone.now() - PRESUMED_DEAD_AFTER)
    put_back(Job.objects.filter(is_silent))
