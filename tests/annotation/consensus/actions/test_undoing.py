import pytest

from annotation.common.errors import Refused
from annotation.consensus.actions import proposals, threads
from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actions.signatures import sign
from annotation.consensus.actions.undoing import undo
from annotation.consensus.models import PanelRole, Stage
from annotation.consensus.reading.working_text import signers
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import link_client


@pytest.fixture
def panel(project):
    return Panel(project, creators=2)


def test_undoing_a_backing_undoes_the_adoption_and_revives_its_rival(panel):
    one, two = panel.creators
    theirs = panel.propose(one, "Theirs.")
    mine = panel.propose(two, "Mine.")
    proposals.object_to(panel.text, two, theirs, "Too short.")
    proposals.back(panel.text, two, [theirs])
    latest = panel.state(two)["me"]["decisions"][0]
    assert (latest["description"], panel.wordings()) == ("your backing in segment 1", {1: "Theirs."})

    client = link_client(two.member)
    assert client.post(panel.url("api-undo"), {"step": latest["step"]}, "application/json").status_code == 200
    assert (panel.wordings(), panel.open_proposals()) == ({}, [theirs, mine])
    assert panel.state(two)["segments"][0]["proposals"][0]["objections"][0]["reason"] == "Too short."
    assert client.post(panel.url("api-undo"), {"step": latest["step"]}, "application/json").status_code == 409
    lines = client.get(panel.url("api-round-record")).json()["segments"][0]["history"]
    first, second = one.member.pseudonym, two.member.pseudonym
    assert [line["sentence"] for line in lines] == [
        f"{first} made proposal 1.",
        f"{second} made proposal 2.",
        f"{second} objected to proposal 1.",
        f"{second} backed proposal 1.",
        "Every creator backed proposal 1, and it became the working text.",
        "Proposal 2 lapsed, since another was adopted.",
        f"{second} undid their backing of proposal 1.",
        "Proposal 1 was no longer the working text, since a backing was undone.",
        "Proposal 2, which had lapsed, was open again.",
    ]


def test_a_stray_backing_costs_no_signature_once_it_is_undone(panel):
    one, two = panel.creators
    before = panel.agree().sign().wordings()
    panel.adopt("Slipped.")
    panel.undo(two)
    assert (panel.wordings(), signers(panel.text)) == (before, {two.member.pk})
    panel.undo(one)
    assert (panel.text.stage, panel.text.version) == (Stage.CONVERGED, 3)


def test_undoing_the_last_agreement_resumes_the_discussion_and_no_version_is_used_twice(panel):
    one, two = panel.agree().creators
    panel.undo(two)
    assert (panel.text.stage, panel.text.version, panel.wordings()) == (Stage.DISCUSSION, 0, {})
    for actor in panel.creators:
        proposals.take_draft(panel.text, actor, "Draft 2", panel.text.positions)
    with pytest.raises(Refused, match="now version 2"):
        sign(panel.text, one, 1)


@pytest.mark.parametrize("building", ["proposal", "signature", "panel"])
def test_it_is_too_late_once_someone_has_built_on_it(panel, building):
    one, two = panel.agree().creators
    panel.adopt("Adopted.")
    step = panel.state(two)["me"]["decisions"][0]["step"]
    if building == "proposal":
        panel.propose(one, "Adopted, and more.", 1, [""])
    elif building == "signature":
        panel.sign(one)
    else:
        change_panel(panel.round, COORDINATOR, {panel.adviser.member: PanelRole.CREATOR})
    with pytest.raises(Refused, match=r"too late|no decision of yours"):
        undo(panel.text, two, step)
    assert not any(decision["can_be_undone"] for decision in panel.state(two)["me"]["decisions"])


def test_work_on_other_segments_and_comments_do_not_stand_in_the_way(panel):
    one, two = panel.creators
    panel.adopt("First.")
    panel.adopt("Second.", 2)
    threads.comment(panel.text, one, "Are you sure?", 1)
    with pytest.raises(Refused, match="no decision of yours"):
        undo(panel.text, one, panel.state(two)["me"]["decisions"][1]["step"])
    panel.undo(two, steps_back=1)
    assert panel.wordings() == {2: "Second."}


def test_an_adviser_undoes_resolving_their_thread(panel):
    threads.comment(panel.agree().sign().text, panel.adviser, "Hm.")
    threads.resolve(panel.text, panel.adviser, panel.text.threads.get().pk)
    assert panel.text.stage == Stage.CONVERGED
    panel.undo(panel.adviser)
    assert panel.text.stage == Stage.EDITING
    thread = panel.text.threads.get().pk
    threads.resolve(panel.text, panel.adviser, thread)
    threads.comment(panel.text, panel.creators[0], "One more thing.", thread=thread)
    with pytest.raises(Refused, match="too late"):
        panel.undo(panel.adviser)
