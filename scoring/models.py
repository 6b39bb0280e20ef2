from django.db import models

from annotation.projects.models import Project

ANALYSIS = "analysis"


class Results(models.Model):
    """What the last analysis of a project found. It can always be computed again."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    # When the data was read. Later work is not in here.
    data_as_of = models.DateTimeField()
    # Lists of rows by table name, and the settings that produced them.
    tables = models.JSONField()
    settings = models.JSONField()
