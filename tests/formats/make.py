"""Adds a folder for the present format: `python -m tests.formats.make NUMBER`."""

import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.formats.tables import TABLES, exported_tables
from tests.support.services import Installation


def _add_campaigns(project, translations):
    """Marked errors in ESA, a pool with a claim that has lapsed, and someone who came by an open link."""
    from annotation.rating.campaigns.pool.drawing import draw
    from tests.support import open_links, pools, studies

    marker = studies.add_translator(project, "Sample marker")
    studies.assign(project, [marker], translations[:2], protocol="esa")
    marked = marker.assignments.filter(exercise=None, first_segment=1).first()
    text = marked.document.segments.get(position=1).texts.get(translation__name=translations[0]).text
    studies.rate(marked, submit=False)
    studies.mark(marked, 1, translations[0], studies.span(text, text.split()[0], "major"))

    drawer = studies.add_translator(project, "Sample drawer")
    pool = pools.make_pool(project, per_screen=2, translations=translations, budget=pools.budget(200))
    draw(drawer, pool)
    pools.let_hours_pass(100)
    _, token = open_links.make_link(pool)
    open_links.join(token)


def _correct(project, translation):
    from tests.support import corrections

    document = project.documents.first().name
    source = corrections.wording(project, position=1, document=document)
    corrections.correct(project, f"{source} (berichtigt)", position=1, document=document)
    corrections.correct(project, "Corrected.", translation, rate_again=True, position=2, document=document)


def populate():
    """Runs inside the installation, and prints its sample link and token."""
    from django.test.utils import setup_test_environment

    from annotation.projects.accounts import api_tokens, sign_up
    from annotation.projects.members.links import issue_link
    from ortolan.sample.project import ensure_sample
    from scoring.reports.preferences import change_preferences
    from tests.support import studies

    setup_test_environment()
    project = ensure_sample()
    owner = sign_up.create_account(
        name="Sample Owner", username="owner", password=studies.PASSWORD, is_owner=True
    )
    first = project.documents.first()
    studies.import_file(project, [["document", "segment", "system", "score"], [first.name, 1, "Hasty", 42.5]])
    rater = studies.add_translator(project, "Sample rater", email="sample@example.org", rate=12.5)
    translations = list(project.translations.filter(is_published=False))
    studies.add_exercise(project.documents.last(), "check", range(1, 3), translations)
    studies.assign(project, [rater], [each.name for each in translations])
    begun = {
        "score/1/1/style": 0,
        "score/1/2/style": 4.25,
        "edit/1/1": "=Příliš 日本",
        "comment/1": "Begun.",
        "active": 90,
    }
    studies.enter(rater.assignments.filter(exercise=None, first_segment=1).first(), begun)
    _add_campaigns(project, [translation.name for translation in translations])
    _correct(project, "Hasty")
    change_preferences(project, scope="pair")
    project.phrase_tables.create(name="sample", size=15, content=b"a ||| b ||| 1 1 1")
    studies.analyse(project, "ratings")
    print(json.dumps({"link": issue_link(rater), "token": api_tokens.issue_token(owner, "Sample")}))


def make(target):
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(folder)
        site.run("migrate")
        expected = json.loads(
            site.run("shell", "-v0", "-c", "from tests.formats.make import populate; populate()")
        )
        expected["tables"] = exported_tables(site, "demo", TABLES, "--include-unfinished")
        (target / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode()))
        site.run("export", "demo", "archive", "--without-sealed-drafts", "-o", target / "project.zip")
        site.run("backup", target / "backup.zip")
        with closing(sqlite3.connect(site.folder / "data/ortolan.sqlite3")) as database:
            database.execute("vacuum into ?", [str(copy := site.folder / "copy")])
        (target / "ortolan.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))


if __name__ == "__main__":
    make(Path(__file__).resolve().with_name(sys.argv[1]))
