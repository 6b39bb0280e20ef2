import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="domain",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="judgement",
            name="rater",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="judgements",
                to="projects.member",
            ),
        ),
        migrations.AddField(
            model_name="judgementset",
            name="is_penalty",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="translation",
            name="kind",
            field=models.CharField(
                choices=[
                    ("human", "Human"),
                    ("post-edited", "Post-edited MT"),
                    ("machine", "Machine"),
                    ("ort", "Optimal reference"),
                    ("not-optimal", "Consensus text, not optimal"),
                    ("not-stated", "Not stated"),
                ],
                default="not-stated",
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="ErrorSpan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "side",
                    models.CharField(
                        choices=[("source", "Source"), ("translation", "Translation")],
                        default="translation",
                        max_length=12,
                    ),
                ),
                ("start", models.PositiveIntegerField(null=True)),
                ("end", models.PositiveIntegerField(null=True)),
                ("severity", models.CharField(max_length=200)),
                ("category", models.CharField(blank=True, max_length=200)),
                ("note", models.TextField(blank=True)),
                (
                    "judgement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spans",
                        to="projects.judgement",
                    ),
                ),
            ],
        ),
    ]
