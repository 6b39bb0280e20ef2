from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("exchange", "0001_initial")]

    operations = [
        migrations.AddField("uploadedfile", "number", models.PositiveBigIntegerField(default=0)),
        # Until now, each row was a whole file.
        migrations.RunSQL("UPDATE exchange_uploadedfile SET number = id"),
    ]
