from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="report",
            name="kind",
            field=models.CharField(
                choices=[
                    ("ranking", "Ranking"),
                    ("ratings", "Rating report"),
                    ("references", "Reference report"),
                    ("errors", "Error report"),
                    ("metrics", "More metrics"),
                    ("answer", "Answer"),
                    ("inputs", "Tuning set"),
                    ("oracle", "Reachability"),
                ],
                max_length=20,
            ),
        ),
    ]
