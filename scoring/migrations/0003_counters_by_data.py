from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone


def outdate_results(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Format 1's results came by other methods and have other columns, so all are computed again."""
    apps.get_model("scoring", "TablePart").objects.all().delete()
    apps.get_model("scoring", "Report").objects.update(
        version=None, data_as_of=None, error="", settings={}, sections=[], table_names=[]
    )
    apps.get_model("scoring", "DataVersion").objects.update(
        texts=models.F("texts") + 1, catch_up_at=timezone.now()
    )


class Migration(migrations.Migration):
    dependencies = [("scoring", "0002_ranking_report")]

    operations = [
        migrations.RenameField("dataversion", "number", "ratings"),
        migrations.AddField("dataversion", "judgements", models.PositiveBigIntegerField(default=0)),
        migrations.AddField("dataversion", "methods", models.PositiveBigIntegerField(default=0)),
        migrations.AddField("dataversion", "catch_up_at", models.DateTimeField(null=True)),
        migrations.RunPython(outdate_results, migrations.RunPython.noop),
    ]
