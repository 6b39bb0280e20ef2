from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def name_the_handlers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Format 1 stored the dotted path of a chunk's handler."""
    chunks = apps.get_model("jobs", "Chunk").objects
    chunks.filter(handler="scoring.analysis.stored_scores.score_chunk").update(handler="metric-statistics")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [migrations.RunPython(name_the_handlers)]
