from django.apps.registry import Apps
from django.db import migrations

from annotation.rating.campaigns.unplanned_work import file_unplanned_work


def add_campaigns(apps: Apps, schema_editor: object) -> None:
    for project_id in apps.get_model("projects", "Project").objects.values_list("pk", flat=True):
        file_unplanned_work(apps, project_id, may_be_handed_out=True)
    # These were begun and never saved, and no one has them.
    apps.get_model("rating", "Exercise").objects.filter(assignments=None, expectations=None).update(
        is_draft=True
    )


class Migration(migrations.Migration):
    dependencies = [("rating", "0005_campaigns")]

    operations = [migrations.RunPython(add_campaigns, migrations.RunPython.noop)]
