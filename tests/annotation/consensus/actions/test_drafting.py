import pytest
from django.test import Client
from django.urls import reverse

from annotation.common.errors import Refused
from annotation.consensus.actions import drafting, rounds
from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole, Stage
from annotation.consensus.reading.sealed_drafts import drafts_of
from annotation.exchange.tables.registry import TABLES
from annotation.projects.members.links import issue_link
from annotation.projects.models import Member, Role
from tests.support import studies
from tests.support.browsing import PASSWORD
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import account_client, add_translator, link_client, text_of, url
from tests.support.urls import project_addresses

SIGN_UP = {"name": "Sample", "username": "creator", "password": PASSWORD, "repeated": PASSWORD}


def everything_shown_to(client, panel):
    known = {"round_id": panel.round.pk, "text_id": panel.key}
    addresses = [url("download", panel.project, name, "jsonl") for name in TABLES]
    addresses += project_addresses(panel.project, known).values()
    return "".join(text_of(client.get(address, follow=True)) for address in addresses)


def test_no_route_gives_a_draft_away_until_all_are_in(project):
    panel = Panel(project, creators=2, drafts=())
    first, second = panel.creators
    coordinating = account_client(project, Role.COORDINATOR, Role.TRANSLATOR)
    third = Actor(project.members.last())
    change_panel(panel.round, COORDINATOR, {third.member: PanelRole.CREATOR})
    panel.write_draft(first, "Sealed words {}.")
    drafting.hand_in(panel.text, first)
    panel.write_draft(second, "Sealed too {}.")
    borrowing = account_client(project)
    borrowing.post(reverse("join", args=[issue_link(second.member)]))
    clients = [
        coordinating,
        borrowing,
        account_client(project, Role.RESEARCHER),
        link_client(panel.adviser.member),
    ]
    for client in clients:
        assert "Sealed" not in everything_shown_to(client, panel)
    assert "Sealed words" not in everything_shown_to(link_client(second.member), panel)

    panel.write_draft(third, "Mine {}.")
    for actor in (second, third):
        drafting.hand_in(panel.text, actor)
    assert all("Sealed words 3." in everything_shown_to(client, panel) for client in clients)


def test_a_draft_is_handed_in_whole_and_then_fixed(project):
    panel = Panel(project, drafts=())
    client = link_client(panel.members[0])

    def save(first, *changes):
        return client.post(panel.url("api-draft"), studies.batch(changes, first=first), "application/json")

    save(1, ("text/1", None, " One. "), ("text/2", None, "  "), ("active", None, 60))
    assert client.post(panel.url("api-hand-in"), {}, "application/json").json()["missing"] == [
        "text/2",
        "text/3",
    ]
    save(4, ("text/2", "  ", "Two."), ("text/3", None, "Three."))
    assert client.post(panel.url("api-hand-in"), {}, "application/json").json()["stage"] == "drafting"
    assert save(6, ("text/1", "One.", "Changed.")).status_code == 409
    assert client.get(panel.url("api-draft")).json()["values"]["text/1"] == "One."
    assert panel.text.desks.get().active_seconds == 60


def test_gaps_in_an_existing_translation_are_filled_by_its_author_first(db):
    rows = studies.sample_rows()
    rows[2][3] = ""
    project = studies.make_project(rows)
    with pytest.raises(Refused, match="Beta lacks 1 segment, in doc1"):
        Panel(project)
    author, other = project.members.all()[:2]
    alpha, beta, _ = project.translations.all()
    plan = rounds.RoundPlan(
        "ORT",
        list(project.documents.all()),
        dict.fromkeys([author, other], PanelRole.CREATOR),
        {alpha: other, beta: author},
    )
    gappy, whole = rounds.open_round(project, plan, COORDINATOR).texts.all()
    assert (gappy.stage, whole.stage, list(beta.authors.all())) == (
        Stage.DRAFTING,
        Stage.DISCUSSION,
        [author],
    )
    address = url("api-draft", project, gappy.round_id, gappy.pk)
    link_client(author).post(address, studies.batch([("text/2", None, "Filled.")]), "application/json")
    drafting.hand_in(gappy, Actor(author))
    assert list(drafts_of(gappy)[1].wordings.items()).count((2, "Filled.")) == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("one creator", "at least two creators"),
        ("machine", "one person's own work"),
        ("post-edited", "one person's own work"),
        ("same author", "wrote both"),
        ("unknown authors", "not known who wrote"),
        ("copy", "the same text"),
    ],
)
def test_the_first_condition_is_enforced(db, fault, cause):
    rows = studies.sample_rows()
    project = studies.make_project(
        [rows[0], *([*row[:3], *row[2:4]] for row in rows[1:])] if fault == "copy" else rows
    )
    one = add_translator(project)
    two = add_translator(project)
    if fault in ("machine", "post-edited"):
        project.translations.filter(name="Beta").update(kind=fault)
    alpha, beta, _ = project.translations.all()
    drafts = {"same author": {alpha: one, beta: one}, "unknown authors": {alpha: one, beta: None}}.get(
        fault, {alpha: one, beta: two}
    )
    parts = {one: PanelRole.CREATOR, two: PanelRole.ADVISER if fault == "one creator" else PanelRole.CREATOR}
    with pytest.raises(Refused, match=cause):
        rounds.open_round(
            project, rounds.RoundPlan("ORT", list(project.documents.all()), parts, drafts), COORDINATOR
        )
    assert not project.rounds.exists()


