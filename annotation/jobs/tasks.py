"""The Celery tasks. Each only names a job, whose state is in the database."""

from celery import shared_task
from django.db import close_old_connections

from annotation.jobs import chunks, queue, running
from annotation.jobs.child_process import ChildProcess

# Set by the server for the worker that shares its process.
child: ChildProcess | None = None


@shared_task(name=queue.RUN_JOB_TASK)  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    close_old_connections()
    job = running.claim(job_id)
    if job is None:
        return
    if child is None:
        running.perform(job)
    elif not child.call("annotation.jobs.running.perform_attempt", job.pk, job.attempt):
        queue.put_back(running.JobRun(job).still_ours())


@shared_task(name=queue.HELP_TASK)  # type: ignore[untyped-decorator]
def help_with_job(job_id: int) -> None:
    close_old_connections()
    if child is None:
        chunks.help_with(job_id)
    else:
        child.call("annotation.jobs.chunks.help_with", job_id)
