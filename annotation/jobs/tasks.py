"""The Celery tasks. Each only names a job, whose state is in the database.

They run in the worker's threads, and hand the work itself to a process of the job's lane.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from celery import shared_task
from django.db import connection

from annotation.jobs import lanes, queue, running, sweeping
from annotation.jobs.models import Job, JobState

# While submissions stream in, a quick report would run without end, and raters' pages would wait for it.
REST_SECONDS = 1


@contextmanager
def _own_connection() -> Iterator[None]:
    """A worker has many threads, and they must not each keep a connection to the database."""
    try:
        yield
    finally:
        connection.close()


def _has_its_turn(job: Job) -> bool:
    """Within a lane, a project's jobs start in the order in which they were queued."""
    earlier = Job.objects.filter(project=job.project_id, state=JobState.QUEUED, pk__lt=job.pk)
    return lanes.lane_of(job.kind) not in map(lanes.lane_of, earlier.values_list("kind", flat=True))


def _is_wanted_again(job: Job) -> bool:
    return Job.objects.filter(project=job.project_id, kind=job.kind, state=JobState.QUEUED).exists()


def _run_if_there_is_room(job: Job) -> bool:
    lane = lanes.lane_of(job.kind)
    if not _has_its_turn(job):
        return False
    with lane.place_for(job.project_id) as child:
        claimed = running.claim(job.pk) if child else None
        if not child or not claimed:
            return False
        if lane is lanes.ANALYSES:
            # Starting a process is slow while an analysis takes the processor.
            lanes.IMPORTS.warm_up()
        connection.close()
        if not child.call("annotation.jobs.running.perform_attempt", claimed.pk, claimed.attempt):
            queue.put_back(running.JobRun(claimed).still_ours())
        if lane is lanes.QUICK and _is_wanted_again(job):
            time.sleep(REST_SECONDS)
    return True


@shared_task(name=queue.RUN_JOB_TASK)  # type: ignore[untyped-decorator]
@_own_connection()
def run_job(job_id: int) -> None:
    waiting = Job.objects.filter(pk=job_id, state=JobState.QUEUED)
    job = waiting.first()
    if job is None:
        return
    if _run_if_there_is_room(job):
        sweeping.sweep()
    else:
        # The next sweep offers it again, perhaps to another worker.
        waiting.update(rung_at=None)


@shared_task(name=queue.HELP_TASK)  # type: ignore[untyped-decorator]
def help_with_job(job_id: int) -> None:
    """Takes only room that is free. The job's own worker does the chunks that no one helps with."""
    with lanes.ANALYSES.place_for(object()) as child:
        if child:
            child.call("annotation.jobs.chunks.help_with", job_id)