def test_the_unfinished_draft_of_someone_who_has_left_stays_sealed(project):
    panel = Panel(project, drafts=())
    for actor in panel.creators:
        panel.write_draft(
            actor, "Abandoned {}." if actor == panel.creators[2] else f"By {actor.member.pk}, {{}}."
        )
    for actor in panel.creators[:2]:
        drafting.hand_in(panel.text, actor)
    change_panel(panel.round, COORDINATOR, {panel.members[2]: PanelRole.NONE}, "Ill.")
    assert (panel.text.stage, len(drafts_of(panel.text))) == (Stage.DISCUSSION, 2)
    assert "Abandoned" not in everything_shown_to(account_client(project), panel)


def test_machine_output_is_shown_later_without_its_name_and_is_recorded(project):
    project.translations.filter(name="Gamma").update(kind="machine")
    panel = Panel(project, creators=2, drafts=())
    gamma = project.translations.get(name="Gamma")
    account_client(project).post(url("round-machine", project, panel.round.pk), {"translation": gamma.pk})
    client = link_client(panel.members[0])
    assert "x2y1" not in everything_shown_to(client, panel)
    for number, actor in enumerate(panel.creators):
        panel.write_draft(actor, f"Draft by {number}, {{}}.")
        drafting.hand_in(panel.text, actor)
    shown = everything_shown_to(client, panel)
    assert ("x2y1" in shown, "Gamma" in shown, "was shown machine output" in shown) == (True, False, True)
    taking = client.post(
        panel.url("api-take-draft"), {"label": "Machine output 1", "positions": [1]}, "application/json"
    )
    assert taking.status_code == 400


def test_after_a_password_no_link_signs_in_and_every_reissue_is_shown(project):
    panel = Panel(project)
    coordinator = account_client(project)
    member = panel.members[0]
    own = link_client(member)
    borrowed = link_client(member)
    own.post(url("protect", project), SIGN_UP)
    assert own.get(panel.url("api-round-text")).status_code == 200
    assert borrowed.get(panel.url("api-round-text")).status_code == 401
    fresh = Client()
    assert fresh.post(reverse("join", args=[issue_link(Member.objects.get(pk=member.pk))])).url.startswith(
        "/sign-in/"
    )

    [link] = coordinator.post(url("new-link", project, member.pk), {"reset": ""}).context["links"].values()
    assert own.get(panel.url("api-round-text")).status_code == 401
    fresh.post(link)
    notices = [each["text"] for each in fresh.get(panel.url("api-round-text")).json()["notices"]]
    assert [text.split(member.pseudonym)[0] for text in notices[:2]] == [
        "A coordinator made a new link for ",
        "A coordinator removed the password of ",
    ]
    assert "removed the password of" in text_of(coordinator.get(panel.url("round-record")))


def test_a_coordinator_cannot_sign_for_anyone(project):
    panel = Panel(project).agree()
    coordinator = account_client(project)
    assert coordinator.post(panel.url("api-sign"), {"version": 1}, "application/json").status_code == 403
    coordinator.post(reverse("join", args=[issue_link(panel.members[0])]))
    assert (
        "cannot act through"
        in coordinator.post(panel.url("api-sign"), {"version": 1}, "application/json").json()["detail"]
    )
    coordinator.post(url("protect", project), {"sent": ""})
    assert (panel.text.signatures.count(), Member.objects.get(pk=panel.members[0].pk).user) == (0, None)
