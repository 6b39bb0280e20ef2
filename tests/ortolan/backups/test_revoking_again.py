import io

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotation.projects.accounts import sign_up
from annotation.projects.accounts.api_tokens import issue_token
from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.links import find_link, issue_link, revoke_links
from annotation.projects.members.mentions import find_mentions
from annotation.projects.members.removing_accounts import reset_password
from annotation.projects.members.standing import Standing, standing_of
from annotation.projects.models import Event, Member, Token, User
from ortolan.backups.deleted_projects import bring_back, delete_project
from ortolan.backups.writing import write_backup
from tests.support import studies
from tests.support.browsing import PASSWORD
from tests.support.studies import account_for, add_translator


@pytest.fixture
def project(transactional_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return studies.make_project()


def restore(path):
    call_command("restore", path, "--overwrite", stderr=(said := io.StringIO()))
    return said.getvalue()


def test_an_erased_name_stays_erased_even_if_its_project_has_gone_since(project, tmp_path):
    write_backup(before_them := tmp_path / "first.zip")
    member = add_translator(project, "Rose Vzorová", email="rv@example.org")
    set_left_out(member, True, "Vzorová sent a rose.", "Sample")
    write_backup(with_name := tmp_path / "second.zip")
    choices = {mention.key: mention.spelling != "rose" for mention in find_mentions(member)}
    anonymise(member, "Sample", choices)
    delete_project(project, "Study")
    restore(before_them)

    assert "Anonymised again: rater-01 in Study." in restore(with_name)
    assert list(Member.objects.values_list("name", "email")) == [("rater-01", "")]
    assert Event.objects.filter(text="Left rater-01 out of the analysis: rater-01 sent a rose.").exists()


def test_links_tokens_and_passwords_that_were_ended_stay_ended_and_the_others_work(project, tmp_path):
    leaver, stayer = add_translator(project), add_translator(project)
    ended_link, live_link = issue_link(leaver), issue_link(stayer)
    changer, forgetter, keeper = (account_for(project) for _ in range(3))
    for user in (changer, keeper):
        issue_token(user, "Sample")
    write_backup(backup := tmp_path / "backup.zip")
    revoke_links(leaver)
    client = Client()
    client.force_login(changer, sign_up.BACKEND)
    new = dict.fromkeys(["new_password1", "new_password2"], "another sample one")
    client.post(reverse("password"), {"old_password": PASSWORD, **new})
    reset_password(forgetter.memberships.get(), "Sample")

    said = restore(backup)
    for remark in (
        "again: 1 link.",
        "again: 1 API token.",
        f"password: {changer}.",
        f"link: {forgetter.name}.",
    ):
        assert remark in said
    assert find_link(ended_link) is None
    assert standing_of(Member.objects.get(pk=leaver.pk)) == Standing.REVOKED
    assert find_link(live_link).member == stayer
    assert Token.objects.get().user == keeper
    assert set(User.objects.all()) == {changer, keeper}
    assert User.objects.get(pk=changer.pk).check_password("another sample one")
    assert User.objects.get(pk=keeper.pk).check_password(PASSWORD)


def test_what_was_ended_before_the_backup_is_not_ended_again(project, tmp_path):
    member = account_for(project).memberships.get()
    reset_password(member, "Sample")
    sign_up.create_account(name="Sample", username="anew", password=PASSWORD, member=member)
    write_backup(backup := tmp_path / "backup.zip")
    assert "again" not in restore(backup)
    assert Member.objects.get().user.username == "anew"


def test_an_empty_installation_says_that_it_cannot_know(project, tmp_path):
    write_backup(backup := tmp_path / "backup.zip")
    delete_project(project, "Study")
    assert "does not know what has happened since" in restore(backup)


def test_an_earlier_copy_of_a_deleted_project_revives_nothing_either(project):
    erased, leaver = add_translator(project, "Rose Vzorová"), add_translator(project)
    token = issue_link(leaver)
    first_copy = delete_project(project, "Study")
    bring_back(first_copy.path)
    anonymise(erased, "Sample")
    revoke_links(leaver)
    delete_project(project, "Study")
    assert bring_back(first_copy.path).members.first().name == "rater-01"
    assert find_link(token) is None
