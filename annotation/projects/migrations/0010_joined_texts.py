from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0009_revocations"),
    ]

    operations = [
        migrations.AddField(
            model_name="translatedsegment",
            name="is_joined",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name="translatedsegment",
            index=models.Index(
                condition=models.Q(("is_joined", True)), fields=["translation"], name="joined_texts"
            ),
        ),
        migrations.AddConstraint(
            model_name="translatedsegment",
            constraint=models.CheckConstraint(
                condition=models.Q(("is_joined", False), ("text", ""), _connector="OR"),
                name="joined_has_no_text",
            ),
        ),
    ]
