from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("consensus", "0001_initial")]

    operations = [
        migrations.RenameModel("Text", "RoundText"),
        migrations.RenameModel("Entry", "HistoryEntry"),
    ]
