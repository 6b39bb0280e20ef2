from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from annotation.projects.members.format_1_raters import give_pseudonyms


def hide_names(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Stored results hold the names too. They are computed again when they are next asked for."""
    for project in apps.get_model("projects", "Project").objects.all():
        if give_pseudonyms(apps, project.pk):
            project.reports.exclude(kind__in=["inputs", "oracle"]).delete()
            project.drawings.all().delete()


class Migration(migrations.Migration):
    dependencies = [("projects", "0004_blanks"), ("scoring", "0001_initial")]

    operations = [migrations.RunPython(hide_names, migrations.RunPython.noop)]
