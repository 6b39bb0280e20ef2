"""The audit log, and anonymising."""

import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotation.consensus.actions import rounds
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole
from annotation.projects.accounts import sign_up
from annotation.projects.members import inviting
from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.changing import change_member
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.links import issue_link
from annotation.projects.models import Event, Role, User
from ortolan.backups.writing import write_backup
from tests.support import studies
from tests.support.studies import account_client, add_translator, link_client, text_of, url


def test_a_coordinators_actions_are_in_the_audit_log_under_their_name(project):
    client = account_client(project)
    rater = add_translator(project, "Sample rater")
    actor = User.objects.get().name
    translation = project.translations.first()

    def recorded(page, *arguments, json=False, **form):
        last = project.events.last().pk
        client.post(
            url(page, project, *arguments), form, **{"content_type": "application/json"} if json else {}
        )
        events = project.events.filter(pk__gt=last).order_by("id")
        assert {each.actor for each in events} <= {actor}
        return " ".join(each.text for each in events)

    person = {"name": "Sample rater", "roles": "translator", "pay_unit": "hour"}
    assert "Invited Sample guest" in recorded("people", **person | {"name": "Sample guest"})
    assert recorded("people", **person) == ""
    assert "Invited Sample script" in recorded("api-members", json=True, name="Sample script")
    assert "rate from none to 20 per hour" in recorded("person", rater.pk, **person, rate="20")
    assert "Made a link" in recorded("new-link", rater.pk)
    assert "Alpha to First" in recorded("translation", translation.pk, name="First", kind="human")
    assert "Removed the translation First" in recorded("remove-translation", translation.pk)
    assert "Handed out" in recorded("api-assignments", json=True, translations=["Beta"])
    assert "Took back 2" in recorded("take-back", rater.pk)
    assert "Revoked the link" in recorded("revoke-link", rater.pk)
    assert "methods" in recorded("methods", tagger="")
    settings = client.get(url("settings", project)).context["form"].initial
    assert recorded("settings", **settings | {"currency": "EUR"}) == "Changed the project's currency."
    file = SimpleUploadedFile("more.csv", studies.as_csv(studies.sample_rows(3, names=["Alpha"])))
    assert "Imported 1 document" in recorded("api-imports", file=file)
    assert "Took back 2" in text_of(client.get(url("record", project)))
    assert client.get(url("api-record", project)).json()["results"][0]["text"] == "Created the project."

    client.post(url("delete-project", project), {"name": project.name})
    assert list(Event.objects.values_list("actor", "text")) == [(actor, "Deleted the project Study.")]


def test_an_anonymised_person_is_nowhere_in_the_database_and_their_ratings_stay(transactional_db, tmp_path):
    project = studies.make_project()
    member = add_translator(project, "Sample Erasable", email="erasable@example.org", rate=17)
    namesake = add_translator(project, "Sample Renamed the Younger")
    studies.assign(project)
    studies.rate(member.assignments.first())
    issue_link(namesake)
    set_left_out(member, True, "Sample Erasable was ill.", "Sample")
    set_left_out(member, False, "", "Sample")
    change_member(member, inviting.Person("Sample Renamed", Role.values, email=member.email))
    token = issue_link(member)
    sign_up.create_account(name="S. Erasable", username="erasable", password="x", member=member)
    plan = rounds.RoundPlan(
        "Joint", list(project.documents.all()), dict.fromkeys([member, namesake], PanelRole.CREATOR)
    )
    rounds.open_round(project, plan, Actor(coordinator="S. Erasable"))
    before = studies.table(project, "segment-ratings")

    account_client(project).post(url("anonymise", project, member.pk))

    write_backup(tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        everything = "".join(archive.read(name).decode() for name in archive.namelist())
    assert "Made a link for Sample Renamed the Younger" in everything
    assert "erasable" not in everything.lower()
    assert "Renamed" not in everything.replace("Renamed the Younger", "")
    assert studies.table(project, "segment-ratings") == before != []
    assert Client().get(reverse("join", args=[token])).status_code == 404


def test_a_rater_whom_a_file_called_by_name_gets_a_pseudonym(project):
    studies.rate(studies.first_work(project))
    copy = studies.make_project([], "Copy")
    file = studies.export_table(project, "segment-ratings").replace(b"rater-01", b"Sample Named")
    studies.import_file(copy, file)
    anonymise(copy.members.get(), "Sample")
    assert studies.import_file(copy, file).changes == []
    assert {row["rater"] for row in studies.table(copy, "segment-ratings", True)} == {"rater-01"}


def test_anonymising_signs_the_person_out_at_once(project):
    member = add_translator(project)
    client = link_client(member)
    anonymise(member, "Sample")
    assert client.get(url("my-work", project)).status_code == 302


def test_a_short_name_is_erased_only_where_it_means_the_person(project):
    [(member, _)] = inviting.invite(project, [inviting.Person("A")])
    set_left_out(member, True, "A reason.", "A")
    anonymise(member, "Sample")
    assert list(project.events.order_by("id").values_list("actor", "text"))[-3:-1] == [
        ("A command", "Invited rater-01 as translator."),
        ("rater-01", "Left rater-01 out of the analysis: A reason."),
    ]


def test_accepting_an_invitation_is_logged_once(project):
    people = [inviting.Person("Sample A"), inviting.Person("Sample B", [Role.RESEARCHER])]
    (translator, token), (_, researchers_token) = inviting.invite(project, people)
    last = project.events.last().pk
    Client().get(reverse("join", args=[token]))
    for _ in range(2):
        Client().post(reverse("join", args=[token]))
    typed = {"name": "B", "username": "b", "password": studies.PASSWORD, "repeated": studies.PASSWORD}
    Client().post(reverse("join", args=[researchers_token]), typed)
    link_client(translator).post(url("protect", project), typed | {"username": "a"})
    assert list(project.events.filter(pk__gt=last).order_by("id").values_list("actor", "text")) == [
        ("Sample A", "Sample A (rater-01) accepted the invitation."),
        ("Sample B", "Sample B (rater-02) accepted the invitation as researcher, with a password."),
        ("A command", "Made a link for Sample A (rater-01)."),
        ("Sample A", "Sample A (rater-01) signed in by a new link."),
        ("Sample A", "Sample A (rater-01) now signs in with a password."),
    ]
