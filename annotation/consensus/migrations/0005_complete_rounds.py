import json

from django.apps.registry import Apps
from django.db import migrations

from annotation.consensus.format_1_rounds import complete_rounds


def complete_all_rounds(apps: Apps, schema_editor: object) -> None:
    rounds = apps.get_model("consensus", "Round").objects
    for project_id in set(rounds.values_list("project", flat=True)):
        complete_rounds(apps, project_id)


def give_hidden_proposals_a_note(apps: Apps, schema_editor: object) -> None:
    """A segment had one note, and a begun proposal could lie hidden behind a reply or an objection."""
    for desk in apps.get_model("consensus", "Desk").objects.all():
        for field in [field for field in desk.unsent if field.endswith("/wording")]:
            prefix = field.removesuffix("/wording")
            if '"propose"' not in desk.unsent.get(f"{prefix}/purpose", ""):
                desk.unsent[f"{prefix}/hidden/wording"] = desk.unsent.pop(field)
                desk.unsent[f"{prefix}/hidden/purpose"] = json.dumps({"kind": "propose", "replaces": None})
                desk.save(update_fields=["unsent"])


class Migration(migrations.Migration):
    dependencies = [("consensus", "0004_joins_undoing_and_endings")]

    operations = [
        migrations.RunPython(complete_all_rounds, migrations.RunPython.noop),
        migrations.RunPython(give_hidden_proposals_a_note, migrations.RunPython.noop),
    ]
