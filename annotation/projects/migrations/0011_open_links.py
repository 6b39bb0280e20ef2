from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0010_joined_texts"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="is_participant",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="member",
            name="participant_id",
            field=models.CharField(blank=True, db_default="", default="", max_length=200),
        ),
    ]
