import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.common.errors import Refused
from annotation.common.words import words_of
from annotation.consensus.actions import proposals, publishing, rounds, threads
from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actions.signatures import sign
from annotation.consensus.actor import Actor
from annotation.consensus.models import HistoryEntry, PanelRole, Stage, Thread
from annotation.consensus.reading.inbox import inbox
from annotation.consensus.reading.provenance import trace_parts
from annotation.consensus.reading.sealed_drafts import DraftOrOutput
from annotation.consensus.reading.term_matching import Phrase
from annotation.projects.texts.translations import describe_translation
from tests.support import studies
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import account_client, link_client, table, text_of, url


@pytest.fixture
def panel(project):
    return Panel(project, documents=2)


def tasks(panel, actor):
    return next(found for each, found in inbox(actor.member) if each.text.pk == panel.key)


def board_row(panel):
    return (
        account_client(panel.project)
        .get(url("api-round", panel.project, panel.round.pk))
        .json()["documents"][0]
    )


def test_a_majority_adopts_nothing_and_an_objection_needs_a_reason(panel):
    one, two, three = panel.creators
    proposal = panel.propose(one, "New.")
    proposals.back(panel.text, two, [proposal])
    with pytest.raises(Refused, match="reason"):
        proposals.object_to(panel.text, three, proposal, " ")
    proposals.object_to(panel.text, three, proposal, "Too short.")
    with pytest.raises(Refused, match="Only the round's creators"):
        proposals.back(panel.text, panel.adviser, [proposal])
    assert panel.wordings() == {}
    assert tasks(panel, one) == ["2 segments need a proposal", "1 objection to consider"]
    proposals.back(panel.text, three, [proposal])
    assert panel.wordings() == {1: "New."}


def test_a_proposal_that_no_one_backs_lapses(panel):
    proposals.retract(panel.text, panel.creators[0], panel.propose(panel.creators[0], "New."))
    assert panel.open_proposals() == []


def test_identical_drafts_are_agreed_in_one_step_each(db):
    panel = Panel(
        studies.make_project(
            [
                ["source", "Alpha", "Beta"],
                ["Ja.", "Yes.", "Yes."],
                ["So.", "So.", "Thus."],
                ["Nie.", "Never.", "Never."],
            ]
        )
    )
    assert panel.text.differences == [0, 0.5, 0]
    for actor in panel.creators:
        proposals.agree_identical(panel.text, actor)
    assert (panel.wordings(), panel.text.stage) == ({1: "Yes.", 3: "Never."}, Stage.DISCUSSION)


def test_a_change_voids_the_signatures_and_shows_each_signer_just_what_changed(panel):
    before = panel.agree().wordings()
    panel.sign(*panel.creators[1:]).adopt("Better.", 2)
    text = panel.text
    assert (text.version, text.pass_number, board_row(panel)["signed"]) == (2, 2, 0)
    with pytest.raises(Refused, match="now version 2"):
        sign(text, panel.creators[0], 1)
    state = link_client(panel.members[1]).get(panel.url("api-round-text")).json()
    assert [each["as_last_signed"] for each in state["segments"]] == [None, before[2], None]


def test_changes_per_pass_fall_to_zero(panel):
    one, *others = panel.agree().creators
    for proposal in [panel.propose(one, f"Better {at}.", at) for at in (1, 2, 3)]:
        for actor in others:
            proposals.back(panel.text, actor, [proposal])
    panel.adopt("Best.")
    row = board_row(panel.sign())
    assert (row["changes_per_pass"], row["version"], row["stage"]) == ([3, 1, 0], 5, "converged")


def test_an_open_thread_or_proposal_holds_convergence_back(panel):
    threads.comment(panel.agree().text, panel.adviser, "Is it right?", 2, "river")
    assert panel.sign().text.stage == Stage.EDITING
    assert tasks(panel, panel.creators[0]) == ["1 open thread to answer"]
    threads.resolve(panel.text, panel.creators[0], Thread.objects.get().pk)
    assert panel.text.stage == Stage.CONVERGED
    proposal = panel.propose(panel.creators[0], "On second thoughts.")
    with pytest.raises(Refused, match="not converged"):
        publishing.publish(panel.text, COORDINATOR, 1)
    proposals.retract(panel.text, panel.creators[0], proposal)
    assert tasks(panel, panel.creators[0]) == ["Read pass 1, then sign or propose a change"]


