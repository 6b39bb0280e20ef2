from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def move_domains(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Format 1 kept a document's domain among its notes."""
    manager = apps.get_model("projects", "Document").objects
    documents = list(manager.filter(notes__has_key="domain"))
    for document in documents:
        document.domain = document.notes.pop("domain")[:200]
    manager.bulk_update(documents, ["domain", "notes"], 500)


class Migration(migrations.Migration):
    dependencies = [("projects", "0002_raters_domains_and_spans")]

    operations = [migrations.RunPython(move_domains)]
