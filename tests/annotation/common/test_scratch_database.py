from tests.support.services import Installation

SCRIPT = """
import sqlite3
from django.db import connection, transaction
from annotation.common.scratch_database import scratch_database
from annotation.projects.models import Project
path = connection.settings_dict["NAME"]
with scratch_database(), transaction.atomic():
    Project.objects.update(name="Tried out")
    with sqlite3.connect(path, timeout=0) as other:
        other.execute("UPDATE projects_project SET currency = 'EUR'")
    print(Project.objects.get().name)
print(*Project.objects.values_list("name", "currency").get())
"""


def test_others_can_write_while_a_change_is_tried_out(tmp_path):
    (tmp_path / "a.csv").write_text("source,Agency\nEins.,One.\n")
    with Installation(tmp_path, DATABASE_URL="") as site:
        site.run("import", "Real", tmp_path / "a.csv", "--source-lang", "de", "--target-lang", "en")
        assert site.run("shell", "-v0", "-c", SCRIPT).splitlines() == ["Tried out", "Real EUR"]
    assert not list(tmp_path.rglob("scratch-*"))
