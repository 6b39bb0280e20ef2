"""Rounds that format 1 stored, one text in each stage, have true records and can be finished."""

from pathlib import Path

from annotation.consensus.actions import drafting, publishing, threads
from annotation.consensus.models import Stage
from annotation.consensus.reading.working_text import fingerprint
from tests.support import studies
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import account_client


def test_each_stage_goes_on_to_a_published_join(db):
    project = studies.make_project([])
    studies.import_file(project, (Path(__file__).parent / "1/project.zip").read_bytes(), "project.zip")
    panel = Panel.of(project.rounds.get())
    client = account_client(project)
    texts = list(panel.round.texts.all())
    assert {text.stage for text in texts} == set(Stage.values)
    for text in texts:
        panel.key = text.pk
        stored = client.get(panel.url("api-round-record")).json()
        assert (stored["stage"], stored["version"], stored["fingerprint"]) == (
            text.stage,
            text.version,
            fingerprint(text),
        )
        if text.stage == Stage.PUBLISHED:
            publishing.reopen(text, COORDINATOR)
        if text.stage == Stage.DRAFTING:
            for creator in panel.creators:
                panel.write_draft(creator, "Written again, {}.")
                drafting.hand_in(text, creator)
        panel.adopt("All in one.", 1, [""] * (text.length - 1))
        for thread in text.threads.filter(is_resolved=False):
            threads.resolve(text, panel.creators[0], thread.pk)
        publishing.publish(panel.sign().text, COORDINATOR, panel.text.version)
        records = [client.get(panel.url("api-round-record"), {"publication": 1}).json()]
        records.append(client.get(panel.url("api-round-record")).json())
        assert all(condition["is_met"] for record in records for condition in record["conditions"])
        assert (records[0]["fingerprint"] == stored["fingerprint"]) == (stored["stage"] == Stage.PUBLISHED)
