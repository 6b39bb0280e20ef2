"""Translating several segments as one, and separating them again."""

import pytest

from annotation.common.errors import Refused
from annotation.consensus.actions import drafting, proposals, publishing
from annotation.consensus.actions.terms import add_term
from tests.support import studies
from tests.support.panels import COORDINATOR, Panel, join_in
from tests.support.studies import account_client, link_client, table, text_of


@pytest.fixture
def panel(project):
    """Draft 2 has segments 2 and 3 as one."""
    join_in(project.translations.get(name="Beta"), project.documents.first(), 3)
    return Panel(project, creators=2, documents=2)


def test_a_draft_joins_by_its_own_field_and_an_empty_box_is_still_a_gap(project):
    panel = Panel(project, creators=2, drafts=())
    client = link_client(panel.members[0])
    changes = [
        ("text/1", None, "One and two."),
        ("join/1", None, "joined"),
        ("join/2", None, "yes"),
        ("join/3", None, "joined"),
        ("text/3", None, "Three after all."),
    ]
    answers = client.post(panel.url("api-draft"), studies.batch(changes), "application/json").json()[
        "answers"
    ]
    assert [answer["outcome"] for answer in answers] == ["saved", "refused", "refused", "saved", "saved"]
    assert client.post(panel.url("api-hand-in"), {}, "application/json").json()["missing"] == ["text/2"]

    panel.write_draft(panel.creators[0], "", joined=[2])
    panel.write_draft(panel.creators[1], "Other {}.")
    for actor in panel.creators:
        drafting.hand_in(panel.text, actor)
    rows = [row for row in table(project, "consensus-drafts") if row["draft"] == "Draft 1"]
    assert [(row["text"], row["joined"]) for row in rows] == [
        ("One and two.", False),
        ("", True),
        ("Three after all.", False),
    ]
    assert panel.text.differences[0] == panel.text.differences[1]


def test_taking_half_of_a_drafts_join_takes_it_whole_and_its_rivals_lapse(panel):
    one, two = panel.creators
    rival = panel.propose(two, "Two alone.", 2)
    client = link_client(two.member)
    revision = client.get(panel.url("api-round-text")).json()["revision"]
    proposals.take_draft(panel.text, one, "Draft 2", [3])
    changed = client.get(panel.url("api-round-text"), {"since": revision}).json()["segments"]
    assert [(segment["position"], segment["task"]) for segment in changed] == [(2, "respond"), (3, "respond")]
    proposals.take_draft(panel.text, two, "Draft 2", [2])
    assert (sorted(panel.wordings()), panel.wordings()[3]) == ([2, 3], "")
    assert panel.text.proposals.get(pk=rival).fate == "superseded"


@pytest.mark.parametrize(("position", "following"), [(2, ()), (3, ()), (1, [""])])
def test_no_proposal_cuts_through_a_join(panel, position, following):
    panel.adopt("Both.", 2, [""])
    with pytest.raises(Refused, match="must cover all of segments"):
        panel.propose(panel.creators[0], "Half.", position, following)


def test_a_join_must_name_all_that_it_replaces_and_stay_inside_the_document(panel):
    panel.agree()
    first = panel.state(panel.creators[0])["segments"][0]["adopted"]
    with pytest.raises(Refused, match="segments 1–2 changed while you wrote"):
        proposals.propose(panel.text, panel.creators[0], 1, "Both.", "Better.", first, [""])
    with pytest.raises(Refused, match="has segments 1 to 3"):
        panel.propose(panel.creators[0], "Beyond.", 3, [""])


def test_a_join_is_separated_in_one_step(panel):
    panel.agree().adopt("One and two.", 1, [""])
    panel.sign().adopt("One.", 1, ["Two."])
    segments = panel.state(panel.creators[1])["segments"]
    assert [(segment["as_last_signed"], segment["text"]) for segment in segments[:2]] == [
        ("One and two.", "One."),
        ("", "Two."),
    ]
    assert panel.text.version == 3


def test_a_term_is_looked_for_in_the_whole_of_a_join(panel):
    panel.agree().adopt("The second sentence comes first.", 1, [""])
    add_term(panel.round, panel.creators[0], "Satz 2", "second sentence")
    add_term(panel.round, panel.creators[0], "Satz 1", "opening")
    segments = panel.state(panel.creators[0])["segments"]
    assert [len(segment["departs_from"]) for segment in segments] == [1, 0, 0]


def test_a_join_is_published_recorded_and_carried_into_the_next_edition(panel):
    project = panel.project
    for actor in panel.creators:
        proposals.take_draft(panel.text, actor, "Draft 2", [1, 2])
    publishing.publish(panel.sign().text, COORDINATOR, 1)
    rows = table(project, "consensus-texts")
    assert [(bool(row["text"]), row["joined"]) for row in rows[:4]] == [
        (True, False),
        (True, False),
        (False, True),
        (False, False),
    ]
    assert [(row["segment"], row["origins"]) for row in table(project, "consensus-provenance")] == [
        (1, "Draft 2"),
        (2, "Draft 2"),
    ]
    record = text_of(account_client(project).get(panel.url("round-record")))
    assert "Segments 2–3, translated as one" in record
    assert "for segments 2–3 as one" in record

    panel.key = panel.round.texts.last().pk
    publishing.publish(panel.agree().sign().text, COORDINATOR, 1)
    publishing.reopen(panel.text, COORDINATOR)
    panel.adopt("Changed.")
    second = publishing.publish(panel.sign().text, COORDINATOR, 3)
    joined = second.texts.filter(is_joined=True).values_list("segment__document__name", "segment__position")
    assert (second.name, list(joined)) == ("ORT v2", [("doc1", 3)])


def test_the_button_and_the_action_have_one_rule_for_identical(db):
    rows = [
        ["source", "Alpha", "Beta"],
        ["10 Dollar", "10 $", "10$"],
        ["Ja, gut.", "Yes, fine.", "Yes,  fine."],
        ["Nie.", "Never.", "Never."],
        ["So.", "So.", "So."],
    ]
    panel = Panel(studies.make_project(rows), creators=2)
    one, two = panel.creators
    assert panel.state(one)["me"]["identical"] == [2, 3, 4]
    proposals.take_draft(panel.text, two, "Draft 2", [2, 3])
    proposals.object_to(panel.text, one, panel.open_proposals()[1], "Too strong.")
    assert panel.state(one)["me"]["identical"] == [2, 4]
    proposals.agree_identical(panel.text, one)
    assert (panel.wordings(), panel.state(one)["me"]["identical"]) == ({2: "Yes,  fine."}, [])
