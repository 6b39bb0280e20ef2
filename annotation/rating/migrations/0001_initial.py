import django.db.models.deletion
from django.db import migrations, models

import annotation.rating.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_segment", models.PositiveIntegerField()),
                ("last_segment", models.PositiveIntegerField()),
                (
                    "key",
                    models.CharField(default=annotation.rating.models.new_key, max_length=16, unique=True),
                ),
                ("position", models.IntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("assigned", "Not started"),
                            ("started", "In progress"),
                            ("submitted", "Submitted"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="assigned",
                        max_length=10,
                    ),
                ),
                ("minutes", models.FloatField(null=True)),
                ("active_seconds", models.FloatField(null=True)),
                ("submitted_at", models.DateTimeField(null=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="assignments",
                        to="projects.document",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="projects.member",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Column",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("gaps", models.JSONField(default=list)),
                ("scores", models.JSONField(default=dict)),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="columns",
                        to="rating.assignment",
                    ),
                ),
                (
                    "translation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="columns",
                        to="projects.translation",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="rating.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exercise",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_segment", models.PositiveIntegerField()),
                ("last_segment", models.PositiveIntegerField()),
                (
                    "purpose",
                    models.CharField(
                        choices=[("practice", "Practice"), ("check", "Attention check")], max_length=10
                    ),
                ),
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="exercise",
                        to="projects.document",
                    ),
                ),
                ("translations", models.ManyToManyField(related_name="exercises", to="projects.translation")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="assignment",
            name="exercise",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="rating.exercise",
            ),
        ),
        migrations.CreateModel(
            name="Expectation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("ranges", models.JSONField(default=dict)),
                ("feedback", models.TextField(blank=True)),
                ("planted", models.TextField(blank=True)),
                (
                    "exercise",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="expectations",
                        to="rating.exercise",
                    ),
                ),
                (
                    "translation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.translation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SegmentRating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("scores", models.JSONField(default=dict)),
                ("post_edit", models.TextField(null=True)),
                (
                    "column",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="rating.column",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="column",
            constraint=models.UniqueConstraint(fields=("assignment", "number"), name="column_number"),
        ),
        migrations.AddConstraint(
            model_name="column",
            constraint=models.UniqueConstraint(
                fields=("assignment", "translation"), name="column_translation"
            ),
        ),
        migrations.AddConstraint(
            model_name="comment",
            constraint=models.UniqueConstraint(fields=("assignment", "position"), name="one_comment"),
        ),
        migrations.AddConstraint(
            model_name="exercise",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("first_segment__gte", 1), ("last_segment__gte", models.F("first_segment"))
                ),
                name="exercise_passage_in_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("first_segment__gte", 1), ("last_segment__gte", models.F("first_segment"))
                ),
                name="assignment_passage_in_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="expectation",
            constraint=models.UniqueConstraint(
                fields=("exercise", "position", "translation"), name="one_expectation"
            ),
        ),
        migrations.AddConstraint(
            model_name="segmentrating",
            constraint=models.UniqueConstraint(fields=("column", "position"), name="one_rating"),
        ),
    ]
