from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rating", "0011_shared_attempts"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="joined",
            field=models.JSONField(default=list),
        ),
    ]
