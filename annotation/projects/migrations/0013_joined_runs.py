from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0012_shared_attempts"),
    ]

    operations = [
        migrations.AddField(
            model_name="judgement",
            name="last_position",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
