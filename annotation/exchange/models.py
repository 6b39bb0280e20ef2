from django.db import models

from annotation.common.limits import NAME_CHARACTERS
from annotation.projects.models import Project


class UploadStep(models.TextChoices):
    PREVIEW = "preview"
    IMPORT = "import"


class Upload(models.Model):
    """Files between their upload and their import. In the database, where every process can reach them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    actor = models.CharField(max_length=NAME_CHARACTERS)
    uploaded_at = models.DateTimeField(auto_now_add=True)
    # Whether a worker reads it, and not the request.
    is_large = models.BooleanField()
    choices = models.JSONField(default=dict)
    # What is to be done with those choices next, or empty. Each request for a step has its own number.
    wanted = models.CharField(max_length=10, choices=UploadStep, blank=True)
    request_number = models.PositiveIntegerField(default=0)
    # How often a worker has begun that step.
    starts = models.PositiveIntegerField(default=0)
    outcome = models.JSONField(default=dict)
    is_imported = models.BooleanField(default=False)


class UploadedFile(models.Model):
    """A file, or a piece of a large one. Its pieces share its number, and are in the order of their ids."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    number = models.PositiveBigIntegerField(default=0)
    name = models.CharField(max_length=255)
    content = models.BinaryField()
