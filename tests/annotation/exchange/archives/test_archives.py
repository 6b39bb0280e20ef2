import json
import re

import pytest
from django.apps import apps

from annotation.common.errors import Refused
from annotation.consensus.actions import drafting
from annotation.exchange.archives.contents import PARTS
from annotation.exchange.tables.registry import TABLES
from annotation.projects.models import Project, Save
from ortolan.sample.project import ensure_sample
from tests.support import studies
from tests.support.files import unzipped, zipped
from tests.support.panels import Panel
from tests.support.studies import export, import_file, make_project, table

STAYS_BEHIND = {
    "SentForm",
    "PoolState",
    "Attempts",
    "Revocation",
    "User",
    "Token",
    "Link",
    "Project",
    "Digest",
    "Job",
    "Chunk",
    "Presence",
    "Upload",
    "UploadedFile",
}


def everything(project):
    """Proposals and threads go by their ids, which are each installation's own."""
    return {
        name: [
            {key: bool(cell) if key in ("proposal", "thread") else cell for key, cell in row.items()}
            for row in table(project, name, include_unfinished=True)
        ]
        for name, each in TABLES.items()
        if not each.outstanding_jobs
    }


def test_every_kind_of_record_is_in_the_archive_or_known_to_stay_behind():
    ours = [
        each
        for each in apps.get_models(include_auto_created=True)
        if each.__module__.startswith("annotation")
    ]
    assert {each.__name__ for each in ours} - {part.model.__name__ for part in PARTS} == STAYS_BEHIND


def test_the_sample_moves_whole_and_can_be_worked_on(db):
    project = ensure_sample()
    work = studies.first_work(project)
    studies.enter(work, {"score/1/1/style": 4.5, "comment/1": "Begun."})
    copy = make_project([], "Moved")
    studies.account_for(copy)
    import_file(copy, export(project, "archive", without_sealed_drafts=True), "demo.zip")
    copy = Project.objects.get(pk=copy.pk)
    moved = everything(copy)
    assert moved == everything(project) | {"pay": moved["pay"]}
    assert all(moved[name] for name in ("consensus-history", "consensus-drafts", "consensus-provenance"))
    again = copy.members.get(name=work.member.name).assignments.get(status="started")
    assert again.key != work.key
    assert Save.objects.filter(sheet=f"rating/{again.key}", member=again.member).count() == 1
    studies.rate(again)
    assert studies.values_of(work)["score/1/1/style"] == 4.5


def test_sealed_drafts_stay_out(project):
    panel = Panel(project, creators=2, drafts=())
    for creator in panel.creators:
        panel.write_draft(creator, "Sealed words {}.")
    drafting.hand_in(panel.text, panel.creators[0])
    with pytest.raises(Refused, match=r"2 sealed drafts are left out.*--without-sealed-drafts"):
        export(project, "archive")
    client = studies.account_client(project)
    assert client.get(studies.url("api-file", project, "archive")).status_code == 409
    question = studies.text_of(client.get(studies.url("export", project, "archive")))
    assert "2 sealed drafts are left out" in question
    content = client.get(re.search(r'href="(.*?)">Download it without them', question)[1]).getvalue()
    assert not any("Sealed words" in text for text in unzipped(content).values())
    summary = import_file(copy := make_project([]), content)
    assert "2 sealed drafts are left out, and would have to be written again." in summary.remarks
    assert not copy.rounds.get().texts.get().drafts.exclude(handed_in_at=None).exists()
    drafting.hand_in(panel.text, panel.creators[1])
    assert "Sealed words" in unzipped(export(project, "archive"))["draft-segments.jsonl"]


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("ortolan-project.json", lambda text: text.replace('"format": 2', '"format": 99'), "later version"),
        ("texts.jsonl", lambda text: text.partition("\n")[2], "records are missing"),
        (
            "texts.jsonl",
            lambda text: json.dumps(json.loads(text.split("\n")[0]) | {"segment_id": 10**6}),
            "edited",
        ),
        ("segments.jsonl", lambda text: text.replace("Satz", "\\u0000"), "line 1: It is damaged"),
        ("translations.jsonl", lambda text: text.replace("human", "other"), "edited"),
    ],
)
def test_a_damaged_archive_leaves_nothing(project, name, change, cause):
    files, copy = unzipped(export(project, "archive")), make_project([])
    with pytest.raises(Refused, match=cause):
        import_file(copy, zipped(files | {name: change(files[name])}))
    assert not copy.documents.exists()


def test_an_archive_goes_only_into_a_new_project(project):
    with pytest.raises(Refused, match="only into a new one"):
        import_file(project, export(project, "archive"))