def test_panel_changes_are_recorded_and_a_newcomer_must_sign(panel):
    newcomer = studies.add_translator(panel.project)
    panel.agree().sign()
    change_panel(panel.round, COORDINATOR, {newcomer: PanelRole.CREATOR})
    assert panel.text.stage == Stage.EDITING
    with pytest.raises(Refused, match="at least two"):
        change_panel(panel.round, COORDINATOR, dict.fromkeys(panel.members, PanelRole.NONE), "Why not.")
    with pytest.raises(Refused, match="Give the reason"):
        change_panel(panel.round, COORDINATOR, {panel.members[0]: PanelRole.ADVISER})
    change_panel(panel.round, COORDINATOR, {panel.members[0]: PanelRole.NONE}, "Moved away.")
    assert panel.sign(Actor(newcomer)).text.stage == Stage.CONVERGED
    assert "Moved away." in text_of(link_client(newcomer).get(panel.url("round-record")))
    assert link_client(panel.members[0]).get(panel.url("api-round-text")).status_code == 404


def test_publishing_and_reopening_leave_ratings_with_their_text(panel):
    project = panel.project
    first_key = panel.key
    for key in panel.round.texts.order_by("-id").values_list("pk", flat=True):
        panel.key = key
        first = publishing.publish(panel.agree().sign().text, COORDINATOR, 1)
    assert (first.name, first.kind, set(first.authors.all()), first.texts.count()) == (
        "ORT",
        "ort",
        set(panel.members[:3]),
        6,
    )
    outsider = studies.add_translator(project)
    studies.assign(project, [outsider, panel.members[0]], ["ORT", "Gamma"])
    assert not panel.members[0].assignments.filter(columns__translation=first).exists()
    studies.rate(outsider.assignments.get(document__name="doc1"))
    rated = table(project, "segment-ratings")

    publishing.reopen(panel.text, COORDINATOR)
    assert (panel.key, panel.text.version, panel.text.stage) == (first_key, 2, Stage.EDITING)
    panel.adopt("Better.")
    second = publishing.publish(panel.sign().text, COORDINATOR, 3)
    assert (second.name, second.texts.count(), table(project, "segment-ratings")) == ("ORT v2", 6, rated)
    assert [row["ORT"] == row["ORT v2"] for row in table(project, "segments")] == [False, *[True] * 5]
    with pytest.raises(Refused, match="only the round can change it"):
        studies.import_file(
            project, [["document", "source", "ORT v2"], ["doc1", "Satz 1 in Text 1.", "Slipped in."]]
        )


def test_an_unconverged_text_is_labelled_everywhere(panel):
    client = account_client(panel.project)
    panel.agree().sign(panel.creators[0])
    assert "has not converged" in text_of(client.post(panel.url("publish"), {"version": 1}, follow=True))
    assert "Not optimal" in text_of(
        client.post(panel.url("publish"), {"version": 1, "not-optimal": ""}, follow=True)
    )
    translation = panel.project.translations.last()
    assert (translation.name, translation.kind) == ("ORT (not optimal)", "not-optimal")
    row = table(panel.project, "consensus-texts")[0]
    assert [row[key] for key in ("state", "creators", "signed_off", "optimal")] == [
        "published",
        3,
        1,
        "not optimal",
    ]
    assert "Not optimal." in text_of(client.get(panel.url("round-record")))
    assert "(not optimal)" in client.get(panel.url("round-plain-text"))["Content-Disposition"]
    with pytest.raises(Refused, match="must end with"):
        describe_translation(translation, name="ORT", kind="ort")


def test_every_segment_of_a_round_has_a_row_and_the_plain_text_a_line(panel):
    panel.adopt("Two\nlines\u2028here.", 2)
    rows = table(panel.project, "consensus-texts")
    assert [(row["text"], row["version"], row["state"]) for row in rows[:2]] == [
        (None, 0, "discussion"),
        ("Two\nlines\u2028here.", 0, "discussion"),
    ]
    assert len(rows) == 6
    assert (
        text_of(link_client(panel.members[0]).get(panel.url("round-plain-text"))) == "\nTwo lines here.\n\n"
    )
    history = table(panel.project, "consensus-history")
    assert [row["action"] for row in history[-5:-1]] == ["proposed", "backed", "backed", "adopted"]
    assert "Sample" not in str(history)


@pytest.mark.parametrize(
    ("term", "text", "is_found"),
    [
        ("ropný tanker", "Zadrželi ropného tankeru.", True),
        ("tanker", "Zadrželi loď.", False),
        ("pes|psa", "Vidím psa.", True),
        ("had", "Zápasí s hadem.", True),
        ("a", "And then.", False),
        ("cat", "A catalogue.", False),
        ("油轮", "英国油轮被扣", True),
    ],
)
def test_terms_allow_for_inflection(term, text, is_found):
    assert Phrase(term).is_in(words_of(text.casefold())) == is_found


