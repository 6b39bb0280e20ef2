"""Claiming a job and running its handler."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from errno import ENOSPC

from django.db import Error, IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.common.errors import Refused
from annotation.jobs import queue
from annotation.jobs.models import Job, JobState
from annotation.projects.models import Project

HEARTBEAT_SECONDS = 0.5
# After an outage each attempt waits longer than the last, so these span about five hours.
MOST_ATTEMPTS = 50

# Dotted paths by kind, so that only workers load what the handlers import.
HANDLERS: dict[str, str] = {}

logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was given to another worker meanwhile."""


class JobRun:
    """One attempt at a job, as its handler sees it."""

    def __init__(self, job: Job, listener: Callable[[str], None] | None = None) -> None:
        self.job = job
        self.listener = listener

    def still_ours(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=JobState.RUNNING, attempt=self.job.attempt)

    def report(self, progress: float, step: str) -> None:
        """Cheap to call often: the next heartbeat carries it to the database."""
        if self.listener and step != self.job.step:
            self.listener(step)
        self.job.progress = progress
        self.job.step = step[:200]

    def announce(self, progress: float, step: str) -> None:
        """Before a long transaction, which on SQLite holds the heartbeat up."""
        self.report(progress, step)
        if not connection.in_atomic_block:
            self.still_ours().update(heartbeat_at=timezone.now(), progress=progress, step=self.job.step)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Results stored inside are committed with the job's end, and so exactly once."""
        with transaction.atomic():
            if not self.still_ours().update(state=JobState.DONE, progress=1, finished_at=timezone.now()):
                raise Superseded
            earlier = Job.objects.filter(project=self.job.project, kind=self.job.kind, pk__lt=self.job.pk)
            earlier.filter(state__in=[JobState.DONE, JobState.FAILED]).delete()
            yield

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        """Shows from a thread that the job is alive, and how far it has come."""
        stopped = threading.Event()

        def beat() -> None:
            while not stopped.wait(HEARTBEAT_SECONDS):
                try:
                    self.still_ours().update(
                        heartbeat_at=timezone.now(), progress=self.job.progress, step=self.job.step
                    )
                except Error:
                    connection.close()
            connection.close()

        threading.Thread(target=beat, name="heartbeat", daemon=True).start()
        try:
            yield
        finally:
            stopped.set()


def claim(job_id: int) -> Job | None:
    """Marks a waiting job as running. None if it is not this worker's to run now."""
    try:
        with transaction.atomic():
            waiting = Job.objects.filter(pk=job_id, state=JobState.QUEUED)
            if waiting.update(state=JobState.RUNNING, attempt=F("attempt") + 1, heartbeat_at=timezone.now()):
                return Job.objects.select_related("project").get(pk=job_id)
    except IntegrityError:
        pass  # Its predecessor is still running, and calls it up when it ends.
    return None


def is_outage(error: Exception) -> bool:
    """Whether the database is away or the disk full, which is no fault of the job."""
    return isinstance(error, OperationalError | InterfaceError) or getattr(error, "errno", 0) == ENOSPC


def perform(job: Job, listener: Callable[[str], None] | None = None) -> None:
    """Runs a claimed job to its end: done, or failed with a reason."""
    run = JobRun(job, listener)
    started = time.monotonic()
    try:
        with run.heartbeat():
            import_string(HANDLERS[job.kind])(run)
    except Superseded:
        return
    except KeyboardInterrupt:
        queue.put_back(run.still_ours(), pause=timedelta())
        raise
    except Exception as error:
        if is_outage(error) and job.attempt < MOST_ATTEMPTS:
            # If this fails too, the heartbeat's silence brings the job back.
            with suppress(Error):
                connection.close_if_unusable_or_obsolete()
                queue.put_back(run.still_ours(), pause=(job.attempt - 1) * queue.NOTIFY_AGAIN_AFTER)
            raise
        if not isinstance(error, Refused):
            logger.exception("Job %s (%s) failed", job.pk, job.kind)
        reason = str(error) if isinstance(error, Refused) else f"{type(error).__name__}: {error}"
        run.still_ours().update(state=JobState.FAILED, error=reason, finished_at=timezone.now())
    else:
        took = time.monotonic() - started
        logger.info("Job %s (%s of project %s) took %.1f s", job.pk, job.kind, job.project_id, took)
    Job.objects.filter(project=job.project_id, kind=job.kind, state=JobState.QUEUED).update(rung_at=None)


def perform_attempt(job_id: int, attempt: int) -> None:
    if job := Job.objects.filter(pk=job_id, attempt=attempt).first():
        perform(job)


def run_and_wait(project: Project, kind: str, listener: Callable[[str], None]) -> None:
    """Has the job done, here if no worker gets to it first. For commands, which may have no server."""
    job = queue.enqueue(project, kind)
    while True:
        # A job can vanish in favour of a newer one, which covers it.
        latest = project.jobs.filter(kind=kind, pk__gte=job.pk).order_by("id").first()
        job = latest or queue.enqueue(project, kind)
        if job.state == JobState.DONE:
            return
        if job.state == JobState.FAILED:
            raise Refused(f"The job “{kind}” failed. {job.error}")
        if claimed := claim(job.pk):
            perform(claimed, listener)
        else:
            queue.put_back_silent()
            time.sleep(0.1)
