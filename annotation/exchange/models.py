from django.db import models

from annotation.projects.models import Project


class Upload(models.Model):
    """A file between its upload and its confirmation. In the database, where every process can reach it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    uploaded_at = models.DateTimeField(auto_now_add=True)