def test_segments_that_depart_from_a_term_are_marked(panel):
    panel.agree().adopt("The first sentence.")
    client = link_client(panel.members[0])
    revision = client.get(panel.url("api-round-text")).json()["revision"]
    client.post(panel.url("api-add-term"), {"source": "Satz", "target": "sentence"}, "application/json")
    state = client.get(panel.url("api-round-text"), {"since": revision}).json()
    assert [bool(each["departs_from"]) for each in state["segments"]] == [False, True, True]


def test_provenance_names_the_draft_of_each_part():
    drafts = [
        DraftOrOutput("A", {1: "The old ferry sails at dawn."}, draft=True),
        DraftOrOutput("B", {1: "A boat will leave the harbour early."}, draft=True),
    ]
    found = trace_parts("The old ferry will leave the harbour at six.", 1, drafts)
    assert [(each.text, each.origins) for each in found] == [
        ("The old ferry ", ["A"]),
        ("will leave the harbour ", ["B"]),
        ("at six.", []),
    ]


def test_only_what_changed_is_sent_again(panel):
    client = link_client(panel.members[0])
    revision = client.get(panel.url("api-round-text")).json()["revision"]
    assert client.get(panel.url("api-round-text"), {"since": revision}).json() == {
        "revision": revision,
        "halted": "",
    }
    panel.propose(panel.creators[1], "New.", 2)
    [segment] = client.get(panel.url("api-round-text"), {"since": revision}).json()["segments"]
    assert (segment["position"], segment["task"]) == (2, "respond")


def test_pages_need_as_many_queries_for_a_long_busy_text_as_for_a_short_one(db):
    counts = []
    for length, creators, comments in ((2, 2, 1), (200, 5, 2000)):
        panel = Panel(studies.make_project(studies.sample_rows(1, length)), creators).agree().sign()
        panel.propose(panel.creators[0], "New.")
        text = panel.text
        member = panel.members[0]
        opened = Thread.objects.bulk_create(
            Thread(text=text, position=at, opener=member, last_speaker=member) for at in text.positions
        )
        HistoryEntry.objects.bulk_create(
            HistoryEntry(
                round=panel.round,
                text=text,
                position=each.position,
                thread=each,
                member=member,
                action="commented",
                note="Hm.",
            )
            for each in (opened * 10)[:comments]
        )
        client = link_client(member)
        coordinator = account_client(panel.project)
        with CaptureQueriesContext(connection) as queries:
            assert text_of(client.get(panel.url("round-text"))).count("Hm.") == comments
            client.get(panel.url("round-record"))
            client.get(url("my-work", panel.project))
            coordinator.get(url("round", panel.project, panel.round.pk))
            counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_round_goes_only_while_untouched_or_with_its_project(panel):
    client = account_client(panel.project)
    project = panel.project
    publishing.publish(panel.agree().sign().text, COORDINATOR, 1)
    client.post(url("delete-round", project, panel.round.pk))
    refusal = client.post(url("remove-person", project, panel.members[0].pk), {"confirmed": ""})
    assert ("stands in the record" in text_of(refusal), project.rounds.count()) == (True, 1)
    client.post(url("delete-project", project), {"name": project.name})
    assert not HistoryEntry.objects.exists()
    fresh = Panel(studies.make_project())
    rounds.delete_untouched(fresh.round)
    assert not HistoryEntry.objects.exists()


def test_a_round_is_run_through_the_api_alone(project):
    members = [studies.add_translator(project) for _ in range(2)]
    coordinator = account_client(project)
    plan = {"name": "ORT", "documents": ["doc2"], "panel": {each.pseudonym: "creator" for each in members}}
    plan["drafts"] = {"Alpha": members[0].pseudonym, "Beta": members[1].pseudonym}
    board = coordinator.post(url("api-rounds", project), plan, "application/json").json()
    base = url("api-round-text", project, board["id"], board["documents"][0]["id"])
    for action, body in (
        ("take-draft", {"label": "Draft 2", "positions": [1, 2, 3]}),
        ("sign", {"version": 1}),
    ):
        for member in members:
            assert link_client(member).post(f"{base}{action}/", body, "application/json").status_code == 200
    assert (
        coordinator.post(f"{base}publish/", {"version": 1}, "application/json").json()["stage"] == "published"
    )
    record = coordinator.get(f"{base}record/").json()
    assert [each["is_met"] for each in record["conditions"]] == [True] * 3
    assert {line["fingerprint"] for line in record["history"]} == {"", record["fingerprint"]}
    assert [part["origins"] for part in record["segments"][0]["parts"]] == [["Draft 2"]]
