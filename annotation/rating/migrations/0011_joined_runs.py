from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rating", "0010_open_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="joined",
            field=models.JSONField(default=list),
        ),
    ]
