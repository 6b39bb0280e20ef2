import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0008_corrections"),
    ]

    operations = [
        migrations.CreateModel(
            name="Revocation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "what",
                    models.CharField(
                        choices=[
                            ("link", "Link"),
                            ("token", "Token"),
                            ("password", "Password"),
                            ("account", "Account"),
                            ("name", "Name"),
                        ],
                        max_length=10,
                    ),
                ),
                ("subject", models.CharField(max_length=64)),
                ("kept", models.JSONField(default=list)),
            ],
        ),
        migrations.AddField(
            model_name="link",
            name="accepted_at",
            field=models.DateTimeField(null=True),
        ),
    ]
