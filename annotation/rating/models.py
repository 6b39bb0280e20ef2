"""Work handed out, and what raters have entered. Scores go by category; a missing one is absent."""

from django.db import models
from django.db.models import F, Q

from annotation.projects.models import Document, Member, Translation


class Status(models.TextChoices):
    ASSIGNED = "assigned", "Not started"
    STARTED = "started", "In progress"
    SUBMITTED = "submitted", "Submitted"


class Assignment(models.Model):
    """A passage of one document, given to one member."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    document = models.ForeignKey(Document, models.RESTRICT, related_name="assignments")
    first_segment = models.PositiveIntegerField()
    last_segment = models.PositiveIntegerField()
    # The place in the member's own order of documents.
    position = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.ASSIGNED)
    minutes = models.FloatField(null=True)
    active_seconds = models.FloatField(null=True)
    submitted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(first_segment__gte=1, last_segment__gte=F("first_segment")),
                name="passage_in_order",
            )
        ]

    @property
    def passage(self) -> range:
        return range(self.first_segment, self.last_segment + 1)


class Column(models.Model):
    """Which translation stands at a place in the grid, and its scores for the whole passage."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="columns", db_index=False)
    number = models.PositiveSmallIntegerField()
    translation = models.ForeignKey(Translation, models.RESTRICT, related_name="columns")
    # Positions that had no text when the work was handed out. Filling them later does not change the work.
    gaps = models.JSONField(default=list)
    scores = models.JSONField(default=dict)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["assignment", "number"], name="column_number"),
            models.UniqueConstraint(fields=["assignment", "translation"], name="column_translation"),
        ]


class SegmentRating(models.Model):
    column = models.ForeignKey(Column, models.CASCADE, related_name="ratings", db_index=False)
    position = models.PositiveIntegerField()
    scores = models.JSONField(default=dict)
    post_edit = models.TextField(null=True)  # noqa: DJ001  (null is untouched, empty is emptied)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "position"], name="one_rating")]


class Comment(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="comments", db_index=False)
    position = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "position"], name="one_comment")]
