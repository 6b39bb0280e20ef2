from typing import Any

import django.utils.timezone
from django.db import migrations, models


def mark_the_revoked(apps: Any, schema_editor: Any) -> None:
    members = apps.get_model("projects", "Member").objects
    linked = apps.get_model("projects", "Link").objects.values("member")
    members.filter(pk__in=linked).exclude(pk__in=linked.filter(revoked_at=None)).update(is_revoked=True)


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0006_retired_documents"),
    ]

    operations = [
        migrations.CreateModel(
            name="SentForm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("form", models.CharField(db_index=True, max_length=64)),
                ("entries", models.CharField(max_length=64, unique=True)),
                ("sent_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("answer", models.BinaryField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="is_revoked",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(mark_the_revoked, migrations.RunPython.noop),
    ]
