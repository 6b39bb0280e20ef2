"""The queue of background jobs, and the processes that serve it."""

from django.db import models
from django.db.models import Q

from annotation.projects.models import Project


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    """A piece of background work. This table is the queue; the broker only says when to look at it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=40)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED, db_index=True)
    # Counts claims, and so tells a worker that was given up for dead from the one that took over.
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    queued_at = models.DateTimeField(auto_now_add=True)
    # When the workers were last notified of it. A time in the future holds the job back.
    rung_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind", "state"],
                condition=Q(state__in=[JobState.QUEUED, JobState.RUNNING]),
                name="one_queued_and_one_running",
            )
        ]

    @property
    def is_pending(self) -> bool:
        return self.state in (JobState.QUEUED, JobState.RUNNING)


class Chunk(models.Model):
    """A part of a running job that any worker may do. It is deleted when it is done."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    handler = models.CharField(max_length=200)
    payload = models.JSONField()
    is_claimed = models.BooleanField(default=False)


class Duty(models.TextChoices):
    WORKER = "worker"
    SCHEDULER = "scheduler"


class Presence(models.Model):
    """When a process last reported that it is there."""

    duty = models.CharField(max_length=10, choices=Duty)
    host = models.CharField(max_length=255)
    process = models.PositiveIntegerField()
    seen_at = models.DateTimeField()
