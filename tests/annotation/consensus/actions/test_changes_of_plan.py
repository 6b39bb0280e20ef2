"""Replacing creators, taking drafts back, adding and dropping documents, and abandoning a round."""

import pytest

from annotation.common.errors import Refused
from annotation.consensus.actions import documents, drafting, publishing, rounds
from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole, Stage
from annotation.consensus.reading.inbox import inbox
from tests.support import studies
from tests.support.forms import click
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import account_client, add_translator, link_client, table, text_of, url


def replace(round, leaver, newcomer):
    change_panel(round, COORDINATOR, {leaver: PanelRole.NONE, newcomer: PanelRole.CREATOR}, "Ill.")


def to_draft(member):
    return [row.progress.text.document.name for row in inbox(member) if row.tasks == ["Your draft"]]


def test_whoever_replaces_the_author_of_n2_fills_its_gaps(db, data):
    project = studies.make_project((data / "ort/translations_raw.csv").read_bytes(), languages=("en", "cs"))
    staying, leaver, newcomer = (add_translator(project) for _ in range(3))
    drafts = {project.translations.get(name="N1"): staying, project.translations.get(name="N2"): leaver}
    parts = dict.fromkeys([staying, leaver], PanelRole.CREATOR)
    round = rounds.open_round(
        project, rounds.RoundPlan("ORT", list(project.documents.all()), parts, drafts), COORDINATOR
    )
    owed = to_draft(leaver)
    replace(round, leaver, newcomer)
    assert owed
    assert (to_draft(newcomer), to_draft(staying)) == (owed, [])


def test_the_leavers_typing_stays_sealed_and_is_theirs_again_if_they_return(project):
    project.translations.get(name="Beta").texts.filter(segment__position=2).delete()
    panel = Panel(project, creators=2, are_authors=True)
    leaver = panel.creators[1]
    newcomer = Actor(add_translator(project))
    panel.write_draft(leaver, "Sealed words.")
    with pytest.raises(Refused, match="at least two creators"):
        change_panel(panel.round, COORDINATOR, {leaver.member: PanelRole.NONE}, "Ill.")
    replace(panel.round, leaver.member, newcomer.member)
    assert sorted(drafting.DraftSheet(panel.text, newcomer.member).values()) == ["text/1", "text/3"]
    assert "no longer on the panel of the round" in text_of(
        link_client(leaver.member).get(url("my-work", project))
    )
    assert "not handed out any work" not in text_of(link_client(leaver.member).get(url("my-work", project)))

    replace(panel.round, newcomer.member, leaver.member)
    assert drafting.DraftSheet(panel.text, leaver.member).values()["text/2"] == "Sealed words."
    change_panel(panel.round, COORDINATOR, {newcomer.member: PanelRole.CREATOR})
    assert (to_draft(leaver.member), to_draft(newcomer.member)) == (["doc1"], [])
    replace(panel.round, leaver.member, panel.adviser.member)
    panel.write_draft(panel.adviser, "Filled.")
    drafting.hand_in(panel.text, panel.adviser)
    record = text_of(account_client(project).get(panel.url("round-record")))
    assert f"written by {leaver.member.name}; finished under seal by {panel.adviser.member.name}." in record
    assert (panel.text.stage, "Sealed words" in record) == (Stage.DISCUSSION, False)


def test_a_draft_is_read_and_taken_back_until_the_seal_opens(project):
    panel = Panel(project, creators=2, drafts=())
    one, two = panel.creators
    for actor in panel.creators:
        panel.write_draft(actor, f"By {actor.member.pk}, {{}}.")
    drafting.hand_in(panel.text, one)
    client = link_client(one.member)
    assert f"By {one.member.pk}, 3." in text_of(client.get(panel.url("draft")))
    assert client.post(panel.url("api-take-draft-back"), {}, "application/json").status_code == 200
    drafting.hand_in(panel.text, two)
    assert (panel.text.stage, client.get(panel.url("api-draft")).json()["closed"]) == (Stage.DRAFTING, "")
    drafting.hand_in(panel.text, one)
    with pytest.raises(Refused, match="have been unsealed"):
        drafting.take_back(panel.text, one)


@pytest.mark.parametrize(("lacking", "drafters"), [((), 0), (("Beta",), 1), (("Alpha", "Beta"), 2)])
def test_an_added_document_starts_as_the_others_did_and_creators_write_what_is_lacking(
    project, lacking, drafters
):
    second = project.documents.last()
    second.segments.first().texts.filter(translation__name__in=lacking).delete()
    panel = Panel(project)
    client = account_client(project)
    page = client.get(url("round-documents", project, panel.round.pk))
    assert "Added 1 document" in text_of(
        click(client, page, "Add to the round", **{f"document-{second.pk}": "on"})
    )
    assert sum(to_draft(member) == ["doc2"] for member in panel.members) == drafters
    assert panel.round.texts.last().stage == (Stage.DRAFTING if lacking else Stage.DISCUSSION)
    with pytest.raises(Refused, match="has doc2 already"):
        documents.add_documents(panel.round, COORDINATOR, [second])


def test_a_dropped_document_keeps_its_seal_and_goes_on_with_the_present_panel(project):
    panel = Panel(project, creators=2, drafts=(), documents=2)
    one, two = panel.creators
    panel.write_draft(one, "Sealed words {}.")
    drafting.hand_in(panel.text, one)
    client = account_client(project)
    address = url("api-round-documents", project, panel.round.pk)
    assert "Give the reason" in client.post(address, {"drop": ["doc1"]}, "application/json").json()["detail"]
    board = client.post(address, {"drop": ["doc1"], "reason": "Too long."}, "application/json").json()
    assert (board["stages"]["drafting"], to_draft(two.member)) == (1, ["doc2"])
    with pytest.raises(Refused, match="dropped this document"):
        panel.write_draft(two, "Late.")
    assert "dropped the document from the round. Reason: “Too long.”" in str(panel.state(two)["notices"])
    record = text_of(client.get(panel.url("round-record")))
    assert ("Too long." in record, "Sealed words" in record, table(project, "consensus-drafts")) == (
        True,
        False,
        [],
    )

    replace(panel.round, two.member, panel.adviser.member)
    client.post(address, {"add": ["doc1"]}, "application/json")
    assert to_draft(panel.adviser.member) == ["doc1", "doc2"]


def test_an_abandoned_round_keeps_what_it_published_and_its_records(project):
    panel = Panel(project, documents=2)
    publishing.publish(panel.agree().sign().text, COORDINATOR, 1)
    client = account_client(project)
    published = client.get(panel.url("api-round-record")).json()
    published_address = panel.url("api-round-record")
    panel.key = panel.round.texts.last().pk
    panel.propose(panel.creators[0], "Begun.")
    page = client.get(url("round-panel", project, panel.round.pk))
    assert "has been abandoned" in text_of(click(client, page, "Abandon", reason="No money."))

    assert client.get(published_address).json() == published
    assert [row["state"] for row in table(project, "consensus-texts")] == ["published"] * 3 + [
        "abandoned"
    ] * 3
    assert not any(row.tasks for row in inbox(panel.members[1]))
    assert all(words in text_of(client.get(panel.url("round-record"))) for words in ("Begun.", "No money."))
    with pytest.raises(Refused, match="abandoned this round"):
        panel.propose(panel.creators[1], "Late.")
    with pytest.raises(Refused, match="and not doc1"):
        documents.drop_documents(panel.round, COORDINATOR, [project.documents.first()], "Why not.")
