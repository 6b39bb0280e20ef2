from django.db import models

from annotation.projects.models import Project


class ReportKind(models.TextChoices):
    RATINGS = "ratings", "Rating report"
    REFERENCES = "references", "Reference report"
    ANSWER = "answer", "Answer"


# The two main reports have jobs of their own names. These compute what people ask for, and draw ahead of
# time.
REQUESTS_JOB = "requests"
FIGURES_JOB = "figures"


class DataVersion(models.Model):
    """Counts the changes to what a project's reports are made from."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    number = models.PositiveBigIntegerField(default=0)


class Report(models.Model):
    """What an analysis found. It can always be computed again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reports")
    kind = models.CharField(max_length=20, choices=ReportKind)
    # A filter or a question, and its digest. Both are empty for a main report.
    parameters = models.JSONField(default=dict)
    key = models.CharField(max_length=64, blank=True)
    is_wanted = models.BooleanField(default=False)
    asked_at = models.DateTimeField(auto_now_add=True)
    # The data that it was made from. Null until it has been computed.
    version = models.PositiveBigIntegerField(null=True)
    data_as_of = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    settings = models.JSONField(default=dict)
    sections = models.JSONField(default=list)
    # Rows by table name, with the columns that scoring/tables.py gives.
    tables = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "kind", "key"], name="one_report")]


class ScoreBlock(models.Model):
    """Statistics of some texts against their references, under one metric's settings."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="score_blocks")
    signature = models.CharField(max_length=200)
    # Little-endian arrays: a 64-bit digest of the texts, and a row of counts for each.
    # The limit on a segment's length keeps a count within 16 bits.
    keys = models.BinaryField()
    statistics = models.BinaryField()


class Drawing(models.Model):
    """A figure as SVG, known by the digest of what it shows."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="drawings")
    digest = models.CharField(max_length=64)
    svg = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_drawing")]
